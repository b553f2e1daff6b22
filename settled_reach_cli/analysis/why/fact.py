"""Can a fact be learned, how high, and how?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from settled_reach_cli.analysis.proving.attempts import GameGrant
from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.reachability.missing_source import MissingSources
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.analysis.verdicts import BUDGET, Prover, Verdict
from settled_reach_cli.analysis.why.onward import witness_to
from settled_reach_cli.analysis.why.so_far import SoFar
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.solver.budget import OutOfBudgetError
from settled_reach_cli.solver.translation.outcome import tellers_by_fact
from settled_reach_cli.solver.witness import Witness

_BEST_FIRST = (Verdict.REACHABLE, Verdict.DORMANT, Verdict.UNDECIDED, Verdict.DEAD)


class Source(NamedTuple):
    kind: str  # character, npc, line or event
    id: str
    level: Level


class Learning(NamedTuple):
    """The answer for one character."""

    so_far: SoFar
    verdict: Verdict
    reason: str
    help: str = ""
    witness: Witness | None = None
    level: Level = Level.NONE  # at the witness's end
    at_most: Level = Level.NONE  # anything higher is ruled out


class FactAnswer(NamedTuple):
    fact: str
    learnings: list[Learning]  # the best first
    sources: list[Source]
    game_may_grant: bool


def prove_fact(survey: Survey, fact: str, starts: Sequence[SoFar], budget: int | None = None) -> FactAnswer:
    """Return how far each of these playthroughs can come to know the fact."""
    asking = _Asking(survey, fact, budget)
    learnings = sorted(map(asking.learning, starts), key=lambda each: (_BEST_FIRST.index(each.verdict), -each.level))
    sources = sorted(_sources(survey.project, fact), key=lambda each: -each.level)
    return FactAnswer(fact, learnings, sources, asking.game_may_grant)


def _granted(item: LineOrEvent, fact: str) -> Level:
    return max(grant.level for grant in item.grants if grant.fact == fact)


def _sources(project: Project, fact: str) -> Iterator[Source]:
    for character in project.characters.values():
        if fact in character.knows:
            yield Source("character", character.id, character.knows[fact])
    for item in project.granted_by.get(fact, ()):
        yield Source("line" if isinstance(item, Line) else "event", item.id, _granted(item, fact))
    for npc in project.cached(tellers_by_fact).get(fact, ()):
        yield Source("npc", npc.id, would_share(npc)[fact])


class _Asking:
    def __init__(self, survey: Survey, fact: str, budget: int | None) -> None:
        self.survey, self.fact, self.tries = survey, fact, budget or BUDGET
        self.prover = Prover(survey, budget)
        self.game_may_grant = fact not in self.prover.survey.content_only
        # The content's own way is the one to show, even where game code has another.
        self.content_only = self.prover.survey.content_only | {fact}

    def learning(self, so_far: SoFar) -> Learning:
        profile, who = self.survey.profile, so_far.state.character
        reach = so_far.reach(self.survey, profile, self.content_only)
        planner = so_far.planner(reach)
        witness, at_most = self._highest(so_far, reach, planner)
        if self.game_may_grant:
            at_most = Level.DIRECT
            if planner and not witness:
                witness = planner.player.play(planner.start, GameGrant(self.fact, at_most))
                reason = f"The {who} can learn it from game code, at any level. No way through the content was found."
                return Learning(so_far, Verdict.REACHABLE, reason, "", witness, at_most, at_most)
        if witness:
            level = witness.state.fact_level(self.fact)
            reason = f"The {who} {self._how(so_far, witness)}. {self._limit(level, at_most)}"
            return Learning(so_far, Verdict.REACHABLE, reason, "", witness, level, at_most)
        if not at_most and profile != profile.with_greetings:
            reach = so_far.reach(self.survey, profile.with_greetings, self.content_only)
            witness, at_most = self._highest(so_far, reach, so_far.planner(reach))
            if witness:
                reason = f"The {who} {self._how(so_far, witness)}, but only once the game plays greetings."
                cure = "Grant it from a line that waits on no greeting too."
                level = witness.state.fact_level(self.fact)
                return Learning(so_far, Verdict.DORMANT, reason, cure, witness, level, at_most)
        if at_most:
            reason = f"No way for the {who} to learn it was found, and not every one has been ruled out."
            return Learning(so_far, Verdict.UNDECIDED, reason, "Ask `sr why` about each source.", at_most=at_most)
        return self._ruled_out(so_far, reach)

    def _highest(self, so_far: SoFar, reach: Reach, planner: Planner | None) -> tuple[Witness | None, Level]:
        """Return a witness to the highest level that was reached, and the highest that is not ruled out."""
        at_most = Level.NONE
        for level in map(Level, range(reach.levels.get(self.fact, 0), 0, -1)):
            if planner and (witness := self._witness(planner, FactGate(self.fact, level))):
                return witness, max(at_most, witness.state.fact_level(self.fact))
            if not at_most and not self._sources_are_dead(so_far, reach, level):
                at_most = level
        return None, at_most

    def _givers(self, reach: Reach, level: Level) -> list[LineOrEvent]:
        items = reach.project.granted_by.get(self.fact, ())
        return [item for item in items if _granted(item, self.fact) >= level and reach.can_play(item)]

    def _witness(self, planner: Planner, goal: FactGate) -> Witness | None:
        with suppress(OutOfBudgetError):
            if witness := planner.learn(planner.start, goal):
                return witness
        for item in self._givers(planner.reach, goal.level):
            if isinstance(item, Line):
                witness = witness_to(item, planner, self.tries)
            else:
                ready = planner.prepare(planner.start, item)
                witness = ready and planner.player.play(ready, item)
            if witness and goal.holds(witness.state):
                return witness
        return None

    def _sources_are_dead(self, so_far: SoFar, reach: Reach, level: Level) -> bool:
        if not isinstance(reach.supporter.get((self.fact, level)), Line):
            return False
        ruled_out = (Verdict.DEAD,) if reach.profile.greeting else (Verdict.DEAD, Verdict.DORMANT)
        return so_far.keeps_to_the_rules(self.content_only) and all(
            isinstance(item, Line) and self.prover.prove(item, reach.character).verdict in ruled_out
            for item in self._givers(reach, level)
        )

    def _how(self, so_far: SoFar, witness: Witness) -> str:
        level = witness.state.fact_level(self.fact)
        if witness.length:
            return f"can learn it at {level} in {plural(witness.length, 'step')}"
        return f"knows it at {level} {'already' if so_far.played else 'from the start'}"

    def _limit(self, level: Level, at_most: Level) -> str:
        if self.game_may_grant:
            return "Game code may also grant it, at any level."
        if at_most > level:
            return f"No way to {at_most} was found, but it has not been ruled out."
        return "Nothing takes it higher."

    def _ruled_out(self, so_far: SoFar, reach: Reach) -> Learning:
        who = so_far.state.character
        names = listing((item.id for item in reach.project.granted_by[self.fact]), most=4)
        if so_far.played:
            why, cure = f"From there, no source is left: it comes from {names}.", "Give it a source that repeats"
        elif reach.can_learn(self.fact):
            why, cure = f"It comes from {names}, and none of that can play.", "Ask `sr why` about each source"
        else:
            why, cure = MissingSources(reach).explain(FactGate(self.fact, Level.SUSPECTS))
        if self.survey.project.unread and self.survey.doubted:
            reason = f"{why} But something that cannot be read may grant it."
            cure = "Mend what `sr lint` reports, and ask again."
            return Learning(so_far, Verdict.UNDECIDED, reason, cure, at_most=Level.DIRECT)
        return Learning(so_far, Verdict.DEAD, f"The {who} can never learn it. {why}", f"{cure}.")

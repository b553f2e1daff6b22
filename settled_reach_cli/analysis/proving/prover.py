"""Can this line ever play? A verdict, and its evidence."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

from settled_reach_cli.analysis.proving.avoid_rivals import detour
from settled_reach_cli.analysis.proving.budget import Budget, OutOfBudgetError
from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.proving.ordered_route import finish_after_rivals, meet_all
from settled_reach_cli.analysis.proving.search.line_search import search
from settled_reach_cli.analysis.proving.shared_route import SharedRoute
from settled_reach_cli.analysis.proving.unhindered import Unhindered
from settled_reach_cli.analysis.proving.witness import SearchResult, Witness
from settled_reach_cli.analysis.reachability.given import closable, closing_parts
from settled_reach_cli.analysis.reachability.learnable import Reach, is_for, sources_behind
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.gates import Gate, decide_all
from settled_reach_cli.model.wording import did_you_mean, listing, near_miss, plural

BUDGET = 60_000  # tries for one line, one character and one profile
LARGE = 1_000  # lines. Above this, proofs of many lines share their work
_TRIES_A_LINE = 2  # what each line adds to a shared budget
_FIRST_TRIES = 2_000  # so that one hard line does not use it all up
_MORE_BUDGET = (
    "Asking `sr why` about it alone, or a larger `--budget`, may settle it. "
    "So may a higher priority, if rival lines stand in its way."
)
_MEND_FIRST = "Mend what `sr lint` reports, and ask again."
_SEE_LINT = "`sr lint` shows where, and what to type."


class Verdict(StrEnum):
    REACHABLE = "reachable"
    DORMANT = "dormant"
    DEAD = "dead"
    UNDECIDED = "undecided"


class Proof(NamedTuple):
    line_id: str
    verdict: Verdict
    reason: str
    help: str = ""
    witness: Witness | None = None

    @property
    def length(self) -> int:
        """Return how many steps the witness has."""
        return self.witness.length + 1 if self.witness else 0

    def as_scenario(self) -> dict[str, Any] | None:
        """Return a scenario that ends with the line playing."""
        if self.witness is None:
            return None
        state = self.witness.first_state
        return {
            "scenario": f"why-{self.line_id}",
            "character": state.character,
            "engine": state.profile.as_setting(),
            "steps": [*self.witness.steps(), {"expect": {"line": self.line_id}}],
        }


class _Effort:
    """How hard to look for one line."""

    def __init__(self, tries: int, is_one_of_many: bool = False, any_witness: bool = False) -> None:
        self.budget, self.is_one_of_many, self.any_witness = Budget(tries), is_one_of_many, any_witness


def _directly(planner: Planner, line: Line) -> Witness | None:
    near = planner.approach(line)
    return near and planner.finish(near, line)


class Prover:
    def __init__(self, survey: Survey, budget: int | None = None) -> None:
        self.project, self._given = survey.project, budget
        self._shared_routes: dict[Reach, SharedRoute] = {}
        self._unhindered = cache(Unhindered)
        self._lenient = survey
        self._planners: dict[Reach, Planner] = {}

    @cached_property
    def survey(self) -> Survey:
        """Return a survey that gives a typo no benefit of the doubt. Lint does, but a witness cannot."""
        lenient = self._lenient
        return Survey(self.project, lenient.profile, lenient, strict=True) if lenient.doubted else lenient

    @property
    def _can_close(self) -> bool:
        return len(self.project.cached(closable)) > 0

    def prove_all(self, character: str | None = None) -> list[Proof]:
        unread = dict(self.project.unread_lines)
        proofs = self.prove_many(self.project.lines, character)
        return proofs + [unreadable(name) for name in unread if name not in self.project.lines_by_id]

    def prove_many(self, lines: Sequence[Line], character: str | None, any_witness: bool = False) -> list[Proof]:
        """Return a proof for each line. With `any_witness`, a long one will do where it is cheaper to find.

        In a large story the lines share routes, and those that need a search share one budget, unless one was given.
        """
        if len(self.project.lines) <= LARGE:
            return [self.prove(line, character) for line in lines]
        proofs = [self._proof(line, character, _Effort(0, True, any_witness)) for line in lines]
        hard = [index for index, proof in enumerate(proofs) if proof.help == _MORE_BUDGET]
        left = BUDGET + _TRIES_A_LINE * len(lines)
        for most in (_FIRST_TRIES, BUDGET):
            for index in (each for each in hard if proofs[each].help == _MORE_BUDGET and (left > 0 or self._given)):
                effort = _Effort(self._given or min(most, left), True, any_witness)
                proofs[index] = self._proof(lines[index], character, effort)
                left -= effort.budget.spent
        return proofs

    def in_need_of_proof(self, lines: Sequence[Line]) -> list[Line]:
        """Return those that may be dead. In a large story, the others are not worth a witness."""
        if len(self.project.lines) <= LARGE:
            return list(lines)
        survey = self.survey
        routes = [self._unhindered(reach) for reach in survey.reach_intended.values()]

        def is_unhindered(line: Line) -> bool:
            is_open = not survey.rules_out(line) and not self._misnamed(line)
            return is_open and any(each.can_play(line) for each in routes)

        return [line for line in lines if not is_unhindered(line)]

    def prove(self, line: Line, character: str | None = None) -> Proof:
        """Return the proof for any character, or for the one named."""
        return self._proof(line, character, _Effort(self._given or BUDGET))

    def _proof(self, line: Line, character: str | None, effort: _Effort) -> Proof:
        if misnamed := self._misnamed(line):
            return Proof(line.id, Verdict.DEAD, *misnamed)
        proof = self._prove(line, character, effort)
        if proof.verdict == Verdict.DEAD and not self._lenient.cause(line) and (name := self._unread_behind(line)):
            reason = f"It waits on {name}, which cannot be read."
            return Proof(line.id, Verdict.UNDECIDED, reason, _MEND_FIRST)
        if (
            proof.verdict == Verdict.DEAD
            and self.project.unread
            and not self._lenient.cause(line)
            and self.survey.cause(line)
        ):
            reason = f"{proof.reason} But something that cannot be read may grant it."
            return Proof(line.id, Verdict.UNDECIDED, reason, _MEND_FIRST)
        return proof

    def _prove(self, line: Line, character: str | None, effort: _Effort) -> Proof:
        survey = self.survey
        cause = survey.cause(line)
        if cause and not cause.is_dormant:
            return Proof(line.id, Verdict.DEAD, cause.message, cause.help)
        outcome = (
            SearchResult(None, exhausted=True) if cause else self._look(line, survey.reach_in_use, character, effort)
        )
        if outcome.witness:
            steps = plural(outcome.witness.length, "step")
            return Proof(
                line.id,
                Verdict.REACHABLE,
                f"The {outcome.witness.first_state.character} can reach it in {steps}.",
                "",
                outcome.witness,
            )
        if outcome.exhausted and survey.reach_in_use is not survey.reach_intended:
            outcome = self._look(line, survey.reach_intended, character, effort)
            if outcome.witness:
                reason = cause.message if cause else "It can play only once the game plays greetings."
                return Proof(line.id, Verdict.DORMANT, reason, cause.help if cause else "", outcome.witness)
        if not outcome.exhausted:
            reason = "No playthrough was found, and not every one has been ruled out."
            return Proof(line.id, Verdict.UNDECIDED, reason, _MORE_BUDGET)
        return self._ruled_out(line, character, outcome)

    def _look(self, line: Line, reaches: dict[str, Reach], character: str | None, effort: _Effort) -> SearchResult:
        able = [reach for name, reach in reaches.items() if character in (None, name) and reach.can_play(line)]
        for reach in able:
            with suppress(OutOfBudgetError):
                if witness := self._by_route(reach, line, effort):
                    return SearchResult(witness)
        failures = []
        for reach in able:
            try:
                failures.append(self._by_search(reach, line, effort))
            except OutOfBudgetError:
                failures.append(SearchResult(None))
            if failures[-1].witness:
                return failures[-1]
        rivals = dict.fromkeys(name for each in failures for name in each.rivals)
        return SearchResult(None, all(each.exhausted for each in failures), tuple(rivals))

    def _by_route(self, reach: Reach, line: Line, effort: _Effort) -> Witness | None:
        planner = self._planner(reach)
        if not (effort.is_one_of_many and line.gates):
            return _directly(planner, line)
        shared = self._shared(reach)
        if self._can_close and (done := shared.reach_in_order(line)):
            return done
        if effort.any_witness and line.needs and (done := shared.reach_from_end(line)):
            return done
        if shared.takes_own_route(line):
            done = _directly(planner, line)
            # A way round a rival is planned from the start, so for a far line it would spend the whole budget.
            if not done and shared.is_far(line) and self._unhindered(reach).can_play(line):
                return shared.reach_after_fading(line)
            return done
        return shared.reach_from_end(line) or shared.reach_after_fading(line)

    def _by_search(self, reach: Reach, line: Line, effort: _Effort) -> SearchResult:
        """Raises OutOfBudgetError. Where the line is alone, its routes are not counted against the budget."""
        effort.budget.spend(effort.is_one_of_many)
        planner = self._planner(reach)
        routing = effort.budget if effort.is_one_of_many else Budget()
        planner.player.budget = routing
        try:
            near = planner.approach(line)
            if near is None and self._can_close:
                near = meet_all(planner, planner.start, planner.goals(line.gates))
            if done := near and finish_after_rivals(planner, near, line):
                return SearchResult(done)
            result = detour(planner, line, near, routing)
        finally:
            planner.player.budget = Budget()
        if result.witness or result.exhausted:
            return result
        if len(self.project.lines) > LARGE:
            shared = self._shared(reach)
            if done := shared.reach_from_end(line) or shared.reach_after_fading(line):
                return SearchResult(done)
        return search(planner, line, near, effort.budget if effort.is_one_of_many else Budget(effort.budget.tries))

    def _planner(self, reach: Reach) -> Planner:
        if reach not in self._planners:
            self._planners[reach] = Planner(reach, Budget())
        return self._planners[reach]

    def _shared(self, reach: Reach) -> SharedRoute:
        if reach not in self._shared_routes:
            self._shared_routes[reach] = SharedRoute(self._planner(reach))
        return self._shared_routes[reach]

    def _ruled_out(self, line: Line, character: str | None, outcome: SearchResult) -> Proof:
        if character and not is_for(line, character, self.project):
            return Proof(line.id, Verdict.DEAD, f"It is only for the {line.when.character}.")
        if character and (cause := self.survey.cause_for(line, character)):
            return Proof(line.id, Verdict.DEAD, cause.message, cause.help)
        for each in (line, *sources_behind(self.project, line)):
            if isinstance(each, Line) and self.project.lines_by_id[each.id] is not each:
                reason = f"Two lines have the id {each.id}, and a playthrough can name only the first."
                return Proof(line.id, Verdict.UNDECIDED, reason, "Give one of them another id.")
        if guess := self._undeclared_reply(line):
            what = "It answers" if guess[0] is line else f"It waits on {guess[0].id}, which answers"
            reason = f"{what} a confrontation, and nothing says what {guess[1].name}'s tolerance and secrets are."
            return Proof(
                line.id, Verdict.UNDECIDED, reason, "Give them an entry under `npcs:`; `sr init --adopt` starts one."
            )
        if outcome.rivals:
            reason = (
                f"In every playthrough that meets its gates, {listing(outcome.rivals, 'or', 5)} is eligible too, "
                f"and beats it."
            )
            cure = "Give it a higher priority" if line.is_monologue else "Give it a closer tier than public"
            return Proof(
                line.id, Verdict.DEAD, reason, f"{cure}, or make the other line `once: true` or more tightly gated."
            )
        asked = [gate for gate in line.gates if gate.needs or gate.items or not gate.is_simple]
        if closing := closing_parts(line):
            reason = (
                f"No playthrough meets the rest of its conditions without being closed by its `unless`, which "
                f"turns on {listing(closing, 'and', 5)}."
            )
            cure = "Have the `unless` name something that comes later, or give what the line needs an earlier source."
            return Proof(line.id, Verdict.DEAD, reason, cure)
        needs = f"has {listing(asked)}" if asked else "gives grounds for the confrontation"
        reason = f"No playthrough {needs} while it can still play: each source is blocked in its turn."
        return Proof(
            line.id, Verdict.DEAD, reason, f"`sr graph --to {line.id}` shows the sources; ask `sr why` about each."
        )

    def _undeclared_reply(self, line: Line) -> tuple[Line, Npc] | None:
        """Return a reply on the way to the line whose speaker has no registry entry, and that speaker."""
        for item in (line, *sources_behind(self.project, line)):
            if isinstance(item, Line) and item.when.outcome:
                for npc in (each for each in self.project.speakers_of(item) if not each.declared):
                    return item, npc
        return None

    def _may_be_unread(self, name: str) -> bool:
        project = self.project
        if project.items_named(name):
            return False
        return project.has_unopened_file or any(name == each.id or name in each.words for each in project.unread)

    def _unread_behind(self, line: Line) -> str | None:
        """Return an id that the line or one of its sources asks about, and that may stand in what cannot be read."""
        items = (line, *sources_behind(self.project, line)) if self.project.named_as_played else ()
        names = (name for item in items for gate in item.gates for name in gate.items)
        return next(filter(self._may_be_unread, names), None)

    def _unknown_in(self, part: Gate) -> tuple[str, str] | None:
        """Return the fault and the cure, if a simple gate names something that there is not."""
        project = self.project
        for name in part.items:
            if not project.items_named(name) and not self._may_be_unread(name):
                return _unknown("line or event", [name], {*project.lines_by_id, *project.events})
        return _unknown("fact", part.facts, project.facts) or _unknown("NPC", part.npcs, project.npcs)

    def _misnamed(self, line: Line) -> tuple[str, str] | None:
        project, when = self.project, line.when
        # A slip in an `unless`, or in one block of an `any_of`, need not stop the line.
        faults = {part: fault for gate in when.gates for part, _ in gate.parts if (fault := self._unknown_in(part))}
        if faults and decide_all(when.gates, lambda part: False if part in faults else None) is False:
            return next(iter(faults.values()))
        if fault := _unknown("NPC", [when.npc], project.npcs):
            return fault
        if fault := _unknown("character", [when.character], project.characters):
            return fault
        triggers = project.known["trigger"]
        if when.trigger and when.trigger not in triggers and (meant := near_miss(when.trigger, triggers)):
            return f"The game never raises `{when.trigger}`.", f"Did you mean `{meant}`?"
        if not when.trigger and not project.speakers_of(line):
            return f"No NPC has the role {when.role}, so nobody says it.", "Correct the role, or give it to an NPC."
        return None


def _unknown(kind: str, names: Iterable[str | None], known: Collection[str]) -> tuple[str, str] | None:
    for name in names:
        if name and name not in known:
            return f"It names the {kind} {name}, and there is none.", did_you_mean(name, known, _SEE_LINT)
    return None


def unreadable(line_id: str) -> Proof:
    return Proof(line_id, Verdict.DEAD, "It has an error, so it cannot be read.", _SEE_LINT)

"""`sr why` beyond one line from the start: a fact, a line from where a playthrough ends, and every line."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.reasons import Reasons
from settled_reach_cli.analysis.sources import FactLink, givers_of, granted
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import (
    MEND_FIRST,
    Proof,
    Verdict,
    Verdicts,
    conditions_behind,
    decide,
    in_doubt,
    misnaming,
    why_undecided,
)
from settled_reach_cli.engine.actions import Kind, Occurrence
from settled_reach_cli.engine.conditions import ACCESS, SITUATION, TRUST, Condition, Cue, Moment, moment
from settled_reach_cli.engine.selection import why_not_thought
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import start
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.gates import Block, FactGate
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.variables import Fault
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.scenarios.expectations import why_not_next
from settled_reach_cli.scenarios.playthrough import PlayedStep, Playthrough
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.translation.indexes import game_may_grant, is_plain
from settled_reach_cli.solver.translation.variables import FOR_LINES
from settled_reach_cli.solver.witness import Answer, Doubt, Goal, Witness

UNAIDED = FOR_LINES._replace(grants_facts=False)
_BEST_FIRST = (Verdict.REACHABLE, Verdict.DORMANT, Verdict.UNDECIDED, Verdict.DEAD)


def _first_state(end: State, profile: Profile) -> State:
    return start(end.project, end.character, profile, end.seed)


def _steps(playthrough: Playthrough, profile: Profile) -> list[Step]:
    """Return its steps without the checks. For another profile, whose draws differ, they name what played."""
    taken = [each for each in playthrough.played if "expect" not in each.step]
    return [each.step if profile == playthrough.state.profile else _naming_lines(each) for each in taken]


def _reaches(analysis: Analysis, playthrough: Playthrough, budget: int | None) -> Iterator[Reach]:
    """Yield the reach from its end, under each of the analysis's profiles in which the same steps can happen."""
    end, rules = playthrough.state, FOR_LINES._replace(doubted=analysis.doubted)
    for profile in analysis.profiles:
        if not playthrough.latest:
            yield analysis.reaches(profile, budget=budget)[end.character]
        elif profile == end.profile:
            yield Reach(end, rules, budget)
        elif again := Witness(_first_state(end, profile)).then_all(_steps(playthrough, profile)):
            yield Reach(again.state, rules, budget)
        elif profile == analysis.profile:
            message = "These steps cannot be played again without `fresh_first`, which proofs leave out."
            raise SrError(message, "Ask again with an --engine that has no +fresh_first.")


def _scenario(playthrough: Playthrough, name: str, witness: Witness | None, expect: Step) -> dict[str, Any] | None:
    """Return a scenario of the playthrough's steps and then the witness's, if there is one."""
    if witness is None:
        return None
    scenario = witness.as_scenario(f"why-{name}", expect)
    return scenario | {"steps": _steps(playthrough, witness.first_state.profile) + scenario["steps"]}


def _naming_lines(taken: PlayedStep) -> Step:
    step = dict(taken.step)
    thoughts: list[str] = []
    is_raised = "trigger" in step  # its own thought comes before any automatic event, and is named by `say`
    for each in taken.happened:
        is_raised = is_raised and each.kind != Kind.EVENT
        if each.line and (each.kind == Kind.SAID or is_raised):
            step["say"] = each.line.id
        elif each.line and each.kind != Kind.CHOSE:
            thoughts.append(each.line.id)
            step["thought"] = thoughts if len(thoughts) > 1 else each.line.id
        elif each.kind == Kind.TOLD and each.why == "volunteered":
            step["volunteers"] = each.subject
    return step


class Opening(NamedTuple):
    gate: str
    opened_by: int | None  # the step since which it had held; None: since the start


class Play(NamedTuple):
    step: int  # from 1
    gates: list[Opening]


def _plays_of(line: Line, playthrough: Playthrough) -> list[Play]:
    """Return each time that the line played."""
    end, played = playthrough.state, playthrough.played
    before = [_first_state(end, end.profile), *(taken.state for taken in played)]  # the state before each step

    def opened(holds: Callable[[State], bool], last: int) -> int | None:
        return next((step for step in range(last, 0, -1) if not holds(before[step - 1])), None)

    return [
        Play(step, [Opening(name, opened(holds, step)) for name, holds in _gates(line, each, before[step - 1])])
        for step, taken in enumerate(played, 1)
        for each in taken.happened
        if each.line and each.line.origin == line.origin
    ]


def _gates(line: Line, played: Occurrence, state: State) -> Iterator[tuple[str, Callable[[State], bool]]]:
    when = line.when
    if when.location:
        yield f"location: {when.location}", lambda each: each.location == when.location
    if not line.is_monologue:
        npc = state.project.npcs[(played.who if played.kind == Kind.SAID else played.to) or ""]
        written = {SITUATION: when.situations, ACCESS: when.access, TRUST: when.trust != "surface"}
        for condition in filter(written.get, written):
            yield condition.describe(when), partial(_is_open, condition, line, npc)
        if npc.gates:
            yield f"{npc.name} to be there", lambda each: each.is_present(npc)
    if prompts := when.replies_to:
        yield f"replies_to: [{', '.join(prompts)}]", lambda x: bool(x.encounter and x.encounter.last in prompts)
    for gate in line.gates:
        yield str(gate), gate.holds


def _is_open(condition: Condition[Moment], line: Line, npc: Npc, state: State) -> bool:
    encounter = state.encounter
    confronting = bool(line.when.by_player and encounter and encounter.npc == npc.id and encounter.confronting)
    return condition.holds(line.when, moment(state, npc, confronting=confronting))


def _stops_now(line: Line, state: State) -> list[str]:
    """Return what keeps the line from playing in the very next step, for the speaker who comes closest."""
    when = line.when
    if when.trigger:
        return why_not_thought(line, state, Cue(when.trigger, (when.npc,) if when.npc else ()))
    npcs = state.project.speakers_of(line)
    npcs = list(filter(state.is_present, npcs)) or npcs
    if state.encounter and (when.by_player or when.is_reply):
        npcs = [npc for npc in npcs if npc.id == state.encounter.npc] or npcs
    return min((why_not_next(line, npc, state) for npc in npcs), key=len, default=["has nobody to say it"])


class Learning(NamedTuple):
    """The answer for one character."""

    playthrough: Playthrough
    verdict: Verdict
    reason: str
    help: str = ""
    witness: Witness | None = None
    level: Level = Level.NONE  # at the witness's end
    at_most: Level = Level.NONE  # anything higher is ruled out


class FactAnswer(NamedTuple):
    fact: str
    learnings: list[Learning]  # the best first
    sources: list[FactLink]
    game_may_grant: bool

    def as_scenario(self) -> dict[str, Any] | None:
        """Return a scenario that ends with the fact known, as well as anyone was found to know it."""
        best = self.learnings[0]
        return _scenario(best.playthrough, self.fact, best.witness, {"knows": {self.fact: str(best.level)}})


class Highest(NamedTuple):
    level: Level  # that a playthrough reaches
    at_most: Level  # anything higher is ruled out
    answer: Answer  # for `level`; or with none, for a suspicion


def highest_level(reach: Reach, fact: str, is_one_of_many: bool = False) -> Highest:
    at_most, answer = Level.NONE, Answer()
    for level in map(Level, range(Level.DIRECT, 0, -1)):
        answer = reach.ask(reach.task.knows(fact, level), is_one_of_many)
        if not answer.is_ruled_out:
            at_most = max(at_most, level)
        if answer.witness:
            return Highest(level, at_most, answer)
    return Highest(Level.NONE, at_most, answer)


def prove_fact(analysis: Analysis, fact: str, starts: Sequence[Playthrough], budget: int | None = None) -> FactAnswer:
    """Return how far each of these playthroughs can come to know the fact."""
    learnings = [_learning(analysis.strict, fact, each, budget) for each in starts]
    learnings.sort(key=lambda each: (_BEST_FIRST.index(each.verdict), -each.level))
    sources = sorted(givers_of(analysis.project, fact), key=lambda each: -each.level)
    return FactAnswer(fact, learnings, sources, game_may_grant(analysis.project, fact))


def _learning(analysis: Analysis, fact: str, playthrough: Playthrough, budget: int | None) -> Learning:
    project, who, highest = analysis.project, playthrough.state.character, cache(partial(highest_level, fact=fact))
    reaches = _reaches(analysis, playthrough, budget)
    verdict, reach, answer = decide(analysis, reaches, lambda each: highest(each).answer)
    level, at_most, _ = highest(reach)
    if answer.doubt:
        reason, cure = in_doubt(answer, conditions_behind(reach, project.granted_by.get(fact, ())))
        if answer.doubt == Doubt.UNSURE and (analysis.doubted or project.unread):
            reason, cure = "Something that cannot be read may grant it.", MEND_FIRST
        return Learning(playthrough, verdict, reason, cure, at_most=at_most)
    if not (witness := answer.witness):
        if playthrough.latest:
            names = listing((each.id for each in givers_of(project, fact)), most=4) or "nothing"
            why, cure = f"From there, no source is left: it comes from {names}.", "Give it a source that repeats."
        else:
            why, cure = why_never_learned(analysis, reach, fact)
        return Learning(playthrough, verdict, f"The {who} can never learn it. {why}", cure)
    if is_the_games := game_may_grant(project, fact):
        own = way_through_content(reach, Reach(reach.state, reach.rules._replace(grants_facts=False), budget), fact)
        if not own:
            reason = f"The {who} can learn it from game code, at any level. No way through the content was found."
            return Learning(playthrough, verdict, reason, "", witness, level, at_most)
        witness = own
    level = witness.state.fact_level(fact)
    witness = reach.solver.shortest(Goal(reach.task.knows(fact, level)), witness)
    how = f"knows it at {level} {'already' if playthrough.latest else 'from the start'}"
    if witness.length:
        how = f"can learn it at {level} in {plural(witness.length, 'step')}"
    reason, cure = f"The {who} {how}. {_limit(level, at_most, is_the_games)}", ""
    if verdict == Verdict.DORMANT:
        reason = f"The {who} {how}, but only once the game plays greetings."
        cure = "Grant it from a line that waits on no greeting too."
    return Learning(playthrough, verdict, reason, cure, witness, level, at_most)


def why_never_learned(analysis: Analysis, reach: Reach, fact: str) -> Fault:
    """Return the reason and the cure, for a reach from the start."""
    if reach.can_learn(fact):
        return analysis.reasons(reach).from_search(Goal(reach.task.knows(fact)))
    return analysis.reasons(reach).needs.explain(FactGate(fact, Level.SUSPECTS))


def way_through_content(reach: Reach, unaided: Reach, fact: str, is_one_of_many: bool = False) -> Witness | None:
    """Return a witness to the most that the story gives of a fact which game code may grant too."""
    level, _, answer = highest_level(unaided, fact, is_one_of_many)
    # A source may wait for game code to grant another fact.
    higher = [item for item in reach.project.granted_by.get(fact, ()) if granted(item, fact) > level]
    for item in sorted(higher, key=lambda each: -granted(each, fact)):
        if witness := reach.solver.reach(reach.task.playing(item), is_one_of_many).witness:
            return witness
    return answer.witness


def _limit(level: Level, at_most: Level, is_the_games: bool) -> str:
    if is_the_games:
        return "Game code may also grant it, at any level."
    if at_most > level:
        return f"No way to {at_most} was found, but it has not been ruled out."
    return "Nothing takes it higher."


class LineAfter(NamedTuple):
    """A line, seen from where a playthrough ends."""

    playthrough: Playthrough
    proof: Proof  # whose witness has only the further steps
    played: list[Play]
    stopped_now: list[str]

    def as_scenario(self) -> dict[str, Any] | None:
        return _scenario(self.playthrough, self.proof.line_id, self.proof.witness, {"line": self.proof.line_id})


def line_after(analysis: Analysis, line: Line, playthrough: Playthrough, budget: int | None = None) -> LineAfter:
    proof = _prove_after(analysis, line, playthrough, budget)
    return LineAfter(playthrough, proof, _plays_of(line, playthrough), _stops_now(line, playthrough.state))


def _prove_after(analysis: Analysis, line: Line, playthrough: Playthrough, budget: int | None) -> Proof:
    analysis, who = analysis.strict, playthrough.state.character
    if fault := misnaming(analysis.project, line):
        return Proof(line.id, Verdict.DEAD, *fault)
    reaches = _reaches(analysis, playthrough, budget)
    verdict, reach, answer = decide(analysis, reaches, lambda each: each.solver.reach(each.task.playing(line)))
    if answer.witness:
        witness = reach.solver.shortest(reach.task.playing(line), answer.witness)
        reason = f"From there, the {who} can reach it in {plural(witness.length, 'step')}."
        if verdict == Verdict.DORMANT:
            reason = "From there, it can play only once the game plays greetings."
        return Proof(line.id, verdict, reason, "", witness)
    if answer.doubt:
        return Proof(line.id, verdict, *why_undecided(analysis, reach, line, answer))
    anywhere = Verdicts(analysis, who, budget).prove(line)
    if anywhere.verdict == Verdict.DEAD:
        return anywhere
    reasons, goal = Reasons(reach, analysis.speakers, is_midway=True), reach.task.playing(line)
    is_plainly_lost = not reach.can_play(line) or reach.dead_prompts(line) or reach.absent(line)
    why = reasons.cause(line).message if is_plainly_lost else reasons.from_search(goal, answer)[0]
    cure = f"`sr why {line.id}` says whether another playthrough reaches it."
    return Proof(line.id, Verdict.DEAD, f"From there, it is lost. {why}", cure)


class Tally(NamedTuple):
    counts: Counter[Verdict]
    faults: list[Proof]  # of the lines that are not reachable
    granted: int  # reachable lines that play only if game code grants a fact


def tally(verdicts: Verdicts) -> Tally:
    """A reachable line needs no proof, which would cost far more than its verdict."""
    lines, who = verdicts.project.lines, verdicts.character
    reachable = [line for line in lines if verdicts.verdict(line) == Verdict.REACHABLE]
    faults = [verdicts.proof_for(line, who) for line in lines if verdicts.verdict(line) != Verdict.REACHABLE]
    faults += verdicts.unreadable
    counts = Counter(proof.verdict for proof in faults) + Counter({Verdict.REACHABLE: len(reachable)})
    return Tally(counts, faults, len(_resting_on_game_code(verdicts, reachable)))


def _resting_on_game_code(verdicts: Verdicts, reachable: Sequence[Line]) -> list[Line]:
    """Return those that can never play unless game code grants a fact."""
    analysis, project = verdicts.analysis, verdicts.project
    if not any(game_may_grant(project, fact) for fact in project.facts):
        return []
    reaches = [each for name, each in analysis.reaches(rules=UNAIDED).items() if verdicts.character in (None, name)]

    @cache
    def can_meet(reach: Reach, gates: Block) -> bool:
        return not reach.ask(reach.task.condition(gates), True).is_ruled_out

    def plays(line: Line, reach: Reach) -> bool:
        if is_plain(line, project):  # many have the same gates
            return reach.hears(line) and can_meet(reach, line.gates)
        return not reach.solver.reach(reach.task.playing(line), True).is_ruled_out

    return [line for line in reachable if not any(plays(line, reach) for reach in reaches)]

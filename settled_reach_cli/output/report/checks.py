"""The report's promises and story checks, and the way to each ending with the steps that lose it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.blame import step_in_words
from settled_reach_cli.analysis.checks.found import endings_of, has_ended, short_way
from settled_reach_cli.analysis.checks.losses import losses_of
from settled_reach_cli.analysis.promises import PromiseProof
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prove import CheckFinding, check_promises, check_story
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.variables import FOR_PROMISES
from settled_reach_cli.solver.witness import Witness

_MOST_WAYS = 12  # for one character
_LARGE = 1000  # lines
_SHORT_BUDGET = 2000
_CUT_SHORT = "In a story this large the report cuts each search short. `sr prove` goes further."


class PromiseVerdicts(NamedTuple):
    proofs: list[PromiseProof]  # the worst first
    note: str = ""

    @property
    def counts(self) -> Counter[str]:
        """Return a count of the promises, each under its worst verdict."""
        return Counter({each.promise.id: each.verdict for each in reversed(self.proofs)}.values())

    @property
    def unkept(self) -> list[tuple[int, PromiseProof, list[str]]]:
        """Return the worst proof of each promise not kept, with its index and the characters of that verdict."""
        found: dict[str, tuple[int, PromiseProof, list[str]]] = {}
        for index, proof in enumerate(self.proofs):
            _, worst, characters = found.setdefault(proof.promise.id, (index, proof, []))
            if proof.verdict == worst.verdict:
                characters.append(proof.character)
        return [each for each in found.values() if each[1].verdict != "kept"]


def named_in(proof: PromiseProof) -> list[str]:
    """Return the lines and events that the promise is about."""
    return [*proof.promise.never, *(name for gate in proof.promise.gates for name in gate.items)]


def _budget_for(project: Project) -> int | None:
    return _SHORT_BUDGET if len(project.lines) > _LARGE else None


def promise_verdicts(project: Project, profile: Profile | None, progress: Callable[[str], None]) -> PromiseVerdicts:
    """Return what `sr prove` finds. In a large story, each search is cut short."""
    if not project.promises and not any(each.section == "promises" for each in project.unread):
        return PromiseVerdicts([], "There are no promises yet. `sr prove` shows how to write one.")
    budget = _budget_for(project)
    try:
        verdicts = PromiseVerdicts(check_promises(project, profile=profile, budget=budget, progress=progress).proofs)
    except SrError as error:
        return PromiseVerdicts([], f"{error.message} {error.help}")
    if budget and verdicts.counts["undecided"]:
        return verdicts._replace(note=_CUT_SHORT)
    return verdicts


class Exit(NamedTuple):
    """A step that loses an ending."""

    step: str
    is_dead_end: bool
    witness: Witness


class Way(NamedTuple):
    ending: LineOrEvent
    character: str
    stops: list[tuple[LineOrEvent, list[Exit]]]  # in order, and the ending last; none if no way was found
    is_undecided: bool


class Endings(NamedTuple):
    findings: list[tuple[CheckFinding, list[str]]]  # each with its characters
    ways: list[Way]
    notes: list[str]


def checks_and_endings(analysis: Analysis, report: Report, progress: Callable[[str], None]) -> Endings:
    budget, analysis = _budget_for(analysis.project), analysis.strict
    checks, notes = check_story(analysis, None, budget, progress), []
    if report.count(Severity.ERROR) or analysis.project.unread:
        notes.append("The content has errors, so these checks may be wrong or incomplete. Mend the errors first.")
    elif not checks.findings:
        notes.append(f"Nothing was found by {listing(checks.rules)}." if checks.rules else "The checks are all off.")
    if budget and not all(each.found.witness for each in checks.findings):
        notes.append(_CUT_SHORT)
    if not analysis.project.endings:
        notes.append("No dead end was looked for. Mark each line or event that ends the story with `ending: true`.")
    elif checks.cannot_end:
        notes.append(f"No ending can play for the {listing(checks.cannot_end)}, so they have no dead end to look for.")
    ways = []
    for name, reach in analysis.reaches(None, FOR_PROMISES, budget).items():
        found = (x for x in (*checks.findings, *checks.suppressed) if x.found.character == name)
        dead_ends = [x.found.witness for x in found if x.problem.rule == "dead-end" and x.found.witness]
        endings = endings_of(reach)
        ways += [_way(analysis, reach, each, dead_ends) for each in endings[:_MOST_WAYS]]
        if len(endings) > _MOST_WAYS:
            notes.append(f"Of the {name}'s {len(endings):,} endings, the first {_MOST_WAYS} are drawn.")
    return Endings(checks.folded(), ways, notes)


def _way(analysis: Analysis, reach: Reach, ending: LineOrEvent, dead_ends: list[Witness]) -> Way:
    answer = short_way(reach, reach.task.playing(ending))
    if not answer.witness:
        return Way(ending, reach.character, [], not answer.is_ruled_out)
    played = (item for part in reversed(list(answer.witness.backwards())) for item, _ in part.played())
    awaited = {name for gate in losses_of(analysis, reach).waiting for name in gate.items}
    on_the_way = {x.id: x for x in played if x.id != ending.id and (x.id in awaited or x.grants or x.effects.variables)}
    stops = [*on_the_way.values(), ending]
    exits: dict[str, dict[str, Exit]] = {each.id: {} for each in stops}
    for stop, each in _exits(analysis, reach, stops, dead_ends):
        if not any(each.step in others for others in exits.values()):
            exits[stop.id][each.step] = each
    return Way(ending, reach.character, [(each, list(exits[each.id].values())) for each in stops], False)


def _exits(
    analysis: Analysis, reach: Reach, stops: list[LineOrEvent], dead_ends: list[Witness]
) -> Iterator[tuple[LineOrEvent, Exit]]:
    """Yield each step that loses the last stop, with the first stop that it closes."""
    solver, goal, names = reach.solver, reach.task.playing(stops[-1]), {each.id for each in stops}
    losses = (x.witness for x in losses_of(analysis, reach).found if any(each.id in names for each in x.sources))
    for witness in (*dead_ends, *losses):
        if not witness.before or has_ended(reach).holds(witness.state):
            continue
        after, is_dead_end = solver.at(witness), witness in dead_ends
        if (is_dead_end or not after.may_reach(goal)) and solver.at(witness.before).may_reach(goal):
            ahead = (each for each in stops if not witness.state.has_played(each.id))
            closed = next((each for each in ahead if not after.may_reach(reach.task.playing(each))), stops[-1])
            yield closed, Exit(step_in_words(witness), is_dead_end, witness)

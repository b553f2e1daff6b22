"""Running `sr prove`: first lint, for errors; then the promises; then the story checks, which take a search."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from settled_reach_cli.analysis.checks.found import Found, StoryCheck
from settled_reach_cli.analysis.checks.losses import can_end, dead_ends, lost_lines
from settled_reach_cli.analysis.checks.speech import dry_npcs, named_strangers, unanswered_options
from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict, prove_promises
from settled_reach_cli.analysis.static import Analysis, for_proofs
from settled_reach_cli.lint.rule import all_rules, line_id, severity_of
from settled_reach_cli.lint.rules import unplayable_ending
from settled_reach_cli.lint.runner import Finding, Report, lint, locate, reading_errors
from settled_reach_cli.lint.suppressions import Silencer, suppressions_of
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Problem, SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.variables import FOR_PROMISES

SEARCHES: dict[str, StoryCheck] = {
    "dead-end": dead_ends,
    "lost-line": lost_lines,
    "names-a-stranger": named_strangers,
    "runs-dry": dry_npcs,
    "unanswered-option": unanswered_options,
    "unplayable-ending": unplayable_ending.search,
}
# Any other error means that the story which sr read may not be the one that the writer meant.
_HARMLESS_TO_PROOFS = (
    "not-in-game",
    "loose-form",
    "fact-id-format",
    "reserved-fact",
    "broken-translation",
    "broken-placeholder",
    # A line that can never play is one that the proofs know of. A goal that waits for it is broken.
    "impossible-gate",
    "unobtainable-fact",
    "unsourced-fact",
)
HOW_TO_WRITE = (
    "Write one in any file under {content}/, with your own line ids: "
    "`promises: [{{id: the_lie_retires, never: the_lie, after: {{played: [the_confession]}}}}]`. "
    "`before` holds a line back in the same way, and `can_always: {{played: [the_ending]}}` keeps a goal in reach."
)


class CheckFinding(NamedTuple):
    problem: Problem  # with its rule, place and settled severity
    found: Found

    def fails(self, level: Severity = Severity.ERROR, allow_undecided: bool = False) -> bool:
        is_counted = bool(self.found.witness) or not allow_undecided
        return is_counted and severity_of(self.problem).at_least(level)

    def located(self, analysis: Analysis) -> Finding:
        return locate(analysis, self.problem)

    def as_scenario(self) -> dict[str, Any] | None:
        return self.found.as_scenario(self.problem.rule)


class StoryChecks(NamedTuple):
    findings: list[CheckFinding]  # the worst first, one for each character. An undecided one has no witness
    suppressed: list[CheckFinding]
    rules: list[str]  # those that ran
    cannot_end: list[str]  # the characters for whom `dead-end` had no ending to look for

    def fails(self, level: Severity = Severity.ERROR, allow_undecided: bool = False) -> bool:
        return any(each.fails(level, allow_undecided) for each in self.findings)

    def only(self, names: Collection[str]) -> "StoryChecks":
        """Return what concerns these rules, and the lines and events with these ids."""

        def kept(findings: list[CheckFinding]) -> list[CheckFinding]:
            return [each for each in findings if each.problem.rule in names or each.found.item.id in names]

        names_items = any(name not in all_rules() for name in names)
        rules = [name for name in self.rules if names_items or name in names]
        return StoryChecks(kept(self.findings), kept(self.suppressed), rules, self.cannot_end)

    def folded(self) -> list[tuple[CheckFinding, list[str]]]:
        """Return one finding for the characters of whom the same is said, with those characters."""
        groups = grouped(self.findings, lambda each: (each.problem.rule, each.found.item.origin, each.problem.message))
        return [(group[0], [each.found.character for each in group]) for group in groups.values()]


class PromiseCheck(NamedTuple):
    proofs: list[PromiseProof]  # the worst first
    errors: list[Finding]
    analysis: Analysis
    checks: StoryChecks | None = None  # None: they were not asked for. While there are errors, none runs

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.errors)

    def passes(self, allow_undecided: bool = False, fail_on: Severity = Severity.ERROR) -> bool:
        if self.checks and self.checks.fails(fail_on, allow_undecided):
            return False
        allowed = {PromiseVerdict.KEPT, PromiseVerdict.UNDECIDED} if allow_undecided else {PromiseVerdict.KEPT}
        return not self.is_in_doubt and all(proof.verdict in allowed for proof in self.proofs)


def story_rules() -> list[str]:
    return list(SEARCHES)


def check_promises(
    project: Project,
    ids: Sequence[str] = (),
    character: str | None = None,
    profile: Profile | None = None,
    budget: int | None = None,
    progress: Callable[[str], None] = lambda label: None,
    with_checks: bool = False,
) -> PromiseCheck:
    """Return the verdicts. Raises SrError for an unknown name, or if there is nothing to prove.

    `with_checks` runs the story checks too, unless `ids` are all promises. The others name a check, line or event.
    """
    report = _errors_that_bear_on_proofs(project, profile)
    content, errors = report.project, report.problems
    written = {**dict(_unread_promises(content)), **content.promises}
    subjects = {*SEARCHES, *content.lines_by_id, *content.events}.difference(written) if with_checks else set()
    named = subjects.intersection(ids)
    runs_checks = with_checks and bool(named or not ids)
    if not written and not runs_checks:
        cure = HOW_TO_WRITE.format(content=content.config.content)
        if errors:
            message = "No promise could be read, and the content has errors that may hide some."
            raise SrError(message, f"`sr lint` lists them. {cure}")
        raise SrError("There are no promises to prove.", cure)
    chosen = [pick("promise", name, written) for name in dict.fromkeys(ids) if name not in named]
    chosen = chosen if ids else list(written.values())
    faulty = {
        each.id for each in chosen if each.id not in content.promises or any(_is_in(error, each) for error in errors)
    }
    if character:
        character = content.character(character).id
        chosen = _for_character(chosen, character, faulty, may_be_none=runs_checks)

    sound = [each for each in chosen if each.id not in faulty]
    total = sum(len(each.characters or content.characters) for each in sound)
    proofs = [proof for each in chosen if each.id in faulty for proof in _not_tried(content, each)]
    profile = for_proofs(project, profile)  # lint judged the content as written, which may not be how it plays
    analysis = report.analysis if report.analysis.profile == profile else Analysis(project, profile)
    progress(f"Proving 1 of {total}")
    for done, proof in enumerate(prove_promises(analysis, sound, budget) if sound else (), 1):
        progress(f"Proving {min(done + 1, total)} of {total}")
        proofs.append(_doubted(proof, content) if errors else proof)
    proofs.sort(key=lambda proof: list(PromiseVerdict).index(proof.verdict))
    checks = None
    if runs_checks:  # what could not be read may be the cure of a finding, or the cause of one
        checks = StoryChecks([], [], [], []) if errors else check_story(analysis, character, budget, progress)
    return PromiseCheck(proofs, report.findings(), analysis, checks.only(named) if checks and named else checks)


def _errors_that_bear_on_proofs(project: Project, profile: Profile | None) -> Report:
    """Return lint's errors, and any finding inside a promise."""
    rules = [name for name, rule in all_rules().items() if rule.severity == Severity.ERROR and not rule.takes_search]
    report = lint(project, profile, select=rules, ignore=_HARMLESS_TO_PROOFS)
    promises = report.project.promises.values()
    errors = [
        problem
        for problem in report.problems
        if problem.severity == Severity.ERROR or any(_is_in(problem, each) for each in promises)
    ]
    return Report(report.analysis, errors + reading_errors(report.project, beside=errors), [])


def _unread_promises(project: Project) -> Iterator[tuple[str, Promise]]:
    for each in project.unread:
        if each.section == "promises" and each.id:
            yield each.id, Promise(each.id, Origin(each.place.path, ()))


def _is_in(problem: Problem, promise: Promise) -> bool:
    place, origin = problem.place, promise.origin
    if not isinstance(place, Origin) or place.path != origin.path:
        return False
    return place.pointer[: len(origin.pointer)] == origin.pointer


def _for_character(promises: list[Promise], character: str, faulty: set[str], may_be_none: bool) -> list[Promise]:
    """Return those that are made for the character. A faulty one stays, since its `characters` may be the fault."""
    theirs = [each for each in promises if each.id in faulty or character in (each.characters or (character,))]
    if not theirs and not may_be_none:
        others = dict.fromkeys(name for each in promises for name in each.characters)
        raise SrError(
            f"None of these promises is made for the {character}, only for the {listing(others)}.",
            "Leave out --character, or add the name to a promise's `characters`.",
        )
    return [each._replace(characters=(character,)) for each in theirs]


def _not_tried(project: Project, promise: Promise) -> Iterator[PromiseProof]:
    reason = "The promise has an error, so it was not tried."
    for character in promise.characters or project.characters:
        yield PromiseProof(promise, character, PromiseVerdict.UNDECIDED, reason, "Mend it: `sr lint` says how.")


def _doubted(proof: PromiseProof, project: Project) -> PromiseProof:
    """Return the proof as it stands if mending the content could not overturn it, and otherwise as undecided."""
    if proof.verdict == PromiseVerdict.KEPT:
        reason = "It holds for the content as it was read, but the content has errors."
    elif proof.verdict == PromiseVerdict.BROKEN and proof.promise.can_always and project.unread:
        reason = f"{proof.reason} But something that could not be read may be another way there."
    else:
        return proof
    return PromiseProof(
        proof.promise, proof.character, PromiseVerdict.UNDECIDED, reason, "Mend the errors: `sr lint` says how."
    )


def check_story(
    analysis: Analysis,
    character: str | None = None,
    budget: int | None = None,
    progress: Callable[[str], None] = lambda label: None,
    least: Severity = Severity.INFO,
    only_of_words: bool = False,
) -> StoryChecks:
    """Run each check that sr.yaml leaves on, at `least` that level. Comments silence these as they do any rule."""
    analysis, project = analysis.strict, analysis.project
    levels = {rule: rule.level_under(project.config.rules) for rule in all_rules().values() if rule.takes_search}
    chosen = {rule: Severity(x) for rule, x in levels.items() if x != "off" and Severity(x).at_least(least)}
    chosen = {rule: level for rule, level in chosen.items() if rule.reads_words or not only_of_words}
    reaches = [x for name, x in analysis.reaches(None, FOR_PROMISES, budget).items() if character in (None, name)]
    findings = []
    for rule, level in chosen.items():
        for reach in reaches:
            progress(f"Looking for {rule.name}, as the {reach.character}")
            for found in SEARCHES[rule.name](analysis, reach):
                place = found.item.origin.at("id")
                problem = rule.problem(place, found.message, found.help, line_id(found.item), level)
                findings.append(CheckFinding(problem, found))
    findings.sort(key=lambda each: (not each.found.witness, [*Severity].index(severity_of(each.problem))))
    silencer = Silencer(project.as_written, suppressions_of(project.as_written) if findings else ())
    kept = set(map(id, silencer.sift([each.problem for each in findings])))
    return StoryChecks(
        [each for each in findings if id(each.problem) in kept],
        [each for each in findings if id(each.problem) not in kept],
        [rule.name for rule in chosen],
        [reach.character for reach in reaches if not can_end(reach)],
    )

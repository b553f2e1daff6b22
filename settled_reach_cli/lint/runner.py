"""Running the rules, and turning what they find into findings with positions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from settled_reach_cli.analysis.static import Analysis, for_proofs
from settled_reach_cli.lint.rule import Rule, all_rules, severity_of
from settled_reach_cli.lint.rules import unused_suppression
from settled_reach_cli.lint.suppressions import UNUSED, Silencer, suppressions_of
from settled_reach_cli.loading.positions import span_of
from settled_reach_cli.model.config import CONFIG_FILE, Profile
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Fix, Problem, SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural


class Finding(NamedTuple):
    """Lines and columns count from 1, in characters. The end is just past the last character."""

    rule: str
    severity: Severity
    message: str
    help: str
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    line_id: str | None
    fix: Fix | None


def in_file_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (each.path, each.line, each.column, each.rule))


def without_repeats(findings: Iterable[Finding]) -> list[Finding]:
    """Return one finding for those that say the same of the same place, as of a default that many lines share."""
    groups = grouped(findings, lambda each: each._replace(line_id=None))
    return [
        first._replace(message=f"{first.message} The same goes for {plural(len(rest), 'more line')}.")
        if rest
        else first
        for first, *rest in groups.values()
    ]


@dataclass(frozen=True)
class Report:
    analysis: Analysis
    problems: list[Problem]  # each with its severity settled
    notes: list[str]
    suppressed: Sequence[Problem] = ()  # by comments
    baselined: Sequence[Problem] = ()

    @property
    def project(self) -> Project:
        return self.analysis.project

    def count(self, severity: Severity) -> int:
        return [problem.severity for problem in self.problems].count(severity)

    def fails(self, level: Severity = Severity.ERROR) -> bool:
        return any(each and each.at_least(level) for each in {problem.severity for problem in self.problems})

    def findings(self, problems: Iterable[Problem] | None = None) -> list[Finding]:
        """Return them in file order. This is what costs a parse of each item named."""
        by_file = sorted(self.problems if problems is None else problems, key=lambda each: each.place.path)
        return in_file_order(map(self.locate, by_file))

    def locate(self, problem: Problem) -> Finding:
        return locate(self.analysis, problem)

    def only(self, paths: Collection[str]) -> "Report":
        """Return what concerns these files. The catalog and sr.yaml concern everyone."""
        catalog = self.project.config.fact_catalog + "/"

        def kept(problems: Iterable[Problem]) -> list[Problem]:
            return [
                each
                for each in problems
                if (path := each.place.path) in paths
                or path == CONFIG_FILE
                or path.startswith(catalog)
                or not each.also_in.isdisjoint(paths)
            ]

        return Report(self.analysis, kept(self.problems), self.notes, kept(self.suppressed), kept(self.baselined))


def lint(
    project: Project,
    profile: Profile | None = None,
    select: Collection[str] = (),
    ignore: Collection[str] = (),
    earlier: Report | None = None,
    focus: str | None = None,
) -> Report:
    """Return what the rules find. Raises SrError for an unknown rule, or one that crashes, since that is no pass.

    `earlier` is a report on the project as it was before an edit. It saves time, and changes no finding.
    With `focus`, the report has only the findings that stand in that file, and comes sooner.
    """
    known = all_rules()
    for name in (*select, *ignore):
        if not pick("rule", name, known).check and name in select:
            raise SrError(f"{name} takes a search, so lint does not run it.", "`sr prove` does.")
    levels = project.config.rules
    off = {*ignore, *(name for name, rule in known.items() if rule.level_under(levels) == "off" and name not in select)}
    off |= {name for name, rule in known.items() if not rule.check}
    chosen = [rule for name, rule in known.items() if name not in off and (name in select or not select)]
    if not chosen:
        raise SrError("No rule is left to run.", "Leave at least one rule out of --ignore.")
    unable = {name for name, rule in known.items() if rule.needs_registry and "npcs" in project.inferred}
    profile = for_proofs(project, profile).as_written  # so that an unread feature is one finding, and causes no others
    analysis = earlier.analysis if earlier else None
    if not analysis or analysis.project is not project or analysis.profile != profile:
        analysis = Analysis(project, profile, analysis)
    analysis = analysis.focused_on(focus)
    comments = suppressions_of(project)
    silencer = Silencer(project, comments)
    first = [rule for rule in chosen if rule.name not in unable and rule.name != UNUSED]
    problems = silencer.sift([problem for rule in first for problem in _run(rule, analysis)])
    if comments and known[UNUSED] in chosen:  # last, since it asks what the others found
        untried = off | unable | {name for name, rule in known.items() if rule.takes_search}
        excused = silencer.used | {each for each in comments if each.rule in untried}
        last = known[UNUSED]._replace(check=partial(unused_suppression.check, excused=excused))
        problems += silencer.sift(list(_run(last, analysis)))
    skipped = [rule.name for rule in chosen if rule.name in unable]
    notes = [f"With no NPC registry, these rules were not applied: {listing(skipped)}."] if skipped else []
    problems = [each for each in problems if each.place.path == focus] if focus else problems
    return Report(analysis, problems, notes, silencer.silenced)


def reading_faults(project: Project, path: str) -> list[Finding]:
    """Return the findings that come from reading one file. They need no analysis, so an editor has them at once."""
    own = [each for each in project.problems if each.place.path == path]
    settled = [
        problem
        for name, rule in all_rules().items()
        if rule.level_under(project.config.rules) != "off"
        for problem in _settled(rule, project, [each for each in own if each.rule == name])
    ]
    return [_placed(project, each) for each in Silencer(project, suppressions_of(project) if own else ()).sift(settled)]


def reading_errors(project: Project, beside: Iterable[Problem] = ()) -> list[Problem]:
    """Return what sr could not read, less what stands among `beside`. No setting or comment silences these."""
    errors = [
        each._replace(severity=Severity.ERROR) for each in project.problems if severity_of(each) == Severity.ERROR
    ]
    cure = "Mend it, or if the file is not for sr, add it to `exclude` in sr.yaml."
    errors = errors or [
        Problem("schema", each.place, "This cannot be read.", cure, severity=Severity.ERROR) for each in project.unread
    ]
    listed = {(each.rule, each.place) for each in beside}
    return [each for each in errors if (each.rule, each.place) not in listed]


def _run(rule: Rule, analysis: Analysis) -> Iterator[Problem]:
    try:
        found = list(rule.check(analysis)) if rule.check else []
    except SrError:
        raise
    except Exception as error:
        raise SrError(
            f"The rule {rule.name} crashed, so the check is incomplete: {type(error).__name__}: {error}",
            f"This is a fault in sr; please report it. `--ignore {rule.name}` runs the other rules.",
        ) from error
    return _settled(rule, analysis.project, found)


def _settled(rule: Rule, project: Project, found: list[Problem]) -> Iterator[Problem]:
    configured = project.config.rules.get(rule.name, "off")
    level = None if configured == "off" else Severity(configured)
    # A word in a part of sr.yaml that cannot be read may be declared there.
    unsure = frozenset().union(
        *(each.words for each in project.unread if each.section == CONFIG_FILE or each.place.path == CONFIG_FILE)
    )
    for problem in found:
        if problem.subject not in unsure or problem.place.path == CONFIG_FILE:
            severity = (problem.severity if rule.keeps_levels else None) or level or problem.severity or rule.severity
            yield problem if problem.severity == severity else problem._replace(severity=severity)


def locate(analysis: Analysis, problem: Problem) -> Finding:
    """Return the problem with its position, and with any detail that its rule adds only to what is shown."""
    elaborate = all_rules()[problem.rule].elaborate
    return _placed(analysis.project, elaborate(analysis, problem) if elaborate else problem)


def _placed(project: Project, problem: Problem) -> Finding:
    span = span_of(project, problem.place)
    file = project.file(span.path)
    return Finding(
        problem.rule,
        severity_of(problem),
        problem.message,
        problem.help,
        span.path,
        *file.position(span.start),
        *file.position(span.end),
        problem.line_id,
        problem.fix,
    )

"""Findings and faded lines as an editor's diagnostics: which files to send them for, and in what order."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import copy

from lsprotocol import types

from settled_reach_cli.analysis.speakers import Cause
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Finding, Report, reading_faults, without_repeats
from settled_reach_cli.lint.suppressions import Silencer, suppressions_of
from settled_reach_cli.loading.positions import has_aliases, node_at, span_of
from settled_reach_cli.loading.yaml.edits import is_written_out
from settled_reach_cli.lsp.folders import Folder, Ranges
from settled_reach_cli.lsp.story_findings import StoryFinding
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import unread_features
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}
LARGE = 2000  # lines; in a smaller project, the whole check is over before a first look would be seen


def _by_file(report: Report, open_paths: Collection[str]) -> dict[str, list[Problem]]:
    """Return the problems to show, by file. Those that lint folds show only in open files, as placing them is slow."""
    floods = {name for name, rule in all_rules().items() if rule.fold}
    found = defaultdict(list)
    for each in report.problems:
        if each.rule not in floods or each.severity == Severity.ERROR or each.place.path in open_paths:
            found[each.place.path].append(each)
    return found


def diagnostic(finding: Finding, ranges: Ranges) -> types.Diagnostic:
    start, end = ranges.position(finding.line, finding.column), ranges.position(finding.end_line, finding.end_column)
    message = f"{finding.message}\n{finding.help}"
    return types.Diagnostic(types.Range(start, end), message, _SEVERITIES[finding.severity], finding.rule, source="sr")


def _shared(old: list[str], new: list[str]) -> int:
    """Return how many rows the two start with in common."""
    return next((row for row, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _carried_over(before: SourceFile, shown: list[types.Diagnostic], now: SourceFile) -> list[types.Diagnostic]:
    """Return the diagnostics above an edit as they were, and those below it moved with their rows."""
    old, new = ([file.line_text(row + 1) for row in range(len(file.line_starts))] for file in (before, now))
    above, below = _shared(old, new), _shared(old[::-1], new[::-1])

    def moved(position: types.Position) -> types.Position:
        return types.Position(position.line + len(new) - len(old), position.character)

    kept = [each for each in shown if each.range.end.line < above]
    for each in shown:
        if each.range.start.line >= max(len(old) - below, above, above + len(old) - len(new)):
            kept.append(copy(each))
            kept[-1].range = types.Range(moved(each.range.start), moved(each.range.end))
    return kept


def as_written(project: Project) -> str:
    """Return the words that a claim needs if the game plays something other than the content which lint judges."""
    return " as written" if project.cached(_uses_unread) else ""


def _uses_unread(project: Project) -> bool:
    return any(feature.all_users(project) for feature in unread_features(project))


def verdict(project: Project, cause: Cause) -> str:
    if cause.is_dormant:
        return "Dormant."
    return f"{'Dead' if cause.certain else 'Probably dead'}{as_written(project)}."


def _faded(analysis: Analysis, ranges: Ranges) -> Iterator[types.Diagnostic]:
    """Yield a hint for each of the file's lines that the analysis is sure does not play. Nothing is searched."""
    for stopped in analysis.stopped.values():
        for line, cause in stopped:
            if line.origin.path == ranges.file.path and isinstance(line, Line) and cause.certain:
                _, start, end = _text_span(analysis.project, line)
                message = f"{verdict(analysis.project, cause)} {cause.message}\n{cause.help}"
                yield types.Diagnostic(
                    ranges.range(start, end),
                    message.replace("`", ""),  # shown as plain text
                    severity=types.DiagnosticSeverity.Hint,
                    code="dormant" if cause.is_dormant else "dead",
                    source="sr",
                    tags=[types.DiagnosticTag.Unnecessary],
                )


def _fading_says_it(project: Project, finding: Finding) -> bool:
    """Return whether the finding is of a dormant greeting with nothing to change, and fails no check."""
    if finding.rule != "dormant-greeting" or finding.severity == Severity.ERROR:
        return False
    line = project.lines_by_id.get(finding.line_id or "")
    return line is not None and len(line.when.situations) == 1


def _text_span(project: Project, line: Line) -> Span:
    """Return where the line's text stands; or its id, if it borrows the text from a line that may well play."""
    path, text = line.origin.path, project.files[line.origin.path].text
    is_borrowed = has_aliases(project, path) and not is_written_out(text, node_at(project, line.origin), "text")
    return span_of(project, line.origin.at("id" if is_borrowed else "text"))


class Publisher:
    def __init__(self, folder: Folder, opens_witnesses: bool) -> None:
        self.folder, self._opens_witnesses = folder, opens_witnesses
        self._story: list[StoryFinding] = []
        self._story_note = "", ""  # the file that was saved, and what the checks left undone
        self._edited: list[str] = []  # the latest first
        self._done: Project | None = None
        self._placed: dict[str, tuple[str, list[Problem]]] = {}  # what each closed file's findings were made from
        self._shown: dict[str, tuple[SourceFile, list[types.Diagnostic]]] = {}

    def edited(self, path: str) -> None:
        self._edited = [path, *(each for each in self._edited if each != path)]

    def story_checked(self, findings: list[StoryFinding] | None, saved: str, note: str) -> None:
        """Take the story checks' findings. If they did not run, the earlier ones stay."""
        self._story = self._story if findings is None else findings
        self._story_note = saved, note
        self._done = None
        self._placed.clear()

    def updates(self) -> Iterator[tuple[str, list[types.Diagnostic]]]:
        """Yield each file's diagnostics: the edited files, then the other open ones, then any whose findings changed.

        The caller may stop at any point. The next call takes up what is left.
        """
        folder, project = self.folder, self.folder.project
        if project is self._done:
            return
        story = self._story_by_file(project)
        self._edited = [path for path in self._edited if path in project.files]
        sent = None
        if self._edited and len(project.lines) >= LARGE:
            sent = self._edited[0]
            yield from self._first_look(project, sent)
            self._edited = [each for each in self._edited if each != sent]
            self._placed.pop(sent, None)
            report = folder.report_on(sent)
            yield self._show(project, sent, self._marks(report, sent, report.problems, story))
        found = _by_file(folder.report, folder.uris)
        noted = project.files.keys() & {self._story_note[0]}  # it may have been closed since
        for path in dict.fromkeys([*self._edited, *folder.uris, *found, *story, *noted, *self._shown]):
            if path == sent:
                continue
            problems = found.get(path, [])
            every = [*problems, *(each.problem for each in story.get(path, ()))]
            state = project.file(path).text if every else "", every
            # Placing a finding may add detail from other files, so an open file is always done afresh.
            if path in folder.uris:
                self._placed.pop(path, None)
            elif self._placed.get(path) == state:
                continue
            else:
                self._placed[path] = state
            marks = self._marks(folder.report, path, problems, story)
            if marks or path in self._shown or path in self._edited:
                self._edited = [each for each in self._edited if each != path]
                yield self._show(project, path, marks)
        self._done = project

    def _marks(
        self, report: Report, path: str, problems: list[Problem], story: dict[str, list[StoryFinding]]
    ) -> list[types.Diagnostic]:
        """Return the file's findings, and if it is open its faded lines."""
        project = self.folder.project
        findings = [each for each in report.findings(problems) if not _fading_says_it(project, each)]
        marks = self._diagnostics(project, findings)
        marks += [self._story_mark(report, each) for each in story.get(path, ())]
        saved, note = self._story_note
        if note and path == saved and path in project.files:
            top, level = types.Position(0, 0), types.DiagnosticSeverity.Information
            marks.append(types.Diagnostic(types.Range(top, top), note, level, "story-checks", source="sr"))
        if path in self.folder.uris and path in project.files:
            marks += _faded(report.analysis, Ranges(project.files[path], self.folder.codec))
        return marks

    def _story_by_file(self, project: Project) -> dict[str, list[StoryFinding]]:
        """Return the story checks' findings where their items now are, less those that a comment now silences."""
        found: dict[str, list[StoryFinding]] = {}
        silencer = Silencer(project, suppressions_of(project) if self._story else ())
        for each in self._story:
            if (problem := each.placed(project)) and silencer.sift([problem]):
                found.setdefault(problem.place.path, []).append(each._replace(problem=problem))
        return found

    def _story_mark(self, report: Report, finding: StoryFinding) -> types.Diagnostic:
        placed = report.locate(finding.problem)
        placed = placed._replace(message=f"For the {listing(finding.characters)}: {placed.message}")
        mark = diagnostic(placed, Ranges(report.project.file(placed.path), self.folder.codec))
        if finding.witness and self._opens_witnesses:
            mark.code_description = types.CodeDescription(finding.link(self.folder.uri(placed.path)))
        return mark

    def _first_look(self, project: Project, path: str) -> Iterator[tuple[str, list[types.Diagnostic]]]:
        """Yield the file's reading faults before any rule runs, keeping its other marks so that they do not flicker."""
        if faults := self._diagnostics(project, reading_faults(project, path)):
            kept = _carried_over(*self._shown[path], project.files[path]) if path in self._shown else []
            rules = {each.code for each in faults}
            self._placed.pop(path, None)
            yield self._show(project, path, faults + [each for each in kept if each.code not in rules])

    def _diagnostics(self, project: Project, findings: list[Finding]) -> list[types.Diagnostic]:
        marked = without_repeats(findings)
        return [diagnostic(each, Ranges(project.file(each.path), self.folder.codec)) for each in marked]

    def _show(self, project: Project, path: str, found: list[types.Diagnostic]) -> tuple[str, list[types.Diagnostic]]:
        self._shown.pop(path, None)
        if found:
            self._shown[path] = project.file(path), found
        return self.folder.uri(path), found

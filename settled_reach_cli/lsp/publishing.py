"""Deciding which of a project's files to send findings for, and in what order."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.workspace import PositionCodec

from settled_reach_cli.lint.runner import Finding, Report, reading_faults, without_repeats
from settled_reach_cli.lint.suppressions import Silencer, suppressions_of
from settled_reach_cli.lsp.fading import faded, fading_says_it
from settled_reach_cli.lsp.findings import by_file, carried_over, diagnostic
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.lsp.story_findings import StoryFinding
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.wording import listing

LARGE = 2000  # lines; in a smaller project, the whole check is over before a first look would be seen


class Publisher:
    def __init__(self, folder: Folder, codec: PositionCodec, opens_witnesses: bool) -> None:
        self.folder, self._codec, self._opens_witnesses = folder, codec, opens_witnesses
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
        found = by_file(folder.report, folder.uris)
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
        findings = [each for each in report.findings(problems) if not fading_says_it(project, each)]
        marks = self._diagnostics(project, findings)
        marks += [self._story_mark(report, each) for each in story.get(path, ())]
        saved, note = self._story_note
        if note and path == saved and path in project.files:
            top, level = types.Position(0, 0), types.DiagnosticSeverity.Information
            marks.append(types.Diagnostic(types.Range(top, top), note, level, "story-checks", source="sr"))
        if path in self.folder.uris and path in project.files:
            marks += faded(report.analysis, Ranges(project.files[path], self._codec))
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
        mark = diagnostic(placed, Ranges(report.project.file(placed.path), self._codec))
        if finding.witness and self._opens_witnesses:
            mark.code_description = types.CodeDescription(finding.link(self.folder.uri(placed.path)))
        return mark

    def _first_look(self, project: Project, path: str) -> Iterator[tuple[str, list[types.Diagnostic]]]:
        """Yield the file's reading faults before any rule runs, keeping its other marks so that they do not flicker."""
        if faults := self._diagnostics(project, reading_faults(project, path)):
            kept = carried_over(*self._shown[path], project.files[path]) if path in self._shown else []
            rules = {each.code for each in faults}
            self._placed.pop(path, None)
            yield self._show(project, path, faults + [each for each in kept if each.code not in rules])

    def _diagnostics(self, project: Project, findings: list[Finding]) -> list[types.Diagnostic]:
        marked = without_repeats(findings)
        return [diagnostic(each, Ranges(project.file(each.path), self._codec)) for each in marked]

    def _show(self, project: Project, path: str, found: list[types.Diagnostic]) -> tuple[str, list[types.Diagnostic]]:
        self._shown.pop(path, None)
        if found:
            self._shown[path] = project.file(path), found
        return self.folder.uri(path), found

"""Deciding which of a project's files to send findings for, and in what order."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.workspace import PositionCodec

from settled_reach_cli.lint.runner import Finding, Report, reading_faults, without_repeats
from settled_reach_cli.lsp.fading import faded, fading_says_it
from settled_reach_cli.lsp.findings import by_file, carried_over, diagnostic
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile

LARGE = 2000  # lines; in a smaller project, the whole check is over before a first look would be seen


class Publisher:
    def __init__(self, folder: Folder, codec: PositionCodec) -> None:
        self.folder, self._codec = folder, codec
        self._edited: list[str] = []  # the latest first
        self._done: Project | None = None
        self._placed: dict[str, tuple[str, list[Problem]]] = {}  # what each closed file's findings were made from
        self._shown: dict[str, tuple[SourceFile, list[types.Diagnostic]]] = {}

    def edited(self, path: str) -> None:
        self._edited = [path, *(each for each in self._edited if each != path)]

    def updates(self) -> Iterator[tuple[str, list[types.Diagnostic]]]:
        """Yield each file's diagnostics: the edited files, then the other open ones, then any whose findings changed.

        The caller may stop at any point. The next call takes up what is left.
        """
        folder, project = self.folder, self.folder.project
        if project is self._done:
            return
        self._edited = [path for path in self._edited if path in project.files]
        sent = None
        if self._edited and len(project.lines) >= LARGE:
            sent = self._edited[0]
            yield from self._first_look(project, sent)
            self._edited = [each for each in self._edited if each != sent]
            self._placed.pop(sent, None)
            report = folder.report_on(sent)
            yield self._show(project, sent, self._marks(report, sent, report.problems))
        found = by_file(folder.report, folder.uris)
        for path in dict.fromkeys([*self._edited, *folder.uris, *found, *self._shown]):
            if path == sent:
                continue
            problems = found.get(path, [])
            state = project.file(path).text if problems else "", problems
            # Placing a finding may add detail from other files, so an open file is always done afresh.
            if path in folder.uris:
                self._placed.pop(path, None)
            elif self._placed.get(path) == state:
                continue
            else:
                self._placed[path] = state
            marks = self._marks(folder.report, path, problems)
            if marks or path in self._shown or path in self._edited:
                self._edited = [each for each in self._edited if each != path]
                yield self._show(project, path, marks)
        self._done = project

    def _marks(self, report: Report, path: str, problems: list[Problem]) -> list[types.Diagnostic]:
        """Return the file's findings, and if it is open its faded lines."""
        project = self.folder.project
        findings = [each for each in report.findings(problems) if not fading_says_it(project, each)]
        marks = self._diagnostics(project, findings)
        if path in self.folder.uris and path in project.files:
            marks += faded(report.survey, Ranges(project.files[path], self._codec))
        return marks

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

"""A project as the editor has it: the files on disk with unsaved text laid over them, and positions in them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from settled_reach_cli.lint.runner import Report, lint
from settled_reach_cli.loading.disk import paths_beside_story, read_folder, visible_files
from settled_reach_cli.loading.loader import Files, Loader
from settled_reach_cli.loading.misnamed import is_named_like_yaml
from settled_reach_cli.loading.yaml.cached_file import decode
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.problems import Edit, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span, line_end


class Ranges:
    """Offsets in characters, to and from an editor's positions, which count UTF-16 units unless it asks otherwise.

    Rows are counted here, since pygls also ends one at characters such as U+2028, and editors do not.
    """

    def __init__(self, file: SourceFile, codec: PositionCodec) -> None:
        self.file, self._codec = file, codec

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self.file.line_starts):
            return len(self.file.text)
        row = self.file.line_text(position.line + 1)
        within = types.Position(0, min(position.character, self._codec.client_num_units(row)))
        return self.file.line_starts[position.line] + self._codec.position_from_client_units([row], within).character

    def position(self, line: int, column: int) -> types.Position:
        """Return the editor's position for a line and column that count from 1."""
        before = self.file.line_text(line)[: column - 1]
        return types.Position(line - 1, len(before) if before.isascii() else self._codec.client_num_units(before))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(*self.file.position(start)), self.position(*self.file.position(end)))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [
            types.TextEdit(
                self.range(each.start, each.end),
                each.text.replace("\r\n", "\n").replace("\n", line_end(self.file.text, each.start)),
            )
            for each in edits
        ]


class Folder:
    def __init__(self, root: Path, codec: PositionCodec | None = None) -> None:
        self.root, self.codec = root, codec or PositionCodec()
        self.uris: dict[str, str] = {}  # of the open files, by path, as the editor spells them
        self._buffers: dict[str, bytes] = {}
        self._loader = Loader()
        self._config = Config()
        self._disk: Files = {}
        self._stamps: set[tuple[str, int, int]] = set()
        self._project: Project | None = None
        self._report: Report | None = None
        self.look_at_disk()

    def uri(self, path: str) -> str:
        return self.uris.get(path) or (self.root / path).as_uri()

    def ranges(self, path: str) -> Ranges:
        return Ranges(self.project.file(path), self.codec)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.path), self.ranges(span.path).range(span.start, span.end))

    def own_name(self, path: str) -> str:
        """Return the path by which the project knows a file, which differs if it was opened through a link."""
        if path in self._disk or path in self.uris:
            return path
        real = os.path.realpath(self.root / path)
        return next((each for each in self._disk if os.path.realpath(self.root / each) == real), path)

    def put(self, path: str, uri: str, text: str) -> None:
        self.uris[path] = uri
        self._buffers[path] = text.encode(errors="surrogatepass")
        self._buffer_changed(path)

    def close(self, path: str) -> None:
        self.uris.pop(path, None)
        self._buffers.pop(path, None)
        self._buffer_changed(path)

    def _buffer_changed(self, path: str) -> None:
        self._project = None
        if path == CONFIG_FILE:  # it says which files there are
            self.look_at_disk(force=True)

    def look_at_disk(self, force: bool = False) -> bool:
        """Return whether a file was changed, added or deleted. Only their sizes and times are read unless one was."""
        stamps = set(self._stamped())
        if stamps == self._stamps and not force:
            return False
        before, self._stamps = self._disk, stamps
        self._disk = read_folder(self.root, unsaved=self._buffers.get(CONFIG_FILE))
        if self._disk != before:
            self._project = None
        return self._disk != before

    def _stamped(self) -> Iterator[tuple[str, int, int]]:
        paths = {
            str(self.root / path) for path in (CONFIG_FILE, *self._disk, *paths_beside_story(self.root, self._config))
        }
        for top in (self._config.content, self._config.fact_catalog):
            paths.update(filter(is_named_like_yaml, visible_files(self.root / top, may_skip=True)))
        for path in paths:
            try:
                status = os.stat(path)  # noqa: PTH116
            except OSError:
                continue
            yield path, status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)

    @property
    def files(self) -> Files:
        return {**self._disk, **self._buffers}

    @property
    def project(self) -> Project:
        if self._project is None:
            project = self._loader.load(self.files)
            self._project = replace(project, problems=(*project.problems, *self._encoding_problems(project)))
            self._config = project.config
        return self._project

    def _encoding_problems(self, project: Project) -> Iterator[Problem]:
        """Yield the encoding faults of the open files as they are on disk, since an editor's text hides them."""
        for path in self._buffers.keys() & {*project.files, *project.production}:
            if isinstance(data := self._disk.get(path), bytes):
                yield from (each._replace(place=Span(path, 0, 0)) for each in decode(path, data)[1])

    @property
    def report(self) -> Report:
        project = self.project
        if self._report is None or self._report.project is not project or self._report.analysis.focus:
            self._report = lint(project, earlier=self._report)
        return self._report

    def report_on(self, path: str) -> Report:
        """Return the findings in this file alone, which takes half the time. The whole report then reuses the work."""
        self._report = lint(self.project, earlier=self._report, focus=path)
        return self._report

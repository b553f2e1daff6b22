"""The project that a request is about, and places in its files."""

from bisect import bisect_right
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from settled_reach_cli.loading.positions import span_of
from settled_reach_cli.loading.read.parts import parts_of
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.requests.params import Json
from settled_reach_cli.lsp.requests.renames import Renames
from settled_reach_cli.lsp.workspace import Workspace
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span

_MOST_UNFINISHED = 5
_RENAMES: WeakKeyDictionary[Folder, Renames] = WeakKeyDictionary()


class Source(NamedTuple):
    server: Workspace
    folder: Folder
    path: str  # of the file that the request named

    @property
    def project(self) -> Project:
        return self.folder.project

    @property
    def renames(self) -> Renames:
        renames = _RENAMES.setdefault(self.folder, Renames(self.project))
        renames.catch_up(self.project)
        return renames

    @property
    def is_half_typed(self) -> bool:
        return bool(self.project.unread) or any(each.rule == "yaml-syntax" for each in self.project.problems)

    def unfinished(self) -> list[Json]:
        """Return the name and place of the first few items that cannot be read, or else of their files."""
        parts = [(each.id, each.place) for each in self.project.unread]
        paths = {place.path for _, place in parts}
        slips = (each.place for each in self.project.problems if each.rule == "yaml-syntax")
        parts += [(None, place) for place in slips if place.path not in paths]
        named = {name or place.path: place for name, place in parts}
        return [{"name": name, "place": self.place(place)} for name, place in list(named.items())[:_MOST_UNFINISHED]]

    def place(self, where: Origin | Span) -> types.Location:
        path, start, end = self._span(where)
        end = start + len(self.project.files[path].text[start:end].rstrip())
        return types.Location(self.folder.uri(path), self.server.ranges(self.folder, path).range(start, end))

    def _span(self, where: Origin | Span) -> Span:
        """Return the characters of a value. Those of a whole item are known without parsing it."""
        parts = parts_of(self.project.files[where.path])
        layout = parts.layout if parts else None
        if isinstance(where, Origin) and layout and layout.item_holding(where.pointer) == where.pointer:
            return Span(where.path, *layout.item(where.pointer))
        return span_of(self.project, where)

    def line_at(self, position: types.Position) -> Line | None:
        """Return the line that the position is in, or failing that, one that starts or ends on its row."""
        lines = [line for line in self.project.lines if line.origin.path == self.path]
        if not lines:
            return None
        offset = self.server.ranges(self.folder, self.path).offset(position)
        after = bisect_right(lines, offset, key=lambda line: self._span(line.origin).start)
        near = [(line, self.place(line.origin).range) for line in lines[max(after - 1, 0) : after + 1]]
        inside = [line for line, at in near if at.start <= position <= at.end]
        on_its_row = [line for line, at in near if at.start.line <= position.line <= at.end.line]
        return next(iter(inside or on_its_row), None)

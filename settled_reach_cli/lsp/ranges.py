"""Offsets in characters, to and from an editor's positions, which count UTF-16 units unless it asks otherwise."""

from collections.abc import Iterable

from lsprotocol import types
from pygls.workspace import PositionCodec

from settled_reach_cli.model.problems import Edit
from settled_reach_cli.model.source import SourceFile, line_end


class Ranges:
    """Rows are counted here, since pygls also ends one at characters such as U+2028, and editors do not."""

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

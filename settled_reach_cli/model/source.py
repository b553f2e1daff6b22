"""Files as they were read, places in them, and their rows. A row ends at LF, CRLF or a lone CR, as in YAML."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

Pointer = tuple[str | int, ...]
DAMAGE = "\ufffd"  # stands for a byte or a character that could not be read
LINE_END = re.compile(r"\r\n|\r|\n")
_FIRST_WINDOW = 256


class Origin(NamedTuple):
    """Where a value stands, as a route through the YAML: the document's number, then keys and indexes.

    Turning it into characters costs a parse, so that waits until someone needs the position.
    """

    path: str
    pointer: Pointer
    on_key: bool = False

    def at(self, *steps: str | int) -> "Origin":
        return Origin(self.path, self.pointer + steps)

    def key(self, *steps: str | int) -> "Origin":
        return Origin(self.path, self.pointer + steps, True)


class Span(NamedTuple):
    """A run of characters in a file's decoded text."""

    path: str
    start: int
    end: int


class Loose(NamedTuple):
    """A value that sr reads and the game's loader may not. The rule `loose-form` names the forms."""

    form: str
    pointer: Pointer
    line_id: str | None = None
    typed: str | None = None  # the name that the game would see
    lines: tuple[Origin, ...] = ()  # all the lines that it stands for, if they share it
    features: tuple[str, ...] = ()  # it matters only to a game that reads these


@dataclass(frozen=True)
class SourceFile:
    path: str
    text: str
    encoding: str | None = "utf-8"  # None: the text is not what is on disk, so it must not be written back
    bom: bytes = b""
    names: Mapping[str, frozenset[str]] = field(default_factory=dict)  # kind of name: those used here
    loose: tuple[Loose, ...] = ()  # not looked for if the game loads a build

    @cached_property
    def line_starts(self) -> list[int]:
        rows = self.text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        return list(accumulate([len(row) + 1 for row in rows[:-1]], initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1, in characters."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        starts = self.line_starts
        end = starts[line] if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end].rstrip("\r\n")


def row_start(text: str, offset: int) -> int:
    """Return the offset just after the last CR or LF before `offset`, or 0."""
    # Most files lack one of the two characters, and an unbounded search for it would scan the whole file each time.
    end, window = offset, _FIRST_WINDOW
    while end > 0:
        start = max(0, end - window)
        found = max(text.rfind("\n", start, end), text.rfind("\r", start, end))
        if found >= 0:
            return found + 1
        end, window = start, window * 4
    return 0


def column_of(text: str, offset: int) -> int:
    """Return how many characters stand before the offset on its row."""
    return offset - row_start(text, offset)


def row_end(text: str, offset: int) -> int:
    """Return the offset of the first CR or LF at or after `offset`, or the text's length."""
    found = LINE_END.search(text, offset)
    return found.start() if found else len(text)


def line_end(text: str, offset: int = 0) -> str:
    """Return the characters that end the row at `offset`; failing that, those that end the first row, or LF."""
    found = LINE_END.search(text, offset) or LINE_END.search(text)
    return found.group() if found else "\n"


def indent_of(row: str) -> int:
    """Return how many spaces the row starts with."""
    return len(row) - len(row.lstrip(" "))

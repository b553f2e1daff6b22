"""Files as they were read, and places in them."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from settled_reach_cli.model.content import Line

Pointer = tuple[str | int, ...]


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
    lines: "tuple[Line, ...]" = ()  # all that it stands for, if they share it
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

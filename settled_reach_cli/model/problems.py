"""What can be wrong: with the content, or with the request."""

from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import Severity


class SrError(Exception):
    """The request cannot be carried out. The message says why, and `help` says what to do."""

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.help = help


class Edit(NamedTuple):
    """Put `text` in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return the text with the edits made. They must be in order, and must not overlap."""
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


class Fix(NamedTuple):
    """Edits to the problem's own file. A fix is safe when what was typed has only one reading."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool
    as_utf8: bool = False  # the file is also saved as UTF-8, with no byte-order mark


class Problem(NamedTuple):
    """Something wrong in the content, before its line and column have been worked out."""

    rule: str
    place: Origin | Span
    message: str
    help: str
    line_id: str | None = None
    severity: Severity | None = None  # None: the rule's own level
    fix: Fix | None = None
    subject: str = ""  # the name at fault, or the one that a summary lists
    also_in: frozenset[str] = frozenset()  # other files whose writers should see it
    silenced_at: Origin | None = None  # the item whose comment silences it, if its own place can have none


class Unread(NamedTuple):
    """A placeholder for what could not be read, so that one slip is one finding.

    Checks give the benefit of the doubt to any name in it.
    """

    place: Origin | Span
    section: str  # "lines", "facts" and so on; empty if even that is unknown
    id: str | None
    words: frozenset[str]
    gives: frozenset[str]  # the words that may be facts which it grants

    @property
    def is_line(self) -> bool:
        return self.section == "lines" and bool(self.id)

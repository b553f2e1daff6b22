"""Rows of a text, and edits to it. A row ends at LF, CRLF or a lone CR, as in YAML, and may be of any length."""

import re
from collections.abc import Iterable

from settled_reach_cli.model.problems import Edit

DAMAGE = "\ufffd"  # stands for a byte or a character that could not be read
LINE_END = re.compile(r"\r\n|\r|\n")
_FIRST_WINDOW = 256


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


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return the text with the edits made. They must be in order, and must not overlap."""
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])

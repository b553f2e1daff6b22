"""Words as they stand in a cell, and the fingerprint that says what they were when the sheet was made."""

import hashlib
import re
from typing import NamedTuple

from settled_reach_cli.model.config import LANGUAGE
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.prose import normalised

_WINDOWS = re.escape(bytes(range(256)).decode("cp1252", "ignore"))
WIDE = re.compile(f"[^{_WINDOWS}]")  # what a Windows-1252 file cannot hold
_LOST_RUN = re.compile(f"(?:[^{_WINDOWS}]|\\?)+")
_CELL = "([0-9a-f]{8})(?:w([0-9a-f]{8}))?"
# A read-only cell: its column's letter, its digest, and its length if it is not ASCII.
READ_ONLY_CODE = re.compile(r"\.([g-z])([0-9a-f]{6})(?:w([0-9]{1,9}))?")
# It opens with a letter, so that no spreadsheet takes it for a number.
_FINGERPRINT = re.compile(rf"t{_CELL}-n{_CELL}(?:-x{_CELL}-({LANGUAGE.pattern}))?(?:{READ_ONLY_CODE.pattern})*", re.I)
_CALENDAR = "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun".split()
_NUMBER_WORD = rf"(?:(?:{'|'.join(_CALENDAR)})[a-z]{{0,6}}|[ap]m?|[etz]|st|nd|rd|th|kr|usd|eur|gbp)(?![^\W\d_])"
# A formula, a switch, an error value, or digits with no words but those of a date, a time or a sum.
_NOT_TEXT = re.compile(
    rf"\s*+[=+\-@＝＋－＠].*|\s*+(?:true|false|#[a-z/0]+[!?]?|err:\d+)\s*|(?=\D*+\d)(?:[\W\d_]|{_NUMBER_WORD})*+",
    re.I | re.S,
)


def needs_guard(words: str) -> bool:
    return _NOT_TEXT.fullmatch(words.lstrip("'")) is not None


def guarded(words: str) -> str:
    """Return the cell, behind an apostrophe if a spreadsheet would take it for a number, date or formula."""
    return "'" + words if needs_guard(words) else words


def unguarded(cell: str, was: str = "") -> str:
    """Return the cell without an apostrophe that `guarded` added. `was` is the cell's words as exported."""
    rest = cell.lstrip(" ").removeprefix("'")
    ours = needs_guard(rest) or (needs_guard(was) and rest[:1] == was[:1] != "'")
    return rest if ours and cell.lstrip(" ").startswith("'") else cell


def _digest(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()[:8]


class CellDigest(NamedTuple):
    """Of one cell. `narrowed` knows it again after a Windows-1252 save, where that would lose anything."""

    whole: str
    narrowed: str | None

    def matches(self, words: str | None) -> bool:
        return _digest(normalised(words)) == self.whole

    def matches_narrowed(self, words: str) -> bool:
        return not WIDE.search(words) and _digest(_LOST_RUN.sub("?", normalised(words))) == self.narrowed


EMPTY_CELL = CellDigest(_digest(""), None)


def _cell_digest(words: str | None) -> str:
    words = normalised(words)
    return _digest(words) + ("w" + _digest(_LOST_RUN.sub("?", words)) if WIDE.search(words) else "")


def fingerprint(line: Line) -> str:
    return f"t{_cell_digest(line.text)}-n{_cell_digest(line.notes)}"


def translation_fingerprint(line: Line, words: str, language: str) -> str:
    return f"{fingerprint(line)}-x{_cell_digest(words)}-{language}"


def read_fingerprint(cell: str) -> dict[str, CellDigest] | None:
    match = _FINGERPRINT.fullmatch(cell.strip().lower())
    if not match:
        return None
    found = {"text": CellDigest(match[1], match[2]), "notes": CellDigest(match[3], match[4])}
    return found | {"translation": CellDigest(match[5], match[6])} if match[5] else found


def language_in(cell: str) -> str | None:
    """Return the language for which a row with this fingerprint was exported, if any."""
    match = _FINGERPRINT.fullmatch(cell.strip())
    return match and match[7]

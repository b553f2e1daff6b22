"""Words as they stand in a cell, and the fingerprint that says what they were when the sheet was made."""

import hashlib
import re
import unicodedata
from typing import NamedTuple

from settled_reach_cli.loading.yaml.encoding import DAMAGE
from settled_reach_cli.model.content import Line

_LINE_END = re.compile(r"\r\n?")
_UNHOLDABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WINDOWS = re.escape(bytes(range(256)).decode("cp1252", "ignore"))
WIDE = re.compile(f"[^{_WINDOWS}]")  # what a Windows-1252 file cannot hold
_LOST_RUN = re.compile(f"(?:[^{_WINDOWS}]|\\?)+")
# It opens with a letter, so that no spreadsheet takes it for a number.
_FINGERPRINT = re.compile(r"t([0-9a-f]{8})(?:w([0-9a-f]{8}))?-n([0-9a-f]{8})(?:w([0-9a-f]{8}))?")


def as_cell(words: str | None) -> str:
    """Return the words without a last line break, and with a mark for each character that no cell can hold."""
    return _UNHOLDABLE.sub(DAMAGE, _LINE_END.sub("\n", words or "")).rstrip("\n")


def normalised(words: str | None) -> str:
    """Return the words without the differences that a spreadsheet makes, or hides from whoever makes them."""
    return unicodedata.normalize("NFC", as_cell(words)).strip()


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


def _cell_digest(words: str | None) -> str:
    words = normalised(words)
    return _digest(words) + ("w" + _digest(_LOST_RUN.sub("?", words)) if WIDE.search(words) else "")


def fingerprint(line: Line) -> str:
    return f"t{_cell_digest(line.text)}-n{_cell_digest(line.notes)}"


def read_fingerprint(cell: str) -> dict[str, CellDigest] | None:
    match = _FINGERPRINT.fullmatch(cell.strip().lower())
    return {"text": CellDigest(match[1], match[2]), "notes": CellDigest(match[3], match[4])} if match else None

"""Words as they stand in a cell, their fingerprint, and telling what a spreadsheet did from what a person did."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeGuard

from settled_reach_cli.model.config import LANGUAGE
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.prose import normalised, storable
from settled_reach_cli.model.source import DAMAGE
from settled_reach_cli.sheets.table import ASCII, BOX, EARLIER, PICKUP, PROMPT, TAKE, WINDOWS, Converted, Row

_WINDOWS = re.escape(bytes(range(256)).decode("cp1252", "ignore"))
_WIDE = re.compile(f"[^{_WINDOWS}]")  # what a Windows-1252 file cannot hold
_LOST_RUN = re.compile(f"(?:[^{_WINDOWS}]|\\?)+")
_CELL = "([0-9a-f]{8})(?:w([0-9a-f]{8}))?"
# A read-only cell: its column's letter, its digest, and its length if it is not ASCII.
_READ_ONLY_CODE = re.compile(r"\.([g-z])([0-9a-f]{6})(?:w([0-9]{1,9}))?")
# It opens with a letter, so that no spreadsheet takes it for a number.
_FINGERPRINT = re.compile(rf"t{_CELL}-n{_CELL}(?:-x{_CELL}-({LANGUAGE.pattern}))?(?:{_READ_ONLY_CODE.pattern})*", re.I)
_CALENDAR = "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun".split()
_NUMBER_WORD = rf"(?:(?:{'|'.join(_CALENDAR)})[a-z]{{0,6}}|[ap]m?|[etz]|st|nd|rd|th|kr|usd|eur|gbp)(?![^\W\d_])"
# A formula, a switch, an error value, or digits with no words but those of a date, a time or a sum.
_NOT_TEXT = re.compile(
    rf"\s*+[=+\-@＝＋－＠].*|\s*+(?:true|false|#[a-z/0]+[!?]?|err:\d+)\s*|(?=\D*+\d)(?:[\W\d_]|{_NUMBER_WORD})*+",
    re.I | re.S,
)
_ERROR_VALUE = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|N/A|ERROR!|SPILL!)|Err:\d{3}")
_IN_PLACE_OF_LOST = "?_"  # on Windows, and on a Mac
_SAVE_AGAIN = "Export again, repeat the edit, and save as .xlsx or as CSV UTF-8."
# The columns that do not come back. What they say follows from the content and from sr's wording, and both change,
# so the row's fingerprint records each under its letter.
_LETTERS = {TAKE: "k", "speaker": "s", PROMPT: "p", EARLIER: "r", "when": "h", PICKUP: "u", BOX: "m"}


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
        return not _WIDE.search(words) and _digest(_LOST_RUN.sub("?", normalised(words))) == self.narrowed


EMPTY_CELL = CellDigest(_digest(""), None)


def _cell_digest(words: str | None) -> str:
    words = normalised(words)
    return _digest(words) + ("w" + _digest(_LOST_RUN.sub("?", words)) if _WIDE.search(words) else "")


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


def is_narrow(encoding: str | None) -> bool:
    """Return whether a sheet that was saved so cannot hold every character."""
    return encoding is not None and not encoding.startswith("utf")


def may_have_narrowed(cell: str, was: str, encoding: str | None) -> bool:
    """Return whether the cell may have been through a code page. In a wider encoding, runs of `?` show it."""
    return is_narrow(encoding) or cell.count("??") > was.count("??")


def _is_code_page(encoding: str | None) -> TypeGuard[str]:
    return is_narrow(encoding) and encoding != ASCII


def _may_lose(char: str, encoding: str | None) -> bool:
    if _is_code_page(encoding):
        return not char.encode(encoding, "ignore")
    # Code pages differ in their letters, and have much the same punctuation.
    return bool(_WIDE.match(char)) or (encoding == ASCII and char.isalpha() and not char.isascii())


def _before_misreading(words: str, encoding: str | None) -> str | None:
    """Return what the words were, if they are UTF-8 that was opened in a code page."""
    with suppress(UnicodeError):
        return words.encode(encoding if _is_code_page(encoding) else WINDOWS).decode() if not words.isascii() else None
    return None


def only_garbled(cell: str, was: str, encoding: str | None) -> bool:
    """Return whether all that differs is characters that were lost or misread on the way."""
    cell, was = normalised(cell), normalised(was)
    if _before_misreading(cell, encoding) == was:
        return True
    if was.isascii() or not may_have_narrowed(cell, was, encoding):
        return False

    def stands_for(new: str, old: str) -> bool:
        is_plain_letter = _is_code_page(encoding) and old < "\u2e80"  # which Windows puts for some accented ones
        return new == old or (_may_lose(old, encoding) and (new in _IN_PLACE_OF_LOST or is_plain_letter))

    # Windows counts an emoji as two characters.
    doubled = "".join(char * (2 if char > "\uffff" else 1) for char in was)
    return any(len(slots) == len(cell) and all(map(stands_for, cell, slots)) for slots in (was, doubled))


def _only_accents_differ(cell: str, was: str) -> bool:
    return len(cell) == len(was) and all(
        new == old or (not old.isascii() and (old.isalpha() or not new.isascii()))
        for new, old in zip(cell, was, strict=True)
    )


def damage_in(cell: str, was: str, encoding: str | None) -> tuple[str, str] | None:
    """Return why an edited cell cannot be trusted, and the cure."""
    if isinstance(cell, Converted) or _ERROR_VALUE.fullmatch(cell.strip()):
        return (
            f"was turned into a number, a date or a formula by the spreadsheet: {cell}",
            "Type it again with an apostrophe in front, which keeps it as text.",
        )
    lost = "".join(char for char in dict.fromkeys(normalised(was)) if char not in cell and _may_lose(char, encoding))
    more_marks = any(cell.count(mark) > was.count(mark) for mark in _IN_PLACE_OF_LOST)
    is_marked = more_marks and may_have_narrowed(cell, was, encoding) and not _WIDE.search(cell)
    if lost and (_is_code_page(encoding) or is_marked):
        return f"was edited, but saving it has lost some of its characters: {lost[:20]}", _SAVE_AGAIN
    if cell.count(DAMAGE) > was.count(DAMAGE):
        return f"has {DAMAGE} in place of a character that the sheet could not hold", "Retype or delete that character."
    if storable(cell).count(DAMAGE) > cell.count(DAMAGE):
        return "holds an invisible control character", "Clear the cell, and type its words again."
    if _before_misreading(cell, encoding) and not _before_misreading(was, encoding):
        return "has garbled letters, as when UTF-8 is opened in another encoding", _SAVE_AGAIN
    if is_narrow(encoding) and _only_accents_differ(normalised(cell), normalised(was)):
        return (
            "differs only in characters that saving, or a wrong `--encoding`, may have changed",
            "In the spreadsheet that it was typed in, save it as .xlsx or as CSV UTF-8.",
        )
    return None


def _plain(cell: str) -> str:
    """Return the cell, less what a spreadsheet may change in saving it."""
    return "0" if isinstance(cell, Converted) or needs_guard(cell) else normalised(" ".join(cell.split()))


def _code(cell: str) -> str:
    return _digest(_plain(cell))[:6]


def read_only_codes(cells: Mapping[str, str]) -> str:
    """Return the end of a row's fingerprint: a code for each filled read-only cell."""
    codes = []
    for column, letter in _LETTERS.items():
        if words := _plain(cells.get(column, "")):
            codes.append(f".{letter}{_code(cells[column])}{'' if words.isascii() else f'w{len(words)}'}")
    return "".join(codes)


def unchecked_columns(row: Row) -> list[str]:
    """Return the filled read-only columns of a row that does not say what they held."""
    has_codes = _READ_ONLY_CODE.search(row.cells.get("fingerprint", "").lower())
    return [] if has_codes else [each for each in _LETTERS if row.cells.get(each, "").strip()]


def edited_columns(row: Row, encoding: str | None) -> Iterator[str]:
    found = _READ_ONLY_CODE.findall(row.cells.get("fingerprint", "").lower())
    codes = {letter: (digest, length) for letter, digest, length in found}
    for column in filter(row.cells.__contains__, _LETTERS if codes else ()):
        cell = row.cells[column]
        digest, length = codes.get(_LETTERS[column], (_code(""), ""))
        if _code(cell) == digest or _code(_before_misreading(cell, encoding) or cell) == digest:
            continue
        # A code page puts one character for each that it lacks, or two for an emoji.
        words = _plain(cell)
        is_as_long = length and len(words) - words.count("??") <= int(length) <= len(words)
        if not (is_as_long and (is_narrow(encoding) or "?" in words)):
            yield column

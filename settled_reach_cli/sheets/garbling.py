"""Telling what a spreadsheet did to a cell from what a person did."""

import re
from contextlib import suppress

from settled_reach_cli.model.prose import normalised, storable
from settled_reach_cli.model.text import DAMAGE
from settled_reach_cli.sheets.cells import WIDE
from settled_reach_cli.sheets.csv_file import WINDOWS
from settled_reach_cli.sheets.table import Converted

_ERROR_VALUE = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|N/A|ERROR!|SPILL!)|Err:\d{3}")
_OTHER_CODE_PAGES = ("mac_roman", "cp850", "cp1250", "cp1251")
_SAVE_AGAIN = "Export again, repeat the edit, and save as .xlsx or as CSV UTF-8."


def may_have_narrowed(cell: str, was: str, encoding: str | None) -> bool:
    """Return whether the cell may have been through Windows-1252. In a wider encoding, runs of `?` show it."""
    return encoding in (WINDOWS, "ascii") or cell.count("??") > was.count("??")


def _recoded(words: str, encoding: str) -> str | None:
    """Return the words, if they were saved in this encoding and then read as Windows-1252."""
    with suppress(UnicodeError):
        return words.encode(WINDOWS).decode(encoding) if not words.isascii() else None
    return None


def only_garbled(cell: str, was: str, encoding: str | None) -> bool:
    """Return whether all that differs is characters that were lost or misread on the way."""
    cell, was = normalised(cell), normalised(was)
    if _recoded(cell, "utf-8") == was:
        return True
    if not WIDE.search(was) or not may_have_narrowed(cell, was, encoding):
        return False
    # Windows counts an emoji as two characters, and puts a plain letter for some accented ones.
    for slots in (list(was), [each for char in was for each in [char] * (2 if char > "\uffff" else 1)]):
        if len(slots) == len(cell) and all(
            new == old or (WIDE.match(old) and (new == "?" or (encoding == WINDOWS and old < "\u2e80")))
            for old, new in zip(slots, cell, strict=True)
        ):
            return True
    return False


def damage_in(cell: str, was: str, encoding: str | None) -> tuple[str, str] | None:
    """Return why an edited cell cannot be trusted, and the cure."""
    if isinstance(cell, Converted) or _ERROR_VALUE.fullmatch(cell.strip()):
        return (
            f"was turned into a number, a date or a formula by the spreadsheet: {cell}",
            "Type it again with an apostrophe in front, which keeps it as text.",
        )
    lost = "".join(dict.fromkeys(char for char in WIDE.findall(normalised(was)) if char not in cell))
    more_marks = cell.count("?") > was.count("?") and may_have_narrowed(cell, was, encoding)
    if lost and (encoding == WINDOWS or (more_marks and not WIDE.search(cell))):
        return f"was edited, but saving as Windows-1252 has lost some of its characters: {lost[:20]}", _SAVE_AGAIN
    if cell.count(DAMAGE) > was.count(DAMAGE):
        return f"has {DAMAGE} in place of a character that the sheet could not hold", "Retype or delete that character."
    if storable(cell).count(DAMAGE) > cell.count(DAMAGE):
        return "holds an invisible control character", "Clear the cell, and type its words again."
    if _recoded(cell, "utf-8") and not _recoded(was, "utf-8"):
        return "has garbled letters, as when UTF-8 is opened as Windows-1252", _SAVE_AGAIN
    if encoding == WINDOWS and any(_recoded(cell, each) == was for each in _OTHER_CODE_PAGES):
        return "has garbled letters, since the sheet is neither UTF-8 nor Windows-1252", "Save it as CSV UTF-8."
    return None

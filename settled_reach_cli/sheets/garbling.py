"""Telling what a spreadsheet did to a cell from what a person did."""

import re
from contextlib import suppress
from typing import TypeGuard

from settled_reach_cli.model.prose import normalised, storable
from settled_reach_cli.model.text import DAMAGE
from settled_reach_cli.sheets.cells import WIDE
from settled_reach_cli.sheets.table import ASCII, WINDOWS, Converted

_ERROR_VALUE = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|N/A|ERROR!|SPILL!)|Err:\d{3}")
_IN_PLACE_OF_LOST = "?_"  # on Windows, and on a Mac
_SAVE_AGAIN = "Export again, repeat the edit, and save as .xlsx or as CSV UTF-8."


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
    return bool(WIDE.match(char)) or (encoding == ASCII and char.isalpha() and not char.isascii())


def before_misreading(words: str, encoding: str | None) -> str | None:
    """Return what the words were, if they are UTF-8 that was opened in a code page."""
    with suppress(UnicodeError):
        return words.encode(encoding if _is_code_page(encoding) else WINDOWS).decode() if not words.isascii() else None
    return None


def only_garbled(cell: str, was: str, encoding: str | None) -> bool:
    """Return whether all that differs is characters that were lost or misread on the way."""
    cell, was = normalised(cell), normalised(was)
    if before_misreading(cell, encoding) == was:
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
    is_marked = more_marks and may_have_narrowed(cell, was, encoding) and not WIDE.search(cell)
    if lost and (_is_code_page(encoding) or is_marked):
        return f"was edited, but saving it has lost some of its characters: {lost[:20]}", _SAVE_AGAIN
    if cell.count(DAMAGE) > was.count(DAMAGE):
        return f"has {DAMAGE} in place of a character that the sheet could not hold", "Retype or delete that character."
    if storable(cell).count(DAMAGE) > cell.count(DAMAGE):
        return "holds an invisible control character", "Clear the cell, and type its words again."
    if before_misreading(cell, encoding) and not before_misreading(was, encoding):
        return "has garbled letters, as when UTF-8 is opened in another encoding", _SAVE_AGAIN
    if is_narrow(encoding) and _only_accents_differ(normalised(cell), normalised(was)):
        return (
            "differs only in characters that saving, or a wrong `--encoding`, may have changed",
            "In the spreadsheet that it was typed in, save it as .xlsx or as CSV UTF-8.",
        )
    return None

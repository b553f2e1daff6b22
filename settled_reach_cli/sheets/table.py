"""A sheet's rows by column name, whatever stands above or beside them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import folded, listing, shown

COLUMNS = ("id", "speaker", "text", "notes", "when", "fingerprint")
TRANSLATION, LANGUAGE, STATUS, EARLIER = "translation", "language", "translation status", "earlier text"
TAKE, PROMPT, PICKUP, BOX = "take file", "prompted by", "pick-up reason", "must fit"
SCENE = "scene"  # not a column: it stands above its rows
# The columns that an export may have, in order. Those after `when` are not printed.
FOR_EDITING = ("id", "speaker", "text", TRANSLATION, BOX, STATUS, EARLIER, "notes", "when", LANGUAGE, "fingerprint")
FOR_RECORDING = (TAKE, "speaker", PROMPT, TRANSLATION, "text", "notes", PICKUP, "when", "id", LANGUAGE, "fingerprint")
_OURS = {folded(column): column for column in (*FOR_EDITING, *FOR_RECORDING)}
_READ = ("id", "text", "notes", "fingerprint")
READ_IN_TRANSLATION = (TRANSLATION, STATUS, LANGUAGE)
ASCII, WINDOWS = "ascii", "cp1252"
_NEEDED = ("id", "text")
_MISREAD_MARK = "ï»¿"  # UTF-8's byte-order mark, read as Windows-1252
SAVE_AGAIN = "In your spreadsheet, save it as .xlsx, or as CSV UTF-8."
HEADER_WITHIN = 100  # rows


class Converted(str):
    """A cell that the spreadsheet holds as a date, a number or a formula, so the characters typed are gone."""


class Row(NamedTuple):
    tab: str  # empty unless a workbook has several
    number: int  # as the spreadsheet shows it
    cells: Mapping[str, str]

    @property
    def label(self) -> str:
        return f"{self.tab}, row {self.number}" if self.tab else f"row {self.number}"


class Table(NamedTuple):
    """What an export writes."""

    columns: tuple[str, ...]
    rows: list[list[str]]  # a scene's heading fills only `take file`, so import passes over it


class Sheet(NamedTuple):
    rows: list[Row]
    encoding: str | None  # None: a workbook
    notes: tuple[str, ...] = ()
    has_more: bool = False  # something that no export wrote and no import reads, such as a column of remarks
    unread_columns: tuple[str, ...] = ()  # the filled ones that no export wrote


def too_large(what: str, setting: str, limits: Limits) -> SrError:
    most = getattr(limits, setting)
    return SrError(
        f"{what} is larger than `limits.{setting}`, {most:,} bytes, so it is not read.",
        f"Split the sheet, or raise the limit in sr.yaml: `limits: {{{setting}: {2 * most}}}`.",
    )


def headings(cells: Sequence[str]) -> set[str]:
    return {folded(cell) for cell in cells} & set(COLUMNS)


def find_header(grid: Sequence[Sequence[str]]) -> int | None:
    """Return the first row that names the columns, or else the one that comes closest."""
    found = [headings(row) for row in grid[:HEADER_WITHIN]]
    whole = next((index for index, names in enumerate(found) if names.issuperset(_NEEDED)), None)
    return whole if whole is not None or not any(found) else found.index(max(found, key=len))


def has_more(grid: Sequence[Sequence[str]]) -> bool:
    """Return whether anything stands above the header, or in a column that is not ours."""
    at = find_header(grid)
    ours = set(_our_columns(grid[at]).values()) if at is not None else set()
    return any(
        cell.strip() and (index not in ours or number < (at or 0))
        for number, row in enumerate(grid)
        for index, cell in enumerate(row)
    )


def _our_columns(header: Sequence[str]) -> dict[str, int]:
    """Return the place of each. Of two with one heading, the first is ours."""
    return {_OURS[folded(cell)]: index for index, cell in reversed(list(enumerate(header))) if folded(cell) in _OURS}


def unread_columns(grid: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Return the heading of each filled column that is not ours, or its number if it has none."""
    at = find_header(grid) or 0
    header = grid[at] if grid else ()
    filled = {index for row in grid[at + 1 :] for index, cell in enumerate(row) if cell.strip()}
    names = {index: cell.strip() for index, cell in enumerate(header)}
    return tuple(
        names.get(index) or f"column {index + 1}" for index in sorted(filled - {*_our_columns(header).values()})
    )


def has_header(grid: Sequence[Sequence[str]]) -> bool:
    at = find_header(grid)
    return at is not None and (len(names := headings(grid[at])) > 2 or names.issuperset(_NEEDED))


def rows_of(grid: Sequence[Sequence[str]], name: str, tab: str = "") -> list[Row]:
    at = find_header(grid)
    if at is None:
        raise SrError(
            f"{name} has no header row that names an `id` and a `text` column. Nothing was written.",
            "Start from a sheet that `sr export` made, and keep its first row.",
        )
    header = [folded(cell) for cell in grid[at]]
    _check_header(header, grid[at], f"{name}, {Row(tab, at + 1, {}).label}")
    places = _our_columns(grid[at])
    rows = [
        Row(tab, number, {column: cells[place] if place < len(cells) else "" for column, place in places.items()})
        for number, cells in enumerate(grid[at + 1 :], at + 2)
    ]
    return [row for row in rows if _is_filled(row) and not _repeats_header(row)]


def _is_filled(row: Row) -> bool:
    return any(row.cells.get(column, "").strip() for column in (*_READ, TRANSLATION))


def _check_header(header: list[str], written: Sequence[str], place: str) -> None:
    if any(cell.startswith(_MISREAD_MARK) for cell in written):
        raise SrError(
            f"{place}: a spreadsheet opened this UTF-8 sheet as Windows-1252, so accents in it are garbled. "
            f"Nothing was written.",
            "Export it again, and choose UTF-8 when you open it. An .xlsx sheet avoids the question.",
        )
    if missing := [column for column in _NEEDED if column not in header]:
        found = listing((shown(cell, 30) for cell in written if cell.strip()), most=8)
        raise SrError(
            f"{place}: there is no {listing(map(shown, missing), 'or')} column, only {found}. Nothing was written.",
            f"Put `{missing[0]}` back at the head of its column.",
        )
    if twice := [column for column in _READ if header.count(column) > 1]:
        raise SrError(
            f"{place}: two columns are headed `{twice[0]}`. Nothing was written.",
            "Give another heading to the one that should not be read.",
        )


def _repeats_header(row: Row) -> bool:
    return all(folded(cell) == folded(column) for column, cell in row.cells.items())

"""A sheet's rows by column name, whatever stands above or beside them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import folded, listing, shown

COLUMNS = ("id", "speaker", "text", "notes", "when", "fingerprint")
_READ = ("id", "text", "notes", "fingerprint")
_NEEDED = ("id", "text")
_MISREAD_MARK = "ï»¿"  # UTF-8's byte-order mark, read as Windows-1252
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


class Sheet(NamedTuple):
    rows: list[Row]
    encoding: str | None  # None: a workbook
    notes: tuple[str, ...] = ()
    has_more: bool = False  # something that no export wrote and no import reads, such as a column of remarks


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
    ours = {index for index, cell in enumerate(grid[at]) if folded(cell) in COLUMNS} if at is not None else set()
    return any(
        cell.strip() and (index not in ours or number < (at or 0))
        for number, row in enumerate(grid)
        for index, cell in enumerate(row)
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
    places = {column: header.index(column) for column in _READ if column in header}
    rows = [
        Row(tab, number, {column: cells[place] if place < len(cells) else "" for column, place in places.items()})
        for number, cells in enumerate(grid[at + 1 :], at + 2)
    ]
    return [row for row in rows if any(map(str.strip, row.cells.values())) and not _repeats_header(row)]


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
    return all(folded(cell) == column for column, cell in row.cells.items())

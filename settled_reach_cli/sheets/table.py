"""A sheet's columns, and its rows by column name, whatever stands above or beside them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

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
HEADER_WITHIN = 100  # rows

Grid = Sequence[Sequence[str]]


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
    unread_tabs: list[str]
    unread_columns: list[str]  # the filled ones that no export wrote
    has_more: bool  # anything that no export wrote and no import reads, such as a remark above the header


def headings(cells: Sequence[str]) -> set[str]:
    return {folded(cell) for cell in cells} & set(COLUMNS)


def sheet_of(tabs: Mapping[str, Grid], name: str, encoding: str | None, has_attachments: bool = False) -> Sheet:
    """Return the rows of each tab that has our header. Raises SrError if none has."""
    ours = [tab for tab, grid in tabs.items() if _has_header(grid)] or [next(iter(tabs), "")]
    unread_tabs = [tab for tab, grid in tabs.items() if tab not in ours and any(map(any, grid))]
    rows: list[Row] = []
    unread_columns = []
    has_more = has_attachments or bool(unread_tabs)
    for tab in ours:
        grid, label = tabs.get(tab, []), tab if len(ours) > 1 else ""
        if (at := _find_header(grid)) is None:
            raise SrError(
                f"{name} has no header row that names an `id` and a `text` column. Nothing was written.",
                "Start from a sheet that `sr export` made, and keep its first row.",
            )
        header, body = grid[at], grid[at + 1 :]
        places = _our_columns(header, f"{name}, {Row(label, at + 1, {}).label}")
        rows += (Row(label, number, _by_column(cells, places)) for number, cells in enumerate(body, at + 2))
        titles = {place: cell.strip() for place, cell in enumerate(header)}
        others = sorted(_filled(body).difference(places.values()))
        unread_columns += [titles.get(place) or f"column {place + 1}" for place in others]
        has_more |= bool(others or _filled(grid[:at]) or _filled([header]).difference(places.values()))
    return Sheet(list(filter(_is_a_line, rows)), encoding, unread_tabs, list(dict.fromkeys(unread_columns)), has_more)


def _find_header(grid: Grid) -> int | None:
    """Return the first row that names the columns, or else the one that comes closest."""
    found = [headings(row) for row in grid[:HEADER_WITHIN]]
    whole = next((index for index, names in enumerate(found) if names.issuperset(_NEEDED)), None)
    return whole if whole is not None or not any(found) else found.index(max(found, key=len))


def _has_header(grid: Grid) -> bool:
    return any(len(names) > 2 or names.issuperset(_NEEDED) for names in map(headings, grid[:HEADER_WITHIN]))


def _filled(grid: Grid) -> set[int]:
    """Return the places of the columns that hold anything."""
    return {place for row in grid for place, cell in enumerate(row) if cell.strip()}


def _by_column(cells: Sequence[str], places: Mapping[str, int]) -> dict[str, str]:
    return {column: cells[place] if place < len(cells) else "" for column, place in places.items()}


def _is_a_line(row: Row) -> bool:
    """An empty row is not, nor is a scene's heading or the header over again."""
    is_filled = any(row.cells.get(column, "").strip() for column in (*_READ, TRANSLATION))
    return is_filled and any(folded(cell) != folded(column) for column, cell in row.cells.items())


def _our_columns(written: Sequence[str], place: str) -> dict[str, int]:
    """Return where each stands: of two with one heading, the first. Raises SrError if the header will not do."""
    header = [folded(cell) for cell in written]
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
    return {_OURS[each]: header.index(each) for each in header if each in _OURS}

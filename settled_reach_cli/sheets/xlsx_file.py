"""Workbooks: a script that can be read from, printed, edited and sent back."""

import io
import re
import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from string import ascii_uppercase
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.prose import width
from settled_reach_cli.model.wording import listing, shown
from settled_reach_cli.sheets.cells import with_codes
from settled_reach_cli.sheets.table import (
    BOX,
    EARLIER,
    LANGUAGE,
    PICKUP,
    PROMPT,
    SAVE_AGAIN,
    STATUS,
    TAKE,
    TRANSLATION,
    Converted,
    Sheet,
    Table,
    has_header,
    has_more,
    rows_of,
    too_large,
    unread_columns,
)

_LONGEST = 32_767  # characters in a cell
_PIECE = 1 << 20  # bytes unpacked at a time
_TALLEST = 409  # points in a row
_HEADING_HEIGHT = 22
_PAGE_HEIGHT = 3.5  # points that fit down A4 or Letter, for each unit of width that is fitted across it


class _Look(NamedTuple):
    width: int
    size: int
    colour: str = "000000"
    is_italic: bool = False


_GREY = "505050"
_LOOKS = {
    "id": _Look(25, 9, _GREY),
    "speaker": _Look(13, 11),
    "text": _Look(46, 14),
    "notes": _Look(20, 11, is_italic=True),
    "when": _Look(36, 10, _GREY),
    TAKE: _Look(25, 10),
    PROMPT: _Look(24, 11, is_italic=True),
    PICKUP: _Look(24, 10),
    TRANSLATION: _Look(46, 14),
    BOX: _Look(15, 9),
    STATUS: _Look(13, 9),
    EARLIER: _Look(30, 9, _GREY),
    LANGUAGE: _Look(12, 9, _GREY),
    "fingerprint": _Look(20, 8, "8C8C8C"),
}
_BESIDE_A_DUB = _Look(22, 10, _GREY)  # the English, which is not to be read out
# In a workbook `_x0041_` means `A`, and `_x005F_` an underscore.
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def write_xlsx(table: Table, title: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    columns, rows = with_codes(table)
    escaped = [[_LIKE_AN_ESCAPE.sub("_x005F_", words) for words in row] for row in rows]
    at_id = columns.index("id")
    if long := next((row[at_id] for row in escaped if any(len(words) > _LONGEST for words in row)), None):
        raise SrError(f"{long} is longer than a cell can hold, {_LONGEST:,} characters.", "Split it, or use .csv.")
    looks = {each: _LOOKS[each] for each in columns}
    if TAKE in columns and TRANSLATION in columns:
        looks["text"] = _BESIDE_A_DUB
    book = Workbook(write_only=True)
    page = book.create_sheet(re.sub(r"[^\w .-]", "", title)[:31].strip() or "Script")
    _lay_out(page, looks, escaped)
    header, scene, body = (
        [_style(page, each, looks, kind) for each in columns] for kind in ("header", "scene", "line")
    )

    def append(row: Sequence[str], styles: Sequence[Any]) -> None:
        cells: list[Any] = [WriteOnlyCell(page, words or None) for words in row]
        for cell, style in zip(cells, styles, strict=True):
            cell._style = copy(style)  # setting each part of a style on each cell takes several times as long
            if cell.value:
                cell.data_type = "s"  # or `=1+1` would be a formula
        page.append(cells)

    append(columns, header)
    for row in escaped:
        append(row, body if row[at_id] else scene)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _height(looks: Mapping[str, _Look], row: Sequence[str]) -> float:
    """Return the row's height in points. Not every spreadsheet makes a row tall enough by itself."""
    heights = []
    for look, words in zip(looks.values(), row[:-1], strict=False):
        across = (look.width - 2) * 11.5 / look.size  # a width counts digits of 11 points; letters are narrower
        heights.append(1.3 * look.size * sum(1 + int(width(part) / across) for part in words.split("\n")))
    return min(max(heights) + 10, _TALLEST)


def _style(page: Any, column: str, looks: Mapping[str, _Look], kind: str) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    look, editable = looks[column], (TRANSLATION, STATUS) if TRANSLATION in looks else ("text", "notes")
    cell: Any = WriteOnlyCell(page)
    cell.number_format = "@"  # what is typed here stays text too
    # A scene's heading runs on over its empty neighbours. Merged cells would stop a sort.
    wraps = kind != "scene" and column != "fingerprint"
    cell.alignment = Alignment(horizontal="left", vertical="top", indent=1, wrap_text=wraps)
    cell.border = Border(bottom=Side("thin", color="BFBFBF"))
    cell.font = Font(name="Calibri", size=look.size, color=look.colour, italic=look.is_italic)
    if kind == "header":
        cell.font = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", fgColor="2F3E4E")
    elif kind == "scene":
        cell.font = Font(name="Calibri", size=14, bold=True)
        cell.fill = PatternFill("solid", fgColor="CFD8E3")
    elif column not in editable:  # white is for editing
        cell.fill = PatternFill("solid", fgColor="F3F4F6")
    return cell._style


def _lay_out(page: Any, looks: Mapping[str, _Look], rows: Sequence[Sequence[str]]) -> None:
    from openpyxl.worksheet.properties import PageSetupProperties

    letters = dict(zip(looks, ascii_uppercase, strict=False))
    for place, (column, look) in enumerate(looks.items()):
        page.column_dimensions[letters[column]].width = look.width
        # Each column that is printed makes the type smaller, and the footer names a lone actor.
        if TAKE in looks and column == "speaker":
            page.column_dimensions[letters[column]].hidden = len({row[place] for row in rows} - {""}) == 1
    _break_pages(page, looks, rows)
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{letters['fingerprint']}{len(rows) + 1}"  # so that a sort takes the fingerprints along
    page.print_area = f"A1:{letters['when']}{len(rows) + 1}"
    page.print_title_rows = "1:1"
    page.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    page.page_setup.orientation, page.page_setup.fitToHeight = "landscape", 0
    page.page_margins.left = page.page_margins.right = page.page_margins.top = 0.4
    page.page_margins.bottom, page.page_margins.footer = 0.6, 0.3
    page.oddFooter.center.text = "&A, page &P of &N"


def _break_pages(page: Any, looks: Mapping[str, _Look], rows: Sequence[Sequence[str]]) -> None:
    """Give each row its height, and end the pages so that a scene's heading is never the last row of one."""
    from openpyxl.worksheet.pagebreak import Break

    columns = list(looks)
    printed = (page.column_dimensions[letter] for letter in ascii_uppercase[: columns.index("when") + 1])
    page.row_dimensions[1].height = top = 32 if STATUS in looks else _HEADING_HEIGHT
    room = sum(each.width for each in printed if not each.hidden) * _PAGE_HEIGHT - top
    used, together = 0.0, []
    for number, row in enumerate(rows, 2):
        is_line = row[columns.index("id")]
        page.row_dimensions[number].height = height = _height(looks, row) if is_line else _HEADING_HEIGHT
        together.append(height)
        if is_line:
            if TAKE in looks and used and used + sum(together) > room:
                page.row_breaks.append(Break(number - len(together)))
                used = 0
            used, together = used + sum(together), []


def read_xlsx(data: bytes, name: str, limits: Limits) -> Sheet:
    grids = _grids(data, name, limits)
    ours = {tab: grid for tab, grid in grids.items() if has_header(grid)} or dict(list(grids.items())[:1]) or {"": []}
    rows = [row for tab, grid in ours.items() for row in rows_of(grid, name, tab if len(ours) > 1 else "")]
    skipped = [shown(tab) for tab, grid in grids.items() if tab not in ours and any(map(any, grid))]
    notes = (f"Not read, for want of `id` and `text` columns: the tab {listing(skipped)}.",) if skipped else ()
    # Comments and pictures are parts of the archive, and no cell shows them.
    attached = any(re.search("comments|media/", part, re.I) for part in ZipFile(io.BytesIO(data)).namelist())
    unread = tuple(dict.fromkeys(name for grid in ours.values() for name in unread_columns(grid)))
    return Sheet(rows, None, notes, attached or any(map(has_more, grids.values())), unread)


def _check_size(archive: ZipFile, name: str, limits: Limits) -> None:
    """Raise SrError unless the parts are within the limit, and each is no larger than it says."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > limits.unpacked_bytes:
        raise too_large(f"{name}, once unpacked,", "unpacked_bytes", limits)
    for part in parts:
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile cannot unpack others a piece at a time
            raise BadZipFile
        left, part.file_size = part.file_size, part.file_size + 2 * _PIECE  # or zipfile stops at the stated size
        with archive.open(part) as stream:
            while left >= 0 and (piece := stream.read(_PIECE)):
                left -= len(piece)
        if left < 0:
            raise SrError(
                f"{name} is damaged: it unpacks to more than it says, so it cannot be held to `limits.unpacked_bytes`.",
                SAVE_AGAIN,
            )


def _grids(data: bytes, name: str, limits: Limits) -> dict[str, list[list[str]]]:
    try:
        _check_size(ZipFile(io.BytesIO(data)), name, limits)
        with warnings.catch_warnings(action="ignore"):  # about features that it would drop in saving
            pages: list[Any] = list(_workbook(data).worksheets)
            for page in pages:
                page.reset_dimensions()  # some programs record a size that leaves rows out
            return {page.title: [[_words(cell) for cell in row] for row in page.iter_rows()] for page in pages}
    except SrError:
        raise
    except Exception as error:  # a damaged archive can fail in the zip, XML or workbook layer
        raise SrError(f"{name} is damaged, or is not an .xlsx workbook.", SAVE_AGAIN) from error


def _workbook(data: bytes) -> Any:
    """Return the workbook, with its strings as stored. openpyxl's own reader makes `_x005F_x000B_` into `_x000B_`."""
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS
    from openpyxl.xml.functions import fromstring

    reader: Any = ExcelReader(io.BytesIO(data), read_only=True)

    def read_strings() -> None:
        if part := reader.package.find(SHARED_STRINGS):
            table: Any = fromstring(reader.archive.read(part.PartName[1:]))
            strings: list[Any] = [Text.from_tree(each) for each in table.findall("{*}si")]
            reader.shared_strings = [each.content for each in strings]

    reader.read_strings = read_strings
    reader.read()
    return reader.wb


def _unescaped(stored: str) -> str:
    """Return the characters that a workbook's escapes stand for. An emoji may be stored as two."""
    from openpyxl.utils.escape import unescape

    return unescape(stored).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _words(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str) and cell.data_type not in ("f", "e"):
        return _unescaped(value)
    return Converted(value)

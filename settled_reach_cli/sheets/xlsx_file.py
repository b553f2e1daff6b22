"""Workbooks: a script that can be read from, printed, edited and sent back."""

import importlib.util
import io
import re
import warnings
from collections.abc import Sequence
from copy import copy
from string import ascii_uppercase
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.width import width
from settled_reach_cli.model.wording import listing, shown
from settled_reach_cli.sheets.read_only import with_codes
from settled_reach_cli.sheets.table import (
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
# Each column's width, and the size, colour and slant of its type.
_LOOKS = {
    "id": (25, 9, "595959", False),
    "speaker": (16, 11, "000000", False),
    "text": (62, 13, "000000", False),
    "notes": (28, 10, "000000", True),
    "when": (50, 9, "595959", False),
    TAKE: (30, 9, "000000", False),
    PROMPT: (36, 10, "595959", True),
    PICKUP: (28, 9, "595959", False),
    TRANSLATION: (62, 13, "000000", False),
    STATUS: (13, 9, "000000", False),
    EARLIER: (30, 9, "595959", False),
    LANGUAGE: (12, 9, "595959", False),
    "fingerprint": (20, 8, "8C8C8C", False),
}
# In a workbook `_x0041_` means `A`, and `_x005F_` an underscore.
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def _need_openpyxl() -> None:
    if importlib.util.find_spec("openpyxl") is None:
        raise SrError(
            "Reading and writing .xlsx needs openpyxl, which comes with the optional extra `sheets`.",
            "Install sr again with `[sheets]` after its path, or run `pip install openpyxl`. A .csv needs "
            "nothing more.",
        )


def write_xlsx(table: Table, title: str) -> bytes:
    _need_openpyxl()
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    columns, rows = with_codes(table)
    escaped = [[_LIKE_AN_ESCAPE.sub("_x005F_", words) for words in row] for row in rows]
    if long := next((row for row in escaped if any(len(words) > _LONGEST for words in row)), None):
        raise SrError(f"{long[0]} is longer than a cell can hold, {_LONGEST:,} characters.", "Split it, or use .csv.")
    book = Workbook(write_only=True)
    page = book.create_sheet(re.sub(r"[^\w .-]", "", title)[:31].strip() or "Script")
    _lay_out(page, columns, len(rows))
    editable = (TRANSLATION, STATUS) if TRANSLATION in columns else ("text", "notes")
    heading, body = (
        [_style(page, each, is_heading, each in editable) for each in columns] for is_heading in (True, False)
    )

    def cell(words: str, style: Any) -> Any:
        made: Any = WriteOnlyCell(page, words or None)
        made._style = copy(style)  # setting each part of a style on each cell takes several times as long
        if words:
            made.data_type = "s"  # or `=1+1` would be a formula
        return made

    for number, row in enumerate((columns, *escaped), 1):
        page.row_dimensions[number].height = _height(columns, row)
        page.append([cell(*each) for each in zip(row, heading if row is columns else body, strict=True)])
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _height(columns: Sequence[str], row: Sequence[str]) -> float:
    """Return the row's height in points. Not every spreadsheet makes a row tall enough by itself."""
    heights = []
    for column, words in zip(columns[:-1], row, strict=False):
        cells, size = _LOOKS[column][:2]
        across = (cells - 2) * 10 / size  # a column's width counts digits of 11 points, and wrapping wastes some
        heights.append(1.3 * size * sum(1 + int(width(part) / across) for part in words.split("\n")))
    return min(max(heights) + 10, _TALLEST)


def _style(page: Any, column: str, is_heading: bool, is_editable: bool) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    _, size, colour, italic = _LOOKS[column]
    cell: Any = WriteOnlyCell(page)
    cell.number_format = "@"  # what is typed here stays text too
    cell.alignment = Alignment(horizontal="left", vertical="top", indent=1, wrap_text=column != "fingerprint")
    cell.border = Border(bottom=Side("thin", color="BFBFBF"))
    cell.font = Font(name="Calibri", size=size, color=colour, italic=italic, bold=column == "speaker")
    if is_heading:
        cell.font = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", fgColor="2F3E4E")
    elif not is_editable:  # white is for editing
        cell.fill = PatternFill("solid", fgColor="F3F4F6")
    return cell._style


def _lay_out(page: Any, columns: Sequence[str], rows: int) -> None:
    from openpyxl.worksheet.properties import PageSetupProperties

    letters = ascii_uppercase[: len(columns)]
    for letter, column in zip(letters, columns, strict=True):
        page.column_dimensions[letter].width = _LOOKS[column][0]
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{letters[-1]}{rows + 1}"  # so that a sort takes the fingerprints along
    # Paper is narrow, and a take's name has the id in it.
    first, last = (letters[columns.index(each)] for each in (TAKE if TAKE in columns else "id", "when"))
    page.print_area = f"{first}1:{last}{rows + 1}"
    page.print_title_rows = "1:1"
    page.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    page.page_setup.orientation, page.page_setup.fitToHeight = "landscape", 0
    page.page_margins.left = page.page_margins.right = page.page_margins.top = 0.4
    page.oddFooter.center.text = "&A, page &P of &N"


def read_xlsx(data: bytes, name: str, limits: Limits) -> Sheet:
    _need_openpyxl()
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

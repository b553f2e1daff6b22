"""Writing a sheet: a CSV file, or a workbook that can be read from, printed, edited and sent back."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from copy import copy
from string import ascii_uppercase
from typing import Any, NamedTuple

from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.prose import width
from settled_reach_cli.sheets.cells import guarded
from settled_reach_cli.sheets.table import BOX, EARLIER, LANGUAGE, PICKUP, PROMPT, STATUS, TAKE, TRANSLATION, Grid

_LONGEST = 32_767  # characters in a cell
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


def write_csv(columns: Sequence[str], rows: Grid) -> bytes:
    """Return UTF-8 with a byte-order mark, without which Excel takes it for Windows-1252."""
    stream = io.StringIO()
    stream.write(",".join(columns) + "\r\n")
    # Quoted throughout, since some spreadsheets split at semicolons and tabs as well as commas.
    csv.writer(stream, quoting=csv.QUOTE_ALL).writerows(map(guarded, row) for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def write_xlsx(columns: Sequence[str], rows: Grid, title: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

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
    styles = {kind: [_style(page, each, looks, kind) for each in columns] for kind in ("header", "scene", "line")}
    for kind, row in [("header", columns), *(("line" if row[at_id] else "scene", row) for row in escaped)]:
        cells: list[Any] = [WriteOnlyCell(page, words or None) for words in row]
        for cell, style in zip(cells, styles[kind], strict=True):
            cell._style = copy(style)  # setting each part of a style on each cell takes several times as long
            if cell.value:
                cell.data_type = "s"  # or `=1+1` would be a formula
        page.append(cells)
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


def _lay_out(page: Any, looks: Mapping[str, _Look], rows: Grid) -> None:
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
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.orientation, page.page_setup.fitToHeight = "landscape", 0
    page.page_margins.left = page.page_margins.right = page.page_margins.top = 0.4
    page.page_margins.bottom, page.page_margins.footer = 0.6, 0.3
    page.oddFooter.center.text = "&A, page &P of &N"


def _break_pages(page: Any, looks: Mapping[str, _Look], rows: Grid) -> None:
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

"""CSV, as spreadsheets write it and as they misread it."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

from settled_reach_cli.loading.yaml.encoding import decode
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.sheets.table import HEADER_WITHIN, Sheet, Table, has_more, headings, rows_of, unread_columns

WINDOWS = "cp1252"
_SEPARATORS = ",;\t|"
_CALENDAR = "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun".split()
_NUMBER_WORD = rf"(?:(?:{'|'.join(_CALENDAR)})[a-z]{{0,6}}|[ap]m?|[etz]|st|nd|rd|th|kr|usd|eur|gbp)(?![^\W\d_])"
# A formula, a switch, an error value, or digits with no words but those of a date, a time or a sum.
_NOT_TEXT = re.compile(
    rf"\s*+[=+\-@＝＋－＠].*|\s*+(?:true|false|#[a-z/0]+[!?]?|err:\d+)\s*|(?=\D*+\d)(?:[\W\d_]|{_NUMBER_WORD})*+",
    re.I | re.S,
)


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


def write_csv(table: Table) -> bytes:
    """Return UTF-8 with a byte-order mark, without which Excel takes it for Windows-1252."""
    stream = io.StringIO()
    # Quoted throughout, since some spreadsheets split at semicolons and tabs as well as commas.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    stream.write(",".join(table.columns) + "\r\n")
    writer.writerows([guarded(cell) for cell in row] for row in table.rows)
    return stream.getvalue().encode("utf-8-sig")


def read_csv(data: bytes, name: str) -> Sheet:
    text, encoding = _decoded(data, name)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator, padded = max(
        ((each, padded) for each in _SEPARATORS for padded in (False, True)), key=lambda way: _fit(text, *way)
    )
    grid: list[list[str]] = []
    try:
        grid.extend(
            csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=padded, strict=True)
        )
    except csv.Error:
        raise SrError(
            f"{name}, row {len(grid) + 1}: a quotation mark is not closed, or something follows it. Nothing "
            f"was written.",
            'Inside a quoted cell, a quotation mark is typed twice: "". A spreadsheet does that when it saves.',
        ) from None
    return Sheet(rows_of(grid, name), encoding, has_more=has_more(grid), unread_columns=unread_columns(grid))


def _fit(text: str, separator: str, padded: bool) -> tuple[int, bool]:
    """Return how many headings this way of reading finds. A space after each separator shows in the header too."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=separator), HEADER_WITHIN))
    header = max(rows, key=lambda row: len(headings(row)), default=[])
    return len(headings(header)), padded == all(cell.startswith(" ") for cell in header[1:])


def _decoded(data: bytes, name: str) -> tuple[str, str]:
    file, _ = decode(name, data)
    if file.encoding and "\x00" not in file.text:
        # Plain ASCII is what a Windows-1252 save leaves, too.
        return file.text, file.encoding if file.bom or not data.isascii() else "ascii"
    cure = "In your spreadsheet, save it as .xlsx, or as CSV UTF-8."
    if b"\x00" in data or not file.text:
        for encoding in ("utf-16-le", "utf-16-be"):
            if "text".encode(encoding) in data.lower() and (data[:1] == b"\x00") == encoding.endswith("be"):
                with suppress(UnicodeDecodeError):
                    return data.decode(encoding), encoding
        raise SrError(
            f"{name} is not a sheet that sr can read: it holds NUL characters, as .xls and damaged files do.", cure
        )
    readable = data.decode("utf-8", "ignore")
    if data.startswith("\ufeff".encode()) or sum(not char.isascii() for char in readable) > file.text.count("\ufffd"):
        row = file.position(file.text.index("\ufffd"))[0]
        raise SrError(f"{name} is UTF-8, but line {row} of it is in some other encoding.", f"Retype that cell. {cure}")
    return data.decode(WINDOWS, "replace"), WINDOWS

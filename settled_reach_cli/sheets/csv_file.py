"""CSV, as spreadsheets write it and as they misread it."""

import codecs
import csv
import io
from contextlib import suppress
from itertools import islice

from webencodings import UTF8, Encoding

from settled_reach_cli.loading.yaml.cached_file import decode
from settled_reach_cli.loading.yaml.nodes import span_in
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import shown
from settled_reach_cli.sheets.cells import guarded, with_codes
from settled_reach_cli.sheets.table import (
    ASCII,
    HEADER_WITHIN,
    SAVE_AGAIN,
    Sheet,
    Table,
    has_more,
    headings,
    rows_of,
    unread_columns,
)

_NAMES = "windows-1252 (Western Windows), windows-1257 (Baltic) or macintosh"
_SEPARATORS = ",;\t|"


def write_csv(table: Table) -> bytes:
    """Return UTF-8 with a byte-order mark, without which Excel takes it for Windows-1252."""
    stream = io.StringIO()
    # Quoted throughout, since some spreadsheets split at semicolons and tabs as well as commas.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    stream.write(",".join(table.columns) + "\r\n")
    writer.writerows([guarded(cell) for cell in row] for row in with_codes(table).rows)
    return stream.getvalue().encode("utf-8-sig")


def encoding_named(name: str) -> Encoding:
    try:
        b"id,text\n".decode(name, "replace")  # a codec such as `hex` has a name too, but gives no text
        codec = codecs.lookup(name)
    except (LookupError, ValueError):
        raise SrError(f"There is no encoding {shown(name)}.", f"Give --encoding a name such as {_NAMES}.") from None
    return Encoding(name, codec)


def read_csv(data: bytes, name: str, told: Encoding | None) -> Sheet:
    file, problems = decode(name, data, told or UTF8)
    text = file.text
    if "\x00" in text or (problems and not text):
        raise SrError(
            f"{name} is not a sheet that sr can read: it holds NUL characters, as .xls, damaged files and UTF-16 "
            "with no byte-order mark do.",
            SAVE_AGAIN,
        )
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator, padded = max(
        ((each, padded) for each in _SEPARATORS for padded in (False, True)), key=lambda way: _fit(text, *way)
    )
    if problems:
        so_far = io.StringIO(text[: span_in(problems[0]).end], newline="")
        row = sum(1 for _ in csv.reader(so_far, delimiter=separator, skipinitialspace=padded))
        raise SrError(
            f"{name}, row {row}: a character here is not {told.name if told else 'UTF-8'}. Nothing was written.",
            f"{SAVE_AGAIN} Or say how it was saved, with `--encoding` and a name such as {_NAMES}.",
        )
    # Any code page may have left a file of plain ASCII.
    encoding = ASCII if data.isascii() and file.encoding == "utf-8" else file.encoding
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

"""Reading a sheet from a CSV file or a workbook, as spreadsheets really save them."""

import codecs
import csv
import io
import re
import warnings
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from webencodings import UTF8, Encoding

from settled_reach_cli.loading.yaml.cached_file import decode
from settled_reach_cli.loading.yaml.nodes import span_in
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import shown
from settled_reach_cli.sheets.table import ASCII, HEADER_WITHIN, Converted, Sheet, headings, sheet_of

_SAVE_AGAIN = "In your spreadsheet, save it as .xlsx, or as CSV UTF-8."
_NAMES = "windows-1252 (Western Windows), windows-1257 (Baltic) or macintosh"
_SEPARATORS = ",;\t|"
_PIECE = 1 << 20  # bytes read or unpacked at a time


def read_sheet(path: Path, limits: Limits, encoding: str | None = None) -> Sheet:
    """Return the sheet. What the file holds decides how it is read, not its name."""
    told = None if encoding is None else _encoding_named(encoding)
    try:
        data = _bytes_within(path, limits)
    except OSError as error:
        raise SrError(
            f"Cannot read {path}: {error.strerror or error}.", "Give the .csv or .xlsx file that `sr export` made."
        ) from error
    return _read_xlsx(data, str(path), limits) if data.startswith(b"PK\x03\x04") else _read_csv(data, str(path), told)


def _bytes_within(path: Path, limits: Limits) -> bytes:
    size, held = path.stat().st_size, io.BytesIO()
    with path.open("rb") as stream:  # a piece at a time, since a pipe states no size
        while max(size, held.tell()) <= limits.data_bytes:
            if not held.write(stream.read(_PIECE)):
                return held.getvalue()
    raise _too_large(str(path), "data_bytes", limits)


def _too_large(what: str, setting: str, limits: Limits) -> SrError:
    most = getattr(limits, setting)
    return SrError(
        f"{what} is larger than `limits.{setting}`, {most:,} bytes, so it is not read.",
        f"Split the sheet, or raise the limit in sr.yaml: `limits: {{{setting}: {2 * most}}}`.",
    )


def _encoding_named(name: str) -> Encoding:
    try:
        b"id,text\n".decode(name, "replace")  # a codec such as `hex` has a name too, but gives no text
        codec = codecs.lookup(name)
    except (LookupError, ValueError):
        raise SrError(f"There is no encoding {shown(name)}.", f"Give --encoding a name such as {_NAMES}.") from None
    return Encoding(name, codec)


def _read_csv(data: bytes, name: str, told: Encoding | None) -> Sheet:
    file, problems = decode(name, data, told or UTF8)
    text = file.text
    if "\x00" in text or (problems and not text):
        raise SrError(
            f"{name} is not a sheet that sr can read: it holds NUL characters, as .xls, damaged files and UTF-16 "
            "with no byte-order mark do.",
            _SAVE_AGAIN,
        )
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator, padded = max(
        ((each, padded) for each in _SEPARATORS for padded in (False, True)), key=lambda way: _fit(text, *way)
    )
    if problems:
        up_to_fault = io.StringIO(text[: span_in(problems[0]).end], newline="")
        row = sum(1 for _ in csv.reader(up_to_fault, delimiter=separator, skipinitialspace=padded))
        raise SrError(
            f"{name}, row {row}: a character here is not {told.name if told else 'UTF-8'}. Nothing was written.",
            f"{_SAVE_AGAIN} Or say how it was saved, with `--encoding` and a name such as {_NAMES}.",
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
    return sheet_of({"": grid}, name, encoding)


def _fit(text: str, separator: str, padded: bool) -> tuple[int, bool]:
    """Return how many headings this way of reading finds. A space after each separator shows in the header too."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=separator), HEADER_WITHIN))
    header = max(rows, key=lambda row: len(headings(row)), default=[])
    return len(headings(header)), padded == all(cell.startswith(" ") for cell in header[1:])


def _read_xlsx(data: bytes, name: str, limits: Limits) -> Sheet:
    try:
        archive = ZipFile(io.BytesIO(data))
        _check_size(archive, name, limits)
        with warnings.catch_warnings(action="ignore"):  # about features that it would drop in saving
            pages: list[Any] = list(_workbook(data).worksheets)
            for page in pages:
                page.reset_dimensions()  # some programs record a size that leaves rows out
            tabs = {page.title: [[_words(cell) for cell in row] for row in page.iter_rows()] for page in pages}
    except SrError:
        raise
    except Exception as error:  # a damaged archive can fail in the zip, XML or workbook layer
        raise SrError(f"{name} is damaged, or is not an .xlsx workbook.", _SAVE_AGAIN) from error
    # Comments and pictures are parts of the archive, and no cell shows them.
    return sheet_of(tabs, name, None, any(re.search("comments|media/", part, re.I) for part in archive.namelist()))


def _check_size(archive: ZipFile, name: str, limits: Limits) -> None:
    """Raise SrError unless the parts are within the limit, and each is no larger than it says."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > limits.unpacked_bytes:
        raise _too_large(f"{name}, once unpacked,", "unpacked_bytes", limits)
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
                _SAVE_AGAIN,
            )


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


def _words(cell: Any) -> str:
    if not isinstance(cell.value, str) or cell.data_type in ("f", "e"):
        return "" if cell.value is None else Converted(cell.value)
    from openpyxl.utils.escape import unescape

    # An emoji may be stored as two escapes.
    return unescape(cell.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""The columns that do not come back, and telling that someone has typed in one.

What they say follows from the content and from sr's wording, and both change. So the row's fingerprint records them.
"""

import hashlib
from collections.abc import Iterator

from settled_reach_cli.model.prose import normalised
from settled_reach_cli.sheets.cells import READ_ONLY_CODE, before_misreading, is_narrow, needs_guard
from settled_reach_cli.sheets.table import BOX, EARLIER, PICKUP, PROMPT, TAKE, Converted, Row, Table

_LETTERS = {TAKE: "k", "speaker": "s", PROMPT: "p", EARLIER: "r", "when": "h", PICKUP: "u", BOX: "m"}


def _plain(cell: str) -> str:
    """Return the cell, less what a spreadsheet may change in saving it."""
    return "0" if isinstance(cell, Converted) or needs_guard(cell) else normalised(" ".join(cell.split()))


def _digest(cell: str) -> str:
    return hashlib.sha256(_plain(cell).encode()).hexdigest()[:6]


def _code(column: str, cell: str) -> str:
    words = _plain(cell)
    return f".{_LETTERS[column]}{_digest(cell)}{'' if words.isascii() else f'w{len(words)}'}"


def with_codes(table: Table) -> Table:
    """Return the table with a code for each filled read-only cell at the end of its row's fingerprint."""
    rows = []
    for row in table.rows:
        cells = dict(zip(table.columns, row, strict=True))
        if cells["id"]:
            filled = (each for each in _LETTERS if _plain(cells.get(each, "")))
            cells["fingerprint"] += "".join(_code(each, cells[each]) for each in filled)
        rows.append(list(cells.values()))
    return table._replace(rows=rows)


def _codes(row: Row) -> dict[str, tuple[str, str]]:
    found = READ_ONLY_CODE.findall(row.cells.get("fingerprint", "").lower())
    return {letter: (digest, length) for letter, digest, length in found}


def unchecked_columns(row: Row) -> list[str]:
    """Return the filled read-only columns of a row that does not say what they held."""
    return [] if _codes(row) else [each for each in _LETTERS if row.cells.get(each, "").strip()]


def edited_columns(row: Row, encoding: str | None) -> Iterator[str]:
    codes = _codes(row)
    for column in filter(row.cells.__contains__, _LETTERS if codes else ()):
        cell = row.cells[column]
        digest, length = codes.get(_LETTERS[column], (_digest(""), ""))
        if _digest(cell) == digest or _digest(before_misreading(cell, encoding) or cell) == digest:
            continue
        # A code page puts one character for each that it lacks, or two for an emoji.
        words = _plain(cell)
        is_as_long = length and len(words) - words.count("??") <= int(length) <= len(words)
        if not (is_as_long and (is_narrow(encoding) or "?" in words)):
            yield column

"""A file's top-level keys and list items, found by indentation alone, so that each can be tried by itself."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from settled_reach_cli.loading.schema.keys import ITEM_KEYS, SECTIONS, TOP_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.text import indent_of

_KEY = re.compile(rf"""["']?(\w[\w.-]*|<<)["']? *:|({"|".join(SECTIONS)})\W*$""")


class Piece(NamedTuple):
    start: int
    end: int
    reach: int  # where all that depends on it ends: for a list's heading, the end of the list
    key: str  # the top-level key that it is, or stands under
    context: str  # what must stand above it for it to be parsed as it is in the file
    stray: int | None = None  # where a key stands at the margin by mistake, cutting the list short


class _Row(NamedTuple):
    start: int
    end: int
    indent: int
    body: str

    @property
    def key(self) -> str:
        match = _KEY.match(self.body)
        return match[1] or match[2] if match else ""

    @property
    def is_dash(self) -> bool:
        return bool(patterns.DASH.match(self.body))


def outline(text: str) -> list[Piece]:
    return [piece for rows in _documents(text) for piece in _pieces(rows)]


def _documents(text: str) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    for match in patterns.CONTENT_ROW.finditer(text):
        if match[1] or not patterns.DOCUMENT_BOUNDARY.match(match[2]):
            rows.append(_Row(match.start(), match.end(), len(match[1]), match[2]))
        elif rows:
            yield rows
            rows = []
    if rows:
        yield rows


def _pieces(rows: list[_Row]) -> Iterator[Piece]:
    if rows[0].body[0] in "[{":
        yield Piece(rows[0].start, rows[-1].end, rows[-1].end, "", "")
        return
    margin = min((row.indent for row in rows if row.key or row.is_dash), default=0)
    for block in _blocks(rows, margin):
        head, end, above = block[0], block[-1].end, " " * margin + "k:"
        if head.is_dash:
            yield from _items(block, "", "")
        elif block[1:] and patterns.KEY_WITHOUT_VALUE.match(head.body) and (block[1].is_dash or head.key in SECTIONS):
            yield Piece(head.start, head.end, end, head.key, above + " {}\n")
            yield from _items(block[1:], head.key, above + "\n")
        else:
            yield Piece(head.start, end, end, head.key, above + " {}\n")


def _blocks(rows: list[_Row], margin: int) -> Iterator[list[_Row]]:
    """Yield each top-level key, with the rows under it."""
    block: list[_Row] = []
    dash = None  # the first in the block
    for row, below in zip_longest(rows, rows[1:]):
        if block and row.indent <= margin and row.key and not (dash and _is_stray_key(row, below, dash)):
            yield block
            block, dash = [], None
        block.append(row)
        dash = dash or (row if row.is_dash else None)
    yield block


def _is_stray_key(row: _Row, below: _Row | None, dash: _Row) -> bool:
    """Return whether a key at the margin is really a part of the item above it."""
    if row.key in ITEM_KEYS and row.key not in TOP_KEYS:
        return True
    if below is None:
        return False
    return below.indent > (dash.indent + 3 if patterns.KEY_WITHOUT_VALUE.match(row.body) else row.indent)


def _items(rows: list[_Row], key: str, above: str) -> Iterator[Piece]:
    dashes = [row for row in rows if row.is_dash and row.indent <= rows[0].indent]
    with_ids = [row for row in rows if patterns.ITEM_WITH_ID.match(row.body)] if key in (*SECTIONS, "") else []
    if not dashes:
        yield Piece(rows[0].start, rows[-1].end, rows[-1].end, key, above)
        return
    indent = Counter(row.indent for row in with_ids or dashes).most_common(1)[0][0]
    context = f"{above}{' ' * indent}- {{}}\n"
    start, stray = rows[0].start, None
    for last, row in pairwise(rows):
        if row is dashes[0] or _opens_item(row, indent):
            yield Piece(start, last.end, last.end, key, context, stray)
            start, stray = row.start, None
        elif row.key and row.indent <= indent_of(above):
            stray = stray or row.start + row.indent
    yield Piece(start, rows[-1].end, rows[-1].end, key, context)


def _opens_item(row: _Row, indent: int) -> bool:
    if row.indent > indent + 1:
        return False
    return bool(
        patterns.ITEM_WITH_ID.match(row.body) or (row.indent <= indent and patterns.MISTYPED_ITEM.match(row.body))
    ) or (row.indent == indent and row.is_dash)

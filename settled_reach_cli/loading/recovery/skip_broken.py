"""What is at fault in a file gets a stand-in of its own length, so that the rest is read in place."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise, zip_longest
from typing import NamedTuple

from settled_reach_cli.loading.recovery.duplicate_keys import mend_dashes
from settled_reach_cli.loading.recovery.invisible_characters import Mended
from settled_reach_cli.loading.recovery.syntax_messages import explain_fault
from settled_reach_cli.loading.recovery.unparsable_text import mend_prose, paired_quotes
from settled_reach_cli.loading.schema.keys import ITEM_KEYS, SECTIONS, TOP_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import OverLimit, Tree, compose, empty_tree, span_in
from settled_reach_cli.loading.yaml.parser import YamlFault, surely_parses
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, apply_edits
from settled_reach_cli.model.source import Span, indent_of, row_start

_KEY = re.compile(rf"""["']?(\w[\w.-]*|<<)["']? *:|({"|".join(SECTIONS)})\W*$""")
_ROUNDS = 5  # each costs a parse, and takes out every fault that it finds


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
    """Return the top-level keys and list items, found by indentation alone, so that each can be tried by itself."""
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


class Recovery:
    def __init__(self, path: str, mended: Mended, limits: Limits) -> None:
        self.path, self.limits = path, limits
        self.text, self.problems, self.doubtful = mended
        self.skipped: dict[Span, str] = {}
        self.lost_anchors: set[str] = set()
        self._fault_in = cache(partial(_fault_in, limits=limits))  # each round tries the same pieces again

    def tree(self, first: Tree | None) -> Tree | None:
        """Return the tree of what can be read, or None if nothing can. `first` is the text's own tree, if it parses."""
        if self.doubtful:
            self._skip(_overlapping(outline(self.text), self.doubtful))
        faults: list[YamlFault] = []
        if first and not self._faults_of(first):
            tree = first
        else:
            self.text, misread = mend_prose(self.path, self.text, self.limits)
            self.problems += misread
            tree, faults = self._attempt()
        for _ in range(_ROUNDS):
            pieces = outline(self.text) if faults else []
            if not faults or not self._take_out(self._faults_alone(pieces) or faults, pieces):
                break
            tree, faults = self._attempt()
        if faults:
            return None
        self.text, missing = mend_dashes(self.path, self.text, tree)
        self.problems += missing
        return self._attempt()[0] if missing else tree

    def _attempt(self) -> tuple[Tree, list[YamlFault]]:
        try:
            tree = compose(self.text, self.limits)
        except YamlFault as fault:
            return empty_tree(), [fault]
        return tree, self._faults_of(tree)

    def _faults_of(self, tree: Tree) -> list[YamlFault]:
        return [*tree.faults, *paired_quotes(self.text, tree)]

    def _faults_alone(self, pieces: list[Piece]) -> list[YamlFault]:
        """Return the fault of each piece, parsed by itself, since the parser stops at a text's first fault."""
        faults = []
        for piece in pieces:
            if fault := self._fault_in(piece.context + self.text[piece.start : piece.end]):
                faults.append(fault.moved(piece.start - len(piece.context)))
            elif piece.stray:
                faults.append(YamlFault("a stray key in a block", piece.stray))
        return faults

    def _take_out(self, faults: list[YamlFault], pieces: list[Piece]) -> bool:
        """Explain each fault and skip its piece. Return False if there is no piece to blame."""
        if not pieces:
            self.problems.append(explain_fault(self.path, self.text, faults[0], 0, len(self.text)))
            return False
        starts = [piece.start for piece in pieces]
        blamed = {max(0, bisect_right(starts, _place(fault)) - 1): fault for fault in reversed(faults)}
        explained = sorted(span_in(each).start for each in self.problems if each.rule == "yaml-syntax")
        lost = []
        for index, fault in sorted(blamed.items()):
            piece = self._narrowed(pieces[index], fault)
            lost.append(piece)
            is_known = bisect_left(explained, piece.start) < bisect_left(explained, piece.end)
            if not is_known and not self._is_alias_of_lost(fault):
                end = piece.end if fault.offset <= piece.end + 1 else len(self.text)
                self.problems.append(explain_fault(self.path, self.text, fault, piece.start, end))
        self._skip(lost)
        return True

    def _narrowed(self, piece: Piece, fault: YamlFault) -> Piece:
        """Return the piece without the sound item at its top, if the fault is a second item indented too far."""
        row = row_start(self.text, fault.offset)
        is_item = piece.context.endswith("- {}\n") and not re.search("flow|quoted|simple key", fault.problem)
        if is_item and piece.start < row < piece.end and patterns.ITEM_WITH_ID.match(self.text, row):
            return piece._replace(start=row)
        return piece

    def _is_alias_of_lost(self, fault: YamlFault) -> bool:
        alias = patterns.ALIAS.match(self.text, fault.offset)
        return bool(alias and alias[1] in self.lost_anchors)

    def _skip(self, pieces: list[Piece]) -> None:
        blanks: list[Edit] = []
        for piece in pieces:
            if not blanks or piece.start >= blanks[-1].end:
                raw = self.text[piece.start : piece.reach]
                blanks.append(Edit(piece.start, piece.reach, re.sub(r"[^\r\n]", " ", raw)))
                self.skipped[Span(self.path, piece.start, piece.reach)] = piece.key
                self.lost_anchors.update(patterns.ANCHOR.findall(raw))
        self.text = apply_edits(self.text, blanks)


def _fault_in(snippet: str, limits: Limits) -> YamlFault | None:
    if surely_parses(snippet):
        return None
    try:
        compose(snippet, limits)
    except YamlFault as fault:
        return fault.moved(0)  # a copy, which keeps no frames alive
    except OverLimit:
        pass  # the whole file will say so
    return None


def _place(fault: YamlFault) -> int:
    """Return where the mistake is. The parser notices an open bracket or quote, or a missing colon, further down."""
    if fault.context is not None and re.search("flow (?:seq|map)|quoted|simple key", fault.problem):
        return fault.context
    return fault.offset - 2 if "flow node" in fault.problem else fault.offset


def _overlapping(pieces: list[Piece], spans: list[Span]) -> list[Piece]:
    starts, ends = [piece.start for piece in pieces], [piece.end for piece in pieces]
    hit = {index for span in spans for index in range(bisect_right(ends, span.start), bisect_left(starts, span.end))}
    return [pieces[index] for index in sorted(hit)]

"""Reading what can be read of a file that does not parse, and saying why in a writer's words.

What is at fault gets a stand-in of its own length, so that the rest is read in place.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise, zip_longest
from typing import NamedTuple

from settled_reach_cli.loading.read.prose import mend_prose, paired_quotes
from settled_reach_cli.loading.schema import ITEM_KEYS, SECTIONS, TOP_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import (
    Node,
    OverLimit,
    Tree,
    YamlFault,
    compose,
    empty_tree,
    span_in,
    surely_parses,
)
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, Fix, Problem, apply_edits
from settled_reach_cli.model.source import SourceFile, Span, indent_of, row_end, row_start
from settled_reach_cli.model.wording import shown

_KEY = re.compile(rf"""["']?(\w[\w.-]*|<<)["']? *:|({"|".join(SECTIONS)})\W*$""")
_ROUNDS = 5  # each costs a parse, and takes out every fault that it finds
_KNOWN = "|".join(sorted(ITEM_KEYS | TOP_KEYS))
_TIGHT_COLON = re.compile(r"(?:- +)*(\w+):(?=\S)(?!.*: )|(?:- +)*(" + _KNOWN + r"):(?=\S)")
_NO_COLON = re.compile(rf"(?:- +)*({_KNOWN})(?: *[;=：] *| +(?=[\[{{\"']|\S+$)|$)")
_ALIGN = "Line it up with the keys that it belongs with. If it is already right, one of those above it is not."
# By what the parser says: what the writer is told. The first that fits is used.
_WORDS = {
    "quoted scalar: found unexpected": ("This quote is never closed.", "Add the closing quote."),
    "quoted scalar": ("YAML cannot read this backslash escape.", r"Type \\ for a backslash."),
    "flow sequence": ("This `[` is not closed, or a comma is missing inside it.", "Write a list as [one, two]."),
    "flow mapping": ("This `{` is not closed, or a comma is missing in it.", "Write {key: value, key: value}."),
    "flow node": ("A value is missing here.", "Remove the spare comma, or quote the value."),
    "simple key": (
        "This line is neither `key: value` nor part of the value above.",
        "If it is wrapped text, indent it further than its key. If it is a comment, start it with `#`.",
    ),
    "values are not allowed": ("YAML takes this colon for the end of a key.", "Quote the whole value."),
    "entries are not allowed": (
        "YAML takes this `-` for the start of a list.",
        "Give it a line of its own, or quote the value.",
    ),
    "undefined alias": (
        "A `*` starts a reference, and no `&` above has this name.",
        "Quote the value, or put the `&name` above it.",
    ),
    "an alias": ("A value cannot start with `*`, which YAML takes for a reference.", "Quote the value."),
    "an anchor": (
        "YAML takes `&` for a label, whose name is made of a-z, 0-9, `-` and `_`.",
        "Quote the value, or rename the label.",
    ),
    "a tag": ("A value cannot start with `!`, which YAML takes for a label.", "Quote the value, or remove the `!`."),
    "tab character": ("This line is indented with a tab.", "Indent it with spaces."),
    "block scalar": (
        "YAML takes this for the start of a block of text.",
        "Quote the value, or start it on the next line.",
    ),
    "cannot start any token": ("A value cannot start with this character.", "Quote the value."),
    "as a key": ("YAML reads these brackets as a key.", "Quote the value, or remove the spare brackets."),
    "a merge of": ("`<<` needs a mapping to merge.", "Write `<<: *name`, where `&name` marks a mapping above."),
    "": ("YAML cannot read the line from here on.", "Remove what is spare, or put the whole value in quotes."),
}
# Those of them that are faults of a whole construct, and are shown where it began.
_AT_START = re.compile("found unexpected|flow (?:seq|map)|simple key|an alias|an anchor|a tag|block scalar")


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


class Recovery:
    def __init__(self, path: str, text: str, problems: list[Problem], limits: Limits) -> None:
        self.path, self.text, self.problems, self.limits = path, text, problems, limits
        self.skipped: dict[Span, str] = {}
        self.lost_anchors: set[str] = set()
        self._fault_in = cache(partial(_fault_in, limits=limits))  # each round tries the same pieces again

    def tree(self, first: Tree | None, doubtful: list[Span]) -> Tree | None:
        """Return the tree of what can be read, or None if nothing can. `first` is the text's own tree, if it parses."""
        if doubtful:
            self._skip(_overlapping(_outline(self.text), doubtful))
        faults: list[YamlFault] = []
        if first and not self._faults_of(first):
            tree = first
        else:
            self.text, misread = mend_prose(self.path, self.text, self.limits)
            self.problems += misread
            tree, faults = self._attempt()
        for _ in range(_ROUNDS):
            pieces = _outline(self.text) if faults else []
            if not faults or not self._take_out(self._faults_alone(pieces) or faults, pieces):
                break
            tree, faults = self._attempt()
        if faults:
            return None
        self.text, missing = _mend_dashes(self.path, self.text, tree)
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
            self.problems.append(_explain_fault(self.path, self.text, faults[0], 0, len(self.text)))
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
                self.problems.append(_explain_fault(self.path, self.text, fault, piece.start, end))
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


def _outline(text: str) -> list[Piece]:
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


def duplicate_keys(file: SourceFile, tree: Tree) -> Iterator[Problem]:
    """Yield a problem for each repeated top-level key, and one for each item: after a missing dash, all keys repeat."""
    documents = set(tree.documents)
    for mapping in tree.repeating:
        for key, _ in mapping.repeats if mapping in documents else mapping.repeats[:1]:
            if key.text in SECTIONS and mapping in documents:
                cure = "Delete this key, so that the two lists become one."
            elif key.flow or mapping in documents:
                cure = "Keep one of the two."
            elif key.text == "id":
                cure = "If a new item starts here, the `-` before its `id:` is missing."
            else:
                cure = "Keep one of the two. If a new item starts here, the `-` before it is missing."
            yield _repeated(file, mapping, key, cure)


def _repeated(file: SourceFile, mapping: Node, key: Node, cure: str) -> Problem:
    first = (mapping.pairs or {})[key.text or ""][0]
    message = f"{shown(key.text)} already stands on line {file.position(first.start)[0]}."
    return Problem("duplicate-key", key.span(file.path), message, cure)


def _mend_dashes(path: str, text: str, tree: Tree) -> tuple[str, list[Problem]]:
    """Return the text with a `-` before each item that lacks one and so repeats the keys above, and the problems."""
    file = SourceFile(path, text)
    problems, dashes = [], []
    for mapping in tree.repeating:
        opener, *others = mapping.repeats
        first = next(iter(mapping.pairs or {}))
        if not others or opener[0].text != first or text[max(0, mapping.start - 2) : mapping.start] != "- ":
            continue
        for key, _ in mapping.repeats:
            if key.text == first and not key.flow and text[key.start - 2 : key.start] == "  ":
                dashes.append(Edit(key.start - 2, key.start - 1, "-"))
                cure = f"A new item seems to start here, so the `-` before its `{first}:` is missing. Add it."
                fix = Fix("Add the `-`", (dashes[-1],), safe=False)
                problems.append(_repeated(file, mapping, key, cure)._replace(fix=fix))
    return apply_edits(text, sorted(dashes)), problems


def _explain_fault(path: str, text: str, fault: YamlFault, start: int, end: int) -> Problem:
    """Return the problem for a fault between `start` and `end`. The parser often notices it a row or two late."""
    said = next(each for each in _WORDS if each in fault.problem)
    message, cure = _WORDS[said]
    at = fault.context if _AT_START.search(said) and fault.context is not None else fault.offset
    if at >= end and "flow" in fault.problem:
        at = max(text.rfind("[", start, end), text.rfind("{", start, end))
        message, cure = f"This `{text[at]}` is not closed.", "Close it. If a `#` stands inside it, quote that value."
    at = max(start, min(at, start + len(text[start:end].rstrip()) - 1))
    stop = row_end(text, at)
    rows = list(patterns.ROW_BODY.finditer(text, start, stop))
    found = _unclosed_quote(path, rows) or next(_in_rows(path, text, rows, fault, at), None)
    return found or _problem(path, at, max(at + 1, stop), message, cure)


def _problem(path: str, start: int, end: int, message: str, cure: str, fix: Fix | None = None) -> Problem:
    return Problem("yaml-syntax", Span(path, start, end), message, cure, fix=fix)


def _unclosed_quote(path: str, rows: list[re.Match[str]]) -> Problem | None:
    for row, below in pairwise(rows):
        if (quote := patterns.UNCLOSED_QUOTE.match(row[1])) and patterns.KEY.match(below[1]):
            at = row.start(1) + quote.start(1 if quote[1] else 2)
            return _problem(path, at, row.end(), "This quote is never closed.", "Add the closing quote.")
    return None


def _in_rows(path: str, text: str, rows: list[re.Match[str]], fault: YamlFault, at: int) -> Iterator[Problem]:
    if not rows or not re.search("simple key|block|values are not|document start|an alias", fault.problem):
        return
    row = rows[-1]
    # A row that lacks its `: ` runs on into the next, and fails at that one's colon.
    for suspect in rows[-2:] if "values are not" in fault.problem else [row]:
        yield from _mistyped(path, suspect)
    keyed = patterns.KEY.match(row[1])
    if at > row.start(1) + (keyed.end() if keyed else 0) or "simple key" in fault.problem:
        if keyed and (inner := patterns.INNER_KEY.match(row[1][keyed.end() :])):
            start = row.start(1) + keyed.end()
            cure = f"Put `{inner[1]}:` on a line of its own, indented under `{keyed[1]}:`. If it is a value, quote it."
            yield _problem(path, start, row.end(), "Two keys cannot share a line.", cure)
    elif row[1].startswith("id:") and len(rows) == 1:
        cure = "Start it with `- id:`, in line with the other dashes."
        yield _problem(path, *row.span(1), "The `-` is missing before this `id:`.", cure)
    elif row[1].startswith("-"):
        if len(rows) == 2 and row_start(text, rows[0].start(1)) == rows[0].start(1):
            yield _problem(path, *row.span(1), "This list has no heading.", "Put one above it, such as `lines:`.")
        cure = "Line its `-` up with those of the other items, under a key that has nothing after its colon."
        yield _problem(path, *row.span(1), "This item does not line up with those around it.", cure)
    elif "scanning" not in fault.problem:
        what = shown(keyed[1]) if keyed else "This line"
        yield _problem(path, *row.span(1), f"{what} does not line up with the keys around it.", _ALIGN)


def _mistyped(path: str, row: re.Match[str]) -> Iterator[Problem]:
    start, body = row.start(1), row[1]
    if dash := patterns.FALSE_DASH.match(body):
        message = f"An item starts with a hyphen, not with `{dash[1]}`." if dash[1] else "A space is missing after `-`."
        yield _problem(path, start, start + 1, message, "Start the item with `- `, in line with the other dashes.")
    elif tight := _TIGHT_COLON.match(body):
        key, at = tight[1] or tight[2], start + tight.end()
        fix = Fix("Add the space", (Edit(at, at, " "),), safe=bool(re.fullmatch(_KNOWN, key)))
        message = f"A space is missing after `{key}:`."
        yield _problem(path, at - len(key) - 1, at, message, f"Write `{key}: `, then the value.", fix)
    elif bare := _NO_COLON.match(body):
        key, at = bare[1], start + bare.start(1)
        yield _problem(path, at, at + len(key), f"The colon is missing after `{key}`.", f"Write `{key}:`.")

"""YAML that sr reads and serde_yaml 0.8 refuses or misreads. Only a file that may hold some is parsed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from settled_reach_cli.loading.yaml import loose_edits, patterns
from settled_reach_cli.loading.yaml.nodes import Node, Tree
from settled_reach_cli.loading.yaml.parser import events
from settled_reach_cli.model.problems import Edit
from settled_reach_cli.model.text import indent_of, row_start

_CHECKERS_KEYS = ("grants", "effects", "lie", "notes", "contradicts", "external")  # the game never reads these
_OPTIONAL_NAMES = ("location", "role", "character", "trigger")
_INTEGER = r"[-+]?(?:0|[1-9][0-9]*|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)"
_ODD_PRIORITY = re.compile(rf"""priority["']? *:(?! *{_INTEGER}(?![\w.]))""")
_NULL = re.compile(r": +(?:null|~)(?= *[\r\n,}#]| *$)")
_MERGE = re.compile(r"<<[ \t]*:")
_OPEN_LIST = re.compile(r"\[[^\]\n]*+\n")
_KEY = re.compile(r"( *(?:- +)*)\w+:")
_ESCAPE = re.compile(r"\\\\|(\\/|" + patterns.SURROGATE_ESCAPES.format(r"\\") + ")")
_LEADING_TAB = re.compile(r"^ *(\t[ \t]*)", re.M)


class Syntax(NamedTuple):
    form: str
    start: int
    end: int
    edits: tuple[Edit, ...] = ()  # those that mend it and change no meaning
    line_id: str | None = None
    keys: tuple[str, ...] = ()  # those whose values the game would not get


class _Merge(NamedTuple):
    start: int  # of `<<`
    end: int  # of its value
    own_keys: set[int]  # where the keys start that are typed in the same mapping


class _Child(NamedTuple):
    start: int
    end: int
    is_merge: bool


def may_be_loose(text: str) -> bool:
    """Return False only if `loose_syntax` would find nothing."""
    return bool(
        ("\t" in text and _LEADING_TAB.search(text))
        or ("<" in text and _MERGE.search(text))
        or ("\\" in text and any(each[1] for each in _ESCAPE.finditer(text)))
        or ((" null" in text or "~" in text) and _NULL.search(text))
        or _ODD_PRIORITY.search(text)
        or any(_wraps_unindented(text, each) for each in _OPEN_LIST.finditer(text))
        or _has_later_marker(text)
    )


def _has_later_marker(text: str) -> bool:
    last = text.rfind("\n---")
    return last >= 0 and not patterns.BEFORE_DOCUMENT.fullmatch(text, 0, last)


def _wraps_unindented(text: str, opening: re.Match[str]) -> bool:
    key = _KEY.match(text, row_start(text, opening.start()))
    rows = text[opening.end() : text.find("]", opening.end())].split("\n") if key else []
    return any(key and row.strip() and indent_of(row) == len(key[1]) for row in rows)


def loose_syntax(text: str, parsed: str, tree: Tree, items: Mapping[Node, str | None]) -> Iterator[Syntax]:
    """Yield what is loose. `parsed` is the text that gave the tree; `items` are its lines, with ids, and facts."""
    if len(tree.documents) > 1:
        marker = max(0, text.rfind("---", 0, tree.documents[1].start + 3))
        yield Syntax("documents", marker, marker + 3, loose_edits.as_one_document(text, tree))
    merges = _merges(parsed) if _MERGE.search(text) else {}
    seen: set[Node] = set()
    for item, line_id in items.items():
        for found in _in_item(text, item, merges):
            yield found._replace(line_id=line_id)
    for document in tree.documents:
        if document.start in merges:
            yield from _merge(text, document, merges[document.start])
        if (location := document.get("location")) and _is_null(location):
            yield Syntax("null", location.start, location.end, keys=("location",))
        # These stop the parser, so they cost the file's lines wherever they stand.
        yield from _unparsable(text, document, -1, seen)
    yield from _tabs(text, seen)


def _is_null(node: Node) -> bool:
    return node.text in ("null", "~") and not node.style and not node.tag


def _in_item(text: str, item: Node, merges: Mapping[int, _Merge]) -> Iterator[Syntax]:
    for key in _OPTIONAL_NAMES:
        if (node := item.get(key)) and _is_null(node):
            yield Syntax("null", node.start, node.end, keys=(key,))
    node = item.get("priority")
    if node and ((node.tag or "").endswith(":float") or not re.fullmatch(_INTEGER, node.text or "")):
        yield Syntax("number", node.start, node.end, loose_edits.as_integer(node))
    waiting = [item] if merges else []
    while waiting:
        node = waiting.pop()
        if node.pairs and node.start in merges:
            yield from _merge(text, node, merges[node.start])
        waiting += node.items or [value for key, (_, value) in (node.pairs or {}).items() if key not in _CHECKERS_KEYS]


def _merge(text: str, node: Node, merge: _Merge) -> Iterator[Syntax]:
    merged = {name: value for name, (key, value) in (node.pairs or {}).items() if key.start not in merge.own_keys}
    if lost := tuple(name for name in merged if name not in _CHECKERS_KEYS):
        edits = loose_edits.written_out(text, node, (merge.start, merge.end), merged)
        yield Syntax("merge", merge.start, merge.start + len("<<"), edits, keys=lost)


def _merges(text: str) -> dict[int, _Merge]:
    """Return each `<<`, by where its mapping starts. The tree does not keep them."""
    found = {}
    holders: list[tuple[Any, list[_Child]]] = []  # each with the event that opened it
    end = 0
    for event in events(text):
        kind = type(event).__name__
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            holders.append((event, []))
            continue
        if kind in ("MappingEndEvent", "SequenceEndEvent"):
            opening, children = holders.pop()
            if opening.flow_style:  # the end of a block lies past the comments that follow it
                end = event.end_mark.index
            child = _Child(opening.start_mark.index, end, False)
            keys = children[::2] if kind == "MappingEndEvent" else []
            for key, value in zip(keys, children[1::2], strict=False):
                if key.is_merge:
                    found[child.start] = _Merge(key.start, value.end, {each.start for each in keys})
        elif kind in ("ScalarEvent", "AliasEvent"):
            end = event.end_mark.index
            is_merge = kind == "ScalarEvent" and event.value == "<<" and not event.style
            child = _Child(event.start_mark.index, end, is_merge)
        else:
            continue
        if holders:
            holders[-1][1].append(child)
    return found


def _unparsable(text: str, node: Node, column: int, seen: set[Node]) -> Iterator[Syntax]:
    """Yield what stops the parser at or below a node. `column` is the indentation of its block, or -1."""
    if node in seen:
        return
    seen.add(node)
    if node.text is None:
        if not node.flow:
            first = next((key for key, _ in (node.pairs or {}).values()), node)
            column = first.start - row_start(text, first.start)
        for item in node.items or ():
            if node.flow and node.start < item.start and item.start - row_start(text, item.start) == column:
                yield Syntax("wrapped list", item.start, item.end, (Edit(item.start, item.start, "  "),))
        for inner in node.items or [value for _, value in (node.pairs or {}).values()]:
            yield from _unparsable(text, inner, column, seen)
    elif node.style == '"':
        for match in _ESCAPE.finditer(text, node.start, node.end):
            if match[1]:
                char = bytes.fromhex(match[2] + match[3]).decode("utf-16-be") if match[2] else "/"
                yield Syntax("escape", *match.span(), (Edit(*match.span(), char),))


def _tabs(text: str, nodes: set[Node]) -> Iterator[Syntax]:
    """Yield each tab that starts a row outside any text or brackets. sr allows one on an empty or comment row."""
    covered = sorted((node.start, node.end) for node in nodes if node.flow or node.text is not None)
    passed = reach = 0
    for match in _LEADING_TAB.finditer(text):
        start, end = match.span(1)
        while passed < len(covered) and covered[passed][0] <= start:
            reach, passed = max(reach, covered[passed][1]), passed + 1
        if start >= reach:
            yield Syntax("tab", start, end, (Edit(start, end, ""),))

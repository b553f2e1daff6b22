"""YAML as a tree of nodes that know where they stand.

The parser is ruamel.yaml's C one. It reads YAML 1.1, in which some of 1.2's plain text is syntax. Those characters
cross it in disguise, one for one, so that every position holds.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Pointer, Span

_SHIELDED = ":?\x85\u2028\u2029\\"
_ON = dict(zip(_SHIELDED, patterns.SHIELDS, strict=True))
_OFF = str.maketrans(patterns.SHIELDS, _SHIELDED)
_LONGEST_UNCHECKED = 2000  # characters
_SHIELDED_PAIR = re.compile(patterns.SURROGATE_ESCAPES.format(_ON["\\"]))
_OWN_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map"))


class YamlFault(Exception):
    """`context` is where the construct began that could not be finished, if the parser says."""

    def __init__(self, problem: str, offset: int, context: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.offset, self.context = problem, offset, context

    def moved(self, by: int) -> "YamlFault":
        return YamlFault(self.problem, self.offset + by, None if self.context is None else self.context + by)


class Node:
    """A scalar (`text`), a list (`items`) or a mapping (`pairs`)."""

    __slots__ = "anchor end flow height items pairs repeats size start style tag text".split()

    def __init__(self, start: int, end: int) -> None:
        self.start, self.end = start, end
        self.text: str | None = None
        self.items: list[Node] | None = None
        self.pairs: dict[str, Pair] | None = None  # by key: the key's node and the value's
        self.repeats: tuple[Pair, ...] = ()  # the pairs whose key stood earlier in this mapping
        self.style = ""  # of a scalar: a quote, | or >, or nothing when it is plain
        self.flow = False  # written in brackets or braces; of a key: its mapping is
        self.anchor: str | None = None
        self.tag: str | None = None
        self.size = 1  # in characters, with aliases expanded
        self.height = 0

    def get(self, key: str) -> "Node | None":
        return self.pairs[key][1] if self.pairs and key in self.pairs else None

    def span(self, path: str) -> Span:
        return Span(path, self.start, self.end)

    @property
    def keys(self) -> set[str]:
        return set(self.pairs or ())

    @property
    def values(self) -> "dict[str, Node]":
        return {name: value for name, (_, value) in (self.pairs or {}).items()}

    @property
    def children(self) -> "list[Node]":
        """Return a list's items, or a mapping's values."""
        return self.items or [value for _, value in (self.pairs or {}).values()]

    @property
    def is_block_text(self) -> bool:
        return self.style in ("|", ">")

    @property
    def has_strange_tag(self) -> bool:
        return self.tag is not None and self.tag not in _OWN_TAGS


Pair = tuple[Node, Node]


class Tree(NamedTuple):
    documents: list[Node]
    repeating: list[Node]  # the mappings in which a key stands twice
    aliased: set[int]  # where the nodes start that an alias refers to
    tagged: list[Node]  # those with a tag that is not YAML's own
    wrapped_quotes: list[Node]  # quoted scalars that run over several rows
    merges: dict[Node, tuple[Pair, dict[str, Node]]]  # by mapping: its `<<`, and the values that came of it
    faults: list[YamlFault]  # those that do not stop the parser, such as an alias of nothing


class OverLimit(Exception):
    def __init__(self, limit: str, offset: int) -> None:
        super().__init__(limit)
        self.limit, self.offset = limit, offset


def empty_tree() -> Tree:
    return Tree([], [], set(), [], [], {}, [])


def compose(text: str, limits: Limits, length: int = 0) -> Tree:
    """Return the text's tree. Raises YamlFault or OverLimit.

    It uses no recursion and expands no alias, so that a limit is met before it can do harm.
    `length` is the whole file's, if `text` is a part of it.
    """
    tree = empty_tree()
    anchors: dict[str, Node] = {}
    open_nodes: list[tuple[Node, list[Node]]] = []
    room = limits.alias_expansion * ((length or len(text)) + 1)
    for event in events(text):
        kind = type(event).__name__
        if kind == "ScalarEvent":
            node = _scalar(event, len(text))
            if node.style in ("'", '"') and event.start_mark.line != event.end_mark.line:
                tree.wrapped_quotes.append(node)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            node = Node(event.start_mark.index, event.end_mark.index)
            node.flow, node.anchor, node.tag = bool(event.flow_style), event.anchor, event.tag
            open_nodes.append((node, []))
            if len(open_nodes) > limits.depth:
                raise OverLimit("depth", node.start)
            continue
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            node, children = open_nodes.pop()
            node.end = event.end_mark.index if node.flow else max(node.end, *[each.end for each in children])
            node.size += sum([each.size for each in children])
            node.height = 1 + max([each.height for each in children], default=0)
            if node.size > room or node.height > limits.depth:
                raise OverLimit("alias_expansion" if node.size > room else "depth", node.start)
            if kind == "MappingEndEvent":
                _pair_up(node, children, tree)
            else:
                node.items = children
        elif kind == "AliasEvent":
            node = _alias(event, anchors, tree)
            if open_nodes:
                open_nodes[-1][0].end = event.end_mark.index
        else:
            if kind == "DocumentEndEvent":
                anchors.clear()
                room -= tree.documents[-1].size
            continue
        if node.anchor:
            anchors[node.anchor] = node
        if node.tag and kind != "AliasEvent" and node.has_strange_tag:
            tree.tagged.append(node)
        (open_nodes[-1][1] if open_nodes else tree.documents).append(node)
    return tree


def _scalar(event: Any, length: int) -> Node:
    node = Node(event.start_mark.index, event.end_mark.index)
    if node.end > length:  # in the newline that was added
        node.start, node.end = min(node.start, length), length
    value = event.value
    node.style, node.anchor, node.tag = event.style or "", event.anchor, event.tag
    node.text = value if value.isascii() else _unshielded(value, node.style)
    node.size += len(value)
    return node


def _alias(event: Any, anchors: dict[str, Node], tree: Tree) -> Node:
    if node := anchors.get(event.anchor):
        tree.aliased.add(node.start)
        return node
    tree.faults.append(YamlFault("found undefined alias", event.start_mark.index))
    node = Node(event.start_mark.index, event.end_mark.index)
    node.pairs = {}
    return node


def _pair_up(node: Node, children: list[Node], tree: Tree) -> None:
    pairs: dict[str, Pair] = {}
    merges: list[Pair] = []
    repeats = []
    for key, value in zip(children[::2], children[1::2], strict=True):
        key.flow = node.flow
        if key.text is None:
            tree.faults.append(YamlFault("found a list or mapping as a key", key.start))
        elif key.text == "<<" and not key.style:
            merges.append((key, value))
            if any(each.pairs is None for each in as_list(value)):
                tree.faults.append(YamlFault("found a merge of something other than a mapping", key.start))
        elif key.text in pairs:
            repeats.append((key, value))
        else:
            pairs[key.text] = key, value
    if merges:
        own = set(pairs)
        for source in (each for _, value in merges for each in as_list(value)):
            for name, pair in (source.pairs or {}).items():
                pairs.setdefault(name, pair)
        tree.merges[node] = merges[-1], {name: value for name, (_, value) in pairs.items() if name not in own}
    node.pairs = pairs
    if repeats:
        node.repeats = tuple(repeats)
        tree.repeating.append(node)


def events(text: str) -> Iterator[Any]:
    """Yield the parser's events. Raises YamlFault."""
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    parser = _parser(text)
    try:
        yield from iter(parser.get_event, None)
    except MarkedYAMLError as error:
        context = error.context_mark.index if error.context_mark else None
        problem = f"{error.context or ''}: {error.problem}"
        raise YamlFault(problem, min(error.problem_mark.index, len(text)), context) from None
    except (YAMLError, UnicodeError) as error:
        raise YamlFault(str(error), 0) from None


def surely_parses(text: str) -> bool:
    """Return True only if `events` would raise nothing. It builds no events, so it is several times faster."""
    from ruamel.yaml.error import YAMLError

    # No limit on depth can stop it part way, and it does not decode the `%` escapes of a tag.
    if len(text) > _LONGEST_UNCHECKED or "%" in text:
        return False
    try:
        _parser(text).raw_parse()
    except (YAMLError, UnicodeError):
        return False
    return True


def _parser(text: str) -> Any:
    # With a last newline, so that a block of text reads the same whether or not the file has one.
    return _parser_class()(_shielded(text) + ("" if text.endswith("\n") else "\n"))


@cache
def _parser_class() -> Any:
    try:
        from ruamel.yaml import cyaml
    except ImportError:
        from settled_reach_cli.loading.yaml.pure_parser import PureParser

        return PureParser
    return cyaml.CParser  # type: ignore[attr-defined]


def _unshielded(value: str, style: str) -> str:
    if style == '"' and _ON["\\"] in value:
        value = _SHIELDED_PAIR.sub(lambda pair: patterns.surrogates_joined(pair[1], pair[2]), value)
    return value.translate(_OFF)


def _shielded(text: str) -> str:
    if "?" in text:
        text = re.sub(r"\?", _question, text)
    text = patterns.COLON_IN_WORD.sub(_ON[":"], text)
    for char in "\x85\u2028\u2029":
        text = text.replace(char, _ON[char])
    if "\\" not in text:
        return text
    return patterns.SURROGATE_PAIR.sub(lambda pair: pair[0].replace("\\", _ON["\\"]) if pair[1] else pair[0], text)


def _question(match: re.Match[str]) -> str:
    """Return a `?`, shielded unless it is syntax, which it is only when it stands alone at the start of a value."""
    text, at = match.string, match.start()
    if text[at + 1 : at + 2] not in " \t\r\n,]}":
        return _ON["?"]
    before = text[max(0, at - 200) : at]
    opens = before.rstrip(" ")[-1:] in "\n[{," or (before[-1] == " " and before.rstrip(" ")[-1] in ":-?")
    return "?" if opens else _ON["?"]


def as_list(node: Node | None) -> list[Node]:
    """Return a list's items, any other node as a list of one, or an empty list for None."""
    if node is None:
        return []
    return [node] if node.items is None else node.items


def find(tree: Tree, pointer: Pointer, on_key: bool = False) -> tuple[Node, bool]:
    """Return the node at the pointer, or the nearest on the way to it, and whether it is the very one."""
    number = pointer[0]
    if not isinstance(number, int) or number >= len(tree.documents):
        return Node(0, 0), False
    return descend(tree.documents[number], pointer[1:], on_key)


def descend(node: Node, steps: Pointer, on_key: bool = False) -> tuple[Node, bool]:
    """Return what `find` does, but starting from any node."""
    key = None
    for step in steps:
        if isinstance(step, int):
            # One item may stand for a list of one.
            if node.items is not None and step < len(node.items):
                node = node.items[step]
        elif node.pairs and step in node.pairs:
            key, node = node.pairs[step]
        else:
            return node, False
    return (key if on_key and key else node), True


def moved(node: Node, by: int) -> Node:
    """Return a copy of a node that holds no alias, with every position in it further on."""
    new = Node(node.start + by, node.end + by)
    new.text, new.style, new.flow, new.anchor, new.tag = node.text, node.style, node.flow, node.anchor, node.tag
    if node.items is not None:
        new.items = [moved(each, by) for each in node.items]
    if node.pairs is not None:
        new.pairs = {name: (moved(key, by), moved(value, by)) for name, (key, value) in node.pairs.items()}
    return new


def nodes_in(*roots: Node) -> Iterator[Node]:
    """Yield these nodes and every key and value in them, once however many aliases refer to it."""
    stack, seen = list(roots), set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            stack += node.items or [each for pair in (node.pairs or {}).values() for each in pair]


def span_in(problem: Problem) -> Span:
    """Return the place of a problem met while reading, which is always a span."""
    assert isinstance(problem.place, Span)
    return problem.place

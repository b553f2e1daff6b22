"""What reading leaves with a file, so that a position or a name costs only the item that holds it."""

import re
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import yaml_rs

from settled_reach_cli.loading.mentions import Mention, mentions_at
from settled_reach_cli.loading.read.parse import Parsed
from settled_reach_cli.loading.schema import SECTIONS, SchemaNode
from settled_reach_cli.loading.yaml.cached_file import CachedFile
from settled_reach_cli.loading.yaml.nodes import Node, OverLimit, YamlFault, compose, descend, moved
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.source import Origin, Pointer, SourceFile

_NOTES = r"(?: *(?:#[^\n]*)?\r?\n)*+"  # blank rows and comments
_OPENING = re.compile(rf"{_NOTES}(?:---(?=\s){_NOTES}(?<=\n))?")
_AT_MARGIN = re.compile(r"\n(?![ \r\n#]|-\s|\Z)")
_KEY = re.compile(r"(\w+):(?=\s|\Z)")
_FIRST_DASH = re.compile(rf"{_NOTES}(?<![^\n])( *)-\s")
_FIRST_KEY = re.compile(r" *- +(?=\w+:\s)")
_WORD = re.compile(r"[\w.:-]+")

Range = tuple[int, int]
Sound = dict[Pointer, list[Any]]  # for each list: an item's data if it is well formed, and None if not


class Layout(NamedTuple):
    """Where a plainly laid out file's keys and items start.

    It goes by indentation alone, so it is a guess until a parser has found the same keys and as many items.
    """

    keys: dict[str, Range]  # each top-level key, with all that stands under it
    lists: dict[Pointer, list[int]]  # where the row of each item starts, and then where the last item ends

    def item(self, pointer: Pointer) -> Range:
        bounds, index = self.lists[pointer[:-1]], int(pointer[-1])
        return bounds[index], bounds[index + 1]

    def item_holding(self, pointer: Pointer) -> Pointer | None:
        """Return the pointer of the item that this one leads to or into, if there is one."""
        for depth in (2, 1):
            if (bounds := self.lists.get(pointer[:depth])) and len(pointer) > depth:
                index = pointer[depth]
                return pointer[: depth + 1] if isinstance(index, int) and index < len(bounds) - 1 else None
        return None

    def describes(self, document: Any) -> bool:
        """Return whether a parser found these very keys, and as many items."""
        if list(self.keys) != (list(document) if isinstance(document, dict) else []):
            return False
        found = ((items_at(document, holder), bounds) for holder, bounds in self.lists.items())
        return all(isinstance(items, list) and len(items) == len(bounds) - 1 for items, bounds in found)


def items_at(document: Any, holder: Pointer) -> Any:
    return document[holder[1]] if holder[1:] else document


def section_at(holder: Pointer) -> str:
    """Return a list's heading. One that has none holds lines."""
    return str(holder[1]) if holder[1:] else "lines"


def layout_of(text: str) -> Layout | None:
    """Return the layout of one document that is a list, or has plain keys at the margin. Otherwise return None."""
    if "\r" in text and text.count("\r") != text.count("\r\n"):
        return None
    opening = _OPENING.match(text)
    first = opening.end() if opening else 0
    later = [row.end() for row in _AT_MARGIN.finditer(text, first)]
    if bounds := _item_bounds(text, first, len(text)):
        return None if later else Layout({}, {(0,): bounds})
    layout = Layout({}, {})
    for start, end in zip([first, *later], [*later, len(text)], strict=True):
        key = _KEY.match(text, start)
        if not key or key[1] in layout.keys:
            return None
        layout.keys[key[1]] = start, end
        if key[1] in SECTIONS and (bounds := _item_bounds(text, key.end(), end)):
            layout.lists[0, key[1]] = bounds
    return layout


def _item_bounds(text: str, start: int, end: int) -> list[int]:
    first = _FIRST_DASH.match(text, start, end)
    if not first:
        return []
    dashes = re.compile(rf"\n{first[1]}-(?=\s)").finditer(text, first.start(1), end)
    return [first.start(1), *[dash.start() + 1 for dash in dashes], end]


def _key_range(text: str, item: Range, key: str) -> Range | None:
    """Return the rows of one key of an item, or None unless it plainly stands there once."""
    start, end = item
    dash = _FIRST_KEY.match(text, start, end)
    if not dash:
        return None
    margin = "\n" + " " * (dash.end() - start)
    row = f"{margin}{key}:"
    is_first = text.startswith(key + ":", dash.end())
    if text.count(row, start, end) + is_first != 1:
        return None
    first = start if is_first else text.find(row, start, end) + 1
    following = re.compile(margin + r"\w").search(text, first, end)
    return first, following.start() + 1 if following else end


class Parts:
    """A file of one document and no aliases, whose keys and items can each be parsed alone.

    `nodes` are those of the items that the slow path read, and `parsed` is the parse that it read them from.
    """

    def __init__(
        self,
        text: str,
        document: Any,
        layout: Layout | None = None,
        nodes: dict[Pointer, Node] | None = None,
        parsed: Parsed | None = None,
    ) -> None:
        self._text, self._checked, self._nodes = text, layout, nodes or {}
        self._top = parsed.tree.documents[0] if parsed else None
        self.has_syntax_faults = bool(parsed and parsed.problems)
        self._slow = {each: items_at(document, each[:-1])[each[-1]] for each in self._nodes}
        # The items take twice the memory of the model, so only their number is kept.
        if isinstance(document, list):
            self._shape: Any = [None] * len(document)
        else:
            self._shape = {
                key: [None] * len(value) if isinstance(value, list) else value for key, value in document.items()
            }

    @cached_property
    def layout(self) -> Layout | None:
        layout = self._checked or layout_of(self._text)
        return layout if layout and layout.describes(self._shape) else None

    def find(self, origin: Origin, limits: Limits) -> tuple[Node, bool] | None:
        """Return what `nodes.find` would, or None if that takes the whole file's tree."""
        layout, pointer = self.layout, origin.pointer
        if not layout or pointer[0] != 0 or len(pointer) < 2:
            return None
        item = layout.item_holding(pointer)
        if item is None:
            return self._find_at_top(layout, origin, limits)
        steps = pointer[len(item) :]
        if origin.on_key and not any(isinstance(step, str) for step in steps):
            return None  # the key is the list's heading
        if item in self._nodes:
            return descend(self._nodes[item], steps, origin.on_key)
        whole = layout.item(item)
        own = _key_range(self._text, whole, steps[0]) if steps and isinstance(steps[0], str) else None
        if own and origin.on_key and len(steps) == 1:
            own = own[0], self._text.index(":", own[0]) + 1  # the key alone, without its value
        for rows in filter(None, (own, whole)):
            if node := _parsed_alone(self._text[slice(*rows)], limits):
                node = node.items[0] if node.items else node
                if rows is whole or node.get(str(steps[0])):
                    return _descend(node, steps, origin.on_key, rows[0])
        return None

    def lacks_key(self, pointer: Pointer) -> bool:
        """Return True only if the pointer ends in a key that its item does not have. Nothing is parsed for it."""
        if not self.layout or self.layout.item_holding(pointer) != pointer[:-1]:
            return False
        text = self._text[slice(*self.layout.item(pointer[:-1]))]
        return str(pointer[-1]) not in text and "\\" not in text and "<<" not in text

    def _find_at_top(self, layout: Layout, origin: Origin, limits: Limits) -> tuple[Node, bool] | None:
        steps = origin.pointer[1:]
        rows = layout.keys.get(str(steps[0]))
        if not rows or origin.pointer[:2] in layout.lists:
            return None
        node, offset = (self._top, 0) if self._top else (_parsed_alone(self._text[slice(*rows)], limits), rows[0])
        return _descend(node, steps, origin.on_key, offset) if node else None

    def mentions(self, path: str, kind: str, names: Collection[str], root: SchemaNode) -> list[Mention] | None:
        """Return this kind's mentions in each part that may hold one of the names. None: it takes the whole file."""
        layout = self.layout
        if not layout or not (offsets := _offsets(self._text, names)):
            return None
        found: list[Mention] = []
        holders: list[Pointer] = [(0, key) for key in layout.keys]
        for holder in holders or layout.lists:
            schema_node = root.properties[section_at(holder)]
            if bounds := layout.lists.get(holder):
                indexes = {bisect_right(bounds, each) - 1 for each in offsets if bounds[0] <= each < bounds[-1]}
                for item in ((*holder, index) for index in sorted(indexes)):
                    data = self._slow[item] if item in self._slow else _data_of(self._text[slice(*layout.item(item))])
                    found += mentions_at(data, schema_node, Origin(path, item), kind)
                continue
            value = items_at(self._shape, holder)
            if isinstance(value, list) and value:
                return None  # a list in brackets
            found += mentions_at(value, schema_node, Origin(path, holder), kind)
        return found


def _descend(node: Node, steps: Pointer, on_key: bool, offset: int) -> tuple[Node, bool]:
    found, is_exact = descend(node, steps, on_key)
    return moved(found, offset) if offset else found, is_exact


@lru_cache(maxsize=256)  # rows such as `situation: [greeting]` stand in thousands of items
def _parsed_alone(text: str, limits: Limits) -> Node | None:
    try:
        tree = compose(text, limits)
    except (YamlFault, OverLimit):
        return None
    return tree.documents[0] if len(tree.documents) == 1 and not tree.faults else None


def _data_of(item: str) -> Any:
    listed: Any = yaml_rs.loads(item, parse_datetime=False)
    return listed[0]


def _offsets(text: str, names: Collection[str]) -> list[int]:
    """Return the places where one of the names may stand, or nothing if one cannot be searched for.

    However a name is quoted or wrapped, its last word stands in the text as it is, unless an escape spells it.
    """
    words = [_WORD.findall(name) for name in names]
    if not all(words):
        return []
    signs = {"\\", *(each[-1] for each in words)}
    return [found.start() for sign in signs for found in re.finditer(re.escape(sign), text)]


def keep_parts(file: SourceFile, parts: Parts) -> None:
    if isinstance(file, CachedFile):
        file.results[Parts] = None, parts


def parts_of(file: SourceFile) -> Parts | None:
    """Return the file's parts, or None if it had to be read as a whole."""
    return file.results.get(Parts, (None, None))[1] if isinstance(file, CachedFile) else None

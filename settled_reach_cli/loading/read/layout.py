"""Where a plainly laid out file's keys and items start, so that one of them can be parsed without the rest.

It goes by indentation alone, so a layout is a guess until a parser has found the same keys and as many items.
"""

import re
from typing import Any, NamedTuple

from settled_reach_cli.loading.schema.keys import SECTIONS
from settled_reach_cli.model.source import Pointer

_NOTES = r"(?: *(?:#[^\n]*)?\r?\n)*+"  # blank rows and comments
_OPENING = re.compile(rf"{_NOTES}(?:---(?=\s){_NOTES}(?<=\n))?")
_AT_MARGIN = re.compile(r"\n(?![ \r\n#]|-\s|\Z)")
_KEY = re.compile(r"(\w+):(?=\s|\Z)")
_FIRST_DASH = re.compile(rf"{_NOTES}(?<![^\n])( *)-\s")
_FIRST_KEY = re.compile(r" *- +(?=\w+:\s)")

Range = tuple[int, int]


class Layout(NamedTuple):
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


def key_range(text: str, item: Range, key: str) -> Range | None:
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

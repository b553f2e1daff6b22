"""Edits that write a loose form out in full. Each returns none where they might change a meaning or lose a comment.

A node with an anchor is left alone, since its aliases may stand where the edit would be wrong.
"""

import re
from collections.abc import Mapping

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node, Tree
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.model.problems import Edit
from settled_reach_cli.model.source import LINE_END, row_end, row_start

Edits = tuple[Edit, ...]
_MARKER = re.compile(r"^(?:---|\.\.\.)(?![^ \r\n]) *([^\r\n]*)(\r?\n)?", re.M)
_PLAIN_NAME = re.compile(r"\w[\w.-]*(?::\w[\w.-]*)?")


def _column(text: str, offset: int) -> int:
    return offset - row_start(text, offset)


def _separator(text: str, key: Node) -> str:
    """Return what stands between two pairs of this key's mapping."""
    return ", " if key.flow else "\n" + " " * _column(text, key.start)


def _on_one_row(node: Node) -> str:
    if node.pairs is not None:
        return "{" + ", ".join(_pair(name, value) for name, (_, value) in node.pairs.items()) + "}"
    if node.items is not None:
        return "[" + ", ".join(map(_on_one_row, node.items)) + "]"
    word = node.text or ""
    if not (node.style or node.tag) and (_PLAIN_NAME.fullmatch(word) or patterns.NUMBER_OR_BOOLEAN.fullmatch(word)):
        return word
    return write_scalar(word, '"')


def _pair(name: str, value: Node) -> str:
    return f"{write_scalar(name, flow=True)}: {_on_one_row(value)}"


def written_out(text: str, node: Node, merge: tuple[int, int], merged: Mapping[str, Node]) -> Edits:
    """Return the edit that puts the merged pairs in place of `<<` and its value."""
    start, end = merge
    if re.search(r"[&#|>]", text[start:end]):
        return ()
    separator = ", " if node.flow else "\n" + " " * _column(text, start)
    return (Edit(start, end, separator.join(_pair(name, value) for name, value in merged.items())),)


def as_list(text: str, node: Node) -> Edits:
    if node.anchor or node.tag or node.style in ("|", ">"):
        return ()
    if node.pairs is None:
        return (Edit(node.start, node.end, f"[{_on_one_row(node)}]"),)
    if node.flow:
        return Edit(node.start, node.start, "["), Edit(node.end, node.end, "]")
    rows = [each.end() for each in LINE_END.finditer(text, node.start, node.end) if each.end() < node.end]
    # The empty edit claims the last row, so that a fix which adds a row waits until this one has indented the rest.
    last = row_end(text, node.end)
    return Edit(node.start, node.start, "- "), *(Edit(row, row, "  ") for row in rows), Edit(last, last, "")


def as_its_item(text: str, node: Node) -> Edits:
    """Return the edits that leave a list's one item in its place."""
    if node.anchor or node.tag or not node.items:
        return ()
    if not node.flow:
        return (Edit(node.start, node.start + 1, " "),) if text[node.start] == "-" else ()
    item = node.items[0]
    if item.start < node.start or "#" in text[node.start : item.start] + text[item.end : node.end]:
        return ()
    return Edit(node.start, item.start, ""), Edit(item.end, node.end, "")


def as_integer(node: Node) -> Edits:
    """Return the edit that writes `5.0` or `05` as `5`. Some readers take `010` for 8, so that is left."""
    match = re.fullmatch(r"([-+]?)(?:0*([0-9])|([1-9][0-9]*))(?:\.0*)?", node.text or "")
    if node.anchor or not match:
        return ()
    return (Edit(node.start, node.end, match[1] + (match[2] or match[3])),)


def with_pairs_after(text: str, node: Node, name: str, pairs: Mapping[str, str]) -> Edits:
    """Return the edit that adds pairs to a mapping, after the one of this name."""
    key, value = (node.pairs or {})[name]
    if node.anchor or not node.start <= key.start < value.start < node.end or value.style in ("|", ">"):
        return ()
    at = value.end if node.flow else row_end(text, value.end)
    return (Edit(at, at, "".join(f"{_separator(text, key)}{new}: {_name(each)}" for new, each in pairs.items())),)


def with_pair_before(text: str, key: Node, name: str, value: str) -> Edits:
    return (Edit(key.start, key.start, f"{name}: {_name(value)}{_separator(text, key)}"),)


def _name(value: str) -> str:
    return write_scalar(value, flow=True)


def as_one_document(text: str, tree: Tree) -> Edits:
    """Return the edits that drop the markers between documents, if one has all the content or all are alike lists."""
    filled = [each for each in tree.documents if each.text != ""]
    are_lists = all(each.items and not (each.flow or each.anchor or each.tag) for each in filled)
    if len(filled) > 1 and not (are_lists and len({_column(text, each.start) for each in filled}) == 1):
        return ()
    markers = list(_MARKER.finditer(text))
    if re.search(r"^%", text, re.M) or any(each[1] and each[1][0] != "#" for each in markers):
        return ()
    return tuple(Edit(each.start(), each.start(1) if each[1] else each.end(), "") for each in markers)

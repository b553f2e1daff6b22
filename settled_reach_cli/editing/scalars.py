"""Writing one value in place of another, in the same style where that style can hold it."""

import re
import textwrap

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.model.problems import Edit
from settled_reach_cli.model.text import LINE_END, indent_of

_NARROWEST_FOLD = 60


def is_block(node: Node) -> bool:
    return node.style in ("|", ">")


def value_start(text: str, node: Node) -> int:
    """Return where the value starts, after any anchor or tag."""
    properties = patterns.ANCHORS_AND_TAGS.match(text, node.start, node.end) if node.anchor or node.tag else None
    return properties.end() if properties else node.start


def value_end(text: str, node: Node) -> int:
    """Return where the value ends, before the line ends and empty rows that follow a block of text."""
    return node.start + len(text[node.start : node.end].rstrip(" \r\n")) if is_block(node) else node.end


def prose_style(text: str, end: int, value: str, style: str) -> str:
    """Return the style to write in: double quotes if unquoted words would trail off into a comment, else `style`."""
    return (
        '"'
        if not style and patterns.COMMENT_AFTER_VALUE.match(text, end) and not value.endswith((".", "!", "?"))
        else style
    )


def rewritten(text: str, node: Node, value: str, flow: bool = False, style: str | None = None) -> Edit:
    """Return the edit that gives a node a new value, keeping its anchor and any comment."""
    start = value_start(text, node)
    header = patterns.BLOCK_HEADER.match(text, start) if is_block(node) else None
    if header is None:
        return Edit(start, node.end, write_scalar(value, node.style if style is None else style, flow))
    # Spaces that end the last row are part of the old value, so they go with it.
    last = LINE_END.search(text, value_end(text, node))
    end = max(last.start() if last else len(text), header.end(3))
    rows = _block_rows(value, node.text or "", header, LINE_END.split(text[header.end() : end]))
    if rows is None:
        return Edit(start, end, write_scalar(value, '"') + header[3])
    marks = header[2]
    if _ending(value) != _ending(node.text or ""):
        marks = marks.replace("-", "").replace("+", "") + ("" if _ending(value) else "-")
    return Edit(start, end, "\n".join([header[1] + marks + header[3], *rows]))


def _ending(value: str) -> int:
    return len(value) - len(value.rstrip("\n"))


def _block_rows(value: str, old: str, header: re.Match[str], old_rows: list[str]) -> list[str] | None:
    """Return the rows of a block of text that holds the value, or None if a block cannot hold it."""
    paragraphs = value.rstrip("\n").split("\n")
    first = next((row for row in old_rows if row.strip(" ")), None)
    if first is None or not paragraphs[0] or (_ending(value) > 1 and _ending(value) != _ending(old)):
        return None
    indented = paragraphs if header[1] == ">" else paragraphs[:1]
    if any(patterns.NEEDS_ESCAPE.search(each) or each.isspace() for each in paragraphs) or any(
        map(indent_of, indented)
    ):
        return None
    indent = " " * (indent_of(first) - indent_of(next(row for row in old.split("\n") if row.strip(" "))))
    if header[1] == ">":
        width = max(_NARROWEST_FOLD, *(len(row) - len(indent) for row in old_rows))
        paragraphs = [row for each in paragraphs for row in (*_folded(each, width), "")][:-1]
    return [indent + row if row else "" for row in paragraphs]


def _folded(paragraph: str, width: int) -> list[str]:
    rows = textwrap.wrap(paragraph, width, break_long_words=False, break_on_hyphens=False)
    return rows if " ".join(rows) == paragraph else [paragraph]

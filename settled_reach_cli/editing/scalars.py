"""Writing one value in place of another, in the same style where that style can hold it."""

import re
import textwrap

from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.problems import Edit

_UNWRITABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[{_UNWRITABLE}]")
_ESCAPED = re.compile(rf'[{_UNWRITABLE}"\\]')
_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r", '"': r"\"", "\\": "\\\\"}
_PLAIN = re.compile(r"[\w(“‘…—¿¡](?:[^:#]|:(?=\S)|(?<=\S)#)*(?<!\s)")
_NOT_IN_BRACKETS = re.compile(r"[,\[\]{}?]|:(?!\w)")
# What some YAML reader, perhaps the game's, takes for a number, a date, a switch or nothing.
_NOT_TEXT = re.compile(r"(?i:y|n|yes|no|on|off|true|false|null)|\d[\w.:+-]*|\d{4}-\d.*")
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s+#[^\r\n]*)*\s+)*")
_HEADER = re.compile(r"([|>])([-+\d]*)([^\r\n]*)(?:\r\n|\r|\n)?")
_COMMENT = re.compile(r"[ \t,]+#")
_ROWS = re.compile(r"\r\n|\r|\n")
_NARROWEST_FOLD = 60


def spelt(value: str, style: str = "", flow: bool = False) -> str:
    """The value as YAML on one row: plain or single-quoted if `style` asks and it can be, else double-quoted."""
    if not _NEEDS_ESCAPE.search(value):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        plain = _PLAIN.fullmatch(value) and not _NOT_TEXT.fullmatch(value)
        if not style and plain and not (flow and _NOT_IN_BRACKETS.search(value)):
            return value
    return '"' + _ESCAPED.sub(lambda match: _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}", value) + '"'


def is_block(node: Node) -> bool:
    return node.style in ("|", ">")


def value_start(text: str, node: Node) -> int:
    """After any anchor or tag."""
    properties = _PROPERTIES.match(text, node.start, node.end) if node.anchor or node.tag else None
    return properties.end() if properties else node.start


def value_end(text: str, node: Node) -> int:
    """Before the line ends and empty rows that follow a block of text."""
    return node.start + len(text[node.start : node.end].rstrip(" \r\n")) if is_block(node) else node.end


def prose_style(text: str, end: int, value: str, style: str) -> str:
    """Unquoted words that trail off into a comment would look cut short."""
    return '"' if not style and _COMMENT.match(text, end) and not value.endswith((".", "!", "?")) else style


def rewritten(text: str, node: Node, value: str, flow: bool = False, style: str | None = None) -> Edit:
    """The node's anchor, and any comment, stay."""
    start = value_start(text, node)
    header = _HEADER.match(text, start) if is_block(node) else None
    if header is None:
        return Edit(start, node.end, spelt(value, node.style if style is None else style, flow))
    # Spaces that end the last row are part of the old value, so they go with it.
    last = _ROWS.search(text, value_end(text, node))
    end = max(last.start() if last else len(text), header.end(3))
    rows = _block_rows(value, node.text or "", header, _ROWS.split(text[header.end() : end]))
    if rows is None:
        return Edit(start, end, spelt(value, '"') + header[3])
    marks = header[2]
    if _ending(value) != _ending(node.text or ""):
        marks = marks.replace("-", "").replace("+", "") + ("" if _ending(value) else "-")
    return Edit(start, end, "\n".join([header[1] + marks + header[3], *rows]))


def _ending(value: str) -> int:
    return len(value) - len(value.rstrip("\n"))


def _spaces(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


def _block_rows(value: str, old: str, header: re.Match[str], old_rows: list[str]) -> list[str] | None:
    """None if a block cannot hold the value."""
    paragraphs = value.rstrip("\n").split("\n")
    first = next((row for row in old_rows if row.strip(" ")), None)
    if first is None or not paragraphs[0] or (_ending(value) > 1 and _ending(value) != _ending(old)):
        return None
    indented = paragraphs if header[1] == ">" else paragraphs[:1]
    if any(_NEEDS_ESCAPE.search(each) or each.isspace() for each in paragraphs) or any(map(_spaces, indented)):
        return None
    indent = " " * (_spaces(first) - _spaces(next(row for row in old.split("\n") if row.strip(" "))))
    if header[1] == ">":
        width = max(_NARROWEST_FOLD, *(len(row) - len(indent) for row in old_rows))
        paragraphs = [row for each in paragraphs for row in (*_folded(each, width), "")][:-1]
    return [indent + row if row else "" for row in paragraphs]


def _folded(paragraph: str, width: int) -> list[str]:
    rows = textwrap.wrap(paragraph, width, break_long_words=False, break_on_hyphens=False)
    return rows if " ".join(rows) == paragraph else [paragraph]

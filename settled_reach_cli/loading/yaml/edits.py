"""Edits to YAML's text that keep its style: writing a value, adding or removing a key, and adding to a list.

An edit ends its rows in LF, which becomes the file's own line end when it is made.
"""

import re
import textwrap
from collections.abc import Sequence

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node, Pair
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.model.problems import Edit, Fix
from settled_reach_cli.model.source import LINE_END, column_of, indent_of, row_end, row_start

_NARROWEST_FOLD = 60


def below(text: str, offset: int) -> str:
    """Return a line end, and the spaces that lead to the offset's column."""
    return "\n" + " " * column_of(text, offset)


def separator(text: str, key: Node) -> str:
    """Return what stands between two pairs of this key's mapping."""
    return ", " if key.flow else below(text, key.start)


def own_pair(holder: Node, key: str) -> Pair | None:
    """Return the key and its value, unless they only arrive through `<<`."""
    pair = (holder.pairs or {}).get(key)
    return pair if pair and holder.start <= pair[0].start < holder.end else None


def alias_after(text: str, key: Node) -> tuple[int, int] | None:
    """Return where the `*name` stands, if that is the key's value. The tree has only the node that it refers to."""
    match = patterns.ALIAS_AFTER_KEY.match(text, key.end)
    return match.span(1) if match else None


def pair_end(text: str, key: Node, value: Node) -> int:
    alias = alias_after(text, key)
    return alias[1] if alias else value_end(text, value)


def is_written_out(text: str, holder: Node, key: str) -> bool:
    """Return whether the value stands here, rather than being borrowed through an alias or a merge."""
    pair = own_pair(holder, key)
    return pair is not None and not alias_after(text, pair[0])


def set_value(text: str, holder: Node, key: str, value: str) -> Edit:
    """Return the edit that sets a key. A borrowed value is overridden here, and stays for whatever else borrows it."""
    if not (pair := own_pair(holder, key)):
        return pair_added(text, holder, key, value)
    if alias := alias_after(text, pair[0]):
        return Edit(*alias, write_scalar(value, '"'))
    node = pair[1]
    # Unquoted words with no full stop would seem to trail off into a comment.
    trails_off = patterns.COMMENT_AFTER_VALUE.match(text, node.end) and not value.endswith((".", "!", "?"))
    return rewritten(text, node, value, holder.flow, node.style or ('"' if trails_off else ""))


def pair_added(text: str, holder: Node, key: str, value: str, after: str = "text") -> Edit:
    """Return the edit that adds a key, after the one named if it can be, where a reader will look for it."""
    own = [pair for name in (after, "id", *(holder.pairs or {})) if (pair := own_pair(holder, name))]
    if not own:
        at = value_start(text, holder)
        if holder.flow:
            return Edit(at + 1, at + 1, f"{key}: {write_scalar(value, flow=True)}, ")
        return Edit(at, at, f"{key}: {write_scalar(value)}{below(text, at)}")
    name, node = own[0]
    style = node.style if node.style in ("'", '"') else name.style
    row = f"{write_scalar(key, name.style)}: {write_scalar(value, style, holder.flow)}"
    end, start = pair_end(text, name, node), row_start(text, name.start)
    indent = below(text, name.start)
    if holder.flow:
        return Edit(end, end, "," + (" " if text[start : name.start].strip() else indent) + row)
    if node.is_block_text and (node.text or "").endswith("\n\n") and not alias_after(text, name):
        end = row_start(text, node.end - 1) if text[node.end - 2 : node.end] != "\r\n" else node.end - 2
    at = row_end(text, end)
    return Edit(at, at, indent + row)


def removed(text: str, holder: Node, pair: Pair) -> list[Edit]:
    """Return the edits that remove one of the mapping's own pairs, and keep its comments."""
    start, end = pair[0].start, pair_end(text, *pair)
    row = row_start(text, start)
    lead = text[row:start]
    edits = []
    if holder.flow:
        last = holder.start + len(text[holder.start : start].rstrip()) - 1
        has_comment = "#" in text[row_start(text, last) : row_end(text, end)]
        comma = patterns.COMMA_AFTER_VALUE.match(text, end)
        # The comma before it goes where it can, so that neighbours can be removed together.
        if not comma or (text[last] == "," and not has_comment):
            return [Edit(last if text[last] == "," else start, end, "")]
        if "#" in comma[1]:
            edits.append(Edit(comma.end(1), comma.end(), ""))
        else:
            end = comma.end()
    rest = text[end : row_end(text, end)]
    if pair[1].is_block_text and not alias_after(text, pair[0]):
        header = text[pair[1].start : row_end(text, pair[1].start)]
        if "#" in header:
            return [Edit(start, end + len(rest), header[header.index("#") :])]
    if rest.strip():
        return [Edit(start, end + len(rest) - len(rest.lstrip()), ""), *edits]
    if lead.strip():  # the item's dash, which the next key moves up to
        following = text[end : holder.end]
        return [Edit(start, end + len(following) - len(following.lstrip()), ""), *edits]
    return [Edit(row - (2 if text[row - 2 : row] == "\r\n" else 1), end + len(rest), ""), *edits]


def items_added(text: str, holder: Node, written: Sequence[str]) -> Edit:
    """Return the edit that adds items, each on one row, to a list that has some. They are laid out like its last."""
    last = (holder.items or [])[-1]
    lead = text[row_start(text, last.start) : last.start]
    if holder.flow:
        at, gap = last.end, ", " if lead.strip() else ",\n" + lead
    else:
        at, gap = row_end(text, last.end), "\n" + lead
    return Edit(at, at, "".join(gap + each for each in written))


def replacing(node: Node, value: str, safe: bool) -> Fix | None:
    """Return a fix that replaces a whole node, quotes included, or None if it has an anchor or is a block of text."""
    if node.anchor or node.is_block_text:
        return None
    return Fix(f"Write `{value}`", (Edit(node.start, node.end, value),), safe)


def respelling(text: str, node: Node, word: str, safe: bool) -> Fix | None:
    """Return a fix that makes a scalar say `word`, leaving its quotes and anchor as they are where it can."""
    at = text.rfind(node.text, node.start, node.end) if node.text else -1
    if at < 0:
        return replacing(node, word, safe)
    return Fix(f"Write `{word}`", (Edit(at, at + len(node.text or ""), word),), safe)


def value_start(text: str, node: Node) -> int:
    """Return where the value starts, after any anchor or tag."""
    properties = patterns.ANCHORS_AND_TAGS.match(text, node.start, node.end) if node.anchor or node.tag else None
    return properties.end() if properties else node.start


def value_end(text: str, node: Node) -> int:
    """Return where the value ends, before the line ends and empty rows that follow a block of text."""
    return node.start + len(text[node.start : node.end].rstrip(" \r\n")) if node.is_block_text else node.end


def rewritten(text: str, node: Node, value: str, flow: bool = False, style: str | None = None) -> Edit:
    """Return the edit that gives a node a new value, keeping its anchor and any comment."""
    start = value_start(text, node)
    header = patterns.BLOCK_HEADER.match(text, start) if node.is_block_text else None
    if header is None:
        gap = " " if text.endswith(":", 0, start) and start == node.end else ""
        return Edit(start, node.end, gap + write_scalar(value, node.style if style is None else style, flow))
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
    needs_quotes = any(patterns.NEEDS_ESCAPE.search(each) or each.isspace() for each in paragraphs)
    if needs_quotes or any(map(indent_of, indented)):
        return None
    indent = " " * (indent_of(first) - indent_of(next(row for row in old.split("\n") if row.strip(" "))))
    if header[1] == ">":
        width = max(_NARROWEST_FOLD, *(len(row) - len(indent) for row in old_rows))
        paragraphs = [row for each in paragraphs for row in (*_folded(each, width), "")][:-1]
    return [indent + row if row else "" for row in paragraphs]


def _folded(paragraph: str, width: int) -> list[str]:
    rows = textwrap.wrap(paragraph, width, break_long_words=False, break_on_hyphens=False)
    return rows if " ".join(rows) == paragraph else [paragraph]

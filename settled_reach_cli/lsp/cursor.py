"""What the cursor stands on, and what the format allows there.

It goes by indentation and brackets, since a file being typed seldom parses.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.loading.read.file import validator_for
from settled_reach_cli.loading.schema import SchemaNode
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.source import SourceFile

_RULE_LIST = re.compile(r"#\s*sr:\s*ignore\s*\[[^\]]*")
_RULE_NAME = re.compile(r"[\w-]+")
_DASH_AND_KEY = re.compile(r"( *)(- +)[\"']?\w+[\"']? *:(?:\s|$)")


class Cursor(NamedTuple):
    keys: tuple[str, ...]  # those above it, from the top of the file
    schema_node: SchemaNode  # what may stand under them
    word: str  # without quotes; empty between words
    start: int
    end: int
    has_colon: bool  # the word is a key already
    is_value: bool  # it follows a key on the same row, with no brace between
    siblings: dict[str, str]  # the plain `key: value` pairs beside it

    @property
    def on_key(self) -> bool:
        return self.has_colon or (not self.is_value and self.schema_node.is_mapping)

    @property
    def kind(self) -> str | None:
        """Return the kind of name that stands here, if one does."""
        if self.on_key:
            kind = self.schema_node.key_kind
        else:
            kind = self.schema_node.kind if self.schema_node.takes_name else None
        return "npc" if kind == "teller" else kind


def cursor_at(file: SourceFile, offset: int, config: Config) -> Cursor | None:
    """Return what stands at the offset, or None in an ordinary comment or under a key that the format lacks."""
    line, column = file.position(offset)
    row, at = file.line_text(line), column - 1
    row_offset = offset - at
    nesting = _Nesting()
    for above in reversed(list(_rows_above(file, line, row[:at]))):
        for token in patterns.TOKEN.finditer(above):
            nesting.read(token)
        nesting.is_value = False
    word, start, has_colon = "", offset, False
    for token in patterns.TOKEN.finditer(row):
        group = _scalar_group(token)
        if token["comment"] and token.start() < at:
            return _in_suppression(token["comment"], row_offset + token.start(), offset)
        if group and token.start(group) <= at <= token.end(group):
            word, start, has_colon = token[group], row_offset + token.start(group), bool(token["colon"])
            break
        if token.start() >= at:
            break
        if token["colon"] and token.end() == at:
            return None  # a value would be glued to the colon
        nesting.read(token)
    keys, is_value = tuple(nesting.keys), nesting.is_value
    schema_node = validator_for(file.path, config).root.at(keys)
    if schema_node is None:
        return None
    is_in_braces = nesting.brackets and (nesting.siblings or not is_value)
    siblings = nesting.siblings if is_in_braces else _neighbours(file, line, _lead(row[:at])[1])
    if schema_node.takes_name and schema_node.is_mapping:  # in a list, it is a name
        is_value |= file.text[:start].rpartition(f"{keys[-1]}:")[2].lstrip().startswith(("-", "["))
    return Cursor(keys, schema_node, word, start, start + len(word), has_colon, is_value, siblings)


class _Nesting:
    """The keys and brackets that are open after the tokens read so far."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.brackets: list[int] = []  # how many keys stood when each was opened
        self.siblings: dict[str, str] = {}
        self.is_value = False

    def read(self, token: re.Match[str]) -> None:
        group, sign = _scalar_group(token), token["sign"]
        if group and token["colon"]:
            self.keys.append(token[group])
            self.is_value = True
        elif group and self.brackets and len(self.keys) > self.brackets[-1]:
            self.siblings[self.keys[-1]] = token[group]
        elif sign in ("[", "{"):
            self.brackets.append(len(self.keys))
            self.is_value, self.siblings = sign == "[", self.siblings if sign == "[" else {}
        elif sign and self.brackets:
            depth = self.brackets[-1] if sign == "," else self.brackets.pop()
            del self.keys[depth:]
            self.is_value = False


def _scalar_group(token: re.Match[str]) -> str | None:
    """Return the name of the group that holds the token's text, if it is a scalar."""
    return next((name for name in ("plain", "double", "single") if token[name] is not None), None)


def _lead(row: str) -> tuple[int, int]:
    """Return the columns of the row's first dash or word, and of its first word."""
    match = patterns.INDENT_AND_DASHES.match(row)
    assert match
    return match.end(1), match.end()


def _rows_above(file: SourceFile, line: int, before: str) -> Iterator[str]:
    """Yield the rows that this one is nested in, nearest first."""
    limit, word = _lead(before)
    in_list = word > limit
    for number in range(line - 1, 0, -1):
        if not (limit or in_list):
            return
        row = file.line_text(number)
        indent, word = _lead(row)
        if not row.strip() or row[indent] == "#":
            continue
        if row.startswith("---"):
            break
        # A list may stand level with its key.
        if word < limit or (in_list and word == limit):
            yield row
        elif indent >= limit:
            continue
        limit, in_list = indent, word > indent
    if in_list:
        yield "lines:"  # a list with no heading holds lines


def _neighbours(file: SourceFile, line: int, column: int) -> dict[str, str]:
    """Return the other keys of the block mapping whose keys stand in this column."""
    found = {}
    for step in (-1, 1):
        number, row = line, file.line_text(line)
        while (step > 0 or "-" not in row[:column]) and 0 < number + step <= len(file.line_starts):
            number += step
            below = file.line_text(number)
            indent, word = _lead(below)
            if not below.strip() or below[indent] == "#" or indent > column:
                continue
            if word != column or (step > 0 and indent < column) or below.startswith("---"):
                if indent == column and not below.startswith("---"):
                    continue  # a list, level with its key
                break
            row = below
            key, _, value = row[word:].partition(":")
            found[key] = value.strip()
    return found


class UnderDash(NamedTuple):
    padding: str  # what brings the word level with the item's keys
    cursor: Cursor  # as it would be there
    may_end_list: bool  # the list is level with its own key, so a key may also stand where the word is


def under_dash(file: SourceFile, cursor: Cursor, config: Config) -> UnderDash | None:
    """Return how to move a word into the item above, if it stands under that item's dash, where Enter leaves it."""
    line, column = file.position(cursor.start)
    indent = column - 1
    if file.line_text(line)[:indent].strip(" "):
        return None
    rows = (file.line_text(number) for number in range(line - 1, 0, -1))
    outer = (row for row in rows if row[:column].strip() and not row.lstrip().startswith("#"))
    item = _DASH_AND_KEY.match(next(outer, ""))
    if not item or len(item[1]) != indent:
        return None
    padding = " " * len(item[2])
    moved = SourceFile(file.path, file.text[: cursor.start] + padding + file.text[cursor.start :])
    inside = cursor_at(moved, cursor.start + len(padding), config)
    if not inside or not inside.on_key:
        return None
    heading = next((row for row in outer if row[indent:column] != "-"), "")
    return UnderDash(padding, inside, bool(heading) and _lead(heading)[1] == indent)


def _in_suppression(text: str, comment_start: int, offset: int) -> Cursor | None:
    """Return the rule's name at the offset, if that is inside the brackets of `# sr: ignore[...]`."""
    at = offset - comment_start
    names = _RULE_LIST.search(text)
    if not names or not text.index("[", names.start()) < at <= names.end():
        return None
    words = (each for each in _RULE_NAME.finditer(text, *names.span()) if each.start() <= at <= each.end())
    start, end = next((each.span() for each in words), (at, at))
    schema_node = SchemaNode()
    schema_node.kind = "rule"
    return Cursor((), schema_node, text[start:end], comment_start + start, comment_start + end, False, True, {})

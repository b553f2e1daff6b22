"""What the cursor stands on. It goes by indentation and brackets, since a file being typed seldom parses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.loading.read.file import validator_for
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.source import SourceFile

_LEAD = re.compile(r"( *)((?:-(?: +|$))*)")
_WORD = r"(?:[^\s,\[\]{}:]|:(?![\s,\[\]{}]|$))+"
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*)|(?P<sign>[,\[\]{{}}])|-(?=\s|$)|[&!]\S*
    |(?:"(?P<double>(?:[^"\\]|\\.)*)"?|'(?P<single>[^']*)'?|(?P<plain>{_WORD}(?:[ ]+(?!\#){_WORD})*))
    (?P<colon>[ ]*:(?![^\s"\[{{]))?""",
    re.X,
)
_RULE_LIST = re.compile(r"#\s*sr:\s*ignore\s*\[[^\]]*")
_RULE_NAME = re.compile(r"[\w-]+")


class Cursor(NamedTuple):
    keys: tuple[str, ...]  # those above it, from the top of the file
    shape: SchemaNode  # what may stand under them
    word: str  # without quotes; empty between words
    start: int
    end: int
    has_colon: bool  # the word is a key already
    is_value: bool  # it follows a key on the same row, with no brace between
    row_values: dict[str, str]  # the plain `key: value` pairs beside it

    @property
    def on_key(self) -> bool:
        return self.has_colon or (not self.is_value and bool(self.shape.properties or self.shape.values))

    @property
    def kind(self) -> str | None:
        """The kind of name that stands here, if one does."""
        kind = (
            self.shape.key_kind
            if self.on_key
            else None
            if self.shape.properties or self.shape.values
            else self.shape.kind
        )
        return "npc" if kind == "teller" else kind


def _lead(row: str) -> tuple[int, int]:
    """Where the row's first dash or word stands, and where its first word does."""
    match = _LEAD.match(row)
    assert match
    return match.end(1), match.end()


def _rows_above(file: SourceFile, line: int, before: str) -> Iterator[str]:
    """The rows that this one is nested in, nearest first."""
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
        yield "lines:"  # a bare list


def _neighbours(file: SourceFile, line: int, column: int) -> dict[str, str]:
    """The other keys of the block mapping whose keys stand in this column."""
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


def cursor_at(file: SourceFile, offset: int, config: Config) -> Cursor | None:
    """None in a comment, or under a key that the format does not have."""
    line, column = file.position(offset)
    row, at = file.line_text(line), column - 1
    base = offset - at
    keys: list[str] = []
    brackets: list[int] = []  # how many keys stood when each was opened
    beside: dict[str, str] = {}
    is_value, word, span, has_colon = False, "", (at, at), False
    for text in [*list(_rows_above(file, line, row[:at]))[::-1], None]:
        is_value = False
        for token in _TOKEN.finditer(row if text is None else text):
            group = next((name for name in ("plain", "double", "single") if token[name] is not None), None)
            if text is None and token["comment"] and token.start() < at:
                return _in_comment(token, at, base)
            if text is None and group and token.start(group) <= at <= token.end(group):
                word, span, has_colon = token[group], token.span(group), bool(token["colon"])
                break
            if text is None and token.start() >= at:
                break
            if group and token["colon"]:
                if text is None and token.end() == at:
                    return None  # a value would be glued to the colon
                keys.append(token[group])
                is_value = True
            elif group and brackets and len(keys) > brackets[-1]:
                beside[keys[-1]] = token[group]
            elif (sign := token["sign"]) in ("[", "{"):
                brackets.append(len(keys))
                is_value, beside = sign == "[", {}
            elif sign and brackets:
                del keys[brackets[-1] if sign == "," else brackets.pop() :]
                is_value = False
    shape = validator_for(file.path, config).shape.at(keys)
    if shape is None:
        return None
    beside = beside if brackets else _neighbours(file, line, _lead(row[:at])[1])
    return Cursor(tuple(keys), shape, word, base + span[0], base + span[1], has_colon, is_value, beside)


def _in_comment(token: re.Match[str], at: int, base: int) -> Cursor | None:
    names = _RULE_LIST.search(token.string, token.start())
    if not names or not token.string.index("[", names.start()) < at <= names.end():
        return None
    words = (each for each in _RULE_NAME.finditer(token.string, *names.span()) if each.start() <= at <= each.end())
    start, end = next((each.span() for each in words), (at, at))
    shape = SchemaNode()
    shape.kind = "rule"
    return Cursor((), shape, token.string[start:end], base + start, base + end, False, True, {})

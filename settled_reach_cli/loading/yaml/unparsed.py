"""What a file's text shows without being parsed: what stands at an offset, and which keys it has.

It goes by indentation and brackets, since a file being typed seldom parses.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.source import SourceFile

# Such as `scenario:`, `"steps":` or the misspelt `Scenaro:`, at or near the margin.
_SCENARIO_KEY = re.compile(r"""^[ {]{0,2}["']?(scen\w*|steps?)["']?\s*:""", re.I | re.M)
# A row that is blank, indented or a list's item, such as `- talk: ada`.
_INNER_ROW = re.compile(r"[ -] |\s*$")
_COMMENT = re.compile(r"(^|\s)#")


class InData(NamedTuple):
    keys: tuple[str, ...]  # those above it, from the top of the file
    word: str  # without quotes; empty between words
    start: int
    end: int
    has_colon: bool  # the word is a key already
    is_value: bool  # it follows a key on the same row, with no brace between
    siblings: dict[str, str]  # the plain `key: value` pairs beside it


class InComment(NamedTuple):
    start: int
    text: str  # from the `#` to the end of the row


def scan_at(file: SourceFile, offset: int, bare_list_key: str) -> InData | InComment | None:
    """Return what the offset is in, or None right after a key's colon, where a value would be glued to it.

    A list at the top of the file is taken to stand under `bare_list_key`.
    """
    line, column = file.position(offset)
    row, at = file.line_text(line), column - 1
    row_offset = offset - at
    nesting = _Nesting()
    for above in reversed(list(_rows_above(file, line, row[:at], bare_list_key))):
        for token in patterns.TOKEN.finditer(above):
            nesting.read(token)
        nesting.is_value = False
    word, start, end, has_colon = "", at, at, False
    for token in patterns.TOKEN.finditer(row):
        group = _scalar_group(token)
        if token["comment"] and token.start() < at:
            return InComment(row_offset + token.start(), token["comment"])
        if group and token.start(group) <= at <= token.end(group):
            word, (start, end), has_colon = token[group], token.span(group), bool(token["colon"])
            break
        if token.start() >= at:
            break
        if token["colon"] and token.end() == at:
            return None
        nesting.read(token)
    is_in_braces = nesting.brackets and (nesting.siblings or not nesting.is_value)
    siblings = nesting.siblings if is_in_braces else _neighbours(file, line, _lead(row[:at])[1])
    return InData(
        tuple(nesting.keys), word, row_offset + start, row_offset + end, has_colon, nesting.is_value, siblings
    )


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


def _rows_above(file: SourceFile, line: int, before: str, bare_list_key: str) -> Iterator[str]:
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
        yield f"{bare_list_key}:"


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


def scenario_keys_in(text: str) -> list[str]:
    """Return the keys that look like `scenario` or `steps`, even in a file that does not parse."""
    return _SCENARIO_KEY.findall(text)


def holds_only_keys(rows: Iterable[str], keys: Iterable[str]) -> bool:
    """Return whether the rows hold no comment, and no top-level key but these."""
    openings = tuple(f"{key}:" for key in keys)
    return all((row.startswith(openings) or _INNER_ROW.match(row)) and not _COMMENT.search(row) for row in rows)

"""What the cursor stands on, and what the format allows there."""

import re
from typing import NamedTuple

from settled_reach_cli.loading.read.file import validator_for
from settled_reach_cli.loading.schema import SchemaNode
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.unparsed import InComment, scan_at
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
    found = scan_at(file, offset, bare_list_key="lines")
    if found is None:
        return None
    if isinstance(found, InComment):
        return _in_suppression(found, offset)
    schema_node = validator_for(file.path, config).root.at(found.keys)
    if schema_node is None:
        return None
    is_value = found.is_value
    if schema_node.takes_name and schema_node.is_mapping:  # in a list, it is a name
        is_value |= file.text[: found.start].rpartition(f"{found.keys[-1]}:")[2].lstrip().startswith(("-", "["))
    return Cursor(
        found.keys, schema_node, found.word, found.start, found.end, found.has_colon, is_value, found.siblings
    )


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
    heading = patterns.INDENT_AND_DASHES.match(next((row for row in outer if row[indent:column] != "-"), ""))
    assert heading
    return UnderDash(padding, inside, bool(heading.string) and heading.end() == indent)


def _in_suppression(comment: InComment, offset: int) -> Cursor | None:
    """Return the rule's name at the offset, if that is inside the brackets of `# sr: ignore[...]`."""
    text, at = comment.text, offset - comment.start
    names = _RULE_LIST.search(text)
    if not names or not text.index("[", names.start()) < at <= names.end():
        return None
    words = (each for each in _RULE_NAME.finditer(text, *names.span()) if each.start() <= at <= each.end())
    start, end = next((each.span() for each in words), (at, at))
    schema_node = SchemaNode()
    schema_node.kind = "rule"
    return Cursor((), schema_node, text[start:end], comment.start + start, comment.start + end, False, True, {})

"""What the cursor stands on, and what the format allows there."""

import re
from typing import NamedTuple

from settled_reach_cli.loading.read.file import validator_for
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.yaml.cursor import InComment, scan_at
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.source import SourceFile

_RULE_LIST = re.compile(r"#\s*sr:\s*ignore\s*\[[^\]]*")
_RULE_NAME = re.compile(r"[\w-]+")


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
        elif self.schema_node.is_mapping:
            kind = None
        else:
            kind = self.schema_node.kind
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
    return Cursor(
        found.keys, schema_node, found.word, found.start, found.end, found.has_colon, found.is_value, found.siblings
    )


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

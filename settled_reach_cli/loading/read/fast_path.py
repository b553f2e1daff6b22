"""Well-formed files, read by yaml-rs. Anything that it might read differently is left to the careful path."""

import re
from typing import Any

import yaml_rs

from settled_reach_cli.loading.checks.misread_text import may_misread_quotes
from settled_reach_cli.loading.recovery.invisible_characters import has_odd_characters, mend_characters
from settled_reach_cli.loading.schema.keys import PROSE_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.scalars import ends_in_row_of_spaces
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.source import SourceFile, indent_of, row_start

_UNQUOTED = [re.compile(rf"""{key}["']?[ \t]*:(?! +["'])""") for key in PROSE_KEYS]
_OTHER_KEY = re.compile(rf" *(?:- +)*(?!{'|'.join(PROSE_KEYS)})\w+:[^{{]*$")
_NO_ALIASES = yaml_rs.AliasLimits(max_total_replayed_events=0)
_SCHEMA_DEPTH = 8  # nothing that fits the schema nests deeper, but for blocks and the game's own keys
_NESTED_BLOCK = re.compile(r"""(?:unless|any_of)["']?\s*:""")


def quick_read(file: SourceFile, limits: Limits, has_extra_keys: bool) -> list[Any] | None:
    """Return the file's documents, not yet checked against the schema, or None if it needs the careful path."""
    if _needs_care(file):
        return None
    try:
        data = yaml_rs.loads(file.text, parse_datetime=False, alias_limits=_NO_ALIASES)
    except (TypeError, ValueError):
        return None
    may_be_deep = has_extra_keys or limits.depth < _SCHEMA_DEPTH or _has_nested_block(file.text)
    if may_be_deep and _deeper_than(data, limits.depth):
        return None
    return [data]


def _has_nested_block(text: str) -> bool:
    return ("unless" in text or "any_of" in text) and bool(_NESTED_BLOCK.search(text))


def _needs_care(file: SourceFile) -> bool:
    text = file.text
    if has_odd_characters(text) and ("\t" in text or "\ufeff" in text or mend_characters(file.path, text).problems):
        return True
    if "\r" in text and text.count("\r") != text.count("\r\n"):
        return True
    if may_misread_quotes(text) or ends_in_row_of_spaces(text):
        return True
    last_start = text.rfind("\n---")
    if patterns.DIRECTIVE_OR_DEEP_START.match(text) or (
        last_start >= 0 and not patterns.BEFORE_DOCUMENT.fullmatch(text, 0, last_start)
    ):
        return True
    # *sighs* and "you & me" are common inside quotes, where they mean nothing.
    return (_has_signs(text) and _has_signs(patterns.DOUBLE_QUOTED_VALUE.sub('""', text))) or _may_be_cut(text)


def _has_signs(text: str) -> bool:
    return any(sign in text and pattern.search(text) for sign, pattern in patterns.UNSAFE_FOR_FAST_PATH.items())


def _may_be_cut(text: str) -> bool:
    """Return whether a `#` stands where it could end unquoted prose. Errs towards yes."""
    keys = [match.start() for pattern in _UNQUOTED for match in pattern.finditer(text)] if "#" in text else []
    if not keys:
        return False
    column = min(key - 1 - max(text.rfind("\n", max(0, key - 200), key), key - 200, -1) for key in keys)
    for comment in patterns.COMMENT.finditer(text, min(keys)):
        before = text[row_start(text, comment.start()) : comment.start()]
        is_shallow = indent_of(before) <= column
        if not is_shallow or (before.strip(" ") and not _OTHER_KEY.match(before)):
            return True
    return False


def _deeper_than(data: Any, depth: int) -> bool:
    level = [data]
    for _ in range(depth + 1):
        level = [each for each in level if isinstance(each, dict | list)]
        if not level:
            return False
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    return True

"""Writing a string as a YAML scalar."""

import json
import re

from settled_reach_cli.loading.yaml import patterns

_SHORT_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}


def double_quoted(words: str) -> str:
    """Return the words in double quotes, with quotes and backslashes escaped. Rows stay wrapped as they are."""
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def write_scalar(value: str, style: str = "", flow: bool = False) -> str:
    """Return the value on one row: plain or single-quoted if `style` asks and it can be, else double-quoted."""
    if not patterns.NEEDS_ESCAPE.search(value):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        if not style and _can_be_plain(value, flow):
            return value
    return patterns.NEEDS_ESCAPE.sub(_yaml_escape, double_quoted(value))


def write_name(value: str) -> str:
    """Return the value on one row, for a file that only sr reads: plain if it looks like a name, else as JSON."""
    if patterns.PLAIN_NAME.fullmatch(value) and value.lower() not in ("null", "true", "false"):
        return str(value)
    return patterns.NEEDS_ESCAPE.sub(_json_escape, double_quoted(value))


def _can_be_plain(value: str, flow: bool) -> bool:
    """Return whether every YAML reader, the game's included, would read the value unquoted as this text."""
    if not patterns.PLAIN_TEXT.fullmatch(value) or patterns.NOT_TEXT_TO_SOME_READER.fullmatch(value):
        return False
    return not (flow and patterns.FLOW_INDICATOR.search(value))


def _yaml_escape(char: re.Match[str]) -> str:
    return _SHORT_ESCAPES.get(char[0]) or f"\\u{ord(char[0]):04X}"


def _json_escape(char: re.Match[str]) -> str:
    return json.dumps(char[0])[1:-1]

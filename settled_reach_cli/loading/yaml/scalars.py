"""Writing a string as a YAML scalar."""

import json
import re

from settled_reach_cli.loading.yaml import elisions, patterns

_SHORT_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}


def double_quoted(words: str) -> str:
    """Return the words in double quotes, with quotes and backslashes escaped. Rows stay wrapped as they are."""
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def accidental_escape(text: str) -> re.Match[str] | None:
    """Return the first escape that YAML knows but a writer is unlikely to mean."""
    return next((each for each in patterns.ACCIDENTAL_ESCAPE.finditer(text) if each[1]), None)


def requoted(typed: str) -> str:
    """Return, in double quotes, what was typed between two. Meant escapes stay, and other backslashes become text."""
    has_stray = "\\" in patterns.MEANT_ESCAPE_OR_SIGN.findall(typed)

    def mended(found: re.Match[str]) -> str:
        sign = found[0]
        if sign == r"\'":
            return "'"
        # Beside a stray backslash, as in C:\Users\new, the n is likelier a letter.
        opens_word = sign in (r"\n", r"\t") and typed[found.end() : found.end() + 1].islower()
        return "\\" + sign if len(sign) == 1 or (has_stray and opens_word) else sign

    return f'"{patterns.MEANT_ESCAPE_OR_SIGN.sub(mended, typed)}"'


def ends_in_row_of_spaces(text: str) -> bool:
    """Return whether the last row is only spaces, with no line end. After a block of text, parsers differ over it."""
    return text.endswith(" ") and text.rstrip(" ").endswith("\n")


def write_scalar(value: str, style: str = "", flow: bool = False) -> str:
    """Return the value on one row: plain or single-quoted if `style` asks and it can be, else double-quoted."""
    if not patterns.NEEDS_ESCAPE.search(value):
        if style == "'" and not elisions.may_be_elided(value):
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
    if char[0] == "\r" and not char.string.startswith("\n", char.end()):
        return r"\u000D"  # a lone \r looks like a slip, as in left\right
    return _SHORT_ESCAPES.get(char[0]) or f"\\u{ord(char[0]):04X}"


def _json_escape(char: re.Match[str]) -> str:
    return json.dumps(char[0])[1:-1]

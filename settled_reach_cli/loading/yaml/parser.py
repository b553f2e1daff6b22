"""ruamel.yaml's C parser, made to read YAML 1.2.

It reads 1.1, in which some plain text is syntax. Those characters cross it in disguise, one for one,
so that every position holds.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from settled_reach_cli.loading.yaml import patterns

_SHIELDED = ":?\x85\u2028\u2029\\"
_ON = dict(zip(_SHIELDED, patterns.SHIELDS, strict=True))
_OFF = str.maketrans(patterns.SHIELDS, _SHIELDED)
_LONGEST_UNCHECKED = 2000  # characters
_QUESTION = re.compile(r"\?")
_SHIELDED_PAIR = re.compile(patterns.SURROGATE_ESCAPES.format(_ON["\\"]))


class YamlFault(Exception):
    """`context` is where the construct began that could not be finished, if the parser says."""

    def __init__(self, problem: str, offset: int, context: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.offset, self.context = problem, offset, context

    def moved(self, by: int) -> "YamlFault":
        return YamlFault(self.problem, self.offset + by, None if self.context is None else self.context + by)


def events(text: str) -> Iterator[Any]:
    """Yield the parser's events. Raises YamlFault."""
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    parser = _parser(text)
    try:
        yield from iter(parser.get_event, None)
    except MarkedYAMLError as error:
        context = error.context_mark.index if error.context_mark else None
        problem = f"{error.context or ''}: {error.problem}"
        raise YamlFault(problem, min(error.problem_mark.index, len(text)), context) from None
    except (YAMLError, UnicodeError) as error:
        raise YamlFault(str(error), 0) from None


def surely_parses(text: str) -> bool:
    """Return True only if `events` would raise nothing. It builds no events, so it is several times faster."""
    from ruamel.yaml.error import YAMLError

    # No limit on depth can stop it part way, and it does not decode the `%` escapes of a tag.
    if len(text) > _LONGEST_UNCHECKED or "%" in text:
        return False
    try:
        _parser(text).raw_parse()
    except (YAMLError, UnicodeError):
        return False
    return True


def _parser(text: str) -> Any:
    # With a last newline, so that a block of text reads the same whether or not the file has one.
    return _parser_class()(_shielded(text) + ("" if text.endswith("\n") else "\n"))


@cache
def _parser_class() -> Any:
    try:
        from ruamel.yaml import cyaml
    except ImportError:
        from settled_reach_cli.loading.yaml.pure_parser import PureParser

        return PureParser
    return cyaml.CParser  # type: ignore[attr-defined]


def unshielded(value: str, style: str) -> str:
    if style == '"' and _ON["\\"] in value:
        value = _SHIELDED_PAIR.sub(lambda pair: bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be"), value)
    return value.translate(_OFF)


def _shielded(text: str) -> str:
    if "?" in text:
        text = _QUESTION.sub(_question, text)
    text = patterns.COLON_IN_WORD.sub(_ON[":"], text)
    for char in "\x85\u2028\u2029":
        text = text.replace(char, _ON[char])
    if "\\" not in text:
        return text
    return patterns.SURROGATE_PAIR.sub(lambda pair: pair[0].replace("\\", _ON["\\"]) if pair[1] else pair[0], text)


def _question(match: re.Match[str]) -> str:
    """Return a `?`, shielded unless it is syntax, which it is only when it stands alone at the start of a value."""
    text, at = match.string, match.start()
    if text[at + 1 : at + 2] not in " \t\r\n,]}":
        return _ON["?"]
    before = text[max(0, at - 200) : at]
    opens = before.rstrip(" ")[-1:] in "\n[{," or (before[-1] == " " and before.rstrip(" ")[-1] in ":-?")
    return "?" if opens else _ON["?"]

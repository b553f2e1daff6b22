"""Why a piece of a file does not parse, in a writer's words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from settled_reach_cli.loading.schema.keys import ITEM_KEYS, TOP_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.parser import YamlFault
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.source import Span, row_end, row_start
from settled_reach_cli.model.wording import shown

_KNOWN = "|".join(sorted(ITEM_KEYS | TOP_KEYS))
_TIGHT_COLON = re.compile(r"(?:- +)*(\w+):(?=\S)(?!.*: )|(?:- +)*(" + _KNOWN + r"):(?=\S)")
_NO_COLON = re.compile(rf"(?:- +)*({_KNOWN})(?: *[;=：] *| +(?=[\[{{\"']|\S+$)|$)")
_ALIGN = "Line it up with the keys that it belongs with. If it is already right, one of those above it is not."
# What the parser says, what the writer is told, and whether the fault is where the construct began.
_WORDS = (
    ("quoted scalar: found unexpected", "This quote is never closed.", "Add the closing quote.", True),
    ("quoted scalar", "YAML cannot read this backslash escape.", r"Type \\ for a backslash.", False),
    ("flow sequence", "This `[` is not closed, or a comma is missing inside it.", "Write a list as [one, two].", True),
    ("flow mapping", "This `{` is not closed, or a comma is missing in it.", "Write {key: value, key: value}.", True),
    ("flow node", "A value is missing here.", "Remove the spare comma, or quote the value.", False),
    (
        "simple key",
        "This line is neither `key: value` nor part of the value above.",
        "If it is wrapped text, indent it further than its key. If it is a comment, start it with `#`.",
        True,
    ),
    ("values are not allowed", "YAML takes this colon for the end of a key.", "Quote the whole value.", False),
    (
        "entries are not allowed",
        "YAML takes this `-` for the start of a list.",
        "Give it a line of its own, or quote the value.",
        False,
    ),
    (
        "undefined alias",
        "A `*` starts a reference, and no `&` above has this name.",
        "Quote the value, or put the `&name` above it.",
        False,
    ),
    ("an alias", "A value cannot start with `*`, which YAML takes for a reference.", "Quote the value.", True),
    (
        "an anchor",
        "YAML takes `&` for a label, whose name is made of a-z, 0-9, `-` and `_`.",
        "Quote the value, or rename the label.",
        True,
    ),
    (
        "a tag",
        "A value cannot start with `!`, which YAML takes for a label.",
        "Quote the value, or remove the `!`.",
        True,
    ),
    ("tab character", "This line is indented with a tab.", "Indent it with spaces.", False),
    (
        "block scalar",
        "YAML takes this for the start of a block of text.",
        "Quote the value, or start it on the next line.",
        True,
    ),
    ("cannot start any token", "A value cannot start with this character.", "Quote the value.", False),
    ("as a key", "YAML reads these brackets as a key.", "Quote the value, or remove the spare brackets.", False),
    ("a merge of", "`<<` needs a mapping to merge.", "Write `<<: *name`, where `&name` marks a mapping above.", False),
    ("", "YAML cannot read the line from here on.", "Remove what is spare, or put the whole value in quotes.", False),
)


def explain_fault(path: str, text: str, fault: YamlFault, start: int, end: int) -> Problem:
    """Return the problem for a fault between `start` and `end`. The parser often notices it a row or two late."""
    _, message, cure, at_start = next(row for row in _WORDS if row[0] in fault.problem)
    at = fault.context if at_start and fault.context is not None else fault.offset
    if at >= end and "flow" in fault.problem:
        at = max(text.rfind("[", start, end), text.rfind("{", start, end))
        message, cure = f"This `{text[at]}` is not closed.", "Close it. If a `#` stands inside it, quote that value."
    at = max(start, min(at, start + len(text[start:end].rstrip()) - 1))
    stop = row_end(text, at)
    rows = list(patterns.ROW_BODY.finditer(text, start, stop))
    found = _unclosed_quote(path, rows) or next(_in_rows(path, text, rows, fault, at), None)
    return found or Problem("yaml-syntax", Span(path, at, max(at + 1, stop)), message, cure)


def _problem(path: str, start: int, end: int, message: str, cure: str, fix: Fix | None = None) -> Problem:
    return Problem("yaml-syntax", Span(path, start, end), message, cure, fix=fix)


def _unclosed_quote(path: str, rows: list[re.Match[str]]) -> Problem | None:
    for row, below in pairwise(rows):
        if (quote := patterns.UNCLOSED_QUOTE.match(row[1])) and patterns.KEY.match(below[1]):
            at = row.start(1) + quote.start(1 if quote[1] else 2)
            return _problem(path, at, row.end(), "This quote is never closed.", "Add the closing quote.")
    return None


def _in_rows(path: str, text: str, rows: list[re.Match[str]], fault: YamlFault, at: int) -> Iterator[Problem]:
    if not rows or not re.search("simple key|block|values are not|document start|an alias", fault.problem):
        return
    row = rows[-1]
    # A row that lacks its `: ` runs on into the next, and fails at that one's colon.
    for suspect in rows[-2:] if "values are not" in fault.problem else [row]:
        yield from _mistyped(path, suspect)
    keyed = patterns.KEY.match(row[1])
    if at > row.start(1) + (keyed.end() if keyed else 0) or "simple key" in fault.problem:
        if keyed and (inner := patterns.INNER_KEY.match(row[1][keyed.end() :])):
            start = row.start(1) + keyed.end()
            cure = f"Put `{inner[1]}:` on a line of its own, indented under `{keyed[1]}:`. If it is a value, quote it."
            yield _problem(path, start, row.end(), "Two keys cannot share a line.", cure)
    elif row[1].startswith("id:") and len(rows) == 1:
        cure = "Start it with `- id:`, in line with the other dashes."
        yield _problem(path, *row.span(1), "The `-` is missing before this `id:`.", cure)
    elif row[1].startswith("-"):
        if len(rows) == 2 and row_start(text, rows[0].start(1)) == rows[0].start(1):
            yield _problem(path, *row.span(1), "This list has no heading.", "Put one above it, such as `lines:`.")
        cure = "Line its `-` up with those of the other items, under a key that has nothing after its colon."
        yield _problem(path, *row.span(1), "This item does not line up with those around it.", cure)
    elif "scanning" not in fault.problem:
        what = shown(keyed[1]) if keyed else "This line"
        yield _problem(path, *row.span(1), f"{what} does not line up with the keys around it.", _ALIGN)


def _mistyped(path: str, row: re.Match[str]) -> Iterator[Problem]:
    start, body = row.start(1), row[1]
    if dash := patterns.FALSE_DASH.match(body):
        message = f"An item starts with a hyphen, not with `{dash[1]}`." if dash[1] else "A space is missing after `-`."
        yield _problem(path, start, start + 1, message, "Start the item with `- `, in line with the other dashes.")
    elif tight := _TIGHT_COLON.match(body):
        key, at = tight[1] or tight[2], start + tight.end()
        fix = Fix("Add the space", (Edit(at, at, " "),), safe=bool(re.fullmatch(_KNOWN, key)))
        yield _problem(
            path, at - len(key) - 1, at, f"A space is missing after `{key}:`.", f"Write `{key}: `, then the value.", fix
        )
    elif bare := _NO_COLON.match(body):
        at = start + bare.start(1)
        yield _problem(
            path, at, start + bare.end(1), f"The colon is missing after `{bare[1]}`.", f"Write `{bare[1]}:`."
        )

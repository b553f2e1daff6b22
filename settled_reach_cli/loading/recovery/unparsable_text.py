"""Prose that does not parse at all, for want of quotes."""

import re
from collections.abc import Iterator

from settled_reach_cli.loading.recovery.raw_text import BLANK, RawText, quoting, quoting_as, raw_text_after
from settled_reach_cli.loading.schema.keys import ITEM_KEYS, PROSE_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import OverLimit, Tree, compose
from settled_reach_cli.loading.yaml.parser import YamlFault
from settled_reach_cli.loading.yaml.scalars import is_surely_quoted, requoted, with_apostrophes
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, Problem, apply_edits
from settled_reach_cli.model.source import row_start

_KEY = re.compile(rf"""(?<![^\s{{,])(["']?)({"|".join(PROSE_KEYS)})\1[ \t]*:(?=\s|$)""")
_LOOK_BACK = 2000


def paired_quotes(text: str, tree: Tree) -> Iterator[YamlFault]:
    """Yield a fault where two unclosed quotes pair up, and parse as one long value with keys inside it."""
    for node in tree.wrapped_quotes:
        lead = patterns.BEFORE_FIRST_KEY.match(text, row_start(text, node.start))
        column = len(lead[0]) if lead else 0
        rows = patterns.KEY_ON_NEXT_ROW.findall(text, node.start, node.end)
        if any(key in ITEM_KEYS and len(indent) <= column for indent, key in rows):
            yield YamlFault("quoted scalar: found unexpected key", node.start, node.start)


def _holds_a_key(raw: str) -> bool:
    return any(key in ITEM_KEYS for _, key in patterns.KEY_ON_NEXT_ROW.findall(raw))


def mend_prose(path: str, text: str, limits: Limits) -> tuple[str, list[Problem]]:
    """Return the text with stand-ins of the same length for the prose that does not parse, and a problem for each."""
    problems, stand_ins, passed = [], [], 0
    aliases = {"*" + name for name in patterns.ANCHOR_BEFORE_VALUE.findall(text)}
    for match in _KEY.finditer(text):
        before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
        flow = _is_in_braces(before)
        if match.start() < passed or not (flow or patterns.BEFORE_FIRST_KEY.fullmatch(before.rpartition("\n")[2])):
            continue
        prose = raw_text_after(text, match[2], match.start(), match.end() - 1, flow)
        passed = prose.end if prose.raw else passed
        if not prose.raw or prose.raw.partition(" #")[0].strip() in aliases or _parses(text, match, prose, limits):
            continue
        if problem := _explain(path, prose):
            problems.append(problem)
            stand_ins.append(Edit(prose.start, prose.end, re.sub(r"[^ \r\n]", "x", prose.raw)))
    return apply_edits(text, stand_ins), problems


def _is_in_braces(before: str) -> bool:
    if not before.rstrip(BLANK).endswith(("{", ",")) or before.rpartition("\n")[2].lstrip().startswith("#"):
        return False
    depth = 0
    for brace in reversed(re.findall("[{}]", before)):
        depth += 1 if brace == "{" else -1
        if depth > 0:
            return True
    return False


def _parses(text: str, key: re.Match[str], prose: RawText, limits: Limits) -> bool:
    if patterns.SIMPLE_SCALAR.fullmatch(prose.raw):
        return True
    quoted = patterns.QUOTED.match(text, prose.start, prose.end + _LOOK_BACK)
    if quoted and quoted.end() > prose.end:
        # The quote closes further on: either wrapped to the margin, or swallowing the keys below.
        rest = text[prose.end : quoted.end()]
        return "\n" in rest and not prose.flow and not patterns.KEY_OR_DASH_ON_NEXT_ROW.search(rest)
    value = text[key.end() : prose.end]
    column = 0 if prose.flow else key.start() - row_start(text, key.start())
    try:
        tree = compose(f"{{k:{value}\n}}" if prose.flow else f"{' ' * column}k:{value}", limits, len(text))
    except YamlFault:
        return False
    except OverLimit:
        return True  # the whole file will say so
    # In braces, a `#` takes the rest of the row with it, the closing brace too.
    has_comment = prose.flow and not quoted and re.search(r"\s#", value)
    return not tree.faults and not (has_comment and patterns.COMMA_OR_BRACE.match(text, prose.end))


def _explain(path: str, prose: RawText) -> Problem | None:
    first, noun = prose.raw[0], prose.noun
    if _holds_a_key(prose.raw) or patterns.BLOCK_HEADER_ROW.match(prose.raw):
        return None  # an indentation mistake, which quotes would only hide
    if first in "\"'":
        return _bad_quotes(path, prose)
    if patterns.INDICATOR_FIRST.match(prose.raw):
        message = f"YAML gives a {first} at the start of a value its own meaning, so it cannot read this {noun}."
        return quoting(path, prose, message, safe=True)
    sign = "punctuation"
    if patterns.KEY_COLON.search(prose.raw):
        sign = "colon"
    elif "#" in prose.raw:
        sign = "#"
    return quoting(path, prose, f"YAML gives the {sign} in this {noun} its own meaning, and cannot read it.", True)


def _bad_quotes(path: str, prose: RawText) -> Problem:
    raw, noun = prose.raw, prose.noun
    quote = raw[0]
    closed = patterns.QUOTED.match(raw)
    if closed is None:
        message = f"The quote that opens this {noun} is never closed."
        if quote == '"':
            return quoting_as(path, prose, message, requoted(raw[1:].removesuffix("”")), safe=False)
        # 'Tis late. An apostrophe is likelier a part of the words than a double quote is.
        return quoting(path, prose, message, safe=False)
    rest = raw[closed.end() :]
    if quote == '"' and "\\" in closed[0] and rest.lstrip(BLANK)[:1] in "#":
        message = f"A backslash in this {noun} starts an escape that YAML does not know."
        return quoting_as(path, prose._replace(raw=closed[0]), message, requoted(closed[0][1:-1]), safe=False)
    message = f"YAML ends this {noun} at the second {quote}, and cannot read what follows."
    if not re.search(r"\w", rest):
        return quoting(path, prose, message, safe=False)  # "Fine", may be only a spare comma
    uncommented = patterns.COMMENT_AFTER_QUOTE.sub("", raw)
    if uncommented.endswith(quote):
        enclosed = prose._replace(raw=uncommented, ends_clearly=prose.ends_clearly and uncommented == raw)
        is_nested = closed[0][-2] in BLANK  # "He said "go" to me", rather than "Go," he said, "now"
        if quote == "'":
            return _in_single_quotes(path, enclosed, message, is_nested)
        return quoting_as(path, enclosed, message, requoted(uncommented[1:-1] if is_nested else uncommented), False)
    if quote == '"' and "\\" in raw:
        return quoting_as(path, prose, message, requoted(raw), safe=False)
    is_plain = raw.count('"') % 2 == 0 and "\\" not in raw and "''" not in raw
    return quoting(path, prose, message, safe=is_plain and (quote == '"' or not rest[0].isalnum()))


def _in_single_quotes(path: str, prose: RawText, message: str, is_nested: bool) -> Problem:
    """Return the problem for prose with a ' at each end, and more between."""
    typed = prose.raw[1:-1]
    words = re.sub(r"\\'|''", "'", typed)
    only_within_words = not re.search(r"(?<!\w)'|'(?!\w)", words)
    if not (only_within_words or is_nested or words != typed):
        return quoting(path, prose, message, safe=False)
    has_one_reading = only_within_words and words == typed and is_surely_quoted(words)  # 'It's late'
    return quoting(path, prose, message, has_one_reading, with_apostrophes(words))

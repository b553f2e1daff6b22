"""Prose that YAML cannot parse, or reads as something other than what was typed, and the fix that quotes it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.loading.schema import ITEM_KEYS, PROSE_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node, OverLimit, Tree, YamlFault, compose
from settled_reach_cli.loading.yaml.scalars import (
    accidental_escape,
    double_quoted,
    is_surely_elided,
    is_surely_quoted,
    may_be_elided,
    requoted,
    with_apostrophes,
)
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, Fix, Problem, apply_edits
from settled_reach_cli.model.source import DAMAGE, Span, column_of, row_end, row_start
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import shown

_BLANK = " \t\r\n"  # not str.strip's: a no-break space is text
_FINISHED = re.compile(r"""(?:[.!?…—。！？]|--)["'”’»)\]*]{0,4}$|["”»)\]」]$""")
_MAYBE_KEY = re.compile(rf"(?i:\b(?:{'|'.join(ITEM_KEYS)}))[\"']?:|\n[ \t]*(?:- |\w+:)")
_REMARK = re.compile(r"#\s*(?:[A-Z]{3,}\b|[\w ]{1,20}:|#|@)")  # TODO, or `Ada: too long.`
_FARTHEST = 5000  # characters searched for the end of a value in braces
_KEY = re.compile(rf"""(?<![^\s{{,])(["']?)({"|".join(PROSE_KEYS)})\1[ \t]*:(?=\s|$)""")
_LOOK_BACK = 2000
_DIRECTIVE = re.compile(r"#\s*(?:sr:|yamllint )")


class RawText(NamedTuple):
    key: str
    start: int
    raw: str  # wrapped rows and all
    flow: bool
    ends_clearly: bool = True

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def noun(self) -> str:
        return "note" if self.key == "notes" else self.key


def misread(path: str, text: str, tree: Tree, key: Node, value: Node) -> Problem | None:
    """Return a problem if YAML reads the prose under `key` as something other than what was typed."""
    colon = patterns.COLON.match(text, key.end)
    is_labelled = value.has_strange_tag or bool(value.anchor and not value.style)
    if value.style in ("'", '"') and not is_labelled:
        typed = RawText(key.text or "", value.start, text[value.start : value.end], key.flow)
        return _misread_quotes(path, typed)
    if not colon or value.start in tree.aliased or (value.style and not is_labelled):
        return None
    prose = _raw_text_after(text, key.text or "", key.start, colon.end() - 1, key.flow)
    if not prose.raw or value.end > prose.end + 1:
        return None
    if is_labelled:
        label = shown(prose.raw.split()[0])
        message = f"YAML takes {label} for a label, and drops it from the {prose.noun}."
        return _quoting(path, prose, message, safe=not value.is_block_text)
    if value.text is None:
        kind = "list" if value.items is not None else "mapping"
        message = f"YAML reads this {prose.noun} as a {kind}, not as words."
        is_one_phrase = "\n" not in prose.raw and not re.search(r"""^[\[{] *["']|^- |^..$""", prose.raw)
        return _quoting(path, prose, message, safe=is_one_phrase)
    if value.text and value.start > prose.start and _is_tight(prose.raw):
        return _cut_at_hash(path, prose, value.text, prose.raw, safe=False)
    lost = text[max(value.end, prose.start) : prose.end].strip(_BLANK)
    if patterns.LAST_COMMA.fullmatch(lost):
        return None
    if lost.startswith(","):
        message = f"Inside braces, a comma ends the {prose.noun}: YAML keeps only {shown(value.text)}."
        return _quoting(path, prose, message, safe=True)
    if lost.startswith("#") and not _DIRECTIVE.match(lost):
        return _commented(path, prose, value.text, lost)
    return None


def _is_tight(comment: str) -> bool:
    """Return whether a comment looks like `#4`, rather than `# a note`."""
    return comment.startswith("#") and comment[1:2] not in _BLANK + "#" and not _DIRECTIVE.match(comment)


def _commented(path: str, prose: RawText, kept: str, lost: str) -> Problem | None:
    finished = _is_finished(kept)
    if _is_tight(lost):
        return _cut_at_hash(path, prose, kept, lost, safe=True) if prose.key == "text" or not finished else None
    is_comment = finished and not _reads_as_prose(prose.raw, len(prose.raw) - len(lost))
    if not kept or is_comment or prose.key != "text":
        return None
    message = f"The text ends at {shown(kept[-40:])}, since YAML takes the rest for a comment."
    cure = f'If it is a comment, quote the text before it: "{kept[:80]}". If not, quote all of it.'
    return _quoting(path, prose, message, safe=False)._replace(severity=Severity.WARNING, help=cure)


def _cut_at_hash(path: str, prose: RawText, kept: str, lost: str, safe: bool) -> Problem:
    left = f"keeps only {shown(kept)}" if kept else "keeps nothing"
    return _quoting(path, prose, f"YAML takes {shown(lost.splitlines()[0])} for a comment, and {left}.", safe)


def _misread_quotes(path: str, prose: RawText) -> Problem | None:
    """Return a problem if a quoted value, which is all of `prose`, loses something that was typed."""
    if not patterns.QUOTED.fullmatch(prose.raw):
        return None
    return _apostrophes(path, prose) if prose.raw[0] == "'" else _backslash(path, prose)


def _apostrophes(path: str, prose: RawText) -> Problem | None:
    words = prose.raw[1:-1]
    if not may_be_elided(words):
        return None
    message = f"YAML takes the ' at each end of this {prose.noun} for a quote, and drops both."
    problem = _quoting(path, prose, message, False, with_apostrophes(words))
    if is_surely_elided(words):
        return problem
    cure = f"{problem.help} If neither is an apostrophe, put double quotes in their place."
    return problem._replace(severity=Severity.WARNING, help=cure)


def _backslash(path: str, prose: RawText) -> Problem | None:
    escape = accidental_escape(prose.raw)
    if not escape:
        return None
    message = f"In double quotes, YAML reads `{escape[0]}` as one invisible character, not as what was typed."
    problem = _quoting_as(path, prose, message, requoted(prose.raw[1:-1]), safe=False)
    following = prose.raw[escape.end()]
    if escape[1] not in "r " and (following.isalnum() or following == "["):
        return problem
    return problem._replace(severity=Severity.WARNING)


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
        prose = _raw_text_after(text, match[2], match.start(), match.end() - 1, flow)
        passed = prose.end if prose.raw else passed
        if not prose.raw or prose.raw.partition(" #")[0].strip() in aliases or _parses(text, match, prose, limits):
            continue
        if problem := _explain(path, prose):
            problems.append(problem)
            stand_ins.append(Edit(prose.start, prose.end, re.sub(r"[^ \r\n]", "x", prose.raw)))
    return apply_edits(text, stand_ins), problems


def _is_in_braces(before: str) -> bool:
    if not before.rstrip(_BLANK).endswith(("{", ",")) or before.rpartition("\n")[2].lstrip().startswith("#"):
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
    column = 0 if prose.flow else column_of(text, key.start())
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
        return _quoting(path, prose, message, safe=True)
    sign = "punctuation"
    if patterns.KEY_COLON.search(prose.raw):
        sign = "colon"
    elif "#" in prose.raw:
        sign = "#"
    return _quoting(path, prose, f"YAML gives the {sign} in this {noun} its own meaning, and cannot read it.", True)


def _bad_quotes(path: str, prose: RawText) -> Problem:
    raw, noun = prose.raw, prose.noun
    quote = raw[0]
    closed = patterns.QUOTED.match(raw)
    if closed is None:
        message = f"The quote that opens this {noun} is never closed."
        if quote == '"':
            return _quoting_as(path, prose, message, requoted(raw[1:].removesuffix("”")), safe=False)
        # 'Tis late. An apostrophe is likelier a part of the words than a double quote is.
        return _quoting(path, prose, message, safe=False)
    rest = raw[closed.end() :]
    if quote == '"' and "\\" in closed[0] and rest.lstrip(_BLANK)[:1] in "#":
        message = f"A backslash in this {noun} starts an escape that YAML does not know."
        return _quoting_as(path, prose._replace(raw=closed[0]), message, requoted(closed[0][1:-1]), safe=False)
    message = f"YAML ends this {noun} at the second {quote}, and cannot read what follows."
    if not re.search(r"\w", rest):
        return _quoting(path, prose, message, safe=False)  # "Fine", may be only a spare comma
    uncommented = patterns.COMMENT_AFTER_QUOTE.sub("", raw)
    if uncommented.endswith(quote):
        enclosed = prose._replace(raw=uncommented, ends_clearly=prose.ends_clearly and uncommented == raw)
        is_nested = closed[0][-2] in _BLANK  # "He said "go" to me", rather than "Go," he said, "now"
        if quote == "'":
            return _in_single_quotes(path, enclosed, message, is_nested)
        return _quoting_as(path, enclosed, message, requoted(uncommented[1:-1] if is_nested else uncommented), False)
    if quote == '"' and "\\" in raw:
        return _quoting_as(path, prose, message, requoted(raw), safe=False)
    is_plain = raw.count('"') % 2 == 0 and "\\" not in raw and "''" not in raw
    return _quoting(path, prose, message, safe=is_plain and (quote == '"' or not rest[0].isalnum()))


def _in_single_quotes(path: str, prose: RawText, message: str, is_nested: bool) -> Problem:
    """Return the problem for prose with a ' at each end, and more between."""
    typed = prose.raw[1:-1]
    words = re.sub(r"\\'|''", "'", typed)
    only_within_words = not re.search(r"(?<!\w)'|'(?!\w)", words)
    if not (only_within_words or is_nested or words != typed):
        return _quoting(path, prose, message, safe=False)
    has_one_reading = only_within_words and words == typed and is_surely_quoted(words)  # 'It's late'
    return _quoting(path, prose, message, has_one_reading, with_apostrophes(words))


def _is_finished(words: str) -> bool:
    return bool(_FINISHED.search(words.rstrip(_BLANK)[-8:]))


def _reads_as_prose(raw: str, at: int) -> bool:
    """Return whether the `#` at `at` and what follows go on with the speech, as in `Which table? # 6, I think.`"""
    rest = raw[at:].partition("\n")[0].rstrip(_BLANK)
    if _REMARK.match(rest) or not rest.endswith((".", "!", "?", "…")):
        return False
    is_set_apart = raw[max(0, at - 2) : at].isspace()  # by two spaces, or on a row of its own
    return not is_set_apart or bool(re.match(r"# \d+(?![\w/-]|\.\d)", rest))


def _raw_text_after(text: str, key: str, key_start: int, colon: int, flow: bool) -> RawText:
    """Return the value that follows a key's colon, as the writer typed it."""
    gap = patterns.WHITESPACE.match(text, colon + 1)
    start = gap.end() if gap else colon + 1
    if flow:
        return _in_braces(text, key, start)
    end = _block_end(text, colon, column_of(text, key_start))
    return RawText(key, start, text[start:end].rstrip(_BLANK), flow)


def _block_end(text: str, colon: int, column: int) -> int:
    """Return where a value ends: it goes on while its rows are indented further than its key."""
    end = at = row_end(text, colon)
    while (row := patterns.NEXT_ROW.match(text, at)) and (len(row[1]) > column or not row[2].strip(_BLANK)):
        at = row.end()
        end = at if row[2].strip(_BLANK) else end
    return end


def _in_braces(text: str, key: str, start: int) -> RawText:
    """Return a value in braces: it goes on to the next key, or to the brace that closes its mapping."""
    quoted = patterns.QUOTED.match(text, start, start + _FARTHEST)
    after = quoted.end() if quoted and "\n" not in quoted[0] else start
    stops = (
        each for each in patterns.FLOW_VALUE_STOP.finditer(text, after, after + _FARTHEST) if not each["placeholder"]
    )
    stop = next(stops, None)
    raw = text[start : stop.start() if stop else after + _FARTHEST].rstrip(_BLANK)
    if stop and (stop["key"] or (stop["brace"] and not raw.endswith(","))):
        return RawText(key, start, raw, flow=True)
    return RawText(key, start, raw.removesuffix(",").rstrip(_BLANK), flow=True, ends_clearly=False)


def _quoting(path: str, prose: RawText, message: str, safe: bool, inner: str | None = None) -> Problem:
    """Return the problem, with a fix that quotes the prose.

    `inner` is what to quote, if not all that was typed. The fix is safe only if `safe` and the value's end is clear.
    """
    raw = prose.raw
    doubtful = [at for at in _hashes(raw) if not _is_in_the_words(raw, at)]
    if inner is None:
        # What follows a finished sentence and ` # ` is likeliest a comment, and stays one.
        cut = next((at for at in doubtful if _opens_comment(raw, at)), None)
        raw = inner = raw if cut is None or prose.flow else raw[:cut].rstrip(_BLANK)
    return _quoting_as(path, prose._replace(raw=raw), message, double_quoted(inner), safe and not doubtful)


def _quoting_as(path: str, prose: RawText, message: str, quoted: str, safe: bool) -> Problem:
    """Return the problem, with a fix that puts `quoted` in place of the prose."""
    raw = prose.raw
    is_unclear = _MAYBE_KEY.search(raw) or not prose.ends_clearly or (prose.flow and _is_unclear_in_braces(raw))
    safe = safe and not is_unclear
    span = Span(path, prose.start, prose.start + len(raw))
    example = " ".join(quoted[:200].split())
    example = example if len(quoted) <= 90 else example[:86] + '..."'
    fix = None
    if DAMAGE not in raw and quoted[1:-1].strip(_BLANK):
        fix = Fix("Quote the text", (Edit(span.start, span.end, quoted),), safe)
    return Problem("text-misread", span, message, f"Quote the whole {prose.noun}: {prose.key}: {example}", fix=fix)


def _hashes(raw: str) -> list[int]:
    return [match.end() - 1 for match in patterns.COMMENT_START.finditer(raw, 0, _FARTHEST * 20)]


def _opens_comment(raw: str, at: int) -> bool:
    return _is_finished(raw[:at]) and raw[at + 1 : at + 2] in _BLANK and not _reads_as_prose(raw, at)


def _is_in_the_words(raw: str, at: int) -> bool:
    """Return whether a `#` is part of the prose, as in `bay #4`: in mid-sentence, with no space after it."""
    before = raw[max(0, at - 200) : at]
    opens_row = before.rstrip(" \t").endswith("\n")
    return raw[at + 1 : at + 2] not in _BLANK + "#" and not _is_finished(before) and not opens_row


def _is_unclear_in_braces(raw: str) -> bool:
    """Return whether the value may have taken in a key, or the brace that closes its mapping."""
    after_comma = raw.partition(",")[2]
    ends_in_key = bool(after_comma) and any(part.strip(_BLANK) in ITEM_KEYS for part in after_comma.split(","))
    return ":" in after_comma or ends_in_key or bool(re.search("[{}]", re.sub(patterns.PLACEHOLDER, "", raw)))

"""A prose value as the writer typed it, whatever YAML makes of it, and the fix that quotes it."""

import re
from typing import NamedTuple

from settled_reach_cli.loading.schema.keys import ITEM_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.scalars import double_quoted
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.source import DAMAGE, Span, row_end, row_start

BLANK = " \t\r\n"  # not str.strip's: a no-break space is text
_FINISHED = re.compile(r"""(?:[.!?…—。！？]|--)["'”’»)\]*]{0,4}$|["”»)\]」]$""")
_MAYBE_KEY = re.compile(rf"(?i:\b(?:{'|'.join(ITEM_KEYS)}))[\"']?:|\n[ \t]*(?:- |\w+:)")
_REMARK = re.compile(r"#\s*(?:[A-Z]{3,}\b|[\w ]{1,20}:|#|@)")  # TODO, or `Ada: too long.`
_FARTHEST = 5000  # characters searched for the end of a value in braces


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


def is_finished(words: str) -> bool:
    return bool(_FINISHED.search(words.rstrip(BLANK)[-8:]))


def reads_as_prose(raw: str, at: int) -> bool:
    """Return whether the `#` at `at` and what follows go on with the speech, as in `Which table? # 6, I think.`"""
    rest = raw[at:].partition("\n")[0].rstrip(BLANK)
    if _REMARK.match(rest) or not rest.endswith((".", "!", "?", "…")):
        return False
    is_set_apart = raw[max(0, at - 2) : at].isspace()  # by two spaces, or on a row of its own
    return not is_set_apart or bool(re.match(r"# \d+(?![\w/-]|\.\d)", rest))


def raw_text_after(text: str, key: str, key_start: int, colon: int, flow: bool) -> RawText:
    """Return the value that follows a key's colon, as the writer typed it."""
    gap = patterns.WHITESPACE.match(text, colon + 1)
    start = gap.end() if gap else colon + 1
    if flow:
        return _in_braces(text, key, start)
    end = _block_end(text, colon, key_start - row_start(text, key_start))
    return RawText(key, start, text[start:end].rstrip(BLANK), flow)


def _block_end(text: str, colon: int, column: int) -> int:
    """Return where a value ends: it goes on while its rows are indented further than its key."""
    end = at = row_end(text, colon)
    while (row := patterns.NEXT_ROW.match(text, at)) and (len(row[1]) > column or not row[2].strip(BLANK)):
        at = row.end()
        end = at if row[2].strip(BLANK) else end
    return end


def _in_braces(text: str, key: str, start: int) -> RawText:
    """Return a value in braces: it goes on to the next key, or to the brace that closes its mapping."""
    quoted = patterns.QUOTED.match(text, start, start + _FARTHEST)
    after = quoted.end() if quoted and "\n" not in quoted[0] else start
    stops = (
        each for each in patterns.FLOW_VALUE_STOP.finditer(text, after, after + _FARTHEST) if not each["placeholder"]
    )
    stop = next(stops, None)
    raw = text[start : stop.start() if stop else after + _FARTHEST].rstrip(BLANK)
    if stop and (stop["key"] or (stop["brace"] and not raw.endswith(","))):
        return RawText(key, start, raw, flow=True)
    return RawText(key, start, raw.removesuffix(",").rstrip(BLANK), flow=True, ends_clearly=False)


def quoting(path: str, prose: RawText, message: str, safe: bool, inner: str | None = None) -> Problem:
    """Return the problem, with a fix that quotes the prose.

    `inner` is what to quote, if not all that was typed. The fix is safe only if `safe` and the value's end is clear.
    """
    raw = prose.raw
    doubtful = [at for at in _hashes(raw) if not _is_in_the_words(raw, at)]
    if inner is None:
        # What follows a finished sentence and ` # ` is likeliest a comment, and stays one.
        cut = next((at for at in doubtful if _opens_comment(raw, at)), None)
        raw = inner = raw if cut is None or prose.flow else raw[:cut].rstrip(BLANK)
    return quoting_as(path, prose._replace(raw=raw), message, double_quoted(inner), safe and not doubtful)


def quoting_as(path: str, prose: RawText, message: str, quoted: str, safe: bool) -> Problem:
    """Return the problem, with a fix that puts `quoted` in place of the prose."""
    raw = prose.raw
    is_unclear = _MAYBE_KEY.search(raw) or not prose.ends_clearly or (prose.flow and _is_unclear_in_braces(raw))
    safe = safe and not is_unclear
    span = Span(path, prose.start, prose.start + len(raw))
    example = " ".join(quoted[:200].split())
    example = example if len(quoted) <= 90 else example[:86] + '..."'
    fix = None
    if DAMAGE not in raw and quoted[1:-1].strip(BLANK):
        fix = Fix("Quote the text", (Edit(span.start, span.end, quoted),), safe)
    return Problem("text-misread", span, message, f"Quote the whole {prose.noun}: {prose.key}: {example}", fix=fix)


def _hashes(raw: str) -> list[int]:
    return [match.end() - 1 for match in patterns.COMMENT_START.finditer(raw, 0, _FARTHEST * 20)]


def _opens_comment(raw: str, at: int) -> bool:
    return is_finished(raw[:at]) and raw[at + 1 : at + 2] in BLANK and not reads_as_prose(raw, at)


def _is_in_the_words(raw: str, at: int) -> bool:
    """Return whether a `#` is part of the prose, as in `bay #4`: in mid-sentence, with no space after it."""
    before = raw[max(0, at - 200) : at]
    opens_row = before.rstrip(" \t").endswith("\n")
    return raw[at + 1 : at + 2] not in BLANK + "#" and not is_finished(before) and not opens_row


def _is_unclear_in_braces(raw: str) -> bool:
    """Return whether the value may have taken in a key, or the brace that closes its mapping."""
    after_comma = raw.partition(",")[2]
    ends_in_key = bool(after_comma) and any(part.strip(BLANK) in ITEM_KEYS for part in after_comma.split(","))
    return ":" in after_comma or ends_in_key or bool(re.search("[{}]", re.sub(patterns.PLACEHOLDER, "", raw)))

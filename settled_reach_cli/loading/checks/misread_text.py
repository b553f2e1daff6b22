"""Prose that parses, but as something other than what was typed."""

import re

from settled_reach_cli.loading.recovery.raw_text import (
    BLANK,
    RawText,
    is_finished,
    quoting,
    quoting_as,
    raw_text_after,
    reads_as_prose,
)
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node, Tree
from settled_reach_cli.loading.yaml.scalars import (
    CLIPPED,
    accidental_escape,
    is_surely_elided,
    may_be_elided,
    requoted,
    with_apostrophes,
)
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import shown

_DIRECTIVE = re.compile(r"#\s*(?:sr:|yamllint )")
_SUSPECT = re.compile(rf" '(?=(?i:{CLIPPED})\b|[^']*+(?<=in|IN))([^']*+)'(?!')")


def misread(path: str, text: str, tree: Tree, key: Node, value: Node) -> Problem | None:
    """Return a problem if YAML reads the prose under `key` as something other than what was typed."""
    colon = patterns.COLON.match(text, key.end)
    is_labelled = value.has_strange_tag or bool(value.anchor and not value.style)
    if value.style in ("'", '"') and not is_labelled:
        typed = RawText(key.text or "", value.start, text[value.start : value.end], key.flow)
        return misread_quotes(path, typed)
    if not colon or value.start in tree.aliased or (value.style and not is_labelled):
        return None
    prose = raw_text_after(text, key.text or "", key.start, colon.end() - 1, key.flow)
    if not prose.raw or value.end > prose.end + 1:
        return None
    if is_labelled:
        label = shown(prose.raw.split()[0])
        message = f"YAML takes {label} for a label, and drops it from the {prose.noun}."
        return quoting(path, prose, message, safe=value.style not in ("|", ">"))
    if value.text is None:
        kind = "list" if value.items is not None else "mapping"
        message = f"YAML reads this {prose.noun} as a {kind}, not as words."
        is_one_phrase = "\n" not in prose.raw and not re.search(r"""^[\[{] *["']|^- |^..$""", prose.raw)
        return quoting(path, prose, message, safe=is_one_phrase)
    if value.text and value.start > prose.start and _is_tight(prose.raw):
        return _cut_at_hash(path, prose, value.text, prose.raw, safe=False)
    lost = text[max(value.end, prose.start) : prose.end].strip(BLANK)
    if patterns.LAST_COMMA.fullmatch(lost):
        return None
    if lost.startswith(","):
        message = f"Inside braces, a comma ends the {prose.noun}: YAML keeps only {shown(value.text)}."
        return quoting(path, prose, message, safe=True)
    if lost.startswith("#") and not _DIRECTIVE.match(lost):
        return _commented(path, prose, value.text, lost)
    return None


def _is_tight(comment: str) -> bool:
    """Return whether a comment looks like `#4`, rather than `# a note`."""
    return comment.startswith("#") and comment[1:2] not in BLANK + "#" and not _DIRECTIVE.match(comment)


def _commented(path: str, prose: RawText, kept: str, lost: str) -> Problem | None:
    finished = is_finished(kept)
    if _is_tight(lost):
        return _cut_at_hash(path, prose, kept, lost, safe=True) if prose.key == "text" or not finished else None
    is_comment = finished and not reads_as_prose(prose.raw, len(prose.raw) - len(lost))
    if not kept or is_comment or prose.key != "text":
        return None
    message = f"The text ends at {shown(kept[-40:])}, since YAML takes the rest for a comment."
    cure = f'If it is a comment, quote the text before it: "{kept[:80]}". If not, quote all of it.'
    return quoting(path, prose, message, safe=False)._replace(severity=Severity.WARNING, help=cure)


def _cut_at_hash(path: str, prose: RawText, kept: str, lost: str, safe: bool) -> Problem:
    left = f"keeps only {shown(kept)}" if kept else "keeps nothing"
    return quoting(path, prose, f"YAML takes {shown(lost.splitlines()[0])} for a comment, and {left}.", safe)


def may_misread_quotes(text: str) -> bool:
    """Return whether a file may hold something that `misread_quotes` reports. It is quick, and errs towards yes."""
    if "\\" in text and accidental_escape(text):
        return True
    at = text.find(" '") if "'" in text else -1
    while at >= 0 and (found := _SUSPECT.search(text, at)):
        if not text[found.start() - 1].isalnum() and may_be_elided(found[1]):
            return True
        at = found.start() + 1
    return False


def misread_quotes(path: str, prose: RawText) -> Problem | None:
    """Return a problem if a quoted value, which is all of `prose`, loses something that was typed."""
    if not patterns.QUOTED.fullmatch(prose.raw):
        return None
    return _apostrophes(path, prose) if prose.raw[0] == "'" else _backslash(path, prose)


def _apostrophes(path: str, prose: RawText) -> Problem | None:
    words = prose.raw[1:-1]
    if not may_be_elided(words):
        return None
    message = f"YAML takes the ' at each end of this {prose.noun} for a quote, and drops both."
    problem = quoting(path, prose, message, False, with_apostrophes(words))
    if is_surely_elided(words):
        return problem
    cure = f"{problem.help} If neither is an apostrophe, put double quotes in their place."
    return problem._replace(severity=Severity.WARNING, help=cure)


def _backslash(path: str, prose: RawText) -> Problem | None:
    escape = accidental_escape(prose.raw)
    if not escape:
        return None
    message = f"In double quotes, YAML reads `{escape[0]}` as one invisible character, not as what was typed."
    problem = quoting_as(path, prose, message, requoted(prose.raw[1:-1]), safe=False)
    following = prose.raw[escape.end()]
    if escape[1] not in "r " and (following.isalnum() or following == "["):
        return problem
    return problem._replace(severity=Severity.WARNING)

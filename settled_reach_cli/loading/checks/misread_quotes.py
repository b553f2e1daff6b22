"""Quoted prose that parses, but loses its apostrophes or a backslash."""

import re

from settled_reach_cli.loading.recovery.raw_text import RawText, quoting, quoting_as
from settled_reach_cli.loading.yaml import elisions, patterns
from settled_reach_cli.loading.yaml.scalars import accidental_escape, requoted
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity

_SUSPECT = re.compile(rf" '(?=(?i:{elisions.CLIPPED})\b|[^']*+(?<=in|IN))([^']*+)'(?!')")


def may_misread_quotes(text: str) -> bool:
    """Return whether a file may hold something that `misread_quotes` reports. It is quick, and errs towards yes."""
    if "\\" in text and accidental_escape(text):
        return True
    at = text.find(" '") if "'" in text else -1
    while at >= 0 and (found := _SUSPECT.search(text, at)):
        if not text[found.start() - 1].isalnum() and elisions.may_be_elided(found[1]):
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
    if not elisions.may_be_elided(words):
        return None
    message = f"YAML takes the ' at each end of this {prose.noun} for a quote, and drops both."
    problem = quoting(path, prose, message, False, elisions.with_apostrophes(words))
    if elisions.is_surely_elided(words):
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

"""Telling a script that was typed over, as by a translator, from one that was edited."""

import re
from collections.abc import Iterable

from rapidfuzz.fuzz import ratio

from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.model.prose import without_markup
from settled_reach_cli.sheets.comparing import Change
from settled_reach_cli.sheets.table import Row

_FEWEST_ROWS = 3  # an editor may well rewrite two lines of three
_RESPELT = 70  # per cent of letters in common. A line and its translation seldom have so many


def replaced_rows(changes: Iterable[Change], rows: int) -> list[Row]:
    """Return the rows whose text is replaced wholesale, if they are most of the sheet's."""
    found = [each.row for each in changes if each.field == "text" and _is_replaced(each.old or "", each.new or "")]
    return found if len(found) >= _FEWEST_ROWS and 2 * len(found) > rows else []


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"\{\w+\}", " ", without_markup(text)).casefold())


def _is_replaced(old: str, new: str) -> bool:
    """A line that is cut short, added to, respelt or written for the first time is not."""
    before, after = _words(old), _words(new)
    shorter, longer = sorted(({*before}, {*after}), key=len)
    keeps_words = 2 * len(shorter & longer) >= len(shorter)
    return not (is_unwritten(old) or keeps_words or ratio(" ".join(before), " ".join(after)) >= _RESPELT)

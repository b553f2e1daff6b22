"""What a scenario file's text shows without being parsed."""

import re
from collections.abc import Iterable

# Such as `scenario:`, `"steps":` or the misspelt `Scenaro:`, at or near the margin.
_SCENARIO_KEY = re.compile(r"""^[ {]{0,2}["']?(scen\w*|steps?)["']?\s*:""", re.I | re.M)
# A row that is blank, indented or a list's item, such as `- talk: ada`.
_INNER_ROW = re.compile(r"[ -] |\s*$")
_COMMENT = re.compile(r"(^|\s)#")


def scenario_keys_in(text: str) -> list[str]:
    """Return the keys that look like `scenario` or `steps`, even in a file that does not parse."""
    return _SCENARIO_KEY.findall(text)


def holds_only_keys(rows: Iterable[str], keys: Iterable[str]) -> bool:
    """Return whether the rows hold no comment, and no top-level key but these."""
    openings = tuple(f"{key}:" for key in keys)
    return all((row.startswith(openings) or _INNER_ROW.match(row)) and not _COMMENT.search(row) for row in rows)

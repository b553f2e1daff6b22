"""Old and new words, side by side."""

import re
from difflib import SequenceMatcher

from settled_reach_cli.output.terminal import Cell, Part


def contrasted(old: str | None, new: str | None) -> tuple[Cell, Cell]:
    """Return each version, with the words that the other lacks picked out."""
    first, second = (re.findall(r"\w+|\W", (words or "").rstrip("\n")) for words in (old, new))
    was: list[Part] = []
    now: list[Part] = []
    for what, start, end, other_start, other_end in SequenceMatcher(None, first, second).get_opcodes():
        was.append(("".join(first[start:end]), "" if what == "equal" else "bold red"))
        now.append(("".join(second[other_start:other_end]), "" if what == "equal" else "bold green"))
    return was if old else ("(none)", "dim"), now if new else ("(none)", "dim")

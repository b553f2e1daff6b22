"""How wide text is, in a terminal or a spreadsheet."""

import unicodedata

from settled_reach_cli.model.config import Box, Config
from settled_reach_cli.model.content import Line


def width(text: str) -> int:
    """Return how many cells the text takes: none for a combining mark, and two for a wide character."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Cf")
    )


def box_for(config: Config, line: Line) -> Box | None:
    """Return the box in which the game shows the line, if sr.yaml gives its size."""
    return config.text_box.get("thought" if line.is_monologue else "option" if line.when.by_player else "dialogue")

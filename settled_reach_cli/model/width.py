"""How wide text is, in a terminal or a spreadsheet."""

import unicodedata


def width(text: str) -> int:
    """Return how many cells the text takes: none for a combining mark, and two for a wide character."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Cf")
    )

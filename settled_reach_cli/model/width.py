"""How wide text is: in a terminal, a spreadsheet, or a box of the game's."""

import re
from collections.abc import Iterator

from settled_reach_cli.model.config import Box, Config
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.prose import in_one_form, is_plain, normalised, read_prose, without, without_markup

_BREAK_TAG = re.compile(r"<br\s*/?>|\[br\s*/?\]")
_SPACES = " \t\u2000-\u2006\u2008-\u200b\u3000"  # not the no-break ones
# A row may end beside any of these: the wide characters, and Thai, Lao, Burmese and Khmer, which have no spaces either.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef"
    "\U0001f300-\U0001faff\U00020000-\U0003ffff"
)
_GAP_AND_WORD = re.compile(f"([{_SPACES}]*)([{_UNSPACED}](?:\ufe0f|\u200d.)*|[^{_SPACES}{_UNSPACED}]*)")


def width(text: str) -> int:
    """Return how many cells the text takes: none for a combining mark, and two for a wide character."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def box_for(config: Config, line: Line) -> Box | None:
    """Return the box in which the game shows the line, if sr.yaml gives its size."""
    return config.text_box.get("thought" if line.is_monologue else "option" if line.when.by_player else "dialogue")


def as_shown(text: str) -> str:
    """Return the text without markup, in its widest forms, and with one column, the least, for each placeholder."""
    if not is_plain(text):
        text = in_one_form(without_markup(_BREAK_TAG.sub("\n", text)), lambda form: width(_filled_in(form)))
        text = _filled_in(text).replace("%%", "%")
    return normalised(text).replace("\xad", "")  # a soft hyphen


def _filled_in(text: str) -> str:
    return without(text, read_prose(text).placeholders, "#")


def wrapped(text: str, columns: int) -> Iterator[str]:
    """Yield the rows. A word that is wider than a row gets one to itself."""
    for paragraph in text.split("\n"):
        row, used = "", 0
        for gap, word in _GAP_AND_WORD.findall(paragraph) if width(paragraph) > columns else [("", paragraph)]:
            needed = width(gap + word) if word else 0
            if row and used + needed > columns and needed:
                yield row
                row, used = word, width(word)
            elif word:
                row, used = row + gap + word, used + needed
        yield row

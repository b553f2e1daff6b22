"""Ids that name files, as a line's does its takes. They must be fit for that on Windows, macOS and Linux."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping

from settled_reach_cli.model.content import Event, Line, Promise
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import shown

SAME_FILE = "differ only in case or in how an accent is typed, so on Windows or macOS they name one file"
_MOST_BYTES = 200  # of the 255 in a file's name, which also holds a voice and an ending
_FORBIDDEN = '<>:"/\\|?*'
# Each is searched for in all the ids at once, a row to an id.
_DEVICE = re.compile(r"\n((?i:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])) *[.\n]")
_SIGNS = (*_FORBIDDEN, "\n.", ".\n", " \n")


def items_that_name_files(project: Project) -> dict[str, Mapping[str, Line | Event | Promise]]:
    return {"line": project.lines_by_id, "event": project.events, "promise": project.promises}


def unfit_names(names: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Yield each id that cannot be a file's name, with the message and the cure."""
    if why_unfit(names):
        for name in names:
            if fault := why_unfit([name]):
                message = f"{shown(name)} cannot be the name of a take or a witness file: {fault}."
                yield name, message, "Choose another id, of letters and digits joined by `_`."


def why_unfit(names: Collection[str]) -> str | None:
    """Return why one of them is unfit, if any is."""
    rows = "\n".join(("", *names, ""))
    if sign := next((each for each in _SIGNS if each in rows), None):
        if sign in _FORBIDDEN:
            return f"Windows allows no `{sign}` in one"
        return "a dot at its start hides it" if sign == "\n." else "Windows drops a dot or a space at its end"
    if device := _DEVICE.search(rows):
        return f"Windows keeps `{device[1]}` for a device"
    sizes = map(len, names if rows.isascii() else rows.encode(errors="replace").split(b"\n"))
    return f"it is longer than {_MOST_BYTES} bytes" if max(sizes, default=0) > _MOST_BYTES else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def clashes(names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each of these different ids that names the same file as another, with that other."""
    rows = "\n".join(names)
    if _folded(rows) == rows:
        return
    for group in grouped(names, _folded).values():
        if len(group) > 1:
            yield from ((name, group[name == group[0]]) for name in group)

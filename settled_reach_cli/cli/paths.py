"""Paths as they are typed and shown."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path


def from_working_folder(path: Path) -> str:
    """Return the path from the working folder, or the whole path if it is on another drive."""
    try:
        return os.path.relpath(path)
    except ValueError:
        return str(path.absolute())


def expanded(paths: Iterable[str]) -> Iterator[str]:
    """Yield the paths with `*` and `?` expanded, which no Windows shell does. One that matches nothing stays."""
    for path in paths:
        if os.path.lexists(path):
            yield path
        else:
            # On Windows a bracket is only ever part of a name.
            yield from sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207

"""Fetching a project's files from the disk, less those that git does not track."""

import os
import unicodedata
from pathlib import Path

from settled_reach_cli.loading.read.file import Unreadable
from settled_reach_cli.loading.sources.disk import read_folder
from settled_reach_cli.model.config import CONFIG_FILE


class TrackedFiles:
    def __init__(self) -> None:
        self.on_disk: dict[str, bytes | Unreadable] = {}
        self.left_out: list[str] = []

    def read(self, root: Path) -> dict[str, bytes | Unreadable]:
        """Return the files that a clone would have too, and remember the others."""
        from settled_reach_cli.loading.sources.git import untracked_in  # here, as most lints never run git

        real = Path(os.path.realpath(root))
        self.on_disk = files = read_folder(root)
        folders = {folder for name in files for folder in Path(os.path.realpath(real / name)).parents}
        submodules = [each for each in folders if real in each.parents and os.path.lexists(each / ".git")]
        untracked = {_composed(path) for folder in (real, *submodules) for path in untracked_in(folder)}

        def is_tracked(name: str) -> bool:
            # A link is of use only if what it leads to is tracked as well.
            ends = {_composed(real / name), _composed(os.path.realpath(real / name))}
            return all(untracked.isdisjoint((end, *end.parents)) for end in ends)

        self.left_out = sorted(name for name in files if not is_tracked(name))
        if CONFIG_FILE in self.left_out:
            files = read_folder(root, with_settings=False)
        return {name: data for name, data in files.items() if is_tracked(name)}


def _composed(path: Path | str) -> Path:
    return Path(unicodedata.normalize("NFC", str(path)))  # on macOS, git and the disk may spell an accent differently

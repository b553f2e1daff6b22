"""Fetching a project's files from the disk, less those that git does not track."""

import os
import unicodedata
from pathlib import Path

from settled_reach_cli.loading.read.file import Unreadable
from settled_reach_cli.loading.sources.disk import read_folder
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import SrError

_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class TrackedFiles:
    def __init__(self) -> None:
        self.on_disk: dict[str, bytes | Unreadable] = {}
        self.left_out: list[str] = []

    def read(self, root: Path) -> dict[str, bytes | Unreadable]:
        """Return the files that a clone would have too, and remember the others."""
        real = Path(os.path.realpath(root))
        untracked = _untracked(real)

        def is_tracked(name: str) -> bool:
            # A link is of use only if what it leads to is tracked as well.
            ends = {_composed(real / name), _composed(os.path.realpath(real / name))}
            return all(untracked.isdisjoint((end, *end.parents)) for end in ends)

        self.on_disk = files = read_folder(root)
        self.left_out = sorted(name for name in files if not is_tracked(name))
        if CONFIG_FILE in self.left_out:
            files = read_folder(root, with_settings=False)
        return {name: data for name, data in files.items() if is_tracked(name)}


def _composed(path: Path | str) -> Path:
    return Path(unicodedata.normalize("NFC", str(path)))  # on macOS, git and the disk may spell an accent differently


def _untracked(root: Path) -> set[Path]:
    """Return the untracked files and folders of the project's repository, ignored ones included."""
    # A hook's variables name the index that is being committed, and hold only from the folder that it starts in.
    environment = dict(os.environ)
    top = _top(Path.cwd(), environment)
    if not top or not root.is_relative_to(top):
        environment = {key: value for key, value in environment.items() if key not in _OF_ONE_REPOSITORY}
        top = _top(root, environment)
    listed = _git(top, environment, "ls-files", "-z", "--others", "--directory") if top else None
    if top is None or listed is None:
        raise SrError(
            f"git cannot say which files of {root} it tracks.",
            "Check that `git status` works there, or leave out --tracked.",
        )
    return {_composed(top / name) for name in listed.split("\0") if name}


def _top(folder: Path, environment: dict[str, str]) -> Path | None:
    said = _git(folder, environment, "rev-parse", "--show-toplevel")
    return Path(os.path.realpath(said.removesuffix("\n"))) if said else None


def _git(folder: Path, environment: dict[str, str], *arguments: str) -> str | None:
    """Return what git prints, or None if it fails."""
    import subprocess

    try:
        done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout)

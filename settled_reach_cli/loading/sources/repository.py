"""Running git in the repository that holds a folder. A hook's variables may describe another, such as the outer one."""

import os
import subprocess
from pathlib import Path

from settled_reach_cli.model.problems import SrError

_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def run_git(
    folder: Path, *arguments: str, given: bytes = b"", index: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Raises OSError if git cannot be run."""
    environment = {key: value for key, value in os.environ.items() if key not in _OF_ONE_REPOSITORY}
    environment |= _named_repository(folder.resolve()) | ({"GIT_INDEX_FILE": str(index)} if index else {})
    return subprocess.run(
        ["git", *arguments], cwd=folder, input=given, capture_output=True, env=environment, check=False
    )


def _named_repository(folder: Path) -> dict[str, str]:
    """Return what git's `--git-dir` and `--work-tree` said, as whole paths, unless git does better to look itself."""
    git_dir, work_tree = os.environ.get("GIT_DIR"), os.environ.get("GIT_WORK_TREE")
    holder = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    # A hook sets GIT_DIR alone, which makes git take whatever folder it starts in for the top.
    if not git_dir or (holder and (not work_tree or (holder / ".git").is_file())):
        return {}
    # They are relative to where git ran its hook or alias, which may have gone into a subfolder since.
    starts = [each for each in (Path.cwd(), *Path.cwd().parents) if (each / git_dir).exists()]
    places = [((each / git_dir).resolve(), (each / (work_tree or ".")).resolve()) for each in starts]
    if not places or any(store == top / ".git" for store, top in places):
        return {}
    store, top = places[0]
    if not folder.is_relative_to(top) or (holder and top in holder.parents):
        return {}
    return {"GIT_DIR": str(store), "GIT_WORK_TREE": str(top)}


def untracked_in(folder: Path) -> list[Path]:
    """Return the untracked files and folders of the repository that holds the folder, ignored ones included."""
    try:
        top = _path(folder, "--show-toplevel")
        listed = run_git(top, "ls-files", "-z", "--others", "--directory", index=_index(top))
        listed.check_returncode()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SrError(
            f"git cannot say which files of {folder} it tracks.",
            "Check that `git status` works there, or leave out --tracked.",
        ) from error
    return [top / name for name in os.fsdecode(listed.stdout).split("\0") if name]


def _index(top: Path) -> Path | None:
    """Return the index that a hook says is being committed, if it is this repository's."""
    index = top / os.environ.get("GIT_INDEX_FILE", "")
    if not index.is_file():
        return None
    # git keeps an index in its repository's own folder. One that a script put elsewhere is for where the script runs.
    owner = index.parent.resolve() if (index.parent / "HEAD").is_file() else _path(Path.cwd(), "--absolute-git-dir")
    return index if owner == _path(top, "--absolute-git-dir") else None


def _path(folder: Path, option: str) -> Path:
    said = run_git(folder, "rev-parse", option)
    said.check_returncode()
    return Path(os.fsdecode(said.stdout).removesuffix("\n")).resolve()

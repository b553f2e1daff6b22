"""Asking git for a project's files at a revision, and for those that it tracks. Only plumbing that reads is run."""

import io
import os
import posixpath
import subprocess
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.loading.config import is_excluded, is_production_file, is_wanted, read_config
from settled_reach_cli.loading.disk import LINKS_OUT, is_project, read_folder
from settled_reach_cli.loading.loader import has_content, load_project
from settled_reach_cli.loading.misnamed import is_near_miss, without_strangers
from settled_reach_cli.loading.read.file import Limit, Unreadable, too_large
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import did_you_mean, shown

_LINK, _SUBMODULE = "120000", "160000"
_MOST_LINKS = 40  # in a row, as on Linux
_OR_A_FOLDER = "or give the folder of another copy of the project."
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class _Entry(NamedTuple):
    repository: Path
    mode: str
    name: str  # the object's


def load_other_version(root: Path, base: str) -> Project:
    """Return the project in the folder `base`, or else the one at `root` as of the git revision `base`."""
    is_folder = bool(base) and is_project(Path(base))
    try:
        files = read_folder(Path(base).absolute()) if is_folder else read_revision(root, base)
    except SrError as error:
        if not os.path.isdir(base):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            raise
        message = f"The folder {base} is not a project: it has no content/ folder, and no sr.yaml."
        raise SrError(message, "Give the folder that holds content/, or a git revision.") from error
    project = load_project(files)
    if is_folder and not has_content(project):
        raise SrError(f"There is no content in {base}.", "Give the folder of another copy of the project.")
    return project


def read_revision(root: Path, revision: str) -> dict[str, bytes | Unreadable]:
    """Return the files as `read_folder` would have found them then: none, if the project did not exist."""
    entries = dict(_listed(root, _commit(root, revision)))
    settings = entries.get(_link_targets(entries, [CONFIG_FILE])[CONFIG_FILE])
    files = _files({CONFIG_FILE: settings} if settings else {}, revision, Config())
    config, _ = read_config(files.get(CONFIG_FILE))
    story = _wanted(root, entries, config)
    for path in [each for each in story if is_production_file(each, config)]:
        files[path] = _production_file(path, story.pop(path), revision, config)
    return files | without_strangers(_files(story, revision, config), config)


def _git(
    folder: Path, *arguments: str, given: bytes = b"", index: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git in the folder's repository, though a hook's variables describe another."""
    try:
        environment = {key: value for key, value in os.environ.items() if key not in _OF_ONE_REPOSITORY}
        environment |= _named_repository(folder.resolve()) | ({"GIT_INDEX_FILE": str(index)} if index else {})
        return subprocess.run(
            ["git", *arguments], cwd=folder, input=given, capture_output=True, env=environment, check=False
        )
    except OSError as error:
        why = "it is not installed, or not on the PATH" if isinstance(error, FileNotFoundError) else error.strerror
        raise SrError(f"git cannot be run: {why}.", f"Install git, {_OR_A_FOLDER}") from error


def _output(folder: Path, failure: str, cure: str, *arguments: str, given: bytes = b"") -> bytes:
    done = _git(folder, *arguments, given=given)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise SrError(f"{failure} git says: {said or 'nothing'}", cure)
    return done.stdout


def _commit(root: Path, revision: str) -> str:
    if revision.startswith("-") or not revision.strip():
        raise SrError(
            f"{shown(revision)} is not a revision: none is empty, or starts with a dash.",
            "Name a branch, a tag or a commit, such as HEAD or origin/main.",
        )
    _output(root, f"{root} has no history to compare with.", f"Commit it to git, {_OR_A_FOLDER}", "rev-parse")
    named = _git(root, "rev-parse", "--verify", "--quiet", revision).stdout.decode().strip()
    # In two steps, since a suffix would become part of the words that `:/words` searches for.
    if named.isalnum() and (commit := _git(root, "rev-parse", "--verify", "--quiet", named + "^{commit}").stdout):
        return commit.decode().strip()
    raise SrError(
        f"{shown(revision)} is neither a git revision nor a project's folder.", _revision_cure(root, revision)
    )


def _revision_cure(root: Path, revision: str) -> str:
    if revision in ("current..intended", "intended..current"):
        return f"To compare the profiles, write `--engine {revision}`."
    if ".." in revision.strip(".") and "../" not in revision:
        return "Name one revision, not a range: the other side is always the files as they are now."
    names = _git(root, "for-each-ref", "--format=%(refname:short)").stdout.decode(errors="replace").split()
    if _git(root, "rev-parse", "--is-shallow-repository").stdout.strip() == b"true":
        return "This clone is shallow, so it may lack that revision. Fetch it; on GitHub, set `fetch-depth: 0`."
    if not names and _git(root, "rev-parse", "--verify", "--quiet", "HEAD").returncode:
        return "Nothing has been committed here yet. Commit first."
    return did_you_mean(revision, ["HEAD", *names], "`git log --oneline` lists the commits; HEAD is the latest.")


def _listed(folder: Path, commit: str, prefix: str = "") -> Iterator[tuple[str, _Entry]]:
    """Yield each file of the commit that is below `folder`, by its path from there.

    Sizes are not asked for, since a partial clone would fetch every file to learn them.
    """
    cure = "Fetch it, or run `git submodule update --init`."
    listing = _output(folder, f"{prefix or commit} cannot be read.", cure, "ls-tree", "-r", "-z", commit)
    for row in filter(None, listing.split(b"\0")):
        about, _, path = row.partition(b"\t")
        mode, _, name = about.decode().split()
        yield prefix + os.fsdecode(path), _Entry(folder, mode, name)


def _batch(entries: Mapping[str, _Entry], option: str) -> Iterator[tuple[str, int, bytes]]:
    """Yield each path with its size, and under `--batch` with its bytes."""
    for repository, group in grouped(entries, lambda path: entries[path].repository).items():
        names = "".join(entries[path].name + "\n" for path in group).encode()
        cure = "Run `git fetch`, and `git fsck` if that does not help."
        answers = io.BytesIO(_output(repository, "The files cannot be read.", cure, "cat-file", option, given=names))
        for path in group:
            size = answers.readline().split()[-1]
            if not size.isdigit():
                raise SrError(f"git no longer has {path} as it was then.", cure)
            yield path, int(size), answers.read(int(size) + 1)[:-1] if option == "--batch" else b""


def _lfs_store(repository: Path) -> Path:
    git_dir = os.fsdecode(_git(repository, "rev-parse", "--git-common-dir").stdout.strip())
    storage = os.fsdecode(_git(repository, "config", "lfs.storage").stdout.strip())
    return repository / git_dir / (storage or "lfs") / "objects"


def _files(
    entries: Mapping[str, _Entry], revision: str, config: Config, limit: Limit = "file_bytes"
) -> dict[str, bytes | Unreadable]:
    """Return each file's bytes. Those that Git LFS keeps come from its local store, so nothing is downloaded."""
    sizes = _batch(entries, "--batch-check")
    files: dict[str, bytes | Unreadable] = {
        path: refusal for path, size, _ in sizes if (refusal := too_large(size, config, limit))
    }
    for path, _, data in _batch({path: entry for path, entry in entries.items() if path not in files}, "--batch"):
        files[path] = data
        if not (pointer := patterns.LFS_POINTER.fullmatch(data[:1024].decode("latin-1"))):
            continue
        name, size = pointer.groups()
        stored = _lfs_store(entries[path].repository) / name[:2] / name[2:4] / name
        try:
            files[path] = too_large(int(size), config, limit) or stored.read_bytes()
        except OSError as error:
            raise SrError(
                f"{path} is kept in Git LFS, and its version at {revision} has not been downloaded.",
                f"Run `git lfs fetch origin {revision}`, {_OR_A_FOLDER}",
            ) from error
    return files


def _production_file(path: str, entry: _Entry, revision: str, config: Config) -> bytes | Unreadable:
    """Return a translation or voice.lock. The story can be compared without one, so this never raises."""
    try:
        return LINKS_OUT if entry.mode == _LINK else _files({path: entry}, revision, config, "data_bytes")[path]
    except SrError as error:
        return Unreadable("yaml-syntax", error.message, error.help)


def _is_on_the_way(path: str, config: Config) -> bool:
    """Return whether a folder is, holds or lies in one of the project's two."""
    folders = (config.content, config.fact_catalog)
    near = any(each == "." or f"{path}/".startswith(f"{each}/") or each.startswith(f"{path}/") for each in folders)
    return near and not is_excluded(path, config)


def _wanted(root: Path, entries: dict[str, _Entry], config: Config) -> dict[str, _Entry]:
    """Return the project's files. As on the disk, links are followed, and a file reached twice is read once."""

    def is_read(path: str) -> bool:
        return is_wanted(path, config) or is_near_miss(path, config) or is_production_file(path, config)

    def leads_to_files(path: str) -> bool:
        return _is_on_the_way(path, config) or f"{config.translations}/".startswith(f"{path}/")

    for path, entry in list(entries.items()):
        if entry.mode == _SUBMODULE and leads_to_files(path):
            if (root / path / ".git").exists():
                entries.update(_listed(root / path, entry.name, f"{path}/"))
            elif _is_on_the_way(path, config):
                raise SrError(f"The submodule {path} is not checked out.", "Run `git submodule update --init`.")
    links = [path for path, entry in entries.items() if entry.mode == _LINK]
    targets = _link_targets(entries, [path for path in links if leads_to_files(path) or is_read(path)])
    plain = {path: entry for path, entry in entries.items() if entry.mode not in (_LINK, _SUBMODULE)}
    found = {path: entry for path, entry in plain.items() if is_read(path)}
    seen = set(found)
    found |= {link: entries[link] for link in links if is_production_file(link, config)}  # unless it leads to a file
    for link, target in targets.items():
        for path in plain if not link.startswith(f"{target}/") else ():
            name = link + path.removeprefix(target)
            if not f"{path}/".startswith(f"{target}/"):
                continue
            if is_production_file(name, config) or (path not in seen and is_read(name)):
                seen.add(path)
                found[name] = plain[path]
    return found


def _link_targets(entries: Mapping[str, _Entry], links: Iterable[str]) -> dict[str, str]:
    """Return where each link ends, past any others. One in a loop ends at a link."""
    targets = {link: link for link in links}
    for _ in range(_MOST_LINKS):
        unfinished = {end: entries[end] for end in targets.values() if end in entries and entries[end].mode == _LINK}
        if not unfinished:
            break
        steps = {
            path: posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(written)))
            for path, _, written in _batch(unfinished, "--batch")
        }
        targets = {link: steps.get(end, end) for link, end in targets.items()}
    return targets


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


class TrackedFiles:
    def __init__(self) -> None:
        self.on_disk: dict[str, bytes | Unreadable] = {}
        self.left_out: list[str] = []

    def read(self, root: Path) -> dict[str, bytes | Unreadable]:
        """Return the files that a clone would have too, and remember the others."""

        real = Path(os.path.realpath(root))
        self.on_disk = files = read_folder(root)
        folders = {folder for name in files for folder in Path(os.path.realpath(real / name)).parents}
        submodules = [each for each in folders if real in each.parents and os.path.lexists(each / ".git")]
        untracked = {_composed(path) for folder in (real, *submodules) for path in _untracked_in(folder)}

        def is_tracked(name: str) -> bool:
            # A link is of use only if what it leads to is tracked as well.
            ends = {_composed(real / name), _composed(os.path.realpath(real / name))}
            return all(untracked.isdisjoint((end, *end.parents)) for end in ends)

        self.left_out = sorted(name for name in files if not is_tracked(name))
        if CONFIG_FILE in self.left_out:
            files = read_folder(root, with_settings=False)
        return {name: data for name, data in files.items() if is_tracked(name)}


def _untracked_in(folder: Path) -> list[Path]:
    """Return the untracked files and folders of the repository that holds the folder, ignored ones included."""
    try:
        top = _path(folder, "--show-toplevel")
        listed = _git(top, "ls-files", "-z", "--others", "--directory", index=_index(top))
        listed.check_returncode()
    except (OSError, SrError, subprocess.CalledProcessError) as error:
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
    said = _git(folder, "rev-parse", option)
    said.check_returncode()
    return Path(os.fsdecode(said.stdout).removesuffix("\n")).resolve()


def _composed(path: Path | str) -> Path:
    return Path(unicodedata.normalize("NFC", str(path)))  # on macOS, git and the disk may spell an accent differently

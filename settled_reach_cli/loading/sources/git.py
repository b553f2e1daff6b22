"""Fetching a project's files as they were at a git revision. Only plumbing that reads is run."""

import os
import posixpath
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.loading.config import is_excluded, is_wanted, read_config
from settled_reach_cli.loading.read.file import Unreadable
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import did_you_mean, shown

_LINK, _SUBMODULE = "120000", "160000"
_OR_A_FOLDER = "or give the folder of another copy of the project."


class _Entry(NamedTuple):
    repository: Path
    mode: str
    name: str  # the object's
    size: int


def _named_repository(folder: Path) -> dict[str, str]:
    """Return what git's `--git-dir` and `--work-tree` said, as whole paths, unless git does better to look itself."""
    git_dir, work_tree = os.environ.get("GIT_DIR"), os.environ.get("GIT_WORK_TREE")
    if not git_dir or not work_tree:
        return {}  # a hook sets GIT_DIR alone, which makes git take whatever folder it starts in for the top
    # They are relative to where git ran its hook or alias, which may have gone into a subfolder since.
    starts = [each for each in (Path.cwd(), *Path.cwd().parents) if (each / git_dir).exists()]
    places = [((each / git_dir).resolve(), (each / work_tree).resolve()) for each in starts]
    if not places or any(store == top / ".git" for store, top in places):
        return {}
    store, top = places[0]
    if folder.resolve() != top and (folder / ".git").exists():
        return {}  # a submodule
    return {"GIT_DIR": str(store), "GIT_WORK_TREE": str(top)}


def _git(folder: Path, *arguments: str, given: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
    environment |= _named_repository(folder)
    try:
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
    """Yield each file of the commit that is below `folder`, by its path from there."""
    cure = "Fetch it, or run `git submodule update --init`."
    listing = _output(folder, f"{prefix or commit} cannot be read.", cure, "ls-tree", "-r", "-l", "-z", commit)
    for row in filter(None, listing.split(b"\0")):
        about, _, path = row.partition(b"\t")
        mode, _, name, size = about.decode().split()
        yield prefix + os.fsdecode(path), _Entry(folder, mode, name, int(size) if size.isdigit() else 0)


def _contents(entries: Mapping[str, _Entry]) -> dict[str, bytes]:
    paths = defaultdict(list)
    for path, entry in entries.items():
        paths[entry.repository].append(path)
    found = {}
    for repository, group in paths.items():
        names = "".join(entries[path].name + "\n" for path in group).encode()
        cure = "Run `git fetch`, and `git fsck` if that does not help."
        batch, at = _output(repository, "The files cannot be read.", cure, "cat-file", "--batch", given=names), 0
        for path in group:
            start = batch.index(b"\n", at) + 1
            size = batch[at:start].split()[-1]
            if not size.isdigit():
                raise SrError(f"git no longer has {path} as it was then.", cure)
            found[path], at = batch[start : start + int(size)], start + int(size) + 1
    return found


def _lfs_store(repository: Path) -> Path:
    git_dir = os.fsdecode(_git(repository, "rev-parse", "--git-common-dir").stdout.strip())
    storage = os.fsdecode(_git(repository, "config", "lfs.storage").stdout.strip())
    return repository / git_dir / (storage or "lfs") / "objects"


def _files(entries: Mapping[str, _Entry], revision: str, most_bytes: int) -> dict[str, bytes | Unreadable]:
    """Return each file's bytes. Those that Git LFS keeps come from its local store, so nothing is downloaded."""
    small = _contents({path: entry for path, entry in entries.items() if entry.size <= most_bytes})
    too_big = Unreadable("over-limit", "This file is over the limit on size.", "Raise `limits` in sr.yaml.")
    files: dict[str, bytes | Unreadable] = {**dict.fromkeys(entries, too_big), **small}
    for path, data in small.items():
        if not (pointer := patterns.LFS_POINTER.fullmatch(data[:1024].decode("latin-1"))):
            continue
        name, size = pointer.groups()
        stored = _lfs_store(entries[path].repository) / name[:2] / name[2:4] / name
        try:
            files[path] = stored.read_bytes() if int(size) <= most_bytes else too_big
        except OSError as error:
            raise SrError(
                f"{path} is kept in Git LFS, and its version at {revision} has not been downloaded.",
                f"Run `git lfs fetch origin {revision}`, {_OR_A_FOLDER}",
            ) from error
    return files


def _is_on_the_way(path: str, config: Config) -> bool:
    """Return whether a folder is, holds or lies in one of the project's two."""
    folders = (config.content, config.fact_catalog)
    near = any(each == "." or f"{path}/".startswith(f"{each}/") or each.startswith(f"{path}/") for each in folders)
    return near and not is_excluded(path, config)


def _wanted(root: Path, entries: dict[str, _Entry], config: Config) -> dict[str, _Entry]:
    """Return the project's files. As on the disk, links are followed, and a file reached twice is read once."""
    for path, entry in list(entries.items()):
        if entry.mode == _SUBMODULE and _is_on_the_way(path, config):
            if not (root / path / ".git").exists():
                raise SrError(f"The submodule {path} is not checked out.", "Run `git submodule update --init`.")
            entries.update(_listed(root / path, entry.name, f"{path}/"))
    targets = _link_targets(entries)
    plain = {path: entry for path, entry in entries.items() if entry.mode not in (_LINK, _SUBMODULE)}
    found = {path: entry for path, entry in plain.items() if is_wanted(path, config)}
    seen = set(found)
    for link, target in targets.items():
        for path in plain if _is_on_the_way(link, config) and not link.startswith(f"{target}/") else ():
            name = link + path.removeprefix(target)
            if f"{path}/".startswith(f"{target}/") and path not in seen and is_wanted(name, config):
                seen.add(path)
                found[name] = plain[path]
    return found


def _link_targets(entries: Mapping[str, _Entry]) -> dict[str, str]:
    written = _contents({path: entry for path, entry in entries.items() if entry.mode == _LINK})
    steps = {
        path: posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(target)))
        for path, target in written.items()
    }
    ends = {}
    for link, target in steps.items():
        passed = {link}
        while target in steps and target not in passed:
            passed.add(target)
            target = steps[target]
        ends[link] = target
    return ends


def read_revision(root: Path, revision: str) -> dict[str, bytes | Unreadable]:
    """Return what `read_folder` would have found at that revision: nothing, if the project did not exist."""
    entries = dict(_listed(root, _commit(root, revision)))
    settings = entries.get(CONFIG_FILE)
    if settings and settings.mode == _LINK:
        settings = entries.get(_link_targets(entries)[CONFIG_FILE])
    files = _files({CONFIG_FILE: settings} if settings else {}, revision, Config().limits.file_bytes)
    config, _ = read_config(files.get(CONFIG_FILE))
    return files | _files(_wanted(root, entries, config), revision, config.limits.file_bytes)

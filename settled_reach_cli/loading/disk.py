"""Finding a project on the disk, and fetching its files."""

import os
import posixpath
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from settled_reach_cli.loading.config import is_excluded, is_production_file, is_wanted, read_config
from settled_reach_cli.loading.misnamed import is_named_like_settings, is_near_miss, misnamed, without_strangers
from settled_reach_cli.loading.read.file import Limit, Unreadable, too_large
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project

_LINK_CURE = "Put the files themselves here, or add the link to `exclude` in sr.yaml."
LINKS_OUT = Unreadable("unrecognised-file", "This link leads out of the project, so it is not followed.", _LINK_CURE)


def is_project(folder: Path) -> bool:
    return os.path.isfile(folder / CONFIG_FILE) or os.path.isdir(folder / Config.content)  # noqa: PTH112, PTH113


def find_root(start: Path) -> Path | None:
    """Return the nearest folder, at or above `start`, that holds content/ or sr.yaml."""
    start = Path(os.path.abspath(start))  # noqa: PTH100 - resolve() would follow a link out of the project
    found = next((folder for folder in (start, *start.parents) if is_project(folder)), None)
    if found and not (found / CONFIG_FILE).is_file():
        # content/chapter/content/ is a folder in a project, not a project of its own.
        outer = next((above.parent for above in (found, *found.parents) if above.name == Config.content), None)
        if outer and ((outer / CONFIG_FILE).is_file() or (outer / Config.fact_catalog).is_dir()):
            return outer
    return found or next(filter(_has_misnamed_settings, (start, *start.parents)), None)


def _has_misnamed_settings(folder: Path) -> bool:
    names = filter(is_named_like_settings, _names_in(folder))
    return any(misnamed(name, fetch(folder / name, Config()), Config()) for name in names)


def paths_from_root(root: Path, path: Path) -> Iterator[str]:
    """Yield the path from the project's folder, if it lies inside: first as written, then with links followed."""
    for form in (os.path.abspath, os.path.realpath):
        base, target = Path(form(root)), Path(form(path))
        if target.is_relative_to(base):
            yield target.relative_to(base).as_posix()


def files_under(root: Path, project: Project, path: Path) -> list[str]:
    """Return the names of the project's files at or under the path. Raises SrError if there is none."""
    for inside in paths_from_root(root, path):
        names = (*project.files, *project.production)
        if found := [name for name in names if inside in (".", name) or name.startswith(inside + "/")]:
            return found
    raise SrError(
        f"There is no content at {path}, so nothing there was checked.",
        f"sr reads the .yaml files in {project.config.content}/ and {project.config.fact_catalog}/ of {root}, less "
        f"any that sr.yaml excludes.",
    )


def read_folder(root: Path, with_settings: bool = True, unsaved: bytes | None = None) -> dict[str, bytes | Unreadable]:
    """Return the project's files, by their path from its folder. Without settings, as if it had no sr.yaml.

    `unsaved` is an editor's text of sr.yaml, which then says which files those are.
    """
    settings = fetch(root / CONFIG_FILE, Config()) if with_settings and os.path.lexists(root / CONFIG_FILE) else None
    config = read_config(settings if unsaved is None else unsaved)[0]
    root = root.resolve()
    files = _Walk(root, config).files()
    for path in paths_beside_story(root, config):
        limit: Limit = "data_bytes" if is_production_file(path, config) else "file_bytes"
        is_inside = Path(os.path.realpath(root / path)).is_relative_to(root)
        files[path] = fetch(root / path, config, limit) if is_inside else LINKS_OUT
    files = without_strangers(files, config)
    return files if settings is None else {CONFIG_FILE: settings, **files}


def paths_beside_story(root: Path, config: Config) -> list[str]:
    """Return the paths of the translations and voice.lock, and of what may be misnamed at the project's top."""
    at_top = [name for name in _names_in(root) if is_production_file(name, config) or is_near_miss(name, config)]
    below = (posixpath.normpath(f"{config.translations}/{name}") for name in _names_in(root / config.translations))
    return sorted({*at_top, *(path for path in below if is_production_file(path, config))})


def _names_in(folder: Path) -> list[str]:
    try:
        return [each.name for each in folder.iterdir()]
    except OSError:
        return []


def visible_files(folder: Path, follows_links: bool = False, may_skip: bool = False) -> Iterator[str]:
    """Yield the files at any depth, in order, but not hidden ones, such as the `._name` that a Mac leaves.

    Raises SrError for a folder that cannot be opened, unless it `may_skip` those.
    """

    def refuse(error: OSError) -> None:
        raise SrError(f"The folder {error.filename} cannot be opened: {error.strerror}.", "Check its permissions.")

    seen = set()
    for top, folders, names in os.walk(folder, onerror=None if may_skip else refuse, followlinks=follows_links):
        real = os.path.realpath(top) if follows_links else top
        if real in seen:  # a link led here again
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (top + os.sep + name for name in sorted(names) if not name.startswith("."))


class _Walk:
    """Reads each file once, however many links lead to it."""

    def __init__(self, root: Path, config: Config) -> None:
        self.root, self.config = root, config
        self.found: dict[str, bytes | Unreadable] = {}
        self.seen: set[Path] = set()
        self.waiting: list[tuple[str, Path]] = []  # each path, with where it really is
        self.links = deque(top for top in (config.content, config.fact_catalog) if os.path.lexists(root / top))

    def files(self) -> dict[str, bytes | Unreadable]:
        # Links go last, so that a file which is also reached directly keeps its own name.
        while self.waiting or self.links:
            if self.waiting:
                self._visit(*self.waiting.pop())
            else:
                self._follow(self.links.popleft())
        return self.found

    def _follow(self, path: str) -> None:
        link = self.root / path
        real = Path(os.path.realpath(link))
        if not os.path.exists(real):  # noqa: PTH110 - Path.exists raises on some errors
            self.found[path] = Unreadable("yaml-syntax", "This link leads nowhere, or in a loop.", _LINK_CURE)
        elif not real.is_relative_to(self.root):
            # If it is one of the two folders, all would go unchecked, and that must not pass.
            is_top = path in (self.config.content, self.config.fact_catalog)
            self.found[path] = LINKS_OUT._replace(rule="yaml-syntax") if is_top else LINKS_OUT
        elif path == "." or not link.parent.resolve().is_relative_to(real):
            self.waiting.append((path, real))

    def _visit(self, path: str, real: Path) -> None:
        if real in self.seen:
            return
        self.seen.add(real)
        if not os.path.isdir(real):  # noqa: PTH112
            self.found[path] = fetch(real, self.config)
            return
        try:
            with os.scandir(real) as entries:
                inside = sorted(entries, key=lambda entry: entry.name)
        except OSError as error:
            self.found[path] = _unreadable("folder", error)
            return
        for entry in inside:
            self._queue(entry.name if path == "." else f"{path}/{entry.name}", entry)

    def _queue(self, path: str, entry: os.DirEntry[str]) -> None:
        is_folder = os.path.isdir(entry) and not entry.name.startswith(".")  # noqa: PTH112
        is_file_to_read = is_wanted(path, self.config) or is_near_miss(path, self.config)
        if not is_file_to_read and (not is_folder or is_excluded(path, self.config)):
            return
        if entry.is_symlink():
            self.links.append(path)
        else:
            self.waiting.append((path, Path(entry)))


def fetch(path: Path, config: Config, limit: Limit = "file_bytes") -> bytes | Unreadable:
    """Return a file's bytes. None are read of one that is over the limit."""
    try:
        if not path.is_file():
            return Unreadable("yaml-syntax", "This is not an ordinary file.", "Replace it with one, or delete it.")
        return too_large(path.stat().st_size, config, limit) or path.read_bytes()
    except OSError as error:
        return _unreadable("file", error)


def _unreadable(what: str, error: OSError) -> Unreadable:
    cure = "Check its permissions, and that no other program has it locked."
    return Unreadable("yaml-syntax", f"This {what} cannot be opened: {error.strerror or error}.", cure)

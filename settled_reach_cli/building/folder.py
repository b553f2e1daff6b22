"""The folder that a build goes into. A manifest there says which of its files are the build's."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from settled_reach_cli.building.build import CASES, STRINGS, WORLD
from settled_reach_cli.building.content import CATALOG, CONTENT
from settled_reach_cli.editing.journal import digest, real_path
from settled_reach_cli.editing.writing import editing, write_all
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, numbered

MANIFEST = ".sr-build.json"
_ELSEWHERE = "Give -o a folder of its own, outside the content and the catalog, such as `-o build`."


class Changes(NamedTuple):
    """What would bring the folder up to date."""

    write: dict[str, bytes]
    remove: list[str]
    edited: list[str]  # of those two, the build's files that someone has changed
    in_the_way: list[str]  # of `write`, the files that no build wrote
    found: dict[str, bytes | None]  # what was there when this was worked out


class Folder:
    def __init__(self, path: Path, root: Path, project: Project) -> None:
        """Raises SrError if a build may not go there."""
        self.path, self.real = path, real_path(path)
        self._root = root
        self._source = _source_paths(root, project)
        if self.real == real_path(root):
            raise SrError(f"{path} is the project itself, and a build never writes into the source.", _ELSEWHERE)
        self._check_is_apart([CONTENT, CATALOG, WORLD, MANIFEST])
        if os.path.lexists(path) and not self.real.is_dir():
            raise SrError(f"{path} is not a folder.", _ELSEWHERE)
        self._manifest = self._read(MANIFEST)
        self.digests = self._digests_in(self._manifest)

    def changes_for(self, files: Mapping[str, bytes]) -> Changes:
        self._check_is_apart([*files, *self.digests])
        changes = Changes({}, [], [], [], {MANIFEST: self._manifest})
        for name in sorted({*files, *self.digests}):
            old = self._read(name)
            as_built = old and old.replace(b"\r\n", b"\n")  # a checkout may change line ends. A build writes no CR
            if as_built == files.get(name):
                continue
            changes.found[name] = old
            if name in files:
                changes.write[name] = files[name]
            else:
                changes.remove.append(name)
            if old is not None and name not in self.digests:
                changes.in_the_way.append(name)
            elif old is not None and digest(as_built) != self.digests[name]:
                changes.edited.append(name)
        digests = {name: digest(files[name]) for name in sorted(files)}
        if digests != self.digests:
            changes.write[MANIFEST] = (json.dumps({"format": 1, "files": digests}, indent=2) + "\n").encode()
        return changes

    def apply(self, changes: Changes) -> dict[str, str]:
        """Make every change or none. Return where each edited file's old contents are kept."""
        with editing(self._root, f"sr build -o {self.path}"):
            if names := changes.in_the_way:
                raise SrError(
                    f"Nothing was written, because {self.path} holds {listing(names, most=4)}, which no build wrote.",
                    "Move what is there out of the way, or give -o another folder.",
                )
            kept = {name: self._free_name(f"{name}.edited") for name in changes.edited}
            copies = {kept[name]: changes.found[name] for name in changes.edited}
            writes = {**copies, **dict.fromkeys(changes.remove), **changes.write}
            was = {self.path / name: changes.found.get(name) for name in writes}
            write_all({self.path / name: data for name, data in writes.items()}, was=was)
        return kept

    def _free_name(self, name: str) -> str:
        return next(each for each in numbered(name) if not os.path.lexists(self.real / each))

    def _check_is_apart(self, names: Iterable[str]) -> None:
        for name in names:
            path = self.real / name
            real = real_path(path)
            if not self._source.isdisjoint((real, *real.parents)):
                raise SrError(
                    f"{self.path / name} would be among the project's own files, and a build never writes there.",
                    _ELSEWHERE,
                )
            if real != path:
                raise SrError(
                    f"{self.path / name} is reached through a link, and a build never writes through one.",
                    "Remove the link, or give -o the folder that it leads to.",
                )

    def _read(self, name: str) -> bytes | None:
        path = self.real / name
        if not os.path.lexists(path):
            return None
        try:
            if not path.is_file():
                raise SrError(f"{self.path / name} is not an ordinary file.", "Move it out of the way.")
            return path.read_bytes()
        except OSError as error:
            raise SrError(
                f"Cannot read {self.path / name}: {error.strerror or error}. Nothing was changed.",
                "Check its permissions, and that no other program has it open.",
            ) from error

    def _digests_in(self, data: bytes | None) -> dict[str, str]:
        if data is None:
            return {}
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            digests = json.loads(data)["files"]
            if isinstance(digests, dict) and all(map(_is_built_name, digests)):
                return digests
        raise SrError(
            f"{self.path / MANIFEST} is damaged, so sr cannot tell which files there are its own.",
            "Restore it from version control, or delete the old build and build again.",
        )


def _source_paths(root: Path, project: Project) -> set[Path]:
    """Return where the source really is: its two folders, its files, and the folders that links in it lead to."""
    names = {project.config.content, project.config.fact_catalog, *project.files}
    tops = f"{project.config.content}/", f"{project.config.fact_catalog}/"
    for path in project.files:
        parents = map(str, PurePosixPath(path).parents)
        names.update(each for each in parents if each.startswith(tops))
    return {real_path(root / name) for name in names}


def _is_built_name(name: str) -> bool:
    parts = Path(name).parts
    is_inside = len(parts) > 1 and parts[0] in (CONTENT, CATALOG, STRINGS) and ".." not in parts and "\0" not in name
    return is_inside or name in (WORLD, CASES)

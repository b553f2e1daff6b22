"""Writing a recording or a witness as a scenario file, without ever replacing something else."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

from settled_reach_cli.editing.atomic_write import write_whole
from settled_reach_cli.loading.yaml.scenario_text import holds_only_keys
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import unseen_in
from settled_reach_cli.scenarios.playthrough import SCENARIO_KEYS, Playthrough
from settled_reach_cli.scenarios.to_yaml import scenario_yaml

_HEADER = "# Recorded by sr play. `sr play FILE` checks it, and `sr play --after FILE` goes on from it.\n"
_WRITERS = ("sr", "sr why")  # as a witness names what wrote it: now, and in format 1


def write_witness(path: Path, scenario: Mapping[str, Any]) -> None:
    """Raises SrError if the file holds anything but a witness that nobody has edited."""
    old = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    if old and all(old != _with_checksum(old.partition(b"\n")[2], each) for each in _WRITERS):
        raise SrError(
            f"{path} holds work that is not an untouched witness, so it was left alone.",
            "Choose another name, or delete it first.",
        )
    write_whole(path, _with_checksum(scenario_yaml(scenario).encode()))


def _with_checksum(scenario: bytes, writer: str = _WRITERS[0]) -> bytes:
    return (
        f"# From {writer}, which replaces it only while it is unedited ({crc32(scenario):08x}).\n".encode() + scenario
    )


class Recording:
    def __init__(self, path: Path, replace: bool, name: str = "", description: str = "") -> None:
        """Raises SrError now, rather than after an hour's play, if the file is taken or cannot be written."""
        self.path, self.description = path, description
        self.name = name or "".join("-" if char in ",“”‘’" or unseen_in(char) else char for char in path.stem)
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110 - it never raises
            raise SrError(f"{path} is not a file to record in.", f"Name a file, such as {path / 'my-story.yaml'}.")
        try:
            self._original = self._last = self._on_disk()
            folder = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise SrError(f"Cannot write {path}: {error.strerror}.", "Check the path and its permissions.") from error
        if self._original and not replace:
            raise SrError(
                f"{path} is already there, so it was left alone.",
                f"Choose another name, or go on from it with `sr play --after {path} --record {path}`. "
                "--force replaces it.",
            )

    def is_at(self, path: Path) -> bool:
        return path.resolve() == self.path.resolve()

    def _on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def text_of(self, playthrough: Playthrough) -> str:
        return _HEADER + scenario_yaml(playthrough.as_scenario(self.name, self.description))

    def write(self, playthrough: Playthrough) -> None:
        """A scenario cannot be empty, so with every step undone the file goes back to what it was."""
        data = self.text_of(playthrough).encode(errors="replace") if playthrough.latest else self._original
        try:
            found = self._on_disk()
            if found not in (self._last, None):
                raise SrError(
                    f"{self.path} was changed by something else, so it was left alone.",
                    "`save FILE` keeps the playthrough under another name.",
                )
            if data is None:
                self.path.unlink(missing_ok=True)
            elif data != found:
                write_whole(self.path, data)
        except OSError as error:
            raise SrError(f"Cannot write {self.path}: {error.strerror}.", "`save FILE` keeps it elsewhere.") from error
        self._last = data


def recording_over(path: Path, scenario: Scenario, text: str, force: bool) -> Recording:
    """Return a recording that continues the scenario in its own file, which now holds `text`."""
    rows = (row for row in text.splitlines() if row != _HEADER.rstrip())
    if not force and not holds_only_keys(rows, SCENARIO_KEYS):
        raise SrError(
            f"{path} holds comments or other content, which recording over it would lose.",
            "Give --record another name: the new file will start with this one's steps. --force replaces it.",
        )
    return Recording(path, True, scenario.name, scenario.description)

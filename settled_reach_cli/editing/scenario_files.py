"""Writing a recording or a witness as a scenario file, without ever replacing something else."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from settled_reach_cli.editing.replacing import WITNESS, Kind, check_replaceable, with_checksum
from settled_reach_cli.editing.writing import write_outputs
from settled_reach_cli.lint.file_names import SAME_FILE, clashes, why_unfit
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import shown, unseen_in
from settled_reach_cli.scenarios.playthrough import SCENARIO_KEYS, Playthrough
from settled_reach_cli.scenarios.steps import scenario_yaml

_HEADER = "# Recorded by sr play. `sr play FILE` checks it, and `sr play --after FILE` goes on from it.\n"
_OUR_ROW = re.compile(rf"(?:{'|'.join(SCENARIO_KEYS)}):|[ -] |\s*$")  # or else indented, a list's item, or blank
# A recording cannot be made again by a command, so it is replaced only by one that goes on from it.
_RECORDING = Kind(
    "empty",
    lambda path: False,
    may_be_yaml=True,
    cure="Choose another name, or go on from it with `sr play --after {path} --record {path}`. "
    "`sr play --record {path} --force` replaces it.",
)


def witness_files(scenarios: Mapping[Path, Mapping[str, Any]], force: bool) -> dict[Path, bytes]:
    """Return what to write. Raises SrError if one would replace anything but an unedited witness."""
    for path in scenarios:
        check_replaceable(path, WITNESS, force)
    return {path: with_checksum(scenario_yaml(scenario).encode()) for path, scenario in scenarios.items()}


def check_new_file(folder: Path, name: str) -> None:
    """Raise SrError unless a new file can have this name wherever the project is checked out."""
    if fault := why_unfit([name]):
        raise SrError(f"{shown(name)} cannot be a file's name: {fault}.", "Choose another name.")
    beside = {each.name for each in folder.glob("*")}
    if other := dict(clashes({name, *beside})).get(name):
        raise SrError(f"{shown(name)} and {shown(other)} {SAME_FILE}.", "Choose another name.")


class Recording:
    def __init__(self, path: Path, force: bool, name: str = "", description: str = "", over: Kind = _RECORDING) -> None:
        """Raises SrError now, rather than after an hour's play, if the file is taken or cannot be written."""
        self.path, self.description = path, description
        self.name = name or "".join("-" if char in ",“”‘’" or unseen_in(char) else char for char in path.stem)
        check_replaceable(path, over, force)
        try:
            if path.exists() and not path.is_file():
                raise SrError(f"{path} is not a file to record in.", "Name a file, such as my-story.yaml.")
            if not path.exists():
                check_new_file(path.parent, path.name)
            self._original = self._last = self._on_disk()
        except OSError as error:
            raise SrError(f"Cannot write {path}: {error.strerror}.", "Check the path and its permissions.") from error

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
                write_outputs({self.path: data})
        except (OSError, SrError) as error:
            cause = error.__cause__ if isinstance(error, SrError) else error
            if not isinstance(cause, OSError):
                raise
            # "Nothing was changed", which `write_outputs` says, is untrue once a step has been recorded.
            raise SrError(f"Cannot write {self.path}: {cause.strerror}.", "`save FILE` keeps it elsewhere.") from error
        self._last = data


def recording_over(path: Path, scenario: Scenario, text: str, force: bool) -> Recording:
    """Return a recording that continues the scenario in its own file, which now holds `text`."""
    rows = (row for row in text.splitlines() if row != _HEADER.rstrip())
    plain = _RECORDING._replace(
        name="a scenario with no comments or other content",
        describes=lambda path: all(_OUR_ROW.match(row) and not re.search(r"(^|\s)#", row) for row in rows),
        cure="Give --record another name: the new file will start with this one's steps. --force replaces it.",
    )
    return Recording(path, force, scenario.name, scenario.description, plain)

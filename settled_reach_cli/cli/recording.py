"""Keeping a playthrough in a file, without ever replacing something else."""

import os
import re
import tempfile
from pathlib import Path

from settled_reach_cli.editing.atomic_write import write_whole
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import unseen_in
from settled_reach_cli.scenarios.playthrough import Playthrough
from settled_reach_cli.scenarios.to_yaml import scenario_yaml

_HEADER = "# Recorded by sr play. `sr play FILE` checks it, and `sr play --after FILE` goes on from it.\n"
_OWN_KEYS = re.compile(r"(scenario|description|character|engine|seed|steps):|[ -] |\s*$")


def holds_only_a_scenario(text: str) -> bool:
    """Whether writing its scenario out afresh would lose nothing: no comment, and no other content."""
    rows = (row for row in text.splitlines() if row != _HEADER.rstrip())
    return all(_OWN_KEYS.match(row) and not re.search(r"(^|\s)#", row) for row in rows)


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

    def _on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def text_of(self, playthrough: Playthrough) -> str:
        return _HEADER + scenario_yaml(playthrough.as_scenario(self.name, self.description))

    def keep(self, playthrough: Playthrough) -> None:
        """A scenario cannot be empty, so with every step undone the file goes back to what it was."""
        data = self.text_of(playthrough).encode(errors="replace") if playthrough.beat else self._original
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

"""One file's change. Its new and old contents are set beside it first, so that going on or back is only a rename."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path

ON_WINDOWS = os.name == "nt"
_PAUSES = (0.02, 0.05, 0.1, 0.3)


def digest(data: bytes | None) -> str | None:
    return None if data is None else sha256(data).hexdigest()


def digest_at(path: Path) -> str | None:
    """Return the digest of the file, or None if there is none."""
    try:
        return digest(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None


@dataclass(frozen=True)
class Swap:
    target: Path
    label: str  # in the names of the two spare files
    before: str | None  # a digest; None if the file is being created
    after: str | None  # None if it is being removed

    @property
    def new(self) -> Path:
        return self.target.with_name(f".sr-{self.label}.new")

    @property
    def old(self) -> Path:
        return self.target.with_name(f".sr-{self.label}.old")

    def prepare(self, data: bytes | None) -> None:
        if data is not None:
            self.target.parent.mkdir(parents=True, exist_ok=True)
            with self.new.open("wb") as stream:
                if self.before:
                    _copy_rights(self.target, self.new)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        if self.before and not self._link_old():
            shutil.copy2(self.target, self.old)

    def _link_old(self) -> bool:
        # While a program has a file open, Windows lets none of its names be deleted, so a link would be left behind.
        if ON_WINDOWS:
            return False
        try:
            self.old.hardlink_to(self.target)
        except OSError:  # not every file system has links
            return False
        return True

    def is_made(self) -> bool:
        return not os.path.lexists(self.new if self.after else self.target)

    def make(self) -> bool:
        """Change the file, unless someone has saved it since it was read. Return whether it was changed."""
        if not _replace(self.target, self.before, self.new if self.after else None):
            return False
        # A save in the instant after the check went into the old file, to which the spare is a link.
        if self.before and digest_at(self.old) not in (self.before, None):
            _replace(self.target, self.after, self.old)
            return False
        return True

    def finish(self) -> bool:
        """Make the change if it is still to be made. Return whether the file has it."""
        if self.is_made():
            return digest_at(self.target) != self.before
        if digest_at(self.target) == self.after:
            return True
        return digest_at(self.new) == self.after and self.make()

    def undo(self) -> bool:
        """Take the change back, unless someone has saved the file since. Return whether the file is free of it."""
        if not self.is_made() or digest_at(self.target) == self.before:
            return True
        if self.before is None:
            return _replace(self.target, self.after, None)
        if not self.old.exists():  # it was put back already
            return digest_at(self.target) != self.after
        return _replace(self.target, self.after, self.old)

    def keep(self, spare: Path) -> Path | None:
        """Copy a spare to a name that a writer can see and sr does not read. Return it, if there is such a spare."""
        wanted = digest_at(spare)
        if wanted is None:
            return None
        first = f"{self.target.name}.sr-{spare.suffix[1:]}"
        paths = (self.target.with_name(f"{first}-{number}" if number > 1 else first) for number in count(1))
        path = next(each for each in paths if not os.path.lexists(each) or digest_at(each) == wanted)
        shutil.copyfile(spare, path)
        return path

    def tidy(self) -> bool:
        """Delete the spares. Return whether they are gone."""
        for spare in (self.new, self.old):
            with suppress(OSError):
                if ON_WINDOWS:
                    spare.chmod(0o600)  # there a read-only file cannot be deleted
                spare.unlink()
        return not any(map(os.path.lexists, (self.new, self.old)))


def _replace(target: Path, expected: str | None, source: Path | None) -> bool:
    """Put `source`, or nothing, in the target's place, if that still has the digest. Return whether it had."""
    # Windows refuses while any program has the file open, which a virus scanner or an indexer does for a moment.
    pauses = list(_PAUSES if ON_WINDOWS else ())
    while True:
        try:
            if digest_at(target) != expected:
                return False
            if source:
                source.replace(target)
            else:
                target.unlink()
            return True
        except PermissionError:
            if not pauses:
                raise
            time.sleep(pauses.pop(0))


def _copy_rights(source: Path, copy: Path) -> None:
    if hasattr(os, "chown"):
        status = source.stat()
        for owner in (-1, status.st_uid):  # anyone may keep a group that they are in; only root, the owner
            with suppress(OSError):
                os.chown(copy, owner, status.st_gid)
    shutil.copymode(source, copy)

"""What makes a write safe: the project's lock, each file's swap, and the journal that outlives a kill.

The journal's first row is the plan, as JSON. Each later row is a stage that has been reached. Rows are only ever added.
"""

import errno
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import listing, numbered

WAIT_SECONDS = 60.0
_QUIET_SECONDS = 1.0
ON_WINDOWS = os.name == "nt"
_PAUSES = (0.02, 0.05, 0.1, 0.3)
JOURNAL = ".sr-journal"
FREE_IT = "Check that the disk has room, and that the files are writable and open in no other program"


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # resolve() raises on a loop of links


@contextmanager
def locked(folder: Path, say: Callable[[str], None] | None = None) -> Iterator[None]:
    """Hold the folder's lock, which the same thread may take again. `say` is told of a wait long enough to notice.

    The system frees the lock if its holder is killed.
    """
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(_lock_file(folder), is_singleton=True)
        try:
            lock.acquire(timeout=min(_QUIET_SECONDS, WAIT_SECONDS))
        except Timeout:
            if say:
                say("Waiting for another sr command, which is changing this project.")
            lock.acquire(timeout=WAIT_SECONDS)
    except Timeout as error:
        raise SrError(
            f"Another sr command is still changing {folder}, so nothing was written.",
            "Let it finish, or stop it, and run this again.",
        ) from error
    except OSError as error:
        raise SrError(
            f"Cannot lock {folder}: {error}. Nothing was changed.",
            "Set TMPDIR (on Windows, TEMP) to a folder that you can write in.",
        ) from error
    try:
        yield
    finally:
        lock.release()


def _lock_file(folder: Path) -> Path:
    """Return a path outside the project, since a lock's file cannot safely be deleted while others wait on it."""
    user = f"-{os.getuid()}" if hasattr(os, "getuid") else ""  # on Windows each user has a temporary folder
    locks = Path(tempfile.gettempdir(), f"sr-locks{user}")
    locks.mkdir(mode=0o700, exist_ok=True)
    name = os.fsencode(os.path.normcase(os.path.realpath(folder)))
    return locks / f"{sha256(name).hexdigest()[:32]}.lock"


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
    """One file's change. Its new and old contents are set beside it first, so that going on or back is a rename."""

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
        # While a program has a file open, Windows lets none of its names be deleted, so a link would be left behind.
        if self.before and not ON_WINDOWS:
            with suppress(OSError):  # not every file system has links
                self.old.hardlink_to(self.target)
                return
        if self.before:
            shutil.copy2(self.target, self.old)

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
        paths = map(self.target.with_name, numbered(f"{self.target.name}.sr-{spare.suffix[1:]}"))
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


class Stage(StrEnum):
    PREPARING = "preparing"  # no file has changed
    SWAPPING = "swapping"  # the only stage from which both ways are open
    UNDOING = "undoing"
    FINISHED = "finished"  # only spares are left, as in the next
    UNDONE = "undone"


class Left(NamedTuple):
    """A file that was saved by someone else, and so left as it is."""

    path: Path
    copy: Path | None  # what sr would have put there


@dataclass
class Journal:
    path: Path | None  # None if the write goes unrecorded
    command: str
    swaps: list[Swap]
    folders: list[Path]  # those that the write creates, the deepest first
    stage: Stage = Stage.PREPARING

    def begin(self) -> None:
        """Raises SrError if there is a journal already."""
        if self.path is None:
            return
        home = self.path.parent

        def name(path: Path) -> str:
            # From the project's folder, so that recovering a copy of it never touches the original.
            return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()

        files = [[name(each.target), each.label, each.before, each.after] for each in self.swaps]
        plan = {"format": 1, "command": self.command, "files": files, "folders": list(map(name, self.folders))}
        try:
            home.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)
        except OSError as error:
            self.path = None
            if isinstance(error, FileExistsError) and has_journal(home):  # another user or machine has its own lock
                message = f"Another sr command is changing {home}, so nothing was written."
                raise SrError(message, "Run the command again.") from error
            # A project that is read-only can still be built or exported to somewhere else.
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
        self._add(json.dumps(plan))

    def reach(self, stage: Stage) -> None:
        """Raises OSError only before any file has changed. After that, a full disk must not stop the work halfway."""
        if stage != self.stage:
            try:
                self._add(stage)
            except OSError:
                if stage == Stage.SWAPPING:
                    raise
            self.stage = stage

    def _add(self, row: str) -> None:
        if self.path:
            with self.path.open("ab") as stream:
                stream.write(f"\n{row}".encode())  # the break goes first, to end a row that was cut short
                stream.flush()
                os.fsync(stream.fileno())

    def finish(self) -> list[Left]:
        """Make the changes that remain. Return the files that were left alone."""
        left = [Left(each.target, each.keep(each.new)) for each in self.swaps if not each.finish()]
        self.reach(Stage.FINISHED)
        return left

    def undo(self) -> list[Left]:
        """Take back the changes that were made, as many as can be. Return the files that were left alone."""
        self.reach(Stage.UNDOING)
        left, stuck = [], []
        for swap in reversed(self.swaps):
            try:
                if not swap.undo():
                    left.append(Left(swap.target, swap.keep(swap.old)))
            except OSError:
                stuck.append(swap)
        if stuck:
            spares = listing(each.old for each in stuck if each.before) or "no file"
            raise SrError(
                f"Writing failed, and {listing(each.target for each in stuck)} could not be put back.",
                f"What was there before is in {spares}."
                + (f" {FREE_IT}, and run `sr recover --undo`." if self.path else ""),
            )
        self.reach(Stage.UNDONE)
        return left

    def close(self) -> bool:
        """Delete the spares, and last the journal, which stays while any of them does. Return whether it is gone."""
        is_tidy = all([each.tidy() for each in self.swaps])  # noqa: C419 - each must be tried
        if self.stage == Stage.FINISHED:
            for swap in self.swaps:
                with suppress(OSError):
                    for folder in swap.target.parents if swap.after is None else ():
                        if folder.exists():
                            folder.rmdir()  # fails, and so stops, at one that holds anything
        else:
            self._remove_folders()
        if is_tidy and self.path:
            with suppress(OSError):
                self.path.unlink()
            if self.stage != Stage.FINISHED:
                self._remove_folders()  # the journal may have stood in one
        return not (self.path and self.path.exists())

    def _remove_folders(self) -> None:
        for folder in self.folders:
            with suppress(OSError):
                folder.rmdir()


def has_journal(folder: Path) -> bool:
    return os.path.lexists(folder / JOURNAL)


def read_journal(folder: Path) -> Journal:
    """Return the folder's journal. Raises SrError if it is damaged while spares remain, and OSError if unreadable."""
    path = real_path(folder) / JOURNAL
    plan, *rows = path.read_bytes().decode(errors="replace").split("\n")[1:] or [""]
    stage = [Stage.PREPARING, *(Stage(row) for row in map(str.strip, rows) if row in list(Stage))][-1]
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        said = json.loads(plan)
        swaps = [Swap(path.parent / name, *rest) for name, *rest in said["files"]]
        if said["format"] == 1 and all(map(_is_sound, swaps)):
            return Journal(path, str(said["command"]), swaps, [path.parent / each for each in said["folders"]], stage)
    if spares := sorted([*folder.rglob(".sr-*.old"), *folder.rglob(".sr-*.new")]):
        raise SrError(
            f"{path} is damaged, so sr cannot tell what was being written.",
            f"Earlier (.old) and intended (.new) contents are in {listing(spares, most=3)}. "
            "Take what you need, delete them, and run `sr recover` again.",
        )
    return Journal(path, "sr", [], [])  # it was cut short as it was written, before anything else was


def _is_sound(swap: Swap) -> bool:
    return bool(swap.target.name and re.fullmatch(r"[0-9a-f]+-\d+", swap.label)) and "\0" not in str(swap.target)


class Recovered(NamedTuple):
    command: str
    stopped_at: Stage
    finished: bool  # or else undone
    files: list[Path]
    left: list[Left]


def interruption(folder: Path) -> SrError | None:
    """Return what to say of a write that was killed in the folder, if one was. Waits for one that is under way."""
    if not has_journal(folder):
        return None
    try:
        with locked(folder):
            journal = read_journal(folder)
    except FileNotFoundError:
        return None
    except OSError as error:
        return _cannot(error)
    except SrError as error:
        return error
    is_here = real_path(Path.cwd()).is_relative_to(real_path(folder))
    recover = "sr recover" if is_here else f'sr recover --project "{folder}"'
    stopped = f"`{journal.command}` was stopped"
    if journal.stage == Stage.SWAPPING:
        return SrError(
            f"{stopped} partway, so some files may be changed and others not.",
            f"`{recover}` finishes it, and `{recover} --undo` takes it back.",
        )
    if journal.stage == Stage.UNDOING:
        return SrError(f"{stopped} while it was being taken back.", f"`{recover}` puts the rest back.")
    when = "after it had changed every file" if journal.stage == Stage.FINISHED else "with no file changed"
    return SrError(f"{stopped} {when}.", f"`{recover}` clears away its hidden files.")


def recover(folder: Path, undo: bool) -> Recovered | None:
    """Finish or undo the folder's interrupted write, if it has one. This too can be killed, and run again."""
    with locked(folder):
        if not has_journal(folder):
            return None
        try:
            journal = read_journal(folder)
            stage, left = journal.stage, []
            if stage == Stage.FINISHED and undo:
                raise SrError(
                    f"`{journal.command}` had changed every file before it was stopped, so it cannot be undone.",
                    "`sr recover` clears away its hidden files.",
                )
            if stage == Stage.UNDOING or (stage == Stage.SWAPPING and undo):
                left = journal.undo()
            elif stage == Stage.SWAPPING:
                left = journal.finish()
        except OSError as error:
            raise _cannot(error) from error
        if not journal.close():
            raise SrError(
                f"The hidden files that {journal.path} lists cannot all be deleted.",
                f"{FREE_IT}, and run `sr recover` again.",
            )
    files = [each.target for each in journal.swaps]
    return Recovered(journal.command, stage, journal.stage == Stage.FINISHED, files, left)


def _cannot(error: OSError) -> SrError:
    return SrError(
        f"An interrupted write cannot be recovered: {error.filename2 or error.filename}: {error.strerror or error}.",
        f"{FREE_IT}, and run `sr recover` again.",
    )

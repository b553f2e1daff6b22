"""Writing to the disk, whole or not at all."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import listing

_QUIT_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def write_whole(path: Path, data: bytes) -> None:
    """Write one file through a temporary one, so that a failure leaves the old. Keeps permissions and links."""
    with _writing(path):
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            path.write_bytes(data)
            return
    write_all({path: data})


def create_all(root: Path, files: Mapping[str, bytes]) -> None:
    """Create all the files, or none. Raises SrError if one exists."""
    if taken := [path for path in files if os.path.lexists(root / path)]:
        raise SrError(
            f"Nothing was written, because {listing(taken, most=4)} already "
            f"{'exists' if len(taken) == 1 else 'exist'}.",
            "Choose an empty folder, or move what is there out of the way.",
        )
    write_all({root / path: data for path, data in files.items()})


def write_all(files: Mapping[Path, bytes], last_look: Callable[[], None] | None = None) -> None:
    """Write every file or none. `last_look` runs just before the first is replaced, and may raise."""
    swaps = [_Swap(path, number) for number, path in enumerate(files)]
    with _signals_deferred():
        try:
            for swap in swaps:
                with _writing(swap.path):
                    swap.prepare(files[swap.path])
            if last_look:
                last_look()
            for swap in swaps:
                with _writing(swap.path):
                    swap.make()
        except BaseException as error:
            if stuck := [swap for swap in reversed(swaps) if not swap.undo()]:
                raise SrError(
                    f"Writing failed, and {listing(swap.path for swap in stuck)} could not be put back.",
                    f"What was there before is in {listing(swap.old for swap in stuck if swap.existed) or 'no file'}.",
                ) from error
            raise
        for swap in swaps:
            swap.tidy()


class _Swap:
    """One file's new and old contents, set beside it first, so that going on or going back is only a rename."""

    def __init__(self, path: Path, number: int) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self.new, self.old = (self.target.parent / f".sr-{os.getpid()}-{number}.{end}" for end in ("new", "old"))
        self.folders: list[Path] = []
        self.existed = self.begun = False

    def prepare(self, data: bytes) -> None:
        self.existed = self.target.exists()
        if self.existed and not (os.access(self.target, os.W_OK) and self.target.stat().st_mode & 0o222):
            raise SrError(
                f"{self.path} is read-only, so nothing was written.",
                "Make it writable, or check it out from your version control, and try again.",
            )
        self.folders = [folder for folder in self.target.parents if not folder.exists()]
        self.target.parent.mkdir(parents=True, exist_ok=True)
        with self.new.open("wb") as stream:
            if self.existed:
                _copy_rights(self.target, self.new)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if self.existed:
            try:
                self.old.hardlink_to(self.target)
            except OSError:  # not every file system has links
                shutil.copy2(self.target, self.old)

    def make(self) -> None:
        self.begun = True
        self.new.replace(self.target)

    def undo(self) -> bool:
        try:
            if self.begun and not self.new.exists():
                if self.existed:
                    self.old.replace(self.target)
                else:
                    self.target.unlink()
        except OSError:
            return False
        self.tidy()
        for folder in self.folders:
            with suppress(OSError):
                folder.rmdir()
        return True

    def tidy(self) -> None:
        for spare in (self.new, self.old):
            with suppress(OSError):
                spare.unlink()


def _copy_rights(source: Path, copy: Path) -> None:
    if hasattr(os, "chown"):
        status = source.stat()
        for owner in (-1, status.st_uid):  # anyone may keep a group that they are in; only root, the owner
            with suppress(OSError):
                os.chown(copy, owner, status.st_gid)
    shutil.copymode(source, copy)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SrError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed.",
            "Check the path, its permissions, and that no other program has it open.",
        ) from error


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Ctrl-C, or a request to quit, waits until the files are all new or all old."""
    held: list[int] = []
    stops = _QUIT_SIGNALS if threading.current_thread() is threading.main_thread() else []
    before = {stop: signal.signal(stop, lambda number, _: held.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        if held:
            signal.raise_signal(held[0])

"""One command at a time writes in a project. The system frees the lock if its holder is killed."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from settled_reach_cli.model.problems import SrError

WAIT_SECONDS = 60.0
_QUIET_SECONDS = 1.0


@contextmanager
def locked(folder: Path, say: Callable[[str], None] | None = None) -> Iterator[None]:
    """Hold the folder's lock, which the same thread may take again. `say` is told of a wait long enough to notice."""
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

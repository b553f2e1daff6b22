"""From edits to bytes, and from bytes to the disk, whole or not at all. Every file is changed through here."""

import errno
import os
import re
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.editing.journal import (
    JOURNAL,
    Journal,
    Left,
    Stage,
    Swap,
    digest,
    digest_at,
    interruption,
    locked,
    real_path,
)
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import Files
from settled_reach_cli.model.problems import Edit, SrError, apply_edits
from settled_reach_cli.model.source import SourceFile, line_end
from settled_reach_cli.model.wording import listing

_BARE_NEWLINE = re.compile(r"(?<!\r)\n")
_QUIT_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def edited_text(file: SourceFile, edits: Iterable[Edit]) -> str:
    """Return the file's new text. An edit given twice is made once, and a newline in one becomes the file's own."""
    text, checked, done = file.text, [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda each: (each.start, each.end)):
        if not done <= edit.start <= edit.end <= len(text):
            row = file.position(max(0, min(edit.start, len(text))))[0]
            raise SrError(
                f"Two changes overlap at {file.path}:{row}, so nothing was written.", "Make this change by hand."
            )
        new = _BARE_NEWLINE.sub(line_end(text, edit.start), edit.text) if "\n" in edit.text else edit.text
        checked.append(edit._replace(text=new))
        done = edit.end
    return apply_edits(text, checked)


def edited(file: SourceFile, edits: Iterable[Edit]) -> bytes:
    """Return the file's new bytes, in the encoding that it has, with its byte-order mark."""
    if file.encoding is None:
        raise SrError(
            f"{file.path} could not be read as it is saved, so it cannot be changed safely. Nothing was written.",
            "`sr lint` says what is wrong with it.",
        )
    return file.bom + edited_text(file, edits).encode(file.encoding)


def commit(root: Path, before: Files, changed: Mapping[str, bytes]) -> None:
    """Write all of `changed` or none, provided that the folder is still as `read_folder` gave it in `before`."""

    def still_as_read() -> None:
        # Any file counts, since one that is not being written may have gained a use of an old name.
        now = read_folder(root)
        if moved := {path for path in now.keys() | before.keys() if now.get(path) != before.get(path)}:
            raise _saved_meanwhile(sorted(moved))
        if taken := [path for path in changed if path not in before and os.path.lexists(root / path)]:
            raise SrError(
                f"Nothing was written, because {listing(taken, most=3)} would be replaced, and sr does not read it.",
                "Move it out of the way, or take it out of `exclude` in sr.yaml.",
            )

    if files := {root / path: data for path, data in changed.items() if data != before.get(path)}:
        was = {root / path: data for path in changed if isinstance(data := before.get(path), bytes | None)}
        with editing(root):
            write_all(files, still_as_read, was)


class _Editing(NamedTuple):
    folder: Path
    command: str
    watched: Mapping[Path, str | None]  # digests


_editing: ContextVar[_Editing | None] = ContextVar("editing", default=None)


@contextmanager
def editing(
    folder: Path, command: str = "sr", watch: Iterable[Path] = (), say: Callable[[str], None] | None = None
) -> Iterator[None]:
    """Hold the folder's lock, and keep there the journal of every write made meanwhile.

    A file in `watch` is written only if it stays as it is now. Raises SrError if a write there awaits recovery.
    """
    real, outer = real_path(folder), _editing.get()
    if outer and outer.folder == real:
        yield
        return
    with locked(real, say):
        if error := interruption(folder):
            raise error
        token = _editing.set(_Editing(real, command, {path: _digest_now(path) for path in watch}))
        try:
            yield
        finally:
            _editing.reset(token)


def write_outputs(files: Mapping[Path, bytes]) -> None:
    """Write all that a command's flags ask for, or none of it. A device or a pipe is written to last, as it stands."""
    streams = [path for path in files if os.path.exists(path) and not (path.is_file() or path.is_dir())]  # noqa: PTH110
    write_all({path: data for path, data in files.items() if path not in streams})
    for path in streams:
        try:
            path.write_bytes(files[path])
        except OSError as error:
            raise SrError(f"Cannot write all of {path}: {error.strerror}.", _cure(error)) from error


def create_all(root: Path, files: Mapping[str, bytes]) -> None:
    """Create all the files, or none. Raises SrError if one exists."""
    if taken := [path for path in files if os.path.lexists(root / path)]:
        raise SrError(
            f"Nothing was written, because {listing(taken, most=4)} already "
            f"{'exists' if len(taken) == 1 else 'exist'}.",
            "Choose an empty folder, or move what is there out of the way.",
        )
    write_all({root / path: data for path, data in files.items()}, was={root / path: None for path in files})


def write_all(
    files: Mapping[Path, bytes | None],
    last_look: Callable[[], None] | None = None,
    was: Mapping[Path, bytes | None] | None = None,
) -> None:
    """Write every file or none. None stands for no file. Within `editing`, a kill can be recovered from.

    `was` is what files held when they were read, and must still hold as each is replaced.
    `last_look` runs just before the first is replaced, and may raise.
    """
    if not files:
        return
    journal = _plan(files, was or {})
    swaps = dict(zip(files, journal.swaps, strict=True))
    with _signals_deferred():
        try:
            with _writing(journal.path.parent if journal.path else Path()):
                journal.begin()
            for path, swap in swaps.items():
                with _writing(path):
                    if swap.before and not swap.target.exists():
                        raise _saved_meanwhile([path])
                    swap.prepare(files[path])
            if last_look:
                last_look()
            with _writing(Path(JOURNAL)):
                journal.reach(Stage.SWAPPING)
            for path, swap in swaps.items():
                with _writing(path):
                    if not swap.make():
                        raise _saved_meanwhile([path])
            journal.reach(Stage.FINISHED)
        except BaseException as error:
            left = journal.undo() if journal.stage == Stage.SWAPPING else []
            is_tidy = journal.close()
            if left:
                raise _not_put_back(left) from error
            if not is_tidy and isinstance(error, SrError):
                error.help += " Then `sr recover --undo` clears away the hidden files that are left."
            raise
        journal.close()


def _saved_meanwhile(paths: Iterable[Path | str]) -> SrError:
    return SrError(
        f"{listing(paths, most=3)} changed while sr was working, so nothing was written.", "Run the command again."
    )


def _not_put_back(left: list[Left]) -> SrError:
    copies = listing(each.copy for each in left if each.copy) or "no file"
    return SrError(
        f"Writing stopped, and the files were put back, except {listing(each.path for each in left)}: "
        "that was saved after sr had changed it, and is left as it was saved.",
        f"What was there before is in {copies}. Compare them, and run the command again.",
    )


def _plan(files: Mapping[Path, bytes | None], was: Mapping[Path, bytes | None]) -> Journal:
    held = _editing.get()
    known = {**(held.watched if held else {}), **{path: digest(data) for path, data in was.items()}}
    label, swaps = os.urandom(4).hex(), []
    folders: set[Path] = set()
    for number, (path, data) in enumerate(files.items()):
        target = real_path(path)
        with _writing(path):
            is_replaced = data is not None and target.exists()
            if is_replaced and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                raise SrError(
                    f"{path} is read-only, so nothing was written.",
                    "Make it writable, or check it out from your version control, and try again.",
                )
            folders.update(folder for folder in target.parents if not folder.exists())
        before = known[path] if path in known else _digest_now(path)
        swaps.append(Swap(target, f"{label}-{number}", before, digest(data)))
    created = sorted(folders, reverse=True)
    return Journal(held.folder / JOURNAL, held.command, swaps, created) if held else Journal(None, "", swaps, created)


def _digest_now(path: Path) -> str | None:
    with _writing(path):
        if path.exists() and not path.is_file():
            raise SrError(f"Cannot write {path}: it is not an ordinary file.", "Move it, or choose another name.")
        return digest_at(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SrError(f"Cannot write {path}: {error.strerror or error}. Nothing was changed.", _cure(error)) from error


def _cure(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "Make room on the disk."
    return "Check the path, its permissions, and that no other program has it open."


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

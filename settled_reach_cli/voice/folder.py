"""The sound files in a folder. They are only ever read."""

import hashlib
import os
from functools import cached_property
from pathlib import Path

from settled_reach_cli.loading.yaml.patterns import LFS_POINTER
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.voice.parts import composed

ENDINGS = (".wav", ".ogg", ".mp3", ".flac")


class SoundFile:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, composed(path.stem)

    @property
    def is_empty(self) -> bool:
        return not self.path.stat().st_size

    @cached_property
    def sha256(self) -> str:
        """Return its digest. A Git LFS pointer has that of the file which it stands for."""
        try:
            with self.path.open("rb") as stream:
                if pointer := LFS_POINTER.fullmatch(stream.read(1024).decode("latin-1")):
                    return pointer[1]
                stream.seek(0)
                return hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise _unreadable(error) from error


def sound_files(folder: Path) -> list[SoundFile]:
    """Return those at any depth, but not hidden ones, such as the `._name.wav` that a Mac leaves."""
    if not folder.is_dir():
        raise SrError(f"There is no folder {folder}.", "Give the folder that holds the takes. It may be empty.")

    def stop(error: OSError) -> None:
        raise _unreadable(error) from error

    found, seen = [], set()
    for top, folders, names in os.walk(folder, onerror=stop, followlinks=True):
        real = os.path.realpath(top)
        if real in seen:  # a link led here again
            folders.clear()
            continue
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        paths = (Path(top, name) for name in sorted(names) if not name.startswith("."))
        found += [SoundFile(path) for path in paths if path.suffix.lower() in ENDINGS and path.is_file()]
        seen.add(real)
    return found


def _unreadable(error: OSError) -> SrError:
    return SrError(
        f"Cannot read {error.filename}: {error.strerror or error}.",
        "Check its permissions, and that no other program has it locked.",
    )

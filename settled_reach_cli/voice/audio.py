"""The sound files in a folder, and what each holds."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from stat import S_ISREG
from typing import Any, NamedTuple

from settled_reach_cli.loading.disk import visible_files
from settled_reach_cli.loading.yaml.patterns import LFS_POINTER
from settled_reach_cli.model.problems import SrError

ENDINGS = (".wav", ".aif", ".aiff", ".aifc", ".ogg", ".oga", ".flac", ".mp3")
_UNREAD_ENDINGS = (".wem", ".opus", ".m4a", ".aac", ".mp4", ".webm", ".wma", ".xma", ".caf", ".w64", ".bwf", ".fsb")
_MOST_MEGABYTES, _MOST_MINUTES, _MOST_SAMPLES = 500, 20, 250_000_000
_BLOCK = 1 << 20
_SILENCE = 0.0001  # -80 dB, which is above the dither that an editor adds to silence
# libsndfile reads what there is of such a file, and says so only in its log.
_CUT_SHORT = re.compile(r"^ *(?:data|SSND) : \d+ \(should be|lacks an end-of-stream|ended unexpectedly", re.M)
_MP3_LENGTH = re.compile(rb"\0(?:Xing|Info)\0\0\0")  # without it, an MP3's length is only an estimate


class Sound(NamedTuple):
    """Of a Git LFS pointer, nothing may be known."""

    samples: str | None = None  # their digest
    seconds: float | None = None
    fault: str = ""


class SoundFile(NamedTuple):
    path: Path
    name: str  # less the ending
    sha256: str = ""  # a Git LFS pointer has that of the file which it stands for
    is_pointer: bool = False
    fault: str = ""  # why it was not opened


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # a Mac's disk may spell an accent in two parts


def sound_files(folder: Path) -> tuple[list[SoundFile], list[Path]]:
    """Return the files of the formats that are read, and those of other sound formats."""
    if not folder.is_dir():
        raise SrError(f"There is no folder {folder}.", "Give the folder that holds the takes. It may be empty.")
    try:
        found = [(path, path.suffix.lower()) for path in map(Path, visible_files(folder, follows_links=True))]
        paths = [path for path, ending in found if ending in ENDINGS]
        batches = (paths[start : start + 100] for start in range(0, len(paths), 100))
        with ThreadPoolExecutor() as pool:  # a digest is slower than a disk, and needs no lock
            files = [file for batch in pool.map(lambda each: list(map(_digested, each)), batches) for file in batch]
    except OSError as error:
        cure = "Check its permissions, and that no other program has it locked."
        raise SrError(f"Cannot read {error.filename or folder}: {error.strerror or error}.", cure) from error
    return files, [path for path, ending in found if ending in _UNREAD_ENDINGS]


def _digested(path: Path) -> SoundFile:
    name = composed(path.stem)
    try:
        about = path.stat()
    except FileNotFoundError:
        return SoundFile(path, name, fault="It is a link to nothing.")
    if not S_ISREG(about.st_mode):
        return SoundFile(path, name, fault="It is not an ordinary file.")
    if about.st_size > _MOST_MEGABYTES * 1_000_000:
        return SoundFile(path, name, fault=f"It is over the limit of {_MOST_MEGABYTES} MB.")
    with path.open("rb", buffering=0) as stream:
        start = stream.read(min(about.st_size, _BLOCK))
        if about.st_size <= 1024 and (pointer := LFS_POINTER.fullmatch(start.decode("latin-1"))):
            return SoundFile(path, name, pointer[1], is_pointer=True)
        digest = hashlib.sha256(start)
        if len(start) < about.st_size:
            hashlib.file_digest(stream, lambda: digest)
    return SoundFile(path, name, digest.hexdigest())


def sounds_of(files: Sequence[SoundFile], known: Mapping[str, Sound]) -> dict[SoundFile, Sound]:
    """`known` has the sound of some bytes, by their digest. Only other bytes are decoded."""
    unknown = {each.sha256: each.path for each in files if not (each.sha256 in known or each.is_pointer or each.fault)}
    sounds = {**known, **{digest: _decoded(path) for digest, path in unknown.items()}}
    return {each: sounds.get(each.sha256) or Sound(fault=each.fault) for each in files}


def _decoded(path: Path) -> Sound:
    try:
        import soundfile
    except (ImportError, OSError) as error:  # OSError: it is there, and libsndfile is not
        raise SrError(
            f"Takes are read with soundfile, which cannot be loaded: {error}.",
            'Run `pip install soundfile`, or `pip install ".[voice]"` in sr\'s folder. '
            "If it is libsndfile that is missing, install that too, as with `apt install libsndfile1`.",
        ) from None
    try:
        with _stderr_discarded():
            audio = soundfile.SoundFile(os.fsencode(path) if os.name == "posix" else path)
        with audio, _stderr_discarded() if audio.subtype.startswith("MPEG") else nullcontext():
            return _measured(audio, path)
    except (soundfile.SoundFileError, ValueError):
        return Sound(fault="It is not audio, or is damaged." if path.stat().st_size else "The file is empty.")


def _measured(audio: Any, path: Path) -> Sound:
    if audio.frames > _MOST_MINUTES * 60 * audio.samplerate or audio.frames * audio.channels > _MOST_SAMPLES:
        return Sound(fault=f"Its length is over the limit of {_MOST_MINUTES} minutes or {_MOST_SAMPLES:,} samples.")
    digest, frames, peak = hashlib.sha256(f"{audio.samplerate} {audio.channels}".encode()), 0, 0.0
    while len(block := audio.read(_BLOCK // audio.channels, dtype="float32")):
        loudest = float(abs(block).max())
        if not loudest < float("inf"):
            return Sound(fault="Some of its samples are not numbers.")
        digest.update(block)
        frames, peak = frames + len(block), max(peak, loudest)
    if _is_cut_short(audio, frames, path):
        return Sound(fault="It is cut short, or its header has the wrong length.")
    if peak < _SILENCE:
        return Sound(fault="It is silent throughout." if frames else "It has no samples.")
    return Sound(digest.hexdigest(), round(frames / audio.samplerate, 3))


def _is_cut_short(audio: Any, frames: int, path: Path) -> bool:
    if _CUT_SHORT.search(audio.extra_info):
        return True
    if "Junk after the last page" in audio.extra_info:  # of an Ogg: either a tag, or part of a page
        page = path.read_bytes().rpartition(b"OggS")[2]
        sizes = page[23 : 23 + sum(page[22:23])]  # of its segments, after their count
        return not sizes or len(page) < 23 + len(sizes) + sum(sizes)
    return frames < audio.frames and (audio.format != "MP3" or bool(_MP3_LENGTH.search(path.read_bytes())))


@contextmanager
def _stderr_discarded() -> Iterator[None]:
    """libmpg123 prints its complaints itself, and libsndfile has no way to stop it."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)

"""What there is to record, which part each sound file is a take of, and whether it still has the right words."""

import hashlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.word_counts import voices_of
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.loading.production.voice_lock import Accepted
from settled_reach_cli.loading.yaml.patterns import LFS_POINTER
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import normalised, without_markup
from settled_reach_cli.model.vocabulary import NPC_PREFIX
from settled_reach_cli.model.wording import listing, near_miss, shown

ENDINGS = (".wav", ".ogg", ".mp3", ".flac")
_MOST_HINTS = 50  # each is a search of every name


class Part(NamedTuple):
    """A line, as one voice says it."""

    line: Line
    voice: str  # an NPC's id, or a character's
    is_shared: bool
    is_players: bool

    @property
    def key(self) -> tuple[str, str]:
        return self.line.id, self.voice

    @property
    def full_name(self) -> str:
        return composed(f"{self.line.id}.{self.voice.removeprefix(NPC_PREFIX)}")

    @property
    def name(self) -> str:
        """Return what its take is to be called, less the ending."""
        return self.full_name if self.is_shared else composed(self.line.id)

    @property
    def words(self) -> str:
        """Return what the actor says. Markup and the breaks between rows are not heard."""
        return " ".join(normalised(without_markup(self.line.text)).split())

    def is_by(self, project: Project, npc: Npc) -> bool:
        """With no registry, an NPC also says those of their role's lines that are named after nobody."""
        if self.is_players:
            return False
        is_guess = "npcs" in project.inferred and self.line.when.is_for(npc)
        return self.voice == npc.id or (is_guess and (npc.id == npc.role or self.voice == self.line.when.role))


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # a Mac's disk may spell an accent in two parts


def parts_of(verdicts: Verdicts, lines: Iterable[Line]) -> list[Part]:
    played = verdicts.project.lines_by_id  # under `shipped`, a whole role may say what is written for one NPC
    cast = ((line, voices_of(verdicts, played[line.id])) for line in lines)
    return [Part(line, voice, len(voices) > 1, played[line.id].is_players) for line, voices in cast for voice in voices]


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


class Status(StrEnum):
    MISSING = "missing"
    STALE = "stale"
    ORPHANED = "orphaned"
    NEW = "new"
    OK = "ok"


class Take(NamedTuple):
    status: Status
    part: Part | None  # None: it is orphaned
    file: SoundFile | None = None  # None: it is missing
    accepted: Accepted | None = None
    why: str = ""  # it is orphaned

    @property
    def better_name(self) -> str | None:
        """Return what to call a file that has its name from before a rename, or from before its line was shared."""
        if not (self.part and self.file) or self.file.name in (self.part.name, self.part.full_name):
            return None
        return self.part.name + self.file.path.suffix


class Matcher:
    def __init__(self, project: Project, parts: Sequence[Part], records: Iterable[Accepted]) -> None:
        self.project, self.parts = project, parts
        self._by_name = {part.full_name: part for part in parts} | {part.name: part for part in parts}
        self._by_line: dict[str, dict[str, Part]] = defaultdict(dict)
        for part in parts:
            self._by_line[part.line.id][part.voice] = part
        self._named: dict[str, list[Accepted]] = defaultdict(list)
        self._of_line: dict[str, list[Accepted]] = defaultdict(list)
        for record in records:
            self._named[record.name].append(record)
            self._of_line[record.id].append(record)
        self._hints = 0

    def takes(self, files: Iterable[SoundFile]) -> list[Take]:
        """Return a take for each file, and a missing one for each part that has none, in the script's order."""
        found: dict[tuple[str, str], list[Take]] = defaultdict(list)
        orphans = []
        for file in files:
            if part := self._part_for(file):
                found[part.key].append(self._judged(part, file))
            elif not any(map(self.project.is_in_doubt, _ids_in(file.name))):
                orphans.append(Take(Status.ORPHANED, None, file, why=self._why_orphaned(file.name)))
        return [take for part in self.parts for take in found.get(part.key, [Take(Status.MISSING, part)])] + orphans

    def _part_for(self, file: SoundFile) -> Part | None:
        """A file that was accepted under this name stays with its line, whatever that is called now."""
        known = [(each, part) for each in self._named.get(file.name, ()) if (part := self._part_of(each))]
        by_name = self._by_name.get(file.name)
        same = [part for each, part in known if each.sha256 == file.sha256]
        if by_name and (by_name in same or not same):
            return by_name
        return next(iter([*same, *(part for _, part in known)]), None)

    def _part_of(self, record: Accepted) -> Part | None:
        parts = self._by_line.get(record.id, {})
        if record.voice in parts:
            return parts[record.voice]
        # `sr init --adopt` gives an NPC to a role, and a longer id to one who was known by a first name.
        npcs, was = self.project.npcs, self.project.npc_ids.get(record.voice.removeprefix(NPC_PREFIX))
        same = [
            part
            for voice, part in parts.items()
            if voice == was or (voice in npcs and npcs[voice].role == record.voice)
        ]
        return same[0] if len(same) == 1 else None

    def _judged(self, part: Part, file: SoundFile) -> Take:
        records = [each for each in self._of_line.get(part.line.id, ()) if each.sha256 == file.sha256]
        own = [each for each in records if self._part_of(each) == part]
        if fitting := [each for each in own if each.words == part.words]:
            return Take(Status.OK, part, file, fitting[0])
        # A take of these words is stale too if the line has gone to another actor.
        earlier = own or [each for each in records if each.name == file.name]
        return Take(Status.STALE, part, file, earlier[0]) if earlier else Take(Status.NEW, part, file)

    def _why_orphaned(self, name: str) -> str:
        for line_id in filter(self.project.lines_by_id.__contains__, _ids_in(name)):
            if parts := self._by_line.get(line_id):
                return f"A take of {line_id} is called {listing((each.name for each in parts.values()), 'or', 4)}."
            return f"{line_id} can never play."
        self._hints += 1
        close = near_miss(name, self._by_name) if self._hints <= _MOST_HINTS else None
        return f"No line has this id.{f' Did you mean {shown(close)}?' if close else ''}"


def _ids_in(name: str) -> list[str]:
    """Return the ids that a take's name may stand for. An id may have dots of its own."""
    words = name.split(".")
    return [".".join(words[:count]) for count in range(len(words), 0, -1)]

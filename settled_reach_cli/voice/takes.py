"""Which part each sound file is a take of, and whether it still has the right words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from settled_reach_cli.loading.production.voice_lock import Accepted
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NPC_PREFIX
from settled_reach_cli.model.wording import listing, near_miss, shown
from settled_reach_cli.voice.folder import SoundFile
from settled_reach_cli.voice.parts import Part

_MOST_HINTS = 50  # each is a search of every name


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

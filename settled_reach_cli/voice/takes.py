"""What there is to record, which part each sound file is a take of, whether it still fits, and accepting it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.word_counts import voices_of
from settled_reach_cli.analysis.script import live_lines
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.loading.translations import translation
from settled_reach_cli.loading.voice_lock import Accepted, direction_of, read_lock, words_to_say
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NPC_PREFIX
from settled_reach_cli.model.wording import listing, near_miss, quoted, shown
from settled_reach_cli.voice.audio import Sound, SoundFile, composed, sound_files, sounds_of

_MOST_NAMED = 3  # of a take's copies: one placeholder may stand for thousands
_MOST_HINTS = 50  # each is a search of every name


class Part(NamedTuple):
    """A line, as one voice says it."""

    line: Line
    voice: str  # an NPC's id, or a character's
    is_shared: bool
    is_players: bool
    words: str | None  # what the actor says. None: it has no current translation, so cannot be recorded yet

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

    def is_by(self, project: Project, npc: Npc) -> bool:
        """With no registry, an NPC also says those of their role's lines that are named after nobody."""
        if self.is_players:
            return False
        is_guess = "npcs" in project.inferred and self.line.when.is_for(npc)
        return self.voice == npc.id or (is_guess and (npc.id == npc.role or self.voice == self.line.when.role))


def parts_of(verdicts: Verdicts, lines: Iterable[Line], language: str | None = None) -> list[Part]:
    project, parts = verdicts.project.as_written, []
    po = translation(project, language) if language else None
    for line in lines:
        played = verdicts.project.lines_by_id[line.id]  # under `shipped`, a whole role may say one NPC's line
        voices, words = voices_of(verdicts, played), words_to_say(project, line, po)
        parts += [Part(line, voice, len(voices) > 1, played.is_players, words) for voice in voices]
    return parts


class Status(StrEnum):
    BROKEN = "broken"
    DUPLICATE = "duplicate"
    MISSING = "missing"
    STALE = "stale"
    ORPHANED = "orphaned"
    UNTRANSLATED = "untranslated"
    NEW = "new"
    OK = "ok"


class Take(NamedTuple):
    status: Status
    part: Part | None  # None: it is orphaned
    file: SoundFile | None = None  # None: it is missing
    accepted: Accepted | None = None
    why: str = ""  # it is broken, a duplicate, stale or orphaned, in sentences
    sound: Sound = Sound()
    same_as: tuple[str, ...] = ()  # the takes of other words that have its samples

    @property
    def may_be_a_copy(self) -> bool:
        """Return False once it has been accepted with its samples known, and so compared."""
        return self.status in (Status.NEW, Status.STALE) or bool(self.accepted and self.accepted.samples is None)

    @property
    def identity(self) -> str:
        return self.sound.samples or (self.file.sha256 if self.file else "")

    @property
    def better_name(self) -> str | None:
        """Return what to call a file that has its name from before a rename, or from before its line was shared."""
        if not (self.part and self.file) or self.file.name in (self.part.name, self.part.full_name):
            return None
        return self.part.name + self.file.path.suffix


class Matcher:
    def __init__(
        self, project: Project, parts: Sequence[Part], records: Sequence[Accepted], language: str | None
    ) -> None:
        self.project, self.parts, self._records, self._language = project, parts, records, language
        self._known = {each.sha256: Sound(each.samples, each.seconds) for each in records if each.samples}
        self._by_name = {part.full_name: part for part in parts} | {part.name: part for part in parts}
        self._by_line = grouped(parts, lambda part: part.line.id)
        ours = [each for each in records if each.language == language]
        self._named, self._of_line = grouped(ours, lambda each: each.name), grouped(ours, lambda each: each.id)
        self._hints = 0

    def takes(self, files: Sequence[SoundFile]) -> list[Take]:
        """Return a take for each file, and one for each part that has none, in the script's order."""
        wanted = [each for each in files if each.name in self._by_name or each.name in self._named]
        sounds = sounds_of(wanted, self._known)
        found: dict[tuple[str, str], list[Take]] = defaultdict(list)
        orphans = []
        for file in files:
            if (sound := sounds.get(file)) and (part := self._part_for(file, sound)):
                found[part.key].append(self._judged(part, file, sound))
            elif not any(map(self.project.is_in_doubt, _ids_in(file.name))):
                orphans.append(Take(Status.ORPHANED, None, file, why=self._why_orphaned(file.name)))
        takes = [take for part in self.parts for take in found.get(part.key) or [_without_file(part)]]
        return [*self._with_duplicates(takes), *orphans]

    def _part_for(self, file: SoundFile, sound: Sound) -> Part | None:
        """A file that was accepted under this name stays with its line, whatever that is called now."""
        known = [(each, part) for each in self._named.get(file.name, ()) if (part := self._part_of(each))]
        by_name = self._by_name.get(file.name)
        same = [part for each, part in known if _is_record_of(each, file, sound)]
        if by_name and (by_name in same or not same):
            return by_name
        return next(iter([*same, *(part for _, part in known)]), None)

    def _part_of(self, record: Accepted) -> Part | None:
        parts = {each.voice: each for each in self._by_line.get(record.id, ())}
        if record.voice in parts:
            return parts[record.voice]
        # `sr init --adopt` gives an NPC to a role, and a longer id to one who was known by a first name.
        npcs, was = self.project.npcs, self.project.npc_ids.get(record.voice.removeprefix(NPC_PREFIX))
        same = [each for each in parts if each == was or (each in npcs and npcs[each].role == record.voice)]
        return parts[same[0]] if len(same) == 1 else None

    def _judged(self, part: Part, file: SoundFile, sound: Sound) -> Take:
        if sound.fault:
            return Take(Status.BROKEN, part, file, why=sound.fault)
        records = [each for each in self._of_line.get(part.line.id, ()) if _is_record_of(each, file, sound)]
        records.sort(key=lambda each: each.sha256 != file.sha256)
        own = [each for each in records if self._part_of(each) == part]
        if fitting := [each for each in own if each.fits(part.line, part.words)]:
            return Take(Status.OK, part, file, fitting[0], sound=sound)
        # A take of these words is stale too if the line has gone to another actor.
        if earlier := own or [each for each in records if each.name == file.name]:
            return Take(Status.STALE, part, file, earlier[0], self._why_stale(part, earlier[0]), sound)
        if part.words is None:
            return Take(Status.UNTRANSLATED, part, file, sound=sound)
        before = self._named.get(file.name, ())
        is_unsure = before and all(each.samples is None and not each.fits(part.line, part.words) for each in before)
        why = "It may be the stale take, retagged: voice.lock lacks that one's samples." if is_unsure else ""
        return Take(Status.NEW, part, file, why=why, sound=sound)

    def _why_stale(self, part: Part, record: Accepted) -> str:
        if part.words is None:
            return "Its translation is stale or gone, so it cannot be recorded again yet."
        reasons = [f"The take says {quoted(record.words)}"] if record.words != part.words else []
        if record.notes not in (None, direction_of(part.line)):
            reasons.append(f"The direction was {quoted(record.notes)}" if record.notes else "It had no direction.")
        names = map(self.project.name_of, (record.voice, part.voice))
        return " ".join(reasons) or "It was recorded for {}, and the line is now for {}.".format(*names)

    def _with_duplicates(self, takes: list[Take]) -> Iterator[Take]:
        """A take that was accepted keeps its status, so it is the copy that is the duplicate."""
        in_doubt = {each.identity for each in takes if each.may_be_a_copy}
        uses: dict[str, dict[str | None, dict[tuple[str | None, str], str]]] = defaultdict(lambda: defaultdict(dict))
        for record in (each for each in self._records if each.samples in in_doubt):
            assert record.samples
            key = record.language, record.id
            if record.language != self._language:
                uses[record.samples][record.words][key] = f"the {record.language or 'original'} take of {record.id}"
            elif part := self._part_of(record):
                uses[record.samples][part.words][key] = f"the take accepted for {record.id}"
        for take in takes:
            if take.part and take.file and take.identity in in_doubt:
                uses[take.identity][take.part.words][self._language, take.part.line.id] = take.file.path.as_posix()
        for take in takes:
            if take.part and take.may_be_a_copy:
                others = (each for words, each in uses[take.identity].items() if words != take.part.words)
                if same_as := tuple(islice((name for each in others for name in each.values()), _MOST_NAMED)):
                    why = f"{take.why} It has the same samples as {listing(same_as)}.".lstrip()
                    status = Status.DUPLICATE if take.status == Status.NEW else take.status
                    yield take._replace(status=status, why=why, same_as=same_as)
                    continue
            yield take

    def _why_orphaned(self, name: str) -> str:
        for line_id in filter(self.project.lines_by_id.__contains__, _ids_in(name)):
            if parts := self._by_line.get(line_id):
                return f"A take of {line_id} is called {listing((each.name for each in parts), 'or', 4)}."
            return f"{line_id} can never play."
        self._hints += 1
        close = near_miss(name, self._by_name) if self._hints <= _MOST_HINTS else None
        return f"No line has this id.{f' Did you mean {shown(close)}?' if close else ''}"


def _is_record_of(record: Accepted, file: SoundFile, sound: Sound) -> bool:
    return record.sha256 == file.sha256 or (record.samples is not None and record.samples == sound.samples)


def _without_file(part: Part) -> Take:
    return Take(Status.UNTRANSLATED if part.words is None else Status.MISSING, part)


def _ids_in(name: str) -> list[str]:
    """Return the ids that a take's name may stand for. An id may have dots of its own."""
    words = name.split(".")
    return [".".join(words[:count]) for count in range(len(words), 0, -1)]


class Review:
    """Of one actor's takes, or of everyone's. Raises SrError if there is nothing for them to record."""

    def __init__(self, verdicts: Verdicts, folder: Path, npc: Npc | None = None, language: str | None = None) -> None:
        self.project, self._folder, self._npc = verdicts.project.as_written, folder, npc
        self.language = translation(self.project, language).language if language else None  # as its file spells it
        self.records = read_lock(self.project)
        self._files, self.unread = sound_files(folder)
        self.live = live_lines(verdicts)
        # Everyone's, as a file's name may once have been theirs.
        self._parts = parts_of(verdicts, self.live.lines, self.language)
        if not any(map(self._is_asked_for, self._parts)):
            raise SrError("There are no lines to record.", "`sr why --all` says if some can never play.")
        self.takes = self._compared()

    def _is_asked_for(self, part: Part | None) -> bool:
        return not self._npc or bool(part and part.is_by(self.project, self._npc))

    def _compared(self) -> list[Take]:
        takes = Matcher(self.project, self._parts, self.records, self.language).takes(self._files)
        return [each for each in takes if self._is_asked_for(each.part)]

    def accept(self, ids: Collection[str], only_new: bool) -> tuple[list[Take], list[Take]]:
        """Change `records` and `takes`. Return those that were accepted, as they were before, and those refused.

        The records of other files stay, since there may be other folders.
        """
        chosen: list[Take] = []
        refused: list[Take] = []
        for take in self._named(ids):
            assert take.part
            if only_new and take.accepted:
                continue
            is_unfit = take.status == Status.BROKEN or take.part.words is None
            if is_unfit and ids:
                why = take.why or "Its line has no current translation."
                cure = "Replace the file." if take.sound.fault or take.part.words else "Translate the line first."
                raise SrError(f"The take of {take.part.name} cannot be accepted. {why} Nothing was written.", cure)
            (refused if is_unfit or (take.same_as and take.status != Status.OK and not ids) else chosen).append(take)
        renewed = {each.file: _completed(each) for each in self.takes if each.accepted}
        renewed |= {each.file: self._record_of(each) for each in chosen}
        earlier = {  # a record of other bytes may be for the same sound in another folder
            each.accepted
            for each in self.takes
            if each.accepted and each.file and each.accepted.sha256 == each.file.sha256
        }
        self.records = [*(each for each in self.records if each not in earlier), *renewed.values()]
        self.takes = self._compared()
        return chosen, refused

    def _record_of(self, take: Take) -> Accepted:
        part, file, sound = take.part, take.file, take.sound
        assert part and file and part.words is not None
        notes = direction_of(part.line)
        return Accepted(
            *part.key, file.name, part.words, file.sha256, self.language, notes, sound.samples, sound.seconds
        )

    def incomplete(self) -> list[Take]:
        """Return the takes whose records lack something that any acceptance would fill in."""
        lacking = (each for each in self.takes if (was := each.accepted) and None in (was.notes, was.samples))
        return [each for each in lacking if _completed(each) != each.accepted]

    def _named(self, ids: Collection[str]) -> list[Take]:
        """Return the takes that are there of these lines, or of all. `ID.NPC` names one voice's."""
        there = [(each, each.part) for each in self.takes if each.part and each.file]
        known = {name for _, part in there for name in (part.line.id, part.full_name)}
        lacking = [f"of {self.project.line(name).id}" for name in ids if name not in known]
        if lacking or not there:
            raise SrError(
                f"There is no take {next(iter(lacking), 'to accept')} in {self._folder}. Nothing was written.",
                f"`sr voice {self._folder}` says what each is to be called.",
            )
        return [each for each, part in there if not ids or part.line.id in ids or part.full_name in ids]

    def to_record(self) -> dict[tuple[str, str], Take]:
        """Return a missing, stale, broken or duplicate take for each part that can be recorded and has no better."""
        every = [(take.part.key, take) for take in self.takes if take.part and take.part.words is not None]
        done = {key for key, take in every if take.status in (Status.OK, Status.NEW)}
        return {key: take for key, take in every if key not in done}


def _completed(take: Take) -> Accepted:
    """Return its record, with today's bytes and all that has become known. Its status stays."""
    record, sound = take.accepted, take.sound
    assert record and take.part and take.file
    notes = direction_of(take.part.line) if record.notes is None else record.notes
    return record._replace(sha256=take.file.sha256, notes=notes, samples=sound.samples, seconds=sound.seconds)


def check_script_is_whole(project: Project) -> None:
    if project.repeated_ids or any(each.section in ("lines", "") for each in project.unread):
        raise SrError(
            "Some lines cannot be read, or share an id, so their takes cannot be checked.",
            "Mend what `sr lint` reports, or leave out --fail-on.",
        )

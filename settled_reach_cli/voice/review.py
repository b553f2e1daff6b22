"""One look at a folder of takes, and accepting some of them."""

from collections.abc import Collection
from pathlib import Path

from settled_reach_cli.analysis.script.live_lines import live_lines
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.loading.production.translations import translation
from settled_reach_cli.loading.production.voice_lock import Accepted, direction_of, read_lock
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.voice.audio import sound_files
from settled_reach_cli.voice.takes import Matcher, Part, Status, Take, parts_of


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
        lacking = (
            each for each in self.takes if each.accepted and None in (each.accepted.notes, each.accepted.samples)
        )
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

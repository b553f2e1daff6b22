"""One look at a folder of takes, and accepting some of them."""

from collections.abc import Collection
from pathlib import Path

from settled_reach_cli.analysis.script.live_lines import live_lines
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.loading.production.voice_lock import Accepted, read_lock
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.voice.takes import Matcher, Part, Status, Take, parts_of, sound_files


class Review:
    """Of one actor's takes, or of everyone's. Raises SrError if there is nothing for them to record."""

    def __init__(self, verdicts: Verdicts, folder: Path, npc: Npc | None = None) -> None:
        self.project, self._folder, self._npc = verdicts.project.as_written, folder, npc
        self.records, self._files = read_lock(self.project), sound_files(folder)
        self.live = live_lines(verdicts)
        self._parts = parts_of(verdicts, self.live.lines)  # everyone's, as a file's name may once have been theirs
        if not any(map(self._is_asked_for, self._parts)):
            raise SrError("There are no lines to record.", "`sr why --all` says if some can never play.")
        self.takes = self._compared()

    def _is_asked_for(self, part: Part | None) -> bool:
        return not self._npc or bool(part and part.is_by(self.project, self._npc))

    def _compared(self) -> list[Take]:
        takes = Matcher(self.project, self._parts, self.records).takes(self._files)
        return [each for each in takes if self._is_asked_for(each.part)]

    def accept(self, ids: Collection[str], only_new: bool) -> list[Take]:
        """Change `records` and `takes`, and return those that were accepted, as they were before.

        The records of other files stay, since there may be other folders.
        """
        chosen = [each for each in self._named(ids) if each.status == Status.NEW or not only_new]
        pairs = [(each.part, each.file) for each in chosen if each.part and each.file]
        new = [Accepted(*part.key, file.name, part.words, file.sha256) for part, file in pairs]
        earlier = (each.accepted for each in chosen if each.accepted)
        replaced = {(each.id, each.voice, each.sha256) for each in (*new, *earlier)}
        self.records = [*(each for each in self.records if (each.id, each.voice, each.sha256) not in replaced), *new]
        self.takes = self._compared()
        return chosen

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
        """Return a missing or stale take for each part that has no better one."""
        every = [(take.part.key, take) for take in self.takes if take.part]
        done = {key for key, take in every if take.status in (Status.OK, Status.NEW)}
        return {key: take for key, take in every if key not in done}


def check_script_is_whole(project: Project) -> None:
    if project.repeated_ids or any(each.section in ("lines", "") for each in project.unread):
        raise SrError(
            "Some lines cannot be read, or share an id, so their takes cannot be checked.",
            "Mend what `sr lint` reports, or leave out --fail-on.",
        )

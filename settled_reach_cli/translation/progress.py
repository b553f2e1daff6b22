"""How far each translation has got, and the story as it reads in one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.word_counts import word_count
from settled_reach_cli.loading.production.po_file import PoFile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Entry, Name, Status, names_of, status_of


class Progress(NamedTuple):
    language: str
    lines: dict[Status, list[Line]]
    names: dict[Status, list[Line]]

    @property
    def stale(self) -> list[Line]:
        return [*self.names[Status.STALE], *self.lines[Status.STALE]]

    def words(self, status: Status) -> int:
        """Return how many words of English have this status."""
        return sum(word_count(line.text) for line in self.lines[status])


def progress(project: Project, language: str, pairs: Iterable[tuple[Line, Entry | None]]) -> Progress:
    found = Progress(language, {status: [] for status in Status}, {status: [] for status in Status})
    for line, entry in pairs:
        (found.names if isinstance(line, Name) else found.lines)[status_of(project, line, entry)].append(line)
    return found


def progress_of(project: Project, po: PoFile, lines: Sequence[Line]) -> Progress:
    """Return the status of these lines, and of every name."""
    return progress(project, po.language, ((each, po.in_use_for(each)) for each in (*names_of(project), *lines)))


def current_words(project: Project, po: PoFile, lines: Iterable[Line]) -> dict[str, str]:
    """Return, by id, the translations that are neither missing nor stale."""
    return {
        line.id: entry.words
        for line in lines
        if (entry := po.in_use_for(line)) and status_of(project, line, entry) == Status.TRANSLATED
    }


def in_language(project: Project, po: PoFile) -> Project:
    """Return the project in a translation. A line that is missing or stale says so, and such a name stays English."""

    def shown(line: Line) -> Line:
        entry = po.in_use_for(line)
        status = status_of(project, line, entry)
        mark = "" if status == Status.TRANSLATED else f"[{po.language} {status}] "
        return line._replace(text=mark + (entry.words if entry else line.text))

    names = current_words(project, po, names_of(project))
    npcs = {key: npc._replace(name=names.get(key, npc.name)) for key, npc in project.npcs.items()}
    return replace(project, lines=tuple(map(shown, project.lines)), npcs=npcs)

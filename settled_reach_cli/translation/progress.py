"""How far each translation has got, and the story as it reads in one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.word_counts import word_count
from settled_reach_cli.loading.production.po_file import PoFile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Entry, Status, status_of


class Progress(NamedTuple):
    language: str
    lines: dict[Status, list[Line]]

    def words(self, status: Status) -> int:
        """Return how many words of English have this status."""
        return sum(word_count(line.text) for line in self.lines[status])


def progress(project: Project, language: str, pairs: Iterable[tuple[Line, Entry | None]]) -> Progress:
    found = Progress(language, {status: [] for status in Status})
    for line, entry in pairs:
        found.lines[status_of(project, line, entry)].append(line)
    return found


def progress_of(project: Project, po: PoFile, lines: Sequence[Line]) -> Progress:
    return progress(project, po.language, ((line, po.in_use_for(line)) for line in lines))


def in_language(project: Project, po: PoFile) -> Project:
    """Return the project with each line's translation as its text. What is missing or stale says so."""

    def shown(line: Line) -> Line:
        entry = po.in_use_for(line)
        status = status_of(project, line, entry)
        mark = "" if status == Status.TRANSLATED else f"[{po.language} {status}] "
        return line._replace(text=mark + (entry.words if entry else line.text))

    return replace(project, lines=tuple(map(shown, project.lines)))

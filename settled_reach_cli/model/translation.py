"""What is translated, and whether a translation is still that of its English."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from settled_reach_cli.model.content import Line, When
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import fault_in_translation, normalised

FUZZY = "fuzzy"


class Name(Line):
    """An NPC's name, under their id. It has a line's shape, so that it is translated as one."""

    __slots__ = ()


def names_of(project: Project) -> list[Name]:
    """Return the names that the registry gives. One that sr guesses from an id is nobody's writing."""
    return [
        Name(npc.id, npc.name, npc.origin, When(npc.id, None, None, None, None, (), (), "", None, False, (), (), ()))
        for npc in project.npcs.values()
        if npc.origin and npc.name.strip() and npc.name != npc.id and npc.id not in project.lines_by_id
    ]


def translatable(project: Project) -> dict[str, Line]:
    """Return every name and line, by id."""
    return project.cached(_translatable)


def _translatable(project: Project) -> dict[str, Line]:
    return {each.id: each for each in names_of(project)} | project.lines_by_id


def with_english(project: Project, english: str) -> list[Line]:
    """Return the names and lines that have these words."""
    return project.cached(_by_english).get(normalised(english), [])


def _by_english(project: Project) -> dict[str, list[Line]]:
    return grouped(translatable(project).values(), lambda line: normalised(line.text))


class Entry(NamedTuple):
    """One entry of a .po file."""

    id: str | None  # msgctxt
    english: str  # msgid
    words: str = ""  # msgstr
    flags: tuple[str, ...] = ()
    previous: str | None = None  # the English that fuzzy words were written for
    comment: str = ""  # the translator's
    about: tuple[str, ...] = ()  # rows from sr to the translator
    is_obsolete: bool = False

    @property
    def is_fuzzy(self) -> bool:
        return FUZZY in self.flags

    @property
    def has_words(self) -> bool:
        return bool(self.words.strip())

    def is_for(self, english: str) -> bool:
        return self.english == english or normalised(self.english) == normalised(english)

    def is_up_to_date(self, english: str) -> bool:
        return FUZZY not in self.flags and self.is_for(english)

    def with_fuzzy(self, is_fuzzy: bool) -> "Entry":
        others = tuple(each for each in self.flags if each != FUZZY)
        return self._replace(flags=(FUZZY, *others) if is_fuzzy else others)


def best_for(entries: Sequence[Entry], english: str) -> Entry | None:
    """Return the most fitting of one line's entries. A merge may have left it several."""
    if len(entries) == 1:
        return entries[0]
    return max(entries, key=lambda each: (each.has_words, each.is_for(english), not each.is_obsolete), default=None)


class Status(StrEnum):
    TRANSLATED = "translated"
    STALE = "stale"
    MISSING = "missing"


def status_of(project: Project, line: Line, entry: Entry | None) -> Status:
    """Return TRANSLATED only for words that the game may show."""
    if not (entry and entry.has_words):
        return Status.MISSING
    is_sound = entry.is_up_to_date(line.text) and not fault_in_translation(project, line.text, entry.words)
    return Status.TRANSLATED if is_sound else Status.STALE

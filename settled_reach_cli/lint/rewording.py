"""Telling a reworded message from one about something else, by the names in each."""

import re

from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import LEVELS

_WORD = re.compile(r"\w+(?:[.:-]\w+)*")
_QUOTED = re.compile(r"`[^`]*`")
_LIKE_AN_ID = re.compile(r"[\d_.:]")
_JOINING = {"and", "or", "more"}  # these come and go as a list of names grows


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


class Rewordings:
    def __init__(self, project: Project) -> None:
        named = (project.lines_by_id, project.npc_ids, project.characters, project.events, project.triangles, LEVELS)
        people = (npc.name for npc in project.npcs.values())
        self._known = _words(" ".join([*(name for group in named for name in group), *people, *project.roles]))

    def _names(self, message: str) -> set[str]:
        """Return the words that are in backticks, look like an id or a number, or name something in the project."""
        bare = {word for word in _words(message) if word in self._known or _LIKE_AN_ID.search(word)}
        return bare | _words(" ".join(_QUOTED.findall(message)))

    def is_same_finding(self, old: str, new: str) -> bool:
        """Return whether `new` may be `old` in other words. New wording may add names or drop them, but not both."""
        lost, gained = self._names(old) - _words(new), self._names(new) - _words(old)
        has_new_wording = bool(_words(new) - _words(old) - gained - _JOINING)
        if lost or gained:
            return has_new_wording and not (lost and gained)
        return True

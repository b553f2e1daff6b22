"""Following the names that an editor holds, in its state and steps, as the project is edited.

A rename is recognised by its result, so it is all one whether it was F2, `sr rename`, typing or undo that made it.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from settled_reach_cli.loading.mentions import mentions_in
from settled_reach_cli.loading.schema import content_validator
from settled_reach_cli.lsp.navigation import words_of
from settled_reach_cli.model.project import ITEMS, Item, Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import NPC_PREFIX
from settled_reach_cli.model.wording import shown
from settled_reach_cli.scenarios.steps import short_name

_DRAWS = ("say", "thought", "volunteers", "shares")  # a step can do without these, and leave it to chance


class FollowedStep(NamedTuple):
    held: Any  # for the editor to keep. It still names what is gone, which may come back
    playable: Any  # without what is gone, or None if the step is nothing without it
    notes: list[str]  # a sentence on each thing that is gone


class Renames:
    """Remembers what each name meant when it last meant something."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._meant: dict[tuple[str, str], tuple[Item, frozenset[str]]] = {}  # with the ids of its kind at the time
        self._ids: dict[str, frozenset[str]] = {}

    def catch_up(self, project: Project) -> None:
        """Follow every name held, so that a rename and a later rewording are seen as two small changes."""
        if project is not self._project:
            self._project, self._ids = project, {}
            for kind, name in list(self._meant):
                self._find(kind, name)

    def name(self, kind: str, name: str) -> str | None:
        """Return what the line, fact or other item is called now, or None if it is gone or cannot be read."""
        if kind not in ITEMS:
            return name
        item = self._find(kind, name)
        if item is None or self._named(kind, name):
            return item and name
        is_short = kind == "npc" and not name.startswith(NPC_PREFIX)
        new = (is_short and short_name(self._project, item.id)) or item.id
        self._find(kind, new)
        return new

    def note(self, name: str) -> str:
        """Return why something that has this name is left out."""
        is_unread = any(name == each.id for each in self._project.unread)
        return f"{shown(name)} is {'unfinished' if is_unread else 'gone'}, so it is left out."

    def step(self, step: Any) -> FollowedStep:
        """Return the step in today's names. What is no step comes back as it is."""
        if not isinstance(step, dict):
            return FollowedStep(step, step, [])
        schema = content_validator(self._project.config).root
        names: dict[Origin, str] = {}
        gone: dict[str, str | int] = {}  # with the step's key that it stands under
        for each in mentions_in("", [{"steps": step}], schema):
            if (new := self.name(each.kind, each.name)) is None:
                gone[each.name] = each.origin.pointer[2]
            else:
                names[each.origin] = new
        held = _renamed(step, Origin("", (0, "steps")), names)
        rest = {key: value for key, value in held.items() if key not in gone.values()}
        can_play = all(key in _DRAWS for key in gone.values())
        return FollowedStep(held, rest if can_play else None, [self.note(name) for name in gone])

    def _named(self, kind: str, name: str) -> Item | None:
        npc_ids = self._project.npc_ids if kind == "npc" else {}
        return ITEMS[kind](self._project).get(npc_ids.get(name) or npc_ids.get(name.casefold(), name))

    def _find(self, kind: str, name: str) -> Item | None:
        items = ITEMS[kind](self._project)
        if kind not in self._ids:
            self._ids[kind] = frozenset(items)
        item = self._named(kind, name)
        if item is None and (kind, name) in self._meant:
            old, ids = self._meant[kind, name]
            item = items.get(old.id) or _successor(old, [items[each] for each in self._ids[kind] - ids])
        if item:
            self._meant[kind, name] = item, self._ids[kind]
        return item


def _successor(old: Item, new: list[Item]) -> Item | None:
    """Return the one new item that has the old one's words. Its place decides if several have, or it had none."""
    alike = [each for each in new if words_of(each) == words_of(old)]
    if len(alike) > 1 or not words_of(old):
        alike = [each for each in alike if each.origin == old.origin]
    return alike[0] if len(alike) == 1 else None


def _renamed(value: Any, origin: Origin, names: Mapping[Origin, str]) -> Any:
    if isinstance(value, list):
        return [_renamed(each, origin.at(index), names) for index, each in enumerate(value)]
    if isinstance(value, dict):
        return {names.get(origin.key(key), key): _renamed(each, origin.at(key), names) for key, each in value.items()}
    return names.get(origin, value)

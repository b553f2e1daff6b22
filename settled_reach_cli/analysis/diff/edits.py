"""Which keys of a line or another item were edited."""

from collections.abc import Mapping

from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gate import BaseGate
from settled_reach_cli.model.project import Project

NOT_FOR_THE_ENGINE = frozenset({"tags", "notes", "lie"})
_NAMING_NPCS = ("npc", "prerequisites", "effects", "before", "after", "can_always")
_AFTER_WHEN = Line._fields.index("when") + 1


def is_same(old: Line, new: Line) -> bool:
    """Return whether the two are alike in all but their text and place."""
    return old[_AFTER_WHEN:] == new[_AFTER_WHEN:] and tuple(old.when) == tuple(new.when)


def one_sided_names(old: Project, new: Project) -> dict[str, str]:
    """Return the names that mean an NPC on one side only, with the NPC's id. On the other they stay as typed."""
    ids = old.npc_ids | new.npc_ids
    return {name: ids[name] for name in old.npc_ids.keys() ^ new.npc_ids.keys()}


def edited_keys(old: Line, new: Line, names: Mapping[str, str]) -> list[str]:
    """Return the keys that differ, other than the text. To cut or add an NPC is no edit of the lines that name them."""
    return differing_keys(old.by_key(), new.by_key(), names)


def differing_keys(was: Mapping[str, object], now: Mapping[str, object], names: Mapping[str, str]) -> list[str]:
    """Return the keys whose values differ in more than their order, or in how an NPC's name resolves."""
    keys = [key for key in now if _unordered(was[key]) != _unordered(now[key])]

    def is_as_typed(key: str) -> bool:
        return _unordered(_resolved(was[key], names)) == _unordered(_resolved(now[key], names))

    return [key for key in keys if not (key in _NAMING_NPCS and is_as_typed(key))]


def _unordered(value: object) -> object:
    return frozenset(value) if type(value) is tuple else value


def _resolved(value: object, names: Mapping[str, str]) -> object:
    if isinstance(value, BaseGate):
        return value.key, _resolved(value.as_written(), names)
    if isinstance(value, Mapping):
        return frozenset((key, _resolved(each, names)) for key, each in value.items())
    if isinstance(value, tuple | list):
        parts = tuple(_resolved(each, names) for each in value)
        return (parts,) if hasattr(value, "_fields") else parts  # the fields of a record keep their order
    return names.get(value, value) if isinstance(value, str) else value

"""What was edited: the keys of a line, and the facts, events, NPCs, settings and all else that is not a line."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import StoryVariable

NOT_FOR_THE_ENGINE = frozenset({"tags", "notes", "lie"})
_NAMING_NPCS = ("npc", "prerequisites", "effects", "before", "after", "can_always", "never", "until", "by")
_AFTER_WHEN = Line._fields.index("when") + 1
Values = Mapping[str, object]  # by the keys that a writer types
Ids = Mapping[tuple[str, str], str]  # by a gate's field ("fact", "item" or "variable") and an id on the other side
_SECTIONS = {
    "promise": "promises",
    "event": "events",
    "fact": "facts",
    "npc": "npcs",
    "character": "characters",
    "triangle": "triangles",
    "attribute": "attributes",
    "variable": "variables",
}
_KEYS = {"gates": "prerequisites", "typical": "typical_confidence"}  # where the field has another name
_NOT_TYPED = frozenset({"id", "key", "origin", "needs", "declared", "guessed"})


class OtherChange(NamedTuple):
    kind: str
    id: str
    keys: list[str]  # those that differ; none if it was added or removed
    was: Values | None  # None: it is new
    now: Values | None


def is_same(old: Line, new: Line) -> bool:
    """Return whether the two are alike in all but their text and place."""
    return old[_AFTER_WHEN:] == new[_AFTER_WHEN:] and tuple(old.when) == tuple(new.when)


def one_sided_names(old: Project, new: Project) -> dict[str, str]:
    """Return the names that mean an NPC on one side only, with the NPC's id. On the other they stay as typed."""
    ids = old.npc_ids | new.npc_ids
    return {name: ids[name] for name in old.npc_ids.keys() ^ new.npc_ids.keys()}


def renames(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, str]:
    """Return the old id of each item that was there before. One with a new id is known by its words or its place."""
    found = {name: name for name in new if name in old}
    for field in ("text", "description", "origin"):
        taken, gone = set(found.values()), defaultdict(list)
        for name in (each for each in old if each not in taken):
            gone[getattr(old[name], field, None)].append(name)
        for name, item in new.items():
            if name not in found and (mark := getattr(item, field, None)) and gone[mark]:
                found[name] = gone[mark].pop(0)
    return found


def renamed_ids(old: Project, new: Project) -> Ids:
    """Return the new id of each line, event, variable and fact that was surely renamed. `renames` also guesses."""
    found: dict[tuple[str, str], str] = {}

    def match(field: str, section: str, mark: Callable[[Project, Any], Hashable]) -> None:
        was, now = getattr(old, section), getattr(new, section)
        added = grouped((name for name in now if name not in was), lambda name: mark(new, now[name]))
        for name in (each for each in was if each not in now):
            if alike := added.get(mark(old, was[name])):
                found[field, name] = alike.pop(0)

    def givers(side: Project, fact: str) -> frozenset[str]:
        return frozenset(found.get(("item", each.id), each.id) for each in side.granted_by.get(fact, ()))

    match("item", "lines_by_id", lambda _, line: (line.text, line.when.npc, line.when.role, line.when.trigger))
    match("item", "events", lambda _, event: event.description or repr(_by_key(event)))
    match("variable", "variables", lambda _, variable: repr(_by_key(variable)))
    match("fact", "facts", lambda side, fact: (fact.description, givers(side, fact.id)))
    return found


def with_ids(value: Any, ids: Ids, field: str = "") -> Any:
    """Return the gate, or the block, as the other side would write it."""
    if isinstance(value, Gate):
        return type(value)(*(with_ids(getattr(value, each), ids, each) for each in value.__match_args__))
    if type(value) is tuple:
        return tuple(with_ids(each, ids) for each in value)
    return ids.get((field, value), value)


def edited_keys(old: Line, new: Line, names: Mapping[str, str]) -> list[str]:
    """Return the keys that differ, other than the text. To cut or add an NPC is no edit of the lines that name them."""
    return _differing_keys(old.by_key(), new.by_key(), names)


def _differing_keys(was: Mapping[str, object], now: Mapping[str, object], names: Mapping[str, str]) -> list[str]:
    """Return the keys whose values differ in more than their order, or in how an NPC's name resolves."""
    keys = [key for key in now if _unordered(was[key]) != _unordered(now[key])]

    def is_as_typed(key: str) -> bool:
        return _unordered(_resolved(was[key], names)) == _unordered(_resolved(now[key], names))

    return [key for key in keys if not (key in _NAMING_NPCS and is_as_typed(key))]


def _unordered(value: object) -> object:
    return frozenset(value) if type(value) is tuple else value


def _resolved(value: object, names: Mapping[str, str]) -> object:
    if isinstance(value, Gate):
        return value.key, _resolved(value.as_written(), names)
    if isinstance(value, Mapping):
        return frozenset((key, _resolved(each, names)) for key, each in value.items())
    if isinstance(value, tuple | list):
        parts = tuple(_resolved(each, names) for each in value)
        return (parts,) if hasattr(value, "_fields") else parts  # the fields of a record keep their order
    return names.get(value, value) if isinstance(value, str) else value


def other_changes(old: Project, new: Project, names: Mapping[str, str]) -> list[OtherChange]:
    """Return the changes, by kind. `names` are those that mean an NPC on one side only."""
    if old is new:
        return []
    found = list(_changes("settings", _settings(old), _settings(new), names))
    for kind, section in _SECTIONS.items():
        if section != "facts" or section not in old.inferred & new.inferred:  # those only mirror the lines
            was, now = ({name: _by_key(item) for name, item in getattr(side, section).items()} for side in (old, new))
            found += _changes(kind, was, now, names)
    return [*found, *_repeated_lines(old, new, names)]


def _changes(
    kind: str, old: Mapping[str, Values], new: Mapping[str, Values], names: Mapping[str, str]
) -> Iterator[OtherChange]:
    for name in {**new, **old}:
        was, now = old.get(name), new.get(name)
        if was is None or now is None:
            yield OtherChange(kind, name, [], was, now)
        elif was != now and (keys := _differing_keys(was, now, names) or _new_home(was, now)):
            yield OtherChange(kind, name, keys, was, now)


def _new_home(was: Values, now: Values) -> list[str]:
    """Order counts in one list alone: an NPC is at the first of their locations."""
    return ["locations"] if was.get("locations") != now.get("locations") else []


def _by_key(item: Any) -> Values:
    values = {_KEYS.get(field, field): value for field, value in item._asdict().items() if field not in _NOT_TYPED}
    if block := values.pop("never_holds", None):
        values["never"] = block
    if isinstance(item, StoryVariable):
        del values["values"]
        return {"range": item.numbers, "states": () if item.numbers else item.values, **values}
    return values


def _settings(project: Project) -> dict[str, Values]:
    """Return those that the engine reads. The others bear on lint, or show in the lines that they load."""
    config = project.config
    values: dict[str, object] = {"engine": config.engine.name, "game.reads": config.game.reads}
    vocabulary = config.vocabulary._replace(placeholders=None, words=())
    for group, settings in (("assumed", config.assumed), ("vocabulary", vocabulary)):
        values |= {f"{group}.{key}": value for key, value in settings._asdict().items()}
    return {CONFIG_FILE: values}


def _repeated_lines(old: Project, new: Project, names: Mapping[str, str]) -> Iterator[OtherChange]:
    """Yield changes to the lines whose id an earlier line has taken. They play, though they cannot be named."""
    was, now = _repeats(old), _repeats(new)
    for name in was | now:
        keys = ["id"]
        if len(was.get(name, ())) == len(now.get(name, ())):
            pairs = list(zip(was[name], now[name], strict=True))
            keys = ["text"] if any(first.text != second.text for first, second in pairs) else []
            keys += dict.fromkeys(key for first, second in pairs for key in edited_keys(first, second, names))
        if keys:
            yield OtherChange("repeated_line", name, keys, {}, {})


def _repeats(project: Project) -> dict[str, list[Line]]:
    return grouped((line for line in project.lines if project.lines_by_id[line.id] is not line), lambda line: line.id)

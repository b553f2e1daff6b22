"""What differs apart from the lines: facts, events, NPCs, characters, triangles, promises, attributes and settings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from settled_reach_cli.analysis.diff.edits import differing_keys, edited_keys
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project

Values = Mapping[str, object]  # by the keys that a writer types
_SECTIONS = {
    "promise": "promises",
    "event": "events",
    "fact": "facts",
    "npc": "npcs",
    "character": "characters",
    "triangle": "triangles",
    "attribute": "attributes",
}
_KEYS = {"gates": "prerequisites", "typical": "typical_confidence"}  # where the field has another name
_NOT_TYPED = frozenset({"id", "key", "origin", "needs", "declared", "guessed"})


class OtherChange(NamedTuple):
    kind: str
    id: str
    keys: list[str]  # those that differ; none if it was added or removed
    was: Values | None  # None: it is new
    now: Values | None


def other_changes(old: Project, new: Project, names: Mapping[str, str]) -> list[OtherChange]:
    """Return the changes, by kind. `names` are those that mean an NPC on one side only."""
    if old is new:
        return []
    found = list(_changes("settings", _settings(old), _settings(new), names))
    for kind, section in _SECTIONS.items():
        if section != "facts" or section not in old.inferred & new.inferred:  # those only mirror the lines
            found += _changes(kind, _items(old, section), _items(new, section), names)
    return [*found, *_repeated_lines(old, new, names)]


def _changes(
    kind: str, old: Mapping[str, Values], new: Mapping[str, Values], names: Mapping[str, str]
) -> Iterator[OtherChange]:
    for name in {**new, **old}:
        was, now = old.get(name), new.get(name)
        if was is None or now is None:
            yield OtherChange(kind, name, [], was, now)
        elif was != now and (keys := differing_keys(was, now, names) or _new_home(was, now)):
            yield OtherChange(kind, name, keys, was, now)


def _new_home(was: Values, now: Values) -> list[str]:
    """Order counts in one list alone: an NPC is at the first of their locations."""
    return ["locations"] if was.get("locations") != now.get("locations") else []


def _items(project: Project, section: str) -> dict[str, Values]:
    items: Mapping[str, Any] = getattr(project, section)
    return {
        name: {_KEYS.get(field, field): value for field, value in item._asdict().items() if field not in _NOT_TYPED}
        for name, item in items.items()
    }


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
        if len(was[name]) == len(now[name]):
            pairs = list(zip(was[name], now[name], strict=True))
            keys = ["text"] if any(first.text != second.text for first, second in pairs) else []
            keys += dict.fromkeys(key for first, second in pairs for key in edited_keys(first, second, names))
        if keys:
            yield OtherChange("repeated_line", name, keys, {}, {})


def _repeats(project: Project) -> dict[str, list[Line]]:
    found = defaultdict(list)
    for line in project.lines if len(project.lines) != len(project.lines_by_id) else ():
        if project.lines_by_id[line.id] is not line:
            found[line.id].append(line)
    return found

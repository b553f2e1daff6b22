"""The format's keys, as the content schema states them."""

from collections.abc import Iterator
from typing import Any

from settled_reach_cli.loading.schema.validator import bundled_schema

_DEFINITIONS = bundled_schema("content")["definitions"]
_TOP = _DEFINITIONS["file"]["properties"]
_ITEMS = [_DEFINITIONS[name] for name in ("dialogue", "monologue", "fact_entry", "event_entry")]
# Inside broken prose, these are taken for the writer's words. Adding one changes which fixes count as safe.
_NOT_SIGNS_OF_A_KEY = frozenset(
    "add cause entities entity is key knows_that npc_knows played pressure seen set since triangle under unless value "
    "variable".split()
)


def _keys_below(part: Any, seen: set[str]) -> Iterator[str]:
    """Yield the keys that a part of the schema allows, at any depth. `seen` gathers the definitions followed."""
    if isinstance(part, list):
        for each in part:
            yield from _keys_below(each, seen)
    elif isinstance(part, dict):
        name = part.get("$ref", "").rpartition("/")[2]
        if name and name not in seen:
            seen.add(name)
            yield from _keys_below(_DEFINITIONS[name], seen)
        yield from part.get("properties", ())
        yield from _keys_below(list(part.values()), seen)


def keys_of(definition: str) -> frozenset[str]:
    """Return the keys that may stand directly in what the schema defines under this name."""
    return frozenset(_DEFINITIONS[definition]["properties"])


TOP_KEYS = frozenset(_TOP)
ALL_KEYS = frozenset(_keys_below(_DEFINITIONS["file"], set()))
# The top-level keys that hold a list, and those that give a default to the file's lines.
SECTIONS = tuple(key for key, part in _TOP.items() if "items" in part)
DEFAULT_KEYS = tuple(key for key in _TOP if key in _DEFINITIONS["dialogue"]["properties"])
# The keys of lines, facts and events: those that hold prose, and those by which to tell a key in unparsed text.
PROSE_KEYS = tuple(
    dict.fromkeys(
        key for item in _ITEMS for key, part in item["properties"].items() if part.get("$ref", "").endswith("/words")
    )
)
PROMISES, PROMISE_SIGNS = "promises", frozenset({"never", "can_always"})
VARIABLES, VARIABLE_SIGNS = "variables", frozenset({"range", "states"})
# The sections whose heading other tools use too, each with the keys of which a whole entry has one.
SIGNS_NEEDED = {PROMISES: PROMISE_SIGNS, VARIABLES: VARIABLE_SIGNS}
ITEM_KEYS = frozenset(_keys_below(_ITEMS, set())) - _NOT_SIGNS_OF_A_KEY

"""The names that a file uses: facts, NPCs, moods and the like. The schema says where they stand."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from settled_reach_cli.loading.schema import SchemaNode
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import PLAYER


class Mention(NamedTuple):
    kind: str  # "fact", "npc", "line" and so on; "attribute" is a pair, named `key=value`
    name: str
    origin: Origin
    item_id: str | None  # of the line, fact or other item that it stands in

    @property
    def section(self) -> str:
        pointer = self.origin.pointer
        return "lines" if isinstance(pointer[1], int) else pointer[1]

    @property
    def line_id(self) -> str | None:
        return self.item_id if self.section == "lines" else None

    @property
    def declares(self) -> bool:
        """Return whether this is where the name is given, rather than a use of it."""
        keys = [step for step in self.origin.pointer if isinstance(step, str)]
        return keys[-1] in ("id", "aliases") or keys == ["attributes", "key"]


def keys_and_values(value: Any) -> list[Any]:
    """Return every key and scalar at any depth, in order."""
    if isinstance(value, dict):
        return [word for key, each in value.items() for word in (key, *keys_and_values(each))]
    return [word for each in value for word in keys_and_values(each)] if isinstance(value, list) else [value]


def _spread(values: list[Any]) -> list[Any]:
    types = set(map(type, values))
    if list not in types:
        return values
    if len(types) == 1:
        return list(chain.from_iterable(values))
    return [each for value in values for each in (value if type(value) is list else (value,))]


def names_in(documents: list[Any], schema_node: SchemaNode) -> dict[str, frozenset[str]]:
    """Return the names used, by kind. It works on all the values of a key at once, since it runs on every file."""
    found: dict[str, set[str]] = defaultdict(set)
    _collect([{"lines": each} if isinstance(each, list) else each for each in documents], schema_node, found)
    found["npc"] |= found.pop("teller", set()) - {PLAYER}
    return {kind: frozenset(names) for kind, names in found.items()}


def _collect(values: list[Any], schema_node: SchemaNode, found: dict[str, set[str]]) -> None:
    values = _spread(values)
    if schema_node.takes_name:
        found[schema_node.kind or ""].update([value for value in values if type(value) is str])
    if not schema_node.is_mapping:
        return
    mappings = [value for value in values if type(value) is dict]
    if schema_node.kind:
        found["attribute"].update(pair for each in mappings for pair, _ in _pairs(each, schema_node))
    for key in schema_node.properties.keys() & set().union(*mappings):
        if schema_node.properties[key].kinds:
            _collect([each[key] for each in mappings if key in each], schema_node.properties[key], found)
    if schema_node.key_kind:
        found[schema_node.key_kind].update(*mappings)
    if schema_node.values and schema_node.values.kinds:
        _collect([value for each in mappings for value in each.values()], schema_node.values, found)


def _pairs(mapping: dict[str, Any], schema_node: SchemaNode) -> Iterator[tuple[str, tuple[str | int, ...]]]:
    if schema_node.kind == "attribute" and isinstance(mapping.get("value"), str):
        yield f"{mapping.get('key')}={mapping['value']}", ("value",)
    elif schema_node.kind == "attribute_map":
        for key, values in mapping.items():
            yield from ((f"{key}={value}", (key, index)) for index, value in enumerate(_spread([values])))


def mentions_in(path: str, documents: list[Any], schema_node: SchemaNode) -> Iterator[Mention]:
    """Yield every name, with where it stands."""
    for number, document in enumerate(documents):
        top = schema_node.properties["lines"] if isinstance(document, list) else schema_node
        yield from _walk(document, top, Origin(path, (number,)), None, None)


def mentions_at(value: Any, schema_node: SchemaNode, origin: Origin, kind: str) -> Iterator[Mention]:
    """Yield every name of this kind in one item, or under one top-level key."""
    return (each for each in _walk(value, schema_node, origin, None, kind) if each.kind == kind)


def _walk(value: Any, schema_node: SchemaNode, origin: Origin, item: str | None, kind: str | None) -> Iterator[Mention]:
    """Yield the names in a value. Given a `kind`, it passes over the keys that cannot hold one."""
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from _walk(each, schema_node, origin.at(index), item, kind)
    elif isinstance(value, dict):
        if item is None and isinstance(value.get("id"), str):
            item = value["id"]
        for pair, steps in _pairs(value, schema_node):
            yield Mention("attribute", pair, origin.at(*steps), item)
        for key, each in value.items():
            if schema_node.key_kind:
                yield Mention(schema_node.key_kind, key, origin.key(key), item)
            if (inner := schema_node.child(key)) and (kind in inner.kinds if kind else inner.kinds):
                yield from _walk(each, inner, origin.at(key), item, kind)
    elif isinstance(value, str) and schema_node.kind and schema_node.takes_name:
        if schema_node.kind != "teller":
            yield Mention(schema_node.kind, value, origin, item)
        elif value != PLAYER:
            yield Mention("npc", value, origin, item)

"""Keys of the format that a game may have had first. One that `extra_keys` names stays the game's."""

from typing import Any

from settled_reach_cli.loading.schema.schema_tree import SchemaNode

_CLAIMABLE = frozenset({"unless", "any_of", "played", "promises"})


def claimed(extra_keys: tuple[str, ...]) -> frozenset[str]:
    """Return the keys of the format that are the game's in this project."""
    return _CLAIMABLE.intersection(extra_keys)


def without_keys(value: Any, schema_node: SchemaNode | None, keys: frozenset[str]) -> Any:
    """Return the data without these keys. Where a mapping's keys are names, they all stay."""
    if schema_node is None:
        return value
    if isinstance(value, list):
        return [without_keys(each, schema_node, keys) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: without_keys(each, schema_node.child(key), keys)
        for key, each in value.items()
        if key not in keys or key not in schema_node.properties
    }

"""A JSON Schema, flattened into a tree that says what may stand at each place in a file."""

from collections.abc import Iterable, Mapping
from typing import Any

# Schema definitions whose values name something that lint checks, rename changes and an editor completes.
NAME_KINDS = frozenset(
    {"fact", "npc", "teller", "role", "character", "line", "event", "triangle"}
    | {"mood", "trigger", "topic", "attribute_key", "attribute", "attribute_map", "rule"}
)


class SchemaNode:
    """One item and a list of such items have the same shape."""

    def __init__(self) -> None:
        self.kind: str | None = None
        self.properties: dict[str, SchemaNode] = {}
        self.key_kind: str | None = None  # for a mapping whose keys are names
        self.values: SchemaNode | None = None
        self.choices: tuple[str, ...] = ()
        self.types: set[str] = set()
        self.takes_list = False
        self.description = ""
        self.has_names = False

    def child(self, key: object) -> "SchemaNode | None":
        return self.properties.get(str(key), self.values)

    def at(self, pointer: Iterable[str | int]) -> "SchemaNode | None":
        shape: SchemaNode | None = self
        for step in pointer:
            if shape and isinstance(step, str):
                shape = shape.child(step)
        return shape

    @property
    def is_mapping(self) -> bool:
        return bool(self.properties or self.values)

    @property
    def is_text(self) -> bool:
        return not self.types & {"integer", "number", "boolean"}


def flatten(schema: Mapping[str, Any]) -> SchemaNode:
    root = SchemaNode()
    _absorb(root, schema, schema["definitions"])
    return root


def _absorb(shape: SchemaNode, part: Mapping[str, Any], definitions: Mapping[str, Any]) -> None:
    shape.description = shape.description or part.get("description", "")
    shape.choices = shape.choices or tuple(part.get("enum", part.get("examples", ())))
    types = part.get("type", ())
    shape.types.update([types] if isinstance(types, str) else types)
    shape.takes_list |= "items" in part
    if "$ref" in part:
        name = part["$ref"].rpartition("/")[2]
        shape.kind = shape.kind or (name if name in NAME_KINDS else None)
        _absorb(shape, definitions[name], definitions)
    for inner in (part.get("then"), part.get("else"), part.get("items"), *part.get("allOf", ())):
        if inner:
            _absorb(shape, inner, definitions)
    for key, inner in part.get("properties", {}).items():
        _absorb(shape.properties.setdefault(key, SchemaNode()), inner, definitions)
    if "propertyNames" in part:
        name = part["propertyNames"]["$ref"].rpartition("/")[2]
        shape.key_kind = name if name in NAME_KINDS else None
        shape.values = SchemaNode()
        _absorb(shape.values, part["additionalProperties"], definitions)
    below = any(each.has_names for each in shape.properties.values())
    shape.has_names = bool(shape.kind or shape.key_kind or below or (shape.values and shape.values.has_names))

"""A JSON Schema, flattened into a tree that says what may stand at each place in a file."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

# Schema definitions whose values name something that lint checks, rename changes and an editor completes.
NAME_KINDS = frozenset(
    {"fact", "npc", "teller", "role", "character", "line", "event", "item", "triangle", "variable"}
    | {"mood", "trigger", "topic", "attribute_key", "attribute", "attribute_map", "rule"}
)

_MENTIONED_AS = {"teller": "npc", "attribute_map": "attribute"}


class SchemaNode:
    """What may stand at one place in a file. One item and a list of such items share a node.

    Blocks nest, so a node may be found again below itself.
    """

    def __init__(self) -> None:
        self.kind: str | None = None
        self.properties: dict[str, SchemaNode] = {}
        self.key_kind: str | None = None  # for a mapping whose keys are names
        self.values: SchemaNode | None = None
        self.choices: tuple[str, ...] = ()
        self.types: set[str] = set()
        self.takes_list = False
        self.description = ""

    def child(self, key: object) -> "SchemaNode | None":
        return self.properties.get(str(key), self.values)

    def at(self, pointer: Iterable[str | int]) -> "SchemaNode | None":
        schema_node: SchemaNode | None = self
        for step in pointer:
            if schema_node and isinstance(step, str):
                schema_node = schema_node.child(step)
        return schema_node

    @cached_property
    def kinds(self) -> frozenset[str]:
        """Return the kinds of name that may be mentioned here or below."""
        seen, stack = {self}, [self]
        while stack:
            each = stack.pop()
            new = {inner for inner in (*each.properties.values(), each.values) if inner} - seen
            seen |= new
            stack += new
        return frozenset(_MENTIONED_AS.get(kind, kind) for each in seen for kind in (each.kind, each.key_kind) if kind)

    @cached_property
    def has_names(self) -> bool:
        return bool(self.kinds)

    @property
    def is_mapping(self) -> bool:
        return bool(self.properties or self.values)

    @property
    def takes_name(self) -> bool:
        """Return whether text here is a name. A promise's `never` takes a name or a mapping."""
        return bool(self.kind) and (not self.is_mapping or "string" in self.types)

    @property
    def is_text(self) -> bool:
        return not self.types & {"integer", "number", "boolean"}


def flatten(schema: Mapping[str, Any]) -> SchemaNode:
    root = SchemaNode()
    _absorb(root, schema, schema["definitions"], {})
    return root


def _absorb(
    schema_node: SchemaNode, part: Mapping[str, Any], definitions: Mapping[str, Any], inside: Mapping[str, SchemaNode]
) -> None:
    """Add a part of the schema to the node. `inside` has the definitions that the part stands in, with their nodes."""
    schema_node.description = schema_node.description or part.get("description", "")
    schema_node.choices = schema_node.choices or tuple(part.get("enum", part.get("examples", ())))
    types = part.get("type", ())
    schema_node.types.update([types] if isinstance(types, str) else types)
    schema_node.takes_list |= "items" in part
    if "$ref" in part:
        name = part["$ref"].rpartition("/")[2]
        schema_node.kind = schema_node.kind or (name if name in NAME_KINDS else None)
        if name in inside:
            schema_node.properties = inside[name].properties
            schema_node.types |= inside[name].types
        else:
            _absorb(schema_node, definitions[name], definitions, {**inside, name: schema_node})
    for inner in (part.get("then"), part.get("else"), part.get("items"), *part.get("allOf", ())):
        if inner:
            _absorb(schema_node, inner, definitions, inside)
    for key, inner in part.get("properties", {}).items():
        _absorb(schema_node.properties.setdefault(key, SchemaNode()), inner, definitions, inside)
    if "propertyNames" in part:
        name = part["propertyNames"]["$ref"].rpartition("/")[2]
        schema_node.key_kind = name if name in NAME_KINDS else None
        schema_node.values = SchemaNode()
        _absorb(schema_node.values, part["additionalProperties"], definitions, inside)

"""The format, as schemas/ states it: what may stand where, whether a value fits, and the lists of its keys."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema_rs

from settled_reach_cli.model.config import Config, Vocabulary
from settled_reach_cli.model.source import Pointer

SAMPLES_OWN_FACTS = "fact-catalog/sample-story.yaml"  # the sample's, and no part of the default catalog

# Schema definitions whose values name something that lint checks, rename changes and an editor completes.
NAME_KINDS = frozenset(
    {"fact", "npc", "teller", "role", "character", "line", "event", "item", "triangle", "variable"}
    | {"mood", "trigger", "topic", "attribute_key", "attribute", "attribute_map", "rule"}
)

_MENTIONED_AS = {"teller": "npc", "attribute_map": "attribute"}

_MOST_KEYS = 200  # of one mapping that are explained at once


def bundled_root() -> Path:
    """Return the folder of the schemas and the sample: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent


def bundled_schema(name: str) -> dict[str, Any]:
    path = bundled_root() / "schemas" / f"{name}.schema.json"
    schema: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return schema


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


def _definition_named(part: Mapping[str, Any]) -> str:
    """Return the name of the definition that a part of the schema refers to, if any."""
    return str(part.get("$ref", "")).rpartition("/")[2]


def _absorb(
    schema_node: SchemaNode, part: Mapping[str, Any], definitions: Mapping[str, Any], inside: Mapping[str, SchemaNode]
) -> None:
    """Add a part of the schema to the node. `inside` has the definitions that the part stands in, with their nodes."""
    schema_node.description = schema_node.description or part.get("description", "")
    schema_node.choices = schema_node.choices or tuple(part.get("enum", part.get("examples", ())))
    types = part.get("type", ())
    schema_node.types.update([types] if isinstance(types, str) else types)
    schema_node.takes_list |= "items" in part
    if name := _definition_named(part):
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
        name = _definition_named(part["propertyNames"])
        schema_node.key_kind = name if name in NAME_KINDS else None
        schema_node.values = SchemaNode()
        _absorb(schema_node.values, part["additionalProperties"], definitions, inside)


def content_schema(vocabulary: Vocabulary, extra_keys: tuple[str, ...]) -> dict[str, Any]:
    schema = bundled_schema("content")
    definitions = schema["definitions"]
    for name, key, more in (
        ("situation", "enum", vocabulary.situations),
        ("mood", "examples", vocabulary.moods),
        ("trigger", "examples", vocabulary.triggers),
        ("topic", "examples", vocabulary.topics),
    ):
        if more:
            definitions[name][key] = list(dict.fromkeys([*definitions[name].get(key, ()), *more]))
    if extra_keys:
        for name in definitions.keys() - {"engine"}:
            _allow(definitions[name], extra_keys)
        # With only the game's keys in it, a block would ask for nothing.
        definitions["block"]["not"] = {"type": "object", "minProperties": 1, "propertyNames": {"enum": [*extra_keys]}}
    return schema


def _allow(part: object, keys: tuple[str, ...]) -> None:
    if not isinstance(part, dict):
        return
    for inner in part.values():
        _allow(inner, keys)
    if "properties" in part and "additionalProperties" in part:
        part["properties"] |= {key: {"description": "One of the game's own keys."} for key in keys}
    for rule in part.get("dependencies", {}).values():
        rule["propertyNames"]["enum"] += keys


class Fault(NamedTuple):
    """A rule of the schema that a value breaks."""

    path: Pointer
    value: Any
    keyword: str
    rule: Mapping[str, Any]  # the part of the schema that has the keyword
    is_key: bool  # the value is a key of the mapping at `path`

    @property
    def wanted(self) -> Any:
        return self.rule[self.keyword]


class Validator:
    def __init__(self, schema: dict[str, Any]) -> None:
        self.definitions = schema["definitions"]
        # An editor must accept `text: 1.10`. Here it is a fault, so that the characters typed are read back.
        for name in ("words", "name"):
            self.definitions[name]["type"] = "string"
        self._schema = schema
        self._compiled = jsonschema_rs.Draft7Validator(schema)
        self._by_section: dict[str, jsonschema_rs.Draft7Validator] = {}
        self.root = SchemaNode()
        _absorb(self.root, self.definitions.get("file", schema), self.definitions, {})

    def fits(self, data: Any) -> bool:
        try:
            return self._compiled.is_valid(data)
        except ValueError:  # a key or value that JSON has no form for
            return False

    def fits_entry(self, section: str, key: str, value: Any) -> bool:
        """Return whether one key of an entry is sound, whatever is wrong with the others."""
        if section not in self._by_section:
            entry = self.definitions[_definition_named(_TOP[section]["items"])]
            schema = {**entry, "required": [], "definitions": self.definitions}
            self._by_section[section] = jsonschema_rs.Draft7Validator(schema)
        return self._by_section[section].is_valid({key: value})

    def faults(self, data: Any) -> list[Fault]:
        """Return the faults, in the order in which the schema states their rules."""
        # Each error holds a copy of its mapping, so thousands of bad keys would take their square in time.
        errors = list(self._compiled.iter_errors(_first_keys(data)))
        if not errors:
            try:
                self._compiled.validate(data)
            except jsonschema_rs.ValidationError as error:
                errors = [error]
        return [fault for _, fault in sorted((self._fault(each, data) for each in errors), key=lambda pair: pair[0])]

    def _fault(self, error: jsonschema_rs.ValidationError, data: Any) -> tuple[list[int], Fault]:
        """Return how far down the schema the error's rule stands, and the fault."""
        path: Pointer = ()
        for step in error.instance_path:
            path += (str(step) if isinstance(data, dict) else step,)  # the library gives the key "0" as a number
            data = data[path[-1]]
        rule: Any = None
        part: Any = self._schema
        rank = []
        for step in error.schema_path:
            rank.append(step if isinstance(step, int) else list(part).index(step))
            rule, part = part, part[step]
        key_error = (
            error.kind.error if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.PropertyNames) else None
        )
        value = key_error.instance if key_error else data
        return rank, Fault(path, value, str(error.schema_path[-1]), rule, bool(key_error))


def _first_keys(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _first_keys(value) for key, value in islice(data.items(), _MOST_KEYS)}
    return [_first_keys(each) for each in data] if isinstance(data, list) else data


@lru_cache(maxsize=4)
def _content_validator(vocabulary: Vocabulary, extra_keys: tuple[str, ...]) -> Validator:
    return Validator(content_schema(vocabulary, extra_keys))


def content_validator(config: Config) -> Validator:
    return _content_validator(config.vocabulary, config.extra_keys)


@lru_cache(maxsize=1)
def config_validator() -> Validator:
    return Validator(bundled_schema("sr"))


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
        name = _definition_named(part)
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
    {key: None for item in _ITEMS for key, part in item["properties"].items() if _definition_named(part) == "words"}
)
PROMISES, PROMISE_SIGNS = "promises", frozenset({"never", "can_always"})
VARIABLES, VARIABLE_SIGNS = "variables", frozenset({"range", "states"})
# The sections whose heading other tools use too, each with the keys of which a whole entry has one.
SIGNS_NEEDED = {PROMISES: PROMISE_SIGNS, VARIABLES: VARIABLE_SIGNS}
ITEM_KEYS = frozenset(_keys_below(_ITEMS, set())) - _NOT_SIGNS_OF_A_KEY

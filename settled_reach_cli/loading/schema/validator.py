"""The format's schemas, with a project's own vocabulary in them."""

import json
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import jsonschema_rs

from settled_reach_cli.loading.bundled import bundled_root
from settled_reach_cli.loading.schema.schema_tree import SchemaNode, flatten
from settled_reach_cli.model.config import Config, Vocabulary

if TYPE_CHECKING:
    from jsonschema import ValidationError

MOST_ERRORS = 200  # of one item
_NESTING = "block"  # the one definition that leads back to itself


def bundled_schema(name: str) -> dict[str, Any]:
    path = bundled_root() / "schemas" / f"{name}.schema.json"
    schema: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return schema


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
        definitions[_NESTING]["not"] = {"type": "object", "minProperties": 1, "propertyNames": {"enum": [*extra_keys]}}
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


def _inlined(part: Any, definitions: dict[str, Any]) -> Any:
    """Return the schema with each `$ref` replaced by what it names. Following them is half of jsonschema's time."""
    if isinstance(part, list):
        return [_inlined(each, definitions) for each in part]
    if not isinstance(part, dict):
        return part
    if isinstance(part.get("$ref"), str):
        name = part["$ref"].rpartition("/")[2]
        return part if name == _NESTING else _inlined(definitions[name], definitions)
    return {key: _inlined(value, definitions) for key, value in part.items() if value is not definitions}


def _fits(quick: jsonschema_rs.Draft7Validator, data: Any) -> bool:
    try:
        return quick.is_valid(data)
    except ValueError:  # a key or value that JSON has no form for
        return False


class Validator:
    """Checks values against a schema: quickly with jsonschema-rs, and with jsonschema to explain a fault."""

    def __init__(self, schema: dict[str, Any]) -> None:
        # An editor must accept `text: 1.10`. Here it is a fault, so that the characters typed are read back.
        for name in ("words", "name"):
            schema["definitions"][name]["type"] = "string"
        self.definitions = schema["definitions"]
        self.schema = schema
        self._quick = jsonschema_rs.Draft7Validator(schema)
        self._by_key: dict[str, Any] = {}
        self._by_part: dict[int, jsonschema_rs.Draft7Validator] = {}  # by the id of a part of `_thorough`'s schema
        self.root: SchemaNode = flatten(self._mapping(schema))

    @staticmethod
    def _mapping(schema: dict[str, Any]) -> dict[str, Any]:
        top = schema["definitions"].get("file", schema)
        return {**top, "definitions": schema["definitions"]}

    def fits(self, data: object) -> bool:
        return _fits(self._quick, data)

    def fits_entry(self, section: str, key: str, value: object) -> bool:
        """Return whether one key of an entry is sound, whatever is wrong with the others."""
        if section not in self._by_key:
            entry = self.definitions[self.definitions["file"]["properties"][section]["items"]["$ref"].split("/")[-1]]
            schema = {**entry, "required": [], "definitions": self.definitions}
            self._by_key[section] = jsonschema_rs.Draft7Validator(schema)
        return bool(self._by_key[section].is_valid({key: value}))

    @cached_property
    def _thorough(self) -> Any:
        from jsonschema import Draft7Validator, validators

        extend: Any = validators.extend
        schema = _inlined(self.schema, self.definitions) | self._nesting
        return extend(Draft7Validator, {"properties": self._errors_in_keys})(schema)

    @cached_property
    def _nesting(self) -> dict[str, Any]:
        """Return what a part of the inlined schema needs beside it, for the one `$ref` that is left."""
        if _NESTING not in self.definitions:
            return {}
        return {"definitions": {_NESTING: _inlined(self.definitions[_NESTING], self.definitions)}}

    def _errors_in_keys(self, thorough: Any, properties: dict[str, Any], data: object, _: object) -> Iterator[Any]:
        """Yield the errors of the keyword `properties`, going slowly through only the values that do not fit."""
        if not isinstance(data, dict):
            return
        for key, part in properties.items():
            if key in data and not self._fits_part(part, data[key]):
                yield from thorough.descend(data[key], part, path=key, schema_path=key)

    def _fits_part(self, part: Any, value: object) -> bool:
        if id(part) not in self._by_part:
            self._by_part[id(part)] = jsonschema_rs.Draft7Validator(part | self._nesting)
        return _fits(self._by_part[id(part)], value)

    def errors(self, data: object) -> "list[ValidationError]":
        return [] if self.fits(data) else list(islice(self._thorough.iter_errors(data), MOST_ERRORS))


@lru_cache(maxsize=4)
def _content_format(vocabulary: Vocabulary, extra_keys: tuple[str, ...]) -> Validator:
    return Validator(content_schema(vocabulary, extra_keys))


def content_validator(config: Config) -> Validator:
    return _content_format(config.vocabulary, config.extra_keys)


@lru_cache(maxsize=1)
def config_validator() -> Validator:
    return Validator(bundled_schema("sr"))

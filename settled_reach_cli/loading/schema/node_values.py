"""Nodes to plain values. The schema decides what a bare word is, so `text: 1.10` and `id: 010` stay as typed."""

import math
from typing import Any

import yaml_rs

from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.text import DAMAGE

NULLS = ("", "~", "null", "Null", "NULL")


def plain_data(node: Node, schema_node: SchemaNode | None) -> Any:
    """Return the node as Python values, going no deeper than the schema does."""
    if schema_node is None:
        return None
    if node.pairs is not None:
        return {key: plain_data(value, schema_node.child(key)) for key, (_, value) in node.pairs.items()}
    if node.items is not None:
        return [[None] if each.items else plain_data(each, schema_node) for each in node.items]
    word = node.text or ""
    if node.style or (node.tag or "").endswith(":str"):
        return word
    is_words = schema_node.types == {"string"} and not schema_node.kind
    if word in NULLS and not (word and is_words):
        return None
    return word if schema_node.is_text or not patterns.NUMBER_OR_BOOLEAN.fullmatch(word) else _resolved(word)


def undamaged(data: Any) -> Any:
    """Return the data without the names that hold an unreadable character, which would be reported again as unknown."""
    if isinstance(data, dict):
        return {key: undamaged(value) for key, value in data.items() if DAMAGE not in key}
    if isinstance(data, list):
        return [undamaged(each) for each in data]
    return None if isinstance(data, str) and DAMAGE in data else data


def _resolved(word: str) -> Any:
    """Return the number or boolean that a word is, by the fast path's parser, so that both paths agree on `0x10`."""
    try:
        value: Any = yaml_rs.loads(word, parse_datetime=False)
    except ValueError:
        return word
    return value if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)) else word

"""Keys that are unknown, misplaced or missing."""

import re
from collections.abc import Container

from settled_reach_cli.loading.schema.keys import ALL_KEYS
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.yaml.node_edits import respelling
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Span
from settled_reach_cli.model.wording import listing, near_miss, nearest, respelt, shown

_EXTRA_KEYS_CURE = "If it is one of the game's own keys, add it to `extra_keys` in sr.yaml."
_GROUPS = ("prerequisites", "effects")


def unknown_key(path: str, text: str, key: Node, allowed: list[str], present: Container[str], where: str) -> Problem:
    """Return the problem for a key that is not allowed here. `where` says where it belongs, if it is the format's."""
    name = key.text or ""
    free = [each for each in allowed if each not in present]
    close = near_miss(name, free)
    best = close or (None if where else next(iter(nearest(name, free, cutoff=75)), None))
    or_theirs = "" if path == CONFIG_FILE or name in ALL_KEYS else f" {_EXTRA_KEYS_CURE}"
    if tight := re.match(r"(\w+):(\S.*)", name):
        best, cure = None, f"Put a space after the colon: `{tight[1]}: {tight[2]}`."
    elif dashed := re.match(r"[-–—•] *(\w+)$", name):
        best, cure = None, f"An item starts with a hyphen and a space: `- {dashed[1]}:`."
    elif best:
        cure = f"Did you mean `{best}`?" + ("" if close else or_theirs)
    else:
        cure = where or f"The keys here are {listing(allowed)}.{or_theirs}"
    return Problem(
        "unknown-key",
        Span(path, key.start, key.end),
        f"{shown(name)} is not a key here, so {'sr' if path == CONFIG_FILE else 'the game'} would ignore it.",
        cure,
        fix=respelling(text, key, best, safe=respelt(name, [best]) is not None) if best else None,
        subject=name,
    )


def stands_for(problem: Problem, schema_node: SchemaNode) -> str:
    """Return the key whose absence or emptiness an unknown key explains."""
    if problem.fix:
        return problem.fix.edits[0].text
    return _group_of(problem.subject, schema_node) or re.sub(r"^\W+|\W.*", "", problem.subject)


def _group_of(key: str, schema_node: SchemaNode) -> str:
    """Return the key beside this one under which it could stand."""
    groups = sorted(schema_node.properties, key=lambda name: name not in _GROUPS)
    return next((name for name in groups if key in schema_node.properties[name].properties), "")


def where_it_belongs(key: str, schema_node: SchemaNode, line: SchemaNode | None) -> str:
    if key in schema_node.properties:
        if key == "priority":
            return "Only a monologue, which has a `trigger`, takes it. Dialogue is weighted by mood and topic."
        return "Only dialogue takes it, and a line with a `trigger` is a monologue. Remove one of the two."
    if group := _group_of(key, schema_node):
        return f"It belongs under `{group}:`. Indent it there."
    if line and "id" not in schema_node.properties and key in line.properties:
        return "It belongs to the line itself. Line it up with `id:`."
    return ""


def missing_key(key: str, schema_node: SchemaNode, holder: str) -> tuple[str, str]:
    """Return the message and the cure for a required key that is absent."""
    inner = schema_node.properties[key]
    example = {"access": "[public]", "situation": "[routine]"}.get(key, "...")
    cure = f"Add `{key}: {example}`. {inner.description}"
    if example != "...":
        cure += " If this is a thought, give it a `trigger` instead."
    return f"This {holder} has no `{key}`.", cure

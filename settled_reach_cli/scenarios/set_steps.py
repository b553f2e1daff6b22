"""The engine's `Set`, as a scenario writes it."""

from collections.abc import Mapping
from typing import Any

from settled_reach_cli.engine.actions import Set
from settled_reach_cli.model.project import Project

# The fields that go by NPC, with their keys in a `set` step.
_KEYS = {
    "relationships": "relationship",
    "moods": "mood",
    "confidence": "confidence",
    "attributes": "attributes",
    "counts": "count",
    "npc_knows": "npc_knows",
    "knows_that": "knows_that",
}


def short_name(project: Project, npc: str) -> str:
    return project.npcs[npc].short if npc in project.npcs else npc


def write_set(written: dict[str, Any], project: Project, change: Set) -> None:
    """Add the change to `written`, which holds the value of a `set` step."""
    for field, value in zip(change._fields, change, strict=True):
        if not value:
            continue
        if not isinstance(value, Mapping):
            written[field] = _plain(value)
            continue
        if field in ("played", "variables"):
            written.setdefault(field, {}).update(value)
            continue
        by_npc = written.setdefault(_KEYS[field], {})
        for npc, each in value.items():
            name = short_name(project, npc)
            by_npc[name] = {**by_npc.get(name, {}), **_plain(each)} if isinstance(each, Mapping) else _plain(each)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return value if type(value) is int else str(value)

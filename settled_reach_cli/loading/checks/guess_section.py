"""Telling what a document holds, even when its heading is missing or misspelt."""

from collections.abc import Collection

from settled_reach_cli.loading.schema.keys import DEFAULT_KEYS, SECTIONS
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.wording import near_miss

_LINE_SIGNS = {"text", "trigger", "access", "situation"}
_COMMON_WORDS = {"characters", "attributes"}  # other tools' files have these too


def section_of(value: Node) -> str:
    """Return the section that a list's items look like, if any."""
    for item in value.items or ():
        keys, name = (item.pairs or {}).keys(), item.get("id")
        if "text" in keys or (len(keys) > 1 and keys & _LINE_SIGNS):
            return "lines"
        if name and "description" in keys and "." in (name.text or ""):
            return "facts"
        if keys >= {"id", "name", "role"}:
            return "npcs"
    return ""


def meant_section(name: str, value: Node) -> str:
    """Return the section that a key which is not one stands for, if any."""
    return (near_miss(name, SECTIONS) or section_of(value)) if _lists_entries(value) else ""


def is_ours(document: Node, allowed: Collection[str]) -> bool:
    if document.pairs is None:
        return False
    keys = document.pairs.keys()
    if keys & {*SECTIONS, "scenario"} - _COMMON_WORDS:
        return True
    if all(key in allowed for key in keys) and (not keys or keys & {*SECTIONS, *DEFAULT_KEYS}):
        return True
    return any(meant_section(name, value) for name, (_, value) in document.pairs.items())


def holds_only_anchors(value: Node) -> bool:
    children = value.items or [child for _, child in (value.pairs or {}).values()]
    return bool(value.anchor or (children and all(child.anchor for child in children) and not section_of(value)))


def _lists_entries(value: Node) -> bool:
    return bool(value.items and value.items[0].pairs)

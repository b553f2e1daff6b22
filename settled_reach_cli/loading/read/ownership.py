"""Telling our YAML from other people's, which shares a game's content folder and many of our words.

A key's name proves little: a district has `npcs`, a quest has `steps`. What stands under the key decides.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from settled_reach_cli.loading.schema import (
    DEFAULT_KEYS,
    PROMISE_SIGNS,
    PROMISES,
    SECTIONS,
    SIGNS_NEEDED,
    VARIABLE_SIGNS,
    VARIABLES,
    SchemaNode,
    keys_of,
)
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node, nodes_in
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.vocabulary import CATEGORIES, NPC_PREFIX, RESERVED_CATEGORY
from settled_reach_cli.model.wording import near_miss

_LINE_SIGNS = frozenset({"access", "situation", "trigger"})
_LINE_HINTS = frozenset({"role", "npc", "trust", "mood", "topic", "character", "prerequisites", "grants"})
# An entry with all of a section's keys here is ours, whatever else stands in its file.
_SIGNATURES = {
    "lines": [{"id", "text"}],
    "facts": [{"id", "description"}],
    "npcs": [{"id", "name", "role"}, {"id", "tolerance"}, {"id", "gossip"}, {"id", "knows"}],
    "characters": [{"id", "knows"}, {"id", "interactions"}],
    "events": [{"id", "grants"}, {"id", "fact_id"}],
    "triangles": [{"id", "members"}],
    "attributes": [{"key", "values"}],
    VARIABLES: [{"id", sign} for sign in VARIABLE_SIGNS],
}
# Other people's entries have these as often as ours do. Beside a key that is not ours, they count as theirs.
_COMMON_KEYS = {
    "lines": {"weight", "cooldown", "replies_to"},
    "events": {"location", "cooldown", "automatic"},
    "npcs": {"prerequisites"},
}
_PLAIN_SECTIONS = tuple(each for each in SECTIONS if each not in SIGNS_NEEDED)  # whose name alone is some sign
_PROMISE_KEYS, _BLOCK_KEYS = keys_of("promise_entry"), keys_of("prerequisites")
_MOMENTS = frozenset({"before", "after"})
_FACT_ID = re.compile(rf"(?:{'|'.join((*CATEGORIES, RESERVED_CATEGORY))})\.\S+")


def is_ours(document: Node, root: SchemaNode) -> bool:
    """Return whether the document is in our format, or was meant to be."""
    if document.items == [] or (_lists_lines(document) if document.items else _holds_dialogue(document)):
        return True
    if any(_is_promise(each) or _is_event(each) or _is_expectation(each, root) for each in _below(document)):
        return True
    if document.pairs is None:
        return _is_unheaded_registry(document, root)
    for name, value in document.values.items():
        heading = _spelt(name, root.properties)
        if (heading == PROMISES and _has_promise(value)) or (heading == VARIABLES and _has_variable(value)):
            return True
    known = root.properties.keys() - SIGNS_NEEDED.keys()
    values = {name: value for name, value in document.values.items() if not holds_only_anchors(value, name)}
    meant = {name: _spelt(name, known) for name in values}
    sections = [(meant[name], value) for name, value in values.items() if meant[name] in _PLAIN_SECTIONS]
    strangers = [name for name in values if meant[name] not in known]
    if "scenario" in meant.values() and ("steps" in meant.values() or not (strangers or sections)):
        return True
    if "scenario" in meant.values() and any(_lists_steps(values[name], root) for name in strangers):
        return True
    if any(_is_signed(section, value, root) for section, value in sections):
        return True
    if strangers:
        return len(strangers) == 1 and _is_unheaded_registry(values[strangers[0]], root)
    if sections:
        return any(_may_be(section, value, root) for section, value in sections)
    return not document.pairs or not values.keys().isdisjoint(DEFAULT_KEYS)


def may_be_ours(text: str, root: SchemaNode) -> bool:
    """Return whether text that does not parse may be ours. It is another's only if its keys say so."""
    keys = set(patterns.ANY_KEY.findall(text))
    known = root.properties.keys() - SIGNS_NEEDED.keys()
    top = {_spelt(name, known) for name in set(patterns.TOP_KEY.findall(text))}
    is_promised = PROMISES in (top or keys) or (keys & {*_MOMENTS, "can_always"} and keys & _BLOCK_KEYS)
    if is_promised and any(map(_is_promise_sign, keys)):
        return True
    if _is_dialogue(keys) or {"scenario", "steps"} <= top or patterns.LFS_POINTER.fullmatch(text):
        return True
    if not top and keys:  # a bare list, or all in braces
        return not keys.isdisjoint({*_LINE_SIGNS, *_LINE_HINTS, *_PLAIN_SECTIONS}) or keys <= {"id", "text"}
    return top <= {*known} or any(_has_signature(section, keys) for section in top)


def _has_promise(value: Node) -> bool:
    """Return whether a promise may be meant, given that the heading says so."""
    return any(
        any(map(_is_promise_sign, each.keys)) or (_has_block(each) and _others(each, _PROMISE_KEYS) <= 1)
        for each in (value, *value.children)
    )


def _has_variable(value: Node) -> bool:
    """Return whether a variable is meant, given that the heading says so."""
    known = keys_of("variable_entry")
    entries = (_meant_keys(each, known) for each in value.items or ())
    return any(_has_signature(VARIABLES, keys) and len(keys & known) > len(keys - known) for keys in entries)


def _is_promise(entry: Node) -> bool:
    """Return whether it is plainly a promise, under whatever heading."""
    keys = entry.keys
    if not any(map(_is_promise_sign, keys)):
        return False
    is_whole = "id" in keys and keys <= _PROMISE_KEYS and not keys.isdisjoint({*_MOMENTS, "can_always"})
    return is_whole or _has_block(entry)


@lru_cache(maxsize=4096)  # it is asked of every key in other people's files
def _is_promise_sign(key: str) -> bool:
    return _spelt(key, PROMISE_SIGNS) in PROMISE_SIGNS


def _has_block(entry: Node) -> bool:
    return any(each.keys and not _others(each, _BLOCK_KEYS) for each in entry.children)


def _is_event(entry: Node) -> bool:
    """Return whether it is plainly an event, under whatever heading. An item that grants a fact has other keys too."""
    grants = entry.get("grants")
    if not grants or not entry.get("id") or _others(entry, keys_of("event_entry") - _COMMON_KEYS["events"]):
        return False
    return any(each.get("fact_id") for each in _below(grants))


def _is_expectation(step: Node, root: SchemaNode) -> bool:
    expected = step.get("expect")
    if not expected or not expected.pairs or len(step.keys) > 1:
        return False
    return expected.keys <= root.properties["steps"].properties["expect"].properties.keys()


def _lists_steps(value: Node, root: SchemaNode) -> bool:
    steps = root.properties["steps"].properties.keys()
    return bool(value.items) and all(each.pairs and each.keys <= steps for each in value.children)


def profile_in(document: Node) -> Npc | None:
    """Return the NPC whom another tool's document plainly describes, if any."""
    id_, npc, name, role = (_text(document, key) for key in ("id", "npc", "name", "role"))
    bare = (id_ if id_.startswith(NPC_PREFIX) else npc).removeprefix(NPC_PREFIX)
    if not re.fullmatch(r"\w[\w.-]*", bare) or not (name and (role or not npc)):
        return None
    # Their role may be prose, which no line could have.
    return Npc(NPC_PREFIX + bare, " ".join(name.split()), role if re.fullmatch(r"[\w -]+", role) else "")


def holds_only_anchors(value: Node, key: str = "") -> bool:
    """Return whether the value is there only for aliases to refer to."""
    if key in (*_PLAIN_SECTIONS, *DEFAULT_KEYS) or (key == VARIABLES and _has_variable(value)):
        return False
    children = value.children
    return bool(value.anchor or (children and all(child.anchor for child in children) and not section_of(value)))


def section_of(value: Node) -> str:
    """Return the section that a list's items look like, if any, given that the file is ours."""
    for item in value.items or ():
        keys = item.keys
        if _is_promise(item):
            return PROMISES
        if _is_event(item):
            return "events"
        if "text" in keys or (len(keys) > 1 and keys & _LINE_SIGNS):
            return "lines"
        if "description" in keys and "." in _text(item, "id"):
            return "facts"
        if keys >= {"id", "name", "role"}:
            return "npcs"
        if keys >= {"id", "members"} and keys & {"facts", "threshold"}:
            return "triangles"
        if "id" in keys and (knows := item.get("knows")) and any(map(_FACT_ID.fullmatch, knows.keys)):
            return "characters"
    return ""


def meant_section(name: str, value: Node) -> str:
    """Return the section that a key which is not one stands for, if any."""
    if not (value.items and value.items[0].pairs):
        return ""
    section = near_miss(name, SECTIONS if _has_promise(value) else _PLAIN_SECTIONS) or section_of(value)
    return section or (VARIABLES if _has_variable(value) else "")


def _text(node: Node, key: str) -> str:
    value = node.get(key)
    return (value.text or "").strip() if value else ""


def _meant_keys(node: Node, known: Collection[str]) -> set[str]:
    return {_spelt(key, known) for key in node.keys}


def _others(node: Node, known: frozenset[str]) -> int:
    """Return how many of its keys are not among these, nor a slip for one."""
    return len(_meant_keys(node, known) - known)


def _below(node: Node) -> Iterator[Node]:
    """Yield each mapping at or below the node."""
    return (each for each in nodes_in(node) if each.pairs)


def _spelt(name: str, known: Collection[str]) -> str:
    """Return the known key that this one is a slip for, or else itself."""
    if name in known:
        return name
    return near_miss(name, [each for each in known if each in SECTIONS]) or near_miss(name, known) or name


def _is_dialogue(keys: set[str]) -> bool:
    return "text" in keys and not keys.isdisjoint(_LINE_SIGNS)


def _holds_dialogue(document: Node) -> bool:
    """Return whether a line stands anywhere in it. Deep down, `text` and `trigger` may as well be a signpost's."""
    near = [document, *(item for value in document.children for item in value.items or ())]
    if profile_in(document):
        near = [each for each in near if each.get("id")]  # a tell has a trigger, and may have a text
    return any(_is_dialogue(each.keys) for each in near) or any(
        _is_dialogue(keys := each.keys) and len(keys & {*_LINE_SIGNS, *_LINE_HINTS}) > 1 for each in _below(document)
    )


def _lists_lines(value: Node) -> bool:
    """Return whether a bare list holds lines. `id` and `text` alone are any table of strings."""
    for item in value.items or ():
        keys = _meant_keys(item, ("text", *_LINE_SIGNS))
        if len(keys & _LINE_SIGNS) > 1 or ("text" in keys and keys & {*_LINE_SIGNS, *_LINE_HINTS}):
            return True
    return any(_holds_dialogue(item) for item in value.items or () if not item.get("id"))


def _is_unheaded_registry(value: Node, root: SchemaNode) -> bool:
    """Return whether a list under no heading of ours is a registry, with no key that its entries do not have."""
    section, items = section_of(value), value.items or ()
    if section == "facts" and not any(_FACT_ID.fullmatch(_text(item, "id")) for item in items):
        return False
    return section not in ("", "lines") and all(
        item.keys <= root.properties[section].properties.keys() for item in items
    )


def _entries(section: str, value: Node, root: SchemaNode) -> Iterator[tuple[Node, set[str], int]]:
    """Yield what may be meant as an entry, with those of its keys that the section has, and how many it has not."""
    known = root.properties[section].properties
    for entry in value.items or [value, *value.children]:
        keys = _meant_keys(entry, known)
        own = keys if keys <= known.keys() else (keys & known.keys()).difference(_COMMON_KEYS.get(section, ()))
        yield entry, own, len(keys - own)


def _has_signature(section: str, keys: set[str]) -> bool:
    return any(signature <= keys for signature in _SIGNATURES.get(section, ()))


def _is_signed(section: str, value: Node, root: SchemaNode) -> bool:
    for entry, own, others in _entries(section, value, root):
        names_fact = section == "events" and any(each.get("fact_id") for each in _below(entry))
        is_fact = section == "facts" and _FACT_ID.fullmatch(_text(entry, "id"))
        is_line = section == "lines" and own & _LINE_SIGNS
        if names_fact or is_fact or is_line or (_has_signature(section, own) and len(own) > others):
            return True
    return False


def _may_be(section: str, value: Node, root: SchemaNode) -> bool:
    """Return whether it may be the section, in a file that has no keys but ours."""
    children = value.children
    if not children:
        return True
    if section == "lines" and (value.pairs or not all(each.pairs for each in children)):
        return True
    names = [*value.keys, *(each.text or "" for each in children)]
    if section == "facts" and any(map(_FACT_ID.fullmatch, names)):
        return True
    return any(len(own) > others or entry.pairs == {} for entry, own, others in _entries(section, value, root))

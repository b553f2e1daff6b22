"""Workshop forms and shorthand such as `knows: FACT`, which the game does not read, and the edits that mend them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from settled_reach_cli.loading.yaml.edits import below, removed, respelling, separator
from settled_reach_cli.loading.yaml.nodes import Node, Pair, as_list
from settled_reach_cli.model.problems import Edit, Fix, Problem

_LEVEL_KEYS = ("min_confidence", "confidence", "typical_confidence", "knows", "npc_knows")
_FACT_LEVELS = {
    "suspects": "suspects",
    "knows": "knows_of",
    "knows_of": "knows_of",
    "knows_details": "knows_details",
    "direct": "direct",
}
_STATES = {"friend": "friendly", "poi": "person_of_interest", "hostile": "hostile"}
_ENTITIES = {"met": "", "has_seen": ", seen: true", "knows_npc": ", min_confidence: knows_of"}
_SHORTHAND = {*_FACT_LEVELS, *_STATES, *_ENTITIES, "phase"}
_NAME = re.compile(r"\w(?:[\w.:-]*\w)?")

Groups = dict[str, list[str]]  # the full form's keys, each with its entries


class _NoFix(Exception):
    """The edits would lose a comment, or there is more than one way to write them."""


def legacy_in(path: str, text: str, item: Node, is_line: bool, own_keys: tuple[str, ...]) -> list[Problem]:
    """Return the item's workshop forms. A problem's `subject` holds the words by which lint finds similar facts."""
    pairs = {key: pair for key, pair in (item.pairs or {}).items() if key not in own_keys}
    found = []
    if "response_branches" in pairs:
        message = "`response_branches` is workshop syntax. In a confrontation, tolerance picks the reply."
        cure = (
            "Write each reply as its own line, with `situation: [confrontation]` and `outcome: confess`, "
            "`deflect` or `deny`. A reply to one of the player's options has `replies_to` instead."
        )
        found.append(_problem(path, pairs["response_branches"][0], message, cure))
    name = "prerequisite" if "prerequisite" in pairs else "prerequisites"
    block = pairs[name][1] if name in pairs else None
    holder = next((each for each in (block, item) if each and each.get("knowledge")), None)
    if holder and holder.pairs and "knowledge" not in own_keys and (is_line or holder is block):
        key = pairs[name][0] if name == "prerequisite" else holder.pairs["knowledge"][0]
        return [*found, _knowledge_gate(path, key, holder.pairs["knowledge"][1])]
    within = _shorthand_in(path, text, item, block, is_line, own_keys)
    if text.find("understands", item.start, item.end) >= 0:
        within += _understands(path, text, item, 5)
    if block and name == "prerequisite":
        return [*found, _singular(path, text, pairs[name][0], block, within, "prerequisites" in pairs)]
    return found + within


def workshop_knowledge(path: str, document: Node) -> Problem | None:
    """Return a problem if the file starts with the workshop's list of what somebody knows."""
    key, value = (document.pairs or {}).get("knowledge", (None, None))
    if not key or not value or not (value.items or [value])[0].get("subject"):
        return None
    cure = "List facts under `facts:`, and what a character starts with as `knows: {FACT: knows_of}` in `characters:`."
    problem = _problem(path, key, "`knowledge:` is workshop syntax, which the game does not read.", cure)
    return problem._replace(subject=_topic(value))


def _problem(path: str, node: Node, message: str, cure: str, fix: Fix | None = None) -> Problem:
    return Problem("legacy-syntax", node.span(path), message, cure, fix=fix)


def _ungated(key: Node) -> str:
    return f"`{key.text}:` is workshop syntax, which the game does not read, so the line would be ungated."


def _topic(knowledge: Node) -> str:
    entry = (knowledge.items or [knowledge])[0]
    words = [word for name in ("subject", "flag", "topic") for word in _scalars(entry.get(name))]
    return " ".join(words or _scalars(entry))


def _knowledge_gate(path: str, key: Node, knowledge: Node) -> Problem:
    gates = []
    for entry in (knowledge.items or [knowledge])[:5]:
        level = (_scalars(entry.get("level") or entry.get("understanding")) or ["suspects"])[0]
        gates.append(f"{{fact_id: FACT, min_confidence: {level.replace('understands', 'knows_details')}}}")
    cure = f"Write `prerequisites: {{facts: [{', '.join(gates)}]}}`."
    return _problem(path, key, _ungated(key), cure)._replace(subject=_topic(knowledge))


def _singular(path: str, text: str, key: Node, block: Node, within: list[Problem], has_plural: bool) -> Problem:
    """Return the problem for `prerequisite:`. Its fix also mends whatever else is old inside it."""
    standing = block.get("relationship")
    if standing and standing.pairs and "state" not in standing.pairs:
        cure = (
            "Write `prerequisites:`, with `relationship: {target: NPC, state: friendly}`. "
            "For what an NPC has found out, use `npc_knows: {npc: NPC, fact_id: FACT}`."
        )
        return _problem(path, key, _ungated(key), cure)
    if has_plural:
        return _problem(path, key, _ungated(key), "Move what it holds under this line's `prerequisites:`.")
    fixes = [respelling(text, key, "prerequisites", True), *(each.fix for each in within)]
    edits = tuple(sorted(edit for fix in fixes if fix for edit in fix.edits))
    cure = " ".join(["Write `prerequisites:`, with an s.", *(each.help for each in within)])
    return _problem(path, key, _ungated(key), cure, Fix("Write `prerequisites`", edits, True) if all(fixes) else None)


def _understands(path: str, text: str, node: Node, depth: int, is_level: bool = False) -> Iterator[Problem]:
    if is_level and node.text == "understands":
        message = "`understands` is a workshop level, which the game does not have."
        yield _problem(path, node, message, "Write `knows_details`.", respelling(text, node, "knows_details", True))
    elif depth:
        for each in node.items or ():
            yield from _understands(path, text, each, depth - 1, is_level)
        for name, value in node.values.items():
            yield from _understands(path, text, value, depth - 1, is_level or name in _LEVEL_KEYS)


def _scalars(node: Node | None) -> list[str]:
    return [each.text for each in as_list(node) if each.text]


def _shorthand_in(
    path: str, text: str, item: Node, block: Node | None, is_line: bool, own_keys: tuple[str, ...]
) -> list[Problem]:
    """Return a problem if the item has shorthand in `block`, its prerequisites, or in their `facts`, or beside them."""
    facts = block.get("facts") if block else None
    holders = [*([item] if is_line else ()), *as_list(block), *as_list(facts)]
    found = [
        (holder, pair)
        for holder in holders
        if holder.pairs and not _SHORTHAND.isdisjoint(holder.pairs)
        for pair in _in_order(holder)
        if pair[0].text in _SHORTHAND and pair[0].text not in own_keys
    ]
    if not found:
        return []
    short = [pair for _, pair in found]
    first = min((key for key, _ in short), key=lambda key: key.start)
    cure = f"Write `prerequisites: {{{', '.join(_written(_groups(short)))}}}`."
    if any(key.text == "phase" for key, _ in short):
        cure += " The game has no phases: gate on a relationship, or on a fact of the investigation."
    fix = None
    with suppress(_NoFix):
        edits = sorted(_edits(text, item, block, found))
        if all(one.end <= other.start for one, other in pairwise(edits)):
            fix = Fix("Write it in full", tuple(edits), True)
    message = f"`{first.text}:` is planning shorthand, which the game does not read, so the line would be ungated."
    return [_problem(path, first, message, cure, fix)]


def in_full(pair: Pair) -> str | None:
    """Return the gate that a key of shorthand stands for, or None if the key is not one."""
    return _written(_groups([pair]))[0] if pair[0].text in _SHORTHAND - {"phase"} else None


def _in_order(holder: Node) -> list[Pair]:
    return sorted([*(holder.pairs or {}).values(), *holder.repeats], key=lambda pair: pair[0].start)


def _groups(short: list[Pair]) -> Groups:
    groups: Groups = {}
    for key, value in short:
        word = key.text or ""
        for name in ["FACT"] if word == "phase" else _scalars(value) or ["NAME"]:
            if word in _STATES:
                group, entry = "relationship", f"target: {name}, state: {_STATES[word]}"
            elif word in _ENTITIES:
                group, entry = "entities", f"entity: {name}{_ENTITIES[word]}"
            else:
                group, entry = "facts", f"fact_id: {name}, min_confidence: {_FACT_LEVELS.get(word, 'knows_of')}"
            groups.setdefault(group, []).append(f"{{{entry}}}")
    return groups


def _written(groups: Groups) -> list[str]:
    return [
        f"{group}: {entries[0]}" if group == "relationship" and not entries[1:] else f"{group}: [{', '.join(entries)}]"
        for group, entries in groups.items()
    ]


def _edits(text: str, item: Node, block: Node | None, found: list[tuple[Node, Pair]]) -> Iterator[Edit]:
    if len(found) > 50 or not all(_is_exact(text, holder, pair) for holder, pair in found):
        raise _NoFix
    if block and block.items is not None:
        yield _list_as_mapping(text, item, block, found)
        return
    loose = [(holder, pair) for holder, pair in found if holder is item or holder is block]
    for holder, pair in found:
        if holder is not item and holder is not block:
            yield _fact_entry(holder, pair)
    groups = _groups([pair for _, pair in loose])
    if block is None:
        new = [f"prerequisites: {{{', '.join(_written(groups))}}}"]
    elif not block.pairs or block.anchor or block.start < item.start:
        raise _NoFix  # empty, or shared with other lines
    else:
        for group in groups.keys() & block.pairs.keys():
            yield from _added(text, block.pairs[group][1], groups.pop(group))
        new = _written(groups)
    for holder, pair in loose:
        own = next(iter(_groups([pair])))
        if holder is block and own in groups:
            # Each in its own place, so that a comment beside it stays with it.
            yield Edit(pair[0].start, pair[1].end, _written({own: groups.pop(own)})[0])
            new = _written(groups)
        elif new and block is None:
            yield Edit(pair[0].start, pair[1].end, separator(text, pair[0]).join(new))
            new = []
        else:
            yield from removed(text, holder, pair)
    if new:
        keys = [key for key, _ in _in_order(block or item)]
        key = next((each for each in keys if each.text not in _SHORTHAND), keys[0])  # one whose row stays
        yield Edit(key.start, key.start, "".join(part + separator(text, key) for part in new))


def _is_exact(text: str, holder: Node, pair: Pair) -> bool:
    key, value = pair
    names = _scalars(value)
    is_here = holder.start <= key.start < value.start and not value.anchor and not value.is_block_text
    is_named = 0 < len(names) == len(as_list(value)) and all(map(_NAME.fullmatch, names))
    return key.text != "phase" and is_here and is_named and not re.search(r"[#*&]", text[key.start : value.end])


def _fact_entry(holder: Node, pair: Pair) -> Edit:
    """Return the edit for `- knows: FACT` in a list of facts."""
    entries = _groups([pair]).get("facts", [])
    if len(entries) != 1 or len(_in_order(holder)) > 1 or holder.anchor:
        raise _NoFix
    return Edit(holder.start, holder.end, entries[0])


def _list_as_mapping(text: str, item: Node, block: Node, found: list[tuple[Node, Pair]]) -> Edit:
    entries = block.items or []
    is_all_short = all(each.pairs for each in entries) and sum(len(_in_order(each)) for each in entries) == len(found)
    is_all_inside = all(holder is not item for holder, _ in found)
    if not (is_all_short and is_all_inside) or re.search("[#&]", text[block.start : block.end]):
        raise _NoFix
    parts = _written(_groups([pair for _, pair in found]))
    if block.flow:
        return Edit(block.start, block.end, f"{{{', '.join(parts)}}}")
    # A list may stand level with its key, but a mapping may not. So each part starts where the entries did.
    gap = " " * (entries[0].start - block.start)
    return Edit(block.start, block.end, gap + (below(text, block.start) + gap).join(parts))


def _added(text: str, group: Node, entries: list[str]) -> list[Edit]:
    """Return the edits that add entries to a `facts`, `relationship` or `entities` that is already there."""
    if group.anchor or not (group.items or (group.pairs and group.flow)):
        raise _NoFix
    if not group.flow:
        return [Edit(group.start, group.start, "".join(f"- {entry}{below(text, group.start)}" for entry in entries))]
    more = "".join(f"{entry}, " for entry in entries)
    if group.items:
        return [Edit(group.start + 1, group.start + 1, more)]
    return [Edit(group.start, group.start, "[" + more), Edit(group.end, group.end, "]")]

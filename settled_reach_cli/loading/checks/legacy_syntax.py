"""Workshop forms, which the game does not read."""

from collections.abc import Iterator

from settled_reach_cli.loading.checks.legacy_fixes import scalars, shorthand_in
from settled_reach_cli.loading.yaml.node_edits import respelling
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.problems import Fix, Problem
from settled_reach_cli.model.source import Span

_LEVEL_KEYS = ("min_confidence", "confidence", "typical_confidence", "knows", "npc_knows")


def legacy_in(path: str, text: str, item: Node, is_line: bool, own_keys: tuple[str, ...]) -> list[Problem]:
    """Return the item's workshop forms. A problem's `subject` holds the words by which lint finds similar facts."""
    pairs = {key: pair for key, pair in (item.pairs or {}).items() if key not in own_keys}
    found = []
    if "response_branches" in pairs:
        message = "`response_branches` is workshop syntax. The game has no branches: tolerance picks the reply."
        cure = (
            "Write each reply as its own line, with `situation: [confrontation]` and `outcome: confess`, "
            "`deflect` or `deny`."
        )
        found.append(_problem(path, pairs["response_branches"][0], message, cure))
    name = "prerequisite" if "prerequisite" in pairs else "prerequisites"
    block = pairs[name][1] if name in pairs else None
    holder = next((each for each in (block, item) if each and each.get("knowledge")), None)
    if holder and holder.pairs and "knowledge" not in own_keys and (is_line or holder is block):
        key = pairs[name][0] if name == "prerequisite" else holder.pairs["knowledge"][0]
        return [*found, _knowledge_gate(path, key, holder.pairs["knowledge"][1])]
    within = shorthand_in(path, text, item, block, is_line, own_keys)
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
    return Problem("legacy-syntax", Span(path, node.start, node.end), message, cure, fix=fix)


def _ungated(key: Node) -> str:
    return f"`{key.text}:` is workshop syntax, which the game does not read, so the line would be ungated."


def _topic(knowledge: Node) -> str:
    entry = (knowledge.items or [knowledge])[0]
    words = [word for name in ("subject", "flag", "topic") for word in scalars(entry.get(name))]
    return " ".join(words or scalars(entry))


def _knowledge_gate(path: str, key: Node, knowledge: Node) -> Problem:
    gates = []
    for entry in (knowledge.items or [knowledge])[:5]:
        level = (scalars(entry.get("level") or entry.get("understanding")) or ["suspects"])[0]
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
        for name, (_, value) in (node.pairs or {}).items():
            yield from _understands(path, text, value, depth - 1, is_level or name in _LEVEL_KEYS)

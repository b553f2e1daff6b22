"""Other words for "not", "or" and "has played". The key that is spelt most like one may mean the opposite."""

import re

from settled_reach_cli.loading.checks.legacy_fixes import in_full
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.yaml.nodes import Pair

_FACTS = "facts: [{fact_id: FACT}]"
_NOT = frozenset(
    "not no non none nor neither never until till unless without except exclude excludes excluded excluding forbid "
    "forbids forbidden negate negated invert inverted absent missing lacks blocked blockers before max unknown".split()
)
_OR = frozenset("or either any anyof oneof one some alternatives".split())
_AND = frozenset("and all allof".split())
_PLAYED = frozenset("after heard said played line lines event events visited happened".split())
# On a line or an event, a key such as `max_plays` or `any_time` is more likely the game's own.
_ON_AN_ITEM = frozenset("not not_facts not_played until or either one_of none_of".split())


def right_form(pair: Pair, holder: SchemaNode, block: SchemaNode, is_in_block: bool) -> str | None:
    """Return how to write what an unknown key seems to mean, or None if it is no such word.

    `holder` is where it stands, and `block` is what `prerequisites` may hold.
    """
    name = pair[0].text or ""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    if "never" in holder.properties:
        return "Write `before:`, with the block that must have held first." if name in ("until", "unless") else None
    is_block = holder.properties.keys() == block.properties.keys()
    if is_block and "".join(words) in {key.replace("_", "") for key in block.properties} and "!" not in name:
        return None  # only its spelling is wrong
    if not is_in_block and not ("prerequisites" in holder.properties and name in _ON_AN_ITEM):
        return None
    if _NOT.intersection(words) or name.startswith("!") or name in ("unplayed", "unseen", "unheard"):
        cure = f"`unless: {{{_inner(words, block)}}}`. It is then closed while that block holds."
    elif _OR.intersection(words):
        cure = f"`any_of: [{{{_FACTS}}}, {{played: ID}}]`. One block of the list must then hold."
    elif is_block and _AND.intersection(words):
        return "All of a block's keys must hold already. Write them side by side, and several facts as one list."
    elif is_block and _PLAYED.intersection(words):
        cure = "`played: [ID]`, with the id of a line or an event."
    else:
        full = in_full(pair) if is_block else None
        return full and f"Write `{full}`."
    start = "Write" if is_block else "Under `prerequisites`, write"
    return f"{start} {cure}"


def _inner(words: list[str], block: SchemaNode) -> str:
    """Return an example of the gate that a word such as `not_played` is about."""
    if {*words} & {*_PLAYED - {"after"}, "unplayed", "unheard"}:
        return "played: [ID]"
    others = [key for key in block.properties if key not in ("facts", "unless", "any_of")]
    return next((f"{key}: ..." for key in others if key in "_".join(words)), _FACTS)

"""Keys that are unknown, misplaced or missing."""

import re
from collections.abc import Container

from settled_reach_cli.loading.checks.legacy_syntax import in_full
from settled_reach_cli.loading.schema.keys import ALL_KEYS, VARIABLES
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.yaml.nodes import Node, Pair, respelling
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Span
from settled_reach_cli.model.wording import listing, near_miss, nearest, respelt, shown

_EXTRA_KEYS_CURE = "If it is one of the game's own keys, add it to `extra_keys` in sr.yaml."
_GROUPS = ("prerequisites", "effects")
# Other words for "not", "or" and "has played". The key that is spelt most like one may mean the opposite.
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
_COUNTING = frozenset("counter counters count var vars flag flags increment decrement set add".split())
_DECLARING = "Declare it at the top of a file: `variables: [{id: NAME, range: [0, 3]}]`, or with `states`."
_ANSWERING = frozenset("reply_to in_reply_to responds_to response_to answers answer_to follows parent".split())
# Keys that writers bring from other tools, and how the same is said here.
_GUESSES = {
    frozenset("next goto go_to jump divert then leads_to reply replies response responses".split()): (
        "A line does not name what follows it. Give what follows `replies_to: ID`, with this line's id. An NPC's "
        "line replies to an option, and an option to an NPC's line."
    ),
    frozenset("choices choice options option branches".split()): (
        "Write each choice as a line of its own, with `speaker: player` and `replies_to: ID`, with this line's id."
    ),
    _ANSWERING: "Write `replies_to: ID`, with the id of the line that this answers.",
    _COUNTING: (
        f"Use a variable. {_DECLARING} Under `effects`, write `variables: [{{variable: NAME, add: 1}}]`, and under "
        "`prerequisites`, `variables: [{variable: NAME, at_least: 2}]`."
    ),
    frozenset("timer timeout delay wait minutes elapsed".split()): (
        "Under `prerequisites`, write `since: {played: ID, at_least: 20}`, in minutes. An event with "
        "`automatic: true` then happens by itself. To space out repeats, write `cooldown: 5` beside `id`."
    ),
    frozenset("if when condition conditions requires".split()): (
        "Conditions stand directly under `prerequisites`, as in `prerequisites: {played: ID}` or "
        "`prerequisites: {variables: [{variable: NAME, is: VALUE}]}`."
    ),
}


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
    if problem.subject in _ANSWERING:
        return "replies_to"
    if "variable" in schema_node.properties and problem.subject not in ALL_KEYS:
        return "variable"
    return _group_of(problem.subject, schema_node) or re.sub(r"^\W+|\W.*", "", problem.subject)


def _group_of(key: str, schema_node: SchemaNode) -> str:
    """Return the key beside this one under which it could stand."""
    groups = sorted(schema_node.properties, key=lambda name: name not in _GROUPS)
    return next((name for name in groups if key in schema_node.properties[name].properties), "")


def where_it_belongs(key: str, schema_node: SchemaNode, line: SchemaNode | None) -> str:
    if key in schema_node.properties:
        return "Only dialogue takes it, and a line with a `trigger` is a monologue. Remove one of the two."
    if key == VARIABLES and "effects" in schema_node.properties:
        return "It belongs under `prerequisites:` to test a variable, or under `effects:` to change one."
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


def guessed_section(name: str) -> str:
    """Return how to write what an unknown key at the top of a file seems to mean, if anything."""
    return f"Use a variable. {_DECLARING} {_EXTRA_KEYS_CURE}" if name in _COUNTING else ""


def guessed_form(name: str, holder: SchemaNode, present: Container[str]) -> str | None:
    """Return how to write what a key from another tool means, or None if it is no such key."""
    keys = holder.properties
    if near_miss(name, [each for each in keys if each not in present]):
        return None
    if "variable" in keys and "variable" not in present and name not in ("id", "name", "var", "key"):
        return f"Write it like `{{variable: {name}, {'set' if 'set' in keys else 'is'}: ...}}`."
    if "prerequisites" not in keys and not (VARIABLES in keys and keys[VARIABLES].properties):
        return None  # it is not an item, a block or effects
    cure = next((cure for names, cure in _GUESSES.items() if name in names), None)
    return cure and (cure if name in ALL_KEYS else f"{cure} {_EXTRA_KEYS_CURE}")


def right_form(pair: Pair, holder: SchemaNode, block: SchemaNode, is_in_block: bool) -> str | None:
    """Return how to write what an unknown key seems to mean, or None if it is no such word.

    `holder` is where it stands, and `block` is what `prerequisites` may hold.
    """
    name = pair[0].text or ""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    if "never" in holder.properties:
        return "Write `before:`, with the block that must have held first." if name == "unless" else None
    if "at_least" in holder.properties:  # here `max` and `before` are bounds
        return "To say `not`, put the whole test under `unless`." if "not" in words else None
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

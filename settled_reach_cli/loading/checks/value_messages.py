"""Values of the wrong kind, or outside a closed list."""

import re
from typing import Any, NamedTuple

from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.yaml.nodes import Node, replacing, respelling
from settled_reach_cli.model.problems import Fix
from settled_reach_cli.model.wording import character_name, listing, near_miss, nearest, respelt, shown, unseen_in

_CURLY = "“”‘’"
_NAME = re.compile(r"\w(?:[\w .:-]*\w)?")
_TYPES = {
    "string": "a single value",
    "object": "a set of `key: value` pairs",
    "array": "a list",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}
_BOOLEANS = dict.fromkeys(("yes", "on", "y", "true"), "true") | dict.fromkeys(("no", "off", "n", "false"), "false")
_ENGINE_SITUATIONS = ("first_meeting", "repeated_visit")  # the engine raises these; no line may name them


class Value(NamedTuple):
    text: str  # the whole file's
    node: Node
    data: Any
    key: str
    schema_node: SchemaNode
    in_list: bool


class Advice(NamedTuple):
    message: str
    cure: str
    fix: Fix | None = None
    subject: str = ""


def is_empty(data: Any) -> bool:
    return data is None or data in ([], {}) or (isinstance(data, str) and not data.strip())


def advise(value: Value, keyword: str, wanted: Any) -> Advice:
    """Return what to tell the writer. `keyword` and `wanted` are the rule of the schema that the value breaks."""
    key, about = value.key, value.schema_node.description
    if is_empty(value.data):
        return Advice(f"{_subject(value)} has nothing in it.", f"Give it a value, or delete it. {about}".strip())
    if isinstance(value.data, str) and keyword in ("enum", "not"):
        choices = wanted if keyword == "enum" else []
        return _invisible(value) or _several(value, choices) or _curly(value) or _not_a_choice(value, choices)
    if keyword == "enum":
        return Advice(f"`{key}` takes one of {listing(wanted, 'or')}.", "Write just the word, without brackets.")
    if keyword == "type":
        return _wrong_type(value, wanted if isinstance(wanted, str) else wanted[0])
    if keyword == "const":
        cure = f"Delete it. To close a line once they have been seen, put the gate under `unless`, with `{key}: true`."
        return Advice(f"`{key}: false` would do nothing.", cure)
    if keyword == "not":
        cure = "Add a condition that sr reads, or delete it."
        return Advice(f"{_subject(value)} holds only the game's own keys, so it asks for nothing.", cure)
    bound = "at least" if keyword.startswith("min") else "at most"
    must = f"hold {bound} {wanted} items" if keyword.endswith("Items") else f"be {bound} {wanted}"
    return Advice(f"`{key}` must {must}.", f"Change it. {about}".strip())


def _subject(value: Value) -> str:
    return f"An item of `{value.key}`" if value.in_list else f"`{value.key}`"


def _description_of(value: Value) -> str:
    if isinstance(value.data, list):
        return _TYPES["array"]
    return _TYPES["object"] if isinstance(value.data, dict) else shown(value.node.text)


def _wrong_type(value: Value, wanted: str) -> Advice:
    data, node, schema_node = value.data, value.node, value.schema_node
    message = f"{_subject(value)} needs {_TYPES[wanted]} here, not {_description_of(value)}."
    word = (node.text or "").strip().lower()
    if wanted == "boolean" and word in _BOOLEANS:
        return Advice(message, f"Write `{_BOOLEANS[word]}`.", replacing(node, _BOOLEANS[word], True))
    if wanted in ("integer", "number") and node.style and re.fullmatch(r"-?[0-9]{1,18}", word):
        return Advice(message, f"Write {word} without quotes.", replacing(node, word, True))
    if wanted == "object" and schema_node.properties:
        cure = f"Write it like `{_example(schema_node, value.key, data)}`, with a space after each colon."
    elif wanted == "array":
        cure = "Start each item with `- `, or write them as [one, two]."
    elif wanted == "string" and isinstance(data, list):
        cure = "Remove the inner brackets." if value.in_list else "Write one value, without brackets."
    else:
        cure = schema_node.description or "Change the value."
    return Advice(message, cure)


def _example(schema_node: SchemaNode, key: str, data: Any) -> str:
    first = data[0] if isinstance(data, list) else data
    fact = first if isinstance(first, str) and re.fullmatch(r"\w+\.\w{1,60}", first) else "..."
    if (
        "fact_id" in schema_node.properties
        and "npc" not in schema_node.properties
        and "from" not in schema_node.properties
    ):
        return f"{{fact_id: {fact}}}"
    if "entity_attributes" in schema_node.properties and "facts" in schema_node.properties:
        if key != "prerequisites" and isinstance(first, str) and re.fullmatch(r"[\w-]{1,60}", first):
            return f"{{played: {first}}}"
        return f"{{facts: [{{fact_id: {fact}}}]}}"
    return "{" + ", ".join(f"{each}: ..." for each in list(schema_node.properties)[:2]) + "}"


def _tidied(word: str, schema_node: SchemaNode) -> str:
    bare = word.strip(_CURLY + " ")
    return respelt(bare, schema_node.choices) or bare


def _is_name(word: str) -> bool:
    return bool(_NAME.fullmatch(word)) and ": " not in word


def _invisible(value: Value) -> Advice | None:
    hidden = unseen_in(value.data)
    if not hidden:
        return None
    clean = "".join(char for char in value.data.replace("\xa0", " ") if not unseen_in(char)).strip()
    fix = respelling(value.text, value.node, clean, False) if _is_name(clean) else None
    what = "a line break" if hidden == "\n" else f"an invisible {character_name(hidden)}"
    return Advice(f"{shown(value.data)} holds {what}.", f"Retype it as {shown(clean)}.", fix)


def _several(value: Value, choices: list[str]) -> Advice | None:
    data, key = value.data, value.key
    separator = r"," if "," in data else r"[ ;/|+]+"
    parts = [_tidied(part, value.schema_node) for part in re.split(separator, data) if part.strip()]
    if "," not in data and (len(parts) < 2 or not set(parts) <= set(choices)):
        return None
    if not value.schema_node.takes_list:
        return Advice(f"`{key}` takes one name, with no comma: not {shown(data)}.", "Keep one, and remove the rest.")
    message = f"YAML reads {shown(data)} as one value, not as a list."
    joined = f"[{', '.join(parts)}]"
    if value.in_list:
        return Advice(message, f"Make each an item of its own, as in `{key}: {joined[:200]}`.")
    fix = replacing(value.node, joined, "," in data) if parts and all(map(_is_name, parts)) else None
    return Advice(message, f"Write `{key}: {joined[:200]}`.", fix)


def _curly(value: Value) -> Advice | None:
    if "“" not in value.data and "”" not in value.data and value.data[0] not in _CURLY:
        return None
    bare = _tidied(value.data, value.schema_node)
    message = f"{shown(value.data)} is in curly quotes, which YAML reads as part of the name."
    fix = respelling(value.text, value.node, bare, True) if _is_name(bare) else None
    return Advice(message, f"Write {shown(bare)}." if fix else "Remove them.", fix)


def _not_a_choice(value: Value, choices: list[str]) -> Advice:
    word = value.data
    if same := respelt(word, choices):
        fix = respelling(value.text, value.node, same, safe=word[0] not in "!~-")  # those may have meant `not`
        return Advice(f"The game reads `{same}`, not {shown(word)}.", f"Write `{same}`.", fix, word)
    best = near_miss(word, choices) or next(iter(nearest(word, choices, cutoff=80)), None)
    cure = f"Did you mean `{best}`?" if best else f"Use {listing(choices, 'or')}."
    if value.key.startswith("situation") and (word in _ENGINE_SITUATIONS or not best):
        best = None
        cure = f"Use {listing(choices, 'or')}. If the game has it, add it to `vocabulary: situations` in sr.yaml."
    fix = respelling(value.text, value.node, best, False) if best else None
    return Advice(f"{shown(word)} is not a value that `{value.key}` takes.", cure, fix, word)

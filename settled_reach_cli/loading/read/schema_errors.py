"""Schema faults in a writer's words: one problem for each mistake, however many rules of the schema it breaks."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from settled_reach_cli.loading.read.legacy_syntax import in_full
from settled_reach_cli.loading.schema import ALL_KEYS, SECTIONS, VARIABLES, Fault, SchemaNode, Validator
from settled_reach_cli.loading.yaml.edits import replacing, respelling
from settled_reach_cli.loading.yaml.nodes import Node, Pair, Tree, find
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import Fix, Problem
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.wording import character_name, listing, near_miss, nearest, respelt, shown, unseen_in

MOST_EXPLAINED = 1000  # faults in one file: explaining is slow, and nobody reads more at one sitting
_MOST_FAULTS = 200  # of one item

_BLOCK_KEYS = frozenset({"prerequisites", "before", "after", "can_always", "never", "until"})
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


class Explainer:
    def __init__(self, path: str, text: str, tree: Tree, validator: Validator) -> None:
        self.path, self.text, self.tree, self.validator = path, text, tree, validator
        self.unexplained: set[Pointer] = set()  # the faulty items that came after too many others
        self._count = 0
        self._merged_steps: set[Pointer] = set()  # steps that hold a key of another step
        self._meant: dict[Pointer, set[str]] = {}  # for each mapping, the keys that its unknown keys stand for

    @property
    def is_spent(self) -> bool:
        return self._count >= MOST_EXPLAINED

    def errors_in_key(self, key: str, value: Any, document: Pointer) -> list[Problem]:
        """Return the schema errors in one top-level key, such as `role`."""
        data = {key: value}
        return [] if self.validator.fits(data) else self._explain(data, document, wrapping=0)

    def errors_in_item(self, section: str, item: Any, at: Pointer) -> list[Problem]:
        """Return the schema errors in one item of a list, such as one of `lines`."""
        data = {section: [item]}
        if self.validator.fits(data):
            return []
        if not self.is_spent:
            return self._explain(data, at, wrapping=2)
        self.unexplained.add(at)
        message = f"This item has a fault too. After {MOST_EXPLAINED:,} in one file, the rest are not listed."
        advice = Advice(message, "Mend those above, and run lint again.")
        return [self._problem(find(self.tree, at)[0], advice)] if len(self.unexplained) == 1 else []

    def _explain(self, data: dict[str, Any], base: Pointer, wrapping: int) -> list[Problem]:
        """Return the errors in `data`, whose outer `wrapping` levels only wrap the value that stands at `base`."""
        found: dict[tuple[Any, str], Problem] = {}
        for fault in sorted(self.validator.faults(data), key=_causes_first)[:_MOST_FAULTS]:
            for problem in self._problems(fault, base + fault.path[wrapping:]):
                found.setdefault((problem.place, problem.subject if fault.keyword == "required" else ""), problem)
        self._count += len(found)
        return list(found.values())

    def _problems(self, fault: Fault, pointer: Pointer) -> Iterator[Problem]:
        if pointer[:3] in self._merged_steps:
            return  # two steps run together each object to all of the other
        node, _ = find(self.tree, pointer)
        schema_node = self.validator.root.at(fault.path) or SchemaNode()
        name = next(step for step in reversed(fault.path) if isinstance(step, str))
        if fault.keyword == "additionalProperties":
            yield from self._unknown_keys(fault, pointer, node, schema_node)
        elif fault.keyword == "required":
            is_entry = name in SECTIONS and len(fault.path) == 2
            holder = name.removesuffix("s").replace("npc", "NPC") if is_entry else f"`{name}` entry"
            for missing in self._missing_keys(fault, pointer, node):
                yield self._problem(node, _missing_key(missing, schema_node, holder))
        elif fault.keyword == "anyOf":
            if pointer not in self._meant:
                yield self._problem(node, _says_nothing(name, fault.wanted))
        elif fault.keyword == "not" and name == VARIABLES and isinstance(fault.value, dict):
            cure = "Keep one. To do both, write two changes: they apply in order."
            yield self._problem(node, Advice("This change has both `add` and `set`.", cure))
        elif fault.is_key:
            key = (node.pairs or {})[fault.value][0]
            if fault.keyword == "enum":
                yield from self._stray_in_step(fault, pointer, node, key)
            else:
                yield self._problem(key, _advice(Value(self.text, key, fault.value, name, SchemaNode(), False), fault))
        elif not (_is_empty(fault.value) and pointer[-1] in self._meant.get(pointer[:-1], ())):
            node = node if node.end > node.start else find(self.tree, pointer, on_key=True)[0]
            value = Value(self.text, node, fault.value, name, schema_node, isinstance(pointer[-1], int))
            yield self._problem(node, _advice(value, fault))

    def _unknown_keys(self, fault: Fault, pointer: Pointer, node: Node, schema_node: SchemaNode) -> Iterator[Problem]:
        pairs, allowed = node.pairs or {}, list(fault.rule["properties"])
        line = self.validator.root.properties["lines"] if "lines" in fault.path else None
        block = self.validator.root.at(("lines", "prerequisites"))
        is_in_block = not _BLOCK_KEYS.isdisjoint(fault.path)
        unknown = [name for name in pairs if name not in allowed][:MOST_EXPLAINED]
        if schema_node is line and "trigger" not in pairs and any(near_miss(name, ["trigger"]) for name in unknown):
            allowed = list(schema_node.properties)  # it was judged as dialogue only because `trigger` is misspelt
        for name in (name for name in unknown if name not in allowed):
            where = _where_it_belongs(name, schema_node, line)
            problem = unknown_key(self.path, self.text, pairs[name][0], allowed, pairs, where)
            gate = _right_form(pairs[name], schema_node, block, is_in_block) if block else None
            if cure := gate or _guessed_form(name, schema_node, pairs):
                problem = problem._replace(help=cure, fix=None)
            self._meant.setdefault(pointer, set()).add(_stands_for(problem, schema_node))
            yield problem

    def _missing_keys(self, fault: Fault, pointer: Pointer, node: Node) -> list[str]:
        """Return the required keys that are absent, and that no unknown key accounts for."""
        meant = self._meant.get(pointer, set())
        if "replies_to" in meant:
            meant = meant | {"access", "situation"}
        return [] if "trigger" in meant else [key for key in fault.wanted if not node.get(key) and key not in meant]

    def _stray_in_step(self, fault: Fault, pointer: Pointer, step: Node, key: Node) -> Iterator[Problem]:
        verb, *others = fault.wanted
        if pointer not in self._meant and key.start > step.start:
            self._merged_steps.add(pointer)
            cure = f"`{verb}` takes {listing(others) or 'nothing else'}. If this is the next step, put a `-` before it."
            if key.text in self.validator.root.properties["steps"].properties[verb].properties:
                cure = f"If it is a part of `{verb}`, indent it further. If it is the next step, put a `-` before it."
            yield self._problem(key, Advice(f"{shown(key.text)} does not go with `{verb}`.", cure))

    def _problem(self, node: Node, advice: Advice) -> Problem:
        place = (node.get("id") or node).span(self.path)
        return Problem("schema", place, advice.message, advice.cure, fix=advice.fix, subject=advice.subject)


def _says_nothing(name: str, choices: Any) -> Advice:
    """`choices` is the schema's list of the keys of which a mapping under `name` needs one."""
    keys = [each["required"][0] for each in choices]
    if name == "steps":
        return Advice("This step does not say what happens.", f"Start it with {listing(keys, 'or')}.")
    cure = f"Add {listing(map(shown, keys), 'or')}."
    if name == "since":
        return Advice("This `since` does not say how long ago.", f"{cure} For any time at all, use `played` instead.")
    return Advice("This names a variable, and says nothing about it.", cure)


def _causes_first(fault: Fault) -> tuple[int, bool, bool]:
    """Return a sort key that puts wrong keys first, since they explain the faults beside and below them."""
    return len(fault.path), fault.keyword != "additionalProperties", not fault.is_key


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
    message = f"{shown(name)} is not a key here, so {'sr' if path == CONFIG_FILE else 'the game'} would ignore it."
    fix = respelling(text, key, best, safe=respelt(name, [best]) is not None) if best else None
    return Problem("unknown-key", key.span(path), message, cure, fix=fix, subject=name)


def _stands_for(problem: Problem, schema_node: SchemaNode) -> str:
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


def _where_it_belongs(key: str, schema_node: SchemaNode, line: SchemaNode | None) -> str:
    if key in schema_node.properties:
        return "Only dialogue takes it, and a line with a `trigger` is a monologue. Remove one of the two."
    if key == VARIABLES and "effects" in schema_node.properties:
        return "It belongs under `prerequisites:` to test a variable, or under `effects:` to change one."
    if group := _group_of(key, schema_node):
        return f"It belongs under `{group}:`. Indent it there."
    if line and "id" not in schema_node.properties and key in line.properties:
        return "It belongs to the line itself. Line it up with `id:`."
    return ""


def _missing_key(key: str, schema_node: SchemaNode, holder: str) -> Advice:
    example = {"access": "[public]", "situation": "[routine]"}.get(key, "...")
    cure = f"Add `{key}: {example}`. {schema_node.properties[key].description}"
    if example != "...":
        cure += " If this is a thought, give it a `trigger` instead."
    return Advice(f"This {holder} has no `{key}`.", cure, subject=key)


def guessed_section(name: str) -> str:
    """Return how to write what an unknown key at the top of a file seems to mean, if anything."""
    return f"Use a variable. {_DECLARING} {_EXTRA_KEYS_CURE}" if name in _COUNTING else ""


def _guessed_form(name: str, holder: SchemaNode, present: Container[str]) -> str | None:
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


def _right_form(pair: Pair, holder: SchemaNode, block: SchemaNode, is_in_block: bool) -> str | None:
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


def _is_empty(data: Any) -> bool:
    return data is None or data in ([], {}) or (isinstance(data, str) and not data.strip())


def _advice(value: Value, fault: Fault) -> Advice:
    """Return what to tell the writer about a value of the wrong kind, or outside a closed list."""
    key, about, keyword, wanted = value.key, value.schema_node.description, fault.keyword, fault.wanted
    if _is_empty(value.data):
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
        message = f"{_subject(value)} needs {_TYPES[wanted]} here, and the quotes make `{word}` text."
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
    keys = schema_node.properties
    if "fact_id" in keys and "npc" not in keys and "from" not in keys:
        return f"{{fact_id: {fact}}}"
    if "entity_attributes" in keys and "facts" in keys:
        if key != "prerequisites" and isinstance(first, str) and re.fullmatch(r"[\w-]{1,60}", first):
            return f"{{played: {first}}}"
        return f"{{facts: [{{fact_id: {fact}}}]}}"
    return "{" + ", ".join(f"{each}: ..." for each in list(keys)[:2]) + "}"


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

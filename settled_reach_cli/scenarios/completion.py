"""What may be typed next in a step."""

from collections.abc import Iterable, Sequence

from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.engine.state import State
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.schema.validator import content_validator
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.scenarios.offers import (
    confrontable,
    events_on_offer,
    options_on_offer,
    places,
    present,
    topics_for,
)
from settled_reach_cli.scenarios.prompt_syntax import VERBS, schema_of
from settled_reach_cli.scenarios.steps import OPEN_KINDS, values_in_use

_NEED_PRESENCE = ("talk", "ask", "observe", "tell", "converse")


def next_words(state: State, before: Sequence[str]) -> dict[str, str]:
    """Return what may be typed after these words of a step, each with a hint."""
    name, *rest = before
    if name in ("set", "expect"):
        return _next_nested(state, schema_of(state.project, name), rest)
    verb = VERBS[name]
    if len(rest) > 1 and rest[-1] in verb.keys:
        return _names(state, rest[-1], before)
    found = {}
    if name == "tell" and rest and rest[-1] in state.project.facts:
        return dict.fromkeys(verb.flags, "")
    if len(rest) < len(verb.slots):
        found = _names(state, verb.slots[len(rest)], before)
    if len(rest) >= len(verb.slots) - verb.optional and name != "tell":
        found |= {word: "" for word in (*verb.keys, *verb.flags) if word not in rest}
    return found


def _next_nested(state: State, schema_node: SchemaNode, words: list[str]) -> dict[str, str]:
    variables = state.project.variables
    match words:
        case ["variables"]:
            return {each.id: each.description for each in variables.values()}
        case ["variables", name] if name in variables and not variables[name].numbers:
            return _without_hints(map(str, variables[name].values))
    for word in words:
        if not schema_node.takes_list:
            if (inner := schema_node.child(word)) is None:
                return {}
            schema_node = inner
    if schema_node.properties:
        return {key: inner.description for key, inner in schema_node.properties.items()}
    if words[:1] == ["situations"]:
        return {each: "" for each in schema_node.choices if each not in DERIVED}
    kind = "location" if words == ["location"] else schema_node.key_kind or schema_node.kind
    if kind:
        return _names(state, kind, [])
    return _without_hints(("true", "false") if "boolean" in schema_node.types else schema_node.choices)


def _without_hints(names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, "")


def _names(state: State, kind: str, before: Sequence[str]) -> dict[str, str]:
    project = state.project
    verb, first = [*before, "", ""][:2]
    people = present(state) if verb in _NEED_PRESENCE and kind != "about" else list(project.npcs.values())
    if verb == "confront" and kind == "npc":
        people = confrontable(state)
    npcs = {npc.short: npc.name for npc in people if kind != "about" or state.has_heard_of(npc.id)}
    match kind:
        case "npc" | "about":
            return npcs
        case "teller":
            return npcs | {PLAYER: f"the {state.character}"}
        case "teller_or_fact":
            held = _names(state, "fact", before).items()
            return _names(state, "teller", before) | {fact: hint for fact, hint in held if state.fact_level(fact)}
        case "fact":
            return {fact.id: fact.description for fact in project.facts.values()}
        case "topic":
            return _without_hints(topics_for(state, first))
        case "option":
            return {line.id: line.text for line in options_on_offer(state)}
        case "event":
            return {event.id: event.description for event in events_on_offer(state)}
        case "say" if verb == "trigger":
            return {line.id: line.text for line in project.thoughts_on(first)}
        case "say" if verb == "choose" and state.encounter:
            numbered = {str(number): line.id for number, line in enumerate(options_on_offer(state), 1)}
            replies = project.replies_of(project.npcs[state.encounter.npc], numbered.get(first, first))
            return {line.id: line.text for line in replies}
        case "say" if first in project.npc_ids:
            pool = project.dialogue_of(project.npc(first))
            return {line.id: line.text for line in pool if not (line.when.by_player or line.when.is_reply)}
        case "line":
            return {line.id: line.text for line in project.lines}
        case "item":
            return {event.id: event.description for event in project.events.values()} | _names(state, "line", before)
        case _ if kind in OPEN_KINDS:
            return _without_hints(values_in_use(project, kind))
        case "level" | "cause":
            return _without_hints(content_validator(project.config).definitions[kind]["enum"])
        case "location":
            return _without_hints(places(project))
    return _without_hints(project.triangles if kind == "triangle" else ())

"""Steps as they are typed at the prompt, `ask bo about ada` rather than YAML, and what may be typed next."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.engine.state import State
from settled_reach_cli.loading.schema import SchemaNode, content_validator
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.model.wording import shown
from settled_reach_cli.scenarios.offers import (
    confrontable,
    events_on_offer,
    options_on_offer,
    places,
    present,
    topics_for,
)
from settled_reach_cli.scenarios.steps import OPEN_KINDS, Step, checked_step, short_name, step_from_yaml, values_in_use


class Verb(NamedTuple):
    usage: str
    meaning: str
    slots: tuple[str, ...] = ()  # the kind of each word that follows it
    optional: int = 0  # how many of the last slots may be left out
    keys: tuple[str, ...] = ()  # each takes one word
    flags: tuple[str, ...] = ()


VERBS = {
    "talk": Verb("NPC [say LINE]", "Open an encounter.", ("npc",), 0, ("say", "topic")),
    "ask": Verb(
        "NPC [TOPIC] [about NPC]",
        "Follow up. With no topic, they may volunteer something.",
        ("npc", "topic"),
        1,
        ("about", "topic", "say", "volunteers"),
    ),
    "choose": Verb("OPTION [say LINE]", "Say an option. Its number alone will do.", ("option",), 0, ("say",)),
    "confront": Verb("NPC [about NPC]", "Needs grounds: a secret, a lie or a triangle.", ("npc",), 0, ("about", "say")),
    "walk_away": Verb("[NPC]", "Leave in the middle of an encounter.", ("npc",), 1),
    "leave": Verb("[NPC]", "End an encounter politely.", ("npc",), 1),
    "enter": Verb("PLACE", "Move, and see what comes to mind.", ("location",)),
    "go": Verb("PLACE", "Move. It raises no trigger.", ("location",)),
    "observe": Verb("NPC", "Watch someone.", ("npc",)),
    "event": Verb("EVENT", "See, find or work something out.", ("event",)),
    "trigger": Verb("TRIGGER [NPC]", "Prompt a thought.", ("trigger", "npc"), 1, ("say",)),
    "tell": Verb(
        "[FROM] TO FACT [lie]",
        "Pass a fact on. Takes overheard or seen.",
        ("teller", "teller_or_fact", "fact"),
        1,
        (),
        ("lie", "overheard", "seen"),
    ),
    "converse": Verb(
        "NPC NPC", "They gossip. Takes overheard or seen.", ("npc", "npc"), 0, ("shares",), ("overheard", "seen")
    ),
    "pressure": Verb("TRIANGLE CAUSE", "The cause is observed or external.", ("triangle", "cause")),
    "learn": Verb("FACT [LEVEL]", "Observe any fact, as game code would grant it.", ("fact", "level"), 1),
    "wait": Verb("[MINUTES]", "Let time pass. Knowledge fades.", ("minutes",), 1),
    "idle": Verb("[MINUTES]", "Wait, and see what comes to mind.", ("minutes",), 1),
    "set": Verb("KEY ... VALUE", "Change the world: set phase night, set variables NAME 2."),
    "expect": Verb("KEY ... VALUE", "Check, and record the check: expect mood NPC warm."),
}
_NEED_PRESENCE = ("talk", "ask", "observe", "tell", "converse")
_YAML = re.compile(r"(?:- +)?(\{.*|\w+:(?:\s.*)?)")
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_NUMBER = re.compile(r"-?[0-9]{1,15}")


def words_of(text: str) -> list[str]:
    """Return the words. Double quotes hold a name that has a space in it."""
    return [quoted or plain for quoted, plain in _WORD.findall(text)]


def is_step(text: str) -> bool:
    first = text.split()[0]
    return first.lower() in VERBS or bool(_YAML.fullmatch(text) or _NUMBER.fullmatch(first))


def typed_step(state: State, text: str) -> Step:
    """Return the step. Raises SrError, with the way to type it, unless it fits the schema."""
    if written := _YAML.fullmatch(text):
        return step_from_yaml(state.project, written[1])
    words = words_of(text)
    verb, *rest = ["choose", *words] if _NUMBER.fullmatch(words[0]) else [words[0].lower(), *words[1:]]
    if verb in ("set", "expect"):
        return checked_step(state.project, {verb: _nested(_schema_of(state.project, verb), rest, [verb])})
    return checked_step(state.project, _step(state, verb, *_split_arguments(verb, rest)))


def _misuse(verb: str, message: str) -> SrError:
    return SrError(message, f"Type it as `{verb} {VERBS[verb].usage}`.")


def _split_arguments(name: str, words: list[str]) -> tuple[list[str], dict[str, Any]]:
    """Return the words that fill the verb's slots, and its keys and flags."""
    verb, rest = VERBS[name], iter(words)
    slots: list[str] = []
    more: dict[str, Any] = {}
    for word in rest:
        if slots and word in verb.keys:
            if (value := next(rest, None)) is None:
                raise _misuse(name, f"Something must follow `{word}`.")
            more[word] = [*more.get(word, ()), value] if word in ("topic", "shares") else value
        elif slots and word in verb.flags:
            more[word] = True
        else:
            slots.append(word)
    if len(slots) > len(verb.slots):
        raise _misuse(name, f"`{name}` has no place for {shown(slots[len(verb.slots)])}.")
    if len(slots) < len(verb.slots) - verb.optional:
        raise _misuse(name, f"`{name}` needs more than that.")
    return slots, more


def _step(state: State, verb: str, slots: list[str], more: dict[str, Any]) -> dict[str, Any]:
    match verb, slots:
        case "ask", [npc, topic]:
            return {verb: npc, **more, "topic": [topic, *more.get("topic", ())]}
        case "ask", [npc] if more.get("about") in topics_for(state, npc) and more["about"] not in state.project.npc_ids:
            return {verb: npc, "topic": [more.pop("about"), *more.pop("topic", ())], **more}
        case "choose", [number] if _NUMBER.fullmatch(number):
            offered = _numbered_options(state)
            if number not in offered:
                raise SrError(f"There is no option {number} on offer.", "`look` shows what is.")
            return {verb: offered[number], **more}
        case "walk_away" | "leave", []:
            if state.encounter is None:
                raise SrError(
                    f"No encounter is open, so there is nobody to {'leave' if verb == 'leave' else 'walk away from'}.",
                    "`talk` opens one.",
                )
            return {verb: short_name(state.project, state.encounter.npc)}
        case "go", [place]:
            return {"set": {"location": pick("place", place, {each: each for each in places(state.project)})}}
        case "trigger", [trigger, npc]:
            return {verb: trigger, "npc": npc, **more}
        case "tell", [*teller, listener, fact]:
            return {verb: {"from": teller[0] if teller else PLAYER, "to": listener, "fact_id": fact, **more}}
        case "converse", _:
            return {verb: slots, **more}
        case "pressure", [triangle, cause]:
            return {verb: {"triangle": triangle, "cause": cause}}
        case "learn", _:
            return {verb: dict(zip(("fact_id", "confidence"), slots, strict=False))}
        case "wait" | "idle", _:
            return {verb: _scalar(slots[0]) if slots else 1}
    return {verb: slots[0], **more}


def _numbered_options(state: State) -> dict[str, str]:
    return {str(number): line.id for number, line in enumerate(options_on_offer(state), 1)}


def _scalar(word: str) -> object:
    return int(word) if _NUMBER.fullmatch(word) else {"true": True, "false": False}.get(word, word)


def _schema_of(project: Project, verb: str) -> SchemaNode:
    return content_validator(project.config).root.properties["steps"].properties[verb]


def _nested(schema_node: SchemaNode, words: list[str], before: list[str]) -> Any:
    """Return {mood: {ada: warm}} for `mood ada warm`. The schema says how deep the keys go."""
    if not (schema_node.properties or schema_node.values):
        if schema_node.takes_list and (words or before[0] == "set"):
            return words
        if len(words) == 1:
            return words[0] if schema_node.is_text else _scalar(words[0])
    elif words:
        inner = schema_node.values or pick(f"`{before[0]}` key", words[0], schema_node.properties)
        return {words[0]: _nested(inner, words[1:], [*before, words[0]])}
    wanted = "one word" if words else "something more"
    raise SrError(f"{shown(' '.join(before))} needs {wanted} after it.", "Tab shows what can come next.")


def next_words(state: State, before: Sequence[str]) -> dict[str, str]:
    """Return what may be typed after these words of a step, each with a hint."""
    name, *rest = before
    if name in ("set", "expect"):
        return _next_nested(state, _schema_of(state.project, name), rest)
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
            replies = project.replies_of(project.npcs[state.encounter.npc], _numbered_options(state).get(first, first))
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

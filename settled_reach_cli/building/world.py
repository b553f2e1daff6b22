"""world.json: what the content takes for granted that game code does."""

from collections.abc import Iterable, Mapping
from typing import Any

from settled_reach_cli.model.content import NO_EFFECTS, Character, Event, Line, Npc
from settled_reach_cli.model.features import FEATURES, FRESH_FIRST
from settled_reach_cli.model.gates import as_prerequisites
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import StoryVariable

FORMAT = 1


def world(project: Project, lines: Iterable[Line], is_draft: bool) -> dict[str, Any]:
    return {
        "format": FORMAT,
        **({"draft": True} if is_draft else {}),
        "reads": [name for name in FEATURES if name in project.config.game.reads - {FRESH_FIRST}],  # the lines' keys
        "base_weight": project.config.assumed.base_weight,
        "npcs": {npc.id: _npc(npc) for npc in project.npcs.values()},
        "characters": {each.id: _character(each) for each in project.characters.values()},
        "triangles": {
            each.id: {"members": each.members, "facts": each.facts, "threshold": each.threshold}
            for each in project.triangles.values()
        },
        **_where_set(variables={each.id: _variable(each) for each in project.variables.values()}),
        "events": {event.id: _event(event) for event in project.events.values()},
        "lines": {line.id: _results(line) for line in lines if line.grants or line.effects != NO_EFFECTS},
    }


def in_words(values: Mapping[str, object]) -> dict[str, str]:
    """Return the levels or relationships by name, sorted by key."""
    return {key: str(values[key]) for key in sorted(values)}


def _where_set(**values: object) -> dict[str, object]:
    """A story that does without a key gives a game that has never heard of it nothing to refuse."""
    return {key: value for key, value in values.items() if value}


def _variable(variable: StoryVariable) -> dict[str, Any]:
    numbers = variable.numbers
    return {
        "description": variable.description,
        **({"range": [numbers[0], numbers[-1]]} if numbers else {"states": variable.values}),
        "start": variable.start,
        "external": variable.external,
    }


def _npc(npc: Npc) -> dict[str, Any]:
    return {
        "name": npc.name,
        "role": npc.role or None,
        "locations": npc.locations,
        "tier": npc.tier,
        "tolerance": npc.tolerance,
        "gossip": npc.gossip,
        "secrets": npc.secrets,
        "knows": in_words(npc.knows),
        "relationships": in_words(npc.relationships),
        **_where_set(prerequisites=as_prerequisites(npc.gates)),
    }


def _character(character: Character) -> dict[str, Any]:
    return {
        "knows": in_words(character.knows),
        "relationships": in_words(character.relationships),
        "interactions": dict(sorted(character.interactions.items())),
    }


def _event(event: Event) -> dict[str, Any]:
    return {
        "description": event.description,
        "source": event.source,
        "characters": event.characters,
        "trigger": event.trigger,
        "prerequisites": as_prerequisites(event.gates),
        **_where_set(location=event.location, automatic=event.automatic, cooldown=event.cooldown),
        **_results(event),
    }


def _results(item: Line | Event) -> dict[str, Any]:
    effects = item.effects
    kinds = {
        "relationship": [{"target": npc, "state": str(state)} for npc, state in effects.relationships],
        "mood": [{"target": npc, "mood": mood} for npc, mood in effects.moods],
        "entity_attributes": [{"entity": npc, "key": key, "value": value} for npc, key, value in effects.attributes],
        "entities": [{"entity": npc, "confidence": str(level)} for npc, level in effects.entities],
        "pressure": [{"triangle": triangle, "cause": cause} for triangle, cause in effects.pressure],
        "variables": [change.as_written() for change in effects.variables],
    }
    return {
        "grants": [{"fact_id": fact, "confidence": str(level)} for fact, level in item.grants],
        "effects": _where_set(**kinds),
    }

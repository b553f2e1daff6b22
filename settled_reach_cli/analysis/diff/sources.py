"""Needed facts whose last source has gone. Proofs take it that the game grants such a fact, so no line dies of it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.model.content import Fact
from settled_reach_cli.model.gates import Block
from settled_reach_cli.model.project import Project
from settled_reach_cli.solver.translation.outcome import tellers_by_fact


class LostSource(NamedTuple):
    fact: Fact
    came_from: list[str]  # ids of lines, events, characters and NPCs
    needed_by: list[str]  # ids of lines, events and promises


def lost_sources(old: Project, new: Project) -> list[LostSource]:
    had, has = _sources(old), _sources(new)
    lost = [fact for name, fact in new.facts.items() if name in had and name not in has and not fact.external]
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for name, block in _blocks(new) if lost else ():
        for need in (need for gate in block for part, helps in gate.parts if helps for need in part.needs):
            users[need.fact][name] = None
    return [LostSource(fact, had[fact.id], list(users[fact.id])) for fact in lost if fact.id in users]


def _sources(project: Project) -> dict[str, list[str]]:
    found = defaultdict(list, {fact: [item.id for item in items] for fact, items in project.granted_by.items()})
    for character in project.characters.values():
        for fact in character.knows:
            found[fact].append(character.id)
    for fact, npcs in project.cached(tellers_by_fact).items():
        found[fact] += [npc.id for npc in npcs]
    return found


def _blocks(project: Project) -> Iterator[tuple[str, Block]]:
    """Yield what each line, event and promise waits for. A reply to being confronted waits for the grounds too."""
    yield from ((item.id, item.gates) for item in project.gated)
    yield from ((promise.id, promise.gates) for promise in project.promises.values())
    for line in (each for each in project.lines if each.when.outcome):
        for npc in project.speakers_of(line):
            yield from ((line.id, ground.gates) for ground in possible_grounds(project, npc))

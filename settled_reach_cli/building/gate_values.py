"""Which gates must hold or fail in a conformance case, and states that show it."""

from collections.abc import Iterator

from settled_reach_cli.engine.state import (
    OBSERVATION,
    TICKS_A_MINUTE,
    Entry,
    State,
)
from settled_reach_cli.engine.step import with_fact
from settled_reach_cli.model.blocks import UnlessGate, cooldown_gate
from settled_reach_cli.model.content import Event, Line
from settled_reach_cli.model.features import User
from settled_reach_cli.model.gates import Block, Gate, PlayedGate
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship
from settled_reach_cli.solver.questions import GateValues, arranged

_HIGHEST_FIRST = sorted(Level, reverse=True)


def gates_of(item: User) -> Block:
    """Return its gates, with a line's `cooldown` as one more."""
    if isinstance(item, Line) and item.cooldown:
        return (*item.gates, cooldown_gate(item.id, item.cooldown))
    return item.gates


def checks_of(item: User) -> Block:
    """Return those, and one more if it plays only once."""
    is_once = item.once if isinstance(item, Line) else isinstance(item, Event) and item.automatic
    return (*gates_of(item), UnlessGate((PlayedGate(item.id),))) if is_once else gates_of(item)


def names_in(gate: Gate) -> tuple[str, ...]:
    """Return what it mentions. Changing one gate can change another only if they share a name."""
    return (*gate.facts, *gate.npcs, *gate.items, *gate.variables)


def meeting(state: State, values: GateValues, kept: GateValues) -> State | None:
    """Return a near state that fits. A gate that must fail is first made to hold, so that it only just fails."""
    if not all(values.values()):
        state = arranged(state, dict.fromkeys(values, True), kept) or state
    return arranged(state, values, kept)


def ways(gate: Gate, holds: bool) -> list[GateValues]:
    """Return values on its simple gates under which it holds, or does not. Each simple gate decides one of them."""
    if gate.is_simple:
        return [{gate: holds}]
    negates = gate.parts != tuple(part for block in gate.blocks for each in block for part in each.parts)
    if holds != negates:  # some block must hold
        return _one_differs([(_ways_of_block(each, True), _ways_of_block(each, False)) for each in gate.blocks])
    return _all_alike([_ways_of_block(each, False) for each in gate.blocks])


def _ways_of_block(block: Block, holds: bool) -> list[GateValues]:
    if holds:
        return _all_alike([ways(gate, True) for gate in block])
    return _one_differs([(ways(gate, False), ways(gate, True)) for gate in block])


def _all_alike(members: list[list[GateValues]]) -> list[GateValues]:
    """Return each way of each member, with the first way of every other."""
    found = _one_differs([(each, each) for each in members])
    return list({frozenset(each.items()): each for each in found}.values())


def _one_differs(members: list[tuple[list[GateValues], list[GateValues]]]) -> list[GateValues]:
    """Return each of a member's first list of ways, with the first way from every other member's second list."""
    found: list[GateValues] = []
    for index, (own, _) in enumerate(members):
        others = [rest[0] for at, (_, rest) in enumerate(members) if at != index]
        around = {check: wanted for each in others for check, wanted in each.items()}
        found += [{**around, **way} for way in own]
    return found


def variations(state: State, check: Gate) -> Iterator[State]:
    """Yield the states that differ from this one in one thing that a simple gate mentions."""
    yield from filter(None, [arranged(state, {check: False})])
    for item, minutes in check.timers:
        yield state._replace(played=state.played.discard(item), spent=state.spent.discard(item))
        for ago in (0, minutes - 1, minutes, minutes + 1):
            yield state._replace(played=state.played.insert(item, state.tick - ago * TICKS_A_MINUTE))
    for variable in filter(None, map(state.project.variables.get, check.variables)):
        beside = (each + step for each in check.compared_with if isinstance(each, int) for step in (-1, 0, 1))
        for value in filter(variable.can_be, beside) if variable.numbers else variable.values:
            yield state._replace(variables=state.variables.insert(variable.id, value))
    for who in (*check.npcs, PLAYER):
        for fact in check.facts:
            yield from (with_fact(state, who, fact, level) for level in _HIGHEST_FIRST)
    for npc in check.npcs:
        for relationship in Relationship:
            yield state.with_standing(npc, state.standing(npc)._replace(relationship=relationship))
    for npc in check.watched:
        away = state._replace(view=state.view - {npc})
        yield from (known_at(away, npc, level) for level in _HIGHEST_FIRST)
        if state.entity_level(npc) < Level.DIRECT:
            yield away.with_standing(npc, state.standing(npc)._replace(seen=False))
        here = state._replace(view=state.view | {npc}).with_standing(npc, state.standing(npc)._replace(seen=True))
        yield from (known_at(here, npc, level) for level in _HIGHEST_FIRST if level)


def known_at(state: State, npc: str, level: Level) -> State:
    """Return the state in which the character knows the NPC at exactly this level."""
    mind = state.mind()
    entry = Entry(level, state.tick, (OBSERVATION,))
    entities = mind.entities.insert(npc, entry) if level else mind.entities.discard(npc)
    if level == Level.DIRECT:
        state = state.with_standing(npc, state.standing(npc)._replace(seen=True))
    return state.with_mind(PLAYER, mind._replace(entities=entities))

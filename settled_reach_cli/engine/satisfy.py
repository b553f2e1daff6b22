"""How to make a gate true or false. This is the one place outside the gates that knows their kinds."""

from collections.abc import Collection
from functools import reduce
from typing import assert_never

from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import step
from settled_reach_cli.model.gates import (
    AnyOfGate,
    AttributeGate,
    EntityGate,
    FactGate,
    Gate,
    KnowsThatGate,
    NpcKnowsGate,
    PlayedGate,
    RelationshipGate,
    SeenGate,
    UnlessGate,
)
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship


def satisfied(state: State, gate: Gate) -> State:
    """Return the state, changed as little as will make the gate hold."""
    return _made(state, gate, True)


def refuted(state: State, gate: Gate) -> State:
    """Return the state, changed as little as will stop the gate from holding. Having seen someone is not undone."""
    return _made(state, gate, False)


def _made(state: State, gate: Gate, holds: bool) -> State:
    """Return the state in which the gate holds, or does not. Of several ways, it takes the first."""
    if gate.holds(state) == holds:
        return state
    if gate.is_simple:
        return step(state, change_for(state, gate, [gate] if holds else [], [] if holds else [gate]))[0]
    blocks_must_hold = holds != isinstance(gate, UnlessGate)
    if blocks_must_hold:
        return reduce(satisfied, gate.blocks[0], state)
    for block in gate.blocks:
        if block and all(each.holds(state) for each in block):
            state = _made(state, block[0], False)
    return state


def change_for(state: State, gate: Gate, wanted: Collection[Gate], unwanted: Collection[Gate] = ()) -> Set:
    """Return the change that sets what `gate` reads to just what `wanted` asks, so that `unwanted` stops holding."""
    match gate:
        case FactGate(fact, level):
            return Set(npc_knows={PLAYER: {fact: Level(level - 1) if gate in unwanted else level}})
        case PlayedGate(item):
            return Set(played={item: gate not in unwanted})
        case UnlessGate() | AnyOfGate():
            return Set()  # it reads nothing but its parts
        case SeenGate(npc):
            return Set(seen=(npc,))
        case RelationshipGate(npc):
            states = [each for each in Relationship if RelationshipGate(npc, each) in wanted]
            states += [each for each in Relationship if RelationshipGate(npc, each) not in unwanted]
            return Set(relationships={npc: states[0]})
        case EntityGate(npc):
            levels = [each.level for each in wanted if isinstance(each, EntityGate) and each.npc == npc]
            if state.in_view(npc):
                levels = [level for level in levels if level != Level.DIRECT]
            return Set(confidence={npc: max(levels, default=Level.NONE)})
        case NpcKnowsGate(npc, fact):
            levels = [level for level in Level if NpcKnowsGate(npc, fact, level) in wanted]
            return Set(npc_knows={npc: {fact: max(levels, default=Level.NONE)}})
        case AttributeGate(npc, key):
            values = {value for value in state.attribute(npc, key) if AttributeGate(npc, key, value) not in unwanted}
            asked = (each for each in wanted if isinstance(each, AttributeGate))
            values.update(each.value for each in asked if (each.npc, each.attribute) == (npc, key))
            return Set(attributes={npc: {key: frozenset(values)}})
        case KnowsThatGate(npc):
            facts = {fact for fact in state.standing(npc).known_to_know if KnowsThatGate(npc, fact) not in unwanted}
            facts.update(each.fact for each in wanted if isinstance(each, KnowsThatGate) and each.npc == npc)
            return Set(knows_that={npc: frozenset(facts)})
        case _:
            assert_never(gate)

"""How to make a gate true or false. This is the one place outside the gates that knows their kinds."""

from collections.abc import Collection
from typing import assert_never

from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import step
from settled_reach_cli.model.gates import (
    AttributeGate,
    EntityGate,
    FactGate,
    Gate,
    KnowsThatGate,
    NpcKnowsGate,
    RelationshipGate,
    SeenGate,
)
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship


def satisfied(state: State, gate: Gate) -> State:
    """Return the state, changed as little as will make the gate hold."""
    return state if gate.holds(state) else step(state, change_for(state, gate, [gate]))[0]


def change_for(state: State, gate: Gate, wanted: Collection[Gate], unwanted: Collection[Gate] = ()) -> Set:
    """Return the change that sets what `gate` reads to just what `wanted` asks, so that `unwanted` stops holding."""
    match gate:
        case FactGate(fact, level):
            return Set(npc_knows={PLAYER: {fact: level}})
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

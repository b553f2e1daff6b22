"""The small parts that lines and events share: grants, gates and effects."""

from typing import Any

from settled_reach_cli.model.content import (
    Effects,
    Grant,
)
from settled_reach_cli.model.gate import Data, NpcId
from settled_reach_cli.model.gates import (
    FactGate,
    Gate,
    needs_of,
    read_block,
)
from settled_reach_cli.model.values import as_tuple
from settled_reach_cli.model.vocabulary import LEVELS, Relationship


def grants_from(value: Any) -> tuple[Grant, ...]:
    return tuple([Grant(each["fact_id"], LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(value)])


def gates_from(data: Data, npc: NpcId) -> tuple[tuple[Gate, ...], tuple[FactGate, ...]]:
    """Return a block's gates, and what the character must know for them to hold."""
    if len(data) == 1 and FactGate.key in data:  # most blocks, so worth a short way
        needs = tuple([FactGate.read(entry, npc) for entry in as_tuple(data[FactGate.key])])
        return needs, needs
    gates = read_block(data, npc)
    return gates, needs_of(gates)


def effects_from(data: Data, npc: NpcId) -> Effects:
    return Effects(
        tuple((npc(each["target"]), Relationship(each["state"])) for each in as_tuple(data.get("relationship"))),
        tuple((npc(each["target"]), each["mood"]) for each in as_tuple(data.get("mood"))),
        tuple((npc(each["entity"]), each["key"], each["value"]) for each in as_tuple(data.get("entity_attributes"))),
        tuple(
            (npc(each["entity"]), LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(data.get("entities"))
        ),
        tuple((each["triangle"], each["cause"]) for each in as_tuple(data.get("pressure"))),
    )

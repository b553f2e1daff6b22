"""The small parts that lines and events share: lists of one, grants, gates and effects."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from settled_reach_cli.model.content import (
    Effects,
    Grant,
)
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
from settled_reach_cli.model.values import as_tuple
from settled_reach_cli.model.vocabulary import LEVELS, Level, Relationship

Data = Mapping[str, Any]


def _least(entry: Data) -> Level:
    return LEVELS[entry.get("min_confidence", "suspects")]


def grants_from(value: Any) -> tuple[Grant, ...]:
    return tuple([Grant(each["fact_id"], LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(value)])


@lru_cache(maxsize=65_536)
def _fact_gate(fact: str, level: str) -> FactGate:
    """Many lines wait for the same thing, and can share the gate."""
    return FactGate(fact, LEVELS[level])


def gates_from(data: Data, npc: Callable[[str], str]) -> tuple[tuple[Gate, ...], tuple[FactGate, ...]]:
    needs = tuple(
        [_fact_gate(each["fact_id"], each.get("min_confidence", "suspects")) for each in as_tuple(data.get("facts"))]
    )
    if len(data) == ("facts" in data):
        return needs, needs
    gates: list[Gate] = [
        RelationshipGate(npc(each["target"]), Relationship(each["state"]))
        for each in as_tuple(data.get("relationship"))
    ]
    gates += needs
    gates += [
        AttributeGate(npc(each["entity"]), each["key"], each["value"])
        for each in as_tuple(data.get("entity_attributes"))
    ]
    for each in as_tuple(data.get("entities")):
        if "min_confidence" in each or "seen" not in each:
            gates.append(EntityGate(npc(each["entity"]), _least(each)))
        if "seen" in each:
            gates.append(SeenGate(npc(each["entity"])))
    gates += [NpcKnowsGate(npc(each["npc"]), each["fact_id"], _least(each)) for each in as_tuple(data.get("npc_knows"))]
    gates += [KnowsThatGate(npc(each["npc"]), each["fact_id"]) for each in as_tuple(data.get("knows_that"))]
    return tuple(gates), needs


def effects_from(data: Data, npc: Callable[[str], str]) -> Effects:
    return Effects(
        tuple((npc(each["target"]), Relationship(each["state"])) for each in as_tuple(data.get("relationship"))),
        tuple((npc(each["target"]), each["mood"]) for each in as_tuple(data.get("mood"))),
        tuple((npc(each["entity"]), each["key"], each["value"]) for each in as_tuple(data.get("entity_attributes"))),
        tuple(
            (npc(each["entity"]), LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(data.get("entities"))
        ),
        tuple((each["triangle"], each["cause"]) for each in as_tuple(data.get("pressure"))),
    )

"""Pressure among a triangle's members."""

from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Triangle

PRESSURE = {"observed": 10, "asked": 15, "gossip": 20, "external": 25, "confronted": 30}


def press(turn: Turn, triangle: str, cause: str) -> None:
    before = turn.state.pressure(triangle)
    total = before + PRESSURE[cause]
    turn.state = turn.state._replace(pressures=turn.state.pressures.insert(triangle, total))
    turn.report(Kind.PRESSURE, subject=triangle, value=str(total), before=str(before), why=cause)


def is_boiling(state: State, triangle: Triangle) -> bool:
    return state.pressure(triangle.id) >= triangle.threshold


def boiling(state: State, npc: str) -> list[Triangle]:
    """Return the NPC's triangles that are at or past their threshold."""
    return [each for each in state.project.triangles_of(npc) if is_boiling(state, each)]


def boil_over(turn: Turn, npc: str) -> None:
    for triangle in boiling(turn.state, npc):
        left = turn.project.config.assumed.pressure_after_boiling
        turn.state = turn.state._replace(pressures=turn.state.pressures.insert(triangle.id, left))
        turn.report(Kind.BOILED_OVER, npc, subject=triangle.id)


def strain(state: State, npc: str, fact: str) -> float:
    """Return how near its threshold the tensest triangle of this NPC or this fact is, from 0 to 1."""
    triangles = (*state.project.triangles_of(npc), *state.project.triangles_of(fact))
    return min(1.0, max([state.pressure(each.id) / each.threshold for each in triangles])) if triangles else 0.0

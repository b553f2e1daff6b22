"""Why a line played: each of its gates, and the step that opened it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from settled_reach_cli.analysis.why.so_far import SoFar
from settled_reach_cli.engine.conditions import ACCESS, SITUATION, TRUST, Condition, Moment, moment
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.scenarios.runner import PlayedStep


class Numbered(NamedTuple):
    number: int  # its place among the steps, from 1
    taken: PlayedStep


class Opening(NamedTuple):
    gate: str
    by: Numbered | None  # the step since which it had held; None: since the start


class Play(NamedTuple):
    at: Numbered
    openings: list[Opening]


def plays_of(line: Line, so_far: SoFar) -> list[Play]:
    """Return each time that the line played."""
    steps = [Numbered(number, taken) for number, taken in enumerate(so_far.played, 1)]
    before = [so_far.first_state(), *(taken.state for taken in so_far.played)]  # the state before each step

    def opened(holds: Callable[[State], bool], last: int) -> Numbered | None:
        return next((steps[index] for index in range(last, -1, -1) if not holds(before[index])), None)

    return [
        Play(step, [Opening(name, opened(holds, index)) for name, holds in _gates(line, each, before[index])])
        for index, step in enumerate(steps)
        for each in step.taken.happened
        if each.line and each.line.origin == line.origin
    ]


def _gates(line: Line, played: Occurrence, state: State) -> Iterator[tuple[str, Callable[[State], bool]]]:
    when = line.when
    if when.location:
        yield f"location: {when.location}", lambda each: each.location == when.location
    if not line.is_monologue:
        npc = state.project.npcs[(played.who if played.kind == Kind.SAID else played.to) or ""]
        for condition in (SITUATION, ACCESS) if when.trust == "surface" else (SITUATION, ACCESS, TRUST):
            yield condition.describe(when), partial(_is_open, condition, line, npc)
    for gate in line.gates:
        yield str(gate), gate.holds


def _is_open(condition: Condition[Moment], line: Line, npc: Npc, state: State) -> bool:
    encounter = state.encounter
    confronting = bool(line.when.by_player and encounter and encounter.npc == npc.id and encounter.confronting)
    return condition.holds(line.when, moment(state, npc, confronting=confronting))

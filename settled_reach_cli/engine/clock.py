"""The minutes of a wait at which something may come about. All others are passed over, so a year costs little."""

from bisect import bisect_left

from settled_reach_cli.engine.state import TICKS_A_MINUTE, State, fading_minutes
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project


def later(state: State, minutes: int) -> State:
    """Return the state after that long, in which nothing has happened."""
    tick, arriving = state.tick + minutes * TICKS_A_MINUTE, state.arriving and not minutes
    return state._replace(tick=tick, view=frozenset(), encounter=None, arriving=arriving)


def _timed(project: Project) -> tuple[dict[str, set[int]], list[Gate]]:
    """Return what time alone may do for an automatic event or a promise's block.

    That is the minutes that they count from each item, and the gates whose fading helps them to hold.
    """
    blocks = (each.gates for group in (project.automatic_events, project.promises.values()) for each in group)
    parts = dict.fromkeys(each for block in blocks for gate in block for each in gate.parts)
    timers: dict[str, set[int]] = {}
    for item, minutes in (timer for part, _ in parts for timer in part.timers):
        timers.setdefault(item, set()).add(minutes)
    return timers, [part for part, helps in parts if part.fades and not helps]


def minutes_to_change(state: State, most: int) -> int:
    """Return how long it is until such a gate next opens or closes; or `most`, if that is sooner."""
    timers, fading = state.project.cached(_timed)
    for item, lengths in timers.items():
        if (passed := state.minutes_since(item)) is not None:
            most = min([most, *(each - passed for each in lengths if each > passed)])
    for gate in fading:
        if gate.holds(state) and not gate.holds(later(state, most)):
            minutes = range(1, min(most, fading_minutes(state.project)) + 1)
            most = min(most, 1 + bisect_left(minutes, True, key=lambda each: not gate.holds(later(state, each))))
    return most

"""What changes a story's variable, how far it gets, and what is wrong with a gate on it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

from settled_reach_cli.analysis.reach import plays_once
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.gates import Gate, VariableGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Change, Fault
from settled_reach_cli.model.wording import listing


def _changes(project: Project) -> dict[str, list[tuple[LineOrEvent, Change]]]:
    found = defaultdict(list)
    items: list[LineOrEvent] = [*project.lines, *project.events.values()]
    for item in items:
        for change in item.effects.variables:
            found[change.variable].append((item, change))
    return dict(found)


def changes_to(project: Project, name: str) -> list[tuple[LineOrEvent, Change]]:
    return project.cached(_changes).get(name, [])


def moving_towards(gate: VariableGate, state: State) -> list[LineOrEvent]:
    """Return the lines and events that set what the gate asks for, or add in that direction."""
    now = state.variable(gate.variable)
    gaps = [each - now for each in gate.compared_with if isinstance(each, int) and isinstance(now, int)]
    changes = changes_to(state.project, gate.variable)
    return [item for item, change in changes if gate.admits(change.to) or any(change.add * gap > 0 for gap in gaps)]


def changed_by(project: Project, name: str) -> str:
    """Return a sentence that names all that changes it."""

    def in_brief(item: LineOrEvent, change: Change) -> str:
        how = f"adds {change.add}" if change.to is None else f"sets {change.to}"
        return f"{item.id} ({how}{', once' if plays_once(item) else ''})"

    names = listing((in_brief(*each) for each in changes_to(project, name)), most=5)
    return f"{name} is changed only by {names}." if names else f"No line or event changes {name}."


def out_of_range(name: str, state: State, can_hold: Callable[[Gate], bool]) -> Fault:
    """Return how far the variable gets from this state, and the cure for a gate that asks for more."""
    declared, now = state.project.variables[name], state.variable(name)
    if numbers := declared.numbers:
        lowest = numbers[bisect_left(numbers, True, key=lambda each: can_hold(VariableGate(name, at_most=each)))]
        highest = numbers[bisect_left(numbers, True, key=lambda x: not can_hold(VariableGate(name, at_least=x))) - 1]
        extent = f"It stays at {now}" if lowest == highest else f"It never goes below {lowest} or above {highest}"
    else:
        states = [each for each in declared.values if can_hold(VariableGate(name, among=(each,)))]
        extent = f"It is only ever {listing(states, 'or')}"
    return (
        f"{changed_by(state.project, name)} {extent}.",
        f"Change {name} in the `effects` of something that can play, or ask for another value. If game code sets it, "
        "mark it `external: true`",
    )

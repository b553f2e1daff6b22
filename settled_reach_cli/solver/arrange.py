"""Changing a state directly, with no playthrough, until some gates hold and others do not."""

from collections.abc import Mapping

from settled_reach_cli.engine.state import Mind, State
from settled_reach_cli.engine.step import start
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.solver.task import Formula, GaveUpError, Variable, all_of, satisfy, values_in
from settled_reach_cli.solver.translation.variables import FOR_LINES, Variables

GateValues = Mapping[Gate, bool]  # whether each must hold


def arranged(state: State, wanted: GateValues, kept: GateValues | None = None) -> State | None:
    """Return a near state in which both are met, if one is found. Only what the `wanted` gates read is changed."""
    kept = kept or {}
    goal = _formula(state.project, wanted)
    free = {atom.variable for atom in goal.atoms()}

    def domain(variable: Variable) -> int:
        return variable.everything if variable in free else 1 << variable.read(state)

    try:
        both = all_of(goal, _formula(state.project, kept))
        choice = satisfy(both, lambda variable: variable.read(state), lambda atom: not atom.holds(state), domain)
    except GaveUpError:
        return None
    for variable, mask in (choice or {}).items():
        now = variable.read(state)
        if not mask >> now & 1:
            assert variable.put, f"The solver cannot put {variable} into a state."
            state = variable.put(state, min((abs(value - now), value) for value in values_in(mask))[1])
    # One change can bring another, as knowing someone directly means having seen them.
    is_met = all(gate.holds(state) == value for each in (wanted, kept) for gate, value in each.items())
    return state if is_met else None


def satisfied(state: State, gate: Gate) -> State:
    """Return a near state in which the gate holds; or this one, if none is found."""
    return state if gate.holds(state) else arranged(state, {gate: True}) or state


def _formula(project: Project, values: GateValues) -> Formula:
    translate = project.cached(_variables).gate
    return all_of(*[translate(gate) if value else ~translate(gate) for gate, value in values.items()])


def _variables(project: Project) -> Variables:
    """The character starts with nothing, so that no gate is taken to hold for good."""
    return Variables(start(project)._replace(project=project).with_mind(PLAYER, Mind()), FOR_LINES, lambda *_: ())

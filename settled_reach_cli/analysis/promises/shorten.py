"""Cutting a witness down to the steps that break the promise."""

from collections.abc import Callable, Sequence

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.step import act
from settled_reach_cli.scenarios.steps import Step, action_for

_LONGEST_CUT = 40  # steps. Each cut plays the rest again


def shortened(start: Witness, witness: Witness, is_broken: Callable[[Witness], bool]) -> Witness:
    witness = _first_broken(witness, is_broken)
    index = witness.length - 1
    while index >= 0 and witness.length <= _LONGEST_CUT:
        steps = witness.steps()
        kept = [start, *witness.since(start)][index]
        shorter = _replayed(kept, steps[index + 1 :]) if _may_cut(steps[index], steps) else None
        if shorter and is_broken(shorter):
            witness = _first_broken(shorter, is_broken)
        index = min(index, witness.length) - 1
    if witness.before and witness.step and "wait" in witness.step:
        waits = (witness.before.then({"wait": minutes}) for minutes in range(1, witness.step["wait"]))
        witness = next((each for each in waits if each and is_broken(each)), witness)
    return witness


def _may_cut(step: Step, steps: Sequence[Step]) -> bool:
    """What the game merely sets an NPC to know is not passed on, so the steps by which they came by it must stay."""
    return not any(map(_sets_knowledge, steps)) or not (_sets_knowledge(step) or {"tell", "converse"} & step.keys())


def _sets_knowledge(step: Step) -> bool:
    return "npc_knows" in step.get("set", ())


def _first_broken(witness: Witness, is_broken: Callable[[Witness], bool]) -> Witness:
    """A promise that is broken stays so, which lets this halve."""
    along = list(witness.backwards())
    good, bad = len(along), 0
    while good - bad > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if is_broken(along[middle]) else (middle, bad)
    return along[bad]


def _replayed(start: Witness, steps: Sequence[Step]) -> Witness | None:
    witness: Witness | None = start
    for step in steps:
        witness = witness.then(step) if witness and _is_fair(witness, step) else None
    return witness


def _is_fair(witness: Witness, step: Step) -> bool:
    """Return False for a step that, with an earlier one cut, would undo the story."""
    state = witness.state
    if "set" not in step:
        return True
    turn = act(state, action_for(state.project, step))
    changed = (each.to for each in turn.happened if each.kind == Kind.RELATIONSHIP and each.to)
    return not any(state.standing(npc).set_by_story for npc in changed)

"""The direct route's sources, in an order in which none closes another that is still to come."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from settled_reach_cli.analysis.proving.attempts import Move
from settled_reach_cli.analysis.proving.direct_route import Goal, Planner
from settled_reach_cli.analysis.proving.gate_choices import story_allows
from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.given import closable, closing_parts
from settled_reach_cli.engine.selection import is_spent
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Event, Line
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, UnlessGate
from settled_reach_cli.model.vocabulary import Level

_ROUNDS = 4  # the way to retire one rival may open another


def in_order(planner: Planner, witness: Witness, goals: Iterable[Goal]) -> Iterator[Witness]:
    """Yield the witness after each goal that is met, of these and of all on the way. One that fails is left out."""
    plan = _plan(planner, witness.state, goals)
    closes: dict[Gate, set[Goal]] = defaultdict(set)  # the goals whose source each part may close
    for goal in plan:
        source = planner.source(goal)
        for part in closing_parts(source) if isinstance(source, Line | Event) else ():
            closes[part].add(goal)
    pending = set(plan)

    def is_harmless(goal: Goal) -> bool:
        source = planner.source(goal)
        at_risk = (other for part in _brought_by(source, goal) for other in closes.get(part, ()))
        return all(other not in pending or planner.source(other) is source for other in at_risk)

    order = TopologicalSorter(plan)
    with suppress(CycleError):  # what lies outside the cycle can still be met
        order.prepare()
    ready: list[Goal] = []
    while ready := [*ready, *order.get_ready()]:
        goal = next(filter(is_harmless, ready), ready[0])
        ready.remove(goal)
        pending.remove(goal)
        if further := planner.learn(witness, goal):
            order.done(goal)
            yield (witness := further)


def _plan(planner: Planner, state: State, goals: Iterable[Goal]) -> dict[Goal, list[Goal]]:
    """Return each goal that is still to be met, with those that its source waits for."""
    plan: dict[Goal, list[Goal]] = {}
    wanted = [goal for goal in goals if not goal.holds(state)]
    for goal in wanted:
        if goal not in plan:
            source = planner.source(goal)
            earlier = planner.goals(source.gates) if isinstance(source, Line | Event) else []
            plan[goal] = [each for each in earlier if not each.holds(state)]
            wanted += plan[goal]
    return plan


def _brought_by(source: Move | None, goal: Goal) -> Iterator[Gate]:
    """Yield the gates that hold once the goal has been met by this source."""
    learned = [(goal.fact, goal.level)] if isinstance(goal, FactGate) else []
    if isinstance(source, Line | Event):
        yield PlayedGate(source.id)
        learned += source.grants
    yield from (FactGate(fact, level) for fact, top in learned for level in Level if level <= top)


def meet_all(planner: Planner, witness: Witness, goals: Sequence[Goal]) -> Witness | None:
    """Return a witness at whose end all the goals hold."""
    if not planner.reach.project.cached(closable):  # then any order will do, and planning one is a waste
        met: Witness | None = witness
        for goal in goals:
            met = met and planner.learn(met, goal)
        return met
    *_, end = witness, *in_order(planner, witness, goals)
    return end if all(goal.holds(end.state) for goal in goals) else None


def finish_after_rivals(planner: Planner, witness: Witness, line: Line) -> Witness | None:
    """Return the witness once the line has played, if need be after retiring the rival thoughts that can be."""
    done = planner.finish(witness, line)
    if done or not line.is_monologue or not story_allows(witness.state, line.gates):
        return done
    for _ in range(_ROUNDS):
        ready = witness
        for rival in rivals_of(planner.reach.project, line):
            if story_allows(ready.state, rival.gates) and not is_spent(rival, ready.state):
                ways = (each for each in _retirements(planner, ready, rival) if each)
                ready = next((each for each in ways if story_allows(each.state, line.gates)), ready)
        if ready is witness:
            return None
        if done := planner.finish(ready, line):
            return done
        witness = ready
    return None


def _retirements(planner: Planner, witness: Witness, rival: Line) -> Iterator[Witness | None]:
    """Yield a try at each way to shut the rival: playing it, or meeting one of its `unless` blocks."""
    if rival.once:
        yield planner.player.play(witness, rival)
    for gate in rival.gates:
        if isinstance(gate, UnlessGate) and all(map(planner.reach.can_hold, gate.block)):
            met = meet_all(planner, witness, planner.goals(gate.block))
            yield None if met is witness else met

"""One long playthrough that learns whatever is asked of it, for many lines to branch off.

In a large story, a route of its own for each line would repeat the same steps thousands of times.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.direct_route import Goal, Planner
from settled_reach_cli.analysis.proving.ordered_route import finish_after_rivals, in_order, meet_all
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.given import closing_parts
from settled_reach_cli.engine.state import fading_minutes
from settled_reach_cli.model.content import Event, Line, LineOrEvent
from settled_reach_cli.model.gates import FactGate, PlayedGate, decide_all
from settled_reach_cli.model.vocabulary import Level

_FEW_MOVES = 4
_FAR = 50  # moves
_MANY_MOVES = 1 << 30


class SharedRoute:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._end = planner, planner.start
        self._failed: set[Goal] = set()
        self._moves: dict[FactGate, int] = {}  # at most, from the start
        self._unshared: dict[FactGate, int] = {}  # of those, the ones off the route to its deepest need
        for fact, level in planner.reach.supporter:
            need = FactGate(fact, Level(level))
            source = planner.source(need)
            if isinstance(source, Line | Event):
                self._moves[need] = min(self._moves_to(source) + 1, _MANY_MOVES)
                self._unshared[need] = self._unshared_moves(source)
        self._moves_left = len(planner.reach.levels)

    def _moves_to(self, item: LineOrEvent) -> int:
        return sum(self._moves.get(need, 1) for need in item.needs)

    def _unshared_moves(self, item: LineOrEvent) -> int:
        deepest = self._planner.deepest(item)
        if deepest is None:
            return self._moves_to(item)
        return self._moves_to(item) - self._moves.get(deepest, 1) + self._unshared.get(deepest, 0)

    def is_far(self, line: Line) -> bool:
        return self._moves_to(line) > _FAR

    def takes_own_route(self, line: Line) -> bool:
        """Return whether the line is to take its direct route, as it does if that adds few moves to those made already.

        Longer ones are taken too, until they have cost as much as learning everything would.
        """
        moves = self._unshared_moves(line) if line.needs else 0
        if moves <= _FEW_MOVES:
            return True
        if moves > self._moves_left:
            return False
        self._moves_left -= moves
        return True

    def _learn(self, needs: Iterable[Goal]) -> bool:
        """Take the route on until these hold, and return whether they do."""
        planner, are_known = self._planner, True
        for need in needs:
            if not need.holds(self._end.state):
                further = None if need in self._failed else planner.learn(self._end, need)
                self._end = further or self._end
                if not further:
                    self._failed.add(need)
                    are_known = False
        return are_known

    @cached_property
    def _faded(self) -> Planner:
        reach = self._planner.reach
        self._learn(need for need in dict.fromkeys(reach.project.needs) if reach.can_learn(need.fact, need.level))
        return Planner(reach, Budget(), first=self._end.then({"wait": fading_minutes(reach.project)}))

    def reach_from_end(self, line: Line) -> Witness | None:
        goals = line.needs if line.when.has_only_fact_gates else self._planner.goals(line.gates)
        return self._planner.finish(self._end, line) if self._learn(goals) else None

    def reach_after_fading(self, line: Line) -> Witness | None:
        """Return a way past rivals that need more than a suspicion: let all fade, and learn only its facts again."""
        ready = self._faded.approach(line) if line.is_monologue else None
        return ready and self._planner.finish(ready, line)

    @cached_property
    def _stages(self) -> list[Witness]:
        """Return each point of a second playthrough, which meets every goal in an order that closes no source."""
        planner, reach = self._planner, self._planner.reach
        facts = (FactGate(fact, Level(level)) for fact, level in reach.supporter)
        return [planner.start, *in_order(planner, planner.start, [*facts, *map(PlayedGate, reach.first_played)])]

    def reach_in_order(self, line: Line) -> Witness | None:
        """Return a way that branches off as soon as the line has what it needs, or else just before it is closed."""
        planner, closing = self._planner, closing_parts(line)
        goals = [goal for goal in planner.goals(line.gates) if goal.holds(self._stages[-1].state)]

        def is_closed(stage: Witness) -> bool:
            held = [part for part in closing if not part.is_settable and part.holds(stage.state)]
            return decide_all(line.gates, lambda part: part in held or None) is False

        # Nobody waits on this route, so what holds at one stage holds at all later ones.
        first_ready = bisect_left(self._stages, True, key=lambda stage: all(goal.holds(stage.state) for goal in goals))
        last_open = max(bisect_left(self._stages, True, key=is_closed) - 1, 0)
        ready = meet_all(planner, self._stages[min(first_ready, last_open)], planner.goals(line.gates))
        return ready and finish_after_rivals(planner, ready, line)

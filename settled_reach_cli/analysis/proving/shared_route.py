"""One long playthrough that learns whatever is asked of it, for many lines to branch off.

In a large story, a route of its own for each line would repeat the same steps thousands of times.
"""

from collections.abc import Iterable
from functools import cached_property

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.direct_route import Goal, Planner
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.model.content import Event, Line, LineOrEvent
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.vocabulary import Level

_FEW_MOVES = 4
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
        minutes = (Level.DIRECT - Level.SUSPECTS) * reach.project.config.assumed.decay_minutes
        return Planner(reach, Budget(), first=self._end.then({"wait": minutes}))

    def reach_from_end(self, line: Line) -> Witness | None:
        goals = line.needs if line.when.has_only_fact_gates else self._planner.goals(line.gates)
        return self._planner.finish(self._end, line) if self._learn(goals) else None

    def reach_after_fading(self, line: Line) -> Witness | None:
        """Return a way past rivals that need more than a suspicion: let all fade, and learn only its facts again."""
        ready = self._faded.approach(line) if line.is_monologue else None
        return ready and self._planner.finish(ready, line)

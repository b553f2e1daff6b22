"""The exact search: backward fixpoints over sets of states, as binary decision diagrams. It runs as a program.

With hidden variables a formula has two bounds: where it surely holds, and where it may. What *may* happen includes
all that can, so it rules things out. What *surely* can happen shows that a goal is never lost.
"""

import os
import pickle
import signal
import sys
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from itertools import accumulate, product
from operator import and_, or_
from queue import SimpleQueue

from oxidd.bcdd import BCDDFunction as States
from oxidd.bcdd import BCDDManager, BCDDSubstitution

from settled_reach_cli.solver.exact import (
    ALWAYS,
    ASSUMED,
    NEVER,
    UNKNOWN,
    Budget,
    Move,
    OutOfBudgetError,
    Plan,
    Problem,
    Result,
)

_NODES = 1 << 23  # about 300 MB when full
_MOST_NODES = _NODES // 16  # in one set of states
Bounds = tuple[States, States]
Rings = list[tuple[int, States]]  # ever larger sets, each with the move that leads from it into the one before


class Search:
    def __init__(self, manager: BCDDManager, problem: Problem, budget: Budget) -> None:
        self._manager, self._problem, self._budget = manager, problem, budget
        self._true, self._false = manager.true(), manager.false()
        ends = list(accumulate((size - 1).bit_length() for size in problem.sizes))
        manager.add_vars(max(0, max(ends, default=0) - manager.num_vars()))
        self._bits = [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self._within = cache(self._states_within)
        self._substitution = cache(self._make_substitution)
        self._may = self._bounds(assumes=False)
        self._start = self._only(problem.start)
        self._followers = self._find_followers()

    def reach(self) -> Result:
        """Return a plan to one of the finals, or to the goal; or that there is none."""
        plan = self._plan(only_sure=False)
        moves = [*self._problem.moves, *self._problem.finals]
        if plan and not all(moves[number].is_sure for number, _ in plan):
            plan = self._plan(only_sure=True) or plan
        return Result(plan, is_ruled_out=plan is None)

    def keep(self) -> Result:
        """Return whether it is ruled out that the goal is lost, even once it has held."""
        return Result(is_ruled_out=not self._has_start(self._leading_to(self._in_doubt(), self._true)[-1][1]))

    def lose(self) -> Result:
        """Return a plan after which the goal has not held and never can; or that there is none; or neither.

        `before` must not have held either, up to the end of the plan's last step.
        """
        surely, possibly = self._may[self._problem.goal]
        allowed, ends = ~surely, self._true
        if self._problem.before != NEVER:
            allowed &= ~self._may[self._problem.before][0]
            ends = allowed & ~self._forced(self._may, 0)
        if not self._has_start(self._leading_to(self._in_doubt() & ends, allowed)[-1][1]):
            return Result(is_ruled_out=True)
        lost = ends & ~self._leading_to(possibly, self._true, stops=False)[-1][1]
        for only_sure in (True, False):
            rings = self._leading_to(lost, allowed, only_sure)
            if self._has_start(rings[-1][1]):
                return Result(self._walk(rings, list(self._problem.start)))
        return Result()

    def _plan(self, only_sure: bool) -> Plan | None:
        problem = self._problem
        allowed, is_calm = ~self._may[problem.before][0], ~self._forced(self._may, 0)
        finals = {
            number: self._may[move.condition][1] & allowed & (self._true if move.is_forced else is_calm)
            for number, move in enumerate(problem.finals, len(problem.moves))
            if move.is_sure or not only_sure
        }
        ends = reduce(or_, finals.values(), self._false) if problem.finals else self._may[problem.goal][1] & allowed
        stages = [self._leading_to(ends, allowed, only_sure, stops=problem.after == ALWAYS)]
        if problem.after != ALWAYS:
            stages.insert(0, self._leading_to(stages[0][-1][1] & self._may[problem.after][1], allowed, only_sure))
        if not self._has_start(stages[0][-1][1]):
            return None
        values = list(problem.start)
        plan = [step for rings in stages for step in self._walk(rings, values)]
        here = self._only(values)
        return plan + [(number, None) for number, states in finals.items() if (states & here).satisfiable()][:1]

    def _leading_to(self, target: States, allowed: States, only_sure: bool = False, stops: bool = True) -> Rings:
        """Return the states from which the target may be reached. Those that are looked at must be `allowed`."""
        is_calm = ~self._forced(self._may, 0)

        def before(move: Move, states: States) -> States:
            if only_sure and not move.is_sure:
                return self._false
            guard = self._may[move.condition][1] if move.is_forced else self._may[move.condition][1] & is_calm
            if move.is_setting:
                return guard & self._undone(move, states, self._may, or_)
            return guard & allowed & self._undone(move, states & allowed, self._may, or_)

        return self._fixpoint(target, before, stops)

    def _in_doubt(self) -> States:
        """Return the states in which all that is assumed holds, and from which the goal is not sure to be reached."""
        problem, bounds = self._problem, self._bounds(assumes=True)
        forced = [move for move in problem.moves if move.is_forced]

        @cache
        def unspoilt(states: States) -> States:
            """Return where whatever may be forced to happen leads into these states."""
            self._budget.spend(len(forced) // 4)
            each = (bounds[move.condition][1].imp(self._undone(move, states, bounds, and_)) for move in forced)
            return reduce(and_, each, self._true)

        def before(move: Move, states: States) -> States:
            guard = bounds[move.condition][0]
            if not move.is_sure or (move.takes_time and not problem.may_wait) or not guard.satisfiable():
                return self._false
            found = guard & self._undone(move, states, bounds, and_)
            return found if move.is_forced else found & unspoilt(states)

        winning = self._fixpoint(bounds[problem.goal][0], before, stops=False)[-1][1]
        return reduce(and_, (bounds[node][0] for node in problem.assumed), ~winning)

    def _fixpoint(self, states: States, before: Callable[[Move, States], States], stops: bool) -> Rings:
        """Add what leads into the states, until nothing more does; or, if it `stops`, until the start does."""
        moves, rings, price = self._problem.moves, [(-1, states)], 1
        tried: dict[int, int] = {}  # how many rings there were when each move last added nothing

        def grows(number: int) -> bool:
            nonlocal price
            if tried.get(number) == len(rings) or (stops and self._has_start(rings[-1][1])):
                return False
            self._budget.spend(price)
            larger = rings[-1][1] | before(moves[number], rings[-1][1])
            if larger == rings[-1][1]:
                tried[number] = len(rings)
                return False
            rings.append((number, larger))
            thousands = self._checked_size(larger) / 1000
            price = 1 + int(thousands + thousands**2 / 4)  # a large set no longer fits the library's cache
            return True

        count = 0 if states.satisfiable() else 1
        order = sorted(range(len(moves)), key=lambda number: not moves[number].is_setting)
        while count != len(rings):
            count = len(rings)
            for number in order:
                while grows(number):  # a counter takes the same move many times
                    for other in self._followers[number]:
                        grows(other)
        return rings

    def _checked_size(self, states: States) -> int:
        if self._manager.approx_num_inner_nodes() > _NODES // 2:
            self._manager.gc()
            if self._manager.num_inner_nodes() > _NODES // 3:
                raise MemoryError
        if (size := states.node_count()) > _MOST_NODES:
            raise MemoryError
        return size

    def _find_followers(self) -> list[list[int]]:
        """Return, for each move, those that often come just before it: those that prepare for it, and thoughts."""
        moves, reads = self._problem.moves, list[frozenset[int]]()
        for kind, *parts in self._problem.nodes:
            reads.append(
                frozenset(parts[:1]) if kind == "atom" else frozenset().union(*(reads[each] for each in parts))
            )
        preparing = defaultdict(list)
        for number, move in enumerate(moves):
            for variable in move.prepares:
                preparing[variable].append(number)
        conditions = ([move.condition, *(node for node, _ in move.effects)] for move in moves)
        read = (sorted(frozenset().union(*(reads[node] for node in nodes))) for nodes in conditions)
        direct = [[each for variable in variables for each in preparing[variable]] for variables in read]
        settings = [[each for each in numbers if moves[each].is_setting] for numbers in direct]
        forced = [number for number, move in enumerate(moves) if move.is_forced]
        forced += [len(moves) - 1] if forced else []
        return [
            [*own, *(each for x in numbers if not moves[x].is_setting for each in (x, *settings[x])), *forced]
            for own, numbers in zip(settings, direct, strict=True)
        ]

    def _forced(self, bounds: Sequence[Bounds], side: int) -> States:
        return reduce(
            or_, (bounds[each.condition][side] for each in self._problem.moves if each.is_forced), self._false
        )

    def _undone(
        self, move: Move, states: States, bounds: Sequence[Bounds], either: Callable[[States, States], States]
    ) -> States:
        """Return the states that the move's effects turn into these. `either` joins what an unsure effect may do."""
        for node, changes in reversed(move.effects):
            if changes[0][1] is None:
                changed = states.exists(reduce(and_, map(self._manager.var, self._bits[changes[0][0]])))
            else:
                changed = states.substitute(self._substitution(changes))
            surely, possibly = bounds[node]
            if node == ALWAYS or changed == states:
                states = changed
            else:
                states = surely.ite(
                    changed, states if surely == possibly else possibly.ite(either(changed, states), states)
                )
        return states

    def _make_substitution(self, changes: Sequence[tuple[int, Sequence[int]]]) -> BCDDSubstitution:
        return States.make_substitution(
            (bit, self._within(variable, sum(1 << old for old, new in enumerate(table) if new >> place & 1)))
            for variable, table in changes
            for place, bit in enumerate(reversed(self._bits[variable]))
        )

    def _bounds(self, assumes: bool) -> list[Bounds]:
        found: list[Bounds] = []
        for number, (kind, *parts) in enumerate(self._problem.nodes):
            if kind == "atom":
                found.append((self._within(*parts),) * 2)
            elif parts:
                join = and_ if kind == "all" else or_
                surely, possibly = zip(*(found[each] for each in parts), strict=True)
                found.append((reduce(join, surely), reduce(join, possibly)))
            else:
                is_sure = number == ALWAYS or (number == ASSUMED and assumes)
                may = is_sure or number in (UNKNOWN, ASSUMED)
                found.append((self._true if is_sure else self._false, self._true if may else self._false))
        return found

    def _states_within(self, variable: int, mask: int) -> States:
        """A code beyond the variable's last value counts as that value, so that no state is invalid."""
        bits, last = self._bits[variable], self._problem.sizes[variable] - 1
        if mask >> last & 1:
            mask |= -1 << last

        def below(depth: int, mask: int) -> States:
            codes = 1 << len(bits) - depth
            mask &= (1 << codes) - 1
            if mask.bit_count() in (0, codes):
                return self._true if mask else self._false
            return self._manager.var(bits[depth]).ite(below(depth + 1, mask >> codes // 2), below(depth + 1, mask))

        return below(0, mask)

    def _only(self, values: Sequence[int]) -> States:
        each = (self._within(variable, 1 << values[variable]) for variable in reversed(range(len(values))))
        return reduce(and_, each, self._true)

    def _has_start(self, states: States) -> bool:
        return (states & self._start).satisfiable()

    def _walk(self, rings: Rings, values: list[int]) -> Plan:
        """Return the moves that lead from these values to the first ring, and leave in `values` where they end."""

        def ring_of(state: Sequence[int], below: int) -> int:
            here = self._only(state)
            return bisect_left(range(below), True, key=lambda index: (rings[index][1] & here).satisfiable())

        plan: Plan = []
        ring = ring_of(values, len(rings))
        while ring:
            number = rings[ring][0]
            outcomes = ((ring_of(state, ring), state, value) for state, value in self._outcomes(number, values))
            ring, values[:], value = next(each for each in outcomes if each[0] < ring)
            plan.append((number, value))
        return plan

    def _outcomes(self, number: int, values: Sequence[int]) -> Iterator[tuple[list[int], int | None]]:
        """Yield each state that the move may lead to, with the value that it sets."""

        def after(index: int, state: list[int], chosen: int | None) -> Iterator[tuple[list[int], int | None]]:
            if index == len(effects):
                yield state, chosen
                return
            node, changes = effects[index]
            here = self._true if node == ALWAYS else self._only(state)
            surely, possibly = ((each & here).satisfiable() for each in self._may[node])
            if not surely:
                yield from after(index + 1, state, chosen)
            sizes = self._problem.sizes
            options = ([table[state[variable]]] if table else range(sizes[variable]) for variable, table in changes)
            for new in product(*options) if possibly else ():
                changed = list(state)
                for (variable, _), value in zip(changes, new, strict=True):
                    changed[variable] = value
                yield from after(index + 1, changed, chosen if changes[0][1] else new[0])

        effects = self._problem.moves[number].effects
        return after(0, list(values), None)


def _answer(manager: BCDDManager, question: str, problem: Problem, tries: int) -> Result | str:
    budget = Budget(tries)
    try:
        result: Result = getattr(Search(manager, problem, budget), question)()
    except (OutOfBudgetError, MemoryError) as error:
        result = Result(is_too_large=isinstance(error, MemoryError))
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return result._replace(spent=tries - budget.left)


def _serve() -> None:
    """Answer each question on standard input. A thread reads it, so that its end stops a search at once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    questions: SimpleQueue[tuple[str, Problem, int]] = SimpleQueue()

    def read() -> None:
        try:
            while True:
                questions.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=read, daemon=True).start()
    manager = BCDDManager(_NODES, _NODES // 8, 1)
    while True:
        sys.stdout.buffer.write(pickle.dumps(_answer(manager, *questions.get())))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(1)

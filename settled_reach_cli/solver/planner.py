"""The second stage: a greedy walk on the engine itself, along the relaxed pass's earliest ways.

It finds most of what can be reached. That it finds nothing shows nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from settled_reach_cli.engine.state import State
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.exact import Budget, OutOfBudgetError
from settled_reach_cli.solver.relaxed import SETTING_COST, Relaxed
from settled_reach_cli.solver.task import (
    FALSE,
    TRUE,
    Atom,
    Choice,
    Formula,
    GaveUpError,
    Operator,
    Variable,
    all_of,
    satisfy,
    values_in,
)
from settled_reach_cli.solver.witness import Goal, Witness, merged, shortened

_TRIES = 150  # for one walk
_TRIES_A_NEED = 8  # more, for each thing on the way
_MOST_SHORTENED = 24  # steps in one link of a route
_MOST_ROUNDS = 6  # of getting what one formula still lacks
_MOST_WAYS = 4  # tried for one atom
_MOST_NESTED = 20  # needs, each on the way to the last. Beyond that they are taken from the far end
_MOST_ASIDE = 12  # needs off the main chain. With more, one of many questions goes on from the tour
_MOST_STARTS = 2  # routes from which a formula is tried
_REGAINING_COST = 20


class Planner:
    """Witnesses branch off shared routes, so that a long chain is walked once."""

    def __init__(self, relaxed: Relaxed, root: Witness, search: Callable[[Atom], Witness | None]) -> None:
        """`search` is asked for a route that the walk cannot find, since all beyond it waits on that."""
        self.relaxed, self.root, self._search = relaxed, root, search
        self._routes: dict[Atom, Witness | None] = {}
        self._tour = root  # one playthrough that gathers ever more
        self._longest = root  # another, which nobody is shown, and so may take every need in turn

    def reach(self, goal: Goal, is_one_of_many: bool = False) -> Witness | None:
        for operator in sorted(goal.sources, key=lambda each: each.cost) if goal.item else [None]:
            need = operator.condition if operator else goal.condition
            if (operator and not operator.steps) or not self.relaxed.is_possible(need):
                continue
            for start, is_tour in self._starts(all_of(need, goal.after), is_one_of_many):
                if done := self.finish(start, goal, operator):
                    if is_tour and done.length > start.length:
                        self._tour = (goal.item and done.before) or done
                    return done
        return None

    def goes_on_to(self, formula: Formula) -> bool:
        """Return whether the longest playthrough can go on to where the formula holds. It is then left there."""
        if not formula.holds(self._longest.state) and self.relaxed.is_possible(formula):
            with suppress(OutOfBudgetError):
                self._longest = Walk(self.relaxed).achieve(self._longest, formula) or self._longest
        return formula.holds(self._longest.state)

    def finish(self, start: Witness, goal: Goal, operator: Operator | None) -> Witness | None:
        walk, need = Walk(self.relaxed, goal), operator.condition if operator else goal.condition
        if goal.before is not FALSE and start.has_held(goal.before):
            return None
        if goal.item and start.state.has_played(goal.item.id) and (done := goal.first_met(start)):
            return done
        with suppress(OutOfBudgetError):
            at = walk.achieve(start, goal.after)
            at = at and walk.achieve(at, need)
            at = at and (walk.take(at, operator) if operator else at)
            return walk.arrived or (at and goal.first_met(at, max(0, start.length - 1)))
        return walk.arrived

    def _starts(self, formula: Formula, is_one_of_many: bool) -> Iterator[tuple[Witness, bool]]:
        """Yield where to set out from, and whether that is the tour: the route to a late need, or the beginning."""
        needs = self._latest_first(formula)
        for atom in needs[:_MOST_STARTS]:
            route = self._route(atom, is_one_of_many)
            if is_one_of_many and not (route and self._is_near(formula, route)):
                if self._tour is self.root:
                    self._tour = route or self.root
                yield self._tour, True
                is_one_of_many = False
                route = self._route(atom)
            if route:
                yield route, False
        yield self.root, False

    def _latest_first(self, formula: Formula) -> list[Atom]:
        needs = list(self.relaxed.needs(formula))
        for atom in needs:
            if atom.variable.is_fleeting and (way := self.relaxed.best_way(atom)):
                needs += self.relaxed.needs(way.need)
        return sorted((each for each in needs if not each.variable.is_fleeting), key=self.relaxed.cost, reverse=True)

    def _is_near(self, formula: Formula, at: Witness) -> bool:
        return len(self.relaxed.chain(formula, lambda atom: atom.holds(at.state), _MOST_ASIDE)) <= _MOST_ASIDE

    def _route(self, goal: Atom, only_if_near: bool = False) -> Witness | None:
        """Return a short witness at whose end the atom holds."""
        routes, links = self._routes, []
        atom: Atom | None = goal
        while atom and atom not in routes:
            links.append(atom)
            way = self.relaxed.best_way(atom)
            atom = next(iter(self._latest_first(way.need)), None) if way else None
        at = routes[atom] if atom else self.root
        for atom in reversed(links):
            if only_if_near and at and not self._is_near(atom, at):
                return None
            routes[atom] = None  # while it is being looked for
            routes[atom] = at = self._extended(at, atom) or self._search(atom)
        return routes[goal]

    def _extended(self, start: Witness | None, atom: Atom) -> Witness | None:
        with suppress(OutOfBudgetError):
            if start and (done := Walk(self.relaxed).achieve(start, atom)):
                if done.length <= start.length + 1:
                    return done
                since = max(start.length, done.length - _MOST_SHORTENED)
                return shortened(done, lambda each: each if atom.holds(each.state) else None, since)
        return None


class Walk:
    """One attempt to bring something about. Its methods raise OutOfBudgetError once it has gone on too long."""

    def __init__(self, relaxed: Relaxed, goal: Goal | None = None, tries: int = _TRIES) -> None:
        self._relaxed, self._goal, self._budget = relaxed, goal or Goal(), Budget(tries)
        self._getting: list[Atom] = []
        self._nested = 0
        self._kept: list[Atom] = []  # what a need further up asks for, and could not get back
        self.arrived: Witness | None = None  # set if the goal's item happens to play on the way

    def achieve(self, at: Witness, formula: Formula) -> Witness | None:
        """Return the witness gone on to where the formula holds."""
        failed: set[Variable] = set()
        if not self._getting and not formula.holds(state := at.state):
            self._budget.left += _TRIES_A_NEED * len(self._relaxed.chain(formula, lambda atom: atom.holds(state)))
        for _ in range(_MOST_ROUNDS):
            if formula.holds(at.state):
                return at
            if (chosen := self._choose(at.state, formula, failed)) is None:
                return None
            atoms = [atom for each, mask in chosen.items() if isinstance(atom := each.within(mask), Atom)]
            unmet = [atom for atom in atoms if not atom.holds(at.state)]
            settings = [atom for atom in unmet if atom.variable.can_be_set(at.state)]
            story = sorted((atom for atom in unmet if atom not in settings), key=self._order)
            start: Witness | None = at
            if lasting := [atom for atom in story if not atom.variable.is_fleeting]:
                story = lasting
            elif settings:
                start = self.set(at, {atom.variable: next(values_in(atom.mask)) for atom in settings})
            if start is None:
                return None
            at = self._get_all(start, story, atoms, failed) or at
        return at if formula.holds(at.state) else None

    def _choose(self, state: State, formula: Formula, failed: set[Variable]) -> Choice | None:
        def price(atom: Atom) -> float:
            variable = atom.variable
            value = variable.read(state)
            if atom.mask >> value & 1:
                return 0
            if variable.can_be_set(state):
                return SETTING_COST
            if variable in failed or not variable.later(1 << value) & atom.mask:
                return inf
            return max(self._relaxed.cost(atom), _REGAINING_COST)

        self._budget.spend()
        try:
            return satisfy(all_of(formula, ~self._goal.before), lambda variable: variable.read(state), price)
        except GaveUpError:
            return None

    def _order(self, atom: Atom) -> tuple[int, float]:
        """What lasts comes first, then what takes waiting, and then what a wait would undo."""
        return 0 if atom.is_permanent else 2 if atom.is_rising else 1, -self._relaxed.cost(atom)

    def _get_all(self, start: Witness, atoms: list[Atom], wanted: list[Atom], failed: set[Variable]) -> Witness | None:
        """Get them in this order, or else with the one that failed first. If that fails too, note which."""
        if not atoms:
            return start
        kept = len(self._kept)
        self._kept += [each for each in wanted if each.holds(start.state) and _is_irreplaceable(each)]
        try:
            for _ in range(2):
                at: Witness | None = start
                for atom in atoms:
                    if not (at := at and self._get(at, atom)):
                        break
                if at or atom is atoms[0]:
                    break
                atoms = [atom, *(each for each in atoms if each is not atom)]
            if not at:
                failed.add(atom.variable)
            return at
        finally:
            del self._kept[kept:]

    def _get(self, at: Witness, atom: Atom) -> Witness | None:
        if atom.holds(at.state):
            return at
        if atom in self._getting:
            return None
        if self._nested == _MOST_NESTED:
            return self._from_the_far_end(at, atom)
        relaxed, state = self._relaxed, at.state
        ways = [way for way in atom.ways if way.operator.steps and way.operator is not atom.variable.setter]
        ways = [way for way in ways if relaxed.can(way.need)]
        if len(ways) > 1:
            ways.sort(key=lambda way: way.operator.cost + (0 if way.need.holds(state) else relaxed.cost(way.need) + 1))
        self._getting.append(atom)
        self._nested += 1
        try:
            for way in ways[:_MOST_WAYS]:
                ready = self.achieve(at, way.need)
                done = ready and (ready if atom.holds(ready.state) else self.take(ready, way.operator))
                if done and atom.holds(done.state):
                    return done
            return None
        finally:
            self._getting.pop()
            self._nested -= 1

    def _from_the_far_end(self, at: Witness, goal: Atom) -> Witness | None:
        state, nested = at.state, self._nested
        links = self._relaxed.chain(goal, lambda atom: atom.holds(state))
        if len(self._getting) > _MOST_NESTED:  # it has been tried already, further up
            return None
        self._nested = 0
        try:
            for atom in links:
                at = at if atom.variable.is_fleeting else self._get(at, atom) or at
        finally:
            self._nested = nested
        return at if goal.holds(at.state) else None

    def set(self, at: Witness, values: dict[Variable, int], joins: bool = False) -> Witness | None:
        """Return the witness after game code has given the variables these values, in its last step if it `joins`."""
        written: dict[str, Any] = {}
        for variable, value in values.items():
            if variable.write:
                variable.write(at.state, written, value)
        if joins and at.before and at.step and "set" in at.step:
            return self._then(at.before, [merged(at.step, {"set": written})], is_looked_at=False)
        return self._then(at, [{"set": written}], is_looked_at=False)

    def take(self, at: Witness, operator: Operator, forced: Sequence[Operator] = ()) -> Witness | None:
        """Return the witness after the operator. The `forced` ones are choices in its last step."""
        if not operator.steps:
            return None
        steps = list(operator.steps(at.state))
        if forced and steps and (trial := at.then_all(steps)):
            steps[-1] = choosing(trial, forced).step or steps[-1]
        return self._then(at, steps)

    def _then(self, start: Witness, steps: Iterable[Step], is_looked_at: bool = True) -> Witness | None:
        goal, at = self._goal, start
        for step in steps:
            self._budget.spend()
            # A `set` step that brought about the goal's `after` stays whole, since the next may undo it.
            if (after := at.then(step, merges=goal.after is TRUE or not goal.after.holds(at.state))) is None:
                return None
            at = after
            if goal.item and not self.arrived and at.state.has_played(goal.item.id):
                if any(item.id == goal.item.id for item, _ in at.played()):
                    self.arrived = goal.first_met(at, at.length - 1)
                if self.arrived:
                    raise OutOfBudgetError  # there is nothing left to do
            if is_looked_at and any(goal.before.holds(look.state) for look in at.looks):
                return None
        return at if all(each.holds(at.state) for each in self._kept) else None


def choosing(witness: Witness, forced: Iterable[Operator]) -> Witness:
    """Return the witness with as many of these choices made in its last step as can be."""
    for each in forced:
        witness = witness.choosing(each) or witness
    return witness


def _is_irreplaceable(atom: Atom) -> bool:
    return not atom.variable.setter and not atom.is_rising and not atom.ways

"""The first stage: what could come to hold if nothing were ever lost. What it rules out is truly out of reach.

It is linear in the part of the story that the questions so far have touched.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count, islice
from math import inf

from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.solver.task import (
    FALSE,
    TRUE,
    AllOf,
    AnyOf,
    Atom,
    Formula,
    GaveUpError,
    Operator,
    Variable,
    Way,
    image,
    satisfy,
    values_in,
)

SETTING_COST = 1
_WIDE = 8  # parts
_MOST_CLAUSES = 64  # of a wide formula, that are looked at for one reason
_DEEPEST = 3  # lines of an exchange that are followed back


class Relaxed:
    def __init__(
        self,
        state: State,
        holds: Callable[[Atom], bool] | None = None,
        ways: Callable[[Atom], Iterable[Way]] = lambda atom: atom.ways,
    ) -> None:
        """Start from the state; or, with `holds`, from every atom of which that is true. Only `ways` are taken."""
        self.state, self._holds, self.ways = state, holds, ways
        self._ruled_out: set[Formula] = set()
        self._clauses: dict[Formula, _Clauses] = {}
        self._start_again()

    def _start_again(self) -> None:
        self._costs: dict[Formula, float] = {}  # of each that has been explored
        self._best: dict[Atom, Way] = {}
        self._possible: dict[Formula, bool] = {}
        self.landmarks = Landmarks(self, lambda variable: variable.watched)

    def cost(self, formula: Formula) -> float:
        """Return how long the longest chain to it is, at best; or infinity if there is none."""
        if formula not in self._costs:
            self.explore([formula])
        return self._costs[formula]

    def can(self, formula: Formula) -> bool:
        return self.cost(formula) < inf

    def best_way(self, atom: Atom) -> Way | None:
        """Return the earliest way to it. One that holds at the start, or that the game may set, has none."""
        self.cost(atom)
        return self._best.get(atom)

    def rule_out(self, formula: Formula) -> None:
        """Take it as proved that the formula never holds."""
        self._ruled_out.add(formula)
        self._start_again()

    def explore(self, goals: Iterable[Formula]) -> None:
        """Work out many costs at once. That is quicker than one by one where some sources turn out to be dead."""
        goals = list(goals)
        while True:
            needs = self._spread(goals)
            closed = [need for need in needs if self._costs[need] < inf and not self._fits(need)]
            self._ruled_out.update(closed)
            # Only an earliest way has other costs resting on it.
            if not any(atom in self._best and self._best[atom].need is need for need in closed for atom in needs[need]):
                self._costs.update(dict.fromkeys(closed, inf))
                return
            self._start_again()

    def _spread(self, goals: list[Formula]) -> dict[Formula, list[Atom]]:
        """Find the costs by Dijkstra's method, over all that the goals turn on. Return what each need met is for."""
        costs, state, ruled_out, order = self._costs, self.state, self._ruled_out, count()
        users: dict[Formula, list[tuple[Formula, Way | None]]] = defaultdict(list)
        missing: dict[Formula, int] = {}
        queue: list[tuple[float, int, Formula, Way | None]] = []
        new: list[Formula] = []
        needs: dict[Formula, list[Atom]] = defaultdict(list)

        def meet(formula: Formula) -> float:
            """Return its cost so far, which is final unless it is infinite."""
            if formula not in costs:
                costs[formula] = inf
                if formula in ruled_out:
                    pass
                elif type(formula) is not Atom:
                    new.append(formula)
                elif self._holds(formula) if self._holds else formula.holds(state):
                    costs[formula] = 0
                elif (setter := formula.variable.setter) and not self._holds and setter.condition.holds(state):
                    costs[formula] = SETTING_COST
                else:
                    new.append(formula)
            return costs[formula]

        for goal in goals:
            meet(goal)
        for formula in new:
            if isinstance(formula, Atom):
                for way in self.ways(formula):
                    needs[way.need].append(formula)
                    if (cost := meet(way.need)) < inf:
                        heappush(queue, (cost + way.operator.cost, next(order), formula, way))
                    else:
                        users[way.need].append((formula, way))
                continue
            is_any = type(formula) is AnyOf
            known = (meet(part) for part in formula.parts if type(part) is Atom)
            if is_any and any(cost == 0 for cost in known):
                heappush(queue, (0, next(order), formula, None))
                continue
            found = [meet(part) for part in formula.parts]
            waiting = [part for part, cost in zip(formula.parts, found, strict=True) if cost == inf]
            for part in waiting:
                users[part].append((formula, None))
            missing[formula] = len(waiting)
            if len(waiting) < len(found) if is_any else not waiting:
                heappush(queue, (min(found) if is_any else max(found, default=0), next(order), formula, None))

        while queue:
            cost, _, formula, taken = heappop(queue)
            if costs[formula] < inf:
                continue
            costs[formula] = cost
            if taken and isinstance(formula, Atom):
                self._best[formula] = taken
            for user, taken in users.get(formula, ()):
                if type(user) is AllOf:
                    missing[user] -= 1
                    if not missing[user]:
                        heappush(queue, (max([costs[part] for part in user.parts]), next(order), user, None))
                else:
                    heappush(queue, (cost + taken.operator.cost if taken else cost, next(order), user, taken))
        return needs

    def is_possible(self, formula: Formula) -> bool:
        """Return False if it is out of reach, or its parts cannot hold together once it is within reach."""
        return self.can(formula) and self._fits(formula)

    def _fits(self, formula: Formula) -> bool:
        if type(formula) is Atom:
            return True
        if formula not in self._possible:
            self._possible[formula] = self.can_hold_after(formula, formula)
        return self._possible[formula]

    def can_hold_after(self, formula: Formula, earlier: Formula) -> bool:
        """Return False if the formula cannot hold once all has happened that lies on every way to `earlier`."""
        landmarks, costs, parts = self.landmarks, self._costs, self._at_risk(formula, earlier)
        if self._fit_together(parts, earlier):
            return True
        try:
            choice = satisfy(
                AllOf(tuple(parts)),
                lambda variable: variable.read(self.state),
                lambda atom: inf if costs.get(atom) == inf else 1,
                lambda variable: landmarks.values_after(earlier, variable),
            )
        except GaveUpError:
            return True
        return choice is not None

    def _fit_together(self, parts: list[Formula], earlier: Formula) -> bool:
        """Return True only if they do with the first branch of each disjunction. That spares most a search."""
        masks: dict[Variable, int] = {}
        waiting = list(parts)
        for part in waiting:
            if not isinstance(part, Atom):
                if part is FALSE or (isinstance(part, AllOf) and len(part.parts) > _WIDE):
                    return False
                waiting += part.parts if isinstance(part, AllOf) else part.parts[:1]
                continue
            variable = part.variable
            mask = masks[variable] = masks.get(variable, part.mask) & part.mask
            if variable.watched and not part.is_rising:
                mask &= self.landmarks.values_after(earlier, variable)
            if not mask or self._costs.get(part) == inf:
                return False
        return True

    def _at_risk(self, formula: Formula, earlier: Formula) -> list[Formula]:
        """Return the formula's parts, without the clauses of a wide one that nothing else in it bears on."""
        parts, wide = [], []
        waiting = [formula]
        for part in waiting:
            if not isinstance(part, AllOf):
                parts.append(part)
            elif len(part.parts) <= _WIDE or part is formula or isinstance(part.parts[0], AllOf):
                waiting += part.parts
            else:
                wide.append(self._clauses.get(part) or self._clauses.setdefault(part, _Clauses(part, self.state)))
        if not wide:
            return parts
        asked = [atom for part in parts if len(part.parts) <= _WIDE for atom in part.atoms()]
        for clauses in wide:
            asked += self.landmarks.among(earlier, clauses.watched)
            asked += clauses.unmet_settings
            parts += clauses.unmet
        for atom in asked:
            for clauses in wide:
                if resting := clauses.resting_on.get(atom.variable):
                    parts += islice((clause for mask, clause in resting if atom.mask & ~mask), _MOST_CLAUSES)
        return parts

    def needs(self, formula: Formula) -> Iterator[Atom]:
        """Yield the atoms that the story must bring about, on the earliest way to the formula."""
        if SETTING_COST < self.cost(formula) < inf:
            if isinstance(formula, Atom):
                yield formula
            for part in [min(formula.parts, key=self.cost)] if isinstance(formula, AnyOf) else formula.parts:
                yield from self.needs(part)

    def chain(self, formula: Formula, is_done: Callable[[Atom], bool], most: float = inf) -> list[Atom]:
        """Return its needs, and theirs in turn, the earliest first. It stops once it has more than `most`."""
        found: dict[Atom, None] = {}
        waiting = [formula]
        while waiting and len(found) <= most:
            for atom in self.needs(waiting.pop()):
                if atom not in found and not is_done(atom) and (way := self.best_way(atom)):
                    found[atom] = None
                    waiting.append(way.need)
        return sorted(found, key=self.cost)

    def after(self, formula: Formula, operator: Operator | None = None) -> "Relaxed":
        """Return the pass that starts from any state in which the formula has just held, or the operator happened."""
        own = {part.variable: part.mask for part in (formula, *formula.parts) if isinstance(part, Atom)}
        own = own if isinstance(formula, AllOf | Atom) else {}
        results = operator.results if operator else {}

        def holds(atom: Atom) -> bool:
            variable = atom.variable
            mask = self.landmarks.values_after(formula, variable)
            if variable in own:
                mask &= variable.later(own[variable])
            if variable in results:
                mask = image(results[variable], mask)
            return bool(mask & atom.mask) and self.can(atom)

        return Relaxed(self.state, holds, self.ways)


class _Clauses:
    """The parts of a wide conjunction, by an atom that must stop holding before each can fail."""

    def __init__(self, formula: Formula, state: State) -> None:
        self.unmet: list[Formula] = []  # from the start. An atom on its own is checked as the costs are
        self.resting_on: dict[Variable, list[tuple[int, Formula]]] = {}
        for clause in formula.parts:
            met = [part for part in clause.branches if part.holds(state)]
            firmest = min(met, key=lambda part: not isinstance(part, Atom) or bool(part.variable.setter), default=None)
            for atom in firmest.atoms() if firmest else ():
                self.resting_on.setdefault(atom.variable, []).append((atom.mask, clause))
            if not firmest and len(self.unmet) < _MOST_CLAUSES and any(each.variable.setter for each in clause.atoms()):
                self.unmet.append(clause)
        self.unmet_settings = [atom for clause in self.unmet for atom in clause.atoms() if atom.variable.setter]
        self.watched = tuple(variable for variable in self.resting_on if variable.watched)


class Landmarks:
    """What every way to a formula passes through, among the masks that `wanted` gives for each variable."""

    def __init__(self, relaxed: Relaxed, wanted: Callable[[Variable], Iterable[int]], only_needs: bool = False) -> None:
        """`only_needs` leaves out what merely comes along with something else."""
        self._relaxed, self._wanted, self._only_needs = relaxed, wanted, only_needs
        self._atoms: list[tuple[Variable, int]] = []  # by bit
        self._bits: dict[Variable, list[tuple[int, int]]] = {}  # each mask, with its bit's number
        self._marks: dict[Formula, int] = {}
        self._groups: dict[int, int] = {}
        self._given: dict[Operator, int] = {}

    def precedes(self, atom: Atom, formula: Formula) -> bool:
        """Return whether the atom is sure to have held by the time that the formula does."""
        bits = [bit for mask, bit in self._bits_of(atom.variable) if not mask & ~atom.mask]
        return any(self.bits(formula) >> bit & 1 for bit in bits)

    def values_after(self, formula: Formula, variable: Variable) -> int:
        """Return the values that the variable may have, at any time since the formula first held."""
        values = variable.everything
        for mask, bit in self._bits_of(variable):
            if self.bits(formula) >> bit & 1:
                values &= variable.later(mask)
        return values

    def among(self, formula: Formula, variables: tuple[Variable, ...]) -> list[Atom]:
        """Return some of its landmarks, of those that are on these variables."""
        if not variables:
            return []
        if id(variables) not in self._groups:
            self._groups[id(variables)] = sum(1 << bit for each in variables for _, bit in self._bits_of(each))
        bits = islice(values_in(self.bits(formula) & self._groups[id(variables)]), _MOST_CLAUSES)
        return [atom for variable, mask in map(self._atoms.__getitem__, bits) for atom in variable.within(mask).atoms()]

    def number(self, variables: Iterable[Variable]) -> None:
        """Give these the next bits, in order, so that the landmarks of two tasks can be compared."""
        for variable in variables:
            self._bits_of(variable)

    def _bits_of(self, variable: Variable) -> list[tuple[int, int]]:
        if variable not in self._bits:
            masks = list(self._wanted(variable))
            self._bits[variable] = [(mask, len(self._atoms) + index) for index, mask in enumerate(masks)]
            self._atoms += [(variable, mask) for mask in masks]
        return self._bits[variable]

    def _implied(self, variable: Variable, values: int) -> int:
        return sum(1 << bit for mask, bit in self._bits_of(variable) if not values & ~mask)

    def bits(self, formula: Formula) -> int:
        """Return the masks that are sure to have held by the time that the formula does, a bit for each."""
        if formula not in self._marks:
            self._work_out(formula)
        return self._marks[formula]

    def _inputs(self, formula: Formula) -> list[tuple[Formula, Operator | None]]:
        relaxed = self._relaxed
        if not SETTING_COST < relaxed.cost(formula) < inf:
            return []
        if isinstance(formula, Atom):
            return [(way.need, way.operator) for way in relaxed.ways(formula) if relaxed.can(way.need)]
        if isinstance(formula, AllOf):
            return [(part, None) for part in formula.parts if relaxed.cost(part) > SETTING_COST]
        return [(part, None) for part in formula.parts if relaxed.can(part)]

    def _work_out(self, goal: Formula) -> None:
        """Start each formula with every landmark, and take them away until none changes."""
        marks, inputs = self._marks, {goal: self._inputs(goal)}
        users: dict[Formula, list[Formula]] = defaultdict(list)
        found = [goal]
        for formula in found:
            for part, _ in inputs[formula]:
                if part not in marks:
                    users[part].append(formula)
                    if part not in inputs:
                        inputs[part] = self._inputs(part)
                        found.append(part)
        found.reverse()  # parts before their wholes, where costs tie
        stale = dict.fromkeys(sorted(found, key=lambda each: (self._relaxed.cost(each), not isinstance(each, Atom))))
        marks.update(dict.fromkeys(found, -1))
        while stale:
            batch, stale = stale, {}
            for formula in batch:
                stale.pop(formula, None)
                if (new := self._combined(formula, inputs[formula])) != marks[formula]:
                    marks[formula] = new
                    stale.update(dict.fromkeys(users.get(formula, ())))

    def _given_by(self, operator: Operator) -> int:
        if operator not in self._given:
            results = operator.results.items()
            self._given[operator] = sum(self._implied(each, image(table, each.everything)) for each, table in results)
        return self._given[operator]

    def _combined(self, formula: Formula, inputs: list[tuple[Formula, Operator | None]]) -> int:
        if not inputs:
            return 0
        is_all = isinstance(formula, AllOf)
        total = 0 if is_all else -1
        for part, operator in inputs:
            bits = self._marks[part]
            if operator and not self._only_needs:
                bits |= self._given_by(operator)
            total = total | bits if is_all else total & bits
        return total | self._implied(formula.variable, formula.mask) if isinstance(formula, Atom) else total


class Risks:
    """What may close one way to an atom."""

    def __init__(self, relaxed: Relaxed, way: Way, own: Formula | None) -> None:
        """`own` is that the way's own item has played, which is no way to it."""
        self._relaxed, self._way, self._own = relaxed, way, own

    def closers(self) -> list[LineOrEvent | None]:
        """Return the items whose playing may undo a part of its need; and None for any other step that may."""
        return list(self._closers(self._way.need, set()))

    def is_shut(self, state: State) -> bool:
        """Return False if nothing that is at risk has been taken. It may still be lost by way of another loss."""
        return self._is_shut(self._way.need, state, _DEEPEST)

    def _at_risk(self, need: Formula) -> list[Atom]:
        """Return the atoms that one step could take from it. A choice with a branch that none can take has none."""
        if isinstance(need, Atom):
            variable = need.variable
            is_free = variable.setter is not None and variable.setter.condition is TRUE
            fades_back = variable.is_rising and not any(each.is_permanent for each in (~need).atoms())
            return [] if need.is_rising or variable.is_local or is_free or fades_back else [need]
        if isinstance(need, AllOf):
            return [atom for part in need.parts for atom in self._at_risk(part)]
        branches = [self._at_risk(each) for each in self._open_branches(need)]
        return [atom for each in branches for atom in each] if all(branches) else []

    def _open_branches(self, choice: Formula) -> list[Formula]:
        return [each for each in choice.parts if each is not self._own and self._relaxed.can(each)]

    def _is_shut(self, need: Formula, state: State, depth: int) -> bool:
        if isinstance(need, AllOf):
            return any(self._is_shut(each, state, depth) for each in need.parts)
        if not isinstance(need, Atom):
            return all(self._is_shut(each, state, depth) for each in self._open_branches(need))
        if need.holds(state) or need.variable.can_be_set(state) or not self._at_risk(need):
            return False
        is_said = need.variable.is_fleeting and depth
        return not is_said or all(self._is_shut(each.need, state, depth - 1) for each in need.ways)

    def _closers(self, need: Formula, seen: set[Formula]) -> Iterator[LineOrEvent | None]:
        for atom in self._at_risk(need):
            variable = atom.variable
            if atom in seen or not self._relaxed.can(atom):
                continue
            seen.add(atom)
            if variable.is_fleeting:  # the line that it follows may be said no more
                for inner in (each for each in atom.ways if each.operator.item):
                    yield from self._closers(inner.need, seen)
                continue
            undoing = [each for other in (~atom).atoms() for each in other.ways]
            for each in undoing + (atom.ways if variable.reactions else []):  # what starts a clock sets it running out
                item = each.operator.item
                if each.operator is not variable.setter and self._relaxed.can(each.need):
                    yield from () if item and item is self._way.operator.item else [item]

"""The part of the task that lies near one question. What is left out is hidden, and may have any value at any time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from heapq import heappop, heappush
from itertools import count

from settled_reach_cli.solver import exact
from settled_reach_cli.solver.relaxed import Relaxed
from settled_reach_cli.solver.task import (
    TRUE,
    WAIT,
    AllOf,
    Atom,
    Effect,
    Effects,
    Formula,
    Operator,
    Signal,
    Table,
    Variable,
    all_of,
)

Move = tuple[Operator, Variable | None, int]  # with the variable that it sets, and the value
Plan = list[Move]
_WIDE = 12  # parts of a conjunction. One with more is looked into later
_BRANCHES = 3  # of a disjunction, that are looked into at once
_PUT_OFF, _FAR = 3, 24  # steps of distance
_SETTING_SIZE = 0.25  # of a variable that the game sets. It hardly adds to a search


class Slice:
    def __init__(
        self,
        relaxed: Relaxed,
        seeds: Iterable[Formula],
        finals: Sequence[Operator] = (),
        *,
        size: float,
        first: Iterable[Variable] = (),
        is_assumed: Callable[[Atom], bool] = lambda atom: False,
        only: Collection[Variable] | None = None,
    ) -> None:
        """Take in `first`, and then the variables nearest to the seeds, up to `size` of them.

        An atom that `is_assumed` brings in no variable. With `only`, no other does either.
        """
        self.relaxed, self._is_assumed, self._only = relaxed, is_assumed, only
        self.variables: dict[Variable, None] = {}
        self.operators: dict[Operator, None] = {}
        self._seen: dict[Formula, None] = {}
        self._queue: list[tuple[float, int, Variable | Sequence[Formula]]] = []
        self._order = count()
        self._conditions: dict[Variable, list[Formula]] = defaultdict(list)  # of effects on hidden variables
        self.finals = [each for each in finals if relaxed.is_possible(each.condition)]
        for variable in (each for each in first if not each.is_hidden):
            heappush(self._queue, (0, next(self._order), variable))
        for formula in (*seeds, *(each.condition for each in self.finals)):
            self._look_into(formula, 0)
        farthest = size / 2  # so that a slice with room to spare is not filled with what hardly bears on it
        while self._queue and self._queue[0][0] <= (farthest if size > 0 else 0):
            distance, _, nearest = heappop(self._queue)
            if not isinstance(nearest, Variable):
                for part in nearest:
                    self._look_into(part, distance)
            elif nearest not in self.variables:
                size -= _SETTING_SIZE if nearest.setter else 1
                self._take_in(nearest, distance)
        # It may still have stopped at what is assumed.
        self.is_whole = all(isinstance(each, Variable) and each in self.variables for _, _, each in self._queue)

    @property
    def atoms(self) -> list[Atom]:
        """Return those that its conditions ask of its variables, with those of one condition together."""
        return [each for each in self._seen if isinstance(each, Atom) and each.variable in self.variables]

    def _look_into(self, formula: Formula, distance: float) -> None:
        relaxed = self.relaxed
        if formula in self._seen or not relaxed.can(formula):
            return
        self._seen[formula] = None
        if isinstance(formula, Atom):
            variable = formula.variable
            if variable in self.variables or variable.is_hidden or not relaxed.can(~formula):
                return
            if self._is_assumed(formula):
                return
            if variable.is_local:
                self._take_in(variable, distance)
            elif self._only is None or variable in self._only:
                heappush(self._queue, (distance + (0.5 if variable.setter else 1), next(self._order), variable))
            return
        parts: Sequence[Formula] = formula.parts
        if isinstance(formula, AllOf):
            soon = len(parts) if len(parts) <= _WIDE else 0
        else:
            parts, soon = sorted(parts, key=relaxed.cost), _BRANCHES
            if any(isinstance(part, Atom) and self._is_assumed(part) for part in parts):  # the rest then add little
                return
        for part in parts[:soon]:
            self._look_into(part, distance)
        if parts[soon:]:
            heappush(self._queue, (distance + _PUT_OFF + len(parts) / 2, next(self._order), parts[soon:]))

    def _take_in(self, variable: Variable, distance: float) -> None:
        self.variables[variable] = None
        for condition in self._conditions.pop(variable, ()):
            self._look_into(condition, distance)
        for operator in variable.writers():
            if operator in self.operators or not self.relaxed.is_possible(operator.condition):
                continue
            self.operators[operator] = None
            # What opens an encounter, or only ties with a thought, is seldom the point, and there is much of it.
            is_tie = operator.is_forced and not operator.changes(variable)
            aside = _FAR if is_tie else _PUT_OFF if operator.item and variable.is_fleeting else 0
            self._look_into(operator.condition, distance + aside)
            for effect in operator.effects:
                if isinstance(effect, Effect) and effect.condition is not TRUE:
                    if any(each in self.variables for each in effect.changes):
                        self._look_into(effect.condition, distance)
                    for each in effect.changes:
                        self._conditions[each].append(effect.condition)


class Encoding:
    """A slice as plain numbers, for the process that searches it."""

    def __init__(self, part: Slice, is_assumed: Callable[[Atom], bool] = lambda atom: False) -> None:
        self._relaxed, self._is_assumed, self._finals = part.relaxed, is_assumed, part.finals
        self.variables = _in_order(part)
        self._numbers = {variable: number for number, variable in enumerate(self.variables)}
        self._nodes: dict[exact.Node, int] = {(kind,): number for number, kind in enumerate(exact.CONSTANTS)}
        self._encoded: dict[Formula, int] = {}
        self._assumed: set[int] = set()  # those that are on visible variables
        self._reactions: dict[Signal, dict[Variable, Table | None]] = defaultdict(dict)
        for variable in self.variables:
            for signal, table in variable.reactions.items():
                self._reactions[signal][variable] = table
        self._cleared: dict[Variable, Table | None] = {each: each.set_to(0) for each in self.variables if each.is_local}
        # A search goes backwards, so it gets furthest in one round if the latest come first.
        operators = sorted(part.operators, key=lambda each: -part.relaxed.cost(each.condition))
        self._forced = [each for each in operators if each.is_forced]
        self._not_mid_set = all_of(*(each.equals(0) for each in self.variables if each.is_mid_set))
        self._setters = {variable.setter: variable for variable in self.variables}
        moves = {operator: self._move(operator) for operator in operators}
        # Of those that look alike here, the earliest will do.
        unlike = {move: operator for operator, move in moves.items() if move.condition != exact.NEVER}
        self._moves, self._operators = list(unlike), list(unlike.values())

    def problem(self, before: Formula, after: Formula, goal: Formula, may_wait: bool = True) -> exact.Problem:
        finals = [self._move(each) for each in self._finals]
        before_node, after_node, goal_node = map(self._node, (before, after, goal))
        return exact.Problem(
            sizes=[each.size for each in self.variables],
            start=[each.read(self._relaxed.state) for each in self.variables],
            nodes=list(self._nodes),
            moves=[*self._moves, exact.Move(exact.ALWAYS, self._effects([]))],  # the last does nothing
            finals=finals,
            before=before_node,
            after=after_node,
            goal=goal_node,
            assumed=sorted(self._assumed),
            may_wait=may_wait,
        )

    def decoded(self, plan: exact.Plan) -> Plan:
        operators = [*self._operators, None, *self._finals]
        return [(each, self._setters.get(each), value or 0) for number, value in plan if (each := operators[number])]

    def _move(self, operator: Operator) -> exact.Move:
        effects = self._effects(operator.effects, operator.continues)
        takes_time = any(isinstance(each, str) and each.startswith(WAIT) for each in operator.effects)
        is_setting = operator in self._setters
        changed = (each for effect in operator.effects if isinstance(effect, Effect) for each in effect.changes)
        prepared = (each for each in changed if each.setter is operator or (each.is_fleeting and not operator.item))
        prepares = tuple({self._numbers[each] for each in prepared if each in self._numbers})
        sooner = [~each.condition for each in self._forced if each.rank < operator.rank] if operator.rank else []
        return exact.Move(
            self._node(all_of(operator.condition, TRUE if is_setting else self._not_mid_set, *sooner)),
            effects,
            operator.is_sure,
            operator.is_forced,
            is_setting,
            takes_time,
            prepares,
        )

    def _effects(self, effects: Effects, continues: bool = False) -> tuple[exact.Change, ...]:
        found = []
        for effect in effects if continues else (Effect(TRUE, self._cleared), *effects):
            condition, changes = effect if isinstance(effect, Effect) else (TRUE, self._reactions.get(effect, {}))
            visible = tuple([(self._numbers[each], table) for each, table in changes.items() if each in self._numbers])
            if visible and (node := self._node(condition)) != exact.NEVER:
                found.append((node, visible))
        return tuple(found)

    def _node(self, formula: Formula) -> int:
        if formula not in self._encoded:
            self._encoded[formula] = self._encode(formula)
        return self._encoded[formula]

    def _encode(self, formula: Formula) -> int:
        if not self._relaxed.can(formula):
            return exact.NEVER
        if isinstance(formula, Atom):
            if not self._relaxed.can(~formula):
                return exact.ALWAYS
            if formula.variable not in self._numbers:
                return exact.ASSUMED if self._is_assumed(formula) else exact.UNKNOWN
            node = self._nodes.setdefault(("atom", self._numbers[formula.variable], formula.mask), len(self._nodes))
            if self._is_assumed(formula):
                self._assumed.add(node)
            return node
        kind, neutral, deciding = (
            ("all", exact.ALWAYS, exact.NEVER) if isinstance(formula, AllOf) else ("any", exact.NEVER, exact.ALWAYS)
        )
        parts = sorted(set(map(self._node, formula.parts)) - {neutral})
        if deciding in parts:
            return deciding
        if len(parts) <= 1:
            return parts[0] if parts else neutral
        return self._nodes.setdefault((kind, *parts), len(self._nodes))


def _in_order(part: Slice) -> list[Variable]:
    """Return the variables with each soon after the one that it waits on. The search's size turns on this."""
    relaxed = part.relaxed
    children: dict[Variable | None, list[Variable]] = defaultdict(list)
    earliest: dict[Variable, Operator] = {}
    for operator in sorted(part.operators, key=lambda each: relaxed.cost(each.condition)):
        for effect in operator.effects:
            for variable in effect.changes if isinstance(effect, Effect) else ():
                if variable in part.variables:
                    earliest.setdefault(variable, operator)
    placed: dict[Variable, Variable | None] = {}
    for variable, operator in earliest.items():
        needs = [atom for atom in relaxed.needs(operator.condition) if atom.variable in placed]
        placed[variable] = max(needs, key=relaxed.cost).variable if needs else None
    weights = dict.fromkeys(part.variables, 1)
    for variable in reversed(placed):
        if parent := placed[variable]:
            weights[parent] += weights[variable]
    for variable in part.variables:
        children[None if variable.is_local else placed.get(variable)].append(variable)
    met = {variable: index for index, variable in enumerate(dict.fromkeys(atom.variable for atom in part.atoms))}
    order: list[Variable] = []
    waiting: list[Variable | None] = [None]
    while waiting:
        if each := waiting.pop():
            order.append(each)
        waiting += sorted(children[each], key=lambda x: (not x.is_local, weights[x], met.get(x, 0)))[::-1]
    return order

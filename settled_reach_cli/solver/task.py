"""Finite variables, formulas over them, and the operators that change them.

A set of a variable's values is a mask, with bit `n` for the value `n`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.scenarios.steps import Step

Table = tuple[int, ...]  # a variable's new value, for each old one
Signal = str  # an effect on every variable that has a reaction to it, such as a minute passing
Write = Callable[[State, dict[str, Any], int], None]  # adds a value to a `set` step
WAIT = "wait"  # how each signal starts by which time passes
_MOST_INLINED = 8  # parts. A longer formula stays whole inside another, so that work on it is shared


def values_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(values: Iterable[int]) -> int:
    return sum(1 << value for value in set(values))


@lru_cache(maxsize=4096)
def image(table: Table, mask: int) -> int:
    """Return the values that the table makes of these."""
    return mask_of(table[value] for value in values_in(mask))


@lru_cache(maxsize=4096)
def _preimage(table: Table, mask: int) -> int:
    return mask_of(old for old, new in enumerate(table) if mask >> new & 1)


@lru_cache(maxsize=4096)
def _closure(tables: frozenset[Table], mask: int) -> int:
    new = mask
    while new:
        new = mask_of(table[value] for table in tables for value in values_in(new)) & ~mask
        mask |= new
    return mask


class Variable:
    """One finite part of the engine's state. The translation sets whichever of the defaults below do not suit it."""

    setter: "Operator | None" = None  # game code giving it any value, in a `set` step
    write: Write | None = None
    put: Callable[[State, int], State] | None = None  # gives it a value directly. Each that a gate reads has one
    reactions: Mapping[Signal, Table] = {}
    is_rising = False  # nothing but time lowers it
    is_milestone = False  # much may wait on it, so it is worth proving that it cannot be lost
    is_fleeting = False  # most steps undo it, so it is to be got last
    is_local = False  # it is 0 again as the next operator starts, and between the engine's steps
    is_hidden = False  # no search follows it, so there it may have any value at any time
    is_mid_set = False  # a local that is 1 within a `set` step, when only more of that step can happen
    watched: tuple[int, ...] = ()  # the masks of which it is worth knowing that every way passes through them
    _tables: frozenset[Table] | None = None

    def __init__(
        self,
        key: tuple[Hashable, ...],
        size: int,
        read: Callable[[State], int],
        find: "Callable[[Variable, bool], Iterable[Operator]]",
    ) -> None:
        self.key, self.size, self.read, self._find = key, size, read, find
        self.everything = (1 << size) - 1
        self._atoms: dict[int, Atom] = {}

    def __repr__(self) -> str:
        return " ".join(map(str, self.key))

    def sources(self) -> "Iterable[Operator]":
        """Return enough operators to give it every value that it can come to have."""
        return self._find(self, False)

    def writers(self) -> "Iterable[Operator]":
        """Return enough operators to change it in every way that a playthrough can, with every side effect."""
        return self._find(self, True)

    def within(self, mask: int) -> "Formula":
        if mask not in self._atoms:
            if mask in (0, self.everything):
                return TRUE if mask else FALSE
            self._atoms[mask] = Atom(self, mask)
        return self._atoms[mask]

    def among(self, values: Iterable[int]) -> "Formula":
        return self.within(mask_of(values))

    def at_least(self, value: int) -> "Formula":
        return self.within(self.everything >> value << value)

    def equals(self, value: int) -> "Formula":
        return self.within(1 << value)

    def set_to(self, value: int) -> Table:
        return (value,) * self.size

    def later(self, mask: int) -> int:
        """Return the values that it might have at any time after it has had one of these."""
        if self.setter:
            return self.everything
        if self._tables is None:
            tables = (table for each in self.sources() for _, table in each.changes(self) if table)
            self._tables = frozenset([*tables, *self.reactions.values()])
        return _closure(self._tables, mask)


class Formula:
    """A condition on the variables, with no negation inside it. Formulas compare by identity."""

    __slots__ = ("_negated",)
    parts: "tuple[Formula, ...]"

    def __init__(self) -> None:
        self._negated: Formula | None = None

    def holds(self, state: State) -> bool:
        raise NotImplementedError

    def _negation(self) -> "Formula":
        raise NotImplementedError

    def __invert__(self) -> "Formula":
        if self._negated is None:
            self._negated = self._negation()
        return self._negated

    def atoms(self) -> "Iterator[Atom]":
        for part in self.parts:
            yield from part.atoms()


class Atom(Formula):
    """That a variable has one of some values."""

    __slots__ = ("_ways", "mask", "variable")
    parts = ()

    def __init__(self, variable: Variable, mask: int) -> None:
        self.variable, self.mask, self._negated = variable, mask, None
        self._ways: list[Way] | None = None

    def __repr__(self) -> str:
        return f"{self.variable} in {list(values_in(self.mask))}"

    def holds(self, state: State) -> bool:
        return bool(self.mask >> self.variable.read(state) & 1)

    def _negation(self) -> Formula:
        return self.variable.within(self.variable.everything & ~self.mask)

    def atoms(self) -> "Iterator[Atom]":
        yield self

    @property
    def is_permanent(self) -> bool:
        """Return whether it holds for good once it has held."""
        return self.variable.later(self.mask) == self.mask

    @property
    def is_rising(self) -> bool:
        """Return whether it holds, once it has held, until time passes."""
        return self.variable.is_rising and self.mask + (self.mask & -self.mask) > self.variable.everything

    @property
    def ways(self) -> "list[Way]":
        """Return the ways to make it hold, where it does not."""
        if self._ways is None:
            self._ways, variable = [], self.variable
            for operator in variable.sources():
                for condition, table in operator.changes(variable):
                    before = _preimage(table, self.mask) if table else variable.everything
                    if before & ~self.mask:
                        is_plain = condition is TRUE and before == variable.everything
                        need = operator.condition
                        self._ways.append(
                            Way(operator, need if is_plain else all_of(need, condition, variable.within(before)))
                        )
        return self._ways


class AllOf(Formula):
    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Formula, ...]) -> None:
        self.parts, self._negated = parts, None

    def __repr__(self) -> str:
        return f"all{self.parts}"

    def holds(self, state: State) -> bool:
        for part in self.parts:  # noqa: SIM110 - a generator would double the cost of the commonest call
            if not part.holds(state):
                return False
        return True

    def _negation(self) -> Formula:
        return any_of(*[~part for part in self.parts])


class AnyOf(Formula):
    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Formula, ...]) -> None:
        self.parts, self._negated = parts, None

    def __repr__(self) -> str:
        return f"any{self.parts}"

    def holds(self, state: State) -> bool:
        for part in self.parts:  # noqa: SIM110 - as in AllOf
            if part.holds(state):
                return True
        return False

    def _negation(self) -> Formula:
        return all_of(*[~part for part in self.parts])


TRUE: Formula = AllOf(())
FALSE: Formula = AnyOf(())


def all_of(*formulas: Formula) -> Formula:
    return _joined(formulas, AllOf, int.__and__, TRUE, FALSE)


def any_of(*formulas: Formula) -> Formula:
    return _joined(formulas, AnyOf, int.__or__, FALSE, TRUE)


def _joined(
    formulas: Iterable[Formula],
    kind: type[AllOf | AnyOf],
    merge: Callable[[int, int], int],
    neutral: Formula,
    deciding: Formula,
) -> Formula:
    """Return the formulas as one, with a single atom for each variable."""
    given = [each for each in formulas if each is not neutral]
    if len(given) == 1:
        return given[0]
    parts: dict[object, Formula] = {}
    for formula in given:
        for part in formula.parts if type(formula) is kind and len(formula.parts) <= _MOST_INLINED else (formula,):
            if type(part) is not Atom:
                if part is deciding:
                    return deciding
                parts[part] = part
            elif isinstance(earlier := parts.setdefault(part.variable, part), Atom) and earlier is not part:
                parts[part.variable] = merged = part.variable.within(merge(earlier.mask, part.mask))
                if merged is deciding:
                    return deciding
    joined = tuple(parts.values())
    return kind(joined) if len(joined) > 1 else joined[0] if joined else neutral


def for_good(formula: Formula) -> Formula:
    """Return that the formula holds, by atoms that can never stop holding."""
    if isinstance(formula, Atom):
        return formula if formula.is_permanent and not formula.variable.is_local else FALSE
    return (all_of if isinstance(formula, AllOf) else any_of)(*map(for_good, formula.parts))


class Effect(NamedTuple):
    """Its condition is read after the operator's earlier effects."""

    condition: Formula
    changes: Mapping[Variable, Table | None]  # None: to any value


def regressed(formula: Formula, effects: Sequence[Effect | Signal]) -> Formula:
    """Return what must hold before the effects, for the formula to hold after them."""
    if not isinstance(formula, Atom):
        return (all_of if isinstance(formula, AllOf) else any_of)(*[regressed(x, effects) for x in formula.parts])
    variable = formula.variable
    for index, effect in reversed(list(enumerate(effects))):
        condition = effect.condition if isinstance(effect, Effect) else TRUE
        if table := effect.changes.get(variable) if isinstance(effect, Effect) else variable.reactions.get(effect):
            changed = all_of(condition, variable.within(_preimage(table, formula.mask)))
            return regressed(any_of(changed, all_of(~condition, formula)), effects[:index])
    return formula


class Operator:
    """Something that can happen: a step of the engine, a few of them, or the thought that ends one."""

    __slots__ = "_effects condition continues cost is_forced is_sure item places rank results steps".split()

    def __init__(
        self,
        condition: Formula,
        effects: Callable[[], Sequence[Effect | Signal]],
        steps: Callable[[State], Sequence[Step]] | None,
        *,
        results: Mapping[Variable, Table] | None = None,
        item: LineOrEvent | None = None,
        cost: int = 10,
        is_sure: bool = True,
        is_forced: bool = False,
        rank: float = 0,
        continues: bool = False,
        places: tuple[str, ...] = (),
    ) -> None:
        self.condition = condition
        self._effects: Callable[[], Sequence[Effect | Signal]] | Sequence[Effect | Signal] = effects
        # How to take it from a state. Those of a forced one are keys to add to the step before.
        self.steps = steps
        self.results = results or {}  # its main effects again, which are sure to last to its end, and cheap to know
        self.item = item  # what it plays
        self.cost = cost  # of several ways, a witness takes the cheapest
        # False where it stands for more than the engine may do. It then serves to rule things out, and to try.
        self.is_sure = is_sure and steps is not None
        self.is_forced = is_forced  # while any such can happen, nothing else can
        self.rank = rank  # a forced one waits for those of a lower rank
        self.continues = continues  # it keeps the locals of the operator before it
        self.places = places  # it happens at one of these. From anywhere else its step goes to the first

    def __repr__(self) -> str:
        return f"<{self.item.id if self.item else self.effects}>"

    @property
    def effects(self) -> Sequence[Effect | Signal]:
        if callable(self._effects):
            self._effects = self._effects()
        return self._effects

    def changes(self, variable: Variable) -> list[tuple[Formula, Table | None]]:
        """Return what it may do to the variable, each with its condition."""
        if variable in self.results:
            return [(TRUE, self.results[variable])]
        return [
            (effect.condition, effect.changes[variable])
            if isinstance(effect, Effect)
            else (TRUE, variable.reactions[effect])
            for effect in self.effects
            if (variable in effect.changes if isinstance(effect, Effect) else effect in variable.reactions)
        ]


class Way(NamedTuple):
    operator: Operator
    need: Formula  # what must hold first, for the operator to make the atom hold


Choice = dict[Variable, int]  # a mask for each variable that matters
_MOST_TRIES = 200
_MOST_COMPARED = 16  # alternatives that are priced at once


class GaveUpError(Exception):
    """There were too many alternatives to try. Nothing follows from that."""


def satisfy(
    formula: Formula,
    value: Callable[[Variable], int | None],
    price: Callable[[Atom], float],
    domain: Callable[[Variable], int] | None = None,
) -> Choice | None:
    """Return the choice, or None if there is none. Raises GaveUpError.

    A variable keeps its `value`, if it has one and the choice allows that. `price` is what it takes to make an atom
    hold, or infinity. `domain` has the values that a variable may be given.
    """
    return _Chooser(value, price, domain).choose([formula], {}, [])


class _Chooser:
    def __init__(
        self,
        value: Callable[[Variable], int | None],
        price: Callable[[Atom], float],
        domain: Callable[[Variable], int] | None,
    ) -> None:
        self._value, self._price, self._domain = value, price, domain
        self._values: dict[Variable, int] = {}
        self._tries = 0

    def choose(self, wanted: list[Formula], chosen: Choice, forks: list[Formula]) -> Choice | None:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise GaveUpError
        chosen, forks = dict(chosen), list(forks)
        if not self._narrow(wanted, chosen, forks):
            return None
        options = [self._options(fork, chosen) for fork in forks if not self._holds(fork, chosen)]
        if not options:
            return chosen
        fewest = min(options, key=len)
        # Most forks have nothing to do with each other, so the cheapest branches of all usually go together.
        if len(options) > 1 and fewest and (found := self.choose([each[0] for each in options], chosen, forks)):
            return found
        for part in fewest:
            if (found := self.choose([part], chosen, forks)) is not None:
                return found
        return None

    def _mask(self, variable: Variable, chosen: Choice) -> int:
        return chosen.get(variable) or (self._domain(variable) if self._domain else variable.everything)

    def _narrow(self, wanted: list[Formula], chosen: Choice, forks: list[Formula]) -> bool:
        for formula in wanted:
            if isinstance(formula, Atom):
                mask = chosen[formula.variable] = self._mask(formula.variable, chosen) & formula.mask
                if not mask or self._price(formula) == inf:
                    return False
            elif isinstance(formula, AllOf):
                wanted += formula.parts
            else:
                forks.append(formula)
        return True

    def _holds(self, formula: Formula, chosen: Choice) -> bool:
        if isinstance(formula, Atom):
            variable = formula.variable
            if variable not in self._values:
                value = self._value(variable)
                self._values[variable] = 0 if value is None else 1 << value
            mask = self._mask(variable, chosen)
            return not (mask & self._values[variable] or mask) & ~formula.mask
        needs_all = isinstance(formula, AllOf)
        for part in formula.parts:
            if self._holds(part, chosen) != needs_all:
                return not needs_all
        return needs_all

    def _options(self, fork: Formula, chosen: Choice) -> list[Formula]:
        """Return the branches that are not plainly closed, the cheapest first."""
        priced: list[tuple[float, Formula]] = []
        for index, part in enumerate(fork.parts):
            if len(priced) == _MOST_COMPARED:
                priced += [(inf, each) for each in fork.parts[index:]]
                break
            if (price := self._estimate(part, chosen)) < inf:
                priced.append((price, part))
        return [part for _, part in sorted(priced, key=lambda pair: pair[0])]

    def _estimate(self, formula: Formula, chosen: Choice) -> float:
        if isinstance(formula, Atom):
            return self._price(formula) if self._mask(formula.variable, chosen) & formula.mask else inf
        prices = (self._estimate(part, chosen) for part in formula.parts)
        return sum(prices) if isinstance(formula, AllOf) else min(prices, default=inf)

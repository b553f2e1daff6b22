"""Finite variables, formulas over them, the operators that change them, and choosing values to satisfy a formula.

A set of a variable's values is a mask, with bit `n` for the value `n`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.scenarios.steps import Step

Table = tuple[int, ...]  # a variable's new value, for each old one
Signal = str  # an effect on every variable that has a reaction to it, such as a minute passing
Write = Callable[[State, dict[str, Any], int], None]  # adds a value to a `set` step
Choice = dict["Variable", int]  # a mask for each variable that matters
WAIT = "wait"  # how each signal starts by which time passes
_MOST_INLINED = 8  # parts. A longer formula stays whole inside another, so that work on it is shared
_MOST_TRIES = 200  # to satisfy one formula
_MOST_COMPARED = 16  # alternatives that are priced at once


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

    def can_be_set(self, state: State) -> bool:
        return self.setter is not None and self.setter.condition.holds(state)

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

    __slots__ = ("_negated", "parts")

    def __init__(self, parts: "tuple[Formula, ...]" = ()) -> None:
        self.parts = parts
        self._negated: Formula | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.parts}"

    def holds(self, state: State) -> bool:
        raise NotImplementedError

    def _negation(self) -> "Formula":
        return (any_of if isinstance(self, AllOf) else all_of)(*[~part for part in self.parts])

    def __invert__(self) -> "Formula":
        if self._negated is None:
            self._negated = self._negation()
        return self._negated

    def with_parts(self, parts: "Iterable[Formula]") -> "Formula":
        """Return the conjunction or disjunction, whichever this is, of other parts."""
        return (all_of if isinstance(self, AllOf) else any_of)(*parts)

    @property
    def branches(self) -> "tuple[Formula, ...]":
        """Return the parts of a disjunction. Any other formula is its own one branch."""
        return self.parts if isinstance(self, AnyOf) else (self,)

    def atoms(self) -> "Iterator[Atom]":
        for part in self.parts:
            yield from part.atoms()


class Atom(Formula):
    """That a variable has one of some values."""

    __slots__ = ("_ways", "mask", "variable")

    def __init__(self, variable: Variable, mask: int) -> None:
        self.variable, self.mask, self.parts, self._negated = variable, mask, (), None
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
    __slots__ = ()

    def holds(self, state: State) -> bool:
        for part in self.parts:  # noqa: SIM110 - a generator would double the cost of the commonest call
            if not part.holds(state):
                return False
        return True


class AnyOf(Formula):
    __slots__ = ()

    def holds(self, state: State) -> bool:
        for part in self.parts:  # noqa: SIM110 - as in AllOf
            if part.holds(state):
                return True
        return False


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
    return formula.with_parts(map(for_good, formula.parts))


class Effect(NamedTuple):
    """Its condition is read after the operator's earlier effects."""

    condition: Formula
    changes: Mapping[Variable, Table | None]  # None: to any value


Effects = Sequence[Effect | Signal]


def regressed(formula: Formula, effects: Effects) -> Formula:
    """Return what must hold before the effects, for the formula to hold after them."""
    if not isinstance(formula, Atom):
        return formula.with_parts([regressed(part, effects) for part in formula.parts])
    variable = formula.variable
    for index, effect in reversed(list(enumerate(effects))):
        condition = effect.condition if isinstance(effect, Effect) else TRUE
        if table := effect.changes.get(variable) if isinstance(effect, Effect) else variable.reactions.get(effect):
            changed = all_of(condition, variable.within(_preimage(table, formula.mask)))
            return regressed(any_of(changed, all_of(~condition, formula)), effects[:index])
    return formula


@dataclass(eq=False, slots=True)
class Operator:
    """Something that can happen: a step of the engine, a few of them, or the thought that ends one."""

    condition: Formula
    _effects: Effects | Callable[[], Effects]  # most are never looked at, so they may wait to be worked out
    # How to take it from a state. Those of a forced one are keys to add to the step before.
    steps: Callable[[State], Sequence[Step]] | None
    _: KW_ONLY
    # Its main effects again, which are sure to last to its end, and cheap to know.
    results: Mapping[Variable, Table] = field(default_factory=dict)
    item: LineOrEvent | None = None  # what it plays
    cost: int = 10  # of several ways, a witness takes the cheapest
    # False where it stands for more than the engine may do. It then serves to rule things out, and to try.
    is_sure: bool = True
    is_forced: bool = False  # while any such can happen, nothing else can
    rank: float = 0  # a forced one waits for those of a lower rank
    continues: bool = False  # it keeps the locals of the operator before it
    places: tuple[str, ...] = ()  # it happens at one of these. From anywhere else its step goes to the first

    def __post_init__(self) -> None:
        self.is_sure = self.is_sure and self.steps is not None

    def __repr__(self) -> str:
        return f"<{self.item.id if self.item else self.effects}>"

    @property
    def effects(self) -> Effects:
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


class GaveUpError(Exception):
    """There were too many alternatives to try. Nothing follows from that."""


def satisfy(
    formula: Formula,
    value: Callable[[Variable], int | None],
    price: Callable[[Atom], float],
    domain: Callable[[Variable], int] | None = None,
) -> Choice | None:
    """Return a choice that changes as little as is quick to find, or None if there is none. Raises GaveUpError.

    A variable keeps its `value`, if it has one and the choice allows that. `price` is what it takes to make an atom
    hold, or infinity. `domain` has the values that a variable may be given.
    """
    return _Chooser(value, price, domain).choose([formula], {}, [])


@dataclass
class _Chooser:
    _value: Callable[[Variable], int | None]
    _price: Callable[[Atom], float]
    _domain: Callable[[Variable], int] | None
    _values: dict[Variable, int] = field(default_factory=dict)
    _tries: int = 0

    def choose(self, wanted: list[Formula], chosen: Choice, forks: list[Formula]) -> Choice | None:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise GaveUpError
        chosen, forks = dict(chosen), list(forks)
        if not self._narrow(wanted, chosen, forks):
            return None
        options = {fork: self._options(fork, chosen) for fork in forks if not self._holds(fork, chosen)}
        if not options:
            return chosen
        narrowest = min(options, key=lambda fork: len(options[fork]))
        attempts = [{narrowest: branch} for branch in options[narrowest]]
        if len(options) > 1 and attempts:
            # Most forks have nothing to do with each other, so the cheapest branches of all usually go together.
            attempts.insert(0, {fork: branches[0] for fork, branches in options.items()})
        for taken in attempts:
            others = [fork for fork in forks if fork not in taken]
            if (found := self.choose(list(taken.values()), chosen, others)) is not None:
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

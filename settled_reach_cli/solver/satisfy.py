"""Choosing values that make a formula hold, by changing as little as is quick to find."""

from collections.abc import Callable
from math import inf

from settled_reach_cli.solver.task import AllOf, Atom, Formula, Variable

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
    return _Search(value, price, domain).choose([formula], {}, [])


class _Search:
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

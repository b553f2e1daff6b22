"""Values as writers type them, the counters and states that a story keeps, and the changes that it makes to them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.wording import did_you_mean, listing, shown

Value = int | str
Fault = tuple[str, str]  # what is wrong, and the cure


def as_tuple(value: Any) -> tuple[Any, ...]:
    """Return a list's items, one item as a tuple of one, or an empty tuple for None."""
    if type(value) is list:
        return tuple(value)
    return () if value is None else (value,)


def as_value(typed: object) -> Value:
    """Return the value that is meant: `3` and `"3"` are the same."""
    if isinstance(typed, str):
        return int(typed) if re.fullmatch(r"-?[0-9]{1,18}", typed) else typed
    return int(typed) if isinstance(typed, int | float) else str(typed)


class StoryVariable(NamedTuple):
    id: str
    origin: Origin
    values: Sequence[Value]  # a range of numbers, or a tuple of states
    start: Value
    external: bool = False
    description: str = ""

    @property
    def numbers(self) -> range | None:
        """Return its range, if it counts."""
        return self.values if isinstance(self.values, range) else None

    def can_be(self, value: Value) -> bool:
        return (self.numbers is None or isinstance(value, int)) and value in self.values

    def fault_in(self, value: Value) -> Fault | None:
        """Return why it can never have this value, if so."""
        if self.can_be(value):
            return None
        if self.numbers:
            ends = f"from {self.numbers[0]} to {self.numbers[-1]}"
            return (
                f"{self.id} runs {ends}, so it is never {value}.",
                f"Use a whole number {ends}, or widen its `range`.",
            )
        states = list(map(str, self.values))
        choices = f"Choose from {listing(states, 'or', 12)}."
        return f"{self.id} has no state {shown(str(value))}.", did_you_mean(str(value), states, choices)


class Change(NamedTuple):
    """It has `to`, or else `add`."""

    variable: str
    add: int = 0
    to: Value | None = None

    def applied(self, variable: StoryVariable, before: Value) -> Value:
        """A change that does not suit the variable is an error where it stands, and here does nothing."""
        if self.to is not None:
            return self.to if variable.can_be(self.to) else before
        if (numbers := variable.numbers) and isinstance(before, int):
            return min(max(before + self.add, numbers[0]), numbers[-1])
        return before

    def as_written(self) -> dict[str, Value]:
        return {"variable": self.variable} | ({"add": self.add} if self.to is None else {"set": self.to})

    def __str__(self) -> str:
        return f"{self.variable} {self.add:+}" if self.to is None else f"{self.variable} = {self.to}"

"""A run's own random choices. They rest on `random()` alone, which is the same on every Python."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, *seed: object) -> None:
        self._random = Random(" ".join(map(str, seed))).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def happens(self, chance: float) -> bool:
        return self._random() < chance

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T], most: int | None = None) -> Iterator[T]:
        """Yield the items in a random order. Taking a few of a long list costs only those few."""
        return islice(self._shuffled(items), most)

    def _shuffled(self, items: Sequence[T]) -> Iterator[T]:
        moved: dict[int, int] = {}
        for left in range(len(items), 0, -1):
            index = self.below(left)
            yield items[moved.get(index, index)]
            moved[index] = moved.get(left - 1, left - 1)

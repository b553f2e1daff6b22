"""Figures with their margins of error, all at 95% confidence."""

from collections.abc import Sequence
from math import ceil, floor, sqrt
from statistics import NormalDist, median_low
from typing import NamedTuple

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_FEWEST = 6  # with fewer values, the true median is too often outside them all


class Share(NamedTuple):
    value: float
    margin: float
    of: int  # how many it is a share of. With none, the margin is 1


class Median(NamedTuple):
    value: int
    bounds: tuple[int, int] | None  # None: there are too few values to say


def share(hits: int, total: int) -> Share:
    """Return the share of independent trials. Its margin reaches the far end of Wilson's interval, so is never 0."""
    if not total:
        return Share(0.0, 1.0, 0)
    value, pull = hits / total, _Z**2 / total
    centre = (value + pull / 2) / (1 + pull)
    half = _Z * sqrt(value * (1 - value) / total + pull / (4 * total)) / (1 + pull)
    return Share(value, abs(centre - value) + half, total)


def rate(by_run: Sequence[tuple[int, int]]) -> Share:
    """Return the share of all trials, given each run's hits and trials.

    A run's exchanges are alike, such as all silent once an NPC is hostile. So the margin comes from how runs differ,
    where that is wider.
    """
    runs = [(hits, total) for hits, total in by_run if total]
    pooled = share(sum(hits for hits, _ in runs), sum(total for _, total in runs))
    if len(runs) < 2:
        return pooled._replace(margin=1.0)
    squares = sum((hits - pooled.value * total) ** 2 for hits, total in runs)
    between_runs = _Z * sqrt(squares * len(runs) / (len(runs) - 1)) / pooled.of
    return pooled._replace(margin=min(1.0, max(pooled.margin, between_runs)))


def median(values: Sequence[int]) -> Median | None:
    """Return the middle value, between the two whose ranks bound the true median; or None if there are no values."""
    if not values:
        return None
    ordered, middle, reach = sorted(values), (len(values) - 1) / 2, _Z * sqrt(len(values)) / 2
    low, high = max(0, floor(middle - reach)), min(len(values) - 1, ceil(middle + reach))
    return Median(median_low(ordered), (ordered[low], ordered[high]) if len(values) >= _FEWEST else None)

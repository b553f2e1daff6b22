"""A margin is a claim: about nineteen figures in twenty are within it."""

from random import Random

import pytest

from settled_reach_cli.analysis.playtest.margins import median, rate, share


def test_a_share_matches_wilsons_interval():
    assert share(0, 200).margin == pytest.approx(0.01885, abs=1e-5)
    assert share(50, 100).margin == pytest.approx(0.09617, abs=1e-5)


@pytest.mark.parametrize("chances", [(0.25,), (0.0, 0.5), (0.0, 0.0, 0.0, 1.0)], ids=str)
def test_a_rate_is_within_its_margin_however_much_runs_differ(chances):
    random, within = Random(1), 0
    for _ in range(300):
        runs = [(random.choice(chances), random.randint(1, 20)) for _ in range(80)]
        found = rate([(sum(random.random() < chance for _ in range(count)), count) for chance, count in runs])
        within += abs(found.value - 0.25) <= found.margin
    assert 0.91 <= within / 300 <= 0.99


def test_a_medians_range_holds_the_true_one():
    random = Random(1)
    found = [median([random.randint(0, 1000) for _ in range(60)]) for _ in range(300)]
    assert 0.93 <= sum(each.bounds[0] <= 500 <= each.bounds[1] for each in found) / 300 < 1


def test_with_little_to_go_on_nothing_is_claimed():
    assert (share(0, 0).margin, rate([(3, 10), (0, 0)]).margin, median([])) == (1, 1, None)
    assert (median([3, 1, 2, 5, 4]), median([3, 1, 2, 5, 4, 6])) == ((3, None), (3, (1, 6)))

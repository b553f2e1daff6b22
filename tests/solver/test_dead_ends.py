"""`dead-end` fires just where a plain search can lose every ending. benchmarks/dead_ends.py tries more."""

import pytest
from helpers.exhaustive.endings import judge, story_with_endings

SEEDS = {"kept": [0, 3, 5, 6, 7, 8], "broken": [11, 12, 17, 30], "no ending": [2, 9]}


@pytest.mark.parametrize(("seed", "verdict"), [(seed, verdict) for verdict in SEEDS for seed in SEEDS[verdict]])
def test_dead_end_says_what_the_search_does(seed, verdict):
    assert judge(story_with_endings(seed), 3_000) == (verdict, verdict)

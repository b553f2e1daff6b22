"""Stories with replies, variables, time and presence: each verdict is that of a plain search of the engine."""

import pytest
from helpers.exhaustive.whole_states import judge
from helpers.timed_stories import story_of

from settled_reach_cli.solver.translation import events

SEEDS = range(6, 30)
CAP = 6_000


@pytest.mark.parametrize("seed", SEEDS)
def test_each_verdict_is_decided_and_right(seed):
    verdicts, wrong, _ = judge(story_of(seed), CAP)
    assert not wrong
    assert "undecided" not in verdicts.values()


def test_a_solver_that_lets_the_player_put_off_an_automatic_event_is_noticed(monkeypatch):
    monkeypatch.setattr(events.Events, "operator", lambda self, event, is_complete: self._met(event))
    assert any(judge(story_of(seed), CAP)[1] for seed in SEEDS)

"""Stories with replies, variables, time and presence: each verdict is that of a plain search of the engine.

benchmarks/timed_verdicts.py tries more.
"""

import pytest
from helpers.exhaustive.whole_states import judge
from helpers.timed_stories import story_of, story_with_later_forms

from settled_reach_cli.solver.task import FALSE, TRUE
from settled_reach_cli.solver.translation.variables import Variables

SEEDS = [*range(10), 133]
CAP = 6_000


@pytest.mark.parametrize("seed", SEEDS)
def test_each_verdict_is_decided_and_right(seed):
    verdicts, wrong, _ = judge(story_of(seed), CAP)
    assert not wrong
    assert "undecided" not in verdicts.values()


@pytest.mark.parametrize("seed", range(10))
def test_so_is_each_for_a_never_block_by_and_until(seed):
    verdicts, wrong, _ = judge(story_with_later_forms(seed), CAP)
    assert not wrong
    assert "undecided" not in verdicts.values()


def test_a_solver_that_takes_an_npc_with_prerequisites_to_be_always_away_is_noticed(monkeypatch):
    monkeypatch.setattr(Variables, "is_present", lambda self, npc: FALSE if self.project.npcs[npc].gates else TRUE)
    assert any(judge(story_of(seed), CAP)[1] for seed in SEEDS)

"""Lines' verdicts, held to a search that tries every world. `benchmarks/verdicts.py --kind one_npc` tries more."""

import pytest
from helpers.exhaustive.judge import judge
from helpers.project import as_bytes
from helpers.random_stories import Author, playable

from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import CURRENT, INTENDED

BLOCKED = [184, 270, 426, 481, 562, 750, 2747, 3118, 3921, 4060, 4942]  # only the prover's search settles these
SEEDS = [5, 7, 9, 10, 12, 13, *BLOCKED]  # most others have too many states for a quick test


def true_verdicts(story):
    project = load_project({"content/story.yaml": as_bytes(story)})
    assert not project.problems
    now = playable(project, story, CURRENT)
    later = playable(project, story, INTENDED) if "greeting" in str(story) else now
    return {
        each.id: "reachable" if each.id in now else "dormant" if each.id in later else "dead" for each in project.lines
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_every_verdict_is_the_true_one_and_every_witness_replays(seed):
    story = Author(seed).story()
    found = judge(story, cap=0)
    assert found.wrong == []
    assert found.verdicts[None] == true_verdicts(story)

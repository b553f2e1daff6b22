import pytest
from helpers.project import as_bytes
from helpers.random_stories import Author, playable

from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import CURRENT, INTENDED

DEAD_RULES = ("shadowed-line", "impossible-gate", "unobtainable-fact")
SLOW = {0, 1, 6, 17, 24, 25, 29}  # too many states for a quick test
BLOCKED = [184, 270, 426, 481, 562, 750, 2747, 3118, 3921, 4060, 4942]  # only the prover's search settles these
SEEDS = [*(seed for seed in range(30) if seed not in SLOW), *BLOCKED]


def true_verdicts(story):
    project = load_project({"content/story.yaml": as_bytes(story)})
    assert not project.problems
    now = playable(project, story, CURRENT)
    later = playable(project, story, INTENDED) if "greeting" in str(story) else now
    return {
        each.id: "reachable" if each.id in now else "dormant" if each.id in later else "dead" for each in project.lines
    }


def free_facts(story):
    granted = {grant["fact_id"] for item in (*story["lines"], *story["events"]) for grant in item.get("grants", ())}
    return {fact["id"] for fact in story["facts"] if fact.get("external") or fact["id"] not in granted}


@pytest.mark.parametrize("seed", SEEDS)
def test_every_verdict_is_the_true_one_and_every_witness_replays(desk, seed):
    story = Author(seed).story()
    desk.story(**story)
    truth = true_verdicts(story)

    proofs = desk.json("why", "--all")["lines"]
    assert {each["line_id"]: each["verdict"] for each in proofs} == truth

    accused = {each["line_id"] for each in desk.findings() if each["rule"] in DEAD_RULES} - {None}
    assert {truth[name] for name in accused} <= {"dead"}

    witnesses = [each["witness"] for each in proofs if each["verdict"] != "dead"]
    for witness in witnesses:
        assert {step["learn"]["fact_id"] for step in witness["steps"] if "learn" in step} <= free_facts(story)
        assert not any(step["tell"].get("lie") for step in witness["steps"] if "tell" in step)
        desk.write(f"witnesses/{witness['scenario']}.yaml", witness)
    if witnesses:
        played = desk.json("play", "witnesses")["scenarios"]
        assert [each["passed"] for each in played] == [True] * len(witnesses)

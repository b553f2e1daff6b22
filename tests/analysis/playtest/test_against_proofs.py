"""On random stories, runs and proofs must agree: what a run does is something that can happen."""

from random import Random

import pytest
from helpers.ensemble_stories import story_of
from helpers.project import line


def with_promises(story, seed):
    random = Random(seed)
    story["lines"].append(line("small_talk", role="any"))  # some have no line that a short run would hear
    names = [each["id"] for each in (*story["lines"], *story.get("events", ()))]

    def block():
        if random.random() < 0.5:
            return {"played": [random.choice(names)]}
        level = random.choice(["suspects", "knows_of"])
        return {"facts": [{"fact_id": random.choice(story["facts"])["id"], "min_confidence": level}]}

    sides = ["before", "after"] * 3
    promises = [{"id": f"p{n}", "never": random.choice(names), side: block()} for n, side in enumerate(sides)]
    return story | {"promises": promises}


@pytest.mark.parametrize("seed", range(12))
def test_no_run_hears_a_dead_line_or_breaks_a_kept_promise(desk, seed):
    desk.story(**with_promises(story_of(seed), seed))
    assumed = {"converse_minutes": 1, "game_grant_minutes": 2, "phase_minutes": 3}
    desk.write("sr.yaml", {"assumed": assumed, "game": {"reads": "all"}})
    engine = ("--engine", ("current", "intended", "shipped")[seed % 3])
    lines = desk.json("why", "--all", "--budget", 300, *engine)["lines"]
    unplayable = {each["line_id"] for each in lines if each["verdict"] in ("dead", "dormant")}
    proofs = desk.json("prove", "--budget", 300, *engine)["promises"]
    kept = {(each["id"], each["character"]) for each in proofs if each["verdict"] == "kept"}
    for player in ("wanderer", "seeker"):
        result = desk.json("playtest", "--runs", 4, "--minutes", 12, "--player", player, "--save", player, *engine)
        heard = {each["id"] for each in result["lines"] if each["heard"]}
        assert heard
        assert heard & unplayable == set()
        assert {(each["id"], each["character"]) for each in result["broken_promises"]} & kept == set()
        assert desk.sr("play", player).code == 0

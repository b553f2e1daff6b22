"""On stories that nobody chose, the commands agree with `sr why`."""

import json
from collections import Counter

import pytest
from helpers.random_stories import Author

SEEDS = range(12)


def story_of(seed):
    """Some have a second character, another NPC in the first one's place, or no registry."""
    story = Author(seed).story()
    if seed % 2:
        story["characters"].append({"id": "rival", "knows": {"world.a": "knows_details"}})
    if seed % 5 == 0:
        del story["npcs"], story["triangles"]
    return json.loads(json.dumps(story).replace("ada", "bo")) if seed % 3 == 0 else story


def verdicts(desk, *arguments):
    return {each["line_id"]: each["verdict"] for each in desk.json("why", "--all", *arguments)["lines"]}


@pytest.mark.parametrize("seed", SEEDS)
def test_diff_reports_just_the_verdicts_that_differ(desk, seed):
    desk.write("old/content/story.yaml", story_of(seed))
    desk.story(**story_of(seed + 1))
    before, after = verdicts(desk, "--project", "old"), verdicts(desk)
    found = desk.json("diff", "old")
    changed = {name: (before[name], after[name]) for name in after if before[name] != after[name]}
    assert {each["id"]: (each["before"], each["after"]) for each in found["verdicts"]} == changed
    assert found["newly_dead"] == [name for name, (_, now) in changed.items() if now == "dead"]
    assert desk.sr("diff", "old", "--format", "markdown").code == (not found["passed"])


@pytest.mark.parametrize("seed", SEEDS)
def test_each_share_counts_that_characters_verdicts(desk, seed):
    story = story_of(seed)
    desk.story(**story)
    for share in desk.json("coverage")["shares"]:
        who = share["character"]
        found = verdicts(desk, "--engine", share["engine"], *(["--character", who] if who else []))
        theirs = [each["id"] for each in story["lines"] if who is None or each.get("character", who) == who]
        assert Counter(found[name] for name in theirs) == Counter(
            {key: share[key] for key in ("reachable", "dormant", "dead", "undecided")}
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_other_commands_run(desk, seed):
    desk.story(**story_of(seed))
    assert [desk.sr(command).code for command in ("facts", "lines", "stats", "report")] == [0] * 4

"""What `sr diff` says of a shortcut is true: both halves are held to a search of every state of the engine."""

import copy

import pytest
from helpers.exhaustive.promise_judge import loaded
from helpers.exhaustive.promises import PromiseSearch
from helpers.project import Desk
from helpers.promise_stories import story_of

SEEDS = [102, 105, 116, 117, 118, 120]  # stories that come to have a shortcut, and are quick to search


def can_play_without(story, shortcuts):
    """Return, for each fact of each shortcut, whether the line can play before it is known."""
    claims = [(each["id"], fact) for each in shortcuts for fact in each["no_longer_needs"]]
    promises = [
        {"id": f"p{index}", "never": name, "before": {"facts": [{"fact_id": fact}]}}
        for index, (name, fact) in enumerate(claims)
    ]
    project = loaded(story | {"promises": promises})
    search = PromiseSearch(project, "hero")
    return {search.verdict(each) == "broken" for each in project.promises.values()}


@pytest.mark.parametrize("seed", SEEDS)
def test_every_old_route_needed_the_fact_and_some_new_one_does_not(desk, seed):
    old = {section: items for section, items in story_of(seed).items() if section != "promises"}
    new = copy.deepcopy(old)
    for item in [*new["lines"], *new.get("events", ())][::2]:
        item.pop("prerequisites", None)
    Desk(desk.root / "old").story(**old)
    desk.story(**new)
    shortcuts = [each for each in desk.json("diff", "old")["shortcuts"] if each["character"] == "hero"]
    assert shortcuts
    assert (can_play_without(old, shortcuts), can_play_without(new, shortcuts)) == ({False}, {True})

"""Holding `dead-end` to a plain search of the engine, on random stories with endings."""

import random

from helpers.exhaustive.judge import loaded
from helpers.exhaustive.promises import TooLargeError
from helpers.exhaustive.whole_states import WholeSearch
from helpers.timed_stories import story_of

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prove import check_story


def story_with_endings(seed):
    story, rolls = story_of(seed), random.Random(seed)
    items = [*story["lines"], *story["events"][:-1]]
    endings = {items[int(rolls.random() * len(items))]["id"] for _ in range(2)}
    for item in items:
        item["ending"] = item["id"] in endings
    story["promises"] = [{"id": "ends", "can_always": {"any_of": [{"played": [each]} for each in sorted(endings)]}}]
    return story


def judge(story, cap):
    """Return what the search says of the story, and what the check does; or None if the search meets its cap."""
    settings = story.pop("settings")
    try:
        search = WholeSearch(loaded(story, **settings), cap)
    except TooLargeError:
        return None
    promise = search.project.promises["ends"]
    hopeful = search.hopeful(promise)
    can_end = any(edge.after in hopeful or any(held for _, held in edge.looks) for edge in search.starts)
    checks = check_story(Analysis(loaded(story | {"promises": []}, **settings)))
    found = [each.found for each in checks.findings if each.problem.rule == "dead-end"]
    said = "broken" if any(each.witness for each in found) else "undecided" if found else "kept"
    return search.verdict(promise) if can_end else "no ending", "no ending" if checks.cannot_end else said

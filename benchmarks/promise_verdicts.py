"""Promises of random stories, held to the engine: `python benchmarks/promise_verdicts.py --stories 2000 --jobs 2`.

Exit 1 if a verdict or a witness is wrong, or more than 1 in 200 are undecided. Where the search meets its cap, a
witness is still replayed, but neither `kept` nor that a goal is lost is checked.
"""

import sys
from itertools import product

from proofs import needing
from seeded_stories import Story, Tally, sweep

# isort: split
from helpers import promise_stories, small_stories
from helpers.exhaustive.promise_judge import judge


def with_many_promises(seed: int) -> Story:
    """A small story, in which each item is promised to wait for each level of each fact, and to stop at it."""
    story = small_stories.story_of(seed)
    cases = product([*story["lines"], *story["events"]], story["facts"], ("suspects", "knows_of"), ("before", "after"))
    story["promises"] = [
        {"id": f"p{number}", "characters": ["hero"], "never": item["id"], key: needing(fact["id"], level)}
        for number, (item, fact, level, key) in enumerate(cases)
    ]
    return story


AUTHORS = {"small": small_stories.story_of, "plotted": promise_stories.story_of, "many": with_many_promises}


def judged(story: Story, cap: int) -> Tally:
    found = judge(story, cap)
    has_ended = list({each.character: bool(each.truth) for each in found}.values())
    searches = {"ended": has_ended.count(True), "capped": has_ended.count(False)}
    return Tally([each.verdict for each in found], [str(each) for each in found if each.fault], searches)


if __name__ == "__main__":
    sys.exit(sweep(__doc__, AUTHORS, judged, cap=20_000))

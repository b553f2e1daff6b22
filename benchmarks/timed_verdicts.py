"""Lines and promises of random stories with replies, variables and time, held to a plain search of the engine.

Run: python benchmarks/timed_verdicts.py --stories 1000 --jobs 2. Exit 1 if a verdict is wrong, or more than 1 in 200
are undecided. Where the search meets its cap, only the witnesses of lines are checked.
"""

import sys

from seeded_stories import Story, Tally, sweep

# isort: split
from helpers.exhaustive.whole_states import judge
from helpers.timed_stories import story_of, story_with_later_forms


def judged(story: Story, cap: int) -> Tally:
    verdicts, wrong, searches = judge(story, cap)
    return Tally(list(verdicts.values()), wrong, searches)


if __name__ == "__main__":
    sys.exit(sweep(__doc__, {"timed": story_of, "later_forms": story_with_later_forms}, judged, cap=20_000))

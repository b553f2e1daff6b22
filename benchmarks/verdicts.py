"""Verdicts on random stories, held to the engine: `python benchmarks/verdicts.py --stories 2000 --jobs 2`.

Exit 1 if a verdict is wrong, or more than 1 in 200 are undecided. A capped search can show "dead" wrong, but not right.
"""

import sys

from seeded_stories import Story, Tally, sweep

# isort: split
from helpers import ensemble_stories, random_stories, small_stories
from helpers.exhaustive.judge import judge


def one_npc_story(seed: int) -> Story:
    return random_stories.Author(seed).story()


AUTHORS = {"small": small_stories.story_of, "ensemble": ensemble_stories.story_of, "one_npc": one_npc_story}


def judged(story: Story, cap: int) -> Tally:
    found = judge(story, cap, cap // 4)
    verdicts = [str(each) for who, by_line in found.verdicts.items() if who for each in by_line.values()]
    return Tally(verdicts, found.wrong, found.searches)


if __name__ == "__main__":
    sys.exit(sweep(__doc__, AUTHORS, judged, cap=5_000))

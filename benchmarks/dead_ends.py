"""`dead-end` on random stories, held to a plain search of the engine: `python benchmarks/dead_ends.py --stories 200`.

Exit 1 if the two differ. A story on which the search meets its cap is not checked.
"""

import sys

from seeded_stories import Story, Tally, sweep

# isort: split
from helpers.exhaustive.endings import judge, story_with_endings


def judged(story: Story, cap: int) -> Tally:
    if (both := judge(story, cap)) is None:
        return Tally(["unchecked"], [], {"capped": 1})
    truth, said = both
    return Tally([said], [] if said == truth else [f"called {said}, but the search says {truth}"], {"ended": 1})


if __name__ == "__main__":
    sys.exit(sweep(__doc__, {"endings": story_with_endings}, judged, cap=3_000))

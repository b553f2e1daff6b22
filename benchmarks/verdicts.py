"""Verdicts on random stories, held to the engine: `python benchmarks/verdicts.py --stories 2000 --jobs 2`.

Exit 1 if a verdict is wrong, or if 0.1% or more are undecided. A capped search can show a verdict wrong, but not right.
"""

import sys
from collections import Counter
from functools import partial

from seeded_stories import each_judged, options_from, parser_for

# isort: split
from helpers.ensemble_stories import story_of
from helpers.exhaustive.judge import Judgement, judge
from helpers.project import Desk

MOST_UNDECIDED = 0.001


def judged(desk: Desk, seed: int, cap: int, budget: int | None) -> Judgement:
    return judge(desk, story_of(seed), cap, cap // 4, budget)


def main() -> int:
    parser = parser_for(__doc__, cap=1200)
    parser.add_argument("--budget", type=int, metavar="N", help="passed on to `sr why`")
    asked = options_from(parser)
    anyone, each_character, searches = Counter[str](), Counter[str](), Counter[str]()
    wrong, undecided, seconds = [], [], 0.0
    for seed, found, took in each_judged(partial(judged, cap=asked.cap, budget=asked.budget), asked):
        for who, verdicts in found.verdicts.items():
            (each_character if who else anyone).update(verdicts.values())
        if any("undecided" in verdicts.values() for verdicts in found.verdicts.values()):
            undecided.append(seed)
        wrong += [f"seed {seed}: {each}" for each in found.wrong]
        searches += found.searches
        seconds += took
    print(f"{asked.stories} stories, {anyone.total()} lines, {seconds / asked.stories:.2f} CPU seconds a story")
    shares = []
    for title, counts in (("for anyone", anyone), ("for each character", each_character)):
        shares.append(counts["undecided"] / counts.total())
        listed = ", ".join(f"{number} {verdict}" for verdict, number in counts.most_common())
        print(f"{title}: {listed}; {shares[-1]:.3%} undecided")
    print(f"seeds with an undecided line: {', '.join(map(str, undecided)) or 'none'}")
    print(f"searches: {searches.total()}, of which {searches['capped']} were capped at {asked.cap} steps")
    print(f"wrong verdicts: {len(wrong)}", *wrong, sep="\n  ")
    return int(bool(wrong) or max(shares) >= MOST_UNDECIDED)


if __name__ == "__main__":
    sys.exit(main())

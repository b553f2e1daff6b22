"""Verdicts on random stories, held to the engine: `python benchmarks/verdicts.py --stories 2000 --jobs 2`.

Exit 1 if a verdict is wrong, or if 0.1% or more are undecided. A capped search can show a verdict wrong, but not right.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from helpers.ensemble_stories import story_of
from helpers.exhaustive.judge import Judgement, judge
from helpers.project import Desk

MOST_UNDECIDED = 0.001


def judged(seed: int, cap: int, budget: int | None) -> tuple[Judgement, float]:
    """Return the judgement of one story, and the CPU seconds that it took."""
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        try:
            found = judge(Desk(Path(folder)), story_of(seed), cap, cap // 4, budget)
        except Exception as error:
            error.add_note(f"In the story of seed {seed}.")
            raise
    return found, time.process_time() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, required=True)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cap", type=int, default=1200, metavar="STEPS", help="for one search (default: %(default)s)")
    parser.add_argument("--budget", type=int, metavar="N", help="passed on to `sr why`")
    asked = parser.parse_args()
    if min(asked.stories, asked.jobs, asked.cap) < 1:
        parser.error("--stories, --jobs and --cap must each be 1 or more.")
    seeds = range(asked.first, asked.first + asked.stories)
    anyone, each_character, searches = Counter[str](), Counter[str](), Counter[str]()
    wrong, undecided, seconds = [], [], 0.0
    with ProcessPoolExecutor(asked.jobs) as pool:
        for seed, (found, took) in zip(
            seeds, pool.map(partial(judged, cap=asked.cap, budget=asked.budget), seeds), strict=True
        ):
            for who, verdicts in found.verdicts.items():
                (each_character if who else anyone).update(verdicts.values())
            if any("undecided" in verdicts.values() for verdicts in found.verdicts.values()):
                undecided.append(seed)
            wrong += [f"seed {seed}: {each}" for each in found.wrong]
            searches += found.searches
            seconds += took
    print(f"{len(seeds)} stories, {anyone.total()} lines, {seconds / len(seeds):.2f} CPU seconds a story")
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

"""What the benchmarks that judge random stories share. Importing it puts the tests' helpers on the path."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

MOST_UNDECIDED = 1 / 200
Story = dict[str, Any]


class Tally(NamedTuple):
    verdicts: Iterable[str]
    wrong: list[str]
    searches: Mapping[str, int]  # how many "ended", and how many were "capped"


Judge = Callable[[Story, int], Tally]


def sweep(description: str | None, authors: Mapping[str, Callable[[int], Story]], judge: Judge, cap: int) -> int:
    """Judge the stories that the command line asks for, print the counts, and return the exit code."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--stories", type=int, required=True)
    parser.add_argument("--kind", choices=list(authors), default=next(iter(authors)))
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cap", type=int, default=cap, metavar="STEPS", help="for one search (default: %(default)s)")
    asked = parser.parse_args()
    if min(asked.stories, asked.jobs, asked.cap) < 1:
        parser.error("--stories, --jobs and --cap must each be 1 or more.")
    seeds = range(asked.first, asked.first + asked.stories)
    verdicts, searches, wrong = Counter[str](), Counter[str](), 0
    with ProcessPoolExecutor(asked.jobs) as pool:
        tallies = pool.map(partial(_judged, authors[asked.kind], judge, asked.cap), seeds)
        for seed, tally in zip(seeds, tallies, strict=True):
            for fault in [*tally.wrong, *{"undecided"}.intersection(tally.verdicts)]:
                print(f"seed {seed}: {fault}", flush=True)
            verdicts.update(tally.verdicts)
            searches.update(tally.searches)
            wrong += len(tally.wrong)
    listed = ", ".join(f"{number} {verdict}" for verdict, number in verdicts.most_common())
    print(f"{asked.stories} stories, {verdicts.total()} verdicts: {listed}")
    print(f"searches: {searches.total()}, of which {searches['capped']} were capped at {asked.cap} steps")
    print(f"wrong, or with a faulty witness: {wrong}; undecided: {verdicts['undecided'] / verdicts.total():.3%}")
    return int(wrong > 0 or verdicts["undecided"] > MOST_UNDECIDED * verdicts.total())


def _judged(author: Callable[[int], Story], judge: Judge, cap: int, seed: int) -> Tally:
    try:
        return judge(author(seed), cap)
    except Exception as error:
        error.add_note(f"In the story of seed {seed}.")
        raise

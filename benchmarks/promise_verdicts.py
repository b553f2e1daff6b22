"""Promises of random stories, held to the engine: `python benchmarks/promise_verdicts.py --stories 500 --jobs 2`.

Exit 1 if a verdict is wrong or undecided, or a witness does not do what it claims. Where the search meets its cap,
a witness is still replayed, but `kept` is not checked.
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

from helpers.exhaustive.promise_judge import Judged, judge
from helpers.project import Desk
from helpers.promise_stories import story_of


def judged(seed: int, cap: int, keep: Path | None) -> tuple[list[Judged], float]:
    """Return the judgements of one story, and the CPU seconds that they took."""
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        try:
            found = judge(Desk(Path(folder)), story_of(seed), cap)
        except Exception as error:
            error.add_note(f"In the story of seed {seed}.")
            raise
    if keep and any(each.fault for each in found):
        Desk(keep / f"seed-{seed}").story(**story_of(seed))
    return found, time.process_time() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, required=True)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cap", type=int, default=100_000, metavar="STEPS", help="for a search (default: %(default)s)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each story with a fault there, as a project")
    asked = parser.parse_args()
    if min(asked.stories, asked.jobs, asked.cap) < 1:
        parser.error("--stories, --jobs and --cap must each be 1 or more.")
    seeds = range(asked.first, asked.first + asked.stories)
    every: list[Judged] = []
    seconds = 0.0
    with ProcessPoolExecutor(asked.jobs) as pool:
        results = pool.map(partial(judged, cap=asked.cap, keep=asked.keep), seeds)
        for seed, (found, took) in zip(seeds, results, strict=True):
            for each in (each for each in found if each.fault):
                print(f"seed {seed}: {each}", flush=True)
            every += found
            seconds += took
    print(f"{len(seeds)} stories, {len(every)} verdicts, {seconds / len(seeds):.2f} CPU seconds a story")
    for kind in ("can_always", "before", "after"):
        counts = Counter(each.verdict for each in every if each.kind == kind)
        print(f"{kind}: {', '.join(f'{number} {verdict}' for verdict, number in sorted(counts.items()))}")
    print(f"verdicts whose search met the cap of {asked.cap} steps: {sum(each.truth is None for each in every)}")
    faults = sum(bool(each.fault) for each in every)
    print(f"wrong, undecided or with a faulty witness: {faults}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())

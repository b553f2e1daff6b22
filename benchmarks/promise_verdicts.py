"""Promises of random stories, held to the engine: `python benchmarks/promise_verdicts.py --stories 500 --jobs 2`.

Exit 1 if a verdict is wrong or undecided, or a witness does not do what it claims. Where the search meets its cap,
a witness is still replayed, but `kept` is not checked.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from seeded_stories import each_judged, options_from, parser_for

# isort: split
from helpers.exhaustive.promise_judge import Judged, judge
from helpers.project import Desk
from helpers.promise_stories import story_of


def judged(desk: Desk, seed: int, cap: int, keep: Path | None) -> list[Judged]:
    found = judge(desk, story_of(seed), cap)
    if keep and any(each.fault for each in found):
        Desk(keep / f"seed-{seed}").story(**story_of(seed))
    return found


def main() -> int:
    parser = parser_for(__doc__, cap=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each story with a fault there, as a project")
    asked = options_from(parser)
    every: list[Judged] = []
    seconds = 0.0
    for seed, found, took in each_judged(partial(judged, cap=asked.cap, keep=asked.keep), asked):
        for each in (each for each in found if each.fault):
            print(f"seed {seed}: {each}", flush=True)
        every += found
        seconds += took
    print(f"{asked.stories} stories, {len(every)} verdicts, {seconds / asked.stories:.2f} CPU seconds a story")
    for kind in ("can_always", "before", "after"):
        counts = Counter(each.verdict for each in every if each.kind == kind)
        print(f"{kind}: {', '.join(f'{number} {verdict}' for verdict, number in sorted(counts.items()))}")
    print(f"verdicts whose search met the cap of {asked.cap} steps: {sum(each.truth is None for each in every)}")
    faults = sum(bool(each.fault) for each in every)
    print(f"wrong, undecided or with a faulty witness: {faults}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())

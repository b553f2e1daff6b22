"""Times `sr build` against `sr lint`, in processor time. Run: python benchmarks/build.py

Exit 1 if the bound is passed. Needs Linux or macOS, for the processor time of a child process.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from processor_time import seconds
from projects import generate

BOUND = 3


def is_within_bound(folder: Path, lines: int, rounds: int, cases: bool) -> bool:
    generate(folder, lines)
    pairs = []
    for _ in range(rounds):
        pairs.append((seconds(folder, "lint"), seconds(folder, "build", "-o", "out")))
        shutil.rmtree(folder / "out")  # so that every build writes every file
    lint, build = map(statistics.median, zip(*pairs, strict=True))
    verdict = "met" if build <= BOUND * lint else "MISSED"
    print(f"{lines:7,} lines: build {build:.2f} s / lint {lint:.2f} s = {build / lint:.2f}, at most {BOUND}: {verdict}")
    if cases:
        taken = seconds(folder, "build", "-o", "out", "--cases")
        data = (folder / "out/cases.jsonl").read_bytes()
        print(f"{'':15}with --cases {taken:.1f} s, {len(data.splitlines()):,} cases, {len(data) / 1e6:.1f} MB")
    return build <= BOUND * lint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cases", action="store_true", help="also time one build with --cases, which has no bound")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        met = [is_within_bound(Path(work, str(n)), n, options.rounds, options.cases) for n in (10_000, 100_000)]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

"""Times `sr voice` on accepted takes, against reading their bytes. Run: python benchmarks/takes.py

What is timed, by the clock, is all that the takes add to the command: it is run again on an empty folder with no
voice.lock, and that is taken off. Reading is a plain loop over the same files. The bound is on files that come from
the disk; the ratio for files that are all in memory is shown too. Exit 1 if the bound is passed. Needs Linux, and 3 GB.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from projects import generate

BOUND = 2
RATE = 48_000


def voice(project: Path, *arguments: str) -> list[dict[str, str]]:
    command = [sys.executable, "-m", "settled_reach_cli", "voice", *arguments, "--format", "json"]
    return list(json.loads(subprocess.run(command, cwd=project, capture_output=True, check=True).stdout)["takes"])


def record(project: Path, count: int) -> list[Path]:
    """Write and accept takes of 1 to 5 seconds, as 16-bit mono WAV."""
    (project / "takes").mkdir()
    paths = [project / f"takes/{each['name']}.wav" for each in voice(project, "takes")[:count]]
    noise = np.random.default_rng(0).integers(-8000, 8000, 5 * RATE + count, dtype="int16")
    for number, path in enumerate(paths):
        soundfile.write(path, noise[number : number + RATE * (1 + number % 5)], RATE)
    if sum(each["status"] == "ok" for each in voice(project, "takes", "--accept")) != count:
        sys.exit(f"There are not {count} accepted takes.")
    os.sync()
    return paths


def read(paths: list[Path]) -> None:
    for path in paths:
        path.read_bytes()


def seconds(work: Callable[[], object], evicted: list[Path]) -> float:
    for path in evicted:
        with path.open("rb") as stream:
            os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        recorded, bare = Path(work, "recorded"), Path(work, "bare")
        for project in (recorded, bare):
            generate(project, options.takes * 6 // 5 + 200)  # half the thoughts always lose, and get no take
        (bare / "takes").mkdir()
        paths = record(recorded, options.takes)
        print(f"{len(paths):,} takes, {sum(each.stat().st_size for each in paths) / 1e9:.2f} GB")
        ratios = []
        for label, evicted in (("from the disk", paths), ("from memory", [])):
            jobs = partial(voice, bare, "takes"), partial(read, paths), partial(voice, recorded, "takes")
            rounds = [[seconds(job, evicted) for job in jobs] for _ in range(options.rounds)]
            story, reading, whole = map(statistics.median, zip(*rounds, strict=True))
            ratios.append((whole - story) / reading)
            print(
                f"{label}: story {story:.2f} s, takes {whole - story:.2f} s, reading {reading:.2f} s: {ratios[-1]:.2f}"
            )
    print(f"From the disk, at most {BOUND}: {'met' if ratios[0] <= BOUND else 'MISSED'}")
    sys.exit(ratios[0] > BOUND)


if __name__ == "__main__":
    main()

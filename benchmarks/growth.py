"""Shows how commands grow from 2,000 to 20,000 lines, on each awkward shape. Run: python benchmarks/growth.py

Each figure is processor time, or peak memory, of a whole process. Exit 1 if a bound is passed. Needs Linux or macOS.
"""

import argparse
import math
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from processor_time import cost_of
from projects import SHAPES, generate_shape

SR = str(Path(sys.executable).with_name("sr"))
SMALL, LARGE = 2_000, 20_000
GROWTH_BOUND, MEGABYTES_BOUND = 12, 1_000
MOST_SECONDS, MOST_BYTES = 60, 2_000_000_000  # a command is stopped here, and counts as past its bounds


class Command(NamedTuple):
    arguments: tuple[str, ...]
    bound: float | None = None  # against lint
    aim: float | None = None
    codes: tuple[int, ...] = (0,)  # the exit codes that show it did its work


COMMANDS = {
    "lint": Command(("lint",)),
    "why --all": Command(("why", "--all"), 20, 5),
    "coverage": Command(("coverage",), 20, 5),
    "report": Command(("report", "-o", "../report.html"), 20, 5),
    "stats": Command(("stats",)),
    "diff": Command(("diff", "../before"), 5, 3, codes=(0, 1)),
}
# What is slowest on each shape. `--all` runs every command on every shape.
USUAL = {
    "deep": ("why --all", "coverage"),
    "shared_role": ("coverage", "diff"),
    "any_role": ("why --all",),
    "chain": ("report",),
    "no_registry": (),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    measure: str
    value: float
    bound: float
    aim: float | None = None


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def run(folder: Path, command: Command) -> Cost:
    """Return what the command cost, or an infinite time if it failed."""
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            [SR, *command.arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=_limit
        )
        seconds, megabytes = cost_of(child)
        if child.returncode not in command.codes:
            errors.seek(0)
            said = errors.read().decode(errors="replace")[-300:]
            print(f"sr {' '.join(command.arguments)} exited {child.returncode} after {seconds:.0f} s. {said}")
            seconds = math.inf
    return Cost(seconds, megabytes)


def make_two_edits(folder: Path) -> None:
    """Move an early line that grants a fact to the night, and make a line halfway through hostile.

    Much of the story follows from the first. In the `shared_role` shape, every NPC has the second.
    """
    files = folder / "content/dialogue"
    middle = len(list(files.iterdir())) // 2
    for npc, index, key, value in ((0, 6, "situation", "night_shift, alone"), (middle, 12, "access", "hostile")):
        path = files / f"person_{npc}.yaml"
        text = path.read_text(encoding="utf-8")
        edited = re.sub(rf"(id: person{npc}_{index}\n.*?{key}: \[)[^\]]*", rf"\g<1>{value}", text, count=1, flags=re.S)
        if edited == text:
            sys.exit(f"{path} has no line to edit")
        path.write_text(edited, encoding="utf-8")


def costs_at(shape: str, lines: int, names: list[str]) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as work:
        before, after = Path(work, "before"), Path(work, "after")
        generate_shape(before, shape, lines)
        shutil.copytree(before, after)
        make_two_edits(after)
        # Every ratio rests on lint, and it is quick, so it takes the middle of three runs.
        costs = {"lint": sorted(run(after, COMMANDS["lint"]) for _ in range(3))[1]}
        return costs | {name: run(after, COMMANDS[name]) for name in names}


def rows_of(name: str, small: dict[str, Cost], large: dict[str, Cost]) -> Iterator[Row]:
    command = COMMANDS[name]
    yield Row(f"time, {LARGE:,} against {SMALL:,} lines", large[name].seconds / small[name].seconds, GROWTH_BOUND)
    yield Row(f"megabytes at {LARGE:,}", large[name].megabytes, MEGABYTES_BOUND)
    if command.bound:
        for lines, costs in ((SMALL, small), (LARGE, large)):
            ratio = costs[name].seconds / costs["lint"].seconds
            yield Row(f"time against lint at {lines:,}", ratio, command.bound, command.aim)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", action="append", choices=SHAPES, help="only this shape; repeatable")
    parser.add_argument("--all", action="store_true", help="every command on each shape, which takes far longer")
    options = parser.parse_args()
    failed = False
    for shape in options.shape or SHAPES:
        names = [name for name in COMMANDS if name != "lint" and (options.all or name in USUAL[shape])]
        small, large = (costs_at(shape, lines, names) for lines in (SMALL, LARGE))
        for name in small:
            print(f"{shape}: {name}, {small[name].seconds:.2f} s and {large[name].seconds:.2f} s")
            for row in rows_of(name, small, large):
                passed = row.value <= row.bound  # false for a ratio of two failures, too
                failed |= not passed
                aim = f", aim {row.aim:g}{'' if row.value <= row.aim else ' (missed)'}" if row.aim else ""
                past = "" if passed else "  PAST THE BOUND"
                print(f"  {row.measure:<36}{row.value:>8.1f}  bound {row.bound:g}{aim}{past}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

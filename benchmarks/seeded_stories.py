"""What the benchmarks that judge random stories share. Importing it puts the tests' helpers on the path."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from helpers.project import Desk

Found = TypeVar("Found")


def parser_for(description: str | None, cap: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--stories", type=int, required=True)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cap", type=int, default=cap, metavar="STEPS", help="for one search (default: %(default)s)")
    return parser


def options_from(parser: argparse.ArgumentParser) -> argparse.Namespace:
    asked = parser.parse_args()
    if min(asked.stories, asked.jobs, asked.cap) < 1:
        parser.error("--stories, --jobs and --cap must each be 1 or more.")
    return asked


def each_judged(judge: Callable[[Desk, int], Found], asked: argparse.Namespace) -> Iterator[tuple[int, Found, float]]:
    """Yield each seed, what `judge` found of it in an empty folder, and the CPU seconds that it took."""
    with ProcessPoolExecutor(asked.jobs) as pool:
        yield from pool.map(partial(_judged, judge), range(asked.first, asked.first + asked.stories))


def _judged(judge: Callable[[Desk, int], Found], seed: int) -> tuple[int, Found, float]:
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        try:
            found = judge(Desk(Path(folder)), seed)
        except Exception as error:
            error.add_note(f"In the story of seed {seed}.")
            raise
    return seed, found, time.process_time() - began

"""Times the sample's playtest beside its lint, and prints the ratio. Run: python benchmarks/playtest.py

It counts CPU time on all cores together, so more cores do not flatter it. Exit 1 if the bound is passed.
Needs Linux or macOS, for the CPU time of a child process.
"""

import argparse
import statistics
import sys
from pathlib import Path

import processor_time

REPOSITORY = Path(__file__).resolve().parent.parent
BOUND = 50
COMMANDS = ("lint", "playtest", "playtest --player seeker")


def cpu_seconds(command: str) -> float:
    return processor_time.seconds(REPOSITORY, *command.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seeker", action="store_true", help="time the seeker too, which has no bound")
    options = parser.parse_args()
    commands = COMMANDS if options.seeker else COMMANDS[:2]
    cpu_seconds("lint")  # so that no round pays for compiling
    rounds = [[cpu_seconds(command) for command in commands] for _ in range(options.rounds)]
    seconds = dict(zip(commands, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    for command, taken in seconds.items():
        bound = f", at most {BOUND}" if command == "playtest" else ""
        print(f"sr {command:<26}{taken:6.2f} s of CPU  {taken / seconds['lint']:6.1f} times lint{bound}")
    sys.exit(seconds["playtest"] > BOUND * seconds["lint"])


if __name__ == "__main__":
    main()

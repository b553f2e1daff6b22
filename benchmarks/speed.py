"""Times whole processes side by side, and prints each ratio beside its bound. Run: python benchmarks/speed.py

The peers only validate the schema. They are fetched into a temporary folder, which takes pip and npm.
Exit 1 if a bound is passed. Needs Linux or macOS, for the peak memory of a child process.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from processor_time import cost_of
from projects import generate, generate_chain

from settled_reach_cli.lint.rule import all_rules

REPOSITORY = Path(__file__).resolve().parent.parent
SCHEMA = str(REPOSITORY / "schemas/content.schema.json")
SR = str(Path(sys.executable).with_name("sr"))


class Job(NamedTuple):
    folder: Path
    command: list[str]
    code: int = 0  # the exit code that shows it did its work
    rounds: int | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(job: Job) -> Cost:
    began = time.perf_counter()
    child = subprocess.Popen(job.command, cwd=job.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, megabytes = cost_of(child)
    seconds = time.perf_counter() - began
    if child.returncode != job.code:
        sys.exit(f"{' '.join(job.command[:4])} in {job.folder} exited {child.returncode}, not {job.code}")
    return Cost(seconds, megabytes)


def measure(jobs: dict[str, Job], rounds: int) -> dict[str, Cost]:
    """The median of each, taken in turns so that a busy spell slows all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for number in range(rounds):
        for name, job in jobs.items():
            if number < (job.rounds or rounds):
                costs[name].append(run(job))
    return {name: Cost(*map(statistics.median, zip(*each, strict=True))) for name, each in costs.items()}


def fetch_peers(folder: Path) -> tuple[list[str], list[str]]:
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-q", "check-jsonschema"], check=True, capture_output=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, "@sourcemeta/jsonschema"], check=True)
    peers = str(folder / "venv/bin/check-jsonschema"), str(folder / "node_modules/.bin/jsonschema")
    for peer in peers:
        print(Path(peer).name, subprocess.check_output([peer, "--version"], text=True).split()[-1])
    return [peers[0], "--schemafile", SCHEMA], [peers[1], "validate", SCHEMA]


def jobs_in(work: Path) -> dict[str, Job]:
    small, medium, large, typos, chain = (work / name for name in ("1k", "10k", "100k", "typos", "chain"))
    for folder, lines in ((small, 1_000), (medium, 10_000), (large, 100_000)):
        generate(folder, lines)
    generate(typos, 10_000, typos=True)
    generate_chain(chain, 10_000)
    faulty = work / "findings"
    generate(faulty, 100_000, findings=True)
    python_peer, native_peer = fetch_peers(work / "peers")

    # Selecting a rule lists each of its findings. Those with a summary of their own fire on sound lines too.
    unsummarised = ",".join(name for name, rule in all_rules().items() if rule.check and not rule.fold)

    def files(folder: Path) -> list[str]:
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*.yaml"))

    return {
        "imports": Job(REPOSITORY, [sys.executable, "-c", "import typer, rich.console"]),
        "lint sample": Job(REPOSITORY, [SR, "lint", "content/"]),
        "simulate sample": Job(REPOSITORY, [SR, "simulate", "--npc", "kael", "--count", "3"]),
        "lint 1k": Job(small, [SR, "lint"]),
        "lint 10k": Job(medium, [SR, "lint"]),
        "simulate 10k": Job(medium, [SR, "simulate", "--npc", "person-7", "--count", "3"]),
        "lint 10k with typos": Job(typos, [SR, "lint"], code=1),
        "why one 10k": Job(medium, [SR, "why", "person_49_199"]),
        "why all 10k": Job(medium, [SR, "why", "--all", "--format", "json"]),
        "check-jsonschema 10k": Job(medium, [*python_peer, *files(medium)], rounds=1),
        "lint 100k": Job(large, [SR, "lint"]),
        "sourcemeta 100k": Job(large, [*native_peer, *files(large)]),
        "lint 100k with findings": Job(faulty, [SR, "lint"], code=1),
        "lint 100k, all listed": Job(faulty, [SR, "lint", "--select", unsummarised], code=1),
        "lint 100k as JSON": Job(faulty, [SR, "lint", "--format", "json"], code=1, rounds=1),
        "lint chain": Job(chain, [SR, "lint"]),
        "why all chain": Job(chain, [SR, "why", "--all", "--format", "json"], rounds=1),
    }


def judge(costs: dict[str, Cost]) -> bool:
    def times(one: str, other: str) -> float:
        return costs[one].seconds / costs[other].seconds

    def memory(one: str, other: str) -> float:
        return costs[one].megabytes / costs[other].megabytes

    # What is measured, its value, its bound and its aim. Less is better, but where the bound is negated.
    rows = [
        ("lint on the sample / importing typer and rich", times("lint sample", "imports"), 4, None),
        ("simulate on the sample / the same", times("simulate sample", "imports"), 4, None),
        ("lint 100k / sourcemeta", times("lint 100k", "sourcemeta 100k"), 3, 1),
        # The peer is timed on the sound project, so that stopping at a fault cannot shorten its run.
        ("with findings / sourcemeta", times("lint 100k with findings", "sourcemeta 100k"), 3, 1.5),
        ("with findings, all listed / sourcemeta", times("lint 100k, all listed", "sourcemeta 100k"), 3, 1.5),
        ("check-jsonschema / lint 10k", -times("check-jsonschema 10k", "lint 10k"), -15, -30),
        ("time, 10k / 1k", times("lint 10k", "lint 1k"), 12, None),
        ("time, 100k / 10k", times("lint 100k", "lint 10k"), 12, None),
        ("memory, 10k / 1k", memory("lint 10k", "lint 1k"), 12, None),
        ("memory, 100k / 10k", memory("lint 100k", "lint 10k"), 12, None),
        ("megabytes at 100k", costs["lint 100k"].megabytes, 500, 250),
        ("simulate / lint, 10k", times("simulate 10k", "lint 10k"), 1, None),
        ("with typos / clean, 10k", times("lint 10k with typos", "lint 10k"), 3, None),
        ("why --all / lint, 10k", times("why all 10k", "lint 10k"), 15, None),
        ("why ID / lint, 10k", times("why one 10k", "lint 10k"), 2, None),
    ]
    for name, value, bound, aim in rows:
        verdict = f"at {'least' if bound < 0 else 'most'} {abs(bound)}: {'met' if value <= bound else 'MISSED'}"
        wish = f"; aim {abs(aim)}: {'met' if value <= aim else 'missed'}" if aim else ""
        print(f"{name:48}{abs(value):8.2f}   {verdict}{wish}")
    return all(value <= bound for _, value, bound, _ in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as work:
        costs = measure(jobs_in(Path(work)), rounds)
    for name, cost in costs.items():
        print(f"{name:48}{cost.seconds:8.2f} s{cost.megabytes:8.0f} MB")
    print()
    sys.exit(0 if judge(costs) else 1)


if __name__ == "__main__":
    main()

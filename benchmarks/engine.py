"""The speed of the engine, as ratios within one run: `python benchmarks/engine.py`. Exit 1 if one is over."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import start
from settled_reach_cli.loading.loader import bundled_sample
from settled_reach_cli.scenarios.steps import Step, take

SAMPLE = Path(__file__).resolve().parent.parent
ROUNDS = 7
YEAR = 365 * 24 * 60
RUMOUR = "investigation.kael_corridor_meeting"
# Steps that can be taken in any state, so the round can go on for ever.
ROUND: list[Step] = [
    {"talk": "kael"},
    {"ask": "lera"},
    {"learn": {"fact_id": RUMOUR, "confidence": "knows_details"}},
    {"tell": {"from": "player", "to": "lera", "fact_id": RUMOUR}},
    {"converse": ["lera", "torek"], "overheard": True},
    {"observe": "voss"},
    {"confront": "kael"},
    {"trigger": "time_idle"},
    {"set": {"relationship": {"kael": "friendly"}}},
    {"wait": 1},
]


def ratio(measured: Callable[[], object], against: Callable[[], object]) -> tuple[float, float]:
    """The best time of each, taken in turns so that a busy machine slows both alike."""
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for work, taken in zip((measured, against), times, strict=True):
            began = time.perf_counter()
            work()
            taken.append(time.perf_counter() - began)
    return min(times[0]), min(times[1])


def play(state: State, steps: int) -> State:
    for step in islice(cycle(ROUND), steps):
        state, _ = take(state, step)
    return state


def wait(state: State, minutes: int) -> None:
    """Reads every level afterwards, so that work put off until then is counted."""
    for _ in range(2000):
        later, _ = take(state, {"wait": minutes})
        for fact in later.mind().facts:
            later.fact_level(fact)


def sr(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "settled_reach_cli", *arguments], cwd=SAMPLE, check=True, capture_output=True)


def main() -> int:
    fresh = start(bundled_sample(), "smuggler")
    played = play(fresh, 1000)
    timed = (item for event in fresh.project.automatic_events for gate in event.gates for item, _ in gate.timers)
    ticking, _ = take(play(start(bundled_sample(), "detective"), 1000), {"set": {"played": {next(timed): True}}})
    gossip = partial(sr, "gossip", "--runs", "1000", "--minutes", "30")
    cases = [
        ("10,000 steps / 1,000 steps", 12, partial(play, fresh, 10_000), partial(play, fresh, 1000)),
        ("wait a year / wait a minute", 1.25, partial(wait, played, YEAR), partial(wait, played, 1)),
        # The year has an automatic event in it, and the minute has none.
        ("the same, with a clock running", 2, partial(wait, ticking, YEAR), partial(wait, ticking, 1)),
        ("sr gossip / sr lint", 10, partial(gossip, RUMOUR, "--from", "lera"), partial(sr, "lint")),
        # A rumour that starts with a poor gossip takes more conversations to get round.
        (
            "the same, a slow rumour",
            10,
            partial(gossip, "world.lattice_regulation_active", "--from", "naia"),
            partial(sr, "lint"),
        ),
    ]
    over = 0
    for name, bound, measured, against in cases:
        top, bottom = ratio(measured, against)
        over += top / bottom > bound
        verdict = "OVER" if top / bottom > bound else "ok"
        print(f"{name:<30}{top / bottom:6.2f}  at most {bound:<5} {verdict:<5} ({top:.3f} s / {bottom:.3f} s)")
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main())

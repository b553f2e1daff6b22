"""The third stage, as the rest of `sr` sees it: a problem in plain numbers, a budget, and the searching process.

The search has a process of its own, since its library may abort when it runs out of memory.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from settled_reach_cli.model.problems import SrError

BUDGET = 60_000  # for one question


class OutOfBudgetError(Exception):
    pass


class TooLargeError(OutOfBudgetError):
    """The search ran out of memory first."""


class Budget:
    """A limit on work. It counts tries and not time, so that a verdict is the same on every machine."""

    def __init__(self, tries: int | None = None) -> None:
        self.left = BUDGET if tries is None else tries

    def spend(self, tries: int = 1) -> None:
        self.left -= tries
        if self.left < 0:
            raise OutOfBudgetError


# A formula is the number of a node: one of these, ("atom", variable, mask), ("all", *nodes) or ("any", *nodes).
CONSTANTS = ("never", "always", "unknown", "assumed")
NEVER, ALWAYS, UNKNOWN, ASSUMED = range(len(CONSTANTS))
Node = tuple[Any, ...]
Change = tuple[int, tuple[tuple[int, tuple[int, ...] | None], ...]]  # a condition, and a table for some variables


class Move(NamedTuple):
    condition: int
    effects: tuple[Change, ...]
    is_sure: bool = True
    is_forced: bool = False
    is_setting: bool = False  # one part of a `set` step, so that nothing is looked at before or after it
    takes_time: bool = False
    prepares: tuple[int, ...] = ()  # the variables that it is there to change, just before a move that reads them


class Problem(NamedTuple):
    sizes: list[int]
    start: list[int]
    nodes: list[Node]
    moves: list[Move]
    finals: list[Move]  # one of which is to be reached; with none, `goal` is
    before: int
    after: int
    goal: int
    assumed: list[int]  # atoms that can always be brought about, as can the hidden ones that are ASSUMED
    may_wait: bool  # on the way to a goal that is to be kept


Plan = list[tuple[int, int | None]]  # each move's number, with the value that it sets. The finals follow the moves


class Result(NamedTuple):
    plan: Plan | None = None
    is_ruled_out: bool = False
    spent: int = 0
    is_too_large: bool = False


_lock = threading.Lock()
_workers: dict[int, "subprocess.Popen[bytes]"] = {}  # by the process that started each, which may since have forked


def ask(question: str, problem: Problem, budget: Budget) -> Result:
    """Return the answer of the method of `Search` with that name. Raises OutOfBudgetError, or SrError on a crash."""
    budget.spend(len(problem.moves))
    answer = _searched(pickle.dumps((question, problem, budget.left)))
    if answer.is_too_large:
        raise TooLargeError
    budget.spend(answer.spent)
    return answer


@lru_cache(maxsize=1024)  # promises and checks, or two versions of a story, pose many of the same problems
def _searched(message: bytes) -> Result:
    with _lock:
        worker = _workers.get(os.getpid()) or _workers.setdefault(os.getpid(), _started())
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(message)
            worker.stdin.flush()
            answer = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            answer = f"its process ended with code {_stop()}"
        except BaseException:
            _stop()
            raise
    if not isinstance(answer, Result):
        raise SrError(
            f"The search crashed, so nothing was decided: {answer}.",
            "If the machine ran out of memory, try a smaller --budget. "
            "Otherwise this is a fault in sr: please report it.",
        )
    return answer


def _started() -> "subprocess.Popen[bytes]":
    # -P keeps the writer's folder off the path. The process ends when its input does, however this one ends.
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.search"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
    )


@atexit.register
def _stop() -> int | None:
    if (worker := _workers.pop(os.getpid(), None)) is None:
        return None
    worker.kill()
    worker.communicate()
    return worker.returncode

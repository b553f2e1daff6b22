"""Sharing the runs among the machine's cores. A run depends only on its number, so the sharing changes no figure."""

import gc
import os
import signal
import threading
from collections.abc import Iterator
from dataclasses import replace

from settled_reach_cli.analysis.playtest.plan import Plan
from settled_reach_cli.analysis.playtest.run import Record, Run
from settled_reach_cli.model.project import Project

_WORTH_A_PROCESS = 1000  # game minutes of play. Less is over before another process has started
_MOST_PROCESSES = 61  # Windows allows no more
_work: list[tuple[Project, Plan]] = []  # in a worker: what it was started for


def useful_jobs(plan: Plan) -> int:
    """Return how many processes to use: one for each core, if there is the work for them."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, plan.runs * plan.minutes // _WORTH_A_PROCESS))


def play_runs(project: Project, plan: Plan, jobs: int) -> Iterator[Record]:
    """Yield each run's record, in order."""
    jobs = min(jobs, plan.runs, _MOST_PROCESSES)
    if jobs == 1:
        yield from (Run(project, plan, number).play() for number in range(plan.runs))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A copy has none of the indexes, and a run reads nothing of what is left out.
    content = replace(project.as_written, problems=(), scenarios=())
    # Spawning is the one way that every system has, and it is safe beside the spinner's thread.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _begin, (content, plan, gc.get_threshold()))
    try:
        yield from pool.map(_play, range(plan.runs), chunksize=2)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(project: Project, plan: Plan, threshold: tuple[int, int, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # between runs, it would only print a traceback
    gc.set_threshold(*threshold)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work.append((project, plan))


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _play(number: int) -> Record:
    """Return the run's record. Ctrl-C ends it and drops the work, so that the parent has nothing to wait for."""
    project, plan = _work.pop()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        record = Run(project, plan, number).play()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    _work.append((project, plan))
    return record

"""The processes in which proofs run, so that the server goes on answering and a proof can be stopped."""

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from settled_reach_cli.loading.loader import Files, Loader
from settled_reach_cli.model.problems import Problem, SrError
from settled_reach_cli.model.project import Project

_MOST_AT_ONCE = 3
_NICENESS = 5  # any more, and on a busy machine a proof hardly moves
Result = TypeVar("Result")
Job = Callable[[Project], Result]  # it is pickled, as is its result: a module's function, or a `partial` of one


class Workers:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(_MOST_AT_ONCE)
        self._idle: subprocess.Popen[bytes] | None = None  # it keeps its project for the next job

    async def run(self, files: Files, problems: Sequence[Problem], job: Job[Result]) -> Result:
        """Return the job's result on the project in these files. Cancelling this kills its process."""
        async with self._turns:
            worker = self._idle if self._idle and self._idle.poll() is None else _start()
            self._idle = None
            try:
                answer: Result | SrError = await asyncio.to_thread(_ask, worker, (files, problems, job))
            except BaseException:
                _kill(worker)
                raise
            if self._idle:
                _kill(self._idle)
            self._idle = worker
        if isinstance(answer, SrError):
            raise answer
        return answer


def _start() -> "subprocess.Popen[bytes]":
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    try:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P keeps the writer's folder off the path
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
            creationflags=flags,
            process_group=None if sys.platform == "win32" else 0,
        )
    except OSError as error:
        raise SrError(f"The proof could not be started: {error}.", "Restart sr, and try again.") from None
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.pid, os.nice(0) + _NICENESS)
    return worker


def _ask(worker: "subprocess.Popen[bytes]", message: object) -> Any:
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(pickle.dumps(message))
        worker.stdin.flush()
        return pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise SrError(
            "The proof's process ended, so nothing was decided.",
            "The machine may have run out of memory. Try again, or run `sr prove`.",
        ) from None


def _kill(worker: "subprocess.Popen[bytes]") -> None:
    _kill_group(worker.pid)
    worker.kill()
    threading.Thread(target=worker.wait, daemon=True).start()


def _kill_group(leader: int) -> None:
    """End a worker with the solver's process. Windows has no such groups; there the solver ends when its input does."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _listen(jobs: "SimpleQueue[Any]") -> None:
    """Queue what the server sends. When it is gone, however it went, end the process in the midst of its job."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        _kill_group(os.getpid())
        os._exit(1)


def _serve() -> None:
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[jobs], daemon=True).start()
    gc.set_threshold(3_000_000, 50, 50)  # as in the command: frequent collections would only rescan the model
    loader, loaded, project = Loader(), None, None
    while True:
        files, problems, job = jobs.get()
        try:
            if project is None or (files, problems) != loaded:
                # The server's problems include the encoding faults that an editor's text hides.
                loaded, project = (files, problems), replace(loader.load(files), problems=problems)
            answer = job(project)
        except SrError as error:
            answer = error
        except Exception as error:
            answer = SrError(
                f"The proof crashed, so nothing was decided: {type(error).__name__}: {error}",
                "This is a fault in sr; please report it.",
            )
        sys.stdout.buffer.write(pickle.dumps(answer))
        sys.stdout.buffer.flush()
        gc.collect()


if __name__ == "__main__":
    _serve()

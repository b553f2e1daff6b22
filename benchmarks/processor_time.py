"""The processor time and memory of a child process. Needs Linux or macOS."""

import os
import resource
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path


def seconds(folder: Path, *arguments: str, codes: Collection[int] = (0,)) -> float:
    """`codes` are the exit codes which show that it did its work."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "settled_reach_cli", *arguments]
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in codes:
        sys.exit(f"sr {' '.join(arguments)} in {folder} exited {done.returncode}\n{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost_of(child: "subprocess.Popen[bytes]") -> tuple[float, float]:
    """Wait for the child, set its `returncode`, and return its processor seconds and peak megabytes."""
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)

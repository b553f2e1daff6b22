"""The processor time of one run of sr. Needs Linux or macOS."""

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

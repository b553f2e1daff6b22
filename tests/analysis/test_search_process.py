"""The exact search has a process of its own: when it starts, and what follows when either side ends."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from helpers.project import REPOSITORY, SR

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads the state of a process from /proc")
# Python imports this as it starts, in sr and in the search. It holds the search in its first question.
HOLD = """
import os, pathlib, sys

def hold(frame, event, argument):
    if event == "call" and frame.f_code.co_name == "_answer":
        pathlib.Path("starting").write_text(str(os.getpid()))
        os.rename("starting", "searching")
        while True:
            pass

if sys.orig_argv[-1].endswith(".search"):
    sys.setprofile(hold)
"""
WATCH = """
import sys
from settled_reach_cli.cli.main import run
from settled_reach_cli.solver import exact

code = run(sys.argv[1:])
print(code, "oxidd" in sys.modules, bool(exact._workers))
"""


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.fixture
def searching(desk, monkeypatch):
    """`sr prove` in mid-search, and the id of the search's process."""
    shutil.copytree(REPOSITORY / "tests" / "projects" / "wrong-blame", desk.root, dirs_exist_ok=True)
    monkeypatch.delenv("SR_DEBUG")
    monkeypatch.setenv("PYTHONPATH", str(desk.write("hooks/sitecustomize.py", HOLD).parent), prepend=os.pathsep)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job ignores Ctrl-C, and would hand that down.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*SR, "prove"], start_new_session=True, **pipes) as sr:
        signal.signal(signal.SIGINT, usual)
        try:
            wait_until((desk.root / "searching").exists)
            yield sr, int(desk.read("searching"))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(sr.pid, signal.SIGKILL)


@needs_proc
def test_a_crash_of_the_search_is_exit_2_and_no_verdict(searching):
    sr, search = searching
    os.kill(search, signal.SIGKILL)
    out, err = sr.communicate(timeout=60)
    assert (sr.returncode, out) == (2, "")
    assert "The search crashed" in err
    assert "Traceback" not in err


@needs_proc
@pytest.mark.parametrize("end", ["Ctrl-C", "SIGTERM", "SIGKILL"])
def test_ending_sr_in_mid_search_leaves_no_process_behind(searching, end):
    sr, search = searching
    assert is_running(search)
    if end == "Ctrl-C":
        os.killpg(sr.pid, signal.SIGINT)  # as a terminal does
    else:
        sr.send_signal(signal.Signals[end])
    out, err = sr.communicate(timeout=60)
    assert sr.returncode not in (0, 1)
    assert out == ""
    assert "Traceback" not in err
    wait_until(lambda: not is_running(search))


def watched(command):
    """Return the exit code, whether sr imported oxidd, and whether it started the search."""
    result = subprocess.run([sys.executable, "-c", WATCH, command], capture_output=True, text=True, check=True)
    return result.stdout.splitlines()[-1]


def test_a_clean_lint_of_the_sample_neither_imports_oxidd_nor_starts_the_search(sample):
    assert watched("lint") == "0 False False"


def test_a_proof_that_needs_the_search_starts_it_and_leaves_oxidd_to_it(desk):
    shutil.copytree(REPOSITORY / "tests" / "projects" / "wrong-blame", desk.root, dirs_exist_ok=True)
    assert watched("prove") == "1 False True"

"""On a terminal of 100 columns, each command's usual answer fits 40 rows, and what is folded can still be seen."""

import io
import re
import shutil
from contextlib import redirect_stderr, redirect_stdout

import pytest
from helpers.project import REPOSITORY

from settled_reach_cli.cli.main import run

COLUMNS, ROWS = 100, 40
FACT = "awareness.commission_audit_scheduled"
USUAL = [
    "--help",
    "lint",
    "why kael_goodbye",
    f"why {FACT}",
    "why --all",
    "prove",
    "coverage",
    "coverage --npc kael",
    "diff .",
    "rule",
    "rule unknown-fact",
    "simulate --npc kael",
    "simulate --trigger time_idle",
    "play content/scenarios --quiet",
    "playtest --runs 4 --minutes 10 --jobs 1",
    f"gossip {FACT} --from kael --runs 20",
    "graph",
    f"graph --to {FACT}",
    "facts",
    "lines",
    "stats",
    "new fact world.weather",
    f"rename {FACT} world.audit",
    "export -o lines.csv",
    "translate fr",
    "voice content",
    "build -o out",
    "init other",
    "schema",
]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def screen(monkeypatch):
    """Run a command on a terminal, and return its rows."""
    monkeypatch.setenv("COLUMNS", str(COLUMNS))
    monkeypatch.setenv("TERM", "xterm")

    def rows(command, code=0):
        out, notes = Terminal(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(notes):
            assert run(command.split()) == code
        text = re.sub(r"\x1b\[[\d;]*m", "", out.getvalue() + notes.getvalue()).rstrip()
        return [row[at : at + COLUMNS] for row in text.splitlines() for at in range(0, len(row) or 1, COLUMNS)]

    return rows


@pytest.mark.parametrize("command", USUAL)
def test_the_usual_answer_fits_one_screen(sample, screen, command):
    assert 0 < len(screen(command)) <= ROWS


@pytest.mark.parametrize(
    ("command", "narrowed", "detail"),
    [
        ("facts", "audit", "needed by"),
        ("lines", "--npc kael", "Said by Kael"),
        ("graph", "--npc kael", "grants at"),
        ("coverage", "--npc kael", "afternoon"),
    ],
)
def test_what_is_folded_is_shown_when_narrowed_or_piped(sample, screen, command, narrowed, detail):
    assert detail not in "\n".join(screen(command))
    assert detail in "\n".join(screen(f"{command} {narrowed}"))
    assert detail in sample.sr(command).out


def test_many_broken_promises_fit_and_each_is_named(desk, screen):
    shutil.copytree(REPOSITORY / "tests/projects/cistern-ward", desk.root, dirs_exist_ok=True)
    rows = screen("prove", code=1)
    assert len(rows) <= ROWS
    assert rows[0].startswith("Broken: ")
    broken = "\n".join(rows).partition("Kept: ")[0]
    assert len(set(re.findall(r"\bp\d\d_\w+", broken))) == 8

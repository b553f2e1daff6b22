"""What every command shares: the terminal, exit codes, finding the project, and completion."""

import os
import subprocess

import pexpect
import pytest
from helpers.machine import needs_posix
from helpers.project import HERO, SR, line, npc

from settled_reach_cli import __version__
from settled_reach_cli.cli.main import COMMANDS


@pytest.fixture
def wordy(desk):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("a", text="[bold]日本語 é 🙂 \x1b[2J")])
    return desk


def test_version(desk):
    assert desk.sr("--version").out == f"sr {__version__}\n"


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "new"])
def test_every_command_has_help_and_takes_a_project(desk, name):
    result = desk.sr(name, "--help")
    assert result.code == 0
    assert "--project" in result.out


def test_a_misspelt_command_or_flag_is_exit_2(desk):
    result = desk.sr("simulat")
    assert result.code == 2
    assert "'simulate'" in result.err
    assert desk.sr("lint", "--no-such-flag").code == 2


def test_the_project_is_found_from_below_or_by_flag(sample, monkeypatch, tmp_path_factory):
    lines = sample.json("lint")["summary"]["lines"]
    monkeypatch.chdir(sample.root / "content/dialogue")
    assert sample.json("lint")["summary"]["lines"] == lines
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert sample.json("lint", sample.root / "content")["summary"]["lines"] == lines
    assert sample.json("lint", "--project", sample.root, "content")["summary"]["lines"] == lines


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
@pytest.mark.parametrize(
    "arguments", [["simulate", "--npc", "ada"], ["why", "a"], ["graph"], ["--help"], ["lint", "--help"]]
)
def test_a_narrow_console_does_not_crash_it(wordy, encoding, arguments):
    done = subprocess.run([*SR, *arguments], env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True)
    assert done.returncode == 0, done.stderr


@needs_posix
@pytest.mark.parametrize(("more", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_on_a_terminal_colour_is_ours_alone(wordy, more, coloured):
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {
        "TERM": "xterm-256color",
        **more,
    }
    screen = pexpect.spawn(
        SR[0], [*SR[1:], "simulate", "--npc", "ada"], env=environment, encoding="utf-8", dimensions=(50, 200)
    ).read()
    assert r"[bold]日本語 é 🙂 \x1b[2J" in screen
    assert "\x1b[2J" not in screen
    assert ("\x1b[36m" in screen) == coloured


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sr sim", "simulate"),
        ("sr simulate --npc ka", "kael"),
        ("sr graph --to social.", "social.bar_regular_status"),
        ("sr why kael_conf", "kael_confides"),
    ],
)
def test_the_shell_completes_the_projects_ids(sample, typed, offered):
    asking = {"_SR_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert offered in subprocess.run(SR, env=os.environ | asking, capture_output=True, text=True).stdout.split()

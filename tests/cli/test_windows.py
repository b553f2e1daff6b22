"""What differs on Windows. Each test runs everywhere, and scripts/wine runs them on Windows Python."""

import ntpath
import os
import subprocess

import pytest
from helpers.project import HERO, REPOSITORY, SR, line, npc


def test_the_main_commands_run_as_a_program(desk):
    def sr(*arguments, typed=""):
        done = subprocess.run([*SR, *arguments], input=typed, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    sr("init", "--sample")
    assert "dormant-greeting" in sr("lint", "content")
    assert "Kael Davan:" in sr("simulate", "--npc", "kael", "--count", "3")
    sr("why", "kael_confides", "--witness", "witness.yaml")
    assert "KAEL DAVAN" in sr("play", "--record", "save.yaml", typed="talk kael\r\n")
    sr("play", "witness.yaml", "save.yaml", os.path.normpath("content/scenarios"), "--quiet")
    sr("rename", "kael_confides", "kael_opens_up")
    sr("export", "-o", "lines.xlsx")
    sr("import", "lines.xlsx")
    sr("build", "-o", "built")
    sr("report", "-o", "report.html", "--runs", "2")
    assert "kael_opens_up" in desk.read("report.html")


@pytest.mark.parametrize("command", ["coverage", "graph", "facts", "lines", "stats", "schema", "rule"])
def test_the_other_commands_answer(desk, story, command):
    desk.story(**story)
    result = desk.sr(command)
    assert (result.code, bool(result.out)) == (0, True)


def test_init_on_another_drive(desk, monkeypatch):
    if os.name != "nt":
        monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/story", "C:/"))
    monkeypatch.chdir(REPOSITORY)  # under Wine, and on GitHub's runners, that is another drive
    result = desk.sr("init", desk.root / "story")
    assert result.code == 0
    assert "story:" in result.out
    assert (desk.root / "story/sr.yaml").exists()


@pytest.fixture
def flawed(desk):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("fine", text="Why? *")])
    for name in ("a1", "a2", "b", "[old]/a3"):
        desk.write(f"content/{name}.yaml", {"lines": [line(name.strip("[old]/"), access="pubic")]})
    return desk


@pytest.mark.parametrize(
    ("pattern", "names"),
    [("*.yaml", "a1 a2 b"), ("a?.yaml", "a1 a2"), ("**/a*.yaml", "[old]/a3 a1 a2"), ("[old]/*.yaml", "[old]/a3")],
)
def test_wildcards_in_paths_are_expanded(flawed, pattern, names):
    found = flawed.findings(os.path.normpath(f"content/{pattern}"))
    assert sorted({each["path"] for each in found}) == [f"content/{name}.yaml" for name in names.split()]


def test_wildcards_find_scenarios(sample):
    by_folder = sample.json("play", "content/scenarios")["scenarios"]
    assert sample.json("play", os.path.normpath("content/scenarios/**/*.yaml"))["scenarios"] == by_folder


def test_a_wildcard_that_matches_nothing_is_an_error(flawed):
    result = flawed.sr("lint", "content/z*.yaml")
    assert (result.code, "z*.yaml" in result.err) == (2, True)


def test_a_wildcard_in_a_writers_text_stays_text(desk):
    desk.sr("init")
    subprocess.run([*SR, "new", "fact", "world.star", "--description", "*"], input=b"", capture_output=True, check=True)
    assert '"*"' in desk.read("fact-catalog/world.yaml")

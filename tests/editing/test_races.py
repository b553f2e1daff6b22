"""Two commands at once, and a writer who saves while one works."""

import os
import subprocess
import threading
from pathlib import Path

import pytest
from helpers.project import READS_ALL, SR, facts, grants, line, npc

from settled_reach_cli.editing import journal
from settled_reach_cli.sheets import exporting

RENAME = ("rename", "world.tip", "world.hint")


@pytest.fixture
def small(desk):
    desk.write("sr.yaml", READS_ALL)
    desk.story(facts=facts("tip", "lead"), npcs=[npc("ada")], characters=[{"id": "hero"}])
    for name in "abc":
        desk.write(f"content/{name}.yaml", [line(name, grants=grants(tip="knows_of", lead="knows_of"))])
    return desk


def at_the_first_swap(monkeypatch, action, after=True):
    replace = Path.replace

    def once(source, target):
        monkeypatch.setattr(Path, "replace", replace)
        if after:
            replace(source, target)
        action()
        if not after:
            replace(source, target)

    monkeypatch.setattr(Path, "replace", once)


@pytest.mark.parametrize(
    ("second", "path", "mark"),
    [
        (("rename", "world.lead", "world.clue"), "content/c.yaml", "world.clue"),
        (("new", "fact", "world.fog"), "content/story.yaml", "world.fog"),
        (("lint", "--fix"), "content/c.yaml", '"public"'),
    ],
)
def test_a_command_started_in_the_middle_of_another_waits_and_both_edits_stay(small, monkeypatch, second, path, mark):
    small.edit("content/c.yaml", '"public"', '"Public"')
    started = []

    def start():
        started.append(subprocess.Popen([*SR, *second], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE))
        assert b"Waiting for another sr command" in started[0].stderr.readline()

    at_the_first_swap(monkeypatch, start)
    assert small.sr(*RENAME).code == 0
    started[0].communicate()
    assert started[0].returncode == 0
    assert mark in small.read(path)
    assert "world.hint" in small.read(path)
    assert not list(small.root.rglob(".*"))


def test_a_lock_that_is_not_freed_ends_in_an_error_and_does_not_stop_a_reader(small, monkeypatch):
    monkeypatch.setattr(journal, "WAIT_SECONDS", 0.01)
    results = []
    other = threading.Thread(target=lambda: results.extend([small.sr(*RENAME), small.sr(*RENAME, "--dry-run")]))
    with journal.locked(small.root):
        other.start()
        other.join()
    assert [each.code for each in results] == [2, 0]
    assert "Another sr command is still changing" in results[0].err


@pytest.mark.parametrize(
    ("path", "after"),
    [
        ("content/c.yaml", True),
        pytest.param("content/a.yaml", False, marks=pytest.mark.skipif(os.name == "nt", reason="needs a hard link")),
    ],
    ids=["a later file", "between the check and the swap"],
)
def test_a_save_during_the_swaps_is_kept(small, monkeypatch, path, after):
    expected = {f"content/{name}.yaml": small.read(f"content/{name}.yaml") for name in "abc"}
    expected[path] = expected[path].replace("Words", "Saved")
    at_the_first_swap(monkeypatch, lambda: small.edit(path, "Words", "Saved"), after)
    result = small.sr(*RENAME)
    assert (result.code, "changed while sr was working" in result.err) == (2, True)
    assert {name: small.read(name) for name in expected} == expected
    assert not list(small.root.rglob(".*"))


def test_putting_files_back_spares_one_saved_since_its_swap(small, monkeypatch):
    old = small.read("content/a.yaml")
    at_the_first_swap(monkeypatch, lambda: [small.edit(f"content/{name}.yaml", "Words", "Saved") for name in "ac"])
    assert "a.yaml.sr-old" in small.sr(*RENAME).err
    assert ["Saved" in small.read(f"content/{name}.yaml") for name in "abc"] == [True, False, True]
    assert small.read("content/a.yaml.sr-old") == old


def test_a_build_keeps_a_file_that_appears_meanwhile(small, monkeypatch):
    at_the_first_swap(monkeypatch, lambda: small.write("out/world.json", "mine"))
    assert small.sr("build", "-o", "out").code == 2
    assert [(each.name, each.read_text()) for each in (small.root / "out").iterdir()] == [("world.json", "mine")]


def test_an_export_keeps_a_sheet_saved_after_it_was_looked_at(small, monkeypatch):
    small.sr("export", "-o", "s.csv")
    compare = exporting.compare
    monkeypatch.setattr(
        exporting, "compare", lambda *given: (small.edit("s.csv", "Words", "Saved"), compare(*given))[1]
    )
    assert small.sr("export", "-o", "s.csv").code == 2
    assert "Saved" in small.read("s.csv")


@pytest.mark.parametrize("command", [RENAME, ("new", "fact", "world.fog"), ("build", "-o", "out"), ("stats",)])
def test_a_link_out_of_the_project_is_said_unless_excluded(small, tmp_path_factory, command):
    outside = tmp_path_factory.mktemp("outside") / "far.yaml"
    outside.write_text("# world.tip\n")
    link = small.root / "content/far.yaml"
    try:
        link.symlink_to(outside)
    except OSError:
        pytest.skip("this user may not make links")
    if not link.is_symlink():
        pytest.skip("this system has no links")
    assert "neither read nor changed: content/far.yaml" in small.sr(*command).err
    assert outside.read_text() == "# world.tip\n"
    small.write("sr.yaml", READS_ALL + "exclude: [far.yaml]\n")
    assert "far.yaml" not in small.sr(*command).err

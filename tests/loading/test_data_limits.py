"""The limit on translations and voice.lock."""

from pathlib import Path

import pytest
from helpers.production import sound
from helpers.project import HERO, READS_ALL, line, npc

WRITERS = {"translations/de.po": ["translate", "de"], "voice.lock": ["voice", "takes", "--accept"]}


@pytest.fixture(params=WRITERS)
def path(desk, request):
    """A file that sr wrote, and that is one byte over the limit."""
    desk.write("sr.yaml", READS_ALL)
    promises = [{"id": "kept", "can_always": {"played": "a"}}]
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("a")], promises=promises)
    desk.write("takes/a.wav", sound("a"))
    assert desk.sr(*WRITERS[request.param]).code == 0
    limit(desk, len(desk.read(request.param).encode()) - 1)
    return request.param


def limit(desk, size):
    desk.write("sr.yaml", READS_ALL + f"limits: {{data_bytes: {size}}}")


def test_it_is_an_error_that_names_the_setting_and_no_byte_is_read(desk, path, monkeypatch):
    opened, open_file = [], Path.open
    monkeypatch.setattr(Path, "open", lambda file, *rest, **more: opened.append(file) or open_file(file, *rest, **more))
    [found] = desk.findings(rule="over-limit")
    assert (found["path"], found["severity"], "data_bytes" in found["help"]) == (path, "error", True)
    assert desk.root / "sr.yaml" in opened and desk.root / path not in opened


def test_a_file_at_the_limit_is_read(desk, path):
    limit(desk, len(desk.read(path).encode()))
    assert desk.findings(rule="over-limit") == []
    assert desk.sr(*WRITERS[path]).code == 0


def test_no_gate_passes_and_nothing_replaces_it(desk, path):
    desk.edit("content/story.yaml", "Words of a.", "Other words.")
    before = desk.read(path)
    for command in (["lint"], ["prove"], ["build", "-o", "out"], ["rename", "a", "b"], WRITERS[path]):
        assert desk.sr(*command).code, command
    assert desk.read(path) == before
    assert "data_bytes" in desk.sr(*WRITERS[path]).err


def test_the_story_is_still_checked_in_full(desk, path):
    desk.write("content/more.yaml", {"lines": [line("b", prerequisites={"played": "nothing"})]})
    assert desk.findings(rule="unknown-id")


def test_turning_the_rule_off_builds_nothing(desk, path):
    desk.write("sr.yaml", desk.read("sr.yaml") + "\nrules: {over-limit: off}")
    assert desk.sr("build", "-o", "out").code and not (desk.root / "out").exists()

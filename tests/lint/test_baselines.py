import json

import pytest
from helpers.project import HERO, READS_ALL, facts, line, needs, npc

OLD = line("old", prerequisites=needs(missing="suspects"))
WITH = ("--baseline", "known.json")


def record(desk, *lines):
    write(desk, *lines)
    assert desk.sr("lint").code == 1
    assert desk.sr("lint", "--write-baseline", "known.json").code == 0


def write(desk, *lines):
    desk.write("sr.yaml", READS_ALL)
    desk.story(characters=HERO, npcs=[npc("ada")], facts=facts("gate"), lines=[line("plain"), *lines])


def test_known_findings_pass_wherever_their_lines_move(desk):
    record(desk, OLD)
    write(desk, line("inserted"), OLD)
    assert desk.sr("lint", *WITH, "--fail-on", "info").code == 0
    write(desk)
    desk.write("content/moved.yaml", {"lines": [OLD]})
    result = desk.sr("lint", *WITH, "--fail-on", "info")
    assert result.code == 0
    assert "not counting 2 in the baseline" in result.out


@pytest.mark.parametrize(
    ("lines", "new"),
    [
        ([OLD, line("new", prerequisites=needs(missing="suspects"))], "new"),
        ([line("new", prerequisites=needs(missing="suspects"))], "new"),
        ([line("old", prerequisites=needs(other="suspects"))], "old"),
        ([line("old", prerequisites={"facts": OLD["prerequisites"]["facts"] * 2})], "old"),
    ],
    ids=["on another line", "in place of the old", "another fault on the line", "twice on the line"],
)
def test_a_finding_like_a_known_one_is_new(desk, lines, new):
    record(desk, OLD)
    write(desk, *lines)
    assert [each["line_id"] for each in desk.findings(*WITH, rule="unknown-fact")] == [new]
    assert desk.sr("lint", *WITH).code == 1


def test_messages_that_name_a_line_number_survive_moving_too(desk):
    text = "- {id: a, text: One., role: pilot, access: public, situation: routine}\n"
    desk.write("content/a.yaml", text + text + "- id: b\n  text: x\n  text: y\n- id: c\n  tags: [open\n")
    assert {"duplicate-id", "duplicate-key", "yaml-syntax"} <= {each["rule"] for each in desk.findings()}
    desk.sr("lint", "--write-baseline", "known.json")
    first = desk.read("known.json")
    desk.write("content/a.yaml", "# Two rows\n# down.\n" + desk.read("content/a.yaml"))
    assert desk.findings(*WITH) == []
    desk.sr("lint", "--write-baseline", "known.json")
    assert desk.read("known.json") == first


def test_mended_findings_are_mentioned_on_a_whole_run_only(desk):
    record(desk, OLD)
    write(desk)
    assert "Gone since the baseline: 1 finding" in desk.sr("lint", *WITH).err
    assert "Gone" not in desk.sr("lint", *WITH, "--select", "schema").err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "--write-baseline known.json"),
        (b'{\n<<<<<<< HEAD\n"sr_baseline": 1}', "line 2"),
        (b"[]", "not a baseline"),
        (b"\xff\xfe\x00", "not a baseline"),
        (b'{"sr_baseline": 1, "findings": [{"rule": "x"}]}', "not a baseline"),
        (b'{"sr_baseline": 2}', "another version"),
    ],
)
def test_a_bad_baseline_is_no_pass(desk, content, words):
    write(desk)
    if content:
        desk.write("known.json", content)
    result = desk.sr("lint", *WITH)
    assert result.code == 2
    assert words in result.err


def test_writing_a_baseline_never_replaces_another_file(desk):
    write(desk, OLD)
    before = desk.read("content/story.yaml")
    assert desk.sr("lint", "--write-baseline", "content/story.yaml").code == 2
    assert desk.read("content/story.yaml") == before


@pytest.mark.parametrize(
    ("recorded", "is_known"),
    [
        ("The catalog has no fact called world.missing.", True),
        ("This fact is unknown.", True),
        ("The catalog has no fact called `world.other`.", False),
        ("`world.missing` and `world.other` is not in the fact catalog.", False),
    ],
)
def test_an_entry_matches_in_other_words_but_not_with_other_names(desk, recorded, is_known):
    record(desk, OLD)
    baseline = json.loads(desk.read("known.json"))
    [entry] = [each for each in baseline["findings"] if each["rule"] == "unknown-fact"]
    entry["message"] = recorded
    desk.write("known.json", json.dumps(baseline))
    assert desk.sr("lint", *WITH).code == (0 if is_known else 1)
    write(desk, line("old", prerequisites={"facts": OLD["prerequisites"]["facts"] * 2}))
    assert len(desk.findings(*WITH, rule="unknown-fact")) == (1 if is_known else 2)

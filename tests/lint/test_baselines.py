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
        ([line("old", prerequisites={"facts": OLD["prerequisites"]["facts"] * 2})], "old"),
    ],
    ids=["on another line", "in place of the old", "twice on the line"],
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


def test_an_entry_matches_whatever_its_message_says(desk):
    record(desk, OLD)
    desk.edit("known.json", "`world.missing` is not in the fact catalog.", "No fact is called `world.other`.")
    assert desk.sr("lint", *WITH).code == 0


def test_of_two_findings_on_a_line_the_one_that_was_not_recorded_is_shown(desk):
    record(desk, OLD)
    write(desk, line("old", prerequisites=needs(added="suspects", missing="suspects")))
    (found,) = desk.findings(*WITH, rule="unknown-fact")
    assert "world.added" in found["message"]


@pytest.mark.parametrize(("spare", "code"), [(0, 0), (-1, 2)])
def test_a_baseline_past_the_limit_is_refused(desk, spare, code):
    record(desk, OLD)
    desk.write("sr.yaml", READS_ALL + f"limits: {{data_bytes: {len(desk.read('known.json')) + spare}}}")
    result = desk.sr("lint", *WITH)
    assert (result.code, "data_bytes" in result.err) == (code, code == 2)

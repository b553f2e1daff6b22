import pytest
from helpers.project import HERO, line, npc

from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.loading.read import parse as syntax

IGNORE = "# sr: ignore[dormant-greeting]"
FILE = """\
role: pilot
lines:
  - id: everyday
    text: "Mind the step."
    access: [public]
    situation: [routine]
  - id: first
    text: "Hello."
    access: [public]
    situation: [greeting]
  - id: second
    text: "Hello again."
    access: [public]
    situation: [greeting]
"""
BOTH = [("dormant-greeting", "first"), ("dormant-greeting", "second")]
UNUSED = ("unused-suppression", None)


def found(desk, old, new, *arguments):
    assert old in FILE
    desk.write("content/a.yaml", FILE.replace(old, new, 1))
    return sorted((each["rule"], each["line_id"]) for each in desk.findings(*arguments))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("id: first", f"id: first  {IGNORE}"),
        ("[greeting]", f"[greeting] {IGNORE}"),
        ("[greeting]", f"[greeting]\n    {IGNORE}"),
        ('"Hello."', f'"Hello."  {IGNORE} until the patch'),
        ('"Hello."', f"Hello there  {IGNORE}"),
        ('"Hello."', f'"Hello."  # too short?  {IGNORE}'),
        ('"Hello."', f">  {IGNORE}\n      Hello."),
        ('"Hello."', f"|\n      Hello.\n    {IGNORE}"),
        ("  - id: first", f"  {IGNORE}\n  - id: first"),
        ("  - id: first", f"{IGNORE}\n  # Until the patch.\n  - id: first"),
        ("  - id: first", f"  {IGNORE}\n  -\n    id: first"),
        ("id: first", "id: first  #sr:ignore[ dormant-greeting , ]"),
    ],
)
def test_a_comment_silences_its_own_item_only(desk, old, new):
    assert found(desk, old, new) == [("dormant-greeting", "second")]


@pytest.mark.parametrize(
    "text",
    [
        f'"Type {IGNORE} there."',
        f"'Type {IGNORE} there.'",
        f'"Type\n      {IGNORE}\n      there."',
        f"|\n      Type\n      {IGNORE}",
        f">-\n      {IGNORE}\n      is what you type.",
        f'"Hello."\n    # text: "Hi."  {IGNORE}',
    ],
)
def test_prose_and_commented_out_rows_are_no_suppression(desk, text):
    assert found(desk, '"Hello."', text) == BOTH


def test_a_comment_after_a_block_of_text_belongs_to_the_item_below(desk):
    new = f"[greeting]\n    notes: |\n      Warmly.\n\n  {IGNORE}"
    assert found(desk, "[greeting]", new) == [("dormant-greeting", "first")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("id: everyday", f"id: everyday  {IGNORE}"),
        ("  - id: first", f"  {IGNORE}\n\n  - id: first"),
        ("lines:", f"lines:  {IGNORE}"),
        ("role: pilot", f"{IGNORE}\nrole: pilot"),
        ("id: first", "id: first  # sr: ignore"),
        ("id: first", "id: first  # sr: ignore[]"),
        ("id: first", "id: first  # sr: ignore[duplicate-text]"),
    ],
)
def test_a_comment_that_silences_nothing_is_reported(desk, old, new):
    assert found(desk, old, new) == [*BOTH, UNUSED]


def test_each_rule_in_a_list_is_judged_and_pointed_at(desk):
    row = "  - id: first  # sr: ignore[dormant-greting, dormant-greeting, direct-gate]"
    found(desk, "  - id: first", row)
    misspelt, idle = desk.findings(rule="unused-suppression")
    assert row[misspelt["column"] - 1 : misspelt["end_column"] - 1] == "dormant-greting"
    assert "`dormant-greeting`" in misspelt["help"]
    assert row[idle["column"] - 1 : idle["end_column"] - 1] == "direct-gate"
    assert desk.json("lint")["suppressed"] == 1
    assert "not counting 1 silenced by comments" in desk.sr("lint").out


@pytest.mark.parametrize(
    "arguments", [("--engine", "intended"), ("--ignore", "dormant-greeting"), ("--select", "unused-suppression")]
)
def test_no_alarm_when_the_rule_had_no_chance_to_fire(desk, arguments):
    assert found(desk, "id: first", f"id: first  {IGNORE}", *arguments) == []


def test_selecting_the_rule_alone_still_finds_idle_comments(desk):
    assert found(desk, "id: everyday", f"id: everyday  {IGNORE}", "--select", "unused-suppression") == [UNUSED]


def test_no_alarm_for_a_rule_that_is_off_or_needs_a_registry(desk):
    desk.write("sr.yaml", "rules: {dormant-greeting: 'off'}")
    assert found(desk, "id: everyday", "id: everyday  # sr: ignore[dormant-greeting, unknown-npc]") == []


@pytest.mark.parametrize("broken", ["access: [public", "access: [Public]"])
def test_no_alarm_on_an_item_that_cannot_be_read(desk, broken):
    old = '  - id: first\n    text: "Hello."\n    access: [public]'
    rules = [rule for rule, _ in found(desk, old, f"  {IGNORE}\n\n" + old.replace("access: [public]", broken))]
    assert len(rules) == 2
    assert "unused-suppression" not in rules


def test_a_comment_above_an_unreadable_item_does_not_slide_to_the_next(desk):
    old = '  - id: first\n    text: "Hello."\n    access: [public]'
    assert ("dormant-greeting", "second") in found(desk, old, f"  {IGNORE}\n{old[:-1]}")


def test_registry_entries_and_file_defaults_can_be_silenced(desk):
    desk.story(characters=HERO, npcs=[npc("bo")], lines=[line("a")])
    desk.write("content/ada.yaml", "npcs:\n  - {id: 'npc:ada', name: Ada, role: cook}\n")
    desk.write("content/b.yaml", "role: pilto\nlines:\n  - {id: b, text: Hi., access: public, situation: routine}\n")
    assert {each["rule"] for each in desk.findings()} == {"silent-state", "unknown-role"}
    desk.edit("content/ada.yaml", "cook}", "cook}  # sr: ignore[silent-state]")
    desk.edit("content/b.yaml", "pilto", "pilto  # sr: ignore[unknown-role]")
    assert desk.findings() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"  - id: everyday  {IGNORE}", "  - id: everyday"),
        (f"  {IGNORE}\n  - id: everyday", "  - id: everyday"),
        (f"  - id: everyday  {IGNORE} ask first", f"  - id: everyday  {IGNORE} ask first"),
        ("  - id: first  # sr: ignore[direct-gate, dormant-greeting, tied-reveal]", f"  - id: first  {IGNORE}"),
    ],
)
def test_removing_an_idle_comment_is_a_guess(desk, before, after):
    row = "  - id: everyday" if "everyday" in before else "  - id: first"
    found(desk, row, before)
    desk.sr("lint", "--fix")
    assert desk.read("content/a.yaml") == FILE.replace(row, before)
    desk.sr("lint", "--fix", "--unsafe-fixes")
    assert desk.read("content/a.yaml") == FILE.replace(row, after)


def test_only_a_file_with_a_comment_is_parsed_for_positions(monkeypatch):
    parsed, compose = [], syntax.compose
    monkeypatch.setattr(syntax, "compose", lambda text, limits: parsed.append(text) or compose(text, limits))
    plain = FILE.replace("Hello", "Never parsed")
    commented = FILE.replace("id: ", "id: b_").replace("b_first", f"b_first  {IGNORE}")
    report = lint(load_project({"content/a.yaml": plain.encode(), "content/b.yaml": commented.encode()}))
    assert [each.line_id for each in report.suppressed] == ["b_first"]
    assert commented in parsed
    assert plain not in parsed

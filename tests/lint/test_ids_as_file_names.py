"""The ids of lines, events and promises name files, on any system."""

import pytest
from helpers.project import HERO, READS_ALL, line, npc

ITEMS = {
    "lines": line,
    "events": lambda name: {"id": name},
    "promises": lambda name: {"id": name, "can_always": {"played": "hello"}},
}


def errors(desk, section, *names):
    desk.write("sr.yaml", READS_ALL)
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("hello")])
    desk.write("content/more.yaml", {section: [ITEMS[section](name) for name in names]})
    return [each for each in desk.findings() if each["severity"] == "error"]


@pytest.mark.parametrize("section", ITEMS)
def test_each_unfit_id_is_an_error_at_its_place(desk, section):
    names = [*(f"a{sign}b" for sign in '/\\:*?"<>|'), "CON", "aux.1", "Lpt1", "a.", "a ", ".a", "a" * 201, "語" * 67]
    found = errors(desk, section, "fine", *names)
    assert [each["rule"] for each in found] == ["schema"] * len(names)
    rows = desk.read("content/more.yaml").split("\n")
    assert all('"id"' in rows[each["line"] - 1] and "fine" not in rows[each["line"] - 1] for each in found)


def test_look_alikes_are_fit(desk):
    names = ["con_man", "icon", "com10", "a.con", "a.b", "a b", "Hi", "a" * 200, "語" * 66, "café"]
    assert errors(desk, "lines", *names) == []
    assert errors(desk, "events", "Hello") == []


@pytest.mark.parametrize("section", ITEMS)
@pytest.mark.parametrize("names", [("Bell", "bell"), ("caf\xe9", "cafe\u0301")])
def test_two_that_name_one_file_are_both_errors(desk, section, names):
    assert [each["rule"] for each in errors(desk, section, *names, "other")] == ["duplicate-id"] * 2


@pytest.mark.parametrize("section", ["lines", "events"])
def test_rename_makes_none_and_mends_one(desk, section):
    errors(desk, section, "a/b", "bell")
    before = desk.read("content/more.yaml")
    for new in ("nul", "con.a", "a" * 201, "Bell", "c/d"):
        assert (desk.sr("rename", "a/b", new).code, desk.read("content/more.yaml")) == (2, before)
    assert (desk.sr("rename", "a/b", "a_b").code, desk.sr("rename", "bell", "Bell").code) == (0, 0)
    assert desk.sr("lint").code == 0


def test_new_greetings_makes_none(desk):
    errors(desk, "lines", "other")
    before = desk.read("content/story.yaml")
    taken = desk.json("new", "greetings", "--npc", "ada")["added"][0]["id"].upper()
    desk.write("content/story.yaml", before)
    errors(desk, "lines", taken)
    result = desk.sr("new", "greetings", "--npc", "ada")
    assert (result.code, "differ only in case" in " ".join(result.err.split())) == (2, True)
    assert desk.read("content/story.yaml") == before

import pytest
from helpers.project import facts, line, npc


def test_fires_two_lines_in_one_file(rule):
    rule.fires(lines=[line("x"), line("x", text="Again.")], times=2, says=["`x`"])


def test_quiet_a_line_and_an_event(rule):
    rule.is_quiet(lines=[line("x")], events=[{"id": "x"}])


@pytest.mark.parametrize(
    "twice",
    [{"lines": [line("x")]}, {"facts": facts("a")}, {"npcs": [npc("ada")]}, {"events": [{"id": "e"}]}],
    ids=lambda each: next(iter(each)),
)
def test_a_duplicate_id_is_reported_at_both_places(desk, twice):
    desk.write("content/one.yaml", twice)
    desk.write("content/two.yaml", twice)
    one, two = desk.findings(rule="duplicate-id")
    assert (one["path"], two["path"]) == ("content/one.yaml", "content/two.yaml")
    assert "content/two.yaml:4" in one["message"]
    assert "content/one.yaml:4" in two["message"]


def test_an_alias_cannot_name_two_npcs_but_a_line_and_an_event_may_share_an_id(desk):
    desk.story(npcs=[npc("ada"), npc("bo", aliases="ada")], lines=[line("x")], events=[{"id": "x"}])
    assert [each["message"].split()[0] for each in desk.findings(rule="duplicate-id")] == ["`ada`", "`ada`"]

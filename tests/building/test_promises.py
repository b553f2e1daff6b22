"""A build ships only if it keeps its promises and every line is written."""

import json

import pytest
from helpers.project import HERO, READS_ALL, facts, line, needs, npc

PROMISES = [
    {"id": "no_spoiler", "never": "reveal", "before": {"played": ["clue"]}},
    {"id": "an_ending", "can_always": {"played": ["reveal"]}},
]


def write(desk, *lines, promises=PROMISES):
    desk.story(facts=facts("a"), npcs=[npc("ada")], characters=HERO, lines=list(lines), promises=promises)


@pytest.fixture
def mystery(desk):
    write(desk, line("clue"), line("reveal", prerequisites={"played": ["clue"]}))
    desk.write("sr.yaml", "game: {reads: [], loads: build}")
    return desk


def is_marked(desk):
    return json.loads(desk.read("out/world.json")).get("draft", False)


@pytest.mark.parametrize(("unread", "broken"), [("strip", "no_spoiler"), ("omit", "an_ending")])
def test_a_promise_that_only_the_build_breaks_stops_it(mystery, unread, broken):
    result = mystery.sr("build", "-o", "out", "--unread", unread)
    assert (result.code, f"The promise {broken} is broken" in result.out) == (1, True)
    found = mystery.json("build", "-o", "out", "--unread", unread)
    assert (found["status"], found["promises"]) == ("unfinished", {broken: "broken"})
    assert not (mystery.root / "out").exists()


@pytest.mark.parametrize(
    ("reveal", "key", "value"),
    [
        ({}, "promises", {"no_spoiler": "broken"}),
        ({"prerequisites": {"played": ["clue"], **needs(a="knows_of")}}, "promises", {"an_ending": "broken"}),
        ({"prerequisites": {"played": ["clue"]}, "text": "TODO: the reveal"}, "unwritten", ["reveal"]),
    ],
)
def test_what_is_unfinished_is_built_only_as_a_draft(desk, reveal, key, value):
    write(desk, line("clue"), line("reveal", **reveal))
    desk.write("sr.yaml", "rules: {unwritten: 'off'}")
    assert desk.sr("build", "-o", "out").code == 1
    assert not (desk.root / "out").exists()
    drafted = desk.sr("build", "-o", "out", "--draft", "--format", "json")
    assert (drafted.code, drafted.json[key], is_marked(desk)) == (0, value, True)
    assert [desk.sr("build", "-o", "out", "--check", *more).code for more in ([], ["--draft"])] == [1, 0]

    write(desk, line("clue"), line("reveal", prerequisites={"played": ["clue"]}))
    assert (desk.sr("build", "-o", "out").code, is_marked(desk)) == (0, False)


def test_an_undecided_promise_stops_a_build(mystery):
    mystery.write("sr.yaml", READS_ALL)
    # Each two of the three shut the last out, and it takes a search to show that.
    rivals = [line(name, prerequisites={"unless": {"played": sorted(set("xyz") - {name})}}) for name in "xyz"]
    reveal = line("reveal", prerequisites={"played": list("xyz")})
    write(mystery, *rivals, line("clue"), reveal, promises=PROMISES[:1])
    found = mystery.json("build", "-o", "out", "--budget", 1)
    assert (found["status"], set(found["promises"].values())) == ("unfinished", {"undecided"})
    assert mystery.json("build", "-o", "out")["status"] == "built"


def test_an_unwritten_line_that_is_left_out_stops_nothing(mystery):
    write(mystery, line("clue"), line("later", text="TODO", once=True), promises=[])
    assert mystery.sr("build", "-o", "out", "--unread", "omit").code == 0


def test_line_ends_are_no_edit(mystery):
    mystery.write("sr.yaml", READS_ALL)
    mystery.sr("build", "-o", "out", "--cases")
    for path in (each for each in (mystery.root / "out").rglob("*") if each.is_file()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert mystery.sr("build", "-o", "out", "--check").code == 0
    mystery.edit("content/story.yaml", "Words of clue", "A clue")
    assert mystery.json("build", "-o", "out", "--cases")["changed"] == ["content/story.yaml"]
    assert not list((mystery.root / "out").rglob("*.edited"))


def test_diff_says_that_the_cure_may_be_there_already(mystery):
    assert "the cure may be written already" in " ".join(mystery.sr("diff", "--engine", "current..shipped").out.split())

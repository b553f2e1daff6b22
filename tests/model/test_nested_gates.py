"""`played`, `any_of`, `unless` and promises, through the commands that are not proofs."""

import json

import pytest
from helpers.project import HERO, READS_ALL, facts, grants, line, needs, npc

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

FRIEND = {"relationship": {"target": "npc:bo", "state": "friendly"}}
GATES = {"played": ["hello"], "any_of": [needs(tip="knows_of"), FRIEND], "unless": [needs(truth="suspects")]}
PATH = "content/story.yaml"
DRAFT = ("build", "-o", "out", "--draft")  # since the promise `one` is broken


@pytest.fixture
def desk(desk):
    desk.write("sr.yaml", READS_ALL)
    desk.story(
        facts=facts("tip", "truth"),
        npcs=[npc("ada"), npc("bo", role="cook")],
        characters=HERO,
        events=[{"id": "bell", "grants": grants(tip="knows_of", truth="knows_of")}],
        lines=[
            line("late", prerequisites=GATES),
            line("hello", once=True),
            line("fresh", prerequisites={"unless": {"played": "bell"}}),
        ],
        promises=[
            {"id": "one", "characters": ["hero"], "never": ["late", "bell"], "before": {"played": "hello"}},
            {"id": "two", "can_always": {"any_of": [needs(truth="knows_of"), {"unless": FRIEND}]}},
        ],
    )
    return desk


def playing(desk, *flags):
    return {each["id"] for each in desk.json("simulate", "--npc", "ada", *flags)["candidates"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [("world.truth", "world.whole"), ("npc:bo", "npc:cy"), ("hello", "hi"), ("bell", "gong"), ("hero", "lead")],
)
def test_rename_follows_a_name_into_blocks_and_promises(desk, old, new):
    before = desk.read(PATH)
    assert before.count(f'"{old}"') > 1
    assert desk.sr("rename", old, new).code == 0
    assert desk.read(PATH) == before.replace(f'"{old}"', f'"{new}"')


def test_rename_refuses_a_name_that_played_may_mean_in_two_ways(desk):
    desk.write("content/more.yaml", {"events": [{"id": "hello"}]})
    result = desk.sr("rename", "hello", "hi")
    assert (result.code, "both a line and an event" in result.err) == (2, True)


def test_simulate_is_told_what_has_played(desk):
    assert playing(desk, "--knows", "world.tip") == {"hello", "fresh"}
    assert playing(desk, "--knows", "world.tip", "--played", "hello") == {"late", "fresh"}
    assert playing(desk, "--relationship", "bo=friendly", "--played", "hello", "--played", "bell") == {"late"}
    assert "Did you mean `hello`?" in desk.sr("simulate", "--npc", "ada", "--played", "helo").err


def test_simulate_gives_each_gate_as_a_reason(desk):
    said = " ".join(desk.sr("simulate", "--npc", "ada", "--knows", "world.truth", "--all").out.split())
    assert "needs hello to have played" in said
    assert "needs one of (world.tip at knows_of; npc:bo to be friendly)" in said
    assert "closed by its `unless`: the player has world.truth at suspects" in said


def test_a_scenario_sets_what_has_played(desk):
    steps = [
        {"set": {"played": {"bell": True, "hello": True}}},
        {"expect": {"can_say": {"ada": {"fresh": False, "hello": False}}}},
        {"set": {"played": {"bell": False, "hello": False}}},
        {"expect": {"can_say": {"ada": {"fresh": True, "hello": True}}}},
    ]
    desk.write("s.yaml", {"scenario": "s", "steps": steps})
    assert desk.sr("play", "s.yaml").code == 0


def test_the_graph_has_an_edge_for_each_part(desk):
    edges = {tuple(each.values()) for each in desk.json("graph")["edges"] if each["kind"] != "grants"}
    assert edges == {
        ("line:hello", "line:late", "requires", None),
        ("fact:world.tip", "line:late", "may_open", "knows_of"),
        ("fact:world.truth", "line:late", "may_close", "suspects"),
        ("event:bell", "line:fresh", "may_close", None),
    }
    to = desk.sr("graph", "--to", "late").out
    assert all(each in to for each in ("needs the playing of hello", "may be closed at suspects by world.truth"))
    assert "dead end" not in desk.sr("graph").out
    assert all("unless: suspects" in desk.sr("graph", "--format", each).out for each in ("dot", "mermaid"))


def test_facts_say_what_they_may_open_and_close(desk):
    tip, truth = desk.json("facts")["facts"]
    assert (tip["needed_by"], tip["may_open"]) == ([], [{"kind": "line", "id": "late", "level": "knows_of"}])
    assert ([each["id"] for each in truth["may_close"]], truth["promises"]) == (["late"], ["two"])


def test_a_line_is_listed_after_the_one_that_it_waits_for(desk):
    stages = {each["id"]: each["stage"] for each in desk.json("lines")["lines"]}
    assert stages == {"hello": 0, "fresh": 0, "late": 1}


def test_a_sheet_says_when_in_words(desk):
    assert desk.sr("export", "-o", "s.csv").code == 0
    for words in ("This has played: “Words of hello.”", "Either the player knows", "Not if the player suspects"):
        assert words in desk.read("s.csv")


def test_a_build_has_the_gates_and_no_promise(desk):
    assert desk.sr(*DRAFT).code == 0
    source, built = (load_project(read_folder(each)) for each in (desk.root, desk.root / "out"))
    assert [each.gates for each in built.lines] == [each.gates for each in source.lines]
    assert built.promises == {}
    assert "promises" not in json.loads(desk.read("out/world.json"))


def test_a_build_keeps_the_games_keys_inside_blocks(desk):
    desk.write("sr.yaml", READS_ALL + "extra_keys: [cue]")
    block = {"cue": "outer", "any_of": [{"cue": "inner", "facts": [{"fact_id": "world.tip", "cue": "entry"}]}]}
    desk.write("content/more.yaml", {"lines": [line("x", prerequisites={"unless": block})]})
    assert desk.sr(*DRAFT).code == 0
    assert all(f'cue: "{each}"' in desk.read("out/content/more.yaml") for each in ("outer", "inner", "entry"))


def test_a_gate_that_the_game_does_not_read_is_refused_or_stripped(desk):
    desk.write("sr.yaml", "game: {reads: [dialogue_prerequisites, once, unless, any_of], loads: build}")
    refused = desk.json("build", "-o", "out")
    assert {each["id"]: each["features"] for each in refused["unread"]} == {"late": ["played"], "fresh": ["played"]}
    assert refused["status"] == "unread_features"
    assert desk.sr(*DRAFT, "--unread", "strip").code == 0
    built = load_project(read_folder(desk.root / "out"))
    assert [[gate.key for gate in each.gates] for each in built.lines] == [["any_of", "unless"], [], []]


def test_a_build_says_when_it_omits_what_another_line_waits_for(desk):
    desk.write("sr.yaml", "game: {reads: [dialogue_prerequisites, played, unless, any_of], loads: build}")
    [note] = desk.json(*DRAFT, "--unread", "omit")["notes"]
    assert note == "The build leaves out hello, so a `played` will never hold in late."
    assert not desk.json(*DRAFT, "--unread", "strip").get("notes")

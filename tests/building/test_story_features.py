"""Replies, variables, time, presence, priority and weight, from the source to a second engine."""

import json
import os

import jsonschema_rs
import pytest
from helpers.project import REPOSITORY
from helpers.rust import rust  # noqa: F401
from helpers.timed_stories import TimedAuthor
from ruamel.yaml import YAML

import settled_reach_cli
from settled_reach_cli.building.build import build as build_files
from settled_reach_cli.building.build import plan
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.features import FEATURES, features_used

# ruff: noqa: F811 - the fixture is imported

SWEEP = int(os.environ.get("SR_FUZZ", "1"))  # benchmarks/conformance.py asks for more
SCHEMA = jsonschema_rs.Draft7Validator(json.loads((REPOSITORY / "schemas/case.schema.json").read_bytes()))
NEW = ["variables", "since", "replies", "cooldown", "automatic", "presence", "dialogue_priority", "weight"]
STORY = """\
role: foreman
npcs:
  - {id: "npc:ida", name: Ida, role: foreman, prerequisites: {played: [bell], unless: {played: [charge]}}}
characters: [{id: hero}, {id: rival}]
variables:
  - {id: asked, range: [-1, 9], start: 0}
  - {id: gate, states: [shut, open, "no"]}
  - {id: credits, range: [0, 9999], external: true}
events:
  - {id: bell, automatic: true}
  - id: flood
    automatic: true
    location: tank
    characters: [hero]
    prerequisites: {since: {played: warn, at_least: 20}}
    effects: {variables: [{variable: gate, set: open}, {variable: asked, add: -1}]}
  - {id: siren, automatic: true, prerequisites: {played: [warn]}}
  - {id: dive, location: tank, cooldown: 3}
lines:
  - {id: hello, text: Hello., access: [public], situation: [routine], weight: 4, mood: [warm]}
  - {id: warn, text: Get out., access: [public], situation: [social], priority: 7}
  - {id: hum, text: Hm., access: [public], situation: [routine], cooldown: 5}
  - id: ask
    speaker: player
    text: Where?
    access: [public]
    situation: [routine]
    effects: {variables: [{variable: asked, add: 1}]}
  - {id: press, speaker: player, text: Tell me., access: [public], situation: [routine]}
  - id: tell
    replies_to: [ask, press]
    priority: 6
    text: Down.
    prerequisites: {variables: [{variable: asked, at_least: 3, at_most: 5}]}
  - {id: shrug, replies_to: ask, text: Who knows.}
  - {id: charge, speaker: player, replies_to: tell, text: Come with me.}
  - {id: bye, replies_to: charge, text: Fine., prerequisites: {variables: [{variable: credits, is: [7, 500]}]}}
  - {id: idle, character: hero, trigger: time_idle, text: Quiet., weight: 2}
  - id: hurry
    character: hero
    trigger: time_idle
    text: Hurry.
    prerequisites: {since: {played: warn, at_least: 5, under: 20}, variables: [{variable: gate, is: shut}]}
"""


def story(desk, without=(), loads="build"):
    desk.write("sr.yaml", {"game": {"reads": [each for each in FEATURES if each not in without], "loads": loads}})
    desk.write("content/story.yaml", STORY)


def build(desk, *flags):
    result = desk.sr("build", "-o", "out", "--cases", *flags)
    assert result.code == 0, result.out + result.err
    rows = [json.loads(row) for row in desk.read("out/cases.jsonl").splitlines()]
    assert all(map(SCHEMA.is_valid, rows))
    return rows


def built_lines(desk):
    return {each["id"]: each for each in YAML(typ="safe").load(desk.read("out/content/story.yaml"))}


def test_a_build_has_every_key_that_the_game_needs(desk):
    story(desk)
    build(desk)
    world, lines = json.loads(desk.read("out/world.json")), built_lines(desk)
    assert world["variables"]["asked"] == {"description": "", "range": [-1, 9], "start": 0, "external": False}
    assert world["variables"]["gate"]["states"] == ["shut", "open", "no"]
    assert world["npcs"]["npc:ida"]["prerequisites"] == {"played": ["bell"], "unless": [{"played": ["charge"]}]}
    flood, dive = world["events"]["flood"], world["events"]["dive"]
    assert (flood["location"], flood["automatic"], dive["cooldown"], "automatic" in dive) == ("tank", True, 3, False)
    assert flood["effects"] == {"variables": [{"variable": "gate", "set": "open"}, {"variable": "asked", "add": -1}]}
    assert world["lines"]["ask"]["effects"] == {"variables": [{"variable": "asked", "add": 1}]}
    assert (lines["hello"]["weight"], lines["warn"]["priority"], lines["hum"]["cooldown"]) == (4, 7, 5)
    assert (lines["shrug"]["replies_to"], "access" in lines["shrug"]) == (["ask"], False)
    assert lines["bye"]["prerequisites"] == {"variables": [{"variable": "credits", "is": [7, 500]}]}


def test_each_line_and_automatic_event_is_a_candidate_though_a_higher_line_may_hide_it(desk):
    story(desk)
    rows = build(desk)
    named = {name for row in rows for name in (*row["expect"], *row.get("options", ()))}
    assert named == {*built_lines(desk), "bell", "flood", "siren"}
    away = [row for row in rows if row.get("present") is False]
    assert {(row["is_reply"], bool(row["expect"] or row["options"])) for row in away} - {(True, False)} == {
        (False, False),
        (True, True),
    }


@pytest.mark.parametrize("without", [[], NEW, ["played", "unless", "since", "cooldown"], *([each] for each in NEW)])
def test_rust_agrees_whichever_are_read(desk, rust, without):
    story(desk, without)
    rows = build(desk, "--unread", "strip")
    assert rust.run("out").stdout == f"{len(rows)} of {len(rows)} cases agree.\n"


def test_rust_disagrees_when_one_of_its_rules_is_broken(desk, rust):
    story(desk)
    build(desk)
    assert rust.slipping.run("out").returncode == 0
    assert {name: rust.slipping.run("out", slip=name).returncode for name in NEW} == dict.fromkeys(NEW, 1)


@pytest.mark.parametrize(
    ("name", "users", "words"),
    [("automatic", ["bell", "flood", "siren"], "3 events use"), ("presence", ["npc:ida"], "1 NPC uses")],
)
def test_an_event_or_an_npc_that_uses_an_unread_feature_is_reported_and_stops_a_build(desk, name, users, words):
    story(desk, [name])
    assert [each.id for each in features_used(load_project(read_folder(desk.root)))[name]] == users
    found = desk.findings(rule="not-in-game")
    assert len(found) == len(users)
    for each in found:
        assert STORY.splitlines()[each["line"] - 1][each["column"] - 1 :].startswith(FEATURES[name].at[0])
    assert f"`{name}`" in desk.sr("lint").out
    assert f"without `{name}`" in " ".join(desk.sr("simulate", "--npc", "ida").err.split())
    refused = desk.sr("build", "-o", "out")
    assert (refused.code, words in refused.out, (desk.root / "out").exists()) == (1, True, False)
    for way in ("omit", "strip"):
        unread = desk.json("build", "-o", "out", "--unread", way)["unread"]
        assert [(each["id"], each["action"]) for each in unread] == [(each, "stripped") for each in users]
        world = json.loads(desk.read("out/world.json"))
        kept = {"automatic": "automatic" in world["events"]["bell"], "presence": len(world["npcs"]["npc:ida"]) > 9}
        assert kept == {"automatic": True, "presence": True, name: False}


@pytest.mark.parametrize(
    ("without", "is_there"), [([], True), (["automatic"], False), (["automatic", "presence"], True)]
)
def test_shipped_plays_events_and_npcs_as_the_game_would(desk, without, is_there):
    story(desk, without)
    play = settled_reach_cli.load(desk.root).start(engine="shipped")
    if is_there:
        play.step({"talk": "ida", "say": "warn"})
    else:
        with pytest.raises(settled_reach_cli.StepError, match="away"):
            play.step({"talk": "ida"})


def test_a_build_says_what_still_waits_for_a_line_that_it_leaves_out(desk):
    story(desk, ["dialogue_priority"])
    notes = " ".join(desk.sr("build", "-o", "out", "--unread", "omit").err.split())
    assert "leaves out warn, so a `played` will never hold in hurry, flood and siren" in notes
    assert "leaves out tell, so a `replies_to` will never be met in charge" in notes


def test_the_new_keys_are_not_loose_as_one_item_or_a_list(desk):
    story(desk, loads="source")
    assert desk.findings(rule="loose-form") == []


@pytest.mark.parametrize("typed", ["weight: 4", "cooldown: 5", "at_most: 5", "under: 20"])
def test_a_number_with_a_point_is_loose_and_is_mended(desk, typed):
    story(desk, loads="source")
    desk.edit("content/story.yaml", typed, typed + ".0")
    (found,) = desk.findings(rule="loose-form")
    assert "whole number" in found["message"]
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert desk.read("content/story.yaml") == STORY


def test_the_games_own_key_passes_through_a_gate_with_a_number(desk):
    story(desk)
    desk.write("sr.yaml", "game: {reads: all, loads: build}\nextra_keys: [hint]\n")
    desk.edit("content/story.yaml", "at_most: 5", "at_most: 5.0, hint: true")
    build(desk)
    gate = {"variable": "asked", "at_least": 3, "at_most": 5, "hint": True}
    assert built_lines(desk)["tell"]["prerequisites"] == {"variables": [gate]}


def test_the_games_own_key_passes_through_a_nested_block(desk):
    story(desk)
    desk.write("sr.yaml", "game: {reads: all, loads: build}\nextra_keys: [hint]\n")
    block = "{variables: [{variable: asked, is: 4, hint: inner}], hint: outer}"
    desk.edit("content/story.yaml", "at_most: 5}]", f"at_most: 5}}], unless: {block}")
    build(desk)
    gate = {"variable": "asked", "is": [4], "hint": "inner"}
    assert built_lines(desk)["tell"]["prerequisites"]["unless"] == [{"variables": [gate], "hint": "outer"}]


@pytest.mark.parametrize("seed", range(9 * SWEEP))
def test_rust_agrees_on_a_random_story(desk, rust, seed):
    desk.story(**TimedAuthor(seed).story())
    # Built with no lint and no proofs, which a random story would not pass.
    made = build_files(plan(load_project(read_folder(desk.root)), omit=False), with_cases=True)
    for name, content in made.files.items():
        desk.write(f"out/{name}", content)
    assert rust.run("out").stdout == f"{made.cases} of {made.cases} cases agree.\n"

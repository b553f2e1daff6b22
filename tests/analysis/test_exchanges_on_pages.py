"""Replies, variables, time and presence in the graph, diff, scripts and the report's data."""

import csv
import io
import json
import re
import shutil

import pytest

STORY = """
npcs:
  - {id: "npc:odile", name: Odile, role: foreman, prerequisites: {unless: {played: charge}}}
  - {id: "npc:bram", name: Bram, role: diver, prerequisites: {facts: {fact_id: world.tank}}}
characters: [{id: me}]
facts: [{id: world.tank, description: The tank.}]
variables:
  - {id: asked, range: [0, 3]}
  - {id: sluice, states: [shut, open]}
  - {id: credits, range: [0, 9999], external: true}
events:
  - {id: dawn, automatic: true, description: Dawn.}
  - id: flush
    automatic: true
    prerequisites: {since: {played: warn, at_least: 20}}
    effects: {variables: {variable: sluice, set: open}}
  - {id: dive, location: tank, grants: {fact_id: world.tank}}
lines:
  - {id: shrugs, role: any, replies_to: ask, text: Water.}
  - id: ask
    npc: odile
    speaker: player
    text: Where?
    access: [public]
    situation: [routine]
    effects: {variables: {variable: asked, add: 1}}
  - {id: hello, npc: odile, text: Hi., cooldown: 5, access: [public], situation: [routine]}
  - {id: warn, npc: odile, text: Run., once: true, priority: 7, access: [public], situation: [routine]}
  - id: tells
    npc: odile
    replies_to: ask
    priority: 6
    text: Down.
    prerequisites: {variables: {variable: asked, at_least: 3}}
  - {id: sighs, npc: odile, replies_to: ask, weight: 2, text: Oh.}
  - {id: charge, npc: odile, speaker: player, replies_to: tells, text: Charged.}
  - {id: wet, npc: bram, text: Wet., access: [public], situation: [routine]}
  - {id: cold, npc: bram, text: Cold., access: [public], situation: [routine]}
  - id: late
    npc: bram
    text: Late.
    access: [public]
    situation: [routine]
    prerequisites: {since: {played: flush, at_least: 7}, variables: {variable: credits, at_least: 500}}
"""
FILE = "content/story.yaml"


@pytest.fixture
def ward(desk):
    desk.write(FILE, STORY)
    return desk


@pytest.fixture
def diff(ward, tmp_path_factory):
    def after(*edits):
        base = tmp_path_factory.mktemp("base") / "story"
        shutil.copytree(ward.root, base)
        for old, new in edits:
            ward.edit(FILE, old, new)
        return ward.json("diff", base), ward.sr("diff", base).out

    return after


def rows(desk, *flags):
    assert desk.sr("export", "-o", "script.csv", *flags).code == 0
    return {row["id"]: row for row in csv.DictReader(io.StringIO(desk.read("script.csv").lstrip("\ufeff")))}


def test_the_graph_joins_replies_variables_times_and_presence(ward):
    edges = {(each["from"], each["kind"], each["to"]): each.get("condition") for each in ward.json("graph")["edges"]}
    assert edges["line:ask", "changes", "variable:asked"] == "asked +1"
    assert edges["variable:asked", "asks", "line:tells"] == "asked is at least 3"
    assert "at least 20 minutes ago" in edges["line:warn", "asks", "event:flush"]
    assert edges.keys() >= {
        ("line:tells", "replies", "line:charge"),
        ("line:charge", "may_close", "npc:odile"),
        ("fact:world.tank", "requires", "npc:bram"),
        ("npc:bram", "presence", "line:wet"),
    }
    assert ("npc:odile", "presence", "line:tells") not in edges


def test_a_fact_that_brings_someone_on_opens_their_lines(ward):
    nodes = {each["id"]: each["marks"] for each in ward.json("graph", "--from", "world.tank")["nodes"]}
    assert "line:wet" in nodes and "line:hello" not in nodes
    assert nodes["fact:world.tank"] == []


@pytest.mark.parametrize(
    ("changer", "test", "helps"),
    [
        ("event:flush", "variable: sluice, is: open", True),
        ("event:flush", "variable: sluice, is: shut", False),
        ("line:ask", "variable: asked, is: 2", True),
        ("line:ask", "variable: asked, at_most: 1", False),
    ],
)
def test_a_change_leads_only_to_the_gates_that_it_helps(ward, changer, test, helps):
    ward.edit(FILE, "location: tank", f"prerequisites: {{variables: {{{test}}}}}")
    assert ("event:dive" in {each["id"] for each in ward.json("graph", "--from", changer)["nodes"]}) == helps
    assert (changer in {each["id"] for each in ward.json("graph", "--to", "dive")["nodes"]}) == helps
    assert ("not by that change" in ward.sr("graph").out) != helps


@pytest.mark.parametrize("form", ["text", "dot", "mermaid"])
def test_every_format_draws_what_leads_to_a_variable(ward, form):
    assert "20 minutes ago" in ward.sr("graph", "--to", "sluice", "--format", form).out
    assert "Down." in ward.sr("graph", "--npc", "odile", "--format", form).out


def test_diff_names_the_keys_of_variables_events_and_npcs(diff):
    found, text = diff(
        ("range: [0, 3]", "range: [0, 4]"),
        ("[shut, open]", "[open, shut]"),
        ("location: tank", "location: well, cooldown: 3"),
        ("{unless: {played: charge}}", "{unless: {played: flush}}"),
        ("cooldown: 5", "cooldown: 6"),
        ("add: 1", "add: 2"),
    )
    assert {each["id"]: each["keys"] for each in found["other_changes"]} == {
        "asked": ["range"],
        "sluice": ["start"],
        "dive": ["location", "cooldown"],
        "npc:odile": ["prerequisites"],
    }
    assert {each["id"]: each["keys"] for each in found["edited"]} == {"hello": ["cooldown"], "ask": ["effects"]}
    assert "now: 0 to 4" in text and "now: The value of asked goes up by 2" in text


def moves(found, option=None):
    states = (each for each in found["odds"] if each["state"]["replying_to"] == option)
    return {line["id"]: (line["before"], line["after"]) for each in states for line in each["lines"]}


def test_diff_gives_the_odds_of_replies(diff):
    found, text = diff(("weight: 2, text: Oh.", "weight: 2, priority: 4, text: Oh."))
    assert moves(found, "ask")["shrugs"][1] == 1 and moves(found, "ask")["sighs"][1] == 0
    assert "in reply to ask" in text and not moves(found)


def test_an_options_effects_move_the_odds_of_its_replies(diff):
    assert moves(diff(("add: 1", "add: 3"))[0], "ask")["tells"] == (0, 1)


def test_diff_gives_the_odds_of_someone_who_is_away_at_first(diff):
    assert moves(diff(("text: Wet.", "priority: 6, text: Wet."))[0])["wet"][1] == 1


@pytest.mark.parametrize(
    "edits",
    [
        [("at_least: 7", "at_least: 90")],
        [("at_least: 500", "at_least: 700")],
        [("{played: flush, at_least: 7}", "{played: dive, under: 9}")],
        [("id: credits", "id: coins"), ("variable: credits", "variable: coins")],
    ],
)
def test_diff_takes_a_gate_that_the_other_side_knows_nothing_of(diff, edits):
    found, _ = diff(*edits)
    assert found["edited"] == [{"id": "late", "keys": ["prerequisites"]}] and found["passed"]


def test_someone_who_no_longer_waits_for_a_fact_is_a_shortcut(diff):
    found, _ = diff((", prerequisites: {facts: {fact_id: world.tank}}", ""))
    assert {"id": "wet", "character": "me", "no_longer_needs": ["world.tank"]} in found["shortcuts"]


def test_a_reply_is_a_shortcut_when_its_question_is(ward, diff):
    gate = "    prerequisites: {facts: {fact_id: world.tank}}\n"
    ward.edit(FILE, "    text: Where?\n", "    text: Where?\n" + gate)
    assert {each["id"] for each in diff((gate, ""))[0]["shortcuts"]} >= {"ask", "sighs"}


def test_a_fact_that_only_an_npc_waits_for_can_lose_its_source(diff):
    assert diff((", grants: {fact_id: world.tank}", ""))[0]["lost_sources"] == ["world.tank"]


@pytest.mark.parametrize("flags", [(), ("--order", "story"), ("--language", "de")])
def test_a_script_keeps_a_question_with_its_answers(ward, flags):
    order = list(rows(ward, *flags))
    exchange = order[order.index("ask") :][:5]
    assert set(exchange) == {"ask", "shrugs", "tells", "sighs", "charge"}
    assert order.index("charge") == order.index("tells") + 1


def test_a_script_says_when_each_line_plays(ward):
    script = rows(ward, "--order", "story")
    assert script["shrugs"]["when"] == "Said in reply to “Where?”."
    assert script["shrugs"]["prompted by"] == "The player has just said: “Where?”"
    assert script["tells"]["when"].endswith("asked is at least 3. It goes before ordinary replies (priority 6).")
    assert script["charge"]["when"].startswith("The player may say this to Odile in reply to “Down.”")
    assert script["hello"]["when"].endswith(
        "Only while Odile is there. Not if this has played: “Charged.” Not heard again within 5 minutes."
    )


def test_a_shared_reply_is_recorded_only_by_those_who_can_be_asked(ward):
    assert "shrugs" in rows(ward, "--npc", "odile")
    assert "shrugs" not in rows(ward, "--npc", "bram")
    assert {each["name"]: each["lines"] for each in ward.json("stats")["npcs"]} == {"Odile": 5, "Bram": 3}


def test_a_round_trip_changes_only_the_words(ward):
    before = ward.read(FILE)
    rows(ward)
    ward.edit("script.csv", "Oh.", "Ah.")
    assert ward.sr("import", "script.csv").code == 0
    assert ward.read(FILE) == before.replace("Oh.", "Ah.")


def test_the_report_shows_answers_and_what_happens_by_itself(ward):
    assert ward.sr("report", "--runs", "0").code == 0
    data = json.loads(re.search(r'id="data">(.*?)</script>', ward.read("report.html"))[1])
    lines = {each["id"]: each for each in data["lines"]}
    assert [each[1][1] for each in lines["ask"]["answers"]] == ["line:tells", "line:shrugs", "line:sighs"]
    assert ["“Where?”", "line:ask"] in lines["tells"]["when"]
    notes = [each.get("note") for row in data["steps"] for each in row["then"]]
    assert ["This happens by itself: ", ["“Dawn.”", "event:dawn"]] in notes
    assert ["The ", ["value of sluice", "variable:sluice"], " is now open"] in notes
    assert ["Odile is no longer there"] in notes

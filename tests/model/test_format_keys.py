"""Every key that the schema allows reaches every command. A key added to the schema alone fails here."""

import json

import pytest
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc, thought

from settled_reach_cli.model.blocks import KINDS_BY_KEY
from settled_reach_cli.model.content import LINE_FIELDS, Line, When

DEFINITIONS = json.loads((REPOSITORY / "schemas/content.schema.json").read_bytes())["definitions"]

# For each prerequisite, a value that does not hold at the start.
PREREQUISITES = {
    "relationship": {"target": "bo", "state": "friendly"},
    "facts": {"fact_id": "world.tip"},
    "entity_attributes": {"entity": "bo", "key": "behavior_flags", "value": "jumpy"},
    "entities": {"entity": "bo", "min_confidence": "knows_of", "seen": True},
    "npc_knows": {"npc": "bo", "fact_id": "world.tip"},
    "knows_that": {"npc": "bo", "fact_id": "world.tip"},
    "played": "tip",
    "variables": {"variable": "count", "at_least": 1},
    "since": {"played": "tip", "at_least": 2},
    "any_of": [needs(tip="suspects"), {"relationship": {"target": "bo", "state": "friendly"}}],
    "unless": {"relationship": {"target": "bo", "state": "unknown"}},
}
# For each key of a line, a value other than the one that `line` and `thought` give.
LINE_KEYS = {
    "npc": "bo",
    "role": "cook",
    "character": "rival",
    "location": "dock",
    "trigger": "enter_location",
    "trust": "real",
    "outcome": "deflect",
    "speaker": "player",
    "access": ["peer"],
    "situation": ["social"],
    "prerequisites": needs(tip="suspects"),
    "mood": ["warm"],
    "topic": ["tea"],
    "grants": grants(tip="suspects"),
    "tags": ["arc"],
    "priority": 7,
    "effects": {"mood": {"target": "bo", "mood": "warm"}},
    "once": True,
    "ending": True,
    "lie": True,
    "cooldown": 3,
    "weight": 2,
    "replies_to": "ask",
    "notes": "Softly.",
}
KEYS_BY_KIND = [
    (make, key)
    for make, kind in ((line, "dialogue"), (thought, "monologue"))
    for key in DEFINITIONS[kind]["properties"]
    if key not in ("id", "text")
]


def story_with(*lines):
    return {
        "facts": facts("tip"),
        "npcs": [npc("ada"), npc("bo", role="cook")],
        "characters": [*HERO, {"id": "rival"}],
        "variables": [{"id": "count", "range": [0, 1]}],
        "lines": [
            line("chat", effects={"variables": {"variable": "count", "add": 1}}),
            line("tip", grants=grants(tip="knows_of")),
            line("ask", speaker="player"),
            *lines,
        ],
    }


def test_the_model_has_the_schemas_keys():
    assert KINDS_BY_KEY.keys() == DEFINITIONS["prerequisites"]["properties"].keys()
    assert LINE_FIELDS.keys() == {key for _, key in KEYS_BY_KIND}
    assert {*LINE_FIELDS.values(), "id", "text", "origin", "when", "needs", "lacks"} == {*Line._fields, *When._fields}


@pytest.mark.parametrize("key", DEFINITIONS["prerequisites"]["properties"])
def test_a_prerequisite_closes_a_line_and_a_witness_opens_it(desk, key):
    desk.story(**story_with(line("gated", prerequisites={key: PREREQUISITES[key]})))
    assert "gated" not in [each["id"] for each in desk.json("simulate", "--npc", "ada")["candidates"]]
    assert desk.json("why", "gated", "--witness", "witness.yaml")["verdict"] == "reachable"
    for command in ("play witness.yaml", "lint", "coverage", "graph", "lines", "facts", "stats", "export -o s.csv"):
        assert desk.sr(*command.split()).code == 0, command


@pytest.mark.parametrize(("make", "key"), KEYS_BY_KIND)
def test_diff_names_any_key_that_was_edited(desk, make, key):
    desk.write("before/content/story.yaml", story_with(make("edited")))
    desk.write("after/content/story.yaml", story_with(make("edited", **{key: LINE_KEYS[key]})))
    assert desk.json("diff", "before", "--project", "after")["edited"] == [{"id": "edited", "keys": [key]}]

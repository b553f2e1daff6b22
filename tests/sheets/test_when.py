import pytest
from helpers.project import HERO, as_bytes, facts, grants, line, needs, npc, thought

from settled_reach_cli.analysis.plain_words import when_it_plays
from settled_reach_cli.loading.loader import load_project

OTHERS = {
    "relationship": {"target": "bo", "state": "person_of_interest"},
    "entity_attributes": {"entity": "bo", "key": "behavior_flags", "value": "runs_late"},
    "entities": {"entity": "bo", "min_confidence": "knows_details", "seen": True},
    "npc_knows": {"npc": "bo", "fact_id": "world.gate"},
    "knows_that": {"npc": "bo", "fact_id": "world.gate"},
}
EFFECTS = {"relationship": {"target": "bo", "state": "friendly"}}


@pytest.mark.parametrize(
    ("item", "words"),
    [
        (line("a", situation=["routine", "social"]), "Said by Ada at any time, to anyone but an enemy."),
        (
            line("a", situation=["shift_start", "alone"], access=["peer"], trust="secret", location="dock", once=True),
            "Said by Ada in the morning or with nobody else around, to a friend. Place: dock. "
            "In confidence, once the player knows them well. Heard only once.",
        ),
        (
            line("a", prerequisites={"relationship": {"target": "ada", "state": "unknown"}}, mood="warm", lie=True),
            "Said by Ada at any time, to a stranger. Best when the mood is warm. It is a lie.",
        ),
        (
            line("a", situation="confrontation", outcome="deny", access="hostile"),
            "Said by Ada when confronted, denying it, to an enemy.",
        ),
        (
            line("a", access="authority", trust="secret"),
            "Said by Ada at any time, but its conditions fit nobody. In confidence, once the player knows them well.",
        ),
        (
            line("a", speaker="player", npc="ada", access="insider"),
            "The player may say this to Ada at any time, as a friend.",
        ),
        (
            line(
                "a",
                prerequisites={"unless": {"played": "a"}},
                grants=grants(gate="knows_of"),
                effects=EFFECTS,
                ending=True,
            ),
            "Said by Ada at any time, to anyone but an enemy. Not if this has played: “Words of a.” "
            "Then the player knows: “About gate.”; Bo is a friend; the story ends.",
        ),
        (
            thought("a", prerequisites=needs(gate="suspects")),
            "The hero's thought, in an idle moment. The player suspects: “About gate.”",
        ),
        (
            thought("a", npc="ada", trigger="observe_npc", prerequisites=OTHERS),
            "The hero's thought about Ada, on seeing someone. Bo is under suspicion. "
            "The player has noted of Bo: runs late (behavior flags). "
            "The player knows Bo well. The player has seen Bo. Bo suspects: “About gate.” "
            "The player knows that Bo knows: “About gate.”",
        ),
    ],
)
def test_conditions_in_plain_words(item, words):
    story = {"facts": facts("gate"), "npcs": [npc("ada"), npc("bo", role="cook")], "characters": HERO, "lines": [item]}
    project = load_project({"content/a.yaml": as_bytes(story)})
    assert when_it_plays(project, project.line("a")) == words

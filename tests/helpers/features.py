"""For each feature, a line `x` that uses it, and a moment in which that changes what plays."""

from typing import NamedTuple

from helpers.project import HERO, facts, line, needs, npc, thought


class Use(NamedTuple):
    line: dict
    effect: str  # words of what the player would get without it
    flags: str  # of `sr simulate`
    plays_as_written: bool


IDLE = "--trigger time_idle"
TIP = {"npc": "bo", "fact_id": "world.tip"}
STANDINGS = [{"target": "ada", "state": "unknown"}, {"target": "bo", "state": "friendly"}]
EITHER = [needs(tip="knows_of"), {"relationship": STANDINGS[1]}]
USES = {
    "npc": Use(line("x", npc="ada"), "Bo would say this too.", "--npc bo", False),
    "any_role": Use(line("x", role="any"), "Nobody would ever say this.", "--npc ada", True),
    "dialogue_character": Use(line("x", character="rival"), "The hero would hear this too.", "--npc ada", False),
    "dialogue_prerequisites": Use(
        line("x", prerequisites=needs(tip="knows_of")), "without waiting for world.tip at knows_of", "--npc ada", False
    ),
    "once": Use(line("x", once=True), "again and again", "--npc ada --after heard.yaml", False),
    "outcome": Use(
        line("x", situation=["confrontation"], outcome="deflect"),
        "any confrontation",
        "--npc ada --situation confrontation",
        False,
    ),
    "speaker": Use(line("x", speaker="player"), "Ada or Bo would say the player's words.", "--npc ada", False),
    "entities": Use(thought("x", prerequisites={"entities": {"entity": "bo"}}), "for npc:bo known", IDLE, False),
    "npc_knows": Use(thought("x", prerequisites={"npc_knows": TIP}), "for npc:bo to know world.tip", IDLE, False),
    "knows_that": Use(thought("x", prerequisites={"knows_that": TIP}), "to know that npc:bo knows", IDLE, False),
    "played": Use(thought("x", prerequisites={"played": "chat"}), "for chat to have played", IDLE, False),
    "any_of": Use(thought("x", prerequisites={"any_of": EITHER}), "without waiting for one of", IDLE, False),
    "unless": Use(
        thought("x", prerequisites={"unless": {"relationship": STANDINGS[0]}}), "npc:ada is unknown", IDLE, False
    ),
    "relationship_list": Use(
        thought("x", prerequisites={"relationship": STANDINGS}), "for npc:bo to be friendly", IDLE, False
    ),
    "added_triggers": Use(
        thought("x", trigger="fact_learned"), "nothing raises `fact_learned`", "--trigger fact_learned", True
    ),
}


def story_using(feature):
    return {
        "facts": facts("tip"),
        "npcs": [npc("ada"), npc("bo")],
        "characters": [*HERO, {"id": "rival"}],
        "lines": [line("chat"), USES[feature].line],
    }

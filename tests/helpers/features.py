"""For each feature, a line `x` that uses it, and a moment in which that changes what plays."""

from typing import NamedTuple

from helpers.project import HERO, facts, line, needs, npc, thought


class Use(NamedTuple):
    line: dict
    effect: str  # words of what the player would get without it
    flags: str  # of `sr simulate`
    plays_as_written: bool
    beside: dict = {}  # noqa: RUF012 - sections that the story has in place of the usual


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
    "variables": Use(
        thought("x", prerequisites={"variables": [{"variable": "asked", "at_least": 1}]}),
        "without waiting for asked",
        IDLE,
        False,
        {"variables": [{"id": "asked", "range": [0, 3], "external": True}]},
    ),
    "since": Use(
        thought("x", prerequisites={"since": {"played": "chat", "under": 5}}), "under 5 minutes ago", IDLE, False
    ),
    "replies": Use(
        line("x", replies_to="chat"),
        "not only after chat",
        "--npc ada",
        False,
        {"lines": [line("chat", speaker="player")]},
    ),
    "cooldown": Use(line("x", cooldown=5), "twice running", "--npc ada --after heard.yaml", False),
    "dialogue_priority": Use(line("x", priority=4), "on equal terms", "--npc ada", False),
    "weight": Use(line("x", weight=3), "as likely as any other", "--npc ada", True),
}


def game_without(feature):
    """The game that reads only what the rest of that story needs."""
    return {"game": {"loads": "build", "reads": ["speaker"] if feature == "replies" else []}}


def story_using(feature):
    use = USES[feature]
    story = {
        "facts": facts("tip"),
        "npcs": [npc("ada"), npc("bo")],
        "characters": [*HERO, {"id": "rival"}],
        "lines": [line("chat")],
        **use.beside,
    }
    return story | {"lines": [*story["lines"], use.line]}

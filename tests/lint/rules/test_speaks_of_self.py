import pytest
from helpers.project import line, npc, thought

CAST = [
    npc("ada", locations=["dock"]) | {"name": "Officer Ada Brill"},
    npc("will", locations=["dock", "bar"]),
    npc("cook", role="cook") | {"name": "The Cook"},
    npc("oda", role="cook"),
]


@pytest.mark.parametrize(
    "text",
    [
        "Ada has the keys.",
        "Ask Brill.",
        "That is Ada Brill's.",
        "I'm Ada's friend.",
        "<i>Ada</i> is late.",
        "Ada, that idiot, left the hatch open.",
        "Ada. She's the one you want.",
        "Ada the pilot told me.",
        "This is Ada, our best pilot.",
    ],
)
def test_it_fires(rule, text):
    rule.fires(says=["so Officer Ada Brill can say it", "`npc: will`"], npcs=CAST, lines=[line("x", text=text)])


def test_it_fires_on_a_name_that_is_also_a_word(rule):
    rule.fires(says=["so Will can say it"], npcs=CAST, lines=[line("x", text="Will has the keys.")])


def test_it_fires_on_everyones_line(rule):
    rule.fires(says=["everyone's line"], npcs=CAST, lines=[line("x", text="Oda burnt it.", role="any")])


@pytest.mark.parametrize(
    "text",
    [
        "I'm Ada Brill.",
        "The name's Ada.",
        "Ada here. Go ahead.",
        "Ada Brill. Papers, please.",
        "Will you sit? I will.",
        "Officer on deck.",
        "It's Ada, by the way.",
        "Ada Brill, harbour police.",
        "Will there be anything else?",
        "Oda burnt it.",
        "Adamant about {Ada}.",
    ],
)
def test_an_introduction_a_plain_word_or_another_roles_npc_is_quiet(rule, text):
    rule.is_quiet(npcs=CAST, lines=[line("x", text=text)])


@pytest.mark.parametrize(
    "item",
    [line("x", npc="will"), line("x", location="bar"), line("x", speaker="player"), thought("x")],
    ids=["somebody else's", "where she never goes", "the player's", "a thought"],
)
def test_a_line_that_she_cannot_say_is_quiet(rule, item):
    rule.is_quiet(npcs=CAST, lines=[item | {"text": "Ada has the keys."}])

from helpers.project import grants, line, needs, thought
from lint.rules.stories import STATES, SUSPECTS_A, grants_a, greeting, relationship


def test_fires_an_ungated_thought_of_higher_priority(rule):
    rule.fires(
        lines=[thought("top", priority=6), thought("x", prerequisites=SUSPECTS_A)],
        says=["top (priority 6)", "`priority: 7`"],
    )


def test_quiet_a_rival_that_plays_once(rule):
    rule.is_quiet(lines=[thought("top", priority=6, once=True), thought("x")])


def test_quiet_a_rival_with_a_gate_of_its_own(rule):
    rule.is_quiet(lines=[thought("top", priority=6, prerequisites=SUSPECTS_A), thought("x")])


def test_fires_a_rival_with_a_looser_gate(rule):
    rule.fires(
        lines=[thought("top", priority=6, prerequisites=SUSPECTS_A), thought("x", prerequisites=needs(a="knows_of"))],
        says=["top"],
    )


def test_quiet_rivals_for_one_place_or_npc(rule):
    rule.is_quiet(
        lines=[thought("top", priority=6, location="bar"), thought("about", priority=6, npc="ada"), thought("x")]
    )


def test_fires_a_rival_opened_by_starting_knowledge(rule):
    rule.fires(
        characters=[{"id": "hero", "knows": {"world.a": "suspects"}}],
        lines=[thought("top", priority=6, prerequisites=SUSPECTS_A), thought("x")],
        says=["top"],
    )


def test_fires_a_rival_for_every_relationship(rule):
    rule.fires(
        lines=[*(thought(each, priority=6, prerequisites=relationship(each)) for each in STATES), thought("x")],
        says=["unknown (", "hostile ("],
    )


def test_quiet_one_relationship_has_no_rival(rule):
    rule.is_quiet(
        lines=[*(thought(each, priority=6, prerequisites=relationship(each)) for each in STATES[1:]), thought("x")]
    )


def test_fires_every_route_teaches_the_rivals_fact(rule):
    rule.fires(
        lines=[
            line("g", prerequisites=SUSPECTS_A, grants=grants(b="knows_of")),
            grants_a("h"),
            thought("top", priority=6, prerequisites=SUSPECTS_A),
            thought("x", prerequisites=needs(b="suspects")),
        ],
        says=["top"],
    )


def test_quiet_the_route_teaches_too_little_for_the_rival(rule):
    rule.is_quiet(
        lines=[
            line("g", prerequisites=SUSPECTS_A, grants=grants(b="knows_of")),
            grants_a("h"),
            thought("top", priority=6, prerequisites=needs(a="knows_of")),
            thought("x", prerequisites=needs(b="suspects")),
        ]
    )


def test_fires_a_closer_greeting_always_wins(rule):
    rule.fires(
        lines=[greeting("close", "peer"), greeting("x", "public", prerequisites=relationship("known"))],
        says=["close always pushes it out"],
    )


def test_quiet_a_stranger_still_gets_the_public_greeting(rule):
    rule.is_quiet(lines=[greeting("close", "peer"), greeting("x", "public")])

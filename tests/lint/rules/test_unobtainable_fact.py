from helpers.project import facts, grants, line, needs, npc, thought
from lint.rules.stories import SECRETIVE, SUSPECTS_A, TWO_CHARACTERS, X_NEEDS_A, grants_a, reply


def test_fires_the_only_grant_is_too_low(rule):
    rule.fires(lines=[grants_a("g", "suspects"), X_NEEDS_A], says=["highest grant", "suspects, by g", "external"])


def test_quiet_a_grant_that_is_high_enough(rule):
    rule.is_quiet(lines=[grants_a("g"), X_NEEDS_A])


def test_quiet_a_fact_that_nothing_grants_is_left_to_the_game(rule):
    rule.is_quiet(lines=[X_NEEDS_A])


def test_quiet_an_external_fact(rule):
    rule.is_quiet(facts=facts("a", external=True), lines=[grants_a("g", "suspects"), X_NEEDS_A])


def test_fires_a_line_that_needs_its_own_grant(rule):
    rule.fires(lines=[grants_a("x", prerequisites=SUSPECTS_A)], says=["cycle"])


def test_fires_a_low_grant_is_blamed_before_a_cycle(rule):
    rule.fires(
        lines=[
            grants_a("g", "suspects"),
            grants_a("h", "suspects", prerequisites=SUSPECTS_A),
            grants_a("x", "knows_details", prerequisites=needs(a="knows_of")),
        ],
        says=["is suspects, by h", "Raise that grant"],
    )


def test_quiet_a_cycle_with_a_way_in(rule):
    rule.is_quiet(lines=[grants_a("g", "suspects"), grants_a("x", prerequisites=SUSPECTS_A)])


def test_fires_the_only_grant_can_never_play(rule):
    rule.fires(
        lines=[grants_a("g", access="authority", trust="secret"), X_NEEDS_A],
        says=["only from g, which cannot play", "`trust: secret`", "To mend g"],
    )


def test_fires_a_grant_for_another_character(rule):
    rule.fires(
        characters=TWO_CHARACTERS,
        lines=[grants_a("g", character="rival"), thought("x", prerequisites=SUSPECTS_A)],
        says=["is not for the hero"],
    )


def test_quiet_dialogue_that_one_character_can_reach(rule):
    rule.is_quiet(characters=TWO_CHARACTERS, lines=[grants_a("g", character="rival"), X_NEEDS_A])


def test_fires_two_facts_that_no_one_character_gets(rule):
    rule.fires(
        characters=TWO_CHARACTERS,
        lines=[
            grants_a("g", character="rival"),
            line("h", character="hero", grants=grants(b="knows_of")),
            line("x", prerequisites=needs(a="suspects", b="suspects")),
        ],
        says=["the hero never reaches"],
    )


def test_quiet_an_npc_can_pass_it_on(rule):
    rule.is_quiet(npcs=[npc("ada", knows={"world.a": "direct"})], lines=[grants_a("g", "suspects"), X_NEEDS_A])


def test_fires_an_npc_keeps_their_secret(rule):
    rule.fires(
        npcs=[npc("ada", knows={"world.a": "direct"}, secrets="world.a")],
        lines=[grants_a("g", "suspects"), X_NEEDS_A],
        says=["highest grant"],
    )


def test_fires_word_from_an_npc_is_too_low(rule):
    rule.fires(
        npcs=[npc("ada", knows={"world.a": "direct"})],
        lines=[grants_a("g"), line("x", prerequisites=needs(a="knows_details"))],
        says=["highest grant"],
    )


def test_fires_grounds_to_confront_are_out_of_reach(rule):
    rule.fires(
        npcs=SECRETIVE,
        lines=[grants_a("g"), reply("x", outcome="deflect")],
        says=["confronting Ada takes world.a at knows_details"],
    )


def test_fires_the_granting_thought_is_outranked(rule):
    rule.fires(
        lines=[thought("top", priority=9), thought("g", grants=grants(a="knows_of")), X_NEEDS_A],
        says=["which never plays", "priority"],
    )


def test_quiet_the_higher_grant_cannot_be_read(rule):
    rule.is_quiet(lines=[grants_a("g", "suspects"), grants_a("broken", access="pubic"), X_NEEDS_A])

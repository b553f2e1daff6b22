from helpers.project import line, npc
from lint.rules.stories import SUSPECTS_A


def test_fires_some_phases_have_no_line(rule):
    rule.fires(lines=[line("x", situation="social")], says=["in the morning or night"])


def test_fires_a_stranger_gets_no_line(rule):
    rule.fires(lines=[line("x", access="peer")], says=["when unknown, at any time"])


def test_fires_greetings_options_and_world_situations_do_not_count(rule):
    rule.fires(
        lines=[line("x", situation="greeting"), line("y", speaker="player"), line("z", situation="alone")],
        says=["at any time"],
    )


def test_quiet_a_gated_line_counts(rule):
    rule.is_quiet(lines=[line("x", prerequisites=SUSPECTS_A, location="bar")])


def test_quiet_a_line_for_any_role_counts(rule):
    rule.is_quiet(lines=[line("x", role="any")])


def test_fires_tier_one_owes_a_hostile_line(rule):
    rule.fires(npcs=[npc("ada", tier=1)], lines=[line("x")], says=["when hostile"])


def test_quiet_a_line_that_cannot_be_read(rule):
    rule.is_quiet(lines=[line("x", access="pubic")])


def test_quiet_a_line_under_a_misspelt_npc(rule):
    rule.is_quiet(lines=[line("x", npc="ADA")])


def test_quiet_a_line_under_a_misspelt_role(rule):
    rule.is_quiet(lines=[line("x", role="pilots")])


def test_fires_a_line_for_another_role_does_not_count(rule):
    rule.fires(lines=[line("x", role="cook")], says=["at any time"])

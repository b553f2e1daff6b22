from helpers.project import line
from lint.rules.stories import LIE, OPPOSITES, SECRETIVE, TWO_CHARACTERS, grants_a, reply


def test_fires_a_secret_with_no_reply(rule):
    rule.fires(npcs=SECRETIVE, lines=[line("x")], says=["with a secret", "outcome: deflect"])


def test_quiet_a_reply_with_no_outcome_serves(rule):
    rule.is_quiet(npcs=SECRETIVE, lines=[reply("x")])


def test_quiet_a_secret_that_is_never_known_well_enough(rule):
    rule.is_quiet(npcs=SECRETIVE, lines=[grants_a("g")])


def test_fires_a_reply_for_only_one_character(rule):
    rule.fires(npcs=SECRETIVE, characters=TWO_CHARACTERS, lines=[reply("x", character="hero")], says=["by the rival"])


def test_fires_a_reply_that_a_caught_liar_cannot_give(rule):
    rule.fires(facts=OPPOSITES, lines=[LIE, reply("y", access="insider")], says=["over a lie"])


def test_quiet_a_reply_that_a_caught_liar_can_give(rule):
    rule.is_quiet(facts=OPPOSITES, lines=[LIE, reply("y", access="authority")])


def test_fires_a_triangle_with_no_reply(rule):
    rule.fires(triangles=[{"id": "t", "members": "ada"}], lines=[line("x")], says=["triangle"])

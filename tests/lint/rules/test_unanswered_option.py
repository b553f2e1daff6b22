import pytest
from helpers.project import line
from helpers.story_checks import CheckUnderTest, event, gated

CHAT, ASK = line("chat"), line("x", speaker="player")


@pytest.fixture
def rule(desk):
    return CheckUnderTest(desk, "unanswered-option")


def test_its_only_reply_is_spent(rule):
    rule.fires(lines=[CHAT, ASK, line("fare", replies_to="x", once=True)], says="no reply to it: fare")


def test_its_only_reply_is_not_open_yet(rule):
    lines = [CHAT, ASK, line("fare", replies_to="x", **gated("dock"))]
    rule.fires(lines=lines, events=[event("dock")], says="no reply to it: fare")


def test_its_own_effect_closes_the_reply(rule):
    insult = {**ASK, "effects": {"relationship": {"target": "ada", "state": "hostile"}}}
    rule.fires(lines=[CHAT, insult, line("fare", replies_to="x")], says="no reply to it: fare")


def test_a_reply_to_fall_back_on(rule):
    rule.is_quiet(lines=[CHAT, ASK, line("fare", replies_to="x", once=True), line("again", replies_to="x", priority=4)])


def test_the_option_is_spent_with_its_reply(rule):
    rule.is_quiet(lines=[CHAT, {**ASK, "once": True}, line("fare", replies_to="x", once=True)])


def test_the_option_is_gated_as_its_reply_is(rule):
    lines = [CHAT, {**ASK, **gated("dock")}, line("fare", replies_to="x", **gated("dock"))]
    rule.is_quiet(lines=lines, events=[event("dock")])


def test_an_option_with_no_replies(rule):
    rule.is_quiet(lines=[CHAT, ASK])

import pytest
from helpers.project import line, npc
from helpers.story_checks import CheckUnderTest, event, gated

LAST = line("x", once=True)


@pytest.fixture
def rule(desk):
    return CheckUnderTest(desk, "runs-dry")


def test_the_last_line_is_spent(rule):
    rule.fires(lines=[LAST], says="Ada has nothing to say")


def test_the_last_line_is_closed(rule):
    rule.fires(lines=[line("x", **gated(unless="storm"))], events=[event("storm")], says="Ada has nothing to say")


def test_a_line_that_lasts(rule):
    rule.is_quiet(lines=[LAST, line("chat")])


def test_a_line_that_is_still_to_come(rule):
    rule.is_quiet(lines=[LAST, line("later", **gated("storm"))], events=[event("storm")])


def test_a_line_that_comes_back_after_its_cooldown(rule):
    rule.is_quiet(lines=[line("x", cooldown=5)])


def test_a_reply_that_lasts(rule):
    rule.is_quiet(lines=[LAST, line("ask", speaker="player"), line("answer", replies_to="ask")])


def test_one_who_has_gone(rule):
    rule.is_quiet(lines=[LAST], npcs=[npc("ada", **gated(unless="x"))])


def test_an_enemy(rule):
    rule.is_quiet(lines=[{**LAST, "effects": {"relationship": {"target": "ada", "state": "hostile"}}}])


def test_one_who_never_had_a_line(rule):
    rule.is_quiet(lines=[line("chat")], npcs=[npc("ada"), npc("bo", role="cook")])


def test_after_an_ending(rule):
    rule.is_quiet(lines=[{**LAST, "ending": True}])

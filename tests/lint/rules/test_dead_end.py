import pytest
from helpers.story_checks import CheckUnderTest, event

TICKET = event("ticket", unless="x")
FERRY = event("ferry", "ticket", ending=True)


@pytest.fixture
def rule(desk):
    return CheckUnderTest(desk, "dead-end")


def test_it_stands_on_the_step_that_loses_the_last_ending(rule):
    rule.fires(events=[TICKET, FERRY, event("x")], says="no ending", lost=["ferry"])


def test_another_ending_is_enough(rule):
    rule.is_quiet(events=[TICKET, FERRY, event("x"), event("stay", "x", ending=True)])


def test_a_step_that_waits_until_it_is_safe_is_no_dead_end(rule):
    rule.is_quiet(events=[TICKET, FERRY, event("x", "ticket")])

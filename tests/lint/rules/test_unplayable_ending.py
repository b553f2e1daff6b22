import pytest
from helpers.project import line
from helpers.story_checks import CheckUnderTest, event

ENDING = line("x", prerequisites={"played": "insult"}, ending=True)
INSULT = event("insult", effects={"relationship": {"target": "ada", "state": "hostile"}})


@pytest.fixture
def rule(desk):
    return CheckUnderTest(desk, "unplayable-ending")


def test_an_ending_that_needs_game_code_to_undo_the_story_is_unplayable(rule):
    rule.fires(lines=[ENDING], events=[INSULT], says="can never play", lost=["x"])


def test_one_that_the_story_opens_again_is_not(rule):
    amends = event("amends", "insult", effects={"relationship": {"target": "ada", "state": "known"}})
    rule.is_quiet(lines=[ENDING], events=[INSULT, amends])

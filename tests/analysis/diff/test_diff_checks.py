"""What `sr diff` says of the story checks."""

import pytest
from helpers.project import Desk

from settled_reach_cli.lint.rules.story_checks import DEAD_END, LOST_LINE, NAMES_A_STRANGER

PATH = "content/a.yaml"
WAVE = "  - id: wave\n"
WAVE_ABOARD = WAVE + "    prerequisites: {played: [board_the_ferry]}\n"


@pytest.fixture
def diff(desk):
    def run(old, new, form="json"):
        Desk(desk.root / "old").write(PATH, old)
        desk.write(PATH, new)
        return desk.sr("diff", "old", "--format", form)

    return run


@pytest.mark.parametrize("rule", [DEAD_END, LOST_LINE], ids=lambda rule: rule.name)
def test_a_new_finding_fails_and_its_witness_plays(desk, diff, rule):
    result = diff(rule.good, rule.bad)
    assert result.code == 1
    assert {(each["rule"], each["id"]) for each in result.json["new_checks"]} == {(rule.name, "spend_the_fare")}
    assert desk.sr("play", desk.write("witness.yaml", result.json["new_checks"][0]["witness"])).code == 0


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_characters_share_an_entry(diff, form):
    assert "New findings of the story checks (1)" in diff(DEAD_END.good, DEAD_END.bad, form).out


@pytest.mark.parametrize(
    "new",
    [
        LOST_LINE.good,
        LOST_LINE.bad + WAVE_ABOARD,
        LOST_LINE.bad.replace("spend_the_fare", "gamble").replace("board_the_ferry", "embark"),
    ],
    ids=["mended", "a new event is lost too", "renamed"],
)
def test_an_old_finding_is_not_new(diff, new):
    result = diff(LOST_LINE.bad, new)
    assert (result.code, result.json["new_checks"]) == (0, [])


def test_a_finding_that_loses_more_of_the_old_story_is_new(diff):
    result = diff(LOST_LINE.bad + WAVE, LOST_LINE.bad + WAVE_ABOARD)
    assert (result.code, result.json["new_checks"][0]["also_lost"]) == (1, ["wave"])


def test_a_rewording_can_bring_a_strangers_name(diff):
    named = NAMES_A_STRANGER.bad
    found = diff(named.replace("what Ada is", "what she is"), named).json["new_checks"]
    assert {each["rule"] for each in found} == {"names-a-stranger"}

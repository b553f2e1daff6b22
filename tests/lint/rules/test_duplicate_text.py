import pytest
from helpers.project import line, needs, npc, thought
from lint.rules.stories import SUSPECTS_A


def test_fires_the_same_words_but_for_case_and_spacing(rule):
    rule.fires(
        lines=[line("y", text="Go on.\n", role="any"), line("x", text="go on.", npc="ada")],
        says=["y has the same words"],
    )


def test_quiet_different_speakers(rule):
    rule.is_quiet(
        npcs=[npc("ada"), npc("bo")], lines=[line("y", text="Go.", npc="bo"), line("x", text="Go.", npc="ada")]
    )


def test_quiet_different_places(rule):
    rule.is_quiet(lines=[line("y", text="Go.", location="bar"), line("x", text="Go.", location="dock")])


def test_quiet_thoughts_behind_different_gates(rule):
    rule.is_quiet(
        lines=[
            thought("y", text="So.", prerequisites=SUSPECTS_A),
            thought("x", text="So.", prerequisites=needs(b="suspects")),
        ]
    )


@pytest.mark.parametrize(
    "keys",
    [
        {"grants": [{"fact_id": "world.a"}]},
        {"effects": {"relationship": {"target": "ada", "state": "friendly"}}},
        {"once": True},
        {"trust": "real"},
        {"location": "bar"},
        {"notes": "Whispered."},
    ],
    ids=lambda keys: next(iter(keys)),
)
def test_fires_with_no_advice_to_merge_what_would_lose_a_key(rule, keys):
    [finding] = rule.findings(lines=[line("y", text="Go."), line("x", text="Go.", **keys)])
    assert "merge" not in finding["help"]
    assert f"`{next(iter(keys))}`" in finding["help"]


def test_fires_with_advice_to_merge_what_one_line_can_list(rule):
    rule.fires(
        lines=[line("y", text="Go.", once=True), line("x", text="Go.", once=True, mood=["warm"])], says=["merge"]
    )

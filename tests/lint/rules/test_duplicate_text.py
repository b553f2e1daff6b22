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

from helpers.project import facts, thought
from lint.rules.stories import SUSPECTS_A, TWO_CHARACTERS, X_NEEDS_A


def test_fires_a_thought_gated_on_another_characters_fact(rule):
    rule.fires(
        facts=facts("a", characters="rival"),
        characters=TWO_CHARACTERS,
        lines=[thought("x", prerequisites=SUSPECTS_A)],
        says=["for the hero", "for the rival"],
    )


def test_quiet_dialogue_for_either_character(rule):
    rule.is_quiet(facts=facts("a", characters="rival"), characters=TWO_CHARACTERS, lines=[X_NEEDS_A])

from helpers.project import line
from lint.rules.stories import relationship


def test_fires_a_near_miss_with_no_registry(rule):
    rule.fires(
        npcs=None,
        lines=[
            *(line(each, prerequisites=relationship("known", "npc:ada-okoro")) for each in "yz"),
            line("x", prerequisites=relationship("known", "npc:ada-okoor")),
        ],
        says=["ada-okoro"],
    )


def test_quiet_two_different_people(rule):
    rule.is_quiet(
        npcs=None,
        lines=[
            line("y", prerequisites=relationship("known", "npc:ada-okoro")),
            line("x", prerequisites=relationship("known", "npc:bo-lind")),
        ],
    )

from helpers.project import line, npc
from lint.rules.stories import greeting

FOUR_GREETINGS = [
    greeting("g1", "public"),
    greeting("g2", "peer"),
    greeting("g3", "authority"),
    greeting("g4", "insider", mood="frustrated"),
]


def test_quiet_all_four_greetings(rule):
    rule.is_quiet(npcs=[npc("ada", tier=1)], lines=FOUR_GREETINGS)


def test_fires_it_names_those_missing(rule):
    rule.fires(
        npcs=[npc("ada", tier=1)],
        lines=[*FOUR_GREETINGS[:2], greeting("g4", "peer", mood="suspicious")],
        says=["authority", "frustrated"],
    )


def test_quiet_an_npc_below_tier_one(rule):
    rule.is_quiet(lines=[line("x")])

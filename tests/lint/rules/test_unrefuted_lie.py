from helpers.project import grants, line, needs
from lint.rules.stories import LIE, OPPOSITES


def test_fires_nothing_contradicts_it(rule):
    rule.fires(lines=[LIE], says=["Nothing contradicts world.a"])


def test_quiet_another_fact_contradicts_it(rule):
    rule.is_quiet(facts=OPPOSITES, lines=[LIE])


def test_fires_the_truth_is_out_of_reach(rule):
    rule.fires(
        facts=OPPOSITES,
        lines=[LIE, line("y", prerequisites=needs(b="suspects"), grants=grants(b="knows_of"))],
        says=["Only world.b"],
    )

from helpers.project import line
from lint.rules.stories import reply


def test_fires_only_situations_that_the_world_must_add(rule):
    rule.fires(lines=[line("x", situation=["alone", "emergency"])], says=["alone or emergency"])


def test_quiet_a_derived_situation_or_a_confrontation(rule):
    rule.is_quiet(lines=[line("x", situation=["arrival", "social"]), reply("y")])

from helpers.project import line
from lint.rules.stories import attribute


def test_fires_a_known_key_in_camel_case(rule):
    rule.fires(lines=[line("x", prerequisites=attribute("BehaviorFlags"))], says=["`behavior_flags`"])


def test_fires_a_value_that_is_not_declared(rule):
    rule.fires(
        attributes=[{"key": "hat", "values": "cap"}],
        lines=[line("x", prerequisites=attribute("hat", "cup"))],
        says=["`cap`"],
    )


def test_quiet_a_declared_value(rule):
    rule.is_quiet(
        attributes=[{"key": "hat", "values": "cap"}], lines=[line("x", prerequisites=attribute("hat", "cap"))]
    )


def test_quiet_a_key_unlike_any_known_one(rule):
    rule.is_quiet(lines=[line("x", prerequisites=attribute("favourite_hat"))])

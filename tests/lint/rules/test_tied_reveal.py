from helpers.project import needs, thought
from lint.rules.stories import SUSPECTS_A


def test_fires_a_tighter_gate_at_the_same_priority(rule):
    rule.fires(
        lines=[thought("early", prerequisites=SUSPECTS_A), thought("x", prerequisites=needs(a="knows_of"))],
        says=["early", "priority 5"],
    )


def test_quiet_gates_on_different_facts(rule):
    rule.is_quiet(lines=[thought("early", prerequisites=SUSPECTS_A), thought("x", prerequisites=needs(b="knows_of"))])


def test_quiet_equal_gates(rule):
    rule.is_quiet(lines=[thought("early", prerequisites=SUSPECTS_A), thought("x", prerequisites=SUSPECTS_A)])


def test_quiet_thoughts_in_different_places(rule):
    rule.is_quiet(lines=[thought("early", location="bar"), thought("x", location="dock", prerequisites=SUSPECTS_A)])

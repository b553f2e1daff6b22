from helpers.project import line
from lint.rules.stories import SUSPECTS_A


def test_fires_a_misspelt_gate(rule):
    rule.fires(lines=[line("x", prerequisits=SUSPECTS_A)], says=["`prerequisites`"])


def test_quiet_the_same_word_as_a_tag(rule):
    rule.is_quiet(lines=[line("x", tags="prerequisits")])

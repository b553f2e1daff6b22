from helpers.project import line
from lint.rules.stories import attribute


def test_fires_a_new_attribute_key(rule):
    rule.fires(lines=[line("x", prerequisites=attribute("favourite_hat"))], says=["attributes:"])


def test_fires_a_new_mood_is_reported_once(rule):
    rule.fires(lines=[line("x", mood="wistful"), line("y", mood="wistful")], says=["moods: [wistful]"])


def test_quiet_a_near_miss_and_a_free_topic(rule):
    rule.is_quiet(lines=[line("x", mood="wram", topic="anything")])

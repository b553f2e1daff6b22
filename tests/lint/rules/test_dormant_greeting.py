from helpers.project import line
from lint.rules.stories import greeting


def test_fires_it_names_the_line_heard_instead(rule):
    rule.fires(lines=[greeting("x", "public"), line("everyday")], says=["the player hears everyday"])


def test_fires_it_says_when_nothing_is_heard_instead(rule):
    rule.fires(lines=[greeting("x", "peer")], says=["Ada known", "nothing at all"])


def test_fires_a_second_situation_does_not_save_it(rule):
    rule.fires(lines=[line("x", situation=["greeting", "routine"])], says=["skipped as routine too"])


def test_quiet_a_tag_named_greeting(rule):
    rule.is_quiet(lines=[line("x", tags="greeting")])

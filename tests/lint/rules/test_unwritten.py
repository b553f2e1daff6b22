from helpers.project import line


def test_fires_a_placeholder(rule):
    rule.fires(lines=[line("x", text="TODO: a hello")], says=["TODO"])


def test_quiet_the_word_later_in_the_text(rule):
    rule.is_quiet(lines=[line("x", text="My TODO list is long.")])

from helpers.project import line


def test_fires_deep_nesting(rule):
    rule.fires(typed="text: One.\ntags: " + "[" * 70 + "]" * 70, says=["depth"])


def test_quiet_as_many_brackets_in_quotes(rule):
    rule.is_quiet(lines=[line("x", text="[" * 70 + "]" * 70)])

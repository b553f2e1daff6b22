from helpers.project import line


def test_fires_a_misspelt_role_is_reported_once(rule):
    rule.fires(lines=[line("x", role="pilots"), line("y", role="pilots")], says=["`pilot`"])


def test_quiet_the_role_any(rule):
    rule.is_quiet(lines=[line("x", role="any")])

def test_fires_an_open_bracket(rule):
    rule.fires(typed="text: One.\nmood: [warm", says=["]"])


def test_quiet_an_open_bracket_in_quotes(rule):
    rule.is_quiet(typed='text: "[warm"')

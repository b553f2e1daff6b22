def test_fires_two_texts_on_a_line(rule):
    rule.fires(typed="text: One.\ntext: Two.", says=["`text`"])


def test_quiet_a_key_inside_the_text(rule):
    rule.is_quiet(typed='text: "text: One."')

def test_fires_a_comment_that_silences_nothing(rule):
    rule.fires(typed="text: One.  # sr: ignore[direct-gate]", says=["direct-gate"])


def test_quiet_the_same_words_in_quotes(rule):
    rule.is_quiet(typed='text: "One.  # sr: ignore[direct-gate]"')

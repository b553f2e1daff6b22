def test_fires_a_hash_in_unquoted_text(rule):
    rule.fires(typed="text: Meet me at bay #4", says=["#4"])


def test_quiet_a_comment_after_a_sentence(rule):
    rule.is_quiet(typed="text: Meet me.  # check this")

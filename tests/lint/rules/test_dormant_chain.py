from lint.rules.stories import SUSPECTS_A, X_NEEDS_A, grants_a


def test_fires_the_only_grant_is_a_greeting(rule):
    rule.fires(
        lines=[grants_a("g", situation="greeting"), X_NEEDS_A], says=["g, which is a greeting", "skips greetings"]
    )


def test_fires_a_greeting_is_the_only_way_into_a_cycle(rule):
    rule.fires(
        lines=[grants_a("x", prerequisites=SUSPECTS_A), grants_a("g", situation="greeting")],
        says=["g, which is a greeting"],
    )


def test_quiet_another_line_grants_it_too(rule):
    rule.is_quiet(lines=[grants_a("g", situation="greeting"), grants_a("h"), X_NEEDS_A])

from helpers.project import facts


def test_fires_a_misspelt_category(rule):
    rule.fires(facts=[{"id": "behavioural.a", "description": "A."}], says=["`behavioral`"])


def test_fires_camel_case(rule):
    rule.fires(facts=[{"id": "world.LateFerry", "description": "A."}], says=["`world.late_ferry`"])


def test_quiet_a_digit_in_the_name(rule):
    rule.is_quiet(facts=facts("bay4_sealed"))

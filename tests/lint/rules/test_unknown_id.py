from helpers.project import line


def test_fires_pressure_on_a_triangle_that_does_not_exist(rule):
    rule.fires(
        lines=[line("x", effects={"pressure": {"triangle": "t", "cause": "observed"}})], says=["no triangle `t`"]
    )


def test_fires_a_misspelt_event_in_a_scenario(rule):
    rule.fires(events=[{"id": "storm"}], scenario="s", steps=[{"event": "strom"}], says=["`storm`"])


def test_quiet_an_event_that_exists(rule):
    rule.is_quiet(events=[{"id": "storm"}], scenario="s", steps=[{"event": "storm"}])

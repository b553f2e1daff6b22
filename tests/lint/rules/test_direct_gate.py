from helpers.project import facts, line, needs


def test_fires_a_gate_on_direct(rule):
    rule.fires(lines=[line("x", prerequisites=needs(a="direct"))], says=["a game minute"])


def test_quiet_a_fact_that_is_usually_direct(rule):
    rule.is_quiet(facts=facts("a", typical_confidence="direct"), lines=[line("x", prerequisites=needs(a="direct"))])

from helpers.project import facts, line


def test_fires_a_gate_on_a_progress_flag(rule):
    rule.fires(lines=[line("x", prerequisites={"facts": {"fact_id": "progress.one"}})], says=["progress flag"])


def test_quiet_a_fact_named_progress_in_another_category(rule):
    rule.is_quiet(facts=facts("progress"))

from helpers.project import facts
from lint.rules.stories import X_NEEDS_A, grants_a


def test_fires_a_fact_with_no_grant_where_others_have_one(rule):
    rule.fires(lines=[grants_a("g")], says=["world.b"])


def test_quiet_a_project_with_no_grants(rule):
    rule.is_quiet(lines=[X_NEEDS_A])


def test_quiet_a_fact_known_from_the_start(rule):
    rule.is_quiet(characters=[{"id": "hero", "knows": {"world.b": "suspects"}}], lines=[grants_a("g")])


def test_quiet_on_a_progress_flag(rule):
    catalog = [*facts("a"), {"id": "progress.act_one", "description": "The first act is over."}]
    rule.is_quiet(facts=catalog, lines=[grants_a("g"), X_NEEDS_A])

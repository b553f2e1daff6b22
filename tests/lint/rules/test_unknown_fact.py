from helpers.project import facts, grants, line
from lint.rules.stories import X_NEEDS_A


def test_fires_a_misspelt_grant(rule):
    rule.fires(lines=[line("x", grants=grants(aa="suspects"))], says=["`world.a`"])


def test_fires_a_fact_in_starting_knowledge(rule):
    rule.fires(characters=[{"id": "hero", "knows": {"world.z": "suspects"}}], says=["`world.z`"])


def test_quiet_a_name_in_text_or_tags(rule):
    rule.is_quiet(lines=[line("x", text="world.z", tags="world.z")])


def test_quiet_a_progress_flag_is_left_to_its_own_rule(rule):
    rule.is_quiet(lines=[line("x", prerequisites={"facts": {"fact_id": "progress.one"}})])


def test_fires_an_id_with_no_category(rule):
    rule.fires(lines=[line("x", grants={"fact_id": "ferry"})], says=["new fact CATEGORY.ferry"])


def test_quiet_a_catalog_id_in_the_wrong_case(rule):
    rule.is_quiet(facts=facts("A"), lines=[X_NEEDS_A])

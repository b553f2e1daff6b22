from helpers.project import facts, line, needs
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


def test_it_is_an_error_only_for_a_fact_that_something_needs(rule):
    story = {"facts": facts("a", "b", "c"), "lines": [grants_a("g")]}
    assert [each["severity"] for each in rule.findings(**story)] == ["info", "info"]
    assert rule.desk.sr("lint").code == 0
    story["lines"].append(line("x", prerequisites={"any_of": [needs(a="suspects"), needs(c="suspects")]}))
    assert [each["severity"] for each in rule.findings(**story)] == ["info", "error"]
    result = rule.desk.sr("lint")
    assert result.code == 1
    assert "error[unsourced-fact]: Nothing grants 1 fact: world.c. The same goes for 1 more" in result.out


def test_a_level_in_the_settings_is_for_the_facts_that_something_needs(rule):
    rule.desk.write("sr.yaml", {"rules": {"unsourced-fact": "warning"}})
    lines = [grants_a("g"), line("x", prerequisites=needs(c="suspects"))]
    assert [each["severity"] for each in rule.findings(facts=facts("a", "b", "c"), lines=lines)] == ["info", "warning"]


def test_a_new_project_has_the_story_rules_and_passes_them(desk):
    desk.sr("init")
    levels = {each["name"]: each["level"] for each in desk.json("rule")["rules"]}
    named = ("stale-lie", "missable-line", "replaying-thought", "unsourced-fact")
    assert [levels[name] for name in named] == ["warning", "warning", "warning", "error"]
    assert desk.sr("lint", "--fail-on", "warning").code == 0

import pytest
from helpers.project import REPOSITORY

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.output.lint import REGENERATE


def lint_example(desk, name, which):
    (rule,) = desk.json("rule", name)["rules"]
    desk.write("content/example.yaml", (rule["translated"] or rule[which]).encode())
    if rule["translated"]:
        desk.write("translations/de.po", rule[which].encode())
    if rule["settings"]:
        desk.write("sr.yaml", rule["settings"])
    elif name == "loose-form":  # it is for a game that loads the files as they are
        desk.edit("sr.yaml", ', "loads": "build"', "")
    rule = all_rules()[name]
    return desk.json("lint")["findings"] + (desk.json("prove")["checks"] if rule.takes_search else [])


@pytest.mark.parametrize("name", all_rules())
def test_the_bad_example_fires_the_rule(desk, name):
    assert name in {each["rule"] for each in lint_example(desk, name, "bad")}


@pytest.mark.parametrize("name", all_rules())
def test_the_good_example_does_not_and_has_no_error(desk, name):
    found = lint_example(desk, name, "good")
    assert [each for each in found if each["rule"] == name or each["severity"] == "error"] == []


def test_a_rule_that_takes_a_search_says_where_it_runs(desk):
    assert "sr prove" in desk.json("rule", "lost-line")["rules"][0]["explanation"]
    assert "sr prove" not in desk.json("rule", "unknown-key")["rules"][0]["explanation"]


def test_the_manuals_page_is_fresh(desk):
    page = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    is_fresh = page == desk.sr("rule", "--format", "markdown").out
    assert is_fresh, f"docs/rules.md is stale. Run: {REGENERATE}"


def test_the_list_has_every_rule_at_the_projects_level(desk):
    desk.write("sr.yaml", "rules: {unused-fact: error}")
    groups = (each.split() for each in desk.sr("rule").out.split("\n\n")[:-1])
    levels = {name.rstrip("*,"): level for level, *names in groups for name in names}
    assert levels.keys() == all_rules().keys()
    assert (levels["unused-fact"], levels["tied-reveal"]) == ("error", "info")
    assert "error in sr.yaml; info by default" in desk.sr("rule", "unused-fact").out


@pytest.mark.parametrize(
    ("name", "level"),
    [
        *((name, "error") for name in ("unobtainable-fact", "broken-placeholder")),
        *((name, "warning") for name in ("stale-lie", "missable-line", "replaying-thought", "speaks-of-self")),
        ("stale-translation", "warning"),
    ],
)
def test_a_finding_has_its_level_with_no_rules_in_the_settings(desk, name, level):
    found = lint_example(desk, name, "bad")
    assert "rules" not in desk.read("sr.yaml")
    assert {each["severity"] for each in found if each["rule"] == name} == {level}


def test_one_rule_shows_both_examples_as_typed(desk):
    out = desk.sr("rule", "schema").out
    assert out.index("Bad:") < out.index("access: [Public]") < out.index("Good:") < out.index("access: [public]")


def test_an_unknown_rule_gets_the_nearest(desk):
    result = desk.sr("rule", "unknown-fatc")
    assert result.code == 2
    assert "`unknown-fact`" in result.err

from pathlib import Path

import pytest

from settled_reach_cli.lint.prove import SEARCHES
from settled_reach_cli.lint.rule import all_rules

CASES = Path(__file__).parent / "rules"


def file_name(rule):
    return f"test_{rule.replace('-', '_')}.py"


@pytest.mark.parametrize("rule", all_rules())
def test_a_rule_has_a_case_that_fires_and_a_look_alike(rule):
    source = (CASES / file_name(rule)).read_text(encoding="utf-8")
    assert "rule.fires(" in source
    assert "rule.is_quiet(" in source


def test_no_file_is_named_for_a_rule_that_does_not_exist():
    assert {path.name for path in CASES.glob("test_*.py")} == set(map(file_name, all_rules()))


def test_each_rule_that_takes_a_search_has_one():
    assert list(SEARCHES) == [name for name, rule in all_rules().items() if rule.takes_search]

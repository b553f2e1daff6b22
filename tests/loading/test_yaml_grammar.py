import pytest
import yaml_rs

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.loading.yaml.writing import inline_yaml


def all_patterns():
    for name, value in vars(patterns).items():
        group = value.values() if isinstance(value, dict) else value
        for each in group if isinstance(value, dict | tuple) else [value]:
            if isinstance(each, patterns.Pattern):
                yield pytest.param(each, id=name)


@pytest.mark.parametrize("pattern", list(all_patterns()))
def test_a_pattern_matches_its_example(pattern):
    assert pattern.example
    assert pattern.match(pattern.before + pattern.example + pattern.after, len(pattern.before))[0] == pattern.example


def test_each_sign_is_the_first_character_of_its_pattern():
    assert all(each.example[0] == sign for sign, each in patterns.UNSAFE_FOR_FAST_PATH.items())


@pytest.mark.parametrize("value", ["ada", "true", "1.10", "a: b", "a, b", "it's", 'a "b" \\', "a\nb\x08\x7f\u2028", ""])
def test_a_written_scalar_reads_back(value):
    for written in (inline_yaml(value), *(write_scalar(value, style, flow=True) for style in ("", "'", '"'))):
        assert yaml_rs.loads(f"[{written}]") == [value]

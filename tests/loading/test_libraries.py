"""What the code assumes of each library. If one of these fails after an upgrade, the code that it names must change."""

import jsonschema
import jsonschema_rs
import pytest
import yaml_rs
from ruamel.yaml.cyaml import CParser
from ruamel.yaml.error import MarkedYAMLError

from settled_reach_cli.loading.schema import bundled_schema


def c_events(text):
    return list(iter(CParser(text).get_event, None))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: [No, 22:30, 2024-01-02, npc:kael, why?]", {"a": ["No", "22:30", "2024-01-02", "npc:kael", "why?"]}),
        ("a: [1.10, 010, true, null]", {"a": [1.1, 10, True, None]}),  # not strings, so they miss the schema
        ("\ufeffa: 1", {"\ufeffa": 1}),
        ("<<: {a: 1}", {"<<": {"a": 1}}),
        ("a: 1\n\x00\nb: 2", {"a": 1}),
        ("a: 1\n---\nb: 2", [{"a": 1}, {"b": 2}]),  # just like a list
        ("a: |\n  x", {"a": "x\n"}),
        ("a: [>x, |y, ?]", {"a": [">x", "|y", "?"]}),  # which YAML does not allow
    ],
)
def test_fast_path_knows_how_yaml_rs_reads(text, value):
    assert yaml_rs.loads(text, parse_datetime=False) == value


@pytest.mark.parametrize("text", ["a: 1\na: 2", "[" * 300 + "]" * 300, 'a: "x\ny"', "a: &x 1\nb: *x", 'a: "\\ud83d"'])
def test_fast_path_leaves_it_to_yaml_rs_to_refuse(text):
    with pytest.raises(ValueError, match=r"\w"):
        yaml_rs.loads(text, alias_limits=yaml_rs.AliasLimits(max_total_replayed_events=0))


def test_tree_takes_the_c_parsers_marks_for_characters():
    text = "é😀: x\r\nb: &n y\r\n"
    marks = [(each.start_mark.index, each.end_mark.index) for each in c_events(text) if hasattr(each, "value")]
    assert [text[start:end] for start, end in marks] == ["é😀", "x", "b", "&n y"]


def test_tree_can_stop_the_c_parser_early():
    parser = CParser("[" * 100_000)
    assert [type(parser.get_event()).__name__ for _ in range(70)][-1] == "SequenceStartEvent"


def test_tree_must_check_aliases_and_keys_itself():
    assert "AliasEvent" in [type(each).__name__ for each in c_events("a: *none\na: 2\n")]


@pytest.mark.parametrize(
    "text", ["[npc:kael]", "{a: why?}", "a: x\u2028y\nb: 1", 'a: "\\ud83d\\ude00"', "a: b\n\t# c\n"]
)
def test_events_must_shield_the_c_parser_from_yaml_1_2(text):
    with pytest.raises(MarkedYAMLError):
        c_events(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('a: "x', "quoted scalar: found unexpected"),
        ('a: "\\q"', "quoted scalar: found unknown escape"),
        ("a: [x", "flow sequence"),
        ("a: {x", "flow mapping"),
        ("a: [,]", "flow node"),
        ("a: 1\nb\nc: 2", "simple key"),
        ("a: b: c", "values are not allowed"),
        ("a: - b", "entries are not allowed"),
        ("a: *.b", "an alias"),
        ("a: &.b", "an anchor"),
        ("a: !<b", "a tag"),
        ("a: >b", "block scalar"),
        ("a: @b", "cannot start any token"),
        ("a: 'b'\n c: d", "block mapping"),
    ],
)
def test_slips_goes_by_the_c_parsers_wording(text, words):
    with pytest.raises(MarkedYAMLError) as caught:
        c_events(text)
    assert words in f"{caught.value.context}: {caught.value.problem}"


def test_schemas_expects_jsonschema_rs_to_refuse_a_key_that_is_not_a_string():
    with pytest.raises(ValueError, match="key"):
        jsonschema_rs.Draft7Validator({"additionalProperties": {"type": "number"}}).is_valid({1: 1})


@pytest.mark.parametrize("value", [5, 5.0, 5.5, True, "5", "", " \n", "a,b", "a\u200b", "‘a", "a‘", "é😀", None])
def test_our_validator_agrees_with_another(value):
    definitions = bundled_schema("content")["definitions"]
    for schema in (definitions["name"], definitions["words"], {"type": "integer"}, {"const": True}):
        assert jsonschema_rs.Draft7Validator(schema).is_valid(value) == jsonschema.Draft7Validator(schema).is_valid(
            value
        )


def test_explaining_gets_the_errors_inside_if_then_and_the_key_under_property_names():
    schema = {"if": {"type": "array"}, "then": {"items": {"propertyNames": {"enum": ["a"]}}}}
    (error,) = jsonschema_rs.Draft7Validator(schema).iter_errors([{"b": 1}])
    assert (error.kind.error.instance, error.instance_path) == ("b", [0])
    assert error.schema_path == ["then", "items", "propertyNames", "enum"]

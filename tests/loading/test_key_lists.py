"""Where code names the format's keys, a key that is added to the schema and forgotten there fails here."""

import pytest

from settled_reach_cli.editing.rewording import FIELDS
from settled_reach_cli.loading import builder
from settled_reach_cli.loading import schema as keys
from settled_reach_cli.loading.builder import Builder
from settled_reach_cli.loading.read import legacy_syntax, ownership, schema_errors
from settled_reach_cli.loading.read.file import read_file
from settled_reach_cli.loading.schema import NAME_KINDS, config_validator, content_validator
from settled_reach_cli.model.config import Assumed, Config, Limits, Vocabulary

VALIDATOR = content_validator(Config())
TOP = VALIDATOR.root.properties
LINE = TOP["lines"].properties
PREREQUISITES = LINE["prerequisites"].properties


class Watched(dict):
    """Notes the keys that are asked for."""

    def __init__(self, **values):
        super().__init__(values)
        self.asked = set()

    def get(self, key, default=None):
        self.asked.add(key)
        return super().get(key, default)

    def __getitem__(self, key):
        self.asked.add(key)
        return super().__getitem__(key)

    def __contains__(self, key):
        self.asked.add(key)
        return super().__contains__(key)


def builder_of(document):
    empty = read_file("content/a.yaml", b"lines: []", Config())
    return Builder(empty._replace(documents=[document]), VALIDATOR, {})


def below(node, above=()):
    for key, inner in node.properties.items():
        yield key, inner
        if inner not in above:
            yield from below(inner, (*above, inner))


def test_the_derived_lists():
    assert {"lines", "steps"} <= set(keys.SECTIONS) == {key for key, node in TOP.items() if node.takes_list}
    assert {"role", "location"} <= set(keys.DEFAULT_KEYS) == TOP.keys() & LINE.keys()
    assert keys.PROSE_KEYS[:3] == ("text", "notes", "description")
    item_keys = {key for section in ("lines", "facts", "events") for key, _ in below(TOP[section])}
    assert item_keys == keys.ITEM_KEYS | keys._NOT_SIGNS_OF_A_KEY


def test_building_a_line_reads_every_key():
    line = Watched(id="a", text="A.", role="pilot")
    builder_of([line]).build({})
    assert line.asked == LINE.keys()


def test_lines_share_their_conditions_only_if_they_agree_on_every_key_of_them():
    line = Watched(role="pilot")
    builder._when(line, {}, (), (), str)
    assert line.asked == {*builder.CONDITION_KEYS, "prerequisites", "replies_to"}


@pytest.mark.parametrize("section", sorted(set(keys.SECTIONS) - {"lines", "steps"}))
def test_building_an_entry_reads_every_key(section):
    needed = {"promises": {"can_always": {"played": "a"}}, "variables": {"states": ["a"]}}
    entry = Watched(id="a", key="a", **needed.get(section, {}))
    entries = builder_of({section: [entry]})
    entries.build({})
    list(entries.npcs())
    for_readers_only = {"description"} if section == "attributes" else set()
    assert entry.asked == TOP[section].properties.keys() - for_readers_only


def test_every_setting_has_a_place_in_the_model():
    settings = config_validator().root.properties
    for key, model in (("limits", Limits), ("vocabulary", Vocabulary), ("assumed", Assumed)):
        assert settings[key].properties.keys() == set(model._fields)


def test_every_prose_key_of_a_line_can_be_reworded():
    assert set(FIELDS) == LINE.keys() & set(keys.PROSE_KEYS)


def test_the_old_level_is_looked_for_under_every_key_that_takes_a_level():
    takes_level = {
        key
        for section in set(keys.SECTIONS) - {"steps"}
        for key, node in below(TOP[section])
        if "knows_details" in (node.values or node).choices
    }
    in_steps = {key for key, _ in below(TOP["steps"])}
    assert takes_level <= set(legacy_syntax._LEVEL_KEYS) <= takes_level | in_steps


def test_every_shorthand_is_rewritten_as_something_that_the_schema_allows():
    for word in legacy_syntax._SHORTHAND - {"phase"}:
        text = f"- {{id: a, text: A., role: r, access: [public], situation: [routine], {word}: world.a}}"
        (problem,) = read_file("content/a.yaml", text.encode(), Config()).problems
        for start, end, new in reversed(problem.fix.edits):
            text = text[:start] + new + text[end:]
        assert read_file("content/a.yaml", text.encode(), Config()).problems == []


def test_no_key_of_the_format_is_taken_for_shorthand():
    assert legacy_syntax._SHORTHAND.isdisjoint({*LINE, *PREREQUISITES, *PREREQUISITES["facts"].properties})


def test_the_keys_that_checks_single_out_exist():
    assert {*ownership._LINE_SIGNS, *ownership._LINE_HINTS, *schema_errors._GROUPS} <= LINE.keys()
    assert set(keys.SECTIONS) >= ownership._SIGNATURES.keys()
    assert {*VALIDATOR.definitions, *config_validator().definitions} >= NAME_KINDS

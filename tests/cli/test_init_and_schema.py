import json
import re

import pytest
from helpers.project import REPOSITORY, line
from jsonschema import Draft7Validator
from referencing import Registry, Resource
from ruamel.yaml import YAML

from settled_reach_cli.model.config import Assumed, Limits


def editor_errors(path):
    """What an editor would say, following the file's modeline."""
    schema = path.parent / re.match(r"# yaml-language-server: \$schema=(\S+)", path.read_text(encoding="utf-8"))[1]
    beside = Registry(retrieve=lambda name: Resource.from_contents(json.loads((schema.parent / name).read_bytes())))
    validator = Draft7Validator(json.loads(schema.read_bytes()), registry=beside)
    return [each.message for each in validator.iter_errors(YAML(typ="safe", pure=True).load(path))]


def test_a_new_project_lints_clean_and_every_line_plays(desk):
    assert desk.sr("init").code == 0
    assert desk.json("lint")["findings"] == []
    assert {each["verdict"] for each in desk.json("why", "--all")["lines"]} == {"reachable"}


@pytest.mark.parametrize("flags", [[], ["--sample"]])
def test_each_file_has_a_modeline_whose_schema_accepts_it(desk, flags):
    desk.sr("init", "x", *flags)
    files = list((desk.root / "x").rglob("*.yaml"))
    assert len(files) >= 5
    assert [error for path in files for error in editor_errors(path)] == []


@pytest.mark.parametrize("existing", ["schemas/sr.schema.json", "content/mine.yaml"])
def test_init_writes_nothing_beside_what_exists(desk, existing):
    kept = desk.bare().write(existing, "mine")
    result = desk.sr("init")
    assert result.code == 2
    assert existing in result.err
    assert [path for path in desk.root.rglob("*") if path.is_file()] == [kept]


def test_schema_makes_the_editor_agree_with_lint(desk):
    desk.sr("init")
    desk.write("sr.yaml", "vocabulary: {situations: [storm]}\nextra_keys: [audio]")
    body = json.dumps({"lines": [line("wet", role="ferry_clerk", situation="storm", audio="wet.ogg")]})
    path = desk.write("content/more.yaml", f"# yaml-language-server: $schema=../schemas/content.schema.json\n{body}")
    assert desk.findings() == []
    assert len(editor_errors(path)) == 2
    assert desk.sr("schema").code == 0
    assert editor_errors(path) == []


@pytest.mark.parametrize("path", sorted((REPOSITORY / "schemas").iterdir()), ids=lambda path: path.name)
def test_the_schemas_are_valid(path):
    assert not list(Draft7Validator(Draft7Validator.META_SCHEMA).iter_errors(json.loads(path.read_bytes())))


@pytest.mark.parametrize(("key", "settings"), [("assumed", Assumed), ("limits", Limits)])
def test_the_schema_states_the_real_defaults(key, settings):
    stated = json.loads((REPOSITORY / "schemas/sr.schema.json").read_bytes())["properties"][key]["properties"]
    assert {name: each["default"] for name, each in stated.items()} == settings()._asdict()

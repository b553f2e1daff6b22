import doctest
import re
import subprocess
import sys

import pytest
from helpers.project import REPOSITORY, line

import settled_reach_cli as sr
from settled_reach_cli import api


def test_the_manuals_examples_run(sample):
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (REPOSITORY / "docs/api.md").read_text("utf-8"), re.S))
    examples = doctest.DocTestParser().get_doctest(text, {}, "api.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 10) == (0, True)


def test_the_manuals_scenario_passes_and_its_tables_name_every_key(sample):
    from settled_reach_cli.loading.schema import bundled_schema

    page = (REPOSITORY / "docs/playing.md").read_text("utf-8")
    sample.write("example.yaml", re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    assert sample.sr("play", "example.yaml").code == 0
    keys = bundled_schema("content")["definitions"]["step"]["properties"]
    for key in (*keys, *keys["set"]["properties"], *keys["expect"]["properties"]):
        assert re.search(f"`{key}[`:]", page), key


def test_importing_the_package_imports_nothing_else_of_it():
    code = "import sys, settled_reach_cli; print([name for name in sys.modules if 'settled_reach' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "['settled_reach_cli']"
    assert sr.__all__ == api.__all__  # the first is for speed, and the second for types
    assert all(getattr(sr, name).__name__ == name for name in sr.__all__)
    assert not hasattr(sr, "simulate")


def test_it_answers_as_the_commands_do(sample):
    story = sr.load("content/dialogue")
    assert [(each.rule, each.path, each.line) for each in story.lint()] == [
        (each["rule"], each["path"], each["line"]) for each in sample.json("lint")["findings"]
    ]
    answer = story.start("detective", seed=3).would_play("kael", count=3, mood="warm")
    printed = sample.json("simulate", *"--npc kael --count 3 --mood warm --character detective --seed 3".split())
    assert answer.selected.id == printed["selected"]
    assert [(each.id, each.probability) for each in answer.candidates] == [
        (each["id"], each["probability"]) for each in printed["candidates"]
    ]


@pytest.mark.parametrize(
    "step", [{}, {"tlak": "kael"}, {"talk": "kale"}, {"talk": None}, {"wait": -1}, {"talk": {1}}, "talk", None, []]
)
def test_a_malformed_step_is_an_error_of_ours(step):
    with pytest.raises(sr.SrError) as refusal:
        sr.load().start().step(step)
    assert not isinstance(refusal.value, sr.StepError)


def test_a_tuple_is_a_list():
    assert sr.load().start().step({"converse": ("lera", "torek")}).happened[0].kind == "conversed"


def test_no_project_is_an_error_and_broken_content_is_a_finding(desk):
    with pytest.raises(sr.SrError, match="no project"):
        sr.load(desk.root)
    desk.write("content/dock.yaml", [line("d_001", tags=["zora"])])
    desk.write("content/broken.yaml", "lines: [")
    with pytest.raises(sr.SrError, match="no project"):
        sr.load("contnet")
    story = sr.load(desk.root)
    assert [each.path for each in story.lint(select="yaml-syntax")] == ["content/broken.yaml"]
    assert story.start().would_play("zora").selected.id == "d_001"

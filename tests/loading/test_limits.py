"""Files past a limit are refused before they can do harm."""

import json
import subprocess
import sys

import pytest
from helpers.project import SR
from helpers.yaml_snippets import CLEAN, REST, Linted, item, with_keys

from settled_reach_cli.loading.read.schema_errors import MOST_EXPLAINED


def bomb(form="[{}]"):
    return "a0: &a0 {x: 1}\n" + "".join(f"a{n}: &a{n} " + form.format(f"*a{n - 1}, " * 9) + "\n" for n in range(1, 15))


def long_story():
    return "role: pilot\nlines:\n" + item("a", f"text: Hi.\n{REST}") * 200_000


HARMFUL = {
    "size": (lambda: "#" * 20_000_001, "file_bytes"),
    "brackets": (lambda: "[\n" * 9_000_000, "depth"),
    "braces in text": (lambda: with_keys("notes: " + "{a: " * 50_000), "depth"),
    "dashes": (lambda: "- " * 150_000 + "x", "depth"),
    "indentation": (lambda: "".join(" " * n + "a:\n" for n in range(5000)), "depth"),
    "aliases": (bomb, "alias_expansion"),
    "merges": (lambda: bomb("{{<<: [{}]}}"), "alias_expansion"),
    "depth, last in a long file": (lambda: long_story() + "    tags: " + "[" * 99 + "]" * 99, "depth"),
    "aliases, last in a long file": (lambda: long_story() + bomb(), "alias_expansion"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
@pytest.mark.parametrize("kind", HARMFUL)
def test_refused_within_500_mb_without_stalling(desk, kind):
    make, limit = HARMFUL[kind]
    path = desk.write("content/a.yaml", make().encode())
    desk.write("content/b.yaml", with_keys("mod: warm"))
    capped = ["sh", "-c", 'ulimit -v 488000; ulimit -t 10; exec "$@"', "sh", *SR, "lint", "--format", "json"]
    done = subprocess.run(capped, capture_output=True, text=True)
    path.unlink()
    assert done.returncode == 1, done.stderr
    errors = [each for each in json.loads(done.stdout)["findings"] if each["severity"] == "error"]
    assert [each["rule"] for each in errors] == ["over-limit", "unknown-key"]
    assert f"`limits: {{{limit}: " in errors[0]["help"]


@pytest.mark.parametrize("only_slow", [False, True])
@pytest.mark.parametrize(("depth", "places"), [(64, []), (65, [("over-limit", 7, 73)])])
def test_the_depth_is_exact(depth, places, only_slow):
    source = with_keys("voice: " + "[" * (depth - 3) + "]" * (depth - 3))
    assert Linted(source, {"sr.yaml": "extra_keys: voice"}, only_slow).places == places


@pytest.mark.parametrize(
    ("source", "low", "high"),
    [
        (CLEAN, f"file_bytes: {len(CLEAN) - 1}", f"file_bytes: {len(CLEAN)}"),
        (CLEAN, "depth: 3", "depth: 4"),
        (f"a: &a {'x' * 2000}\nb: &b [{'*a,' * 400}]\n{CLEAN}", "", "alias_expansion: 400"),
    ],
)
def test_each_limit_can_be_set(source, low, high):
    assert Linted(source, {"sr.yaml": f"limits: {{{low}}}"}).only.rule == "over-limit"
    assert Linted(source, {"sr.yaml": f"limits: {{{high}}}"}).found == []


def test_brackets_in_text_are_not_nesting():
    source = with_keys(f"notes: '{'[' * 100}'\ntags: ['{'x' * 500_000}']")
    assert Linted(source).found == []


def test_past_a_thousand_faults_the_rest_are_left_out_but_not_listed():
    bad = "".join(item(f"l{n}", "text: Hi.\naccess: Peer\nsituation: routine") for n in range(MOST_EXPLAINED + 5))
    linted = Linted(CLEAN.replace("  - id: b", bad + "  - id: b"))
    assert (len(linted.found), len(linted.project.unread)) == (MOST_EXPLAINED + 1, MOST_EXPLAINED + 5)
    assert "the rest are not listed" in linted.found[-1].message
    assert list(linted.texts) == ["a", "b"]


def test_a_fault_is_found_at_the_end_of_a_long_mapping():
    knows = "".join(f"    world.f{n}: direct\n" for n in range(1000))
    problems = Linted(f"characters:\n- id: ada\n  knows:\n{knows}    world.last: sure\n").project.problems
    assert [each.message for each in problems] == ["`sure` is not a value that `world.last` takes."]

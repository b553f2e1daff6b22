"""The Rust program in examples/ is a second engine, and a real loader, for what `sr build` writes."""

import json
import os
import random

import pytest
from helpers.project import HERO, facts, line, npc, thought
from helpers.rust import as_the_game_should_read, rust  # noqa: F401

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.features import lowered

# ruff: noqa: F811 - the fixture is imported

SWEEP = int(os.environ.get("SR_FUZZ", "1"))  # benchmarks/conformance.py asks for more
NO_FEATURES = "game: {reads: [], loads: build}\n"
TEXTS = [
    *("No", "22:30", "1.10", "010", "null", "~", "true", "1e3", "0x1F", "9" * 30, "<<", "---", "- so", "? who"),
    *("Bay #4: now.", "*sighs* Fine.", "[sighs]", "{name}", "&then", "!Hola", "It's", '"Fine," he said.', "% of it"),
    *("back\\slash, either/or", "two\nrows\n", " edges ", "a\ttab", "Café 😀 你好", "no\u00a0break", "one\u2028two"),
    *("next\u0085row", "zero\ufeffwidth", "return\rhere", "A long speech,  with gaps. " * 12),
]
PEOPLE = {"ada": "pilot", "bo": "pilot", "cy": "cook", "di": "cook", "ed": "clerk"}
TOPICS = ("a", "b", "c", "d")
LEVELS = ("suspects", "knows_of", "knows_details")
STATES = ("unknown", "known", "friendly", "person_of_interest", "hostile")
SITUATIONS = """routine routine routine shift_start social bar_evening night_shift investigation greeting confrontation
arrival alone first_meeting repeated_visit""".split()


def random_project(desk, seed):
    """Write lines that use every gate, feature and convenience, in several files."""
    rolls = random.Random(seed)

    def one(choices):
        return list(choices)[int(rolls.random() * len(choices))]

    def some(choices):
        chosen = list(dict.fromkeys(one(choices) for _ in range(one((1, 1, 2, 3)))))
        return chosen[0] if len(chosen) == 1 and rolls.random() < 0.3 else chosen

    def maybe(chance, **keys):
        return {key: value for key, value in keys.items() if rolls.random() < chance}

    def fact():
        return f"world.{one(TOPICS)}"

    def gates():
        related = [{"target": name, "state": one(STATES)} for name in dict.fromkeys([one(PEOPLE), one(PEOPLE)])]
        known = [{"fact_id": each, **maybe(0.8, min_confidence=one(LEVELS))} for each in sorted({fact(), fact()})]
        noted = {"entity": one(PEOPLE), "key": "behavior_flags", "value": one(("late", "No", "010"))}
        return maybe(0.45, facts=known, relationship=one((related[0], related)), entity_attributes=noted) | maybe(
            0.1,
            entities={"entity": one(PEOPLE), "min_confidence": "knows_of"},
            npc_knows={"npc": one(PEOPLE), "fact_id": fact()},
            knows_that={"npc": one(PEOPLE), "fact_id": fact()},
        )

    def any_line(name):
        shared = {"id": name, "text": one(TEXTS)} | maybe(0.25, location=one(("dock", "bar")), tags=some(TEXTS[:4]))
        shared |= maybe(0.1, once=True, npc=one(PEOPLE), notes="Softly.", grants={"fact_id": fact()})
        if rolls.random() < 0.35:
            trigger = one(("time_idle", "time_idle", "enter_location", "observe_npc", "fact_learned"))
            own = {"character": one(("hero", "rival")), "trigger": trigger}
            return shared | own | maybe(0.7, priority=one((4, 5, 6, 7)), prerequisites=gates())
        tiers = ("public", "public", "peer", "insider", "authority", "hostile")
        own = {"access": some(tiers), "situation": some(SITUATIONS)}
        own |= {} if "npc" in shared else maybe(0.5, role=one((*PEOPLE.values(), "any")))
        own |= maybe(0.4, mood=some(("warm", "focused", "suspicious")), topic=some(("cargo", "pay", "weather")))
        return shared | own | maybe(0.2, trust=one(("real", "secret")), character="rival", prerequisites=gates())

    settings = "vocabulary: {situations: [first_meeting, repeated_visit]}\nrules: {impossible-gate: 'off'}\n"
    desk.write("sr.yaml", NO_FEATURES + settings)
    desk.write("fact-catalog/world.yaml", {"facts": facts(*TOPICS, external=True, characters=["hero", "rival"])})
    everything = {f"world.{each}": "knows_of" for each in TOPICS}
    desk.story(
        npcs=[npc(name, role=role, knows=everything) for name, role in PEOPLE.items()],
        characters=[{"id": "hero"}, {"id": "rival", "relationships": {"ada": "friendly"}}],
    )
    for name in PEOPLE:
        lines = [any_line(f"{name}_{number}") for number in range(16)]
        content = json.dumps({"npc": name, **maybe(0.3, location="dock"), "lines": lines}, indent=1)
        desk.write(f"content/people/{name}.yaml", content.encode())


def build(desk, *flags):
    result = desk.sr("build", "-o", "out", "--cases", "--unread", "strip", *flags)
    assert result.code == 0, result.out + result.err
    return [json.loads(row) for row in desk.read("out/cases.jsonl").split("\n")[:-1]]


def assert_agrees(desk, rust, *flags):
    cases = build(desk, *flags)
    assert {each["kind"] for each in cases} == {"dialogue", "monologue"}
    result = rust.run("out")
    assert (result.returncode, result.stdout) == (0, f"{len(cases)} of {len(cases)} cases agree.\n"), result.stderr
    return cases


def assert_reads_the_same(desk, rust):
    project = lowered(load_project(read_folder(desk.root)))
    meant = [as_the_game_should_read(project, path) for path in project.files]
    read = rust.read(*(desk.root / "out").rglob("*.yaml"))
    assert [each for each in read if "error" in each] == []
    for section in ("lines", "facts"):
        got, wanted = ({item["id"]: item for file in side for item in file[section]} for side in (read, meant))
        assert got == wanted != {}


def assert_the_same_cases_once_loose_forms_are_fixed(desk, rust, before):
    desk.edit("sr.yaml", "loads: build", "loads: source")
    paths = list((desk.root / "content" / "people").iterdir())
    assert all("error" in each for each in rust.read(*paths))
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert desk.findings(rule="loose-form") == []
    assert build(desk) == before
    # What is left to refuse is a feature.
    assert all("relationship" in each["error"] for each in rust.read(*paths) if "error" in each)


def test_it_agrees_on_the_sample_stripped_and_reads_the_same_lines(sample, rust):
    sample.reads([])
    assert_agrees(sample, rust, "--draft")  # stripped, it breaks its promises
    assert_reads_the_same(sample, rust)


def test_it_agrees_on_the_sample_with_every_feature(sample, rust):
    sample.reads("all")
    cases = build(sample, "--draft")
    assert rust.run("out").stdout == f"{len(cases)} of {len(cases)} cases agree.\n"


@pytest.mark.parametrize("seed", range(SWEEP))
def test_it_agrees_on_a_random_project_with_every_feature(desk, rust, seed):
    random_project(desk, seed)
    desk.edit("sr.yaml", "reads: []", "reads: all")
    assert_agrees(desk, rust)


@pytest.mark.parametrize("seed", range(3 * SWEEP))
def test_it_agrees_on_a_random_project_and_reads_the_same_lines(desk, rust, seed):
    random_project(desk, seed)
    before = assert_agrees(desk, rust)
    assert_reads_the_same(desk, rust)
    assert_the_same_cases_once_loose_forms_are_fixed(desk, rust, before)


def test_it_reads_every_awkward_text(desk, rust):
    desk.write("sr.yaml", NO_FEATURES)
    lines = [thought(f"t{number}", text=text) for number, text in enumerate(TEXTS)]
    desk.write("content/a.yaml", json.dumps({"characters": HERO, "lines": lines}).encode())
    build(desk)
    assert [each["text"] for each in rust.read("out/content/a.yaml")[0]["lines"]] == TEXTS


def test_it_disagrees_when_a_weight_or_tier_is_changed(desk, rust):
    random_project(desk, 0)
    build(desk)
    assert rust.slipping.run("out").returncode == 0
    for slip in ("mood", "topic", "tier_opened", "tier_closed"):
        result = rust.slipping.run("out", slip=slip)
        assert (result.returncode, "cases.jsonl:" in result.stdout, '"expect"' in result.stdout) == (1, True, True), (
            slip
        )


def test_it_refuses_a_build_with_a_key_that_it_lacks(desk, rust):
    desk.write("sr.yaml", NO_FEATURES + "extra_keys: [camera]")
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("x", camera="close")])
    build(desk)
    result = rust.run("out")
    assert result.returncode == 2
    assert "unknown field `camera`" in result.stderr


def test_no_cases_is_no_pass(desk, rust):
    desk.story(lines=[thought("x")], characters=HERO)
    build(desk)
    desk.write("out/cases.jsonl", "")
    result = rust.run("out")
    assert (result.returncode, "has no cases" in result.stderr) == (2, True)

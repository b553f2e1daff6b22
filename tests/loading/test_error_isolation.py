"""One slip in something that much depends on is one finding, and hides nothing elsewhere."""

import pytest
from helpers.project import HERO, READS_ALL, REPOSITORY, facts, grants, line, needs
from helpers.yaml_snippets import CLEAN, REST, Linted, item, with_keys

STORY = {
    "sr.yaml": "rules:\n  duplicate-text: off\n  unused-fact: off\nvocabulary:\n  moods: [glum]\nextra_keys: [voice]\n"
    "exclude: ['*.old.yaml']\ndefaults:\n  bare.yaml: {role: pilot}\n" + READS_ALL,
    "fact-catalog/world.yaml": "facts:\n  - id: world.key\n    description: A key.\n    characters: [hero]\n"
    "  - id: world.gate\n    description: A gate.\n",
    "content/people.yaml": "npcs:\n  - id: npc:ada\n    name: Ada\n    role: pilot\n    aliases: [cap]\n"
    "characters:\n  - id: hero\n    knows: {world.key: knows_of}\n",
    "content/ada.yaml": "npc: cap\nbase: &base\n  access: [public]\n  situation: [routine]\nlines:\n"
    + item(
        "one",
        "<<: *base\ntext: One.\nmood: glum\nvoice: 4\nprerequisites: {facts: {fact_id: world.key}}\ngrants: "
        "{fact_id: world.gate}",
    )
    + item("two", "<<: *base\ntext: One.\ncharacter: hero\nprerequisites: {facts: {fact_id: world.gate}}"),
    "content/bare.yaml": item("three", f"text: Three.\n{REST}\nprerequisites: {{facts: {{fact_id: world.gate}}}}"),
    "content/play.yaml": "scenario: s\ncharacter: hero\nsteps:\n  - talk: ada\n    say: one\n  - wait: 1\n",
    "content/x.old.yaml": "lines: [{id: one}]\n",
}
ELSEWHERE = "- {id: far, text: Far., role: pilot, access: [Public], situation: routine}\n"
SAMPLE_FILES = sorted(path.relative_to(REPOSITORY).as_posix() for path in (REPOSITORY / "content").glob("*.yaml"))


def test_the_story_is_clean():
    assert Linted("", STORY).found == []


@pytest.mark.parametrize(
    ("path", "old", "new", "rule", "row"),
    [
        ("fact-catalog/world.yaml", "A key.", "A: key", "text-misread", 3),
        ("fact-catalog/world.yaml", "[hero]", "[hero", "yaml-syntax", 4),
        ("fact-catalog/world.yaml", "    characters", "characters", "yaml-syntax", 4),
        ("fact-catalog/world.yaml", "id: world.key", "di: world.key", "unknown-key", 2),
        ("fact-catalog/world.yaml", "world.key", "world.k\u200bey", "schema", 2),
        ("fact-catalog/world.yaml", "world.key", "world.k\x01ey", "yaml-syntax", 2),
        ("fact-catalog/world.yaml", "  - id: world.gate", "    id: world.gate", "duplicate-key", 5),
        ("fact-catalog/world.yaml", "facts:", "entries:", "unknown-key", 1),
        ("fact-catalog/world.yaml", "facts:\n", "", "schema", 1),
        ("content/people.yaml", "npcs:", "npc:", "unknown-key", 1),
        ("content/people.yaml", "role: pilot", "rol: pilot", "unknown-key", 4),
        ("content/people.yaml", "    name", "\tname", "yaml-syntax", 3),
        ("content/people.yaml", "[cap]", "[cap", "yaml-syntax", 5),
        ("content/people.yaml", "knows_of", "KnowsOf", "schema", 8),
        ("content/people.yaml", "id: hero", "id: “hero”", "schema", 7),
        ("content/ada.yaml", "npc: cap", "npcc: cap", "unknown-key", 1),
        ("content/ada.yaml", "npc: cap", "npc: [cap", "yaml-syntax", 1),
        ("content/ada.yaml", "npc: cap", "npc:cap", "yaml-syntax", 1),
        ("content/ada.yaml", "npc: cap", "npc: [cap, ada]", "schema", 1),
        ("content/ada.yaml", "[public]", "[Public]", "schema", 3),
        ("content/ada.yaml", "[public]", "[public", "yaml-syntax", 3),
        ("content/ada.yaml", "access", "acess", "unknown-key", 3),
        ("content/ada.yaml", "text: One.", "text: Bay #1", "text-misread", 8),
        ("content/play.yaml", "steps", "  steps", "yaml-syntax", 3),
        ("content/play.yaml", "  - wait", "    wait", "schema", 6),
        ("content/play.yaml", "talk", "tlak", "unknown-key", 4),
        ("sr.yaml", "unused-fact: off", "unused-fact: of", "schema", 3),
        ("sr.yaml", "[glum]", "[glum", "yaml-syntax", 5),
        ("sr.yaml", "moods", "mood", "unknown-key", 5),
        ("sr.yaml", "extra_keys", "extra-keys", "unknown-key", 6),
        ("sr.yaml", "['*.old.yaml']", "[*.old.yaml]", "yaml-syntax", 7),
        ("sr.yaml", "defaults", "defautls", "unknown-key", 8),
        ("sr.yaml", "{role: pilot}", "{role: pilot", "yaml-syntax", 9),
    ],
)
def test_one_slip(path, old, new, rule, row):
    assert old in STORY[path]
    linted = Linted(ELSEWHERE, STORY | {path: STORY[path].replace(old, new, 1)})
    assert {(each.path, each.rule, each.line) for each in linted.found} == {
        (path, rule, row),
        (linted.path, "schema", 1),
    }
    assert len(linted.found) == 2


def test_a_broken_default_costs_only_the_lines_that_lean_on_it():
    linted = Linted(with_keys("role: cook").replace("role: pilot", "role: [pilot"))
    assert (linted.places, linted.texts) == ([("yaml-syntax", 1, 7)], {"a": "Hi."})


@pytest.mark.parametrize("command", [("simulate", "--role", "pilot"), ("graph",)])
def test_other_commands_leave_out_only_what_they_cannot_read_and_say_how_many(desk, command):
    broken = item("c", f"text: Listen: run\n{REST}") + item("d", f"text: Go.\n{REST}\nmood: [warm")
    desk.write("content/a.yaml", (CLEAN + broken + item("e", "text: Stay.")).encode())
    answer = desk.json(*command)
    assert any(note.startswith("3 lines could not be read") for note in answer["notes"])
    if command[0] == "simulate":
        assert [each["id"] for each in answer["candidates"]] == ["a", "b"]


def test_an_npc_whose_file_default_cannot_be_read_is_not_called_silent(desk):
    desk.write("content/people.yaml", "npcs: [{id: npc:ada, name: Ada, role: pilot}]")
    desk.write("content/ada.yaml", CLEAN.replace("role: pilot", "npc: a\u200bda"))
    desk.write("content/cook.yaml", "- {id: c, text: Hm., npc: ada, access: peer, situation: routine}")
    assert [(each["rule"], each["line"]) for each in desk.findings()] == [("schema", 1)]


def rules_fired(desk):
    return [each["rule"] for each in desk.findings("--ignore", "dormant-greeting")]


@pytest.mark.parametrize(
    ("path", "right", "slip"),
    [
        ("content/characters.yaml", "contraband.ring_exists: suspects", "contraband.ring_exisst: suspects"),
        ("content/dialogue/naia.yaml", "naia_lattice_condition, confidence", "naia_latice_condition, confidence"),
    ],
)
def test_a_misspelt_source(sample, path, right, slip):
    sample.edit(path, right, slip)
    assert rules_fired(sample) == ["unknown-fact"]


def test_a_line_that_a_misspelt_grant_starves_is_truly_dead(desk):
    lines = [
        line("low", grants=grants(ferry="suspects")),
        line("slip", grants=grants(fery="knows_of")),
        line("x", prerequisites=needs(ferry="knows_of")),
    ]
    desk.story(facts=facts("ferry"), characters=HERO, lines=lines)
    assert rules_fired(desk) == ["unknown-fact"]
    assert desk.json("why", "x")["verdict"] == "dead"


@pytest.mark.parametrize(
    "path", [*SAMPLE_FILES, "content/dialogue/kael.yaml", "fact-catalog/contraband.yaml", "sr.yaml"]
)
def test_a_file_that_cannot_be_opened(sample, path):
    (sample.root / path).unlink()
    (sample.root / path).symlink_to("gone")
    assert rules_fired(sample) == ["yaml-syntax"]

import errno
from pathlib import Path

import pytest
from helpers.project import HERO, facts, grants, line, needs, npc

from settled_reach_cli.editing.renaming import rename_edits
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.problems import Edit, SrError

STORY = """\
# world.gate, ada and hello in a comment
facts:
  - {id: world.gate, description: "About world.gate."}
  - {id: world.gate_two, description: Another., contradicts: 'world.gate'}
characters:
  - {id: hero, knows: {"world.gate": suspects}, relationships: {ada-lind: known}}
npcs:
  - {id: npc:ada-lind, name: Ada, role: pilot, aliases: [ada], secrets: [&fact world.gate]}
  - {id: npc:bo, name: Bo, role: cook}
lines:
  - id: hello   # hello
    npc: ada
    text: 😀 hello ada, world.gate.
    tags: [ada, hello]
    access: public
    situation: routine
    grants: {fact_id: *fact}
    prerequisites:
      relationship: {target: "npc:ada-lind", state: known}
---
scenario: hello
steps:
  - {talk: ada, say: hello}
  - expect: {line: [hello]}
"""


def refused(desk, *arguments):
    before = read_folder(desk.root)
    result = desk.sr("rename", *arguments)
    assert result.code == 2
    assert read_folder(desk.root) == before
    return result.err


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (
            "world.gate",
            "social.door",
            {
                "id: world.gate,": "id: social.door,",
                "'world.gate'": "'social.door'",
                '"world.gate":': '"social.door":',
                "&fact world.gate": "&fact social.door",
            },
        ),
        ("hello", "hi", {"id: hello": "id: hi", "say: hello": "say: hi", "[hello]": "[hi]"}),
        ("hello", "010", {"id: hello": 'id: "010"', "say: hello": 'say: "010"', "[hello]": '["010"]'}),
        ("ada", "addie", {"[ada]": "[addie]", "npc: ada": "npc: addie", "talk: ada": "talk: addie"}),
        ("npc:ada-lind", "npc:ada-roe", {"ada-lind": "ada-roe"}),
        ("ada-lind", "ada-roe", {"ada-lind": "ada-roe"}),
        ("ada", "npc:ada-roe", {"ada-lind": "ada-roe"}),
        ("ada-lind", "ada", {"ada-lind": "ada"}),
    ],
)
def test_references_change_and_no_other_byte(desk, old, new, changes):
    def saved(text):
        return text.rstrip().replace("\n", "\r\n").encode("utf-16")

    path, expected = desk.write("content/story.yaml", saved(STORY)), STORY
    for was, now in changes.items():
        expected = expected.replace(was, now)
    assert desk.sr("rename", old, new).code == 0
    assert path.read_bytes() == saved(expected)


@pytest.mark.parametrize(
    ("old", "new"),
    [("kael", "kale"), ("investigation.kael_dock_alibi", "social.cover_story"), ("sera_alibi", "sera_cover")],
)
def test_the_sample_still_lints_and_plays_and_can_be_renamed_back(sample, old, new):
    before, summary = read_folder(sample.root), sample.json("lint")["summary"]
    assert len(sample.json("rename", old, new)["files"]) > 1
    assert sample.json("lint")["summary"] == summary
    assert sample.sr("play", "content/scenarios").code == 0
    assert sample.sr("rename", new, old).code == 0
    assert read_folder(sample.root) == before


def test_defaults_follow(desk):
    desk.bare().write("sr.yaml", "defaults:\n  ada/*: {npc: ada}\n")
    desk.story(npcs=[npc("ada")], characters=HERO)
    desk.write("content/more.yaml", "npc: ada\nlines: []\n")
    assert desk.sr("rename", "ada", "eve").code == 0
    assert desk.read("sr.yaml") == "defaults:\n  ada/*: {npc: eve}\n"
    assert desk.read("content/more.yaml") == "npc: eve\nlines: []\n"


def test_a_dry_run_says_where_and_writes_nothing(desk):
    desk.write("content/story.yaml", STORY)
    assert "content/story.yaml:23: - {talk: ada, say: hi}" in desk.sr("rename", "hello", "hi", "--dry-run").out
    found = desk.json("rename", "hello", "hi", "--dry-run")
    assert (found["kind"], found["written"]) == ("line", False)
    assert found["edits"][0] == {"path": "content/story.yaml", "line": 11, "column": 9, "old": "hello", "new": "hi"}
    assert "story.yaml:1, content/story.yaml:11, content/story.yaml:13" in found["notes"][0]
    assert desk.read("content/story.yaml") == STORY


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("world.gate", "world.gate_two", "already in use"),
        ("ada", "bo", "already in use"),
        ("ada", "ada-lind", "already in use"),
        ("npc:bo", "npc:ada", "already in use"),
        ("bo", "hello", "name of a line"),
        ("bo", "pilot", "name of a role"),
        ("bo", "player", "reserves"),
        ("hello", "hello", "already called"),
        ("hello", "two words", "cannot be the name"),
        ("hello", "", "cannot be the name"),
        ("world.gate", "world.Gate-Shut", "`world.gate_shut`"),
        ("world.gate", "wrld.door", "Did you mean `world`"),
        ("world.gate", "progress.door", "game's own use"),
        ("helo", "hi", "Did you mean `hello`"),
    ],
)
def test_bad_names_are_refused(desk, old, new, why):
    desk.write("content/story.yaml", STORY)
    assert why in refused(desk, old, new)


def test_a_shared_name_needs_a_kind(desk):
    desk.story(npcs=[npc("ada")], lines=[line("ada", npc="ada")])
    assert "--kind" in refused(desk, "ada", "eve")
    assert len(desk.json("rename", "ada", "eve", "--kind", "line")["edits"]) == 1


def test_an_id_given_twice_is_refused(desk):
    desk.story(lines=[line("a"), line("a")])
    assert "given twice" in refused(desk, "a", "b")


def test_a_malformed_id_can_be_mended(desk):
    desk.story(
        facts=[{"id": "world.Gate", "description": "Shut."}], lines=[line("a", prerequisites=needs(Gate="suspects"))]
    )
    assert desk.sr("rename", "world.Gate", "world.gate").code == 0
    assert desk.sr("lint").code == 0


@pytest.mark.parametrize(
    "other",
    [
        "<<<<<<< HEAD\nfacts: [{id: world.b, description: B., contradicts: world.gate}]\n>>>>>>> theirs\n",
        "events:\n  - id: e\n    prerequisits: {facts: {fact_id: world.gate}}\n",
        "held: &p {facts: {fact_id: world.gate}}\nevents:\n  - id: e\n    prerequisits: *p\n",
        "facts:\n  - {id: world.door, description: [\n",
        "events: [{id: e, grants: {fact_id: world.gate}}]\n".encode("utf-16") + b"\x00\xd8!",
        "events: [{id: e, grants: {fact_id: world.gate}}]\n".encode("utf-32"),
        b"# caf\xe9\nevents: [{id: e, grants: {fact_id: world.gate}}]\n",
    ],
)
def test_what_cannot_be_read_may_hide_a_use(desk, other):
    desk.write("content/story.yaml", STORY)
    desk.write("content/other.yaml", other)
    assert "content/other.yaml" in refused(desk, "world.gate", "world.door")


def test_a_fault_that_hides_no_use_is_no_obstacle(desk):
    desk.write("content/story.yaml", STORY)
    desk.write("content/other.yaml", "events:\n  - {id: e, source: guess, grants: {fact_id: world.gate}}\n  - {id: [\n")
    assert desk.sr("rename", "world.gate", "world.door").code == 0
    assert "fact_id: world.door" in desk.read("content/other.yaml")


def test_a_name_that_is_also_prose_through_an_alias_is_refused(desk):
    desk.write("content/a.yaml", "- {id: &n hello, text: *n, role: pilot, access: public, situation: routine}")
    assert "something else" in refused(desk, "hello", "hi")
    with pytest.raises(SrError, match="something else"):
        rename_edits(load_project(read_folder(desk.root)), "hello", "hi")


def test_an_editor_gets_the_edits():
    project = load_project({"content/a.yaml": b"facts: [{id: world.a, description: world.a}]"})
    assert rename_edits(project, "world.a", "world.b", "fact") == {"content/a.yaml": [Edit(13, 20, "world.b")]}


def flagged(desk, catalog):
    gates = [{"entity": "ada", "key": key, "value": "alibi"} for key in ("contradiction_flagged", "behavior_flags")]
    desk.story(
        facts=catalog,
        npcs=[npc("ada")],
        attributes=[{"key": "contradiction_flagged", "values": ["other", "alibi"]}],
        lines=[
            line("told", grants=grants(alibi="knows_of")),
            line("after", prerequisites={"entity_attributes": gates}),
        ],
    )


@pytest.mark.parametrize(("contradicts", "value"), [(["world.alibi"], "cover"), ([], "alibi")])
def test_the_flag_of_a_caught_lie_follows_its_fact(desk, contradicts, value):
    flagged(desk, [*facts("alibi"), *facts("truth", contradicts=contradicts)])
    assert desk.sr("rename", "world.alibi", "world.cover").code == 0
    project = load_project(read_folder(desk.root))
    assert [gate.value for gate in project.line("after").gates] == [value, "alibi"]
    assert project.attributes["contradiction_flagged"].values == ("other", value)


@pytest.mark.parametrize("rival", ["social.alibi", "social.cover"])
def test_a_flag_that_two_facts_would_share_is_refused(desk, rival):
    flagged(desk, [*facts("alibi"), {"id": rival, "description": "Too.", "contradicts": "world.alibi"}])
    assert rival in refused(desk, "world.alibi", "world.cover")


class TestDayOne:
    @pytest.fixture(autouse=True)
    def story(self, desk):
        gates = [{"target": name, "state": "known"} for name in ("npc:ada-lind", "ada", "npc:bo-renn", "bo")]
        known = {"fact_id": "contraband.ring_exists"}
        desk.story(lines=[line("ada_hello", prerequisites={"relationship": gates, "facts": known})])

    def test_a_first_name_stays_while_it_opens_the_id(self, desk):
        edits = desk.json("rename", "npc:ada-lind", "npc:ada-roe")["edits"]
        assert [each["new"] for each in edits] == ['"npc:ada-roe"']

    def test_otherwise_it_follows(self, desk):
        edits = desk.json("rename", "bo", "cy-renn")["edits"]
        assert [each["new"] for each in edits] == ['"npc:cy-renn"', '"cy-renn"']

    @pytest.mark.parametrize(
        ("old", "new"), [("ada", "eve"), ("ada_hello", "hello"), ("contraband.ring_exists", "contraband.ring")]
    )
    def test_what_is_only_assumed_must_be_adopted_first(self, desk, old, new):
        assert "sr init --adopt" in refused(desk, old, new)
        assert desk.sr("init", "--adopt").code == 0
        assert desk.sr("rename", old, new).code == 0

    def test_a_bundled_character_does_not_lose_a_starting_fact(self, desk):
        desk.write("fact-catalog/a.yaml", "facts: [{id: contraband.ring_exists, description: A ring.}]")
        assert "smuggler" in refused(desk, "contraband.ring_exists", "contraband.ring")


def test_a_failure_partway_leaves_every_file_as_it_was(sample, monkeypatch):
    replace, done = Path.replace, []

    def flaky(source, target):
        done.append(target)
        if len(done) == 4:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", flaky)
    assert "No space left" in refused(sample, "kael", "kale")
    assert not list(sample.root.rglob(".*"))


def test_a_topic_that_is_the_npcs_old_name_is_pointed_out(desk):
    lines = [{"id": "a", "text": "Hi.", "npc": "ada", "access": "public", "situation": "routine", "topic": "ada"}]
    desk.story(npcs=[{"id": "npc:ada-li", "name": "Ada", "role": "pilot", "aliases": ["ada"]}], lines=lines)
    assert "`topic: ada`" in desk.sr("rename", "ada", "ida").err

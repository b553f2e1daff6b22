import json
from pathlib import Path

import pytest
import yaml_rs
from helpers.features import USES, game_without, story_using
from helpers.project import HERO, READS_ALL, facts, line, npc
from helpers.rust import rust  # noqa: F401

TEXTS = ["No", "010", "22:30", "~", "nan", "a\nb\n", " a\tb\r", "\x00\x1b\x7f\x85", "a\u2028b\ufeff", '"\\ #: é🙂']


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def built(desk, name="content/story.yaml"):
    return yaml_rs.loads(desk.read(f"out/{name}"))


@pytest.fixture
def small(desk):
    desk.story(facts=facts("tip", external=True), npcs=[npc("ada")], characters=HERO, lines=[line("chat")])
    desk.write("content/deep/more.yaml", [line("more")])
    return desk


def test_conveniences_are_written_out_and_notes_are_left_behind(small):
    own = {"id": "x", "text": "Hi.", "access": "peer", "situation": "routine", "notes": "Shy."}
    gates = {"facts": {"fact_id": "world.tip"}, "relationship": [{"target": "ada", "state": "known"}]}
    more = {"prerequisites": gates, "grants": {"fact_id": "world.tip"}}
    small.write("content/x.yaml", {"npc": "ada", "location": "dock", "lines": [own | more]})
    small.write("sr.yaml", READS_ALL)
    assert small.sr("build", "-o", "out").code == 0
    full = {
        "relationship": {"target": "npc:ada", "state": "known"},
        "facts": [{"fact_id": "world.tip", "min_confidence": "suspects"}],
    }
    assert built(small, "content/x.yaml") == [
        line("x", text="Hi.", npc="npc:ada", location="dock", access=["peer"], trust="surface", prerequisites=full)
    ]
    assert built(small, "fact-catalog/story.yaml") == {"facts": facts("tip")}
    given = json.loads(small.read("out/world.json"))["lines"]
    assert given == {"x": {"grants": [{"fact_id": "world.tip", "confidence": "knows_of"}], "effects": {}}}


def test_serde_yaml_reads_every_text_back(small, rust):  # noqa: F811
    small.write("content/x.yaml", json.dumps([line(f"x{n}", text=text) for n, text in enumerate(TEXTS[:-1])]))
    small.write("content/y.yaml", [line("010", text=TEXTS[-1])])
    assert small.sr("build", "-o", "out").code == 0
    read = rust.read("out/content/x.yaml", "out/content/y.yaml")
    assert [each["text"] for file in read for each in file["lines"]] == TEXTS


@pytest.mark.parametrize("feature", USES)
def test_an_unread_feature_is_refused_omitted_or_stripped(desk, feature):
    desk.story(**story_using(feature))
    desk.write("sr.yaml", game_without(feature))
    refused = desk.sr("build", "-o", "out")
    assert (refused.code, feature in refused.out, (desk.root / "out").exists()) == (1, True, False)
    (use,) = desk.json("build", "-o", "out", "--unread", "omit", "--cases")["unread"]
    assert (use["id"], use["action"], feature in use["features"]) == ("x", "omitted", True)
    assert [each["id"] for each in built(desk)] == ["chat"]
    assert '"x"' not in desk.read("out/cases.jsonl")
    (use,) = desk.json("build", "-o", "out", "--unread", "strip")["unread"]
    never_plays = feature in ("any_role", "added_triggers")
    assert (use["action"], len(built(desk))) == (("omitted", 1) if never_plays else ("stripped", 2))


def test_extra_keys_keep_their_values(small):
    small.write("sr.yaml", READS_ALL + "extra_keys: [vo]\n")
    small.write(
        "content/x.yaml",
        """
        vo: whole
        lines:
          - {id: x, text: A., role: pilot, access: public, situation: routine, vo: &v {a: [[1.10, "2"]], b: }}
          - id: y
            text: B.
            character: hero
            trigger: time_idle
            vo: {<<: *v, c: two words}
            prerequisites: {vo: true, facts: {fact_id: world.tip, vo: 7}}
        """,
    )
    assert "vo beside `lines:`" in small.sr("build", "-o", "out").err
    x, y = built(small, "content/x.yaml")
    assert x["vo"] == {"a": [[1.1, "2"]], "b": None}
    assert y["vo"] == x["vo"] | {"c": "two words"}
    assert y["prerequisites"] == {
        "vo": True,
        "facts": [{"fact_id": "world.tip", "min_confidence": "suspects", "vo": 7}],
    }


@pytest.mark.parametrize("level", ["error", "info", '"off"'])
@pytest.mark.parametrize(
    ("rule", "bad"),
    [
        ("schema", line("x", access=["pubic"])),
        ("unknown-key", line("x", prerequisits={})),
        ("duplicate-id", line("chat")),
    ],
)
def test_no_setting_lets_a_line_or_a_gate_vanish(small, rule, bad, level):
    small.write("sr.yaml", f"rules: {{{rule}: {level}}}\n")
    small.write("content/x.yaml", [bad])
    result = small.sr("build", "-o", "out")
    assert (result.code, f"error[{rule}]" in result.out, (small.root / "out").exists()) == (1, True, False)


@pytest.mark.parametrize("folder", [".", "content", "content/out", "fact-catalog/out", "link", "linked"])
def test_it_never_writes_into_the_source(small, folder):
    (small.root / "link").symlink_to("content")
    (small.root / "linked").mkdir()
    (small.root / "linked/content").symlink_to("../content")
    before = snapshot(small.root)
    assert small.sr("build", "-o", folder).code == 2
    assert snapshot(small.root) == before


def test_it_removes_only_its_own_files_and_check_writes_nothing(small):
    mine = small.write("out/content/mine.yaml", "mine")
    assert [small.sr("build", "-o", "out", *flags).code for flags in (["--check"], ["--cases"], ["--check"])] == [
        1,
        0,
        0,
    ]
    (small.root / "content/deep/more.yaml").unlink()
    before = snapshot(small.root)
    assert small.json("build", "-o", "out", "--check")["removed"] == ["content/deep/more.yaml"]
    assert snapshot(small.root) == before
    small.write("out/world.json", "edited")
    assert small.sr("build", "-o", "out").code == 0
    assert not (small.root / "out/content/deep").exists()
    assert (mine.read_text(), small.read("out/world.json.edited")) == ("mine", "edited")
    small.write("content/mine.yaml", [line("new")])
    assert (small.sr("build", "-o", "out").code, mine.read_text()) == (2, "mine")


def test_a_failed_write_leaves_the_old_build_whole(small, monkeypatch):
    small.sr("build", "-o", "out")
    before, replace = snapshot(small.root / "out"), Path.replace
    (small.root / "content/deep/more.yaml").rename(small.root / "content/moved.yaml")

    def fail_at_the_manifest(path, target):
        if target.name == ".sr-build.json":
            raise OSError("The disk is full")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", fail_at_the_manifest)
    assert small.sr("build", "-o", "out").code == 2
    assert snapshot(small.root / "out") == before

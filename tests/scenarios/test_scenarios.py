import shutil
from xml.etree import ElementTree

import pytest
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc, thought

GOOD = "scenario: good\nsteps:\n  - talk: ada\n  - expect: {line: hello}\n"
STUCK = "scenario: stuck\nsteps:\n  - talk: ada\n  - ask: ada\n    say: gated\n  - talk: ada\n"
WRONG = """\
scenario: wrong
steps:
  - expect:
      mood: {ada: content}
      relationship: {ada: friendly}
  - talk: ada
  - expect: {silence: true}
"""


@pytest.fixture
def story(desk):
    desk.story(
        npcs=[npc("ada", secrets="world.a"), npc("bo", role="cook")],
        characters=[*HERO, {"id": "other"}],
        facts=[*facts("a", "c"), *facts("b", contradicts="world.c")],
        triangles=[{"id": "t", "members": ["ada", "bo"]}],
        lines=[
            line("hello", text="[pause] <b>Hi</b> \x1b[31m& 日本語", grants=grants(b="suspects")),
            line("gated", prerequisites=needs(a="knows_of")),
            line("hi", situation="greeting"),
            line("mine", speaker="player"),
            line("sorry", situation="confrontation", outcome="deflect"),
            thought("idle", prerequisites=needs(b="suspects")),
        ],
    )
    return desk


def failures(desk, *steps, **more):
    desk.write("content/scenarios/x.yaml", {"scenario": "x", "steps": list(steps), **more})
    (run,) = desk.json("play", "x")["scenarios"]
    assert run["passed"] == (not run["failures"])
    return [each["message"] for each in run["failures"]]


def test_every_sample_scenario_passes(desk):
    runs = desk.json("play", REPOSITORY / "content")["scenarios"]
    assert {run["name"] for run in runs if run["passed"]} == {
        path.stem for path in (REPOSITORY / "content/scenarios").iterdir()
    }


def test_a_transcript_reads_as_a_script_with_the_mechanics_in_the_margin(sample):
    result = sample.sr("play", "sera-lie")
    rows = iter(result.out.splitlines())
    for opening in (
        "  The detective asks Sera Venn about kael.",
        "    SERA VENN  Davan?",
        "      │  the detective learns investigation.kael_dock_alibi at knows_of, told by Sera Venn",
        "  Sera Venn turns amber.",
        "    DETECTIVE (thinks, urgent chime)  Bell to bell.",
        "  The detective confronts Sera Venn, who confesses.",
        "  Sera Venn turns green.",
        "Played 1 scenario: 1 passed.",
    ):
        assert any(row.startswith(opening) for row in rows), opening
    assert result.code == 0


def test_writers_text_stays_text(story):
    story.write("good.yaml", GOOD)
    assert "ADA  [pause] <b>Hi</b> \\x1b[31m& 日本語" in story.sr("play", "good.yaml", "--junit", "r.xml").out
    assert "<b>Hi</b> \\x1b[31m& 日本語" in ElementTree.parse("r.xml").find(".//system-out").text
    said = story.json("play", "good.yaml")["scenarios"][0]["transcript"][1]
    assert (said["step"], said["kind"], said["who"], said["line_id"]) == (1, "said", "npc:ada", "hello")
    assert said["text"] == "[pause] <b>Hi</b> \x1b[31m& 日本語"


def test_a_failed_step_ends_a_scenario_and_a_failed_expect_does_not(story):
    for name, text in (("good", GOOD), ("stuck", STUCK), ("wrong", WRONG)):
        story.write(f"content/scenarios/{name}.yaml", text)
    result = story.sr("play", "content/scenarios", "--quiet", "--junit", "out/report.xml")
    assert result.code == 1
    assert [row for row in result.out.splitlines() if not row.startswith("  help")] == [
        "content/scenarios/stuck.yaml:4:5: failed: `gated` cannot play here: it needs world.a at knows_of; "
        "it is not known.",
        "content/scenarios/wrong.yaml:5:27: failed: Expected Ada's relationship to be friendly, but found unknown.",
        "content/scenarios/wrong.yaml:7:23: failed: Expected silence, but got hello.",
        "Played 3 scenarios: 1 passed, 2 failed (stuck, wrong).",
    ]
    assert "1 step not played" in story.sr("play", "stuck").out
    suite = ElementTree.parse("out/report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [(case.get("name"), case.get("line"), len(case.findall("failure"))) for case in suite] == [
        ("good", None, 0),
        ("stuck", "4", 1),
        ("wrong", "5", 1),
    ]


@pytest.mark.parametrize("folder", ["content/scenarios", "playthroughs"])
@pytest.mark.parametrize(
    ("text", "row", "words"),
    [
        ("scenario: bad\nsteps:\n  - talk: [ada\n", None, ""),
        ("scenario: bad\nsteps:\n  - tlak: ada\n", 3, "tlak"),
        ("scenario: bad\ncharcter: other\nsteps:\n  - talk: ada\n", 2, "charcter"),
        ("scenario: bad\nsteps:\n", 1, "no `steps`"),
        ("scenario: bad\nsteps:\n  - talk: adda\n", 3, "no NPC `adda`"),
        ("scenario: bad\ncharacter: hreo\nsteps:\n  - talk: ada\n", 2, "no character `hreo`"),
        ("scenario: bad\nsteps:\n  - trigger: time_idel\n", 3, "time_idel"),
        ("scenario: bad\nsteps:\n  - set: {mood: {ada: wram}}\n", 3, "wram"),
        ("scenario: bad\nsteps:\n  - set: {attributes: {ada: {behaviour_flags: x}}}\n", 3, "behaviour_flags"),
        ("scenario: bad\nsteps:\n  - set: {situations: social}\n", 3, "cannot add `social`"),
        ("scenaro: bad\nstep:\n  - talk: ada\n", 1, ""),
        (b"scenario: bad\ndescription: caf\xe9\nsteps:\n  - talk: ada\n", 2, ""),
    ],
)
def test_a_broken_scenario_fails_with_its_place_and_stops_no_other(story, folder, text, row, words):
    story.write(f"{folder}/bad.yaml", text)
    story.write(f"{folder}/good.yaml", GOOD)
    bad, good = story.json("play", folder)["scenarios"]
    assert (bad["name"], bad["passed"], good["passed"]) == ("bad", False, True)
    first = bad["failures"][0]
    assert (first["path"], first["line"]) == (f"{folder}/bad.yaml", row or first["line"])
    assert words in first["message"]
    assert story.sr("play", "bad" if folder.startswith("content") else f"{folder}/bad.yaml").code == 1


def test_each_document_in_a_file_is_played_and_none_is_dropped_unseen(story):
    story.write("two.yaml", GOOD + "---\nscenario: bad\n")
    assert [run["passed"] for run in story.json("play", "two.yaml")["scenarios"]] == [True, False]
    story.write("two.yaml", GOOD + "---\nscenario: bad\nsteps:\n  - wait: soon\n")
    assert "two.yaml:8:11: failed" in story.sr("play", "two.yaml").out
    story.write("two.yaml", GOOD + "---\n" + STUCK)
    assert [run["passed"] for run in story.json("play", "two.yaml")["scenarios"]] == [True, False]


def test_a_folder_passes_over_what_is_no_scenario(story):
    story.write("content/scenarios/good.yaml", GOOD)
    story.write("content/scenarios/.#good.yaml", "{")
    story.write("content/drafts/old.yaml", STUCK)
    story.write("content/broken.yaml", "lines:\n  - id: [")
    story.write("mkdocs.yml", "site_name: x\n")
    story.write("sr.yaml", "exclude: [drafts]\n")
    assert [run["name"] for run in story.json("play", ".", "good")["scenarios"]] == ["good"]
    assert [run["name"] for run in story.json("play", "content/drafts")["scenarios"]] == ["stuck"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["content"], "nothing was played"),
        (["content/story.yaml"], "nothing was played"),
        (["empty.yaml"], "nothing was played"),
        (["missing.yaml"], "no file, folder or scenario"),
        (["--junit", "r.xml"], "none was given"),
        (["--junit", "good.yaml", "good.yaml"], "left alone"),
        (["good.yaml", "--record", "r.yaml"], "at the prompt"),
    ],
)
def test_it_is_exit_2_when_nothing_can_be_played(story, arguments, words):
    story.write("empty.yaml", "")
    story.write("good.yaml", GOOD)
    result = story.sr("play", *arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_scenario_outside_any_project_plays_on_this_one(story, tmp_path_factory, monkeypatch):
    away = tmp_path_factory.mktemp("away")
    (away / "stuck.yaml").write_text(STUCK)
    assert f"../{away.name}/stuck.yaml:4:5" in story.sr("play", away).out
    monkeypatch.chdir(away)
    assert "\nstuck.yaml:4:5" in story.sr("play", "stuck.yaml", "--project", story.root).out
    (away / "mine.yaml").write_text("scenario: mine\nsteps:\n  - talk: kael\n")
    result = story.sr("play", "mine.yaml", "sera-lie")
    assert (result.code, "bundled sample" in result.err) == (0, True)
    shutil.copytree(story.root / "content", away / "content")
    assert "different projects" in story.sr("play", away / "mine.yaml", story.root / "content").err


@pytest.mark.parametrize("path", ["content/x.yaml", "elsewhere/x.yaml"])
def test_with_no_registry_the_npcs_that_it_names_are_inferred(desk, path):
    desk.write("content/dock.yaml", [line("d_001", tags=["zora"])])
    steps = [{"talk": "zora", "say": "d_001"}, {"observe": "mute"}, {"talk": "pilot"}]
    desk.write(path, {"scenario": "x", "steps": [*steps, {"expect": {"confidence": {"mute": "direct"}}}]})
    assert desk.sr("play", path).code == 0
    assert desk.json("simulate", "--npc", "zora", "--after", path)["state"]["count"] == 1


def test_flags_override_the_scenarios_engine_and_seed_but_not_its_character(story):
    assert failures(story, {"talk": "ada", "say": "hi"}, engine="intended", seed=4, character="hero") == []
    (run,) = story.json("play", "x", "--engine", "current", "--seed", 9)["scenarios"]
    assert (run["passed"], run["engine"], run["seed"]) == (False, "current", 9)
    assert story.sr("play", "x", "--character", "other").code == 2


SETUP = [
    {"learn": {"fact_id": "world.c"}},
    {"tell": {"from": "player", "to": "bo", "fact_id": "world.c"}},
    {"pressure": {"triangle": "t", "cause": "observed"}},
    {"set": {"attributes": {"bo": {"behavior_flags": ["late", "tired"]}}}},
    {"talk": "ada"},
    {"set": {"phase": "night"}},
]


@pytest.mark.parametrize(
    ("key", "right", "wrong", "found"),
    [
        ("line", "hello", "gated", "but hello played"),
        ("silence", False, True, "got hello"),
        ("knows", {"world.b": "suspects", "world.a": "none"}, {"world.c": "suspects"}, "found knows_of"),
        ("knows", {"world.a": "none"}, {"world.aa": "none"}, "no fact `world.aa`"),
        ("relationship", {"ada": "person_of_interest"}, {"bo": "known"}, "found unknown"),
        ("contradicted", ["world.b"], ["world.a"], "flagged: world.b and world.c"),
        ("can_confront", {"ada": True, "bo": False}, {"ada": False}, "caught them lying"),
        ("can_confront", {"bo": False}, {"bo": True}, "catch them in a lie"),
        ("npc_knows", {"bo": {"world.c": "knows_of"}}, {"ada": {"world.c": "suspects"}}, "found none"),
        ("knows_that", {"bo": ["world.c"]}, {"ada": "world.c"}, "found nothing"),
        ("pressure", {"t": 10}, {"t": 0}, "found 10"),
        ("mood", {"ada": "content"}, {"ada": "warm"}, "found content"),
        ("history", {"ada": "acquainted"}, {"bo": "acquainted"}, "found first_meeting"),
        ("confidence", {"ada": "suspects"}, {"ada": "none"}, "found suspects"),
        ("attributes", {"bo": {"behavior_flags": "late"}}, {"bo": {"behavior_flags": "x"}}, "found late and tired"),
        ("can_say", {"ada": {"gated": False, "hi": False}}, {"ada": {"gated": True}}, "needs world.a"),
        ("can_say", {"ada": {"mine": True, "sorry": True}}, {"ada": {"hello": False}}, "nothing stops it"),
        ("can_say", {"ada": {"hello": True}}, {"bo": {"hello": False}}, "not among Bo's lines"),
        ("can_say", {"ada": {"hello": True}}, {"ada": {"idle": False}}, "can_think"),
        ("can_think", {"idle": True}, {"idle": False}, "nothing stops it"),
        ("can_think", {"idle": True}, {"hello": False}, "can_say"),
    ],
)
def test_each_expect_key_passes_and_fails(story, key, right, wrong, found):
    (message,) = failures(story, *SETUP, {"expect": {key: right}}, {"expect": {key: wrong}})
    assert found in message


def test_each_set_key(desk):
    gates = {"knows_that": {"npc": "ada", "fact_id": "world.a"}}
    lines = [line("night", situation="night_shift", location="bar"), line("alone", situation="alone")]
    desk.story(npcs=[npc("ada")], characters=HERO, facts=facts("a"), lines=[*lines, line("aware", prerequisites=gates)])
    same = {
        "relationship": {"ada": "hostile"},
        "mood": {"ada": "warm"},
        "confidence": {"ada": "knows_details"},
        "npc_knows": {"ada": {"world.a": "direct"}},
        "attributes": {"ada": {"behavior_flags": ["x"]}},
    }
    assert (
        failures(
            desk,
            {"set": {"phase": "night", "location": "bar", "situations": ["alone"], "knows_that": {"ada": "world.a"}}},
            {"expect": {"can_say": {"ada": {"night": True, "alone": True, "aware": True}}}},
            {"set": {"location": "nowhere", "situations": [], "knows_that": {"ada": []}}},
            {"expect": {"can_say": {"ada": {"night": False, "alone": False, "aware": False}}}},
            {"set": same | {"count": {"ada": 3}}},
            {"expect": same | {"history": {"ada": "established"}}},
        )
        == []
    )


def test_simulate_after_starts_where_a_scenario_ends(sample):
    state = sample.json("simulate", "--npc", "voss", "--after", "confronting-voss")["state"]
    assert (state["character"], state["relationship"], state["count"]) == ("detective", "hostile", 3)
    assert sample.json("simulate", "--npc", "kael", "--after", "five-histories")["engine"] == "intended"
    assert sample.sr("simulate", "--npc", "voss", "--after", "content/scenarios").code == 2


def test_simulate_after_stops_at_a_failed_step_but_not_at_a_failed_expect(story):
    story.write("stuck.yaml", STUCK)
    story.write("wrong.yaml", WRONG)
    story.write("bad.yaml", "scenario: bad\nsteps:\n  - tlak: ada\n")
    for name, code, place in (("stuck", 2, "stuck.yaml:4"), ("bad", 2, "bad.yaml:3"), ("wrong", 0, "wrong.yaml:5")):
        result = story.sr("simulate", "--npc", "ada", "--after", f"{name}.yaml")
        assert (result.code, place in result.err) == (code, True)


def test_simulate_confront_gives_the_reply_and_says_if_there_are_no_grounds(story):
    story.write("grounds.yaml", {"scenario": "g", "steps": [{"learn": {"fact_id": "world.a", "confidence": "direct"}}]})
    for more, warned in (([], True), (["--after", "grounds.yaml"], False)):
        answer = story.json("simulate", "--npc", "ada", "--confront", *more)
        assert [each["id"] for each in answer["candidates"]] == ["sorry"]
        assert (answer["state"]["outcome"], any("no grounds" in note for note in answer["notes"])) == (
            "deflect",
            warned,
        )

"""The story checks, through `sr prove`, `sr build` and the API."""

import json
from xml.etree import ElementTree

import pytest
from helpers.project import HERO, line, npc

from settled_reach_cli import api


def ferry(desk, ending=True, sound=False, lines=(), events=(), **more):
    """Unless it is `sound`, to spend the fare first loses the ferry."""
    spend = {"id": "spend", **({"prerequisites": {"played": ["buy"]}} if sound else {})}
    buy = {"id": "buy", "prerequisites": {"unless": {"played": ["spend"]}}}
    board = {"id": "board", "ending": ending, "prerequisites": {"played": ["buy"]}}
    story = {"npcs": [npc("ada")], "characters": HERO, "lines": [line("chat"), *lines]}
    desk.story(**story | more, events=[buy, board, spend, *events])


def test_a_sound_story_with_no_promises_passes(desk):
    ferry(desk, sound=True)
    result = desk.sr("prove", "--fail-on", "warning")
    assert result.code == 0
    assert "Story checks: nothing found." in result.out
    assert "not looked for" not in result.out


def test_a_dead_end_fails_once_for_all_characters_and_its_witness_plays(desk):
    ferry(desk, characters=[*HERO, {"id": "rival"}])
    result = desk.sr("prove", "--witness", "found", "--junit", "out.xml")
    assert result.code == 1
    assert result.out.startswith("error[dead-end]: spend, for the hero and rival")
    assert result.out.count("[dead-end]") == 1
    assert desk.sr("play", "found/dead-end-spend-rival.yaml").code == 0
    assert ElementTree.fromstring(desk.read("out.xml").encode()).get("failures") == "2"
    assert [each["character"] for each in desk.json("prove", "--character", "rival")["checks"]] == ["rival"]


def test_a_warning_fails_only_when_asked_to_and_no_endings_is_said(desk):
    ferry(desk, ending=False)
    result = desk.sr("prove")
    assert (result.code, desk.sr("prove", "--fail-on", "warning").code) == (0, 1)
    assert "`ending: true`" in result.out
    (found,) = desk.json("prove")["checks"]
    assert (found["rule"], found["severity"], found["id"], found["lost"]) == (
        "lost-line",
        "warning",
        "spend",
        ["board"],
    )
    assert desk.sr("build", "-o", "out").code == 0


def test_an_id_shows_a_findings_playthrough_and_a_promises_runs_no_check(desk):
    ferry(desk, promises=[{"id": "in_order", "never": "board", "before": {"played": ["buy"]}}])
    for name in ("spend", "dead-end"):
        result = desk.sr("prove", name)
        assert result.code == 1
        assert "As the hero" in result.out
        assert "in_order" not in result.out
    assert [desk.sr("prove", name).code for name in ("in_order", "chat", "spned")] == [0, 0, 2]


def test_sarif_and_github_carry_findings_and_broken_promises(desk):
    ferry(desk, promises=[{"id": "no_way", "never": "board", "after": {"played": ["buy"]}}])
    results = json.loads(desk.sr("prove", "--format", "sarif").out)["runs"][0]["results"]
    assert {(each["ruleId"], each["level"]) for each in results} == {("dead-end", "error"), ("promise", "error")}
    assert "title=dead-end" in desk.sr("prove", "--format", "github").out


def test_a_character_with_no_ending_is_named(desk):
    last = {"id": "leave", "ending": True, "characters": ["hero"]}
    ferry(desk, ending=False, sound=True, events=[last], characters=[*HERO, {"id": "rival"}])
    result = desk.sr("prove")
    assert result.code == 0
    assert "The rival can reach no ending" in result.out


def test_many_findings_are_folded(desk):
    names = [f"npc{letter}" for letter in "abcdefghijkl"]
    desk.story(characters=HERO, npcs=[npc(x) for x in names], lines=[line(f"{x}_hi", npc=x, once=True) for x in names])
    out = desk.sr("prove").out
    assert "And 8 more of runs-dry" in out
    assert "12 warnings" in out
    assert desk.sr("prove", "runs-dry").out.count("warning[runs-dry]") == 12


def test_with_errors_nothing_is_clear(desk):
    ferry(desk, sound=True, lines=[line("odd", access=["nobody"])])
    result = desk.sr("prove", "--allow-undecided")
    assert result.code == 1
    assert "Story checks: not run" in result.out
    assert desk.json("prove")["checks_run"] == []
    with pytest.raises(api.SrError, match="has errors"):
        api.load(".").check()


def test_an_undecided_check_fails_only_where_its_finding_would(desk, monkeypatch):
    from settled_reach_cli.solver.questions import Solver
    from settled_reach_cli.solver.witness import Answer, Doubt

    ferry(desk, sound=True)
    monkeypatch.setattr(Solver, "lose", lambda *args, **keys: Answer(doubt=Doubt.UNSURE))
    result = desk.sr("prove")
    assert (result.code, desk.sr("prove", "--allow-undecided").code) == (1, 0)
    assert "Undecided: error[dead-end]" in result.out
    desk.write("sr.yaml", "game: {reads: all}\nrules: {dead-end: warning}")
    assert (desk.sr("prove").code, desk.sr("prove", "--fail-on", "warning").code) == (0, 1)


def test_a_dead_end_stops_a_build_but_not_a_draft_and_the_game_gets_no_ending(desk):
    ferry(desk)
    refused = desk.json("build", "-o", "out")
    assert (refused["status"], [each["rule"] for each in refused["checks"]]) == ("unfinished", ["dead-end"])
    assert "error[dead-end]" in desk.sr("build", "-o", "out").out
    assert desk.sr("build", "-o", "out", "--draft").code == 0
    assert '"ending"' not in desk.read("out/world.json")


def test_an_ending_is_no_feature_that_the_game_must_read(desk):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("chat")])
    desk.write("sr.yaml", "game: {reads: []}")
    before = [each["rule"] for each in desk.json("lint")["findings"]], desk.json("build", "-o", "out")["status"]
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("chat", ending=True)])
    desk.write("sr.yaml", "game: {reads: []}")
    assert [each["rule"] for each in desk.json("lint")["findings"]] == before[0]
    assert (before[1], desk.json("build", "-o", "out")["changed"]) == ("built", [])


def test_an_ending_that_takes_a_search_to_rule_out_is_an_error(desk):
    sides = [{"id": x, "prerequisites": {"unless": {"played": [y]}}} for x, y in (("left", "right"), ("right", "left"))]
    both = {"id": "both", "ending": True, "prerequisites": {"played": ["left", "right"]}}
    ferry(desk, sound=True, events=[*sides, both])
    errors = [(each["rule"], each["id"]) for each in desk.json("prove")["checks"] if each["severity"] == "error"]
    assert errors == [("unplayable-ending", "both")]
    assert desk.sr("prove", "--allow-undecided").code == desk.sr("build", "-o", "out").code == 1


def test_an_ending_on_a_dormant_greeting_is_an_error_in_lint(desk):
    ferry(desk, sound=True, lines=[line("bye", situation=["greeting"], ending=True)])
    assert [each["rule"] for each in desk.json("lint")["findings"] if each["severity"] == "error"] == [
        "unplayable-ending"
    ]
    assert desk.sr("lint", "--engine", "intended").code == 0


def test_a_comment_silences_a_finding_and_lint_lets_it_be(desk):
    ferry(desk, sound=True)
    desk.write(
        "content/more.yaml",
        "events:\n  - id: ask\n    prerequisites: {unless: {played: [shrug]}}\n"
        "  - id: reward\n    prerequisites: {played: [ask]}\n  - id: shrug  # sr: ignore[lost-line]\n",
    )
    assert "nothing found (not counting 1 silenced" in desk.sr("prove").out
    assert "unused-suppression" not in desk.sr("lint").out


def test_the_api_gives_the_findings_with_steps_that_play(desk):
    ferry(desk)
    story = api.load(".")
    (found,) = story.check()
    assert (found.rule, found.id, found.lost) == ("dead-end", "spend", ("board",))
    play = story.start(found.character)
    for step in found.witness["steps"]:
        play = play.step(step)
    with pytest.raises(api.StepError):
        play.step({"event": "buy"})

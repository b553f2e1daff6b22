"""Replies, variables, time and presence, in each command that plays the engine."""

import io

import pytest
from helpers import tank_story

import settled_reach_cli as sr

CHARGING = ["talk odile", "choose where", "choose where", "choose where", "1"]


@pytest.fixture
def tank(desk):
    desk.write("content/tank.yaml", tank_story.TEXT)
    return desk


@pytest.fixture
def typed(tank, monkeypatch):
    def run(rows, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(rows)))
        return tank.sr("play", *arguments)

    return run


def odds(desk, *arguments):
    return {each["id"]: each["probability"] for each in desk.json("simulate", *arguments)["candidates"]}


def test_replies_are_drawn_after_the_options_effects_by_priority_and_weight(tank):
    assert odds(tank, "--npc", "odile", "--choose", "where") == {"shrugs": 0.75, "sighs": 0.25}
    assert odds(tank, "--choose", "where", "--variable", "asked=1") == {"shrugs": 0.75, "sighs": 0.25}
    result = tank.json("simulate", "--choose", "where", "--variable", "asked=2")
    assert [(each["id"], each["priority"]) for each in result["candidates"]] == [("tells", 6)]
    assert [each["id"] for each in result["rejected"]] == ["shrugs", "sighs"]
    assert [each["id"] for each in result["options"]] == ["charge", "where"]


def test_an_ordinary_pool_has_no_replies(tank):
    result = tank.sr("simulate", "--npc", "odile", "--all")
    assert "shrugs" not in result.out
    assert "--choose where" in result.out
    assert "at priority 7" in result.out


def test_an_npc_answers_the_option_that_sends_them_away_and_no_later_one(tank):
    assert odds(tank, "--choose", "charge") == {"goodbye": 1}
    assert odds(tank, "--choose", "where", "--played", "charge") == {}
    assert "Odile is away" in tank.sr("simulate", "--npc", "odile", "--played", "charge").out
    assert tank.json("simulate", "--npc", "odile")["away"] is None


def test_minutes_since_a_line_set_off_automatic_events_which_undo_no_flag(tank):
    assert "soaked" not in odds(tank, "--npc", "odile", "--played", "warn=19")
    assert "soaked" in odds(tank, "--npc", "odile", "--played", "warn=20")
    assert "soaked" not in odds(tank, "--npc", "odile", "--played", "warn=20", "--variable", "sluice=shut")


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("--variable", "sluce=open", "sluice"),
        ("--variable", "sluice=opn", "has no state"),
        ("--variable", "asked=4", "from 0 to 3"),
        ("--variable", "asked", "has no value"),
        ("--played", "warn=-1", "minutes"),
        ("--choose", "tells", "--choose where"),
    ],
)
def test_a_bad_flag_is_refused_with_its_cure(tank, flag, value, words):
    result = tank.sr("simulate", "--npc", "odile", flag, value)
    assert (result.code, words in result.err) == (2, True)


def test_expectations_follow_replies_variables_and_presence(tank):
    play = sr.load(tank.root).start()
    assert [each.line_id for each in play.happened] == [None, "dawn_thought"]
    play = play.step({"expect": {"line": "dawn_thought"}}).step({"talk": "odile"})
    play.step({"expect": {"can_say": {"odile": {"shrugs": True, "tells": False, "charge": False, "goodbye": False}}}})
    play = play.step({"set": {"variables": {"asked": 2}}})
    play.step({"expect": {"can_say": {"odile": {"shrugs": False, "tells": True}}, "variables": {"asked": 2}}})
    for wrong in ({"asked": 1}, {"asked": 7}, {"askd": 2}):
        with pytest.raises(sr.StepError):
            play.step({"expect": {"variables": wrong}})
    play = play.step({"choose": "where", "say": "tells"})
    assert (list(play.options), play.variable("asked")) == (["charge", "where"], 3)
    play = play.step({"choose": "charge"})
    assert [each.kind for each in play.happened] == ["chose", "said", "gone"]
    play.step({"expect": {"line": "goodbye", "can_say": {"odile": {"hello": False}}}})
    with pytest.raises(sr.StepError, match="away"):
        play.step({"expect": {"can_confront": {"odile": True}}})


def test_a_recording_pins_replies_and_thoughts_and_replays(tank, typed):
    result = typed([*CHARGING, "idle 500", "state"], "--record", "mine.yaml")
    assert result.code == 0, result.out
    for words in ("Dawn breaks.", "in reply to where", "Odile is gone", "480 more minutes pass", "sluice = open"):
        assert words in result.out
    recorded = tank.read("mine.yaml")
    assert "say: tells" in recorded
    assert "thought: [flush_thought, idle_thought]" in recorded
    (run,) = tank.json("play", "mine.yaml")["scenarios"]
    assert (run["passed"], run["transcript"][0]["step"], run["transcript"][0]["subject"]) == (True, 0, "dawn")


def test_nobody_gossips_while_away(tank, typed):
    def chance(*arguments):
        npcs = tank.json("gossip", "world.leak", "--runs", 20, *arguments)["npcs"]
        return next(each["chance"] for each in npcs if each["name"] == "Bo")

    typed(["talk odile", "wait 20"], "--record", "late.yaml")
    typed(["talk odile", "wait 19"], "--record", "nearly.yaml")
    assert chance("--after", "late.yaml") == 0
    assert chance("--after", "nearly.yaml") == chance("--minutes", 1) < chance()


@pytest.mark.parametrize("player", ["wanderer", "seeker"])
def test_players_answer_questions_and_run_out_of_time(tank, player):
    result = tank.json("playtest", "--player", player, "--runs", 8, "--jobs", 1, "--save", "runs")
    heard = {each["id"] for each in result["lines"] if each["heard"]}
    assert {"dawn_thought", "charge", "goodbye", "flush_thought"} <= heard
    assert all(each["reached"] for each in result["goals"])
    assert [each["id"] for each in result["broken_promises"]] == ["no_dawn"]
    assert tank.sr("play", "runs").code == 0

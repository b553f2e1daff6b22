"""`sr playtest`, on stories small enough to know the right figures."""

import json
import os
import re
import subprocess

import pytest
from helpers.project import HERO, SR, facts, grants, line, needs, npc, thought

FOUR = [line(name) for name in "abcd"]


def played(desk, *flags, runs=20, minutes=15):
    return desk.json("playtest", "--runs", runs, "--minutes", minutes, *flags)


def heard(result):
    return {each["id"]: each["heard"] for each in result["lines"]}


def one_npc(desk, lines, settings=None, **more):
    desk.story(**{"npcs": [npc("ada")], "characters": HERO, "facts": facts("tip", "lead"), "lines": lines, **more})
    desk.write("sr.yaml", settings or {})


def test_four_equal_lines_repeat_a_quarter_of_the_time(desk):
    one_npc(desk, FOUR)
    (ada,) = played(desk, runs=60, minutes=30)["npcs"]
    assert abs(ada["repeat_rate"] - 0.25) <= ada["repeat_rate_margin"] < 0.03
    assert (ada["npc"], ada["first_repeat"], ada["silent_rate"]) == ("npc:ada", 3, 0)
    text = desk.sr("playtest", "--runs", 60, "--minutes", 30).out
    rate, margin = map(float, re.search(r"Ada +0% ±\S+ +(\S+)% ±(\S+)", text).groups())
    assert abs(rate - 25) <= margin <= 3


@pytest.mark.parametrize("player", ["wanderer", "seeker"])
def test_under_fresh_first_they_never_do(desk, player):
    one_npc(desk, FOUR, {"engine": {"fresh_first": True}})
    (ada,) = played(desk, "--player", player)["npcs"]
    assert ada["exchanges"] > 200
    assert (ada["repeat_rate"], ada["first_repeat"]) == (0, 5)


@pytest.mark.parametrize("player", ["wanderer", "seeker"])
def test_a_seed_gives_the_same_figures_on_any_number_of_cores(sample, player):
    def output(jobs):
        flags = f"playtest --runs 6 --minutes 8 --format json --player {player} --seed 7 --jobs {jobs}".split()
        done = subprocess.run([*SR, *flags], capture_output=True, env=os.environ | {"PYTHONHASHSEED": str(jobs)})
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    alone = output(1)
    assert output(2) == alone
    other_seed = sample.json("playtest", "--runs", 6, "--minutes", 8, "--player", player, "--seed", 8)
    assert other_seed["lines"] != json.loads(alone)["lines"]


def test_silences_are_counted_and_come_first(desk):
    one_npc(desk, [line("only", npc="bo", once=True), line("chat", npc="ada")], npcs=[npc("ada"), npc("bo")])
    bo, ada = played(desk)["npcs"]
    assert bo["silent_rate"] == pytest.approx(1 - bo["runs"] / bo["exchanges"], abs=1e-4)
    assert (bo["npc"], bo["first_repeat"], bo["repeat_rate"]) == ("npc:bo", None, 0)
    assert (ada["silent_rate"], ada["first_repeat"], ada["repeat_rate"]) == (0, 2, 1)


def test_a_line_is_measured_against_the_runs_of_its_character(desk):
    one_npc(desk, [line("mine", character="hero"), line("ours")], characters=[*HERO, {"id": "rival"}])
    lines = {each["id"]: each for each in played(desk)["lines"]}
    assert [lines["mine"][key] for key in ("heard", "runs", "by_character")] == [1, 10, {"hero": 1}]
    assert lines["ours"]["runs"] == 20
    last = played(desk, "--character", "rival")["lines"][-1]
    assert (last["id"], last["heard"], last["why_not"]) == ("mine", 0, "It is only for the hero, whom no run played.")


def test_lines_that_no_player_can_bring_about_say_why(desk):
    lines = [
        line("chat", grants=grants(tip="suspects")),
        line("alarm", situation=["emergency"]),
        line("hello", situation=["greeting"]),
        line("never", prerequisites=needs(tip="knows_details")),
        thought("odd", trigger="observe_anomaly"),
        thought("idle"),
    ]
    one_npc(desk, lines)
    why = {each["id"]: each["why_not"] for each in played(desk)["lines"]}
    assert why["chat"] is why["idle"] is None
    for name, word in {"alarm": "emergency", "hello": "dormant", "never": "dead", "odd": "observe_anomaly"}.items():
        assert word in why[name]
    assert heard(played(desk, "--engine", "intended"))["hello"] == 1


@pytest.mark.parametrize(
    ("gated", "setting"),
    [
        ({"access": ["peer"]}, {"talks_to_known": 0}),
        ({"access": ["insider"]}, {"talks_to_friendly": 0}),
        ({"situation": ["bar_evening"]}, {"phase_minutes": 0}),
        ({"prerequisites": needs(lead="knows_of")}, {"game_grant_minutes": 0}),
        ({"prerequisites": {"npc_knows": [{"npc": "ada", "fact_id": "world.tip"}]}}, {"converse_minutes": 0}),
        ({"access": ["peer"]}, {"step_seconds": 3600}),
        ({"access": ["peer"]}, {"exchange_seconds": 3600, "talks_to_known": 12}),
    ],
    ids=str,
)
def test_the_world_opens_a_line_by_its_setting(desk, gated, setting):
    cast = [npc("ada"), npc("bo", gossip="high", knows={"world.tip": "knows_of"})]
    for assumed in ({}, setting):
        one_npc(desk, [line("chat"), line("gated", **gated)], {"assumed": assumed}, npcs=cast)
        result = played(desk, runs=8, minutes=45)
        assert bool(heard(result)["gated"]) == (not assumed)
        assert assumed.items() <= result["assumed"].items()


@pytest.mark.parametrize(("overhear", "expected"), [(0, "saw"), (1, "caught")])
def test_a_conversation_nearby_is_overheard_or_seen(desk, overhear, expected):
    lines = [thought("caught", trigger="overhear"), thought("saw", trigger="observe_conversation")]
    one_npc(desk, lines, {"assumed": {"overhear": overhear}}, npcs=[npc("ada"), npc("bo")])
    assert [name for name, share in heard(played(desk)).items() if share] == [expected]


def test_the_game_neither_grants_what_the_story_does_nor_mends_what_it_broke(desk):
    cools = {"relationship": {"target": "ada", "state": "unknown"}}
    lines = [
        line("snub", effects=cools),
        line("warm", access=["peer"]),
        line("source", situation=["emergency"], grants=grants(tip="knows_of")),
        line("gated", prerequisites=needs(tip="suspects")),
    ]
    one_npc(desk, lines)
    assert heard(played(desk, minutes=40)) == {"snub": 1, "warm": 0, "source": 0, "gated": 0}


def test_the_seeker_follows_a_chain_that_fades_before_the_wanderer_can(desk):
    names = [f"f{n}" for n in range(7)]
    cast = [npc(f"n{n}", locations=[f"room{n % 3}"]) for n in range(6)]
    lines = [line(f"chat{n}", topic=[f"t{n}"]) for n in range(8)]
    for n in range(6):
        gate = {"prerequisites": needs(**{names[n]: "knows_details"})} if n else {}
        lines.append(line(f"link{n}", npc=f"n{n}", grants=grants(**{names[n + 1]: "knows_details"}), **gate))
    one_npc(desk, lines, npcs=cast, facts=facts(*names))
    assert heard(played(desk, minutes=30))["link5"] == 0
    assert heard(played(desk, "--player", "seeker", minutes=30))["link5"] > 0.25  # about half do


@pytest.fixture
def promised(desk):
    lines = [
        line("lie"),
        line("truth", grants=grants(tip="knows_of")),
        line("ending", prerequisites=needs(tip="suspects")),
        line("alarm", situation=["emergency"]),
    ]
    promises = [
        {"id": "retires", "never": "lie", "after": {"played": "truth"}},
        {"id": "in_order", "never": "ending", "before": {"played": "truth"}},
        {"id": "ends", "can_always": {"played": "ending"}},
        {"id": "rings", "can_always": {"played": "alarm"}, "characters": ["rival"]},
    ]
    one_npc(desk, lines, promises=promises, characters=[*HERO, {"id": "rival"}])
    return desk


def test_goals_and_broken_promises(promised):
    result = promised.sr("playtest", "--runs", 20, "--minutes", 40, "--format", "json")
    broken, goals = result.json["broken_promises"], result.json["goals"]
    assert result.code == 1
    assert {(each["id"], each["character"], each["by"]) for each in broken} == {
        ("retires", "hero", "lie"),
        ("retires", "rival", "lie"),
    }
    assert [(each["id"], each["character"], each["reached"]) for each in goals] == [
        ("rings", "rival", 0),
        ("ends", "hero", 1),
        ("ends", "rival", 1),
    ]
    assert goals[0]["minutes"] is None
    assert 0 <= goals[1]["minutes_range"][0] <= goals[1]["minutes"] <= goals[1]["minutes_range"][1] < 40
    text = promised.sr("playtest", "--all", "--runs", 20, "--minutes", 40).out
    assert text.index("retires") < text.index("rings") < text.index("Ada") < text.index("Assumed: a step takes 10")

    promised.edit(
        "content/story.yaml", '"id": "lie",', '"id": "lie", "prerequisites": {"unless": {"played": "truth"}},'
    )
    assert promised.sr("playtest", "--runs", 20).code == 0


def test_saved_runs_replay_and_end_on_what_they_were_kept_for(promised):
    saved = played(promised, "--save", "runs", "--seed", 3)["saved"]
    assert {"runs/broken-retires-hero.yaml", "runs/reached-ends-hero.yaml", "runs/missed-rings-rival.yaml"} < set(saved)
    assert promised.sr("play", "runs").code == 0
    assert promised.read("runs/broken-retires-hero.yaml").endswith("- expect: {line: lie}\n")
    transcript = promised.sr("play", "runs/reached-ends-hero.yaml").out
    assert transcript.count("Words of ending.") == 1
    assert transcript.rpartition("Words of ")[2].startswith("ending.")


def test_saving_replaces_only_its_own_untouched_files(promised):
    played(promised, "--save", "runs")
    played(promised, "--save", "runs", "--seed", 1)
    promised.edit("runs/fullest-hero.yaml", "steps:", "# Mine.\nsteps:")
    result = promised.sr("playtest", "--runs", 4, "--save", "runs")
    assert (result.code, "fullest-hero.yaml is not an unedited" in result.err, "Goals" in result.out) == (2, True, True)
    assert "# Mine." in promised.read("runs/fullest-hero.yaml")


@pytest.mark.parametrize("player", ["wanderer", "seeker"])
def test_content_with_no_registry_or_with_faults_is_played(day_one, player):
    again = [line("ada_hello", speaker="player"), line("odd", npc="nobody", prerequisites=needs(unknown="direct"))]
    day_one.write("content/more.yaml", [*again, line("unreadable", access=["pubic"])])
    result = played(day_one, "--player", player, "--save", "runs")
    assert heard(result)["ada_hello"] > 0.5
    assert day_one.sr("play", "runs").code == 0


def test_writers_text_stays_text(desk):
    one_npc(desk, [line("a", text="[bold]Hi\x1b[2J")], npcs=[npc("ada", aliases=["../up"]) | {"name": "A\x07da"}])
    result = desk.sr("playtest", "--runs", 2, "--save", "runs")
    assert "[bold]Hi\\x1b[2J" in result.out
    assert "\x07" not in result.out
    assert sorted(each.name for each in (desk.root / "runs").iterdir()) == ["fullest-hero.yaml", "repeat--up.yaml"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--runs 0", "--runs"),
        ("--runs many", "--runs"),
        ("--minutes -5", "--minutes"),
        ("--jobs 0", "--jobs"),
        ("--seed x", "--seed"),
        ("--player sneaker", "'seeker'"),
        ("--engine old", "'intended'"),
        ("--character her", "Did you mean `hero`?"),
        ("--save sr.yaml", "sr.yaml is a file"),
        ("--save sr.yaml/runs", "sr.yaml is a file"),
    ],
)
def test_a_bad_flag_gets_a_clear_error(desk, flags, words):
    one_npc(desk, FOUR)
    result = desk.sr("playtest", *flags.split())
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_story_with_no_lines_is_no_pass(desk):
    one_npc(desk, [])
    assert desk.sr("playtest").code == 2


def test_a_bad_setting_is_a_finding(desk):
    one_npc(desk, FOUR, {"assumed": {"step_seconds": 0, "overhear": 2}})
    assert [each["path"] for each in desk.findings(rule="schema")] == ["sr.yaml"] * 2
    assert played(desk, runs=2)["assumed"]["step_seconds"] == 10


def test_an_unheard_line_is_traced_to_the_first_thing_that_no_run_did(desk):
    lines = [
        line("chat", grants=grants(lead="suspects")),
        line("confide", access=["insider"], grants=grants(tip="knows_of")),
        line("follow", prerequisites=needs(tip="knows_of", lead="suspects")),
        line("finish", prerequisites={"played": ["follow"]}),
        line("late", situation=["night_shift"], prerequisites=needs(lead="suspects")),
    ]
    one_npc(desk, lines, {"assumed": {"talks_to_known": 0, "talks_to_friendly": 0}})
    why = {each["id"]: each["why_not"] for each in played(desk, runs=4, minutes=5)["lines"]}
    assert why["chat"] is None
    assert why["finish"] == why["follow"] == why["confide"]
    assert why["finish"].startswith("It first needs Ada to be ") and "friendly" in why["finish"]
    assert "first needs the situation night_shift" in why["late"]
    assert re.search(
        r"It first needs Ada.*: \w+, \w+ and (1 more|\w+)\.", desk.sr("playtest", "--runs", 4, "--minutes", 5).out
    )


def test_a_line_that_only_lost_the_draw_is_said_to_be_passed_over(desk):
    one_npc(desk, [line(f"chat_{each}") for each in range(200)])
    assert {each["why_not"] for each in played(desk, runs=2, minutes=5)["lines"]} == {
        None,
        "It was passed over, or its conditions never held all at once.",
    }


def test_a_lone_thought_repeats_at_once(desk):
    one_npc(desk, [line("chat"), thought("muse"), thought("look", trigger="observe_npc", once=True)])
    idle, look = played(desk, runs=8)["thoughts"]
    assert (idle["trigger"], idle["first_repeat"], idle["repeat_rate"]) == ("time_idle", 2, 1)
    assert (look["trigger"], look["first_repeat"], look["thoughts"]) == ("observe_npc", None, look["runs"])
    assert re.search(r"time_idle +100% ±\S+ +2", desk.sr("playtest", "--runs", 8, "--minutes", 15).out)


def test_each_ending_has_its_share_of_runs(desk):
    def after(name, minutes):
        since = {"since": [{"played": "dawn", "at_least": minutes}]}
        return {"id": name, "automatic": True, "ending": True, "prerequisites": since}

    one_npc(desk, FOUR, events=[{"id": "dawn", "automatic": True}, after("sail", 3), after("sink", 99)])
    endings = played(desk, runs=4, minutes=5)["endings"]
    assert [(x["id"], x["reached"], x["minutes"]) for x in endings] == [("sink", 0, None), ("sail", 1, 3)]
    assert re.search(r"sail +hero +100%", desk.sr("playtest", "--runs", 4, "--minutes", 5).out)

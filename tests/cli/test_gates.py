"""A gate passes only what it has checked, and says what its answer leaves out."""

import shutil

import pytest
from helpers.production import sound
from helpers.project import HERO, facts, grants, line, needs, npc, thought

STRIPPED = "`--engine current` answers"
ASSUMED = "it is assumed that the game reads every feature"
NO_FEATURES = "game: {reads: [], loads: build}"
ENDING = {"id": "an_ending", "can_always": {"played": ["ending"]}}


def write(desk, *lines, **more):
    cast = {"facts": facts("clue", "other"), "npcs": [npc("ada")], "characters": HERO, "promises": [ENDING]}
    desk.story(**cast | more, lines=list(lines))


@pytest.fixture
def earlier(desk, tmp_path_factory):
    """Call it to keep a copy of the project as it stands."""
    return lambda: shutil.copytree(desk.root, tmp_path_factory.mktemp("earlier"), dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("unknown-key", "promises: [{id: second, never: ending, befor: {played: [ending]}}]"),
        ("yaml-syntax", "events:\n  - id: [storm\n"),
    ],
)
def test_no_gate_passes_what_was_not_understood_even_with_the_rule_off(desk, earlier, rule, text):
    write(desk, line("ending"))
    desk.write("sr.yaml", f"rules: {{{rule}: 'off', schema: 'off'}}")
    sound = earlier()
    gates = [("prove", "--allow-undecided"), ("diff", sound), ("build", "-o", "out", "--draft")]
    assert [desk.sr(*each).code for each in gates] == [0, 0, 0]
    faulty = desk.write("content/more.yaml", text)
    for result in (desk.sr(*each) for each in gates):
        assert (result.code, "content/more.yaml:" in result.out) == (1, True)
    assert {each["path"] for each in desk.json("diff", sound)["errors"]} == {"content/more.yaml"}

    broken = earlier()
    assert desk.sr("diff", broken).code == 1
    faulty.unlink()
    assert desk.sr("diff", broken).code == 0


def test_every_gate_names_the_files_that_it_skips(desk, earlier):
    write(desk, line("ending"))
    desk.write("content/scenarios/one.yaml", {"scenario": "one", "steps": [{"wait": 1}]})
    desk.write("content/music.yaml", "volume: 7")
    desk.write("takes/ending.wav", sound("ending"))
    gates = [
        ("prove",),
        ("diff", earlier()),
        ("build", "-o", "out"),
        ("voice", "takes", "--fail-on", "missing"),
        ("coverage", "--fail-under", 50),
        ("translate", "de"),
        ("play", "content/scenarios"),
    ]
    for gate in gates:
        result = desk.sr(*gate)
        assert (result.code, "content/music.yaml" in result.err) == (0, True), gate
    desk.write("sr.yaml", "exclude: [content/music.yaml]")
    assert "music" not in desk.sr("build", "-o", "out").err


@pytest.mark.parametrize("others", [[], [line("aside", grants=grants(other="knows_of"))]])
def test_a_goal_may_not_rest_on_a_fact_that_nothing_grants(desk, others):
    lines = [line("step", prerequisites=needs(clue="suspects")), line("ending", prerequisites={"played": ["step"]})]
    write(desk, *lines, *others)
    result = desk.sr("prove", "--allow-undecided", "--witness", "witnesses")
    assert (result.code, "No line or event grants world.clue." in result.out) == (1, True)
    assert desk.sr("play", "witnesses").code == 0

    write(desk, *lines, *others, facts=facts("clue", "other", external=True))
    assert desk.sr("prove").code == 0
    write(desk, *lines, *others, characters=[{"id": "hero", "knows": {"world.clue": "suspects"}}])
    assert desk.sr("prove").code == 0


def test_a_goal_with_another_way_to_it_does_not_rest_on_the_fact(desk):
    either = {"any_of": [needs(clue="suspects"), {"played": ["step"]}]}
    write(desk, line("step"), line("ending", prerequisites=either))
    (proof,) = desk.json("prove")["promises"]
    assert (proof["verdict"], proof["rests_on"]) == ("kept", [])


def test_nothing_can_be_called_fresh_without_a_lock(desk):
    write(desk, line("ending"))
    desk.write("takes/ending.wav", sound("ending"))
    result = desk.sr("voice", "takes", "--fail-on", "stale")
    assert (result.code, "There is no voice.lock" in result.err) == (2, True)
    assert desk.sr("voice", "takes", "--accept", "--fail-on", "stale").code == 0
    assert desk.sr("voice", "takes", "--fail-on", "stale").code == 0


@pytest.fixture
def behind(desk):
    """The game reads nothing, and would hear Ada's line from Bo too, and never the one for anyone."""
    own = [line(name, npc=f"npc:{name}", role=None) for name in ("ada", "cy")]
    own = [{key: value for key, value in each.items() if value} for each in own]
    cast = [npc("ada"), npc("bo"), npc("cy", role="cook")]
    write(desk, *own, line("ending", once=True), thought("idea"), npcs=cast)
    desk.write("sr.yaml", NO_FEATURES)
    return desk


def test_diff_lists_what_stripping_does_to_the_player_and_no_more(behind):
    edited = behind.json("diff", "--engine", "current..shipped")["edited"]
    assert edited == [{"id": "ada", "keys": ["npc"]}, {"id": "ending", "keys": ["once"]}]


def test_diff_lists_the_writers_edits_and_none_that_stripping_made(behind, earlier):
    before = earlier()
    behind.edit("content/story.yaml", '"once": true', '"once": false')
    behind.write("sr.yaml", "game: {reads: [npc], loads: build}")
    assert behind.json("diff", before)["edited"] == [{"id": "ending", "keys": ["once"]}]
    assert "was: true" in behind.sr("diff", before).out


@pytest.mark.parametrize(
    "command",
    [
        *(each.split() for each in ("prove", "coverage", "facts", "lines", "stats", "graph", "why ending")),
        *(each.split() for each in ("why --all", "simulate --npc bo", "playtest --runs 1")),
    ],
    ids=" ".join,
)
def test_an_answer_that_stripping_changed_says_so_once(behind, command):
    assert behind.sr(*command).err.count(STRIPPED) == 1
    assert STRIPPED not in behind.sr(*command, "--engine", "current").err
    behind.write("sr.yaml", "game: {reads: [npc, once]}")
    assert STRIPPED not in behind.sr(*command).err


def test_an_answer_that_stripping_left_alone_does_not(behind):
    for question in (("--npc", "cy"), ("--trigger", "time_idle")):
        result = behind.sr("simulate", *question)
        assert (result.code, STRIPPED in result.err) == (0, False)


def test_a_stripped_fresh_first_is_named_where_lines_are_drawn(behind):
    assert "`fresh_first`" in behind.sr("simulate", "--npc", "cy", "--engine", "shipped+fresh_first").err
    assert "`fresh_first`" not in behind.sr("facts", "--engine", "shipped+fresh_first").err


@pytest.mark.parametrize("command", [["lint"], ["prove"], ["build", "-o", "out"]])
def test_reads_all_is_said_to_be_assumed(desk, command):
    write(desk, line("ending"))
    assert ASSUMED not in desk.sr(*command).out
    desk.write("sr.yaml", "game: {reads: all, loads: build}")
    assert ASSUMED in desk.sr(*command).out.splitlines()[-1]
    assert ASSUMED in desk.json(*command)["notes"][-1]


@pytest.mark.parametrize("command", [["translate", "de"], ["voice", "takes"]])
def test_no_translation_or_take_is_dropped_because_the_game_is_behind(desk, command):
    write(desk, line("ending"), line("anyone", role="any"))
    desk.write("sr.yaml", NO_FEATURES)
    desk.write("takes/ending.wav", sound("ending"))
    assert desk.json(*command)["dead"] == []
    assert desk.json(*command, "--engine", "shipped")["dead"] == ["anyone"]

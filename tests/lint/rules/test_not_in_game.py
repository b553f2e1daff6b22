import pytest
from helpers.features import USES, story_using
from helpers.project import line, npc

from settled_reach_cli.model.features import FEATURES

NONE_READ = "game: {loads: build}"


def test_fires_on_a_key_that_the_game_does_not_read(desk, rule):
    desk.write("sr.yaml", NONE_READ)
    rule.fires(lines=[line("x", once=True)], says=["`once`", "again and again"])


def test_quiet_when_the_npc_has_the_role_to_themselves(desk, rule):
    desk.write("sr.yaml", NONE_READ)
    rule.is_quiet(npcs=[npc("ada"), npc("bo", role="cook")], lines=[line("x", npc="ada")])


@pytest.mark.parametrize("name", FEATURES)
def test_each_feature_is_an_error_that_says_what_the_player_would_get_until_it_is_read(desk, name):
    desk.story(**story_using(name))
    desk.write("sr.yaml", {"game": {"loads": "build", "reads": [each for each in FEATURES if each != name]}})
    (found,) = desk.findings(rule="not-in-game")
    assert (found["severity"], found["line_id"]) == ("error", "x")
    assert USES[name].effect in found["message"]
    assert f"add `{name}` to `game: reads`" in found["help"]
    assert f'"{FEATURES[name].at[-1]}":' in desk.read("content/story.yaml").splitlines()[found["line"] - 1]

    desk.write("sr.yaml", {"game": {"loads": "build", "reads": list(FEATURES)}})
    assert desk.findings(rule="not-in-game") == []


def test_with_no_game_it_is_one_info_in_text_and_fails_nothing(desk):
    desk.story(npcs=[npc("ada"), npc("bo")], lines=[line("x", npc="ada", once=True), line("y", once=True)])
    result = desk.sr("lint", "--fail-on", "error")
    assert (result.code, result.out.count("[not-in-game]")) == (0, 1)
    assert "2 lines use features that the game may not read: once (2) and npc (1)" in " ".join(result.out.split())
    assert [each["severity"] for each in desk.findings(rule="not-in-game")] == ["info"] * 3


def test_a_trigger_in_the_vocabulary_is_the_games_own(desk):
    desk.story(**story_using("added_triggers"))
    desk.write("sr.yaml", f"{NONE_READ}\nvocabulary: {{triggers: [fact_learned]}}")
    assert desk.findings(rule="not-in-game") == []


def test_a_misspelt_feature_gets_the_nearest_and_is_the_only_error(desk):
    desk.story(**story_using("dialogue_prerequisites"))
    desk.write("sr.yaml", "game:\n  loads: build\n  reads: [once, dialog_prerequisites]\n")
    (found,) = [each for each in desk.findings() if each["severity"] == "error"]
    assert (found["path"], found["line"]) == ("sr.yaml", 3)
    assert "`dialogue_prerequisites`" in found["help"]


def test_a_default_that_many_lines_share_is_shown_once(desk):
    desk.write("sr.yaml", NONE_READ)
    desk.story(npcs=[npc("ada"), npc("bo")], npc="ada", lines=[line(name) for name in "xyz"])
    desk.write("content/story.yaml", desk.read("content/story.yaml").replace('      "role": "pilot",\n', ""))
    out = " ".join(desk.sr("lint", "--select", "not-in-game").out.split())
    assert out.count("[not-in-game]") == 1
    assert "Bo would say this too. The same goes for 2 more lines." in out
    assert [each["line_id"] for each in desk.findings(rule="not-in-game")] == ["x", "y", "z"]


def test_a_mistake_elsewhere_in_the_settings_leaves_it_an_error(desk):
    desk.story(**story_using("once"))
    desk.write("sr.yaml", f"{NONE_READ}\nrules: {{unused-fact: Error}}")
    assert desk.sr("lint", "--select", "not-in-game").code == 1

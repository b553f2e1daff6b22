import pytest
from helpers.features import USES, game_without, story_using
from helpers.project import facts, grants, line, needs, npc, thought

from settled_reach_cli.model.features import FEATURES

NONE_READ = "game: {loads: build}"


def test_fires_on_a_key_that_the_game_does_not_read(desk, rule):
    desk.write("sr.yaml", NONE_READ)
    rule.fires(lines=[line("x", once=True)], says=["`once`", "again and again"])


def test_quiet_when_the_npc_has_the_role_to_themselves(desk, rule):
    desk.write("sr.yaml", NONE_READ)
    rule.is_quiet(npcs=[npc("ada"), npc("bo", role="cook")], lines=[line("x", npc="ada")])


@pytest.mark.parametrize("name", USES)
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


def test_fresh_first_is_an_error_in_the_settings_until_it_is_read(desk):
    assert FEATURES.keys() - USES.keys() == {"fresh_first", "automatic", "presence"}
    desk.story(lines=[line("x")])
    desk.write("sr.yaml", f"{NONE_READ}\nengine: {{fresh_first: true}}")
    (found,) = desk.findings(rule="not-in-game")
    assert (found["severity"], found["path"], found["line"]) == ("error", "sr.yaml", 2)
    assert "reads: [fresh_first]\n" in desk.sr("lint").out
    desk.edit("sr.yaml", "loads: build", "reads: [fresh_first]")
    assert desk.findings(rule="not-in-game") == []


def test_with_no_game_it_fails_and_text_has_a_row_for_each_feature(desk):
    desk.bare().story(npcs=[npc("ada"), npc("bo")], lines=[line("x", npc="ada", once=True), line("y", once=True)])
    result = desk.sr("lint")
    out = " ".join(result.out.split())
    assert (result.code, out.count("error[not-in-game]")) == (1, 2)
    assert "`once`, which 2 lines use. Take x: The player would get this again and again." in out
    assert "add `once` to `game: reads` in sr.yaml. Until then, word it so that it bears repeating." in out
    assert "Bo would say this too." in out
    assert [each["severity"] for each in desk.findings(rule="not-in-game")] == ["error"] * 3


def test_text_gives_the_whole_reads_to_paste(desk):
    lines = [use.line | {"id": name} for name, use in USES.items() if name != "speaker"]
    desk.story(**story_using("once") | {"lines": [line("chat"), *lines]})
    desk.write("sr.yaml", "game:\n  loads: build\n  reads: [speaker, once]\n")
    out = desk.sr("lint").out
    (row,) = [each for each in out.splitlines() if each.startswith("  reads:")]
    assert row == f"  reads: [{', '.join(each for each in FEATURES if each in USES)}]"
    assert out.rindex("[not-in-game]") < out.index("the game's engineer agrees") < out.index(row)
    desk.edit("sr.yaml", "  reads: [speaker, once]", row)
    assert desk.findings(rule="not-in-game") == []
    assert "reads:" not in desk.sr("lint").out


@pytest.mark.parametrize("name", USES)
def test_an_unread_feature_causes_no_other_finding(desk, name):
    story = story_using(name)
    story["lines"][1] = story["lines"][1] | {"grants": grants(end="knows_of")}
    story["lines"] += [
        line("tip", grants=grants(tip="knows_of")),
        thought("after", prerequisites=needs(end="knows_of")),
    ]
    desk.story(**story | {"facts": facts("tip", "end")})
    when_read = desk.json("lint")["findings"]
    desk.write("sr.yaml", game_without(name))
    found = desk.json("lint")["findings"]
    assert [each for each in found if each["rule"] != "not-in-game"] == when_read
    assert [each["line_id"] for each in found if each["rule"] == "not-in-game"] == ["x"]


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

"""What `sr diff` finds. The earlier version is a folder here; test_revisions.py covers git."""

import copy
from html.parser import HTMLParser

import pytest
from helpers.project import Desk, grants, line, needs, npc, thought
from markdown_it import MarkdownIt

LISTS = ("added", "removed", "reworded", "newly_dead", "newly_dormant", "newly_reachable", "revived")


@pytest.fixture
def change(desk, story):
    """Runs `sr diff` from the story, with any extra lines, to a copy that `edit` has changed."""

    def run(edit, *arguments, extra=()):
        story["lines"] += extra
        Desk(desk.root / "old").story(**story)
        lines = {each["id"]: each for each in copy.deepcopy(story["lines"])}
        edit(lines)
        desk.story(**story | {"lines": list(lines.values())})
        return desk.sr("diff", "old", *(arguments or ("--format", "json")))

    return run


def listed(result):
    return {key: result.json[key] for key in LISTS if result.json[key]}


def odds(result):
    return [{each["id"]: (each["before"], each["after"]) for each in move["lines"]} for move in result.json["odds"]]


def test_moving_lines_about_changes_nothing(change):
    def shuffle(lines):
        lines["idea"] = lines.pop("idea")
        lines["tip"]["tags"].reverse()

    result = change(shuffle, "--format", "text")
    assert (result.code, result.out.splitlines()[-1]) == (0, "No line, verdict, silence or odds differ.")


def test_lines_added_removed_and_reworded(change):
    def edit(lines):
        del lines["chat"]
        lines["tip"] |= {"text": "Other words.", "notes": "Quietly."}
        lines["hello"] = line("hello", situation=["greeting"])

    result = change(edit)
    assert (result.code, listed(result)) == (0, {"added": ["hello"], "removed": ["chat"], "reworded": ["tip"]})
    assert result.json["edited"] == [{"id": "tip", "keys": ["notes"]}]


def test_a_line_added_dead_or_broken_is_newly_dead(change):
    dead, broken = line("dead", prerequisites=needs(lead="knows_details")), line("broken", access=["pubic"])
    result = change(lambda lines: lines.update(dead=dead, broken=broken, chat=line("chat", access=["pubic"])))
    assert (result.code, result.json["removed"]) == (1, [])
    assert (result.json["added"], set(result.json["newly_dead"])) == (["dead", "broken"], {"dead", "broken", "chat"})


@pytest.mark.parametrize("damage", [b"lines: [\n", b"\x00\x01", b"<<<<<<< HEAD\n- id: more\n=======\n>>>>>>> theirs\n"])
def test_lines_in_a_file_that_breaks_are_dead_not_removed(desk, story, damage):
    for folder in ("old/content", "content"):
        desk.write(f"{folder}/story.yaml", story)
    desk.write("old/content/more.yaml", [line("more")])
    desk.write("content/more.yaml", damage)
    result = desk.sr("diff", "old", "--format", "json")
    assert (result.code, listed(result)) == (1, {"newly_dead": ["more"]})
    assert "content/more.yaml:" in desk.sr("diff", "old").out


def test_a_line_that_was_dead_already_does_not_fail_the_change(change):
    dead = line("dead", prerequisites=needs(lead="knows_details"))
    result = change(lambda lines: lines["dead"].update(text="Still dead."), extra=[dead])
    assert (result.code, listed(result)) == (0, {"reworded": ["dead"]})


def test_mending_a_dead_greeting_does_not_fail_the_change(change):
    dead = line("hello", situation=["greeting"], access=["authority"], trust="secret")
    result = change(lambda lines: lines["hello"].pop("trust"), extra=[dead])
    assert (result.code, listed(result)) == (0, {"revived": ["hello"]})


def test_dormancy_spreads_and_a_loss_to_one_character_is_told_apart(change):
    result = change(lambda lines: lines["tip"].update(situation=["greeting"]))
    assert (result.code, listed(result)) == (1, {"newly_dormant": ["idea", "tip"]})
    assert [(each["id"], each["character"]) for each in result.json["lost_to_character"]] == [("lead", "hero")]


def test_states_gone_silent(change):
    def edit(lines):
        for name in ("tip", "lead", "chat"):
            lines[name]["access"] = ["peer"]
        lines["growl"] = line("growl", access=["hostile"], situation=["night_shift"])

    found = change(edit).json
    assert {(each["name"], each["relationship"]) for each in found["gone_silent"]} == {("Ada", "unknown")}
    assert len(found["gone_silent"]) == 4
    assert [(each["relationship"], each["phase"]) for each in found["no_longer_silent"]] == [("hostile", "night")]


def test_a_new_line_dilutes_the_odds(change):
    result = change(lambda lines: lines.update(more=line("more")))
    assert odds(result) == [{"more": (0, 1 / 3), "tip": (1 / 2, 1 / 3), "chat": (1 / 2, 1 / 3)}]


def test_odds_are_compared_in_the_mood_and_behind_the_gate_that_changed(change):
    result = change(lambda lines: lines["lead"].update(mood=["warm"]))
    [move] = result.json["odds"]
    assert (move["state"]["mood"], move["state"]["given"]) == ("warm", ["world.tip at knows_of"])
    assert odds(result)[0]["lead"] == (1 / 3, 4 / 6)


def test_a_thought_that_is_outranked_loses_its_odds(change):
    result = change(lambda lines: lines["idea"].update(priority=9), extra=[thought("idle")])
    assert odds(result) == [{"idea": (0.5, 1), "idle": (0.5, 0)}]


def test_it_says_so_when_it_could_not_compare_all_the_odds(change, monkeypatch):
    monkeypatch.setattr("settled_reach_cli.analysis.diff.odds.WORK", 50)
    result = change(lambda lines: lines.update(more=line("more")))
    assert (result.json["odds_complete"], "more may have moved" in result.err) == (False, True)


def test_the_profiles_are_compared_without_git(desk, story):
    story["lines"].append(line("hello", situation=["greeting"]))
    desk.story(**story)
    forward = desk.sr("diff", "--engine", "current..intended", "--format", "json")
    assert (forward.code, listed(forward)) == (0, {"newly_reachable": ["hello"]})
    assert odds(forward)[0]["hello"] == (0, 1)
    back = desk.sr("diff", "--engine", "intended..current", "--format", "json")
    assert (back.code, listed(back)) == (1, {"newly_dormant": ["hello"]})
    assert "Did you mean `current..intended`?" in desk.sr("diff", "--engine", "current...intended").err


def test_with_no_registry_silence_is_found_by_role_and_location(day_one):
    day_one.write("old/content/ada.yaml", day_one.read("content/ada.yaml"))
    day_one.edit("content/ada.yaml", '"bar"', '"dock"')
    assert {(each["name"], each["phase"]) for each in day_one.json("diff", "old")["gone_silent"]} == {
        ("pilot at bar", "evening")
    }


def test_a_folder_that_is_no_project_is_refused(desk, story):
    desk.story(**story)
    (desk.root / "hollow/content").mkdir(parents=True)
    (desk.root / "notes").mkdir()
    for folder, cause in (("hollow", "no content in hollow"), ("notes", "not a project")):
        result = desk.sr("diff", folder)
        assert (result.code, cause in result.err) == (2, True)


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_writers_text_stays_text_in_markdown(desk, story, change):
    text = "</details><img src=x> *sighs* _so_ [a](b) ![c](d) `e` ~~f~~ | &amp; \\ @ada #12 :smile: www.a.b"
    story["npcs"] = [npc("ada") | {"name": "# 1. <i>Ada</i>"}]
    extra = {"new": line("new", text=text, prerequisites=needs(lead="knows_details")), "more": line("more")}
    result = change(lambda lines: lines.update(extra), "--format", "markdown")
    page = Rendered(result.out)
    assert result.code == 1
    assert page.tags <= {"h2", "h3", "p", "strong", "ul", "li", "code", "br", "details", "summary"}
    assert f'# 1. <i>Ada</i>: "{text}"' in page.text.replace("\u2060", "")
    assert not any(linked in page.text for linked in ("@ada", "#12", ":smile:", "www.a"))


def test_markdown_fits_a_comment_and_keeps_the_worst(change):
    def edit(lines):
        lines["lead"]["grants"] = grants(lead="suspects")
        lines.update(
            {f"new{n}": line(f"new{n}", text="日本語 " * 60, trust="secret", access=["authority"]) for n in range(300)}
        )

    comment = change(edit, "--format", "markdown").out
    assert len(comment.encode()) < 65_536
    assert "**301 lines are newly dead.**" in comment
    assert comment.index("`idea`") < comment.index("more, which `sr diff` lists") < comment.index("Added (300)")


@pytest.mark.parametrize(
    "naming", [{"npc": "pell"}, {"prerequisites": {"relationship": {"target": "pell", "state": "known"}}}]
)
def test_cutting_an_npc_kills_their_thought_and_nothing_else(desk, story, naming):
    story["lines"].append(thought("see", trigger="observe_npc", **naming))
    Desk(desk.root / "old").story(**story | {"npcs": [npc("ada"), npc("pell-ansu", aliases=["pell"])]})
    desk.story(**story)
    result = desk.sr("diff", "old", "--format", "json")
    assert (listed(result), result.json["edited"], odds(result)) == ({"newly_dead": ["see"]}, [], [])


def test_a_line_that_names_nothing_real_gains_no_odds(change):
    result = change(lambda lines: lines.update(typo=line("typo", prerequisites=needs(nothing="knows_of"))))
    assert (listed(result), odds(result)) == ({"added": ["typo"], "newly_dead": ["typo"]}, [])


@pytest.mark.parametrize(("size", "complete"), [(3, True), (300, False)])
def test_it_says_when_not_everyone_who_shares_a_line_was_asked(change, story, size, complete):
    story["npcs"] += [npc(f"extra-{index}") for index in range(9)]
    result = change(lambda lines: lines.pop("chat"), extra=[line(f"more_{index}") for index in range(size)])
    asked = {move["state"]["npc"] for move in result.json["odds"]}
    assert (result.json["odds_complete"], len(asked) == 10, "npc:ada" in asked) == (complete, complete, True)


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_renamed_fact_is_no_shortcut_and_hides_none(desk, story, is_cut):
    story["lines"] += [
        line("heard", prerequisites={"npc_knows": {"npc": "ada", "fact_id": "world.tip"}}),
        line("told", prerequisites={"knows_that": {"npc": "ada", "fact_id": "world.tip"}}),
    ]
    Desk(desk.root / "old").story(**story)
    if is_cut:
        del story["lines"][1]["prerequisites"]
    desk.story(**story)
    assert desk.sr("rename", "world.tip", "world.hint").code == 0
    found = {name for each in desk.json("diff", "old")["shortcuts"] for name in each["no_longer_needs"]}
    assert found == ({"world.hint"} if is_cut else set())


@pytest.mark.parametrize("name", ["world.tip", "chat", "bell", "count", "ask"])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_rename_moves_no_odds_and_hides_none(desk, story, name, is_weighted):
    gates = {
        "any_of": [needs(tip="suspects") | {"played": ["chat", "bell"]}],
        "variables": [{"variable": "count", "at_least": 1}],
    }
    story["variables"] = [{"id": "count", "range": [0, 3], "external": True}]
    story["events"] = [*story.get("events", []), {"id": "bell"}]
    story["lines"] += [
        line("ask", speaker="player"),
        {"id": "shrug", "text": "Who knows?", "role": "pilot", "replies_to": "ask"},
        {"id": "tell", "text": "I know.", "role": "pilot", "replies_to": "ask", "prerequisites": gates},
    ]
    Desk(desk.root / "old").story(**story)
    if is_weighted:
        story["lines"][-1]["weight"] = 3
    desk.story(**story)
    assert desk.sr("rename", name, f"{name}_anew").code == 0
    moved = odds(desk.sr("diff", "old", "--format", "json"))
    assert moved == ([{"shrug": (0.5, 0.25), "tell": (0.5, 0.75)}] if is_weighted else [])

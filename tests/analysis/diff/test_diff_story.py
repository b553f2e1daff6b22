"""What `sr diff` says of the story as a whole: promises, sources, shortcuts, and everything that is not a line."""

import copy

import pytest
from helpers.project import Desk, facts, grants, line, needs, npc, thought

NOTHING = "No line, verdict, silence or odds differ."


@pytest.fixture
def mystery():
    """A clue opens an event, which gives the solution, which opens the ending. An epilogue follows that."""
    return {
        "facts": facts("clue", "solution", "closed", "aside"),
        "npcs": [npc("ada", locations=["dock", "bar"]), npc("bo", role="cook")],
        "characters": [{"id": "hero"}],
        "triangles": [{"id": "pair", "members": ["ada", "bo"]}],
        "events": [{"id": "find", "prerequisites": needs(clue="knows_of"), "grants": grants(solution="knows_of")}],
        "lines": [
            thought("epilogue", prerequisites=needs(closed="suspects")),
            line("ending", prerequisites=needs(solution="knows_of"), grants=grants(closed="knows_of")),
            line("clue", grants=grants(clue="knows_of", aside="knows_of")),
            line("chat"),
        ],
    }


@pytest.fixture
def change(desk, mystery):
    """Runs `sr diff` from the mystery to a copy. `edit` gets its items by id, and its sections by name."""

    def run(edit, *arguments):
        Desk(desk.root / "old").story(**mystery)
        story = copy.deepcopy(mystery)
        edit({each["id"]: each for section in story.values() for each in section} | story)
        desk.story(**story)
        return desk.sr("diff", "old", *(arguments or ("--format", "json")))

    return run


def ungate(items):
    del items["find"]["prerequisites"]


def shortcuts(result):
    return [(each["id"], *each["no_longer_needs"]) for each in result.json["shortcuts"]]


def words(result):
    return " ".join(result.out.split())


def test_an_ungated_event_is_a_shortcut_with_its_root_first(change):
    result = change(ungate)
    assert (result.code, result.json["shortcuts_complete"]) == (0, True)
    assert result.json["shortcuts"] == [
        {"id": name, "character": "hero", "no_longer_needs": ["world.clue"]} for name in ("ending", "epilogue")
    ]
    assert result.json["other_changes"] == [{"kind": "event", "id": "find", "keys": ["prerequisites"]}]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_shortcut_is_told_with_its_cause_and_the_gates_in_words(change, form):
    said = words(change(ungate, "--format", form))
    order = [
        "no longer needs world.clue",
        "on the way to it: find",
        "way of ending: epilogue",
        "was: The player knows: “About clue",
    ]
    assert sorted(order, key=said.index) == order
    assert "now: nothing" in said
    assert "2 lines have a new shortcut." in said


def test_lines_that_follow_are_folded_even_if_they_have_another_way_in(change, mystery):
    mystery["lines"].append(line("coda", prerequisites=needs(closed="suspects")))
    mystery["lines"].append(line("slow", prerequisites=needs(clue="knows_of"), grants=grants(closed="knows_of")))
    said = words(change(ungate, "--format", "text"))
    assert "By way of ending: epilogue and coda For the hero, they no longer need world.clue." in said


SECOND_WAYS = {
    "a new source": lambda items: items["chat"].update(grants=grants(solution="knows_of")),
    "a later source": lambda items: items["lines"].extend(
        [
            line("one", grants=grants(one="knows_of")),
            line("two", prerequisites=needs(one="knows_of"), grants=grants(two="knows_of")),
            line("three", prerequisites=needs(two="knows_of"), grants=grants(solution="knows_of")),
        ]
    ),
    "a branch": lambda items: items["find"].update(
        prerequisites={"any_of": [needs(clue="knows_of"), {"played": "chat"}]}
    ),
    "gossip": lambda items: items["npc:bo"].update(knows={"world.solution": "knows_of"}),
    "the game": lambda items: items["world.solution"].update(external=True),
    "the start": lambda items: items["hero"].update(knows={"world.solution": "knows_of"}),
}


@pytest.mark.parametrize("way", SECOND_WAYS)
def test_a_second_way_in_is_a_shortcut(change, mystery, way):
    mystery["facts"] += facts("one", "two")
    assert shortcuts(change(SECOND_WAYS[way])) == [("ending", "world.clue"), ("epilogue", "world.clue")]


def test_a_long_way_round_is_a_shortcut(change):
    detour = [line("step0"), *(line(f"step{n + 1}", prerequisites={"played": f"step{n}"}) for n in range(60))]
    detour[-1]["grants"] = grants(solution="knows_of")
    result = change(lambda items: items["lines"].extend(detour))
    assert shortcuts(result) == [("ending", "world.clue"), ("epilogue", "world.clue")]
    assert result.json["shortcuts_complete"]


NO_SHORTCUTS = {
    "a lower gate": lambda items: items["find"].update(prerequisites=needs(clue="suspects")),
    "a fact that only came along": lambda items: items["clue"].update(grants=grants(clue="knows_of")),
    "a fact that still comes along": lambda items: items["find"].update(prerequisites=needs(aside="knows_of")),
    "the line that gives it": lambda items: items["find"].update(prerequisites={"played": "clue"}),
    "a source that is too weak": lambda items: items["chat"].update(grants=grants(solution="suspects")),
    "a secret": lambda items: items["npc:bo"].update(knows={"world.solution": "knows_of"}, secrets=["world.solution"]),
    "a source that never wins": lambda items: items["lines"].extend(
        [
            thought("low", trigger="enter_location", priority=1, grants=grants(solution="knows_of")),
            thought("high", trigger="enter_location", priority=9, prerequisites={"unless": needs(clue="suspects")}),
        ]
    ),
}


@pytest.mark.parametrize("way", NO_SHORTCUTS)
def test_what_only_looks_like_a_shortcut(change, way):
    assert shortcuts(change(NO_SHORTCUTS[way])) == []


def test_a_need_is_followed_through_played_and_every_branch(change, mystery):
    either = {"any_of": [{"played": "ending"}, needs(solution="suspects")]}
    mystery["lines"] += [line("after", prerequisites=either), line("free", prerequisites={"unless": either})]
    assert {each[0] for each in shortcuts(change(ungate))} == {"ending", "epilogue", "after"}


def test_a_reply_needs_the_secret_that_gives_grounds(change, mystery):
    mystery["npcs"].append(npc("cy", role="clerk", secrets=["world.solution"], tolerance="low"))
    mystery["events"][0]["grants"] = grants(solution="knows_details")
    mystery["lines"].append(line("owns_up", role="clerk", situation=["confrontation"], outcome="confess"))
    mystery["lines"][-1]["access"] = ["public", "peer", "authority"]
    assert ("owns_up", "world.clue") in shortcuts(change(ungate))


def test_it_says_when_it_stopped_looking_for_shortcuts(change, monkeypatch):
    monkeypatch.setattr("settled_reach_cli.analysis.diff.shortcuts.MOST_FACTS", 0)
    result = change(ungate)
    assert (shortcuts(result), result.json["shortcuts_complete"]) == ([("ending", "world.clue")], False)
    assert "there may be more" in result.err


def test_it_says_when_it_stopped_looking_for_ways_round(change, mystery, monkeypatch):
    monkeypatch.setattr("settled_reach_cli.analysis.diff.shortcuts.MOST_STEPS", 0)
    mystery["facts"] += facts("one", "two")
    result = change(SECOND_WAYS["a later source"])
    assert (shortcuts(result), result.json["shortcuts_complete"]) == ([], False)
    assert "there may be more" in result.err


def test_a_needed_fact_that_loses_its_last_source_fails_the_change(change):
    def edit(items):
        del items["clue"]["grants"]

    result = change(edit)
    assert (result.code, result.json["lost_sources"], result.json["newly_dead"]) == (
        1,
        ["world.clue"],
        ["epilogue", "ending"],
    )
    assert "It came from clue, and now nothing gives it. It is needed by find." in words(change(edit, "--all"))


@pytest.mark.parametrize(
    "instead",
    [
        lambda items: items["world.clue"].update(external=True),
        lambda items: items["npc:bo"].update(knows={"world.clue": "knows_of"}),
        lambda items: items["hero"].update(knows={"world.clue": "knows_of"}),
        lambda items: items["find"].update(prerequisites={"unless": needs(clue="knows_of")}),
    ],
)
def test_no_source_is_lost_if_another_remains_or_none_is_needed(change, instead):
    result = change(lambda items: (items["clue"].pop("grants"), instead(items)))
    assert (result.code, result.json["lost_sources"]) == (0, [])


def test_a_profile_that_reads_no_grants_loses_no_source(desk, mystery):
    desk.story(**mystery)
    found = desk.json("diff", "--engine", "current..shipped")
    assert (found["lost_sources"], found["other_changes"]) == ([], [])


@pytest.mark.parametrize(
    ("kind", "name", "edit"),
    [
        ("fact", "world.aside", {"description": "Other words."}),
        ("fact", "world.aside", {"typical_confidence": "suspects"}),
        ("event", "find", {"source": "evidence"}),
        ("npc", "npc:bo", {"gossip": "high"}),
        ("npc", "npc:ada", {"locations": ["bar", "dock"]}),
        ("character", "hero", {"interactions": {"bo": 2}}),
        ("triangle", "pair", {"threshold": 50}),
    ],
)
def test_a_change_outside_the_lines_is_named(change, kind, name, edit):
    result = change(lambda items: items[name].update(edit))
    assert (result.code, result.json["other_changes"]) == (0, [{"kind": kind, "id": name, "keys": list(edit)}])
    assert NOTHING not in change(lambda items: items[name].update(edit), "--all").out


def test_things_added_and_removed_are_named_and_their_order_is_no_change(change):
    result = change(lambda items: (items["triangles"].clear(), items["facts"].extend(facts("more"))))
    assert [(each["id"], each["change"]) for each in result.json["other_changes"]] == [
        ("world.more", "added"),
        ("pair", "removed"),
    ]
    assert NOTHING in change(lambda items: (items["facts"].reverse(), items["pair"]["members"].reverse()), "--all").out


@pytest.mark.parametrize(
    ("settings", "keys"),
    [
        ({"assumed": {"decay_minutes": 5}}, ["assumed.decay_minutes"]),
        ({"engine": {"fresh_first": True}}, ["engine"]),
        ({"rules": {"unused-fact": "error"}}, None),
    ],
)
def test_settings_count_if_the_engine_reads_them(desk, change, settings, keys):
    desk.write("sr.yaml", settings)
    expected = [{"kind": "settings", "id": "sr.yaml", "keys": keys}] if keys else []
    assert change(lambda items: None).json["other_changes"] == expected


def test_an_edit_to_the_second_line_with_an_id_is_named(change, mystery):
    mystery["lines"].append(line("chat"))
    result = change(lambda items: items["lines"][-1].update(once=True))
    assert result.json["other_changes"] == [{"kind": "repeated_line", "id": "chat", "keys": ["once"]}]
    assert change(lambda items: None).json["other_changes"] == []


def test_bystanders_odds_are_folded_unless_all_is_asked_for(change, mystery):
    mystery["npcs"].append(npc("cy"))

    def edit(items):
        items["lines"].append(line("more"))

    said = words(change(edit, "--format", "text"))
    assert "0% to 33% more 100% to 67% 2 unchanged lines together The same lines move the odds of Cy." in said
    assert words(change(edit, "--all")).count("50% to 33% chat") == 2


def test_a_line_dies_with_the_one_that_it_waits_for(change, mystery):
    mystery["lines"] += [line("next", prerequisites={"played": "chat"}), line("last", prerequisites={"played": "next"})]
    result = change(lambda items: items["chat"].update(access=["authority"], trust="secret"))
    assert result.json["newly_dead"] == ["chat", "next", "last"]

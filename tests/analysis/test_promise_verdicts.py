"""Each way to break a promise, beside the story that differs by the cure and keeps it."""

import pytest
from helpers.project import HERO, READS_ALL, facts, grants, line, needs, npc, thought

ENDING = {"can_always": {"played": "ending"}}
ANY_ACCESS = ["public", "hostile"]


def relate(state, who="ada"):
    return {"relationship": {"target": who, "state": state}}


def verdict(desk, promise, lines, *flags, **sections):
    """Return the one verdict, having played its witness."""
    desk.write("sr.yaml", READS_ALL)
    sections = {"characters": HERO, "npcs": [npc("ada")], "facts": facts("key", "door"), **sections}
    desk.story(lines=lines, promises=[{"id": "promise", **promise}], **sections)
    assert [each for each in desk.findings() if each["severity"] == "error" and "schema" in each["rule"]] == []
    (found,) = desk.json("prove", *flags)["promises"]
    if found["verdict"] == "broken":
        assert desk.sr("play", desk.write("witness.yaml", found["witness"])).code == 0
    return found


def test_a_level_that_fades_from_a_once_source_is_lost_by_waiting(desk):
    tell = line("tell", once=True, grants=grants(key="knows_details"))
    found = verdict(desk, ENDING, [tell, line("ending", prerequisites=needs(key="knows_details"))])
    assert found["verdict"] == "broken"
    assert found["witness"]["steps"] == [{"talk": "ada", "say": "tell"}, {"wait": 1}]
    assert "`played: tell`" in found["help"]


@pytest.mark.parametrize(
    ("once", "gates"), [(False, needs(key="knows_details")), (True, needs(key="suspects")), (True, {"played": "tell"})]
)
def test_a_source_that_repeats_or_leaves_a_mark_keeps_the_goal(desk, once, gates):
    tell = line("tell", once=once, grants=grants(key="knows_details"))
    assert verdict(desk, ENDING, [tell, line("ending", prerequisites=gates)])["verdict"] == "kept"


@pytest.mark.parametrize(
    ("mend", "expected"),
    [
        (None, "broken"),
        ({}, "kept"),
        ({"once": True}, "broken"),
        ({"access": ["public"]}, "broken"),
        ({"speaker": "player"}, "kept"),
    ],
)
def test_a_falling_out_loses_the_goal_unless_it_can_always_be_mended(desk, mend, expected):
    lines = [line("insult", speaker="player", effects=relate("hostile")), line("ending", access=["insider"])]
    if mend is not None:
        lines.append(line("sorry", **{"access": ["hostile"], "effects": relate("friendly"), **mend}))
    found = verdict(desk, ENDING, lines)
    assert found["verdict"] == expected
    assert ("Ada" in found["reason"]) == (expected == "broken")


@pytest.mark.parametrize(
    ("knows", "secrets", "expected"),
    [
        ({"world.tale": "knows_of"}, [], "broken"),
        ({"world.tale": "knows_of"}, ["world.tale"], "kept"),
        ({}, [], "kept"),
    ],
    ids=["from another NPC", "never their secret", "only from the character"],
)
def test_a_friend_who_repeats_a_lie_is_blamed_for_it(desk, knows, secrets, expected):
    catalog = [*facts("tale"), *facts("truth", contradicts=["world.tale"])]
    lines = [line("tale", role="cook", grants=grants(tale="knows_of")), line("ending", access=["insider"])]
    events = [{"id": "look", "grants": grants(truth="direct")}]
    npcs = [npc("ada", secrets=secrets), npc("bo", role="cook", knows=knows)]
    assert verdict(desk, ENDING, lines, facts=catalog, events=events, npcs=npcs)["verdict"] == expected


@pytest.mark.parametrize(("closer", "expected"), [("door", "broken"), ("key", "kept")])
def test_an_unless_may_close_a_source_only_once_its_work_is_done(desk, closer, expected):
    lines = [
        line("tell", grants=grants(key="knows_of"), prerequisites={"unless": needs(**{closer: "suspects"})}),
        line("aside", grants=grants(door="knows_of")),
        line("ending", prerequisites=needs(key="suspects")),
    ]
    assert verdict(desk, ENDING, lines)["verdict"] == expected


def test_two_routes_that_close_each_other_still_keep_the_goal(desk):
    lines = [
        line("left", prerequisites={"unless": {"played": "right"}}),
        line("right", prerequisites={"unless": {"played": "left"}}),
        line("ending", prerequisites={"any_of": [{"played": "left"}, {"played": "right"}]}),
    ]
    assert verdict(desk, ENDING, lines)["verdict"] == "kept"
    lines[2] = line("ending", prerequisites={"played": ["left", "right"]})
    assert verdict(desk, ENDING, lines)["verdict"] == "broken"


@pytest.mark.parametrize(("once", "expected"), [(False, "broken"), (True, "kept")])
def test_a_thought_that_is_outranked_for_good_is_lost(desk, once, expected):
    lines = [
        line("aside", grants=grants(door="knows_of")),
        thought("ending"),
        thought("louder", priority=9, once=once, prerequisites=needs(door="suspects")),
    ]
    assert verdict(desk, ENDING, lines)["verdict"] == expected


@pytest.mark.parametrize(("knows", "expected"), [({}, "kept"), ({"world.key": "knows_of"}, "broken")])
def test_gossip_can_give_a_line_away_early(desk, knows, expected):
    lines = [line("tell", grants=grants(key="knows_of")), line("ending", prerequisites=needs(key="suspects"))]
    promise = {"never": "ending", "before": {"played": "tell"}}
    assert verdict(desk, promise, lines, npcs=[npc("ada", knows=knows)])["verdict"] == expected


@pytest.mark.parametrize(("level", "expected"), [("suspects", "kept"), ("knows_of", "broken")])
def test_a_lie_comes_back_if_what_retires_it_fades(desk, level, expected):
    lines = [
        line("alibi", prerequisites={"unless": needs(key=level)}),
        line("confess", grants=grants(key="knows_details")),
    ]
    found = verdict(desk, {"never": "alibi", "after": {"played": "confess"}}, lines)
    assert found["verdict"] == expected
    assert ("wait" in str(found.get("witness"))) == (expected == "broken")


def test_the_game_does_not_undo_a_relationship_that_the_story_set(desk):
    lines = [line("chat"), line("insult", effects=relate("hostile"))]
    promise = {"never": "chat", "after": {"played": "insult"}}
    assert verdict(desk, promise, lines)["verdict"] == "kept"
    lines.append(line("sorry", access=ANY_ACCESS, effects=relate("known")))
    assert verdict(desk, promise, lines)["verdict"] == "broken"


@pytest.mark.parametrize(("key", "expected"), [("behavior_flags", "kept"), ("faction", "broken")])
def test_the_game_does_not_set_an_attribute_that_the_story_writes(desk, key, expected):
    noted = {"entity": "ada", "key": "behavior_flags", "value": "nervous"}
    lines = [
        line("tell", effects={"entity_attributes": [{**noted, "key": key}]}),
        line("ending", prerequisites={"entity_attributes": [noted]}),
    ]
    found = verdict(desk, {"never": "ending", "before": {"played": "tell"}}, lines)
    assert found["verdict"] == expected


def test_a_triangle_is_pressed_only_by_the_player(desk):
    lines = [line("reply", situation=["confrontation"], outcome="deflect"), line("tell")]
    more = {"npcs": [npc("ada"), npc("bo", role="cook"), npc("cy", role="cook")]}
    more["triangles"] = [{"id": "three", "members": ["ada", "bo", "cy"]}]
    found = verdict(desk, {"never": "reply", "before": needs(key="suspects")}, lines, **more)
    assert found["verdict"] == "broken"
    assert not any("pressure" in step for step in found["witness"]["steps"])


def test_a_line_that_grants_the_block_is_still_chosen_before_it(desk):
    lines = [line("tell", grants=grants(key="knows_of"))]
    assert verdict(desk, {"never": "tell", "before": needs(key="suspects")}, lines)["verdict"] == "broken"


def test_a_dead_line_keeps_its_promise_with_a_note(desk):
    lines = [line("loop", grants=grants(key="knows_of"), prerequisites=needs(key="suspects")), line("tell")]
    found = verdict(desk, {"never": "loop", "before": {"played": "tell"}}, lines)
    assert (found["verdict"], "loop can never play" in found["note"]) == ("kept", True)


def test_running_out_of_budget_is_never_kept(desk):
    sides = [("left", "right"), ("right", "left")]
    lines = [line(one, prerequisites={"unless": {"played": other}}) for one, other in sides]
    lines.append(line("ending", prerequisites={"any_of": [{"played": "left"}, {"played": "right"}]}))
    assert verdict(desk, ENDING, lines, "--budget", "1")["verdict"] == "undecided"
    assert verdict(desk, ENDING, lines)["verdict"] == "kept"


def test_a_witness_ends_where_the_goal_is_lost_even_if_that_shows_only_later(desk):
    lines = [
        line("tell", grants=grants(key="knows_of", door="knows_of"), prerequisites={"unless": needs(door="suspects")}),
        line("late", prerequisites={"played": "tell", "unless": needs(key="knows_of")}),
        line("ending", prerequisites={"played": "late", **needs(door="knows_of")}),
    ]
    found = verdict(desk, ENDING, lines)
    assert (found["verdict"], found["witness"]["steps"]) == ("broken", [{"wait": 0}])
    assert "From the very start" in found["reason"]


@pytest.mark.parametrize(("trigger", "plays_first"), [("fact_learned", "kept"), ("time_idle", "broken")])
def test_a_thought_that_plays_unasked_is_sure_to_come_before_the_next_line(desk, trigger, plays_first):
    lines = [
        line("tell", grants=grants(key="suspects")),
        thought("leap", trigger=trigger),
        line("ending", prerequisites=needs(key="suspects")),
    ]
    assert verdict(desk, {"never": "ending", "before": {"played": "leap"}}, lines)["verdict"] == plays_first


def test_a_witness_is_not_shortened_into_one_in_which_the_game_undoes_the_story(desk):
    """Being confronted sets the relationship, unless they are hostile already."""
    lines = [
        line("look", grants=grants(key="knows_details")),
        line("folds", access=ANY_ACCESS, situation="confrontation", outcome="confess"),
        line("lie", access="insider"),
    ]
    people = [npc("ada", tolerance="low", secrets="world.key")]
    steps = verdict(desk, {"never": "lie", "after": {"played": "folds"}}, lines, npcs=people)["witness"]["steps"]
    assert [step["set"]["relationship"]["ada"] for step in steps if "set" in step] == ["hostile", "friendly"]

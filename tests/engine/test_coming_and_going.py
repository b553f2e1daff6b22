"""The steps `enter`, `leave` and `idle`, and the urgent chime."""

import pytest
from helpers.project import HERO, facts, grants, line, npc, thought

import settled_reach_cli


@pytest.fixture
def play(desk):
    desk.story(
        facts=[*facts("a", contradicts=["world.b"]), *facts("b")],
        npcs=[npc("ada", locations=["dock", "bar"])],
        characters=HERO,
        lines=[
            line("chat", grants=grants(a="knows_details")),
            line("welcome", situation=["arrival"]),
            thought("at_the_dock", trigger="enter_location", location="dock"),
            thought("parting", trigger="post_conversation", npc="ada"),
            thought("bored"),
            thought("wait_a_moment", trigger="knowledge_contradiction"),
        ],
    )
    return settled_reach_cli.load(desk.root).start()


def heard(play):
    return [each.line_id for each in play.happened if each.line_id]


@pytest.mark.parametrize(
    ("steps", "arriving"),
    [
        ([{"enter": "dock"}], True),
        ([{"enter": "dock"}, {"talk": "ada"}, {"leave": "ada"}, {"wait": 0}], True),
        ([{"enter": "dock"}, {"enter": "bar"}], True),
        ([{"enter": "dock"}, {"wait": 1}], False),
        ([{"enter": "dock"}, {"idle": 1}], False),
        ([{"enter": "dock"}, {"enter": "bar"}, {"enter": "dock"}], False),
        ([{"talk": "ada"}, {"enter": "dock"}], False),
        ([{"set": {"location": "dock"}}], False),
    ],
)
def test_arrival_is_active_on_a_first_visit_until_time_passes(play, steps, arriving):
    for step in steps:
        play = play.step(step)
    assert ("welcome" in [each.id for each in play.would_play("ada").candidates]) == arriving


def test_entering_raises_its_trigger_each_time_and_moving_does_not(play):
    assert heard(play.step({"enter": "dock"}).step({"enter": "bar"}).step({"enter": "dock"})) == ["at_the_dock"]
    assert heard(play.step({"set": {"location": "dock"}})) == []
    with pytest.raises(settled_reach_cli.SrError, match="no place") as error:
        play.step({"enter": "dok"})
    assert "`dock`" in error.value.help


def test_leaving_is_polite_and_needs_an_encounter(play):
    left = play.step({"talk": "ada"}).step({"leave": "ada"})
    assert heard(left) == ["parting"]
    left.step({"expect": {"mood": {"ada": "content"}, "history": {"ada": "acquainted"}}})
    with pytest.raises(settled_reach_cli.StepError, match="No encounter with Ada"):
        left.step({"leave": "ada"})


def test_idling_lets_knowledge_fade_and_prompts_a_thought(play):
    idled = play.step({"talk": "ada"}).step({"idle": 1})
    assert (heard(idled), idled.knows("world.a")) == (["bored"], "knows_of")


def test_only_a_contradictions_thought_is_urgent(desk, play):
    steps = [{"talk": "ada"}, {"learn": {"fact_id": "world.b"}}, {"idle": 1}]
    desk.write("run.yaml", {"scenario": "run", "steps": steps})
    rows = desk.json("play", "run.yaml")["scenarios"][0]["transcript"]
    assert [row["line_id"] for row in rows if row["urgent"]] == ["wait_a_moment"]
    assert desk.sr("play", "run.yaml").out.count("(thinks, urgent chime)") == 1

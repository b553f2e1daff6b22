import pytest
from helpers.engine_story import after, hero, holds, learn, played, rows, stage, tell
from helpers.project import grants, line, needs, npc

from settled_reach_cli import SrError, StepError

TALK = {"talk": "ada"}


def test_an_option_is_offered_when_its_gates_hold_and_acts_only_when_chosen(desk):
    bluff = line("bluff", speaker="player", once=True, prerequisites=needs(a="suspects"), grants=grants(b="knows_of"))
    play = stage(desk, lines=[bluff, line("close", speaker="player", access="insider")]).step(TALK)
    assert play.options == {}
    play = after(play, learn("a", "suspects"), TALK)
    assert (played(play), list(play.options), play.knows("world.b")) == ([], ["bluff"], "none")
    play = play.step({"choose": "bluff"})
    assert (play.options, play.knows("world.b")) == ({}, "knows_of")
    with pytest.raises(StepError, match="needs insider access"):
        play.step({"choose": "close"})


@pytest.mark.parametrize("ending", [{"wait": 1}, {"walk_away": "ada"}, {"set": {"location": "away"}}])
def test_options_end_with_the_encounter(desk, ending):
    play = after(stage(desk, lines=[line("x", speaker="player")]), {"observe": "bo"}, TALK, {"walk_away": "bo"})
    assert list(play.options) == ["x"]
    with pytest.raises(StepError, match="no encounter is open"):
        after(play, ending, {"choose": "x"})


def test_an_npcs_line_is_no_option_and_an_option_is_no_reply(desk):
    play = stage(desk, lines=[line("mine", speaker="player"), line("theirs")]).step(TALK)
    with pytest.raises(StepError, match="not a player's option"):
        play.step({"choose": "theirs"})
    with pytest.raises(StepError, match="NPC never says"):
        play.step(TALK | {"say": "mine"})


def test_a_topic_is_offered_only_if_a_line_with_it_could_play(desk):
    play = stage(desk, lines=[line("x", topic="cargo"), line("y", topic="ring", prerequisites=needs(a="suspects"))])
    with pytest.raises(StepError, match="`ring` is not on offer") as refusal:
        play.step({"ask": "ada", "topic": "ring"})
    assert refusal.value.help == "On offer: cargo."
    assert played(after(play, learn("a"), {"ask": "ada", "topic": "ring", "say": "y"})) == ["y"]
    with pytest.raises(SrError, match="topic `crago`"):
        play.step(TALK | {"topic": "crago"})


@pytest.mark.parametrize("meeting", [{"talk": "bo"}, {"observe": "bo"}, {"set": {"relationship": {"bo": "known"}}}])
def test_nobody_can_be_asked_about_until_met_or_heard_of(desk, meeting):
    play, question = stage(desk), {"ask": "ada", "about": "bo"}
    with pytest.raises(StepError, match="not met or heard of Bo"):
        play.step(question)
    assert played(after(play, meeting, question)) == ["hello"]


def test_a_follow_up_has_no_greeting(desk):
    play = stage(desk, engine="intended", lines=[line("hi", situation="greeting"), line("more")]).step(TALK)
    assert (played(play), played(play.step({"ask": "ada"}))) == (["hi"], ["more"])


def test_talking_to_someone_who_is_not_here_moves_to_their_first_place(desk):
    play = stage(desk, npcs=[npc("ada", locations=["dock", "bar"])])
    assert [each.value for each in rows(play.step(TALK), "moved")] == ["dock"]
    assert rows(after(play, {"set": {"location": "bar"}}, TALK), "moved") == []


def test_an_open_question_draws_out_one_fact_but_never_a_secret(desk):
    knows = dict.fromkeys(["world.a", "world.b", "world.c"], "knows_details")
    play = stage(desk, {"volunteer": 1}, npcs=[npc("ada", knows=knows, secrets="world.c")])
    for closed in (TALK, {"ask": "ada", "say": "hello"}, {"ask": "ada", "about": "ada"}):
        assert rows(after(play, TALK, closed), "told") == []
    counts = []
    for _ in range(3):
        play = play.step({"ask": "ada"})
        counts.append(len(rows(play, "told")))
    assert counts == [1, 1, 0]
    assert holds(play, knows={"world.a": "knows_of", "world.b": "knows_of", "world.c": "none"})


@pytest.mark.parametrize(
    ("rate", "steps", "volunteers"),
    [
        ("trust_friendly", [{"set": {"relationship": {"ada": "friendly"}}}], True),
        ("trust_friendly", [{"set": {"relationship": {"ada": "known"}}}], False),
        ("trust_known", [{"set": {"relationship": {"ada": "known"}}}], True),
        *(("stress", [{"set": {"mood": {"ada": mood}}}], True) for mood in ("suspicious", "frustrated", "hostile")),
        ("stress", [{"set": {"mood": {"ada": "focused"}}}], False),
        ("pressure", [{"pressure": {"triangle": "t", "cause": "external"}}], True),
        ("pressure", [], False),
        ("recent", [tell("bo", "ada", "b", lie=True), {"wait": 10}], True),
        ("recent", [tell("bo", "ada", "b", lie=True), {"wait": 11}], False),
        ("recent", [], False),
    ],
)
def test_what_loosens_a_tongue(desk, rate, steps, volunteers):
    play = stage(
        desk,
        {"volunteer": 1e-9, rate: 1e10},
        characters=hero(),
        npcs=[npc("ada", knows={"world.a": "knows_of"}), npc("bo"), npc("cy")],
        triangles=[{"id": "t", "members": ["ada", "bo", "cy"], "threshold": 25}],
    )
    assert bool(rows(after(play, *steps, {"ask": "ada"}), "told")) == volunteers

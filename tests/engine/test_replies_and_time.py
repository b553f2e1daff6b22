"""Replies, variables, time, presence, priority and weight, each on the smallest story that shows it."""

import pytest
from helpers.engine_story import after, holds, learn, played, rows, stage, tell
from helpers.project import grants, line, needs, npc, thought

from settled_reach_cli import StepError

TALK, ASK = {"talk": "ada", "say": "hello"}, {"choose": "ask"}
COUNT = [{"id": "count", "range": [0, 2]}]


def reply(id, to="ask", **more):
    return {"id": id, "text": f"The {id}.", "npc": "ada", "replies_to": to, **more}


def exchange(desk, *lines, ask=None, **sections):
    return stage(desk, lines=[line("hello"), line("ask", speaker="player", **ask or {}), *lines], **sections)


def counts(**test):
    return {"variables": [{"variable": "count", **test}]}


def since(name, **window):
    return {"since": {"played": name, **window}}


def automatic(id, prerequisites, **more):
    return {"id": id, "automatic": True, "prerequisites": prerequisites, **more}


def events(play):
    return [each.subject for each in rows(play, "event")]


def test_a_reply_follows_its_option_and_is_in_no_pool(desk):
    play = exchange(desk, reply("answer", access=["public"], situation=["routine"]))
    assert holds(play, can_say={"ada": {"hello": True}})
    with pytest.raises(StepError, match="replies only to ask"):
        play.step({"talk": "ada", "say": "answer"})
    assert played(after(play, TALK, ASK)) == ["ask", "answer"]


def test_the_reply_is_picked_after_the_options_effects_by_priority(desk):
    notices = reply("notices", priority=6, prerequisites=counts(at_least=2))
    play = after(exchange(desk, reply("shrugs"), notices, ask={"effects": counts(add=1)}, variables=COUNT), TALK, ASK)
    assert played(play) == ["ask", "shrugs"]
    with pytest.raises(StepError, match="has priority 5, and notices has 6"):
        play.step({**ASK, "say": "shrugs"})
    assert played(play.step(ASK)) == ["ask", "notices"]


def test_there_is_silence_only_where_a_reply_was_written(desk):
    assert rows(after(exchange(desk, reply("later", prerequisites=needs(a="suspects"))), TALK, ASK), "silence")
    assert not rows(after(exchange(desk), TALK, ASK), "silence")


@pytest.mark.parametrize("between", [ASK, {"wait": 0}, {"talk": "ada", "say": "other"}])
def test_a_follow_up_is_offered_only_while_its_line_is_the_last_said(desk, between):
    play = exchange(desk, line("other"), reply("press", "hello", speaker="player")).step(TALK)
    assert played(after(play, learn("a"), {"choose": "press"})) == ["press"]
    with pytest.raises(StepError):
        after(play, between, {"choose": "press"})


def test_changes_apply_in_order_and_stop_at_the_ends(desk):
    changes = [{"variable": "count", "add": each} for each in (5, -1, -4, 1)]
    play = stage(desk, variables=COUNT, events=[{"id": "sum", "effects": {"variables": changes}}])
    assert [each.value for each in rows(play.step({"event": "sum"}), "variable")] == ["2", "1", "0", "1"]
    with pytest.raises(StepError, match="runs from 0 to 2"):
        play.step({"set": {"variables": {"count": 3}}})


@pytest.mark.parametrize(("minutes", "is_open"), [(1, False), (2, True), (3, True), (4, False)])
def test_a_window_opens_at_its_first_minute_and_is_shut_at_its_last(desk, minutes, is_open):
    play = stage(desk, lines=[line("hello"), line("soon", prerequisites=since("hello", at_least=2, under=4))])
    assert holds(play.step({"wait": 3}), can_say={"ada": {"soon": False}})
    assert holds(after(play, TALK, {"wait": minutes}), can_say={"ada": {"soon": is_open}})


def test_a_cooldown_runs_from_the_last_time(desk):
    play = after(stage(desk, lines=[line("hello", cooldown=5)]), TALK, {"wait": 5}, TALK, {"wait": 4})
    assert holds(play, can_say={"ada": {"hello": False}})
    assert holds(play.step({"wait": 1}), can_say={"ada": {"hello": True}})


def test_a_long_wait_stops_at_each_minute_that_matters(desk):
    chain = [
        automatic("late", since("brief", at_least=500_000)),
        automatic("brief", since("hello", at_least=20, under=21)),
        automatic("faded", {**needs(a="suspects"), "unless": needs(a="knows_of")}),
    ]
    play = after(stage(desk, events=chain), TALK, learn("a", "knows_details"), {"wait": 525_600})
    assert events(play) == ["faded", "brief", "late"]
    assert [each.value for each in rows(play, "waited")] == ["2", "18", "500000", "25580"]


def test_the_first_automatic_event_by_id_happens_and_the_search_starts_again(desk):
    heard = {"played": "hello"}
    chain = [
        automatic("c", {**heard, "unless": {"played": "a"}}),
        automatic("b", heard, grants=grants(a="knows_of")),
        automatic("a", {"played": "b"}, trigger="observe_anomaly"),
    ]
    lines = [line("hello"), thought("learned", trigger="fact_learned"), thought("odd", trigger="observe_anomaly")]
    play = stage(desk, events=chain, lines=lines).step(TALK)
    assert (events(play), played(play)) == (["b", "a"], ["hello", "learned", "odd"])
    assert not events(play.step(TALK))
    with pytest.raises(StepError, match="is automatic"):
        play.step({"event": "c"})


def test_an_event_step_goes_to_its_place_and_an_automatic_one_waits_there(desk):
    ambush = {"id": "ambush", "automatic": True, "location": "dock"}
    play = stage(desk, events=[ambush, {"id": "search", "location": "dock"}]).step({"wait": 9})
    assert not events(play)
    assert events(play.step({"event": "search"})) == ["search", "ambush"]


@pytest.mark.parametrize(
    "step",
    [
        TALK,
        {"ask": "ada"},
        {"observe": "ada"},
        {"confront": "ada"},
        tell("ada", "bo", "a"),
        {"converse": ["bo", "ada"]},
    ],
)
def test_an_npc_answers_the_option_that_sends_them_away_and_is_then_gone(desk, step):
    ada = npc("ada", knows={"world.a": "knows_of"}, prerequisites={"unless": {"played": "ask"}})
    play = after(exchange(desk, reply("goodbye"), npcs=[ada, npc("bo")]), TALK, ASK)
    assert played(play) == ["ask", "goodbye"] and rows(play, "gone")
    with pytest.raises(StepError, match="Ada is away"):
        play.step(step)


def test_weight_stands_in_for_the_base_and_precedence_comes_before_priority(desk):
    heated = line("heated", situation=["confrontation"], priority=1)
    play = stage(desk, lines=[line("hello", weight=3), line("other", weight=1), line("low", priority=4), heated])
    drawn = [played(play := play.step({"talk": "ada"}))[0] for _ in range(200)]
    assert set(drawn) == {"hello", "other"} and 130 < drawn.count("hello") < 170
    assert played(after(play, {"set": {"situations": ["confrontation"]}}, {"talk": "ada"})) == ["heated"]

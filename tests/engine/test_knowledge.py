import pytest
from helpers.engine_story import after, hero, holds, learn, played, rows, stage, tell
from helpers.project import facts, grants, line, needs, npc, thought

from settled_reach_cli import StepError

CHANGES = [thought(name, trigger=name) for name in ("new_entity", "fact_learned", "level_upgrade")]


def test_learning_raises_a_level_and_never_lowers_it(desk):
    play = after(stage(desk), learn("a", "suspects"), learn("a", "knows_details"), learn("a", "suspects"))
    assert (play.knows("world.a"), play.knows("world.b")) == ("knows_details", "none")


@pytest.mark.parametrize(
    ("minutes", "level"), [(0, "direct"), (1, "knows_details"), (2, "knows_of"), (3, "suspects"), (10**9, "suspects")]
)
def test_a_level_is_lost_each_minute_down_to_suspects(desk, minutes, level):
    assert after(stage(desk), learn("a", "direct"), {"wait": minutes}).knows("world.a") == level


def test_only_waiting_passes_time(desk):
    assert after(stage(desk), learn("a", "direct"), *[{"talk": "ada"}] * 700).knows("world.a") == "direct"


def test_short_waits_add_up_and_even_a_weak_reminder_restarts_the_clock(desk):
    play = after(stage(desk, {"decay_minutes": 4}), learn("a", "knows_details"), {"wait": 3})
    assert after(play, {"wait": 1}).knows("world.a") == "knows_of"
    assert after(play, learn("a", "suspects"), {"wait": 3}).knows("world.a") == "knows_details"


def test_a_reminder_does_not_bring_back_what_has_faded(desk):
    assert after(stage(desk), learn("a", "direct"), {"wait": 2}, learn("a", "suspects")).knows("world.a") == "knows_of"


def test_nothing_falls_below_its_background_level(desk):
    play = stage(
        desk,
        characters=hero(knows={"world.a": "knows_of"}, relationships={"ada": "hostile"}),
        npcs=[npc("ada", knows={"world.b": "knows_details"}), npc("bo")],
    )
    play = after(play, learn("a", "direct"), {"observe": "bo"}, tell("ada", "bo", "b"), {"wait": 99})
    assert holds(
        play,
        knows={"world.a": "knows_of"},
        confidence={"ada": "knows_of", "bo": "suspects"},
        npc_knows={"ada": {"world.b": "knows_details"}, "bo": {"world.b": "suspects"}},
    )


def test_how_well_people_are_known(desk):
    play = stage(desk, characters=hero(relationships={"ada": "known", "bo": "unknown"}, interactions={"cy": 2}))
    assert holds(play, confidence={"ada": "knows_of", "bo": "none", "cy": "suspects"})
    assert holds(play.step({"talk": "bo"}), confidence={"bo": "suspects"}, relationship={"bo": "unknown"})
    assert holds(play.step({"observe": "bo"}), confidence={"bo": "direct"})


def test_observing_opens_direct_until_it_fades_and_seen_for_good(desk):
    lines = [
        line("direct", prerequisites={"entities": {"entity": "ada", "min_confidence": "direct"}}),
        line("seen", prerequisites={"entities": {"entity": "ada", "seen": True}}),
        line("secret", trust="secret"),
    ]
    play = stage(desk, lines=lines, characters=hero(relationships={"ada": "friendly"}))
    assert holds(play.step({"observe": "bo"}), can_say={"ada": {"direct": False, "seen": False, "secret": False}})
    play = after(play, {"observe": "ada"}, {"set": {"phase": "night"}})
    assert holds(play, can_say={"ada": {"direct": True, "seen": True, "secret": True}})
    assert holds(play.step({"wait": 1}), can_say={"ada": {"direct": False, "seen": True}})


def test_each_change_raises_its_trigger_and_old_news_raises_nothing(desk):
    play, heard = stage(desk, lines=CHANGES), []
    for step in (learn("a"), learn("a"), learn("a", "direct"), {"talk": "ada"}, {"talk": "ada"}, {"observe": "ada"}):
        play = play.step(step)
        heard.append(played(play))
    assert heard == [["fact_learned"], [], ["level_upgrade"], ["new_entity"], [], ["level_upgrade"]]


def test_what_npcs_learn_and_what_is_set_raise_nothing(desk):
    play = stage(desk, lines=CHANGES).step(
        {"set": {"confidence": {"cy": "direct"}, "npc_knows": {"ada": {"world.a": "knows_of"}}}}
    )
    assert played(play) == played(play.step(tell("ada", "bo", "a"))) == []


@pytest.mark.parametrize("first", [0, 1, 2])
def test_one_thought_a_step_the_contradiction_then_its_own_trigger_then_a_change(desk, first):
    order = ["knowledge_contradiction", "observe_anomaly", "fact_learned"]
    play = stage(
        desk,
        facts=[*facts("a", contradicts="world.b"), *facts("b")],
        characters=hero(knows={"world.b": "knows_of"}),
        events=[{"id": "sight", "trigger": "observe_anomaly", "grants": grants(a="knows_of")}],
        lines=[thought(name, trigger=name, priority=rank) for rank, name in enumerate(order) if rank >= first],
    )
    assert played(play.step({"event": "sight"})) == [order[first]]


def test_what_a_thought_grants_is_an_inference_and_raises_no_second_thought(desk):
    play = stage(desk, lines=[thought("idea", grants=grants(a="suspects"), once=True), *CHANGES])
    play = play.step({"trigger": "time_idle"})
    assert played(play) == ["idea"]
    assert rows(play, "learned")[0].text.endswith("worked out")
    assert played(play.step({"trigger": "time_idle"})) == []


def test_a_tied_thought_can_be_named_but_not_an_outranked_one(desk):
    lines = [thought(name, trigger="fact_learned", priority=rank) for name, rank in (("x", 5), ("y", 5), ("z", 4))]
    play = stage(desk, lines=lines)
    assert [played(play.step(learn("a") | {"thought": name})) for name in "xy"] == [["x"], ["y"]]
    with pytest.raises(StepError, match="has priority 4, and x has 5"):
        play.step(learn("a") | {"thought": "z"})
    with pytest.raises(StepError, match="trigger that this step does not raise"):
        after(play, learn("a"), learn("a") | {"thought": "x"})


def test_an_event_needs_its_prerequisites_and_its_character(desk):
    events = [{"id": "gated", "prerequisites": needs(a="knows_of")}, {"id": "theirs", "characters": "other"}]
    play = stage(desk, events=events, characters=[{"id": "hero"}, {"id": "other"}])
    assert rows(after(play, learn("a"), {"event": "gated"}), "event")
    with pytest.raises(StepError, match=r"needs world\.a at knows_of; it is only at suspects"):
        after(play, learn("a", "suspects"), {"event": "gated"})
    with pytest.raises(StepError, match="only for the other"):
        play.step({"event": "theirs"})


def test_every_effect_applies_when_a_line_plays(desk):
    effects = {
        "relationship": {"target": "bo", "state": "friendly"},
        "mood": {"target": "bo", "mood": "warm"},
        "entity_attributes": {"entity": "bo", "key": "behavior_flags", "value": "late"},
        "entities": {"entity": "bo", "confidence": "knows_details"},
        "pressure": {"triangle": "t", "cause": "external"},
    }
    play = stage(desk, lines=[line("x", effects=effects)], triangles=[{"id": "t", "members": ["ada", "bo", "cy"]}])
    assert holds(
        after(play, {"set": {"attributes": {"bo": {"behavior_flags": "early"}}}}, {"talk": "ada"}),
        relationship={"bo": "friendly", "ada": "unknown"},
        mood={"bo": "warm", "ada": "content"},
        attributes={"bo": {"behavior_flags": ["early", "late"]}},
        confidence={"bo": "knows_details"},
        pressure={"t": 25},
    )

import pytest
from helpers.engine_story import after, hero, holds, learn, played, rows, stage, tell
from helpers.project import facts, grants, line, npc, thought

from settled_reach_cli import StepError

LIE, SIGHT = {"talk": "ada", "say": "alibi"}, {"event": "sight"}


def liar(desk, source="observation", **start):
    return stage(
        desk,
        facts=[*facts("alibi", contradicts="world.truth"), *facts("truth", "other")],
        characters=hero(**start),
        lines=[
            line("alibi", access=["public", "hostile"], lie=True, grants=grants(alibi="knows_of")),
            thought("doubt", trigger="knowledge_contradiction"),
        ],
        events=[{"id": "sight", "source": source, "grants": grants(truth="suspects")}],
    )


def test_a_lie_enters_as_true_and_an_unrelated_fact_does_not_expose_it(desk):
    play = after(liar(desk), LIE, learn("other"))
    assert holds(play, knows={"world.alibi": "knows_of"}, relationship={"ada": "unknown"}, can_confront={"ada": False})


@pytest.mark.parametrize("source", ["observation", "evidence"])
@pytest.mark.parametrize("steps", [(LIE, SIGHT), (SIGHT, LIE)])
def test_a_lie_is_caught_in_either_order_and_only_once(desk, source, steps):
    play = after(liar(desk, source, relationships={"ada": "friendly"}), *steps)
    assert holds(
        play,
        line="doubt",
        knows={"world.alibi": "knows_of", "world.truth": "suspects"},
        contradicted=["world.alibi", "world.truth"],
        relationship={"ada": "person_of_interest", "bo": "unknown"},
        attributes={"ada": {"contradiction_flagged": "alibi"}},
        can_confront={"ada": True, "bo": False},
    )
    forgiven = play.step({"set": {"relationship": {"ada": "friendly"}}})
    for step in (LIE, SIGHT, learn("truth", "direct")):
        assert "doubt" not in played(forgiven.step(step))
        assert forgiven.step(step).relationship("ada") == "friendly"


def test_a_hostile_liar_stays_hostile(desk):
    play = after(liar(desk, relationships={"ada": "hostile"}), LIE, SIGHT)
    assert holds(play, relationship={"ada": "hostile"}, can_confront={"ada": True})


@pytest.mark.parametrize(
    ("source", "start", "steps"),
    [
        ("observation", {}, [LIE, tell("bo", "player", "truth", lie=True)]),
        ("observation", {"knows": {"world.alibi": "knows_of"}}, [SIGHT]),
        ("observation", {"knows": {"world.truth": "knows_of"}}, [LIE]),
        ("inference", {}, [LIE, SIGHT]),
    ],
    ids=["two tellers", "a belief overturned", "a belief denied", "only an inference"],
)
def test_without_proof_against_a_teller_nobody_is_blamed(desk, source, start, steps):
    assert holds(
        after(liar(desk, source, **start), *steps),
        line="doubt",
        contradicted=["world.alibi", "world.truth"],
        relationship={"ada": "unknown", "bo": "unknown"},
        can_confront={"ada": False, "bo": False},
    )


def test_seeing_for_oneself_later_settles_which_teller_lied(desk):
    play = after(liar(desk), LIE, tell("bo", "player", "truth", lie=True), SIGHT)
    assert holds(play, can_confront={"ada": True, "bo": False})
    assert played(play) == []


def echoed(desk, **pell):
    return stage(
        desk,
        facts=[*facts("gate_shut", contradicts=["world.gate_open"]), *facts("gate_open")],
        npcs=[npc("oda", role="keeper"), npc("pell", role="widow", **pell), npc("quin", role="clerk")],
        events=[{"id": "read_the_log", "source": "evidence", "grants": grants(gate_open="knows_of")}],
        lines=[
            line("oda_lies", role="keeper", lie=True, grants=grants(gate_shut="knows_of")),
            line("pell_sighs", role="widow"),
        ],
    ).step({"talk": "oda", "say": "oda_lies"})


def shut(teller, listener, **more):
    return tell(teller, listener, "gate_shut", **more)


@pytest.mark.parametrize(
    "way_back",
    [
        [shut("pell", "player")],
        [shut("pell", "quin"), shut("quin", "player")],
        [shut("pell", "quin", overheard=True)],
    ],
    ids=["told back", "through two", "overheard"],
)
def test_nobody_is_blamed_for_what_they_had_from_the_character(desk, way_back):
    play = after(echoed(desk), shut("player", "pell"), *way_back, {"event": "read_the_log"})
    assert holds(
        play,
        can_confront={"oda": True, "pell": False, "quin": False},
        relationship={"oda": "person_of_interest", "pell": "unknown", "quin": "unknown"},
    )


@pytest.mark.parametrize(
    ("pell", "before"),
    [({"knows": {"world.gate_shut": "knows_of"}}, []), ({}, [shut("oda", "pell", lie=True)])],
    ids=["from the start", "from the liar"],
)
def test_someone_who_knew_it_before_the_character_told_them_is_still_blamed(desk, pell, before):
    play = after(echoed(desk, **pell), *before, shut("player", "pell"), shut("pell", "player"))
    assert holds(play.step({"event": "read_the_log"}), can_confront={"oda": True, "pell": True, "quin": False})


def accused(desk, tolerance="medium", relationship="known", engine=None, lines=None):
    replies = [
        line(outcome, access=["public", "hostile"], situation="confrontation", outcome=outcome)
        for outcome in ("confess", "deflect", "deny")
    ]
    return stage(
        desk,
        engine=engine,
        npcs=[npc("ada", tolerance=tolerance, secrets="world.a"), npc("bo")],
        characters=hero(relationships={"ada": relationship}),
        lines=[line("hello"), *(replies if lines is None else lines)],
    ).step(learn("a", "knows_details"))


@pytest.mark.parametrize(("tolerance", "outcome"), [("low", "confess"), ("medium", "deflect"), ("high", "deny")])
@pytest.mark.parametrize(
    ("before", "cooled"),
    [
        ("friendly", "known"),
        ("known", "person_of_interest"),
        ("unknown", "person_of_interest"),
        ("person_of_interest", "person_of_interest"),
        ("hostile", "hostile"),
    ],
)
def test_tolerance_gives_the_outcome_and_the_relationship_cools(desk, tolerance, outcome, before, cooled):
    play = accused(desk, tolerance, before).step({"confront": "ada"})
    assert played(play) == [outcome]
    assert play.relationship("ada") == cooled


def test_grounds_take_their_own_secret_in_detail(desk):
    play = accused(desk)
    assert holds(play, can_confront={"ada": True, "bo": False})
    with pytest.raises(StepError, match="no grounds to confront Ada") as refusal:
        after(play, {"wait": 1}, learn("b", "direct"), {"confront": "ada"})
    assert "world.a at knows_details (now knows_of)" in refusal.value.help


def test_with_no_confrontation_line_the_reply_is_silence(desk):
    assert holds(accused(desk, lines=[]).step({"confront": "ada"}), silence=True)


def test_the_reply_is_chosen_before_anything_changes_and_its_effects_come_last(desk):
    mend = {"relationship": {"target": "ada", "state": "friendly"}}
    lines = [
        line("as_friends", access="insider", situation="confrontation", effects=mend),
        line("as_enemies", access="hostile", situation="confrontation"),
        thought("shaken", trigger="post_confrontation", npc="ada"),
    ]
    play = accused(desk, "high", "friendly", lines=lines).step({"confront": "ada"})
    assert played(play) == ["as_friends", "shaken"]
    assert [each.value for each in rows(play, "relationship")] == ["known", "friendly"]


@pytest.mark.parametrize(("engine", "mood"), [("current", "content"), ("intended", "suspicious")])
def test_only_the_intended_engine_leaves_them_suspicious(desk, engine, mood):
    assert holds(accused(desk, engine=engine).step({"confront": "ada"}), mood={"ada": mood})


def test_the_history_states(desk):
    play, talk = accused(desk, relationship="friendly"), {"talk": "ada"}
    assert holds(play, history={"ada": "first_meeting"})
    for step, history in [
        ({"ask": "ada"}, "first_meeting"),
        (talk, "acquainted"),
        (talk, "acquainted"),
        (talk, "established"),
        ({"walk_away": "ada"}, "post_walkaway"),
        ({"confront": "ada"}, "tense"),
        ({"confront": "ada"}, "post_confrontation"),
    ]:
        play = play.step(step)
        assert holds(play, history={"ada": history, "bo": "first_meeting"})


def test_walking_away_unsettles_them_and_changes_no_relationship(desk):
    play = accused(desk, relationship="friendly")
    assert holds(play.step({"walk_away": "ada"}), mood={"ada": "suspicious"}, relationship={"ada": "friendly"})
    with pytest.raises(StepError, match="has not met Bo"):
        play.step({"walk_away": "bo"})

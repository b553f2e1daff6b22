import pytest
from helpers.engine_story import after, hero, holds, learn, played, rows, stage, tell
from helpers.project import facts, line, npc, thought

import settled_reach_cli
from settled_reach_cli import StepError

WITNESS = [thought(name, trigger=name) for name in ("overhear", "observe_conversation")]
CERTAIN = {"gossip_medium": 1}


def cast(level="knows_details", **bo):
    return [npc("ada", knows={"world.a": level}), npc("bo", **bo), npc("cy")]


@pytest.mark.parametrize(
    ("level", "regard", "heard"),
    [
        ("direct", "friendly", "knows_of"),
        ("knows_details", "unknown", "knows_of"),
        ("suspects", "friendly", "suspects"),
        ("knows_details", "person_of_interest", "suspects"),
        ("knows_details", "hostile", "suspects"),
    ],
)
def test_how_much_a_listener_believes(desk, level, regard, heard):
    play = stage(desk, npcs=cast(level, relationships={"ada": regard}), characters=hero(relationships={"ada": regard}))
    play = after(play, tell("ada", "bo", "a"), tell("ada", "player", "a"))
    assert holds(play, npc_knows={"bo": {"world.a": heard}, "cy": {"world.a": "none"}}, knows={"world.a": heard})


@pytest.mark.parametrize("teller", ["player", "cy"])
def test_a_teller_must_know_the_fact_unless_it_is_a_lie(desk, teller):
    play = stage(desk)
    with pytest.raises(StepError, match=r"does not know world\.a"):
        play.step(tell(teller, "bo", "a"))
    play = play.step(tell(teller, "bo", "a", lie=True))
    assert holds(play, npc_knows={"bo": {"world.a": "knows_of"}, "cy": {"world.a": "none"}}, knows={"world.a": "none"})


@pytest.mark.parametrize("step", [tell("ada", "npc:ada", "a"), {"converse": ["ada", "npc:ada"]}])
def test_nobody_gossips_with_themselves(desk, step):
    with pytest.raises(StepError, match="themselves"):
        stage(desk, npcs=cast()).step(step)


@pytest.mark.parametrize("converse", [False, True])
@pytest.mark.parametrize(
    ("how", "level", "aware", "thoughts"),
    [
        ({}, "none", [], []),
        ({"seen": True}, "none", [], ["observe_conversation"]),
        ({"overheard": True}, "knows_of", ["npc:ada", "npc:bo"], ["overhear"]),
    ],
)
def test_what_a_bystander_learns(desk, converse, how, level, aware, thoughts):
    play = stage(desk, CERTAIN, npcs=cast(), lines=WITNESS)
    play = play.step({"converse": ["ada", "bo"], **how} if converse else tell("ada", "bo", "a", **how))
    assert holds(play, npc_knows={"bo": {"world.a": "knows_of"}}, knows={"world.a": level})
    assert ([each.to for each in rows(play, "knows_that")], played(play)) == (aware, thoughts)


def test_seeing_a_talk_spreads_suspicion_whatever_is_really_said(desk):
    play = after(stage(desk, {"gossip_medium": 0}), learn("a"), tell("player", "ada", "a"))
    assert holds(play, knows_that={"ada": "world.a"})
    assert rows(play.step({"converse": ["bo", "cy"], "seen": True}), "knows_that") == []
    play = play.step({"converse": ["bo", "ada"], "seen": True})
    assert [(each.to, each.value) for each in rows(play, "knows_that")] == [("npc:bo", "suspects")]
    assert holds(play, npc_knows={"bo": {"world.a": "none"}})


def test_both_share_but_each_holds_back_only_their_own_secrets(desk):
    npcs = [
        npc("ada", knows={"world.a": "knows_of", "world.b": "knows_of"}, secrets="world.b"),
        npc("bo", knows={"world.c": "knows_of"}, secrets="world.a"),
    ]
    play = stage(desk, CERTAIN, npcs=npcs).step({"converse": ["ada", "bo"]})
    assert holds(play, npc_knows={"bo": {"world.a": "knows_of", "world.b": "none"}, "ada": {"world.c": "knows_of"}})


@pytest.mark.parametrize(
    ("trait", "regard", "chance"),
    [("low", "unknown", 0.05), ("medium", "known", 0.225), ("high", "friendly", 0.7), ("high", "hostile", 0.175)],
)
def test_sharing_follows_the_trait_and_the_trust(desk, trait, regard, chance):
    ada = npc("ada", gossip=trait, relationships={"bo": regard}, knows={"world.a": "knows_of"})
    play, told = stage(desk, npcs=[ada, npc("bo")]), 0
    for _ in range(600):
        play = after(play, {"set": {"npc_knows": {"bo": {"world.a": "none"}}}}, {"converse": ["ada", "bo"]})
        told += len(rows(play, "told"))
    assert told / 600 == pytest.approx(chance, abs=4 * (chance * (1 - chance) / 600) ** 0.5)


def test_an_unrelated_step_or_fact_shifts_no_draw(desk):
    def story(npcs, *noise):
        play, heard = stage(desk, npcs=npcs, lines=[line(name) for name in "wxyz"]), []
        for _ in range(30):
            play = after(play, *noise, {"set": {"npc_knows": {"bo": {"world.a": "none"}}}}, {"converse": ["ada", "bo"]})
            heard.append("world.a" in [each.subject for each in rows(play, "told")])
            play = play.step({"talk": "ada"})
            heard += played(play)
        return heard

    plain = story(cast())
    assert {True, False, *"wxyz"} == set(plain)
    assert story(cast(knows={"world.b": "knows_of"}), {"talk": "cy"}, {"converse": ["bo", "cy"]}) == plain


def triangle(desk, **assumed):
    return stage(
        desk,
        assumed,
        npcs=[npc("ada", secrets="world.b"), npc("bo"), npc("cy"), npc("di", secrets="world.b")],
        characters=hero(
            knows=dict.fromkeys(["world.a", "world.b"], "knows_details"),
            relationships=dict.fromkeys(["ada", "bo", "di"], "known"),
        ),
        triangles=[{"id": "t", "members": ["ada", "bo", "cy"], "facts": "world.a", "threshold": 35}],
        lines=[
            line("hello"),
            line("outburst", situation="confrontation"),
            line("reply", situation="confrontation", outcome="deflect"),
        ],
    )


def push(cause):
    return {"pressure": {"triangle": "t", "cause": cause}}


@pytest.mark.parametrize(
    ("steps", "pressure"),
    [
        ([push("observed")], 10),
        ([push("external")], 25),
        ([{"ask": "di", "about": "ada"}], 15),
        ([{"ask": "ada", "about": "di"}], 0),
        ([tell("player", "di", "a"), tell("di", "ada", "a")], 40),
        ([tell("player", "di", "a"), {"wait": 5}, tell("player", "di", "a")], 20),
        ([tell("player", "di", "b"), learn("a", "direct")], 0),
        ([{"set": {"npc_knows": {"di": {"world.a": "knows_of"}}}}], 0),
        ([{"confront": "ada", "about": "bo"}], 30),
        ([{"confront": "ada", "about": "di"}, {"confront": "di", "about": "bo"}], 0),
        ([{"confront": "ada"}, {"confront": "ada", "about": "ada"}], 0),
    ],
)
def test_what_adds_pressure_and_what_does_not(desk, steps, pressure):
    assert holds(after(triangle(desk), *steps), pressure={"t": pressure})


@pytest.mark.parametrize("left", [0, 5])
def test_at_the_threshold_the_next_talk_with_a_member_boils_over_once(desk, left):
    play = triangle(desk, pressure_after_boiling=left).step(push("external"))
    assert holds(play.step({"talk": "bo"}), line="hello", can_confront={"bo": False}, pressure={"t": 25})
    play = after(play, push("observed"), {"talk": "di"})
    assert holds(play, line="hello", can_confront={"bo": True, "cy": True}, pressure={"t": 35})
    assert [each.id for each in play.would_play("bo").candidates] == ["outburst"]
    play = play.step({"talk": "bo"})
    assert holds(play, line="outburst", pressure={"t": left}, relationship={"bo": "known"})
    assert played(play.step({"talk": "ada"})) == ["hello"]


@pytest.mark.parametrize(
    ("step", "known"),
    [
        ({"ask": "ada", "say": "chat", "volunteers": "world.b"}, ["none", "knows_of"]),
        ({"converse": ["bo", "ada"], "overheard": True, "shares": ["world.a", "world.b"]}, ["knows_of", "knows_of"]),
        ({"converse": ["ada", "bo"], "overheard": True, "shares": []}, ["none", "none"]),
        ({"ask": "ada", "volunteers": "world.secret"}, None),
        ({"ask": "bo", "volunteers": "world.a"}, None),
        ({"converse": ["ada", "bo"], "shares": ["world.a", "world.secret"]}, None),
    ],
)
def test_a_step_can_say_what_luck_would_otherwise_decide(desk, step, known):
    knows = dict.fromkeys(["world.a", "world.b", "world.secret"], "knows_details")
    people = [npc("ada", knows=knows, secrets=["world.secret"]), npc("bo")]
    desk.story(facts=facts("a", "b", "secret"), npcs=people, lines=[line("chat")])
    play = settled_reach_cli.load(desk.root).start()
    if known is None:
        with pytest.raises(settled_reach_cli.StepError):
            play.step(step)
    else:
        assert [play.step(step).knows(fact) for fact in ("world.a", "world.b")] == known

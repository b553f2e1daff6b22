import random

import pytest
from helpers.ensemble_stories import story_of
from helpers.project import HERO, facts, grants, line, needs, npc, thought

TIP = line("tip", grants=grants(a="knows_of"))
ONE_TIP = TIP | {"once": True}
X = line("x", prerequisites=needs(a="knows_of"))
HEAR, WAIT = {"talk": "ada", "say": "tip"}, {"wait": 1}


def ask(desk, lines, steps, name="x", **scenario):
    """Return the answer, having replayed its witness."""
    desk.story(facts=facts("a", "b"), npcs=[npc("ada"), npc("bo")], characters=HERO, lines=lines)
    desk.write("s.yaml", {"scenario": "s", "steps": steps, **scenario})
    answer = desk.json("why", name, "--after", "s.yaml", "--witness", "w.yaml")
    assert not answer["witness"] or desk.sr("play", "w.yaml").code == 0
    return answer


LEARN_B = {"learn": {"fact_id": "world.b", "confidence": "knows_of"}}
CYCLE = line("cycle", prerequisites=needs(b="suspects"), grants=grants(b="knows_of"))
CASES = {
    "still open": ([ONE_TIP, X], [HEAR], "reachable", "1 step"),
    "faded, with a source that repeats": ([TIP, X], [HEAR, WAIT], "reachable", "2 steps"),
    "faded for good": ([ONE_TIP, X], [HEAR, WAIT], "dead", "only from tip, which plays once"),
    "spent": ([line("x", once=True)], [{"talk": "ada"}], "dead", "It plays once"),
    "retired": ([TIP, line("x", prerequisites={"unless": {"played": "tip"}})], [HEAR], "dead", "`unless`"),
    "waits on what is retired": (
        [TIP, line("gone", prerequisites={"unless": {"played": "tip"}}), line("x", prerequisites={"played": "gone"})],
        [HEAR],
        "dead",
        "gone is closed by its `unless`: tip has played",
    ),
    "closed only until it fades": (
        [TIP, line("x", prerequisites={"unless": needs(a="knows_of")})],
        [HEAR],
        "reachable",
        "2 steps",
    ),
    "beaten for good": (
        [TIP, thought("x"), thought("top", priority=9, prerequisites=needs(a="suspects"))],
        [HEAR],
        "dead",
        "top",
    ),
    "beaten until it fades": (
        [TIP, thought("x"), thought("top", priority=9, prerequisites=needs(a="knows_of"))],
        [HEAR],
        "reachable",
        "2 steps",
    ),
    "beaten only somewhere": (
        [TIP, thought("x"), thought("top", priority=9, location="quay")],
        [HEAR],
        "reachable",
        "",
    ),
    "dead from the start, but the scenario opens it": (
        [CYCLE, line("x", prerequisites=needs(b="knows_of"))],
        [LEARN_B],
        "reachable",
        "1 step",
    ),
    "a misspelt trigger": ([TIP, thought("x", trigger="time_idel")], [HEAR], "dead", "never raises"),
    "a greeting": ([TIP, X | {"situation": "greeting"}], [HEAR], "dormant", "greetings"),
    "only an NPC knows it by now": (
        [CYCLE, line("x", prerequisites=needs(b="knows_of"))],
        [
            {"set": {"npc_knows": {"ada": {"world.b": "knows_of"}}}},
            {"tell": {"from": "ada", "to": "bo", "fact_id": "world.b"}},
        ],
        "reachable",
        "",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_whether_it_can_still_play(desk, case):
    lines, steps, verdict, words = CASES[case]
    answer = ask(desk, lines, steps)
    assert answer["verdict"] == verdict, answer
    assert words in answer["reason"]
    assert not answer["witness"] or answer["witness"]["steps"][0].items() >= steps[0].items()


def test_a_search_proves_a_line_lost_or_runs_out(desk):
    lines = [
        TIP,
        line("left", prerequisites={"unless": {"played": ["right", "tip"]}}),
        line("right", prerequisites={"unless": {"played": "left"}}),
        line("x", prerequisites={"played": ["left", "right"]}),
    ]
    assert ask(desk, lines, [WAIT])["verdict"] == "reachable"
    answer = ask(desk, lines, [HEAR])
    assert (answer["verdict"], "close each other" in answer["reason"]) == ("dead", True)
    assert desk.json("why", "x", "--after", "s.yaml", "--budget", 1)["verdict"] == "undecided"


@pytest.mark.parametrize("engine", ["current", {"fresh_first": True}])
def test_the_witness_keeps_the_scenarios_draws(desk, engine):
    lines = [X, *(TIP | {"id": f"tip_{index}", "once": index > 1} for index in range(6))]
    for seed in random.Random(1).sample(range(1000), 4):
        answer = ask(desk, lines, [{"talk": "ada"}, {"ask": "ada"}, {"talk": "ada"}], seed=seed, engine=engine)
        assert (answer["verdict"], answer["witness"]["seed"]) == ("reachable", seed)


def test_a_line_that_played_shows_the_step_that_last_opened_each_gate(desk):
    x = line("x", access="peer", prerequisites=needs(a="knows_of") | {"unless": needs(b="suspects")})
    friends = {"set": {"relationship": {"ada": "known"}}}
    answer = ask(desk, [TIP, x], [HEAR, WAIT, friends, HEAR, HEAR, {"talk": "ada", "say": "x"}, WAIT])
    (play,) = answer["played"]
    assert play["step"] == 6
    assert {each["gate"]: each["opened_by"] for each in play["gates"]} == {
        "situation: [routine]": None,
        "access: [peer]": 3,
        "world.a at knows_of": 4,
        "not (world.b at suspects)": None,
    }
    out = desk.sr("why", "x", "--after", "s.yaml").out
    assert "opened by step 4: talk: ada, say: tip" in out
    assert "Right now: it needs world.a at knows_of; it is only at suspects." in out


def test_a_thought_is_opened_by_its_own_step(desk):
    x = thought("x", trigger="fact_learned", prerequisites=needs(a="suspects"))
    assert ask(desk, [TIP, x], [WAIT, HEAR])["played"] == [
        {"step": 2, "gates": [{"gate": "world.a at suspects", "opened_by": 2}]}
    ]


def test_a_fact_after_a_scenario(desk):
    answer = ask(desk, [ONE_TIP], [HEAR, WAIT], "world.a")
    assert (answer["verdict"], answer["level"], answer["at_most"]) == ("reachable", "suspects", "suspects")


def test_bad_input_is_refused(desk):
    ask(desk, [TIP, X], [HEAR])
    desk.write("bad.yaml", {"scenario": "bad", "steps": [{"talk": "ada", "say": "x"}]})
    asked = (["--all", "--after", "s.yaml"], ["x", "--after", "bad.yaml"], ["x", "--after", "none"], ["wrld.a"])
    results = [desk.sr("why", *each) for each in asked]
    assert [each.code for each in results] == [2, 2, 2, 2]
    assert "bad.yaml:4" in results[1].err
    assert "Did you mean `world.a`?" in results[3].err


@pytest.mark.parametrize("seed", range(4))
def test_part_way_through_a_witness_nothing_that_it_goes_on_to_is_ruled_out(desk, seed):
    desk.story(**story_of(seed))
    chance = random.Random(seed)
    proofs = [each for each in desk.json("why", "--all")["lines"] if each["verdict"] == "reachable"]
    longest = sorted(proofs, key=lambda each: -each["steps"])[:4]
    assert longest[0]["steps"] > 2
    for proof in (each for each in longest if each["steps"] > 2):
        witness = proof["witness"]
        desk.write("s.yaml", witness | {"steps": witness["steps"][: chance.randrange(1, proof["steps"] - 1)]})
        answer = desk.json("why", proof["line_id"], "--after", "s.yaml", "--witness", "w.yaml")
        assert answer["verdict"] == "reachable", answer
        assert desk.sr("play", "w.yaml").code == 0

import itertools
import sys

import pytest
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc, thought


@pytest.fixture
def why(desk):
    """The proof for the line `x`, whose witness, if it has one, is replayed."""

    def ask(*lines, flags=(), **more):
        desk.story(**{"facts": facts("a", "b", "c"), "npcs": [npc("ada")], "characters": HERO, "lines": lines, **more})
        proof = desk.json("why", "x", "--witness", "witness.yaml", *flags)
        if proof["witness"]:
            assert desk.sr("play", "witness.yaml").code == 0
        return proof

    return ask


def verbs(proof):
    return [next(iter(step)) for step in proof["witness"]["steps"]]


def test_a_witness_sets_only_what_it_must(why):
    proof = why(
        line("g", grants=grants(a="knows_of")),
        line("x", access="insider", situation="night_shift", prerequisites=needs(a="knows_of", b="suspects")),
        facts=[*facts("a"), *facts("b", external=True)],
    )
    assert proof["witness"] == {
        "scenario": "why-x",
        "character": "hero",
        "engine": "shipped",
        "steps": [
            {"learn": {"fact_id": "world.b", "confidence": "suspects"}},
            {"talk": "ada", "say": "g"},
            {"set": {"phase": "night", "relationship": {"ada": "friendly"}}},
            {"talk": "ada", "say": "x"},
            {"expect": {"line": "x"}},
        ],
    }


def test_it_waits_for_a_rivals_fact_to_fade(why):
    lines = [
        line("g", grants=grants(a="knows_of")),
        thought("top", priority=6, prerequisites=needs(a="knows_of")),
        thought("x", prerequisites=needs(a="suspects")),
    ]
    assert verbs(why(*lines)) == ["talk", "wait", "trigger", "expect"]


@pytest.mark.parametrize(("least", "verdict"), [("suspects", "reachable"), ("knows_of", "dead")])
def test_a_rival_far_up_a_long_chain_is_decided(why, least, verdict):
    """The rival's fact can fade only if some link of the chain is content with a suspicion."""
    links = [
        line(
            f"l{each}",
            prerequisites=needs(**{f"f{each - 1}": least if each == 20 else "knows_of"}),
            grants=grants(**{f"f{each}": "knows_of"}),
        )
        for each in range(1, 40)
    ]
    ends = [
        line("l0", grants=grants(f0="knows_of")),
        thought("top", priority=6, prerequisites=needs(f5="knows_of")),
        thought("x", prerequisites=needs(f39="knows_of")),
    ]
    proof = why(*links, *ends, facts=facts(*(f"f{each}" for each in range(40))))
    assert proof["verdict"] == verdict


def test_it_uses_up_a_rival_that_plays_once(why):
    assert [
        step.get("say") for step in why(thought("top", priority=6, once=True), thought("x"))["witness"]["steps"]
    ] == ["top", "x", None]


def test_it_takes_the_source_that_teaches_less(why):
    lines = [
        line("chatty", grants=grants(a="knows_of", b="suspects")),
        line("terse", grants=grants(a="knows_of")),
        thought("top", priority=6, prerequisites=needs(b="suspects")),
        thought("x", prerequisites=needs(a="knows_of")),
    ]
    assert why(*lines)["witness"]["steps"][0]["say"] == "terse"


TOGETHER = [
    line("g", grants=grants(a="knows_of", b="knows_of")),
    thought("top", priority=6, prerequisites=needs(b="knows_of")),
    thought("x", prerequisites=needs(a="knows_of")),
]


def test_facts_that_come_and_fade_together_kill_a_line_that_lint_lets_pass(why, desk):
    proof = why(*TOGETHER)
    assert (proof["verdict"], proof["witness"]) == ("dead", None)
    assert "top is eligible too" in proof["reason"]
    assert desk.findings() == []


def test_out_of_budget_is_undecided_and_never_dead(why):
    stranger = {"relationship": {"target": "ada", "state": "unknown"}}
    lines = [
        line("g", grants=grants(a="knows_of")),
        thought("leap", trigger="fact_learned", prerequisites=stranger, grants=grants(b="suspects")),
        thought("top", priority=6, prerequisites=needs(b="suspects")),
        thought("x", prerequisites=needs(a="knows_of")),
    ]
    assert why(*lines)["verdict"] == "reachable"
    proof = why(*lines, flags=["--budget", "1"])
    assert proof["verdict"] == "undecided"
    assert "--budget" in proof["help"]


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ({}, "dead"),
        ({"location": "bar"}, "reachable"),
        ({"prerequisites": {"relationship": {"target": "ada", "state": "unknown"}}}, "reachable"),
    ],
)
def test_a_thought_that_plays_unasked_can_bring_in_a_rival(why, more, verdict):
    lines = [
        line("g", location="bar" if not more else "dock", grants=grants(a="knows_of")),
        thought("reflex", trigger="fact_learned", grants=grants(b="suspects"), **more),
        thought("top", priority=6, prerequisites=needs(b="suspects")),
        thought("x", prerequisites=needs(a="knows_of")),
    ]
    assert why(*lines)["verdict"] == verdict


def test_a_thought_that_plays_once_and_unasked_is_caught_as_it_does(why):
    proof = why(
        line("g", grants=grants(a="knows_of")),
        thought("x", trigger="fact_learned", once=True, prerequisites=needs(a="knows_of")),
    )
    assert verbs(proof) == ["talk", "expect"]


def test_a_reply_is_reached_by_catching_a_lie(why):
    proof = why(
        line("lie", grants=grants(a="knows_of")),
        line("x", situation="confrontation", outcome="deflect"),
        facts=[*facts("a", contradicts="world.b"), *facts("b")],
        events=[{"id": "truth", "grants": grants(b="suspects")}],
    )
    assert verbs(proof) == ["talk", "event", "confront", "expect"]


def test_a_players_option_is_chosen(why):
    assert verbs(why(line("hello"), line("x", speaker="player"))) == ["talk", "choose", "expect"]


def test_a_dormant_lines_witness_runs_with_greetings(why):
    lines = line("g", situation="greeting", grants=grants(a="suspects")), line("x", prerequisites=needs(a="suspects"))
    proof = why(*lines)
    switches = {"greeting": True, "greeting_first": True, "confrontation_mood": True}
    assert (proof["verdict"], proof["witness"]["engine"]) == ("dormant", switches)
    proof = why(*lines, flags=["--engine", "current"])
    assert (proof["verdict"], proof["witness"]["engine"]) == ("dormant", "intended")
    assert why(line("x", situation="greeting"), flags=["--engine", "intended"])["verdict"] == "reachable"


@pytest.mark.parametrize(
    ("more", "says"),
    [
        ({"access": "authority", "trust": "secret"}, "`trust: secret`"),
        ({"prerequisites": needs(gone="suspects")}, "world.gone"),
        ({"role": "cook"}, "No NPC has the role cook"),
        ({"access": "pubic"}, "cannot be read"),
    ],
)
def test_a_dead_line_gets_its_cause_and_exit_0(why, desk, more, says):
    proof = why(line("x", **more))
    assert (proof["verdict"], proof["witness"]) == ("dead", None)
    assert says in proof["reason"]
    assert desk.sr("why", "x").code == 0


def test_a_line_fed_by_an_unreadable_one_is_not_called_dead(why):
    lines = [
        line("low", grants=grants(a="suspects")),
        line("broken", access="pubic", grants=grants(a="knows_of")),
        line("x", prerequisites=needs(a="knows_of")),
    ]
    assert why(*lines)["verdict"] == "undecided"


def test_for_one_character(why):
    lines = [line("g", character="rival", grants=grants(a="suspects")), line("x", prerequisites=needs(a="suspects"))]
    both = {"characters": [*HERO, {"id": "rival"}]}
    assert why(*lines, **both)["witness"]["character"] == "rival"
    assert "hero never" in why(*lines, **both, flags=["--character", "hero"])["reason"]


def test_a_reply_that_one_character_cannot_provoke_names_the_secret(why):
    lines = [
        line("g", character="rival", grants=grants(a="knows_details")),
        line("x", situation="confrontation", outcome="deflect"),
    ]
    proof = why(
        *lines, characters=[*HERO, {"id": "rival"}], npcs=[npc("ada", secrets="world.a")], flags=["--character", "hero"]
    )
    assert "confronting Ada takes world.a at knows_details" in proof["reason"]


def test_an_unknown_id_gets_the_nearest(sample):
    result = sample.sr("why", "kael_confids")
    assert result.code == 2
    assert "`kael_confides`" in result.err


def test_a_witness_does_not_overwrite_other_work(sample):
    before = sample.read("content/npcs.yaml")
    assert sample.sr("why", "kael_confides", "--witness", "content/npcs.yaml").code == 2
    assert sample.read("content/npcs.yaml") == before


def test_a_witness_is_replaced_only_until_a_writer_adds_to_it(sample):
    assert [sample.sr("why", each, "--witness", "w.yaml").code for each in ("kael_confides", "kael_route")] == [0, 0]
    mine = sample.read("w.yaml") + "  - walk_away: kael\n"
    sample.write("w.yaml", mine.encode())
    assert sample.sr("why", "kael_route", "--witness", "w.yaml").code == 2
    assert sample.read("w.yaml") == mine


def test_a_fact_is_not_taken_for_a_misspelt_line(sample):
    assert sample.json("why", "investigation.kael_exit_attempt")["fact_id"] == "investigation.kael_exit_attempt"
    sample.write("s.yaml", {"scenario": "s", "steps": [{"talk": "kael", "say": "investigation.kael_exit_attempt"}]})
    assert "is a fact, not a line" in sample.sr("play", "s.yaml").out


@pytest.fixture
def stack_depth():
    """Lowers Python's limit, so that a short chain is enough to pass it."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(350)
    yield 350
    sys.setrecursionlimit(limit)


def test_a_chain_deeper_than_pythons_stack(desk, monkeypatch, stack_depth):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    from projects import generate_chain

    depth = stack_depth + 50
    generate_chain(desk.root, depth)
    assert desk.findings() == []
    assert len(desk.json("why", f"link_{depth - 1}")["witness"]["steps"]) == depth + 1
    assert {each["verdict"] for each in desk.json("why", "--all")["lines"]} == {"reachable"}
    assert desk.sr("graph", "--to", f"world.fact_{depth - 1}").out.count(" from link_") == depth
    desk.edit("content/chain_000000.yaml", "world.fact_0}]", "world.fact_0, confidence: suspects}]")
    starved = desk.findings(rule="unobtainable-fact")
    assert len(starved) == depth - 1
    assert "highest grant of world.fact_0" in starved[-1]["message"]


def test_the_second_of_two_lines_with_one_id_is_not_called_dead(desk):
    desk.story(npcs=[npc("ada")], lines=[line("x", access="peer"), line("x", access="hostile")])
    assert [each["verdict"] for each in desk.json("why", "--all")["lines"]] == ["reachable", "undecided"]


def test_thoughts_far_along_a_chain_get_past_an_early_rival_within_the_shared_budget(desk):
    """The rival needs a fact from near the start, which has only to fade."""
    topics = [f"f{n}" for n in range(1000)]
    chain = [line("first", grants=grants(f0="knows_of"))]
    for n, (before, topic) in enumerate(itertools.pairwise(topics)):
        gate = needs(**{before: "suspects" if n % 3 else "knows_of"})
        chain.append(line(topic, npc=f"p{n % 50}", prerequisites=gate, grants=grants(**{topic: "knows_of"})))
    thoughts = [thought(f"on_{each}", prerequisites=needs(**{each: "knows_of"})) for each in topics[900:]]
    rival = thought("rival", priority=9, prerequisites=needs(f1="knows_of"))
    people = [npc(f"p{n}") for n in range(50)]
    desk.story(facts=facts(*topics), npcs=people, characters=HERO, lines=[*chain, rival, *thoughts])
    assert {each["verdict"] for each in desk.json("why", "--all")["lines"]} == {"reachable"}


def test_steps_that_only_fresh_first_can_play_are_refused_with_the_cause(desk):
    """A step can name only the first of two lines with one id, and here the second played."""
    desk.story(npcs=[npc("ada")], lines=[line("twin", access="hostile"), line("twin"), line("x", access="peer")])
    desk.write("s.yaml", {"scenario": "s", "steps": [{"talk": "ada"}]})
    assert desk.sr("why", "x", "--after", "s.yaml", "--engine", "intended").code == 0
    result = desk.sr("why", "x", "--after", "s.yaml", "--engine", "intended+fresh_first")
    assert (result.code, "without `fresh_first`" in result.err) == (2, True), result.err

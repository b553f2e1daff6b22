"""Verdicts that turn on who tells whom."""

import pytest
from helpers.project import HERO, facts, grants, line, needs, npc, thought

ALIBI = [*facts("alibi", contradicts=["world.truth"]), *facts("truth", "motive")]
CONFESSION = line("x", npc="bo", situation=["confrontation"], outcome="confess", grants=grants(motive="knows_of"))
TRUTH = {"id": "door_log", "source": "evidence", "grants": grants(truth="knows_of")}
RIVALS = [
    thought("x", prerequisites=needs(a="suspects")),
    thought("top", priority=6, prerequisites=needs(z="suspects")),
]
JUMPS = thought("jumps", trigger="fact_learned", grants=grants(z="suspects"))
TALKER = npc("ada", knows={"world.a": "knows_of", "world.b": "knows_of"})
only_bounded = pytest.mark.xfail(strict=True, reason="undecided: a hearing that may share a step is only bounded")


def verdict(desk, **story):
    desk.story(**{"characters": HERO, **story})
    proof = desk.json("why", "x", "--witness", "witness.yaml", "--character", "hero")
    if proof["witness"]:
        assert desk.sr("play", "witness.yaml").code == 0
        assert [each for each in desk.findings() if each["line_id"] == "x"] == []
    return proof["verdict"]


@pytest.mark.parametrize(
    ("ada", "bo", "lines", "expected"),
    [
        ({"knows": {"world.alibi": "knows_of"}}, {}, [], "reachable"),
        ({}, {}, [line("g", npc="ada", grants=grants(alibi="suspects"))], "dead"),
        ({"knows": {"world.alibi": "knows_of"}}, {"secrets": ["world.alibi"]}, [], "dead"),
    ],
    ids=["from an NPC", "only from the player", "never their secret"],
)
def test_someone_can_be_caught_repeating_a_falsehood(desk, ada, bo, lines, expected):
    never = {"id": "never", "characters": ["rival"], "grants": grants(alibi="suspects")}
    people = {"npcs": [npc("ada", **ada), npc("bo", tolerance="low", **bo)], "characters": [*HERO, {"id": "rival"}]}
    assert verdict(desk, facts=ALIBI, events=[TRUTH, never], lines=[CONFESSION, *lines], **people) == expected


@pytest.mark.parametrize(
    ("others", "expected"), [([npc("bo")], "reachable"), pytest.param([], "dead", marks=only_bounded)]
)
def test_overhearing_can_take_the_place_of_a_thought_that_would_teach_too_much(desk, others, expected):
    lines = [line("g", grants=grants(a="knows_of")), *RIVALS, JUMPS, thought("listens", trigger="overhear")]
    assert verdict(desk, facts=facts("a", "b", "z"), npcs=[TALKER, *others], lines=lines) == expected


@pytest.mark.parametrize(("others", "step"), [([npc("bo")], "shares"), ([], "volunteers")])
def test_two_facts_can_be_learned_with_one_thought_between_them(desk, others, step):
    both = thought("sees_both", trigger="fact_learned", priority=6, prerequisites=needs(a="suspects", b="suspects"))
    source = line("g", grants=grants(b="knows_of")) if step == "volunteers" else line("chat")
    unheard = {"id": "e", "characters": ["rival"], "grants": grants(a="knows_of", b="knows_of")}
    story = {"npcs": [TALKER, *others], "characters": [*HERO, {"id": "rival"}], "events": [unheard]}
    assert verdict(desk, facts=facts("a", "b", "z"), lines=[source, *RIVALS, JUMPS, both], **story) == "reachable"
    assert step in desk.read("witness.yaml")


def test_a_lie_that_one_character_cannot_catch_is_named_as_the_cause(desk):
    desk.story(
        facts=ALIBI,
        npcs=[npc("ada"), npc("bo", tolerance="low", secrets=["world.motive"])],
        characters=[*HERO, {"id": "rival"}],
        events=[{**TRUTH, "characters": ["rival"]}],
        lines=[
            line("lie", npc="bo", grants=grants(alibi="knows_of")),
            line("hearsay", npc="ada", grants=grants(truth="knows_of")),
            CONFESSION,
            thought("solved", prerequisites=needs(motive="suspects")),
        ],
    )
    cause = "The hero cannot catch Bo's lie, world.alibi: the evidence, door_log, is the rival's alone, and hearsay"
    (finding,) = desk.findings(rule="unobtainable-fact")
    assert cause in finding["message"]
    assert "add hero to the `characters` of door_log" in finding["help"]
    assert cause in desk.json("why", "x", "--character", "hero")["reason"]


def test_a_missing_reply_names_the_lie_and_is_not_owed_for_repeating_one(desk):
    lines = [line("lie", npc="bo", grants=grants(alibi="knows_of")), line("chat")]
    desk.story(facts=ALIBI, npcs=[npc("ada"), npc("bo")], characters=HERO, events=[TRUTH], lines=lines)
    (finding,) = desk.findings(rule="missing-outcome")
    assert finding["message"].startswith("Bo can be confronted over a lie (world.alibi),")


@pytest.mark.parametrize(("catalog", "expected"), [(["a", "motive"], "undecided"), (["a", "motive", "b"], "reachable")])
def test_a_secret_that_the_catalog_lacks_is_named_as_the_cause(desk, catalog, expected):
    lines = [line("g", grants=grants(a="knows_of")), CONFESSION]
    people = [npc("ada"), npc("bo", tolerance="low", secrets=["world.b"])]
    desk.story(facts=facts(*catalog, external=True), npcs=people, characters=HERO, lines=lines)
    proof = desk.json("why", "x")
    assert proof["verdict"] == expected
    assert ("world.b" in proof["reason"] and "sr lint" in proof["help"]) == (expected == "undecided")


@pytest.mark.parametrize(("level", "expected"), [("suspects", "broken"), ("knows_of", "kept")])
def test_a_wary_teller_can_leave_the_player_only_suspecting(desk, level, expected):
    promise = {"id": "waits", "never": "x", "before": needs(a="knows_of")}
    lines = [line("x", prerequisites=needs(a=level)), line("g", grants=grants(b="suspects"))]
    people = [npc("ada", knows={"world.a": "knows_details"})]
    desk.story(facts=facts("a", "b"), npcs=people, characters=HERO, lines=lines, promises=[promise])
    (proof,) = desk.json("prove", "waits")["promises"]
    assert proof["verdict"] == expected

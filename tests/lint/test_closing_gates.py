"""What lint calls dead among lines with `played`, `any_of` and `unless`, and the look-alikes that it leaves alone."""

import pytest
from helpers.project import HERO, READS_ALL, facts, grants, line, needs, npc, thought

DEAD_RULES = ("impossible-gate", "unobtainable-fact", "shadowed-line", "dormant-chain")
FRIENDLY = {"relationship": {"target": "ann", "state": "friendly"}}
HOSTILE = {"relationship": {"target": "ann", "state": "hostile"}}
LOW = line("low", grants=grants(a="suspects", b="suspects"))


def found(desk, *lines, characters=HERO, events=(), **ann):
    desk.write("sr.yaml", READS_ALL)
    desk.story(facts=facts("a", "b"), npcs=[npc("ann", **ann)], characters=characters, lines=lines, events=list(events))
    return [each for each in desk.findings() if each["rule"] in DEAD_RULES]


def dead(desk, *lines, **more):
    return {each["line_id"]: each["rule"] for each in found(desk, *lines, **more)}


def gated(name="it", **gates):
    return line(name, prerequisites=gates)


@pytest.mark.parametrize(
    ("gates", "words"),
    [
        ({**needs(a="knows_of"), "unless": needs(a="suspects")}, "its `unless` closes it"),
        ({"played": "first", "unless": {"played": "first"}}, "first has played"),
        ({**FRIENDLY, "unless": FRIENDLY}, "npc:ann is friendly"),
        ({**needs(a="suspects", b="suspects"), "unless": needs(a="suspects", b="suspects")}, "closes it"),
        ({"any_of": [needs(a="knows_of"), FRIENDLY], "unless": [needs(a="suspects"), FRIENDLY]}, "any_of"),
        ({"any_of": [{**FRIENDLY, "unless": FRIENDLY}, HOSTILE], **FRIENDLY}, "No block of its `any_of`"),
        ({"played": "it"}, "needs itself to have played"),
    ],
)
def test_gates_that_clash_are_impossible_on_a_line_and_on_an_event(desk, gates, words):
    (finding,) = found(desk, line("first"), gated(**gates))
    assert (finding["rule"], finding["severity"]) == ("impossible-gate", "error")
    assert words in finding["message"]
    (finding,) = found(desk, line("first"), events=[{"id": "it", "prerequisites": gates}])
    assert finding["rule"] == "impossible-gate"


@pytest.mark.parametrize(
    "gates",
    [
        {**needs(a="suspects"), "unless": needs(a="knows_of")},
        {**needs(a="suspects"), "unless": needs(a="suspects", b="suspects")},
        {**FRIENDLY, "unless": HOSTILE},
        {"any_of": [needs(a="knows_of"), FRIENDLY], "unless": needs(a="suspects")},
        {"any_of": [{"played": "it"}, {"played": "first"}]},
        {"unless": {"played": "it"}},
    ],
)
def test_gates_that_only_look_as_if_they_clash(desk, gates):
    assert found(desk, line("first"), gated(**gates)) == []


def test_a_line_that_waits_on_a_dead_one_is_told_the_broken_link(desk):
    lines = LOW, gated("first", **needs(a="knows_of")), gated("second", played="first"), gated(played=["low", "second"])
    by_line = {each["line_id"]: each for each in found(desk, *lines)}
    assert by_line.keys() == {"first", "second", "it"}
    assert "It needs second to have played, which never happens" in by_line["it"]["message"]
    assert "The highest grant of world.a is suspects, by low" in by_line["it"]["message"]
    assert "Raise that grant" in by_line["it"]["help"]


def test_lines_that_wait_for_each_other_are_a_cycle_until_one_has_a_way_in(desk):
    other = gated("other", played="it")
    findings = found(desk, other, gated(played="other"))
    assert len(findings) == 2
    assert all("cycle: it and other" in each["message"] and "external" not in each["help"] for each in findings)
    assert found(desk, other, gated(any_of=[{"played": "other"}, FRIENDLY])) == []


def test_a_fact_whose_source_waits_on_another_characters_line(desk):
    lines = [
        line("theirs", character="rival"),
        line("source", prerequisites={"played": "theirs"}, grants=grants(a="suspects")),
        thought("it", prerequisites=needs(a="suspects")),
    ]
    (finding,) = found(desk, *lines, characters=[*HERO, {"id": "rival"}])
    assert finding["line_id"] == "it"
    assert "theirs is not for the hero" in finding["message"]


def test_an_any_of_is_dead_only_if_every_block_is(desk):
    (finding,) = found(desk, LOW, gated(any_of=[needs(a="knows_of"), needs(b="knows_of")]))
    assert finding["rule"] == "unobtainable-fact"
    assert "The highest grant of world.a is suspects" in finding["message"]
    assert found(desk, LOW, gated(any_of=[needs(a="knows_of"), needs(b="suspects")])) == []


def test_an_unless_on_starting_knowledge_closes_a_line_for_good(desk):
    knowing = {"id": "hero", "knows": {"world.a": "knows_of"}}
    closed = gated(unless=needs(a="knows_of"))
    (finding,) = found(desk, closed, characters=[knowing])
    assert finding["rule"] == "impossible-gate"
    assert "the hero starts with world.a at knows_of" in finding["message"]
    assert found(desk, closed, characters=[knowing, {"id": "rival"}]) == []
    assert found(desk, gated(unless=needs(a="knows_details")), characters=[knowing]) == []


@pytest.mark.parametrize(
    ("theirs", "mine", "is_shadowed"),
    [
        ({"unless": {"played": "top"}}, needs(a="suspects"), False),
        ({"unless": needs(b="suspects")}, needs(a="suspects"), False),
        ({"played": "first"}, needs(a="suspects"), False),
        ({"unless": needs(b="suspects")}, {"unless": needs(b="knows_of")}, False),
        ({"unless": needs(b="knows_of")}, {"unless": needs(b="suspects")}, True),
        ({"played": "first"}, {"played": "first", **needs(a="suspects")}, True),
        ({"any_of": [needs(a="suspects"), FRIENDLY]}, needs(a="knows_of"), True),
        (needs(a="suspects"), {"any_of": [needs(a="suspects"), FRIENDLY]}, False),
    ],
)
def test_a_rival_shadows_a_thought_only_if_it_is_sure_to_be_open(desk, theirs, mine, is_shadowed):
    lines = line("first"), thought("top", priority=9, prerequisites=theirs), thought("it", prerequisites=mine)
    assert dead(desk, *lines) == ({"it": "shadowed-line"} if is_shadowed else {})


def test_a_line_that_waits_on_a_shadowed_thought_is_dead_too(desk):
    rest = thought("under"), gated(played="under")
    assert dead(desk, thought("top", priority=9), *rest) == {"under": "shadowed-line", "it": "unobtainable-fact"}
    assert dead(desk, thought("top", priority=9, once=True), *rest) == {}


def test_a_line_that_waits_on_a_skipped_greeting_is_only_dormant(desk):
    found(desk, line("hello", situation=["greeting"]), gated(played="hello"), gated("open", unless={"played": "hello"}))
    assert [each["line_id"] for each in desk.findings(rule="dormant-chain")] == ["it"]
    assert desk.findings(rule="unobtainable-fact") == []


def test_an_id_that_names_nothing_kills_no_line(desk):
    assert found(desk, line("first"), gated(played="frist")) == []


@pytest.mark.parametrize("closer", [needs(a="suspects"), {"played": "first"}])
def test_a_line_that_every_way_to_it_closes_is_dead_with_what_waits_on_it(desk, closer):
    lines = [
        line("first", grants=grants(a="knows_of")),
        line("second", prerequisites=needs(a="knows_of"), grants=grants(b="knows_of")),
        gated(**needs(b="suspects"), unless=closer),
        gated("after", played="it"),
    ]
    it, after = found(desk, *lines)
    assert (it["rule"], it["severity"], after["rule"]) == ("impossible-gate", "error", "unobtainable-fact")
    assert "closed it for good" in it["message"]
    assert found(desk, *lines, line("shortcut", grants=grants(b="suspects"))) == []


def test_what_fades_or_can_be_overheard_closes_nothing_for_good(desk):
    first = line("first", grants=grants(a="knows_of", b="suspects"))
    assert found(desk, first, gated(**needs(b="suspects"), unless=needs(a="knows_of"))) == []
    closed = gated(**needs(a="suspects"), unless={"played": "first"})
    assert dead(desk, first, closed) == {"it": "impossible-gate"}
    assert found(desk, first, closed, knows={"world.a": "suspects"}) == []


def test_of_two_lines_with_one_id_either_counts_as_played(desk):
    lines = LOW, gated("twice", **needs(a="knows_of")), line("twice"), gated(played="twice")
    assert "it" not in dead(desk, *lines)

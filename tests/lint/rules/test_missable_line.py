import pytest
from helpers.project import facts, grants, line, needs, npc, thought
from lint.rules.stories import TWO_CHARACTERS, grants_a, relationship

ONCE = grants_a("x", once=True)
WAITS = line("waits", prerequisites=needs(a="knows_of"))
FIND = {"id": "x", "grants": grants(a="knows_of"), "prerequisites": {"unless": {"played": "x"}}}

FIRES = {
    "once": {"lines": [ONCE, WAITS]},
    "closed by its own fact": {"lines": [grants_a("x", prerequisites={"unless": needs(a="suspects")}), WAITS]},
    "closed by the relationship it sets": {"lines": [grants_a("x", effects=relationship("hostile")), WAITS]},
    "an event that closes itself": {"lines": [WAITS], "events": [FIND]},
    "an event that waits": {"lines": [ONCE], "events": [{"id": "waits", "prerequisites": needs(a="knows_of")}]},
    "a lower source repeats": {"lines": [ONCE, grants_a("hint", "suspects"), WAITS]},
    "an NPC only suspects": {"lines": [ONCE, WAITS], "npcs": [npc("ada", knows={"world.a": "suspects"})]},
    "an NPC keeps it secret": {
        "lines": [ONCE, WAITS],
        "npcs": [npc("ada", knows={"world.a": "knows_of"}, secrets="world.a")],
    },
    "it repeats for another character": {
        "lines": [ONCE, grants_a("again", character="rival"), WAITS],
        "characters": TWO_CHARACTERS,
    },
    "a reminder that needs it too": {"lines": [ONCE, WAITS | {"grants": grants(a="knows_of")}]},
}
QUIET = {
    "a source that repeats": {"lines": [grants_a("x"), WAITS]},
    "one of two repeats": {"lines": [ONCE, grants_a("again", "knows_details"), WAITS]},
    "a source that reopens as it fades": {
        "lines": [grants_a("x", prerequisites={"unless": needs(a="knows_of")}), WAITS]
    },
    "suspects is enough": {"lines": [ONCE, line("waits", prerequisites=needs(a="suspects"))]},
    "played": {"lines": [ONCE, line("waits", prerequisites={"played": "x"})]},
    "another branch": {
        "lines": [ONCE, line("waits", prerequisites={"any_of": [needs(a="knows_of"), {"played": "x"}]})]
    },
    "external": {"lines": [ONCE, WAITS], "facts": facts("a", external=True)},
    "known from the start": {"lines": [ONCE, WAITS], "characters": [{"id": "hero", "knows": {"world.a": "knows_of"}}]},
    "an NPC shares it": {"lines": [ONCE, WAITS], "npcs": [npc("ada", knows={"world.a": "knows_details"})]},
    "no source is so high": {"lines": [ONCE, line("waits", prerequisites=needs(a="knows_details"))]},
    "a thought in the same step": {
        "lines": [ONCE, thought("waits", trigger="fact_learned", once=True, prerequisites=needs(a="knows_of"))]
    },
}


@pytest.mark.parametrize("case", FIRES)
def test_fires(rule, case):
    rule.fires(**FIRES[case], says=["world.a at knows_of", "1 minute can lose waits", "`played: [x]`"])


@pytest.mark.parametrize("case", QUIET)
def test_quiet(rule, case):
    rule.is_quiet(**QUIET[case])
    assert rule.desk.findings(rule="schema") == rule.desk.findings(rule="unknown-key") == []


def test_one_finding_for_each_source_however_many_lines_wait(rule):
    waiting = [WAITS | {"id": f"waits_{index}"} for index in range(3)]
    found = rule.findings(lines=[ONCE, grants_a("y", "knows_details", once=True), *waiting])
    assert [each["line_id"] for each in found] == ["x", "y"]
    assert "2 minutes can lose waits_0, waits_1 and waits_2" in found[1]["message"]
    assert "`any_of: [{played: x}, {played: " in found[0]["help"]

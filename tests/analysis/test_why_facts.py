import pytest
from helpers.project import HERO, facts, grants, line, needs, npc, thought


def ask(desk, *arguments, **story):
    desk.story(**{"facts": facts("a", "b"), "npcs": [npc("ada")], "characters": HERO, **story})
    answer = desk.json("why", *arguments, "--witness", "w.yaml")
    assert (desk.root / "w.yaml").exists() == bool(answer["witness"])
    assert not answer["witness"] or desk.sr("play", "w.yaml").code == 0
    return answer


def summary(answer):
    return answer["verdict"], answer["level"], answer["at_most"]


HINT = line("hint", grants=grants(a="suspects"))
WAYS = {
    "a chain": (
        {"lines": [HINT, line("more", prerequisites=needs(a="suspects"), grants=grants(a="knows_details"))]},
        ("reachable", "knows_details", "knows_details"),
    ),
    "a higher source that is dead": (
        {"lines": [HINT, line("more", prerequisites=needs(a="knows_of"), grants=grants(a="knows_details"))]},
        ("reachable", "suspects", "suspects"),
    ),
    "an event": (
        {"lines": [HINT], "events": [{"id": "look", "grants": grants(a="direct")}]},
        ("reachable", "direct", "direct"),
    ),
    "hearsay": (
        {"lines": [HINT], "npcs": [npc("ada", knows={"world.a": "knows_details"})]},
        ("reachable", "knows_of", "knows_of"),
    ),
    "the start": (
        {"lines": [HINT], "characters": [{"id": "hero", "knows": {"world.a": "knows_of"}}]},
        ("reachable", "knows_of", "knows_of"),
    ),
    "a greeting": ({"lines": [HINT | {"situation": "greeting"}]}, ("dormant", "suspects", "suspects")),
    "a cycle": ({"lines": [HINT | {"prerequisites": needs(a="suspects")}]}, ("dead", None, None)),
    "a thought that is always beaten": (
        {"lines": [thought("low", grants=grants(a="knows_of")), thought("high", priority=9)]},
        ("dead", None, None),
    ),
    "game code alone": ({"lines": [line("chat")]}, ("reachable", "direct", "direct")),
    "a source that cannot be read": (
        {
            "lines": [
                HINT | {"prerequisites": needs(a="suspects")},
                line("bad", mod=1, access=7, grants=grants(a="direct")),
            ]
        },
        ("undecided", None, "direct"),
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_how_high_a_fact_can_be_learned(desk, way):
    story, expected = WAYS[way]
    assert summary(ask(desk, "world.a", **story)) == expected
    assert f"{expected[0].capitalize()}." in desk.sr("why", "world.a").out


def test_each_character_gets_an_answer_and_the_best_leads(desk):
    story = {"characters": [*HERO, {"id": "rival"}], "lines": [HINT | {"character": "rival"}]}
    answer = ask(desk, "world.a", **story)
    assert [(each["character"], each["verdict"]) for each in answer["characters"]] == [
        ("rival", "reachable"),
        ("hero", "dead"),
    ]
    assert answer["sources"] == [{"kind": "line", "id": "hint", "level": "suspects"}]
    assert "which is not for the hero" in desk.sr("why", "world.a", "--character", "hero").out


def test_an_external_fact_shows_the_contents_own_way(desk):
    answer = ask(desk, "world.a", facts=facts("a", external=True), lines=[HINT])
    assert (summary(answer), answer["game_may_grant"], answer["game_grants"]) == (
        ("reachable", "suspects", "direct"),
        True,
        [],
    )


@pytest.mark.parametrize("name", ["x", "world.a"])
def test_a_verdict_that_rests_on_game_code_says_so(desk, name):
    lines = [line("x", prerequisites=needs(b="knows_of"), grants=grants(a="suspects")), line("chat")]
    assert ask(desk, name, lines=lines)["verdict"] == "dead"
    answer = ask(desk, name, lines=lines, facts=facts("a") + facts("b", external=True))
    assert answer["game_grants"] == [{"fact_id": "world.b", "confidence": "knows_of"}]
    assert "rests on game code granting world.b at knows_of" in desk.sr("why", name).out
    assert "game code" not in desk.sr("why", "chat").out
    assert [len(each["game_grants"]) for each in desk.json("why", "--all")["lines"]] == [1, 0]
    assert "1 verdict rests on game code" in desk.sr("why", "--all").out


def test_all_leads_with_what_is_wrong_and_counts_the_rest(desk):
    dead = line("never", prerequisites=needs(a="direct"))
    desk.story(facts=facts("a"), npcs=[npc("ada")], lines=[HINT, line("hello", situation="greeting"), dead])
    out = desk.sr("why", "--all").out
    assert out.startswith("Dead (1)\n  never\n")
    assert out.index("never") < out.index("hello") < out.index("3 lines: 1 reachable, 1 dormant and 1 dead")
    assert "\n  hint" not in out
    assert len(desk.json("why", "--all")["lines"]) == 3


def test_every_command_knows_of_two_sources_that_close_each_other(desk):
    def sides(closed):
        return [
            line(own, grants=grants(**{fact: "suspects"}), prerequisites={"unless": {"played": other}})
            for own, other, fact in (("left", "right", "a"), ("right", closed, "b"))
        ]

    both = line("both", prerequisites=needs(a="suspects", b="suspects"), grants=grants(whole="knows_of"))
    story = {"facts": facts("a", "b", "whole"), "npcs": [npc("ada")], "characters": HERO}

    def seen():
        marks = {each["id"]: each["marks"] for each in desk.json("graph")["nodes"]}
        (entry,) = desk.json("facts", "whole")["facts"]
        return entry["reaches"]["hero"], "dead" in marks["line:both"], "dead" in marks["fact:world.whole"]

    desk.story(**story, lines=[*sides("left"), both])
    for asked in (["facts", "whole"], ["why", "world.whole"], ["why", "both"]):
        assert "both left and right, and they close each other" in " ".join(desk.sr(*asked).out.split())
    assert seen() == ("none", True, True)
    desk.story(**story, lines=[*sides("both"), both])
    assert seen() == ("knows_of", False, False)


@pytest.mark.parametrize(("way", "marked"), [("a source that cannot be read", ["hero"]), ("the start", [])])
def test_facts_marks_a_level_that_is_only_not_ruled_out(desk, way, marked):
    desk.story(**{"facts": facts("a"), "npcs": [npc("ada")], "characters": HERO, **WAYS[way][0]})
    assert desk.json("facts")["facts"][0]["undecided"] == marked
    assert ("(undecided)" in desk.sr("facts").out) == bool(marked)

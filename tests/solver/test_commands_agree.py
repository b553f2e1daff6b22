"""No two commands disagree about one story."""

from collections import Counter

import pytest
from helpers.project import GAME
from helpers.small_stories import SmallAuthor

from settled_reach_cli.engine.conditions import COUNT_SITUATIONS
from settled_reach_cli.model.vocabulary import Level

DEAD_RULES = ("shadowed-line", "impossible-gate", "unobtainable-fact")
VERDICTS = ("reachable", "dormant", "dead", "undecided")


def verdicts(desk, *arguments):
    return {each["line_id"]: each["verdict"] for each in desk.json("why", "--all", *arguments)["lines"]}


def level(name):
    return Level[(name or "none").upper()]


@pytest.mark.parametrize("seed", range(12))
def test_lint_why_facts_lines_and_coverage_agree(desk, seed):
    story = SmallAuthor(seed, size=8).story()
    desk.write("sr.yaml", {"game": GAME, "vocabulary": {"situations": list(COUNT_SITUATIONS)}})
    desk.story(**story)
    said = verdicts(desk)

    assert {each["id"]: each["verdict"] for each in desk.json("lines")["lines"]} == said
    assert {name: desk.json("why", name)["verdict"] for name in said} == said
    accused = {each["line_id"] for each in desk.findings() if each["rule"] in DEAD_RULES}
    assert {said[name] for name in accused & said.keys()} <= {"dead"}
    share = next(x for x in desk.json("coverage")["shares"] if (x["character"], x["engine"]) == (None, "shipped"))
    assert Counter({key: share[key] for key in VERDICTS}) == Counter(said.values())

    for fact in desk.json("facts")["facts"]:
        learnings = desk.json("why", fact["id"])["characters"]
        best = {each["character"]: level(each["level"]) for each in learnings}
        # `sr facts` gives what the content itself does, so it leaves out what only game code grants.
        best |= {x["character"]: Level.NONE for x in learnings if "No way through the content" in x["reason"]}
        assert {who: level(fact["reaches"].get(who)) for who in best} == best
        for source in (each for each in fact["granted_by"] if each["kind"] == "line"):
            if said[source["id"]] == "reachable":
                assert max(best.values()) >= level(source["level"])

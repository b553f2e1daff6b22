"""`sr why` where learning or playing something can shut a line, or shut its rival."""

import itertools

import pytest
from helpers.exhaustive.judge import judge, loaded
from helpers.exhaustive.witnesses import fault_in
from helpers.project import HERO, facts, grants, line, needs, npc, thought

from settled_reach_cli.model.config import SHIPPED

BOTH = line("both", grants=grants(a="suspects", b="knows_of"))
FRIENDLY = {"relationship": {"target": "ann", "state": "friendly"}}


def seen(name):
    return {"entities": {"entity": name, "seen": True}}


def gated(name="it", gives=(), **gates):
    return line(name, prerequisites=gates, **({"grants": gives} if gives else {}))


def rival(**gates):
    return thought("rival", priority=9, prerequisites=gates)


def story(*lines, topics="abc"):
    npcs = [npc("ann"), npc("bob", role="cook")]
    return {"facts": facts(*topics), "npcs": npcs, "characters": HERO, "lines": list(lines)}


def why(desk, *more):
    return desk.json("why", "it", *more)


CASES = {
    "its unless fades": ("reachable", [BOTH, gated(**needs(a="suspects"), unless=needs(b="knows_of"))]),
    "a suspicion never fades": ("dead", [BOTH, gated(**needs(a="suspects"), unless=needs(b="suspects"))]),
    "a second source leaves it open": (
        "reachable",
        [BOTH, line("only", grants=grants(a="suspects")), gated(**needs(a="suspects"), unless=needs(b="suspects"))],
    ),
    "its only source retires it": ("dead", [BOTH, gated(**needs(a="suspects"), unless={"played": "both"})]),
    "its sources play in one order only": (
        "reachable",
        [
            line("first", grants=grants(a="suspects")),
            gated("second", grants(b="suspects"), unless={"played": "first"}),
            gated(**needs(a="suspects", b="suspects")),
        ],
    ),
    "its sources shut each other": (
        "dead",
        [
            gated("first", unless={"played": "second"}),
            gated("second", unless={"played": "first"}),
            gated(played=["first", "second"]),
        ],
    ),
    "the later block of an any_of": (
        "reachable",
        [
            BOTH,
            gated("late", played="early"),
            line("early"),
            gated(any_of=[needs(a="suspects"), {"played": "late"}], unless=needs(b="suspects")),
        ],
    ),
    "a rival retires itself": ("reachable", [rival(unless={"played": "rival"}), thought("it")]),
    "a fact retires a rival": ("reachable", [BOTH, rival(unless=needs(b="knows_of")), thought("it")]),
    "nothing retires a rival": ("dead", [BOTH, rival(unless=needs(b="knows_details")), thought("it")]),
    "a rival retires only after it": ("dead", [rival(unless={"played": "it"}), thought("it")]),
    "its source opens a rival": (
        "dead",
        [BOTH, rival(played="both"), thought("it", prerequisites=needs(a="suspects"))],
    ),
    "what has played outlasts a wait": (
        "reachable",
        [BOTH, rival(**needs(b="knows_of")), thought("it", prerequisites={"played": "both"})],
    ),
    "a fact that could be known before a wait need not be": (
        "reachable",
        [
            line("first", grants=grants(a="suspects", b="knows_of")),
            gated("second", grants(c="suspects"), unless=needs(c="suspects"), played="first"),
            rival(**needs(b="knows_of")),
            thought("it", prerequisites={"any_of": [needs(c="suspects")], "unless": needs(b="knows_details")}),
        ],
    ),
    "a source is reached without seeing the wrong NPC": (
        "reachable",
        [gated("first", any_of=[seen("ann"), seen("bob")]), gated(played="first", unless=seen("bob"))],
    ),
    "a source is reached by another relationship, unseen": (
        "reachable",
        [gated("first", any_of=[seen("bob"), FRIENDLY]), gated(played="first", unless=seen("bob"))],
    ),
    "a source needs the sight that shuts it": (
        "dead",
        [gated("first", **seen("bob")), gated(played="first", unless=seen("bob"))],
    ),
    "an option that the usual opening shuts": (
        "reachable",
        [line("opening"), line("it", speaker="player", prerequisites={"unless": {"played": "opening"}})],
    ),
    "a thought that follows unasked shuts it": (
        "dead",
        [
            BOTH,
            thought("leap", trigger="fact_learned"),
            gated(**needs(a="suspects"), unless={"played": "leap"}),
        ],
    ),
    "that thought can be kept away": (
        "reachable",
        [
            BOTH,
            thought("leap", trigger="fact_learned", prerequisites={"unless": FRIENDLY}),
            gated(**needs(a="suspects"), unless={"played": "leap"}),
        ],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_is_the_one_that_the_engine_bears_out(desk, name):
    verdict, lines = CASES[name]
    found = judge(story(*lines), cap=600)
    assert found.wrong == []
    assert found.verdicts[None]["it"] == verdict


def test_a_line_that_its_unless_kills_says_so(desk):
    desk.story(**story(*CASES["a thought that follows unasked shuts it"][1]))
    proof = why(desk)
    assert "`unless`" in proof["reason"]
    assert "leap" in proof["reason"]


@pytest.mark.parametrize("slip", [{"played": "bothh"}, needs(aa="suspects"), seen("annn")])
def test_a_slip_in_a_name_kills_a_line_only_where_the_line_needs_it(desk, slip):
    desk.story(**story(BOTH, gated(**slip)))
    proof = why(desk)
    assert proof["verdict"] == "dead"
    assert "Did you mean" in proof["help"]
    for gates in ({"unless": slip}, {"any_of": [slip, {"played": "both"}]}):
        desk.story(**story(BOTH, gated(**gates)))
        assert why(desk)["verdict"] == "reachable"


def test_a_line_that_waits_on_an_unreadable_one_is_undecided(desk):
    desk.story(**story(line("first", priority="high"), gated(played="first")))
    proof = why(desk)
    assert proof["verdict"] == "undecided"
    assert "first, which cannot be read" in proof["reason"]


@pytest.mark.parametrize(("has_other_source", "verdict"), [(True, "reachable"), (False, "dead")])
def test_an_unless_at_the_end_of_a_long_story_needs_no_search(desk, has_other_source, verdict):
    topics = [f"t{index}" for index in range(30)]
    chain = [
        gated(f"to_{later}", grants(**{later: "suspects"}), **needs(**{earlier: "suspects"}))
        for earlier, later in itertools.pairwise(topics)
    ]
    starts = [line(name, grants=grants(t0="suspects")) for name in ("usual", "other")[: 1 + has_other_source]]
    desk.story(**story(*starts, *chain, gated(**needs(t29="suspects"), unless={"played": "usual"}), topics=topics))
    assert why(desk, "--budget", 1)["verdict"] == verdict


def hurried_story(chapters):
    """In each chapter the hint is lost once the answer is known, though the answer is the first thing asked for."""
    lines, topics = [line("start", grants=grants(end0="knows_of"))], ["end0"]
    for index in range(chapters):
        begun, hint, answer, end = f"end{index}", f"hint{index}", f"answer{index}", f"end{index + 1}"
        topics += hint, answer, end
        lines += [
            gated(answer, grants(**{answer: "knows_of"}), **needs(**{begun: "suspects"})),
            gated(f"aside{index}", **needs(**{begun: "suspects"}), unless={"played": answer}),
            gated(f"ask{index}", **needs(**{begun: "suspects"}), unless=needs(**{answer: "suspects"})),
            gated(hint, grants(**{hint: "knows_of"}), played=f"ask{index}", unless=needs(**{answer: "suspects"})),
            gated(end, grants(**{end: "knows_of"}), **needs(**{answer: "knows_of"}), played=hint),
        ]
    rivals = [
        thought("first", priority=9, prerequisites={"unless": {"played": "first"}}),
        thought("second", priority=8, prerequisites={"unless": needs(late="suspects")}),
        line("late", grants=grants(late="suspects")),
    ]
    return story(*lines, *rivals, thought("it", prerequisites={"played": end}), topics=[*topics, "late"])


def test_sources_are_taken_in_an_order_that_closes_none_and_rivals_are_retired(desk):
    written = hurried_story(8)
    desk.story(**written)
    proof = why(desk, "--budget", 1)
    assert proof["verdict"] == "reachable"
    assert fault_in(loaded(written), proof["witness"], "it", SHIPPED) is None


def test_the_lines_of_a_large_story_branch_off_before_they_are_closed(desk):
    written = hurried_story(8)
    desk.story(**written)
    proofs, project = desk.json("why", "--all", "--budget", 1)["lines"], loaded(written)
    assert [each["verdict"] for each in proofs] == ["reachable"] * len(written["lines"])
    assert not any(fault_in(project, each["witness"], each["line_id"], SHIPPED) for each in proofs)

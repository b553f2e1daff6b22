import json
import sys
from xml.etree import ElementTree

import pytest
from helpers.project import HERO, facts, grants, line, needs, npc


@pytest.fixture
def chain(desk):
    catalog = facts("a", "b", "c", "alone")
    catalog[0]["contradicts"] = "world.alone"
    desk.story(
        facts=catalog,
        npcs=[npc("ada"), npc("bo", role="cook")],
        characters=[{"id": "hero", "knows": {"world.a": "suspects"}}, {"id": "rival"}],
        lines=[
            line("plain"),
            line("to_b", prerequisites=needs(a="suspects"), grants=grants(b="knows_of")),
            line("after", role="cook", character="rival", prerequisites=needs(c="suspects")),
        ],
        events=[{"id": "to_c", "prerequisites": needs(b="knows_of"), "grants": grants(c="knows_details")}],
    )
    return desk


def nodes(desk, *flags):
    return {each["id"].partition(":")[2] for each in desk.json("graph", *flags)["nodes"]}


def test_nodes_and_edges(chain):
    graph = chain.json("graph")
    assert nodes(chain) == {"hero", "world.a", "world.b", "world.c", "world.alone", "to_b", "after", "to_c"}
    assert {tuple(each.values()) for each in graph["edges"]} == {
        ("character:hero", "fact:world.a", "grants", "suspects"),
        ("fact:world.a", "line:to_b", "requires", "suspects"),
        ("line:to_b", "fact:world.b", "grants", "knows_of"),
        ("fact:world.b", "event:to_c", "requires", "knows_of"),
        ("event:to_c", "fact:world.c", "grants", "knows_details"),
        ("fact:world.c", "line:after", "requires", "suspects"),
        ("fact:world.a", "fact:world.alone", "contradicts", None),
    }
    marks = {each["id"]: each["marks"] for each in graph["nodes"]}
    assert (marks["line:to_b"], marks["line:after"]) == ([], ["dead"])  # only the hero has a way to world.c
    assert chain.json("why", "after")["verdict"] == "dead"
    assert "dead end" not in marks["fact:world.alone"]  # it can expose a lie
    chain.edit("content/story.yaml", '"contradicts": "world.alone"', '"external": false')
    assert "fact:world.alone" in [each["id"] for each in chain.json("graph")["nodes"] if "dead end" in each["marks"]]
    assert marks["fact:world.b"] == []


def test_filters(chain):
    assert nodes(chain, "--to", "world.b") == {"hero", "world.a", "to_b", "world.b"}
    assert nodes(chain, "--from", "fact:world.b") == {"world.b", "to_c", "world.c", "after"}
    assert nodes(chain, "--from", "to_b", "--to", "to_c") == {"to_b", "world.b", "to_c"}
    assert nodes(chain, "--to", "plain") == {"plain"}
    assert nodes(chain, "--npc", "bo") == {"after", "world.c"}
    assert nodes(chain) - nodes(chain, "--character", "hero") == {"after"}


def test_an_unknown_id_gets_the_nearest(chain):
    result = chain.sr("graph", "--to", "world.alon")
    assert result.code == 2
    assert "`world.alone`" in result.err


@pytest.mark.parametrize(
    "flags", [["-o", "content/story.yaml"], ["-o", "content/story.yaml", "--format", "dot"], ["-o", "x.png"]]
)
def test_it_replaces_no_content_and_fakes_no_picture(chain, flags):
    before = chain.read("content/story.yaml")
    assert chain.sr("graph", *flags).code == 2
    assert chain.read("content/story.yaml") == before
    assert not (chain.root / "x.png").exists()


def test_the_tree(chain):
    assert chain.sr("graph", "--to", "world.b").out.splitlines()[:4] == [
        "world.b",
        '└─ at knows_of from to_b  Ada: "Words of to_b."',
        "   └─ needs at suspects world.a",
        "      └─ at suspects from the start of the hero",
    ]


def test_a_loop_is_a_cycle_only_if_there_is_no_way_in(desk):
    loop = [
        line("x", prerequisites=needs(a="suspects"), grants=grants(b="knows_of")),
        line("y", prerequisites=needs(b="suspects"), grants=grants(a="knows_of")),
    ]
    desk.story(facts=facts("a", "b"), characters=HERO, lines=loop)
    assert desk.json("graph")["cycles"] == [["fact:world.a", "fact:world.b", "line:x", "line:y"]]
    assert "Cycle with no way in" in desk.sr("graph").out
    desk.story(facts=facts("a", "b"), characters=HERO, lines=[*loop, line("way_in", grants=grants(a="suspects"))])
    assert desk.json("graph")["cycles"] == []


def test_with_no_grants_the_order_is_inferred(desk):
    lines = [
        line("early", prerequisites=needs(a="suspects")),
        line("late", prerequisites=needs(a="knows_of", b="knows_details")),
        line("together", prerequisites=needs(c="suspects", d="suspects")),
    ]
    desk.story(facts=facts("a", "b", "c", "d"), characters=HERO, lines=lines)
    edges = desk.json("graph")["edges"]
    assert [(each["from"], each["to"]) for each in edges if each["kind"] == "precedes"] == [
        ("fact:world.a", "fact:world.b")
    ]
    tree = desk.sr("graph", "--to", "world.b").out
    assert "comes after (inferred) world.a" in tree
    assert "at knows_details opens late" in tree


NASTY = r'"]; <b>&lt;\N `x`'


@pytest.fixture
def nasty(desk):
    desk.story(
        facts=facts("a"),
        npcs=[npc("ada")],
        characters=HERO,
        lines=[line('say "hi"', text=NASTY, grants=grants(a="suspects"))],
    )
    return desk


def test_text_stays_text_in_svg_and_so_in_dot(nasty):
    pytest.importorskip("pygraphviz")
    assert nasty.sr("graph", "-o", "out.svg").code == 0
    drawn = [
        each.text for each in ElementTree.fromstring(nasty.read("out.svg")).iter("{http://www.w3.org/2000/svg}text")
    ]
    assert {'say "hi"', f"Ada: {NASTY}"} <= set(drawn)
    assert nasty.sr("graph", "--format", "dot").out.startswith("digraph")


def test_text_stays_text_in_mermaid(nasty):
    row = next(each for each in nasty.sr("graph", "--format", "mermaid").out.splitlines() if "hi" in each)
    assert row.count('"') == 2
    assert "#60;b#62;#38;lt#59;#92;N #96;x#96;" in row


def test_svg_says_when_graphviz_is_missing(chain, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    result = chain.sr("graph", "--format", "svg")
    assert result.code == 2
    assert "[svg]" in result.err


@pytest.fixture
def secrets(desk):
    catalog = facts("told", "secret", "alibi", "truth")
    catalog[2]["contradicts"] = "world.truth"
    asked = [{"npc": "ada", "fact_id": "world.told"}]
    desk.story(
        facts=catalog,
        npcs=[npc("ada", secrets=["world.secret"]) | {"name": 'Ada "<b>'}, npc("bo", role="cook")],
        characters=HERO,
        triangles=[{"id": "feud", "members": ["npc:ada", "npc:bo"]}],
        lines=[
            line("knows", prerequisites={"npc_knows": asked}),
            line("knows_that", prerequisites={"knows_that": asked}),
            line("until", prerequisites={"unless": {"knows_that": asked}}),
            line("alibi", lie=True, grants=grants(alibi="knows_of")),
            line("confess", situation=["confrontation"], outcome="confess"),
            line("either", situation=["confrontation", "routine"]),
        ],
        events=[{"id": "find", "grants": grants(truth="knows_of", told="knows_of")}],
    )
    return desk


def test_what_an_npc_knows_and_the_grounds_for_a_confrontation_are_edges(secrets):
    graph = secrets.json("graph")
    assert {tuple(each.values()) for each in graph["edges"] if "via" in each} == {
        ("fact:world.told", "line:knows", "asks", "suspects", "npc_knows", "npc:ada"),
        ("fact:world.told", "line:knows_that", "asks", None, "knows_that", "npc:ada"),
        ("fact:world.told", "line:until", "may_close", None, "knows_that", "npc:ada"),
        ("fact:world.secret", "line:confess", "grounds", "knows_details", "secret", "npc:ada"),
        ("fact:world.alibi", "line:confess", "grounds", None, "lie", "npc:ada"),
        ("fact:world.truth", "line:confess", "grounds", None, "evidence", "npc:ada"),
        ("triangle:feud", "line:confess", "grounds", None, "triangle", "npc:ada"),
    }
    assert next(each["marks"] for each in graph["nodes"] if each["id"] == "fact:world.told") == []
    assert {"find", "alibi", "feud"} <= nodes(secrets, "--to", "confess")


def test_whoever_tells_the_truth_is_no_liar_for_a_lie_that_can_be_worked_out(secrets):
    story = json.loads(secrets.read("content/story.yaml"))
    story["lines"].append(line("saw_it", role="cook", grants=grants(truth="knows_of")))
    story["lines"].append(line("deny", role="cook", situation=["confrontation"], outcome="deny"))
    story["events"].append({"id": "guess", "source": "inference", "grants": grants(alibi="knows_of")})
    secrets.story(**story)
    lies = [(each["from"], each["npc"]) for each in secrets.json("graph")["edges"] if each.get("via") == "lie"]
    assert lies == [("fact:world.alibi", "npc:ada")]


def test_hearsay_is_no_ground(secrets):
    story = json.loads(secrets.read("content/story.yaml"))
    story["lines"].append(line("gossip", role="cook", grants=story.pop("events")[0]["grants"]))
    secrets.story(**story)
    assert {each.get("via") for each in secrets.json("graph")["edges"] if each["kind"] == "grounds"} == {
        "secret",
        "triangle",
    }


@pytest.mark.parametrize("name", ["text", "dot", "mermaid", "svg"])
def test_every_format_words_the_edges_that_concern_an_npc(secrets, name):
    if name == "svg":
        pytest.importorskip("pygraphviz")
    out = secrets.sr("graph", "--format", name).out
    for words in ("knows it at suspects", "the player knows that Ada", "a secret of Ada", "a lie by Ada", "boils over"):
        assert words in out
    assert (out.count("a lie by Ada"), out.count("evidence against what Ada")) == (1, 1)
    assert name in ("text", "dot") or "<b>" not in out

"""The `shipped` profile: the content without the features that the game does not read."""

import json

import pytest
from helpers.features import USES, story_using
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc, thought

import settled_reach_cli
from settled_reach_cli.model.features import FEATURES

SHIPPED = ("--engine", "shipped")


def test_the_schema_and_the_manual_have_the_tables_features():
    game = json.loads((REPOSITORY / "schemas/sr.schema.json").read_bytes())["properties"]["game"]
    assert game["properties"]["reads"]["else"]["enum"] == [*FEATURES, "all"]
    page = (REPOSITORY / "docs/game.md").read_text(encoding="utf-8")
    for feature in FEATURES.values():
        assert f"| `{feature.name}` | {feature.meaning} | {feature.without} |" in page


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_changes_what_plays_only_while_it_is_unread(desk, name):
    use = USES[name]
    desk.story(**story_using(name))
    desk.write("heard.yaml", {"scenario": "heard", "steps": [{"talk": "ada", "say": "x"}]})

    def simulated(*more):
        return desk.json("simulate", *use.flags.split(), *more)

    def plays(*more):
        return "x" in [each["id"] for each in simulated(*more)["candidates"]]

    desk.write("sr.yaml", {"game": {"reads": [each for each in FEATURES if each != name]}})
    assert (plays(), plays(*SHIPPED)) == (use.plays_as_written, not use.plays_as_written)
    assert name in simulated()["rests_on"]["features"]
    desk.write("sr.yaml", {"game": {"reads": "all"}})
    assert plays(*SHIPPED) == use.plays_as_written


def test_a_line_lost_to_stripping_is_dead_and_so_is_what_waits_on_it(desk):
    desk.story(
        facts=facts("tip"),
        npcs=[npc("ada")],
        characters=HERO,
        lines=[
            line("shared", role="any", situation=["greeting"], grants=grants(tip="knows_of")),
            thought("idea", prerequisites=needs(tip="knows_of")),
            line("hello", situation=["greeting"]),
        ],
    )
    proofs = {each["line_id"]: each for each in desk.json("why", "--all", *SHIPPED)["lines"]}
    assert [each["verdict"] for each in proofs.values()] == ["dead", "dead", "dormant"]
    assert "`any_role`" in proofs["shared"]["reason"]
    desk.write("witness.yaml", proofs["hello"]["witness"])
    assert desk.sr("play", "witness.yaml").code == 0
    assert desk.json("diff", "--engine", "current..shipped")["newly_dead"] == ["shared", "idea"]


def test_grants_and_events_are_never_stripped(desk):
    event = {"id": "e", "prerequisites": {"entities": {"entity": "ada"}}, "grants": grants(b="knows_of")}
    desk.story(facts=facts("a", "b"), npcs=[npc("ada")], events=[event], lines=[line("x", grants=grants(a="knows_of"))])
    play = settled_reach_cli.load(desk.root).start(engine="shipped")
    with pytest.raises(settled_reach_cli.StepError):
        play.step({"event": "e"})
    play = play.step({"talk": "ada"}).step({"event": "e"})
    assert (play.knows("world.a"), play.knows("world.b")) == ("knows_of", "knows_of")


@pytest.mark.parametrize(
    ("before", "after"),
    [("friendly", "known"), ("known", "person_of_interest"), ("unknown", "person_of_interest"), ("hostile", "hostile")],
)
def test_even_a_denial_moves_the_relationship_one_step(desk, before, after):
    desk.story(facts=facts("a"), npcs=[npc("ada", tolerance="high", secrets=["world.a"])], lines=[line("x")])
    ends = {}
    for engine in ("current", "shipped"):
        play = settled_reach_cli.load(desk.root).start(engine=engine).step({"set": {"relationship": {"ada": before}}})
        play = play.step({"learn": {"fact_id": "world.a", "confidence": "knows_details"}}).step({"confront": "ada"})
        ends[engine] = play.relationship("ada")
    assert ends == {"current": "hostile", "shipped": after}


def test_observing_a_friend_opens_their_secrets_until_it_fades(desk):
    friend = [{"id": "hero", "relationships": {"ada": "friendly"}}]
    desk.story(npcs=[npc("ada")], characters=friend, lines=[line("x", trust="secret")])
    story = settled_reach_cli.load(desk.root)
    assert story.start().step({"observe": "ada"}).would_play("ada").selected is None
    play = story.start(engine="shipped").step({"observe": "ada"})
    assert [bool(play.step({"wait": minutes}).would_play("ada").selected) for minutes in (0, 1, 2)] == [
        True,
        True,
        False,
    ]


def test_a_topic_that_names_a_stranger_is_refused_only_under_shipped(desk):
    desk.story(npcs=[npc("ada"), npc("bo")], lines=[line("x", topic=["bo"])])
    story, ask = settled_reach_cli.load(desk.root), {"ask": "ada", "topic": "bo"}
    assert story.start().step(ask).happened[1].line_id == "x"
    with pytest.raises(settled_reach_cli.StepError, match="not met or heard of"):
        story.start(engine="shipped").step(ask)
    assert story.start(engine="shipped").step({"observe": "bo"}).step(ask).happened[1].line_id == "x"


@pytest.mark.parametrize(
    "command",
    ["lint", "why --all", "why renn_hostile", "coverage", "report -o r.html", "graph", "facts", "lines", "stats"],
)
def test_each_command_takes_the_profile_on_the_sample_stripped(sample, command):
    sample.edit("sr.yaml", "game: {reads: all, loads: build}", "")
    assert sample.sr(*command.split(), *SHIPPED).code == 0

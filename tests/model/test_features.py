"""The `shipped` profile: the content without the features that the game does not read."""

import json
import re

import pytest
from helpers.features import USES, story_using
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc, thought

import settled_reach_cli
from settled_reach_cli.model.features import FEATURES

SHIPPED, CURRENT = ("--engine", "shipped"), ("--engine", "current")


def test_the_schema_and_the_manual_have_the_tables_features():
    game = json.loads((REPOSITORY / "schemas/sr.schema.json").read_bytes())["properties"]["game"]
    assert game["properties"]["reads"]["else"]["enum"] == [*FEATURES, "all"]
    page = (REPOSITORY / "docs/game.md").read_text(encoding="utf-8")
    for feature in FEATURES.values():
        assert f"| `{feature.name}` | {feature.meaning} | {feature.without} |" in page


@pytest.mark.parametrize("name", [name for name in USES if name != "weight"])
def test_a_feature_changes_what_plays_only_while_it_is_unread(desk, name):
    use = USES[name]
    desk.story(**story_using(name))
    desk.write("heard.yaml", {"scenario": "heard", "steps": [{"talk": "ada", "say": "x"}]})

    def simulated(*more):
        return desk.json("simulate", *use.flags.split(), *more)

    def plays(*more):
        return "x" in [each["id"] for each in simulated(*more)["candidates"]]

    desk.write("sr.yaml", {"game": {"reads": [each for each in FEATURES if each != name]}})
    assert (plays(*CURRENT), plays()) == (use.plays_as_written, not use.plays_as_written)
    assert name in simulated(*CURRENT)["rests_on"]["features"]
    desk.write("sr.yaml", {"game": {"reads": "all"}})
    assert plays(*SHIPPED) == use.plays_as_written


def test_a_line_lost_to_stripping_is_dead_and_so_is_what_waits_on_it(desk):
    desk.bare().story(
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
    desk.bare().story(
        facts=facts("a", "b"), npcs=[npc("ada")], events=[event], lines=[line("x", grants=grants(a="knows_of"))]
    )
    play = settled_reach_cli.load(desk.root).start(engine="shipped")
    with pytest.raises(settled_reach_cli.StepError):
        play.step({"event": "e"})
    play = play.step({"talk": "ada"}).step({"event": "e"})
    assert (play.knows("world.a"), play.knows("world.b")) == ("knows_of", "knows_of")


@pytest.mark.parametrize(
    "command",
    ["lint", "why --all", "why renn_hostile", "coverage", "report -o r.html", "graph", "facts", "lines", "stats"],
)
def test_each_command_takes_the_profile_on_the_sample_stripped(sample, command):
    settings = sample.read("sr.yaml")
    sample.edit("sr.yaml", re.search(r"^game:\n(?: .*\n)+", settings, re.M)[0], "")
    assert sample.sr(*command.split(), *SHIPPED).code == (command == "lint")  # which finds the unread features

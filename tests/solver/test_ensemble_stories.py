"""On stories with several NPCs, verdicts are those of a search of the engine; and that search can be trusted."""

import pytest
from helpers.ensemble_stories import EnsembleAuthor, story_of
from helpers.exhaustive.judge import judge, loaded
from helpers.exhaustive.search import Search
from helpers.exhaustive.steps import Steps
from helpers.exhaustive.witnesses import fault_in
from helpers.project import HERO, facts, grants, line, needs, npc, thought
from helpers.random_stories import Author, playable

from settled_reach_cli.model.config import CURRENT

CAP = 12_000  # so that a false "dead" in a large story fails soon
SEEDS = [0, 3, 6, 7, 14, 16, 17, 24, 26, 30]
RETIRING = [2, 3, 6, 7, 10, 11, 14, 15]  # with `played`, `any_of` and `unless`


def rumour(*lines, **ann):
    return {
        "facts": facts("a", "b"),
        "npcs": [npc("ann", knows={"world.a": "knows_of"}, **ann), npc("bob")],
        "characters": HERO,
        "lines": [
            line("tells", grants=grants(a="knows_of")),
            thought("leap", trigger="fact_learned", grants=grants(b="knows_of")),
            thought("wonders", priority=5, prerequisites=needs(a="suspects")),
            thought("knows", priority=6, prerequisites=needs(b="suspects")),
            *lines,
        ],
    }


ASIDE = thought("aside", trigger="overhear")
STORIES = {
    **{str(seed): EnsembleAuthor(seed).story() for seed in SEEDS},
    "overheard": rumour(ASIDE),
    "secret": rumour(ASIDE, secrets=["world.a"]),
}


@pytest.mark.parametrize("name", STORIES)
def test_every_verdict_is_the_true_one_and_every_witness_keeps_to_the_rules(name):
    found = judge(STORIES[name], CAP)
    assert found.wrong == []
    assert not found.searches["capped"]
    assert "undecided" not in {verdict for each in found.verdicts.values() for verdict in each.values()}


@pytest.mark.parametrize("seed", RETIRING)
def test_no_verdict_is_wrong_or_undecided_where_gates_can_close(seed):
    found = judge(story_of(seed), cap=400)
    assert found.wrong == []
    assert "undecided" not in {verdict for each in found.verdicts.values() for verdict in each.values()}


def played_in(project):
    search = Search(project, "hero", CURRENT)
    assert search.run(set(project.lines_by_id))
    return search.played


@pytest.mark.parametrize(
    ("story", "plays"), [(rumour(ASIDE), True), (rumour(), False), (rumour(ASIDE, secrets=["world.a"]), False)]
)
def test_the_search_overhears_what_is_no_secret(story, plays):
    assert ("wonders" in played_in(loaded(story))) == plays


def test_the_graph_shows_where_a_line_is_lost():
    lines = [thought("early", priority=5), thought("late", priority=6, prerequisites=needs(a="suspects"))]
    story = {"facts": facts("a", external=True), "npcs": [npc("ann")], "characters": HERO, "lines": lines}
    states, edges = Search(loaded(story), "hero", CURRENT).graph()
    assert {edge.after for edge in edges} == states.keys()
    assert {edge.before for edge in edges if "early" in edge.lines} == {next(iter(states))}
    assert {edge.before for edge in edges if "late" in edge.lines} == set(list(states)[1:])


@pytest.mark.parametrize("seed", [2, 3, 184, 270])
def test_the_search_agrees_with_one_that_tries_every_world(seed):
    story = Author(seed).story()
    assert played_in(loaded(story)) == playable(loaded(story), story, CURRENT)


def test_a_kind_of_step_with_no_generator_stops_the_search(monkeypatch):
    monkeypatch.delattr(Steps, "leave")
    with pytest.raises(AssertionError, match="no generator for Leave"):
        Search(loaded(rumour()), "hero", CURRENT)


def told(teller, listener, fact="world.a", **more):
    return {"tell": {"from": teller, "to": listener, "fact_id": fact, **more}}


def set_to_know(who, level):
    return {"set": {"npc_knows": {who: {"world.a": level}}}}


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([told("ann", "bob"), told("bob", "player")], None),
        ([set_to_know("bob", "knows_of"), told("bob", "player")], "only set to know"),
        ([set_to_know("ann", "suspects"), told("ann", "player")], None),
        ([told("bob", "player", lie=True)], "false rumour"),
        ([told("ann", "player"), told("player", "bob", "world.b"), told("bob", "ann", "world.b")], "their secret"),
        ([{"learn": {"fact_id": "world.a"}}], "cannot grant"),
        ([told("bob", "player")], "does not replay"),
        ([{"wait": 1}], "does not play"),
    ],
)
def test_a_witness_that_breaks_a_rule_is_refused(steps, fault):
    story = rumour()
    story["npcs"][1]["secrets"] = ["world.b"]
    found = fault_in(loaded(story), {"character": "hero", "engine": "current", "steps": steps}, "leap", CURRENT)
    assert fault in found if fault else found is None

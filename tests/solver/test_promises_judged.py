"""Promises' verdicts, held to a search of every state of the engine. benchmarks/promise_verdicts.py tries more."""

import pytest
from helpers.exhaustive.judge import loaded
from helpers.exhaustive.promise_judge import judge, kind_of
from helpers.exhaustive.promises import PromiseSearch
from helpers.project import HERO, facts, grants, line, needs, npc, thought
from helpers.promise_stories import FEATURES, story_of

from settled_reach_cli.analysis.promises import PromiseVerdict, prove_promises
from settled_reach_cli.model.blocks import KINDS
from settled_reach_cli.model.gates import SinceGate, VariableGate

SEEDS = [0, 1, 16, 3, 4, 19, 6, 7, 8, 23, 10, 25, 12, 13]  # for each feature, the first that is quick to search
HOSTILE = {"relationship": {"target": "ada", "state": "hostile"}}
SPY = {"entity_attributes": [{"entity": "ada", "key": "role", "value": "spy"}]}
ENDING = {"can_always": {"played": "end"}}


def tiny(promise, *lines):
    promises = [{"id": "promise", **promise}]
    return {"facts": facts("a"), "npcs": [npc("ada")], "characters": HERO, "lines": list(lines), "promises": promises}


def tip(**more):
    return line("tip", grants=grants(a="knows_of"), **more)


END = line("end", prerequisites=needs(a="knows_of"))
KNOWN = {
    "a source that can be heard again": ("kept", tiny(ENDING, tip(), END)),
    "a source that fades for good": ("broken", tiny(ENDING, tip(once=True), END)),
    "an enemy whom the game can win back": ("kept", tiny(ENDING, line("end"))),
    "an enemy whom the story made": ("broken", tiny(ENDING, line("end"), line("insult", effects=HOSTILE))),
    "a fact that nothing grants": ("broken", tiny(ENDING, END)),
    "a gate": ("kept", tiny({"never": "end", "before": needs(a="suspects")}, tip(), END)),
    "a line's own grant": ("broken", tiny({"never": "tip", "before": needs(a="suspects")}, tip())),
    "a thought after the grant": (
        "kept",
        tiny({"never": "aha", "before": {"played": "tip"}}, tip(), thought("aha", prerequisites=needs(a="suspects"))),
    ),
    "a line that retires": (
        "kept",
        tiny(
            {"never": "lie", "after": needs(a="knows_of")},
            tip(),
            line("lie", prerequisites={"unless": needs(a="suspects")}),
        ),
    ),
    "a line that comes back as a fact fades": (
        "broken",
        tiny(
            {"never": "lie", "after": needs(a="knows_of")},
            tip(),
            line("lie", prerequisites={"unless": needs(a="knows_of")}),
        ),
    ),
    "a key that the game sets": (
        "broken",
        tiny({"never": "end", "before": {"played": "tip"}}, tip(), line("end", prerequisites=SPY)),
    ),
    "a key that the story writes": (
        "kept",
        tiny({"never": "end", "before": {"played": "tip"}}, tip(effects=SPY), line("end", prerequisites=SPY)),
    ),
    "a moment that the game sets and undoes": ("broken", tiny({"never": "end", "after": HOSTILE}, line("end"))),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_search_and_the_prover_give_the_known_verdict(name):
    verdict, story = KNOWN[name]
    [found] = judge(story)
    assert (found.truth, found.verdict, found.fault) == (verdict, verdict, None)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_verdict_is_that_of_the_search_and_each_witness_does_what_it_claims(seed):
    assert [str(each) for each in judge(story_of(seed)) if each.fault or each.verdict == "undecided"] == []


@pytest.mark.parametrize("seed", [0, 1, 3, 7, 10])
def test_the_steps_that_the_search_passes_over_add_nothing(seed):
    project = loaded(story_of(seed))
    quick, thorough = (PromiseSearch(project, "hero", thorough=flag) for flag in (False, True))
    assert quick.taken < thorough.taken
    assert [*map(quick.verdict, project.promises.values())] == [*map(thorough.verdict, project.promises.values())]


def test_the_stories_have_every_kind_of_gate_and_promise():
    assert {seed % len(FEATURES) for seed in SEEDS} == set(range(len(FEATURES)))
    projects = [loaded(story_of(seed)) for seed in SEEDS]
    gates = [gate for project in projects for item in project.gated for gate in item.gates]
    kinds = {type(each) for gate in gates for each in (gate, *(part for part, _ in gate.parts))}
    assert kinds == set(KINDS) - {SinceGate, VariableGate}  # test_timed_stories.py has those
    assert {kind_of(each) for each in projects[0].promises.values()} == {"can_always", "before", "after"}


@pytest.mark.parametrize(
    ("name", "tamper", "fault"),
    [
        ("a source that fades for good", lambda proof: proof._replace(verdict=PromiseVerdict.KEPT), "called kept"),
        (
            "a line's own grant",
            lambda proof: proof._replace(witness=proof.witness.before.then_all([{"wait": 1}, proof.witness.step])),
            "left out",
        ),
        ("a source that fades for good", lambda proof: proof._replace(witness=proof.witness.before), "can still be"),
        (
            "a source that fades for good",
            lambda proof: proof._replace(witness=proof.witness.then({"wait": 1})),
            "goes on",
        ),
        (
            "a line's own grant",
            lambda proof: proof._replace(witness=proof.witness.then({"talk": "ada"})),
            "does not end",
        ),
    ],
)
def test_the_judge_notices_a_wrong_verdict_or_witness(name, tamper, fault):
    [found] = judge(KNOWN[name][1], prove=lambda analysis: map(tamper, prove_promises(analysis)))
    assert fault in found.fault

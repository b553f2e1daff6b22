"""Each list of steps or keys in the code, against the schema. A key that one of them forgets fails here."""

from dataclasses import replace
from typing import get_args

import pytest

from settled_reach_cli import api
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.step import start
from settled_reach_cli.loading.loader import bundled_sample
from settled_reach_cli.loading.schema import content_validator
from settled_reach_cli.model.config import PROFILES, Config
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import StoryVariable
from settled_reach_cli.output.play import rows_of
from settled_reach_cli.scenarios.expectations import Heard, unmet
from settled_reach_cli.scenarios.playthrough import SCENARIO_KEYS, Playthrough
from settled_reach_cli.scenarios.prompt import VERBS
from settled_reach_cli.scenarios.steps import action_for, checked_step

VALIDATOR = content_validator(Config())
STEP = VALIDATOR.definitions["step"]
KINDS = [each["required"][0] for each in STEP["anyOf"]]
FACT = "contraband.ring_exists"


def keys_of(kind):
    return list(VALIDATOR.root.properties["steps"].properties[kind].properties)


@pytest.fixture(scope="module")
def state():
    sample, tally = bundled_sample(), StoryVariable("tally", Origin("", ()), range(3), 0)
    return start(replace(sample, variables={**sample.variables, "tally": tally}), "detective")


def test_the_prompt_has_a_verb_for_each_kind_of_step():
    assert VERBS.keys() - {"go"} == set(KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_the_prompt_takes_each_key_that_may_go_with_a_step(kind):
    verb = VERBS[kind]
    # Only a recording names a `thought`, and a trigger's `npc` is typed without its key.
    beside = set(STEP["dependencies"][kind]["propertyNames"]["enum"]) - {kind, "thought", "npc"}
    inside = VALIDATOR.root.properties["steps"].properties[kind].properties
    flags = {key for key, node in inside.items() if "boolean" in node.types and kind not in ("set", "expect")}
    assert {*verb.keys, *verb.flags} == beside | flags


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "expect"])
def test_each_kind_of_step_has_an_action_of_its_own(state, kind):
    project = state.project
    values = dict.fromkeys(("talk", "ask", "observe", "confront", "walk_away", "leave"), "sera") | {
        "choose": "sera_option_the_lie",
        "event": "find_the_ledger",
        "trigger": "find_evidence",
        "tell": {"from": "sera", "to": "kael", "fact_id": FACT},
        "converse": ["sera", "kael"],
        "pressure": {"triangle": next(iter(project.triangles)), "cause": "external"},
        "wait": 1,
        "idle": 1,
        "enter": "dock",
        "learn": {"fact_id": FACT},
        "set": {"phase": "night"},
    }
    actions = {name: type(action_for(project, checked_step(project, {name: value}))) for name, value in values.items()}
    assert list(actions.values()).count(actions[kind]) == 1


@pytest.mark.parametrize("key", keys_of("set"))
def test_each_key_of_set_reaches_the_engine_and_the_transcript(state, key):
    value = {
        "phase": "night",
        "location": "elsewhere",
        "relationship": {"sera": "hostile"},
        "mood": {"sera": "warm"},
        "situations": ["alone"],
        "confidence": {"sera": "knows_of"},
        "attributes": {"sera": {next(iter(state.project.known["attribute_key"])): "odd"}},
        "count": {"sera": 2},
        "npc_knows": {"sera": {FACT: "knows_of"}},
        "knows_that": {"sera": FACT},
        "played": {"sera_alibi": True},
        "variables": {"tally": 2},
    }[key]
    step = checked_step(state.project, {"set": {key: value}})
    action = action_for(state.project, step)
    assert isinstance(action, Set)
    assert action != action_for(state.project, {"set": {}})
    assert list(rows_of(Playthrough(state).then(step).latest))


@pytest.mark.parametrize("key", keys_of("expect"))
def test_each_key_of_expect_can_fail(state, key):
    project = state.project
    thought = next(line for line in project.lines if line.is_monologue and line.when.character == "smuggler")
    value = {
        "line": "sera_alibi",
        "silence": True,
        "knows": {FACT: "knows_details"},
        "relationship": {"sera": "hostile"},
        "contradicted": FACT,
        "can_say": {"sera": {"sera_option_the_lie": True}},
        "can_think": {thought.id: True},
        "confidence": {"kael": "knows_details"},
        "attributes": {"sera": {next(iter(project.known["attribute_key"])): "odd"}},
        "can_confront": {"sera": True},
        "npc_knows": {"sera": {FACT: "knows_details"}},
        "knows_that": {"sera": FACT},
        "pressure": {next(iter(project.triangles)): 7},
        "mood": {"sera": "warm"},
        "history": {"sera": VALIDATOR.root.at(["steps", "expect", "history", "sera"]).choices[-1]},
        "variables": {"tally": 2},
    }[key]
    [(pointer, message)] = unmet(checked_step(project, {"expect": {key: value}})["expect"], state, Heard())
    assert (pointer[0], message.split()[0]) == (key, "Expected")


def test_a_recording_is_known_by_the_keys_that_it_writes(state):
    assert tuple(Playthrough(state).as_scenario("name", "description")) == SCENARIO_KEYS
    assert set(SCENARIO_KEYS) <= VALIDATOR.root.properties.keys()


def test_the_api_names_every_profile():
    assert get_args(api.Engine) == tuple(PROFILES)

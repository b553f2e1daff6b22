"""Simulated players in the sample."""

import pytest
from helpers.project import REPOSITORY

from settled_reach_cli.analysis.playtest.plan import Plan, PlayerKind
from settled_reach_cli.analysis.playtest.run import PromiseState, Run
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.engine.state import TICKS_A_MINUTE, before_start
from settled_reach_cli.engine.step import act, begin, finish
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.scenarios.steps import action_for
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import FOR_PROMISES
from settled_reach_cli.solver.witness import Witness

RASH = """
promises:
  - {id: rash_first, never: [kael_mind_the_crane, torek_buys_a_round], before: {played: sera_leaves_the_bar}}
  - {id: rash_later, never: sera_visits_the_stall, after: {relationship: {target: kael, state: person_of_interest}}}
  - id: rash_faded
    can_always:
      played: torek_buys_a_round
      unless: {facts: [{fact_id: investigation.torek_spending_pattern, min_confidence: knows_of}]}
  - {id: rash_learned, can_always: {facts: [{fact_id: behavioral.sera_kiosk_pattern, min_confidence: knows_of}]}}
  - {id: rash_start, can_always: {unless: {played: follow_kael}}}
"""


def test_the_seeker_reaches_every_goal_and_its_saved_runs_replay(sample):
    result = sample.json("playtest", "--player", "seeker", "--runs", 6, "--save", "runs")
    project = load_project(read_folder(REPOSITORY))
    goals = [each for each in project.promises.values() if each.can_always]
    expected = {(each.id, name) for each in goals for name in each.characters or project.characters}
    assert {(each["id"], each["character"]) for each in result["goals"] if each["reached"]} == expected
    assert (len(goals) > 1, result["broken_promises"]) == (True, [])
    assert {f"runs/reached-{goal}-{name}.yaml" for goal, name in expected} < set(result["saved"])
    assert sample.sr("play", "runs").code == 0


@pytest.mark.parametrize("player", PlayerKind)
@pytest.mark.parametrize("number", range(2))
def test_a_run_takes_only_a_players_steps_and_its_record_is_what_a_replay_shows(sample, player, number):
    sample.write("content/rash.yaml", RASH)
    project = load_project(read_folder(sample.root))
    run = Run(project, Plan((*project.characters,), project.config.engine, player, 2, 25, 0), number)
    record = run.play()
    first = before_start(project, record.character, seed=run.state.seed)
    opening = begin(first)
    state = opening.state
    theirs = [each for each in project.promises.values() if record.character in (each.characters or project.characters)]
    promises, heard = [PromiseState(each).looking_at(first).after(opening) for each in theirs], set()
    heard |= {each.line.id for each in opening.happened if each.line}
    held_after = {each.promise.id: 0 for each in promises if each.has_held}
    for count, step in enumerate(run.steps, 1):
        assert {"say", "thought", "shares", "volunteers", "tell", "trigger", "pressure"}.isdisjoint(step)
        assert set(step.get("set", ())) <= {"phase", "relationship", "variables"}
        if "observe" in step:
            assert project.npc(step["observe"]).goes_to(state.location)
        turn = finish(act(state, action_for(project, step)))
        state = turn.state
        assert "enter" in step or all(each.kind != Kind.MOVED for each in turn.happened)
        heard |= {each.line.id for each in turn.happened if each.line}
        promises = [each.after(turn) for each in promises]
        held_after = {each.promise.id: count for each in promises if each.has_held} | held_after
    assert (state.tick, heard) == (25 * TICKS_A_MINUTE, record.heard)
    assert {name: mark.item for name, mark in record.broken.items()} == {
        each.promise.id: each.broken_by for each in promises if each.broken_by
    }
    assert {name: mark.steps for name, mark in record.reached.items()} == {
        name: count for name, count in held_after.items() if project.promises[name].can_always
    }
    assert record.reached["rash_start"].steps == 0


def test_a_run_breaks_just_the_promises_that_the_solver_says_its_steps_do(sample):
    sample.write("content/rash.yaml", RASH)
    project, broken = load_project(read_folder(sample.root)), set()
    for number in range(4):
        run = Run(project, Plan((*project.characters,), project.config.engine, PlayerKind.SEEKER, 4, 25, 0), number)
        first = before_start(project, run.state.character, seed=run.state.seed)
        record, task = run.play(), Task(first, FOR_PROMISES)
        witness = Witness(first).then_all(run.steps)
        for promise in project.promises.values():
            if promise.never and record.character in (promise.characters or project.characters):
                side = {"after" if promise.before is None else "before": task.condition(promise.gates)}
                goals = [task.playing(x)._replace(**side) for name in promise.never for x in project.items_named(name)]
                assert any(goal.first_met(witness) for goal in goals) == (promise.id in record.broken)
        broken.update(record.broken)
    assert broken

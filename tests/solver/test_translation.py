"""In random states of random stories, the task's operators and the engine's steps do the same."""

import random
import subprocess
import sys
from collections import defaultdict

import pytest
from helpers.exhaustive.judge import loaded
from helpers.exhaustive.promise_judge import overstepping
from helpers.exhaustive.steps import Steps, with_each_reply
from helpers.exhaustive.worlds import Settings, as_set
from helpers.project import HERO, line, npc
from helpers.small_stories import SmallAuthor
from helpers.timed_stories import TimedAuthor

from settled_reach_cli.engine import actions, encounters
from settled_reach_cli.engine.actions import Kind, StepError
from settled_reach_cli.engine.step import start, step
from settled_reach_cli.model.blocks import KINDS
from settled_reach_cli.model.config import CURRENT, INTENDED
from settled_reach_cli.model.content import NO_EFFECTS, Effects
from settled_reach_cli.solver.planner import choosing
from settled_reach_cli.solver.task import TRUE, AllOf, Atom, Effect
from settled_reach_cli.solver.translation import dialogue, outcome
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import FOR_LINES, FOR_PROMISES, Variables
from settled_reach_cli.solver.witness import Witness

SEEDS = range(96)
LENGTH = 40
# The engine also changes these as time passes or people talk. Game code can put them back before anything reads them.
LOOSE = ("count", "npc_knows", "added")


def holds(formula, values, is_given=lambda variable: False):
    if isinstance(formula, Atom):
        return is_given(formula.variable) or bool(formula.mask >> values.get(formula.variable, 0) & 1)
    return (all if isinstance(formula, AllOf) else any)(holds(part, values, is_given) for part in formula.parts)


def applied(operator, values):
    values = {variable: value for variable, value in values.items() if operator.continues or not variable.is_local}
    for effect in operator.effects:
        if not isinstance(effect, Effect):
            effect = Effect(TRUE, {each: each.reactions[effect] for each in values if effect in each.reactions})
        if holds(effect.condition, values):
            values.update({each: table[values.get(each, 0)] for each, table in effect.changes.items()})
    return values


class Trial:
    """One story's whole task, and a random walk on the engine."""

    def __init__(self, seed):
        self.rolls, self.rules = random.Random(seed), (FOR_LINES, FOR_PROMISES)[seed % 2]
        self.minutes = 1 + seed // 4 % 2
        project = project_of(seed, assumed={"decay_minutes": self.minutes})
        self.state = start(project, "hero", (CURRENT, INTENDED)[seed // 2 % 2])
        self.project = project = self.state.project
        self.settings = Settings(project, project.lines)
        self.steps, self.kinds = Steps(project, project.lines, self.settings), defaultdict(list)
        for action in self.steps.all:
            self.kinds[type(action)].append(action)
        self.translate()

    def translate(self):
        """Gather every variable that something reads, and every operator that writes one."""
        task, project = Task(self.state, self.rules), self.project
        variables, operators = {}, {}

        def read(formula):
            for variable in (atom.variable for atom in formula.atoms()):
                if variable not in variables:
                    variables[variable] = None
                    add(variable.writers())

        def add(found):
            for operator in found:
                if operator not in operators:
                    operators[operator] = None
                    read(operator.condition)
                    for effect in (each for each in operator.effects if isinstance(each, Effect)):
                        read(effect.condition)

        for item in (*project.lines, *project.events.values()):
            add(task.playing(item).writers())
        for fact in project.facts:
            read(task.variables.fact(fact).equals(0))
        variables = [each for each in variables if not each.is_local]
        setters = {each.setter for each in variables}
        self.variables = list(variables)
        self.forced = [each for each in operators if each.is_forced]
        self.operators = [each for each in operators if not each.is_forced and each not in setters]
        # A rumour only bounds what NPCs have heard, and how well an NPC is known has no clock of its own.
        loose = (*LOOSE, "rumour", *(["confidence"] if self.minutes > 1 else []))
        self.exact = [each for each in variables if each.key[0] not in loose]

    def one(self, choices):
        return choices[int(self.rolls.random() * len(choices))]

    def values(self, state):
        return {each: each.read(state) for each in self.variables}

    def endings(self, operator, values):
        """Return each run of operators that may be forced after this one, with the values then."""
        values = applied(operator, values)
        due = [each for each in self.forced if holds(each.condition, values)]
        first = [each for each in due if each.rank == min(other.rank for other in due)]
        return [([x, *rest], last) for x in first for rest, last in self.endings(x, values)] or [([], values)]

    def check_sources(self):
        """A landmark is what all the sources share. So for each writer, one of them must claim no more than it does."""
        for variable in (each for each in self.variables if each.is_rising):
            claims = {table for each in variable.sources() for _, table in each.changes(variable)}
            for writer in variable.writers():
                tables = {table for _, table in writer.changes(variable)}
                assert tables <= claims, f"No source does to {variable} just what {writer} does."

    def check_operators(self):
        state, values, meant = self.state, self.values(self.state), defaultdict(list)
        for operator in (each for each in self.operators if each.is_sure):
            is_open = holds(operator.condition, values)
            if operator.item:
                meant[repr(operator.steps(state))].append((operator, is_open))
            if is_open:
                self.check_effects(operator, values)
        for alike in meant.values():
            if not any(is_open for _, is_open in alike):
                after = Witness(state).then_all(alike[0][0].steps(state))
                # The engine goes to an NPC who is elsewhere. In the task, that is a step of its own.
                assert not after or after.state.location != state.location, f"Only the engine allows {after.step}."

    def check_effects(self, operator, values):
        steps = operator.steps(self.state)
        drawn = Witness(self.state).then_all(steps)
        assert drawn, f"Only the task allows {steps}."
        if any(each.why == "volunteered" for each in drawn.happened):
            return  # that was chance, and the question might as well have drawn nothing out
        for forced, expected in self.endings(operator, values):
            after = choosing(drawn, forced)
            played, keys = [item.id for item, _ in after.played()], [each.item.id for each in forced if each.item]
            assert set(keys) <= set(played), f"Only the task lets {steps} end with {keys}."
            found = self.values(after.state)
            wrong = {each: (expected[each], found[each]) for each in self.exact if expected[each] != found[each]}
            assert not wrong, f"After {steps} {keys}, the task and the engine have {wrong}."

    def check_step(self, action, after):
        """Some operators must do what the step did to all that game code cannot set."""
        first, last = self.values(self.state), self.values(after)
        lasting = [each for each in self.exact if not (each.setter and each.setter.condition.holds(after))]
        for variable in lasting:
            assert variable.later(1 << first[variable]) >> last[variable] & 1, f"No source changes {variable} so."
        marks = [each for each in lasting if each.is_rising and not each.reactions]
        waiting, seen = [first], set()
        for values in waiting:
            if all(values[each] == last[each] for each in lasting):
                return

            def is_given(variable, values=values):
                return bool(variable.setter) and holds(variable.setter.condition, values)

            for operator in (each for each in self.operators if holds(each.condition, values, is_given)):
                for _, reached in self.endings(operator, values):
                    key = tuple(reached[each] for each in self.variables)
                    if key not in seen and all(reached[each] <= last[each] for each in marks):
                        seen.add(key)
                        waiting.append(reached)
        changed = {each: (first[each], last[each]) for each in lasting if first[each] != last[each]}
        raise AssertionError(f"No operators do {changed}, as this does: {action}")

    def set_something(self):
        for setting in (*self.settings.values, ("location",)):
            values = self.settings.other_values(self.state, setting)
            if values and self.rolls.random() < 0.15:
                action = as_set({setting: self.one(values)})
                if self.is_allowed(action):
                    self.state = step(self.state, action)[0]

    def is_allowed(self, action):
        if self.rules.keeps_to_story and overstepping(self.state, action):
            return False
        # The task takes what an NPC starts out knowing to be their own. Forgotten and heard back, it would be an echo.
        changes = action.npc_knows.items() if isinstance(action, actions.Set) else ()
        return all(facts[each] for npc, facts in changes for each in facts if each in self.project.npcs[npc].knows)

    def take_a_step(self):
        often = [actions.Talk, actions.Tell, actions.Happen, actions.Choose, actions.Confront] * 2
        kind = self.kinds[self.one([*self.kinds, *often])]
        allowed = [each for each in kind if self.steps.is_worth_trying(self.state, each) and self.is_allowed(each)]
        if not allowed:
            return
        action = self.one(allowed)
        if isinstance(action, actions.Talk | actions.Ask | actions.Confront):
            self.state = encounters.approached(self.state, action.npc)
        try:
            after, happened = step(self.state, action := self.one(with_each_reply(self.state, action) or [action]))
        except StepError:
            return
        # An open question may draw out a fact as well, which `Ask.volunteers` covers.
        if getattr(action, "volunteers", True) or not any(each.kind == Kind.TOLD for each in happened):
            self.check_step(action, after)
            self.state = after

    def run(self):
        for number in range(LENGTH):
            if number == LENGTH * 2 // 3:  # a task may start from any state
                self.check_sources()
                self.translate()
            self.set_something()
            self.check_operators()
            self.take_a_step()


def project_of(seed, **settings):
    story = TimedAuthor(seed).story() if seed >= 64 else SmallAuthor(seed, size=10, features=7).story()
    return loaded(story, **settings)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_operators_and_the_engine_allow_the_same_moves_with_the_same_results(seed):
    Trial(seed).run()


def test_the_stories_use_every_gate_and_effect():
    projects = [project_of(seed) for seed in (*SEEDS[:24], *SEEDS[-8:])]
    items = [item for project in projects for item in (*project.lines, *project.events.values())]
    gates = [each for item in items for gate in item.gates for each in (gate, *(part for part, _ in gate.parts))]
    assert set(map(type, gates)) == set(KINDS)
    effects = [item.effects for item in items if item.effects != NO_EFFECTS]
    assert {name for each in effects for name in Effects._fields if getattr(each, name)} == set(Effects._fields)


@pytest.mark.parametrize(
    ("owner", "name", "broken", "fault"),
    [
        (outcome.Thoughts, "_none_above", lambda *_: TRUE, "Only the task"),
        (dialogue.Dialogue, "_is_unrivalled", lambda self, when, npc, mode: self._is_boiling(npc), "Only the engine"),
        (dialogue.Dialogue, "_is_highest", lambda *_: TRUE, "Only the task"),
        (Variables, "is_present", lambda *_: TRUE, "Only the task|the task and the engine have"),
        (outcome.Lies, "catching", lambda *_: [], "the task and the engine have"),
        (Task, "_waits", lambda *_: [], "No source|No operators"),
    ],
)
def test_a_fault_in_the_translation_is_noticed(monkeypatch, owner, name, broken, fault):
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(AssertionError, match=fault):
        for seed in SEEDS[64:] if name in ("_is_highest", "is_present") else SEEDS:
            Trial(seed).run()


NEW_IN_THE_MODEL = {
    "the prerequisite `CounterGate`": "blocks.KINDS = (*blocks.KINDS, type('CounterGate', (gates.PlayedGate,), {}))",
    "the effect `counters`": "content.Effects._fields += ('counters',)",
}


@pytest.mark.parametrize("command", [["why", "hello"], ["prove"], ["lint"]], ids=lambda each: each[0])
@pytest.mark.parametrize("name", NEW_IN_THE_MODEL)
def test_what_the_translation_does_not_know_gets_no_verdict(desk, monkeypatch, name, command):
    monkeypatch.delenv("SR_DEBUG")
    promises = [{"id": "greets", "can_always": {"played": "hello"}}]
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("hello")], promises=promises)
    program = f"""
import sys
from settled_reach_cli.loading import loader
from settled_reach_cli.model import blocks, content, gates
{NEW_IN_THE_MODEL[name]}
from settled_reach_cli.cli.main import run
sys.exit(run(sys.argv[1:]))
"""
    result = subprocess.run([sys.executable, "-c", program, *command], cwd=desk.root, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    assert f"no translation for {name}" in " ".join(result.stderr.split())

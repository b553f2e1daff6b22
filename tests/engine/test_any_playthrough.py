"""What holds however the sample is played."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from helpers.project import REPOSITORY
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from settled_reach_cli.analysis.simulate import Simulation, question_from
from settled_reach_cli.engine.actions import StepError
from settled_reach_cli.engine.gossip import trace
from settled_reach_cli.engine.step import start
from settled_reach_cli.loading.loader import bundled_sample
from settled_reach_cli.model.config import PROFILES
from settled_reach_cli.model.vocabulary import PLAYER, Level
from settled_reach_cli.scenarios.offers import confrontable, events_on_offer, options_on_offer, topics_for
from settled_reach_cli.scenarios.playthrough import Playthrough
from settled_reach_cli.scenarios.steps import scenario_yaml

SAMPLE = bundled_sample()
EVERYONE = [PLAYER, *SAMPLE.npcs]
NPCS = st.sampled_from(list(SAMPLE.npcs))
TANGLED = [*SAMPLE.contradictions, *(fact for npc in SAMPLE.npcs.values() for fact in npc.secrets)]
FACTS = st.sampled_from(TANGLED) | st.sampled_from(list(SAMPLE.facts))
EARSHOT = st.sampled_from([{}, {"seen": True}, {"overheard": True}])
PICK = st.integers(0, 50)

# Run in this process on the live state, and in another on the replayed one.
SNAPSHOT = """
def plain(value):
    if hasattr(value, "items"):
        return sorted([key, plain(each)] for key, each in value.items())
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return sorted(value) if hasattr(value, "union") else value

def snapshot(state):
    return plain(tuple(state[1:]))
"""
REPLAY = """
import json, sys
from pathlib import Path
from settled_reach_cli.cli.scenario_files import find_scenarios
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.scenarios.playthrough import run_scenario

session = open_session(Path(sys.argv[1]))
runs = [run_scenario(session.project, each) for each in find_scenarios(session, [Path(sys.argv[2])])]
print(json.dumps({run.scenario.name: [snapshot(run.state), [f.message for f in run.failures]] for run in runs}))
"""
shared = {}
exec(SNAPSHOT, shared)
snapshot = shared["snapshot"]


def levels(state):
    return {
        (who, name): state.level_of(entry)
        for who in EVERYONE
        for entries in state.mind(who)
        for name, entry in entries.items()
    }


class Playing(RuleBasedStateMachine):
    finished = None

    @initialize(
        character=st.sampled_from(list(SAMPLE.characters)),
        engine=st.sampled_from(list(PROFILES)),
        seed=st.integers(0, 9),
    )
    def begin(self, character, engine, seed):
        self.now = Playthrough(start(SAMPLE, character, PROFILES[engine], seed))
        self.background = levels(self.now.state)

    def take(self, step):
        earlier = self.now.state
        before, held = levels(earlier), snapshot(earlier)
        with suppress(StepError):
            self.now = self.now.then(step)
        assert snapshot(earlier) == held
        now = levels(self.now.state)
        for key, level in before.items():
            floor = max(Level.SUSPECTS, self.background.get(key, 0))
            assert now[key] == max(floor, level - step["wait"]) if "wait" in step else now[key] >= level

    def take_one(self, steps, pick):
        if steps:
            self.take(steps[pick % len(steps)])

    @rule(kind=st.sampled_from(["talk", "talk", "ask", "observe", "walk_away"]), npc=NPCS)
    def meet(self, kind, npc):
        self.take({kind: npc})

    @rule(npc=NPCS, other=NPCS, pick=PICK)
    def ask(self, npc, other, pick):
        topics = [{"ask": npc, "topic": topic} for topic in topics_for(self.now.state, npc)]
        self.take_one([{"ask": npc, "about": other}, *topics], pick)

    @rule(pick=PICK)
    def choose_or_confront(self, pick):
        options = [{"choose": line.id} for line in options_on_offer(self.now.state)]
        self.take_one([*({"confront": npc.id} for npc in confrontable(self.now.state)), *options], pick)

    @rule(pick=PICK)
    def happen(self, pick):
        self.take_one([{"event": event.id} for event in events_on_offer(self.now.state)], pick)

    @rule(fact=FACTS, level=st.sampled_from(["knows_details", "suspects", "knows_of", "direct"]))
    def learn(self, fact, level):
        self.take({"learn": {"fact_id": fact, "confidence": level}})

    @rule(teller=st.sampled_from(EVERYONE), listener=st.sampled_from(EVERYONE), fact=FACTS, how=EARSHOT)
    def tell(self, teller, listener, fact, how):
        lie = not self.now.state.npc_level(teller, fact)
        self.take({"tell": {"from": teller, "to": listener, "fact_id": fact, "lie": lie, **how}})

    @rule(npc=NPCS, fact=st.sampled_from(list(SAMPLE.contradictions)), truth_first=st.booleans())
    def deceive(self, npc, fact, truth_first):
        lie = {"tell": {"from": npc, "to": PLAYER, "fact_id": fact, "lie": True}}
        truth = {"learn": {"fact_id": SAMPLE.contradictions[fact][0]}}
        for step in (truth, lie) if truth_first else (lie, truth):
            self.take(step)

    @rule(first=NPCS, second=NPCS, how=EARSHOT)
    def converse(self, first, second, how):
        self.take({"converse": [first, second], **how})

    @rule(minutes=st.sampled_from([1, 2, 0, 1000]))
    def wait(self, minutes):
        self.take({"wait": minutes})

    @rule(pick=PICK)
    def world(self, pick):
        steps = [{"pressure": {"triangle": name, "cause": "external"}} for name in SAMPLE.triangles]
        steps += [{"trigger": "time_idle"}, {"set": {"phase": "evening"}}, {"set": {"location": "last_shift"}}]
        self.take_one(steps, pick)

    @rule(npc=NPCS)
    def asking_changes_nothing(self, npc):
        state, held = self.now.state, snapshot(self.now.state)
        said = self.now.then({"talk": npc}).heard.reply
        for _ in range(2):
            answer = Simulation(state, replace(question_from(SAMPLE, npc=npc), resumed=True)).selected
            assert (answer.id if answer else "") == said
        assert snapshot(state) == held

    @invariant()
    def nothing_is_known_without_a_source(self):
        state = self.now.state
        for who in EVERYONE:
            assert all(entry.sources for entry in state.mind(who).entities.values())
            for fact, entry in state.mind(who).facts.items():
                first = entry.sources[0]
                assert (first.kind == "background") == ((who, fact) in self.background)
                assert (first.kind == "told") == (first.teller is not None)
                # Only the character sees, finds or works things out; and only they hear authored lines.
                if who != PLAYER and first.kind != "background":
                    assert first.invented or state.npc_level(first.teller, fact)
                    assert trace(state, who, fact)[-2:] == [first.teller, who]

    def teardown(self):
        if getattr(self, "now", None) and self.now.latest:
            self.finished.append(self.now)


def test_the_laws_hold_and_each_playthrough_replays_under_another_hash_seed():
    Playing.finished = finished = []
    run_state_machine_as_test(Playing, settings=settings(max_examples=30, stateful_step_count=40))
    kinds = {each.kind for now in finished for beat in now.played for each in beat.happened}
    assert kinds >= {"said", "thought", "chose", "told", "contradiction", "caught", "confronted", "pressure", "waited"}
    wanted = {}
    with tempfile.TemporaryDirectory() as folder:
        for number, now in enumerate(finished):
            recorded = now.as_scenario(f"recorded-{number}")
            # With no line pinned, the draws themselves must repeat.
            drawn = recorded | {"scenario": f"drawn-{number}", "steps": [beat.step for beat in now.played]}
            for each in (recorded, drawn):
                Path(folder, each["scenario"] + ".yaml").write_text(scenario_yaml(each))
                wanted[each["scenario"]] = [snapshot(now.state), []]
        for seed in ("1", "2"):
            command = [sys.executable, "-c", SNAPSHOT + REPLAY, str(REPOSITORY), folder]
            done = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True)
            assert json.loads(done.stdout) == json.loads(json.dumps(wanted))

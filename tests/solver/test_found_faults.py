"""Stories on which the solver was once wrong, or needlessly undecided."""

import pytest
from helpers.exhaustive.judge import judge, loaded
from helpers.project import HERO, facts, grants, line, needs, npc, thought

from settled_reach_cli.engine.step import start
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import FOR_PROMISES


def test_a_triangle_does_not_stay_at_its_threshold_for_good():
    triangle = {"id": "t", "members": ["ada"], "threshold": 25}
    project = loaded({"npcs": [npc("ada")], "characters": HERO, "lines": [line("hello")], "triangles": [triangle]})
    slack = Task(start(project), FOR_PROMISES).variables.slack(project.triangles["t"])
    assert not slack.equals(0).is_permanent


def test_a_thought_whose_rival_a_greeting_retires_is_only_dormant():
    rival = thought("rival", priority=8, prerequisites={"unless": {"played": "hello"}})
    lines = [line("hello", situation=["greeting"]), rival, thought("late", priority=5)]
    found = judge({"facts": facts("a"), "npcs": [npc("ada")], "characters": HERO, "lines": lines}, cap=500)
    assert (found.wrong, found.verdicts[None]["late"]) == ([], "dormant")


@pytest.mark.parametrize(("trigger", "verdict"), [("overhear", "reachable"), ("level_upgrade", "dead")])
def test_a_rumour_escapes_the_thought_that_it_brings_only_if_another_can_take_the_step(trigger, verdict):
    lines = [
        thought("leap", trigger="fact_learned", grants=grants(b="knows_of")),
        thought("wonders", priority=5, prerequisites=needs(a="suspects")),
        thought("knows", priority=6, prerequisites=needs(b="suspects")),
        thought("aside", trigger=trigger),
    ]
    npcs = [npc("ann", knows={"world.a": "knows_of"}), npc("bob")]
    found = judge({"facts": facts("a", "b"), "npcs": npcs, "characters": HERO, "lines": lines}, cap=2000)
    assert (found.wrong, found.verdicts[None]["wonders"]) == ([], verdict)

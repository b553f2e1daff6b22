"""Stories on which the solver was once wrong, or needlessly undecided."""

from helpers.exhaustive.judge import judge, loaded
from helpers.project import HERO, facts, line, npc, thought

from settled_reach_cli.engine.state import start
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

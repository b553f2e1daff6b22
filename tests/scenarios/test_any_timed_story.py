"""On random stories with replies, time and presence, all that is offered can be done, and a recording replays."""

from random import Random

import pytest
from helpers.timed_stories import story_of

from settled_reach_cli.analysis.playtest.plan import PlayerKind, plan_for
from settled_reach_cli.analysis.playtest.run import Run
from settled_reach_cli.analysis.simulate import Question, Simulation
from settled_reach_cli.engine.encounters import reply_moment, say_option
from settled_reach_cli.engine.selection import dialogue_odds
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.lsp.requests.playthrough import _moves
from settled_reach_cli.scenarios.playthrough import Playthrough
from settled_reach_cli.scenarios.steps import checked_step


@pytest.mark.parametrize("seed", range(12))
def test_offers_odds_recordings_and_playtests_agree_with_the_engine(desk, seed):
    story = story_of(seed)
    desk.write("sr.yaml", story.pop("settings"))
    desk.story(**story)
    project, random = load_project(read_folder(desk.root)), Random(seed)
    now = Playthrough.start(project, None, None, seed)
    for _ in range(40):
        state, moves = now.state, list(_moves(now.state))
        step = random.choice(moves[: random.choice((2, len(moves)))])
        if "choose" in step:
            option, turn = state.project.line(step["choose"]), Turn(state)
            say_option(turn, option)
            reply = reply_moment(turn.state, option)
            result = Simulation(state, Question(reply.npc, option=option, resumed=True))
            assert result.odds == dialogue_odds(reply)
            assert not any("not on offer" in each for each in result.warnings())
            assert not result.away
        now = now.then(step)
    replay = Playthrough.start(project, None, None, seed)
    for step in now.as_scenario("any")["steps"]:
        replay = replay.then(checked_step(project, step))
    assert (replay.state, project.problems) == (now.state, ())
    for player in PlayerKind:
        run = Run(project, plan_for(project, 1, 10, player, seed), 0)
        run.play()
        assert not any({"say", "thought"} & step.keys() for step in run.steps)

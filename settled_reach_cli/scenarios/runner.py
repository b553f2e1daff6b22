"""Playing a scenario through."""

from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import State, before_start
from settled_reach_cli.engine.step import begin
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.scenarios.expectations import Heard, unmet
from settled_reach_cli.scenarios.steps import Step, take


class Failure(NamedTuple):
    origin: Origin | Span
    message: str
    help: str = ""


class PlayedStep(NamedTuple):
    """One step as it was played."""

    step: Step
    happened: list[Occurrence]
    failures: list[Failure]
    state: State  # after it


class Run(NamedTuple):
    scenario: Scenario
    played: list[PlayedStep]
    failures: list[Failure]
    state: State | None  # None if it could not start
    opening: PlayedStep | None = None


def opening_of(project: Project, character: str | None, profile: Profile | None, seed: int) -> PlayedStep:
    """Return the automatic events of the start, as a step that nobody wrote."""
    turn = begin(before_start(project, character, profile, seed))
    return PlayedStep({}, turn.happened, [], turn.state)


def heard_after(heard: Heard, happened: Iterable[Occurrence]) -> Heard:
    lines = []
    for each in happened:
        if each.line:
            lines.append(each.line.id)
        if each.kind in (Kind.SAID, Kind.SILENCE):
            heard = heard._replace(reply=each.line.id if each.line else "")
    return heard._replace(lines=tuple(lines)) if lines else heard


def run_scenario(project: Project, scenario: Scenario, profile: Profile | None = None) -> Run:
    """Return the run. A failed step ends it; a failed `expect` does not. `profile` overrides the scenario's own."""
    try:
        opening = opening_of(project, scenario.character, profile or scenario.engine, scenario.seed)
    except SrError as error:
        return Run(scenario, [], [Failure(scenario.origin.at("character"), error.message, error.help)], None)
    played: list[PlayedStep] = []
    state, heard = opening.state, heard_after(Heard(), opening.happened)
    for index, written in enumerate(scenario.steps):
        origin = scenario.origin.at("steps", index)
        if "expect" in written:
            failed = [
                Failure(origin.at("expect", *at), message) for at, message in unmet(written["expect"], state, heard)
            ]
            played.append(PlayedStep(written, [], failed, state))
            continue
        try:
            state, happened = take(state, written)
        except SrError as error:
            played.append(PlayedStep(written, [], [Failure(origin, error.message, error.help)], state))
            break
        heard = heard_after(heard, happened)
        played.append(PlayedStep(written, happened, [], state))
    return Run(scenario, played, [failure for taken in played for failure in taken.failures], state, opening)

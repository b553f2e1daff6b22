"""A playthrough: taken one step at a time, run from a scenario, or written out as one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from settled_reach_cli.engine.actions import Kind, Occurrence, StepError
from settled_reach_cli.engine.state import State, before_start
from settled_reach_cli.engine.step import begin
from settled_reach_cli.loading.loader import with_npcs
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.scenarios.expectations import Heard, unmet
from settled_reach_cli.scenarios.offers import confrontable
from settled_reach_cli.scenarios.steps import Step, npcs_named, short_name, take

SCENARIO_KEYS = ("scenario", "description", "character", "engine", "seed", "steps")  # all that `as_scenario` writes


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
        start = Playthrough.start(project, scenario.character, profile or scenario.engine, scenario.seed)
    except SrError as error:
        return Run(scenario, [], [Failure(scenario.origin.at("character"), error.message, error.help)], None)
    played: list[PlayedStep] = []
    state, heard = start.state, start.heard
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
    return Run(scenario, played, [failure for taken in played for failure in taken.failures], state, start.opening)


@dataclass(frozen=True, eq=False, repr=False)
class Playthrough:
    """A value: taking a step gives a new one, and `earlier` is the undo."""

    state: State
    heard: Heard = Heard()  # noqa: RUF009 - a tuple
    latest: PlayedStep | None = None
    earlier: "Playthrough | None" = None
    resumed: bool = False  # its step came from a scenario, and is written back as it was
    opening: PlayedStep | None = None  # the automatic events of the start, as a step that nobody wrote

    @classmethod
    def start(cls, project: Project, character: str | None, profile: Profile | None, seed: int = 0) -> "Playthrough":
        turn = begin(before_start(project, character, profile, seed))
        opening = PlayedStep({}, turn.happened, [], turn.state)
        return cls(opening.state, heard_after(Heard(), opening.happened), opening=opening)

    def then(self, step: Step) -> "Playthrough":
        """Return the playthrough after a step that fits the schema. Raises SrError if the step or `expect` fails."""
        project = self.state.project
        now = self.on(with_npcs(project, npcs_named(project, step))) if "npcs" in project.inferred else self
        if "expect" in step and (failures := [message for _, message in unmet(step["expect"], now.state, now.heard)]):
            raise StepError(" ".join(failures))
        return now._after(step, resumed=False)

    def _after(self, step: Step, resumed: bool) -> "Playthrough":
        state, happened = (self.state, []) if "expect" in step else take(self.state, step)
        taken = PlayedStep(step, happened, [], state)
        return Playthrough(state, heard_after(self.heard, happened), taken, self, resumed, self.opening)

    def on(self, project: Project) -> "Playthrough":
        """Return the same steps on this project. An NPC inferred late may change where the character started."""
        if project is self.state.project:
            return self
        now = Playthrough.start(project, self.state.character, self.state.profile, self.state.seed)
        for taken, resumed in self._history():
            now = now._after(taken.step, resumed)
        return now

    def _history(self) -> list[tuple[PlayedStep, bool]]:
        history, now = [], self
        while now.latest and now.earlier:
            history.append((now.latest, now.resumed))
            now = now.earlier
        return history[::-1]

    @property
    def played(self) -> list[PlayedStep]:
        return [taken for taken, _ in self._history()]

    def as_scenario(self, name: str, description: str = "") -> dict[str, Any]:
        """Return a scenario that names each line that played and expects each change, so it replays as a test."""
        state = self.state
        return {
            "scenario": name,
            **({"description": description} if description else {}),
            "character": state.character,
            "engine": state.profile.as_setting(),
            "seed": state.seed,
            "steps": [
                step
                for taken, resumed in self._history()
                for step in ([taken.step] if resumed else _recorded_steps(taken))
            ],
        }


def resuming(run: Run, end: State) -> Playthrough:
    now = Playthrough.start(end.project, end.character, end.profile, end.seed)
    for taken in run.played:
        now = now._after(taken.step, resumed=True)
    return now


def _recorded_steps(taken: PlayedStep) -> Iterator[Step]:
    step, project = dict(taken.step), taken.state.project
    expect: dict[str, Any] = {}
    thoughts: list[str] = []
    # Naming the reply to an open question would close it.
    is_open = "ask" in step and not step.keys() & {"topic", "about", "say"}
    is_setting = "set" in step  # until an automatic event, all that happens is what the step says
    for each in taken.happened:
        is_setting = is_setting and each.kind != Kind.EVENT
        if each.line and each.kind != Kind.CHOSE:
            # An id used twice names the wrong line.
            if (is_open and each.kind == Kind.SAID) or project.lines_by_id[each.line.id] is not each.line:
                expect.setdefault("line", []).append(each.line.id)
            elif each.kind == Kind.SAID:
                step["say"] = each.line.id
            else:
                thoughts.append(each.line.id)
        elif not is_setting:
            _expect(expect, each, taken.state)
    if thoughts and "trigger" in step and project.line(thoughts[0]).when.trigger == step["trigger"]:
        step["say"] = thoughts.pop(0)
    step.pop("thought", None)
    if thoughts:
        step["thought"] = thoughts if len(thoughts) > 1 else thoughts[0]
    yield step
    if expect:
        yield {"expect": expect}


def _expect(expect: dict[str, Any], what: Occurrence, state: State) -> None:
    """Expect what holds at the end of the step: in a long wait, what was learned may fade again.

    Names that the project lacks are lint's to report, and would only make the recording fail.
    """
    project, subject = state.project, what.subject or ""
    npc = (what.to if what.who == PLAYER else what.who) or ""
    name = short_name(project, npc) if npc in project.npcs else None
    match what.kind:
        case Kind.SILENCE:
            expect["silence"] = True
        case Kind.LEARNED if subject in project.facts and what.who == PLAYER:
            expect.setdefault("knows", {})[subject] = str(state.fact_level(subject))
        case Kind.LEARNED if subject in project.facts and name:
            expect.setdefault("npc_knows", {}).setdefault(name, {})[subject] = str(state.npc_level(npc, subject))
        case Kind.CONTRADICTION if subject in project.facts:
            expect["contradicted"] = list(dict.fromkeys([*expect.get("contradicted", ()), subject]))
        case Kind.RELATIONSHIP | Kind.MOOD if name:
            expect.setdefault(what.kind.value, {})[name] = what.value
        case Kind.CAUGHT if name:
            expect.setdefault("can_confront", {})[name] = any(each.id == npc for each in confrontable(state))
        case Kind.KNOWS_THAT if subject in project.facts and name:
            expect.setdefault("knows_that", {}).setdefault(name, []).append(subject)
        case Kind.PRESSURE | Kind.BOILED_OVER if subject in project.triangles:
            expect.setdefault("pressure", {})[subject] = state.pressure(subject)
        case Kind.VARIABLE:
            expect.setdefault("variables", {})[subject] = state.variable(subject)

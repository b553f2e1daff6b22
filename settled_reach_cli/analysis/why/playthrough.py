"""The playthrough that a question goes on from: what opened a line in it, and what stops the line at its end."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from settled_reach_cli.engine.actions import Kind, Occurrence
from settled_reach_cli.engine.conditions import ACCESS, SITUATION, TRUST, Condition, Cue, Moment, moment
from settled_reach_cli.engine.encounters import (
    approached,
    confronted_moment,
    follow_up_moment,
    grounds,
    opening_moment,
    options_moment,
    reply_moment,
    say_option,
)
from settled_reach_cli.engine.selection import why_not_offered, why_not_said, why_not_thought
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import start
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.playthrough import PlayedStep
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.witness import Witness


class Playthrough(NamedTuple):
    """With no steps, it is the start of the story."""

    state: State  # where it ends
    played: Sequence[PlayedStep] = ()

    def first_state(self, profile: Profile | None = None) -> State:
        state = self.state
        return start(state.project, state.character, profile or state.profile, state.seed)

    def steps(self, profile: Profile) -> list[Step]:
        """Return its steps without the checks. For another profile, whose draws differ, they name what played."""
        taken = [each for each in self.played if "expect" not in each.step]
        return [each.step if profile == self.state.profile else _naming_lines(each) for each in taken]

    def end_under(self, profile: Profile) -> State | None:
        """Return where the same playthrough ends under this profile, or None if it cannot happen there."""
        if profile == self.state.profile:
            return self.state
        witness = Witness(self.first_state(profile)).then_all(self.steps(profile))
        return witness.state if witness else None

    def scenario(self, name: str, witness: Witness, expect: Step) -> dict[str, Any]:
        """Return a scenario of these steps and then the witness's."""
        state = witness.first_state
        return {
            "scenario": f"why-{name}",
            "character": state.character,
            "engine": state.profile.as_setting(),
            **({"seed": state.seed} if state.seed else {}),
            "steps": [*self.steps(state.profile), *witness.steps(), {"expect": expect}],
        }


def _naming_lines(taken: PlayedStep) -> Step:
    step = dict(taken.step)
    thoughts: list[str] = []
    is_raised = "trigger" in step  # its own thought comes before any automatic event, and is named by `say`
    for each in taken.happened:
        is_raised = is_raised and each.kind != Kind.EVENT
        if each.line and (each.kind == Kind.SAID or is_raised):
            step["say"] = each.line.id
        elif each.line and each.kind != Kind.CHOSE:
            thoughts.append(each.line.id)
            step["thought"] = thoughts if len(thoughts) > 1 else each.line.id
        elif each.kind == Kind.TOLD and each.why == "volunteered":
            step["volunteers"] = each.subject
    return step


class Numbered(NamedTuple):
    number: int  # its place among the steps, from 1
    taken: PlayedStep


class Opening(NamedTuple):
    gate: str
    by: Numbered | None  # the step since which it had held; None: since the start


class Play(NamedTuple):
    at: Numbered
    openings: list[Opening]


def plays_of(line: Line, playthrough: Playthrough) -> list[Play]:
    """Return each time that the line played."""
    steps = [Numbered(number, taken) for number, taken in enumerate(playthrough.played, 1)]
    before = [playthrough.first_state(), *(taken.state for taken in playthrough.played)]  # the state before each step

    def opened(holds: Callable[[State], bool], last: int) -> Numbered | None:
        return next((steps[index] for index in range(last, -1, -1) if not holds(before[index])), None)

    return [
        Play(step, [Opening(name, opened(holds, index)) for name, holds in _gates(line, each, before[index])])
        for index, step in enumerate(steps)
        for each in step.taken.happened
        if each.line and each.line.origin == line.origin
    ]


def _gates(line: Line, played: Occurrence, state: State) -> Iterator[tuple[str, Callable[[State], bool]]]:
    when = line.when
    if when.location:
        yield f"location: {when.location}", lambda each: each.location == when.location
    if not line.is_monologue:
        npc = state.project.npcs[(played.who if played.kind == Kind.SAID else played.to) or ""]
        written = {SITUATION: when.situations, ACCESS: when.access, TRUST: when.trust != "surface"}
        for condition in filter(written.get, written):
            yield condition.describe(when), partial(_is_open, condition, line, npc)
        if npc.gates:
            yield f"{npc.name} to be there", lambda each: each.is_present(npc)
    if prompts := when.replies_to:
        yield f"replies_to: [{', '.join(prompts)}]", lambda x: bool(x.encounter and x.encounter.last in prompts)
    for gate in line.gates:
        yield str(gate), gate.holds


def _is_open(condition: Condition[Moment], line: Line, npc: Npc, state: State) -> bool:
    encounter = state.encounter
    confronting = bool(line.when.by_player and encounter and encounter.npc == npc.id and encounter.confronting)
    return condition.holds(line.when, moment(state, npc, confronting=confronting))


def stops_now(line: Line, state: State) -> list[str]:
    """Return what keeps the line from playing in the very next step, for the speaker who comes closest."""
    when = line.when
    if when.trigger:
        return why_not_thought(line, state, Cue(when.trigger, (when.npc,) if when.npc else ()))
    if when.by_player:
        now = options_moment(state)
        return why_not_offered(line, now) if now else ["is an option, and no encounter is open"]
    if when.is_reply:
        options = filter(None, map(state.project.lines_by_id.get, when.replies_to))
        unknown = [f"replies only to {listing(when.replies_to, 'or')}"]
        return min((_stops_after(line, option, state) for option in options), key=len, default=unknown)
    each = (_stops_for(line, npc, approached(state, npc)) for npc in state.project.speakers_of(line))
    return min(each, key=len, default=["has nobody to say it"])


def _stops_after(line: Line, option: Line, state: State) -> list[str]:
    now = options_moment(state)
    if stops := why_not_offered(option, now) if now else ["needs an open encounter"]:
        return [f"replies to {option.id}, which {stop}" for stop in stops]
    turn = Turn(state)
    say_option(turn, option)
    now = reply_moment(turn.state, option)
    return why_not_said(line, now) if now else []


def _stops_for(line: Line, npc: Npc, state: State) -> list[str]:
    as_reply = why_not_said(line, confronted_moment(state, npc))
    if not grounds(state, npc):
        as_reply.append(f"needs grounds to confront {npc.name}")
    if line.when.outcome or not as_reply:
        return as_reply
    return min((why_not_said(line, each(state, npc)) for each in (opening_moment, follow_up_moment)), key=len)

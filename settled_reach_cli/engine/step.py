"""One step of play: `step(state, action) -> (state, what happened)`."""

from typing import assert_never

from settled_reach_cli.engine import actions, encounters, gossip
from settled_reach_cli.engine.actions import Action, StepError
from settled_reach_cli.engine.clock import later, minutes_to_change
from settled_reach_cli.engine.conditions import Cue, ThoughtMoment
from settled_reach_cli.engine.encounters import play, stopped
from settled_reach_cli.engine.knowledge import apply, learn, meet
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.selection import cooling, monologue_odds, thought_subject, why_not_thought
from settled_reach_cli.engine.set_world import set_world
from settled_reach_cli.engine.state import INFERENCE, OBSERVATION, Source, State, before_start
from settled_reach_cli.engine.triangles import press
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER, Level
from settled_reach_cli.model.wording import listing

# What the engine raises by itself, beside each event's own trigger.
RAISED = (
    "knowledge_contradiction",
    "new_entity",
    "fact_learned",
    "level_upgrade",
    "observe_npc",
    "post_confrontation",
    "overhear",
    "observe_conversation",
)


def start(project: Project, character: str | None = None, profile: Profile | None = None, seed: int = 0) -> State:
    """Return the state at the start, once the automatic events that wait for nothing have happened."""
    return begin(before_start(project, character, profile, seed)).state


def begin(state: State) -> Turn:
    """Return what happens before the first step."""
    turn = Turn(state)
    turn.look()
    _automatic_events(turn)
    return turn


def step(state: State, action: Action, *thoughts: Line) -> tuple[State, list[Occurrence]]:
    """Return the next state and what happened, or raise StepError. `thoughts` pick among those that tie, in order."""
    turn = finish(act(state, action, *thoughts))
    return turn.state, turn.happened


def act(state: State, action: Action, *thoughts: Line) -> Turn:
    """Return the first half of a step: all before its thought."""
    turn = Turn(state)
    turn.wanted = [action.say, *thoughts] if isinstance(action, actions.Trigger) and action.say else list(thoughts)
    match action:  # the commonest first
        case actions.Converse():
            gossip.converse(turn, action)
        case actions.Wait(minutes):
            _wait(turn, minutes)
        case actions.Talk():
            encounters.talk(turn, action)
        case actions.Ask():
            encounters.ask(turn, action)
        case actions.Choose():
            encounters.choose(turn, action)
        case actions.Confront():
            encounters.confront(turn, action)
        case actions.WalkAway():
            encounters.walk_away(turn, action)
        case actions.Leave():
            encounters.leave(turn, action)
        case actions.Enter(location):
            _enter(turn, location)
        case actions.Idle(minutes):
            _wait(turn, minutes)
            turn.action_cues.append(Cue("time_idle"))
        case actions.Tell():
            gossip.tell(turn, action)
        case actions.Set():
            set_world(turn, action)
        case actions.Happen(event):
            _meet(turn, event)
        case actions.Observe(npc):
            turn.expect_present(npc.id)
            turn.state = state._replace(view=state.view | {npc.id})
            turn.report(Kind.OBSERVED, PLAYER, npc.id)
            meet(turn, npc.id, Level.DIRECT)
            turn.action_cues.append(Cue("observe_npc", (npc.id,)))
        case actions.Trigger(trigger, about):
            turn.action_cues.append(Cue(trigger, (about.id,) if about else ()))
        case actions.Press(triangle, cause):
            press(turn, triangle, cause)
        case actions.Learn(fact, level):
            learn(turn, PLAYER, fact, level, OBSERVATION)
        case _:
            assert_never(action)
    turn.look()
    return turn


def finish(turn: Turn) -> Turn:
    """Take the second half of a step: its thought, the automatic events, and the leaving of an NPC who has gone."""
    _think(turn)
    _automatic_events(turn)
    if turn.wanted:
        raise stopped(turn.wanted[0], turn.unthought or ["needs a trigger that this step does not raise"])
    state = turn.state
    if state.encounter and not state.is_present(turn.project.npcs[state.encounter.npc]):
        turn.report(Kind.GONE, state.encounter.npc)
        turn.state = state._replace(encounter=None)
    return turn


def _wait(turn: Turn, minutes: int) -> None:
    unreported = 0
    while True:
        passing = minutes_to_change(turn.state, minutes) if minutes > 1 else minutes
        turn.state, minutes, unreported = later(turn.state, passing), minutes - passing, unreported + passing
        is_due = passing and next_automatic(turn.state)
        if is_due or not minutes:
            turn.report(Kind.WAITED, value=str(unreported))
            unreported = 0
        if is_due or minutes:
            turn.look()
        if is_due:
            _automatic_events(turn)
        if not minutes:
            return


def _enter(turn: Turn, location: str) -> None:
    before = turn.state
    turn.state = before.moved_to(location)._replace(encounter=None)
    if location not in before.visited:
        turn.state = turn.state._replace(arriving=True)
    turn.report(Kind.MOVED, value=location, before=before.location)
    turn.action_cues.append(Cue("enter_location"))


def why_not_happen(event: Event, state: State) -> list[str]:
    """Return everything that stops it but its place, since a step that names it goes there."""
    reasons = [gate.explain(state) for gate in event.gates if not gate.holds(state)] + cooling(event, state)
    if not event.is_met_by(state.character):
        reasons.append(f"is only for the {listing(event.characters, 'or')}")
    return reasons


def _meet(turn: Turn, event: Event) -> None:
    if event.automatic:
        raise StepError(
            f"The event `{event.id}` is automatic, so no step can name it.",
            "Take this step out. It happens by itself, as soon as its prerequisites hold.",
        )
    before = turn.state
    if event.location and event.location != before.location:
        turn.state = before.moved_to(event.location)
        turn.report(Kind.MOVED, value=event.location, before=before.location)
    if reasons := why_not_happen(event, turn.state):
        raise StepError(
            f"The event `{event.id}` cannot happen here: it {', and it '.join(reasons)}.",
            "Meet its prerequisites in an earlier step.",
        )
    _happen(turn, event)


def _happen(turn: Turn, event: Event) -> None:
    turn.report(Kind.EVENT, subject=event.id, why="automatic" if event.automatic else None)
    turn.state = turn.state.with_played(event)
    apply(turn, event.grants, event.effects, Source(event.source))
    if event.trigger:
        turn.action_cues.append(Cue(event.trigger))


def next_automatic(state: State) -> Event | None:
    for event in state.project.automatic_events:
        if event.id not in state.played and event.location in (None, state.location):
            for gate in event.gates:
                if not gate.holds(state):
                    break
            else:
                if event.is_met_by(state.character):
                    return event
    return None


def _automatic_events(turn: Turn) -> None:
    while event := next_automatic(turn.state):
        _happen(turn, event)
        turn.look()
        _think(turn)


def _think(turn: Turn) -> None:
    """Play at most one thought, on the first of the raised triggers that has one."""
    for cue in turn.take_cues():
        wanted = turn.wanted[0] if turn.wanted else None
        is_raised = wanted is not None and wanted.when.trigger in (cue.trigger, None)
        if wanted and is_raised:
            turn.unthought = why_not_thought(wanted, turn.state, cue)
        if is_raised and not turn.unthought:
            line: Line | None = turn.wanted.pop(0)
        else:
            line = monologue_odds(turn.state, cue).draw(turn.state)
            if line and wanted and not is_raised:
                turn.unthought = [f"gives way to {line.id}, on {cue.trigger}"]
        if line:
            turn.drawn.append((line, ThoughtMoment(turn.state, cue)))
            turn.next_draw(thought_subject(cue))
            turn.note_said(thought_subject(cue), line)
            turn.report(Kind.THOUGHT, PLAYER, line=line, why=cue.trigger)
            play(turn, line, INFERENCE)
            turn.look()
            return

"""One step of play: `step(state, action) -> (state, what happened)`."""

from typing import assert_never

from settled_reach_cli.engine import actions, encounters, gossip
from settled_reach_cli.engine.actions import Action, StepError
from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.encounters import play, stopped
from settled_reach_cli.engine.knowledge import apply, learn, meet
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.selection import monologue_odds, thought_subject, why_not_thought
from settled_reach_cli.engine.set_world import set_world
from settled_reach_cli.engine.state import INFERENCE, OBSERVATION, TICKS_A_MINUTE, Source, State
from settled_reach_cli.engine.triangles import press
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Event, Line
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


def step(state: State, action: Action, thought: Line | None = None) -> tuple[State, list[Occurrence]]:
    """Return the next state and what happened, or raise StepError. `thought` picks among thoughts that tie."""
    turn = act(state, action)
    think(turn, action.say or thought if isinstance(action, actions.Trigger) else thought)
    return turn.state, turn.happened


def act(state: State, action: Action) -> Turn:
    """Return the first half of a step: all but its thought."""
    turn = Turn(state)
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
            _happen(turn, event)
        case actions.Observe(npc):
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
    return turn


def _wait(turn: Turn, minutes: int) -> None:
    state = turn.state
    tick, arriving = state.tick + minutes * TICKS_A_MINUTE, state.arriving and not minutes
    turn.state = state._replace(tick=tick, view=frozenset(), encounter=None, arriving=arriving)
    turn.report(Kind.WAITED, value=str(minutes))


def _enter(turn: Turn, location: str) -> None:
    before = turn.state
    turn.state = before.moved_to(location)._replace(encounter=None)
    if location not in before.visited:
        turn.state = turn.state._replace(arriving=True)
    turn.report(Kind.MOVED, value=location, before=before.location)
    turn.action_cues.append(Cue("enter_location"))


def why_not_happen(event: Event, state: State) -> list[str]:
    reasons = [gate.explain(state) for gate in event.gates if not gate.holds(state)]
    if not event.is_met_by(state.character):
        reasons.append(f"is only for the {listing(event.characters, 'or')}")
    return reasons


def _happen(turn: Turn, event: Event) -> None:
    if reasons := why_not_happen(event, turn.state):
        raise StepError(
            f"The event `{event.id}` cannot happen here: it {', and it '.join(reasons)}.",
            "Meet its prerequisites in an earlier step.",
        )
    turn.report(Kind.EVENT, subject=event.id)
    turn.state = turn.state._replace(played=turn.state.played.insert(event.id))
    apply(turn, event.grants, event.effects, Source(event.source))
    if event.trigger:
        turn.action_cues.append(Cue(event.trigger))


def think(turn: Turn, wanted: Line | None) -> None:
    """Finish a step with at most one thought, on the first of its triggers that has one."""
    reasons = ["needs a trigger that this step does not raise"]
    for cue in turn.cues:
        if wanted and wanted.when.trigger in (cue.trigger, None):
            reasons = why_not_thought(wanted, turn.state, cue)
        line = wanted if wanted and not reasons else monologue_odds(turn.state, cue).draw(turn.state)
        if line is None:
            continue
        if wanted and line is not wanted:
            first = [f"gives way to {line.id}, on {cue.trigger}"]
            raise stopped(wanted, reasons if wanted.when.trigger == cue.trigger else first)
        turn.next_draw(thought_subject(cue))
        turn.note_said(thought_subject(cue), line)
        turn.report(Kind.THOUGHT, PLAYER, line=line, why=cue.trigger)
        play(turn, line, INFERENCE)
        return
    if wanted:
        raise stopped(wanted, reasons)

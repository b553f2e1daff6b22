"""One step of play: `step(state, action) -> (state, what happened)`."""

from bisect import bisect_left
from typing import assert_never

from rpds import HashTrieMap

from settled_reach_cli.engine import actions, encounters, gossip
from settled_reach_cli.engine.actions import Action, Kind, Occurrence, Set, StepError
from settled_reach_cli.engine.conditions import DERIVED, Cue, ThoughtMoment
from settled_reach_cli.engine.encounters import stopped
from settled_reach_cli.engine.selection import monologue_odds, thought_subject, why_not_thought, why_too_soon
from settled_reach_cli.engine.state import (
    INFERENCE,
    OBSERVATION,
    TICKS_A_MINUTE,
    Entry,
    Source,
    State,
    before_start,
    fading_minutes,
)
from settled_reach_cli.engine.turn import Turn, learn, meet, play, press
from settled_reach_cli.model.blocks import why_closed
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NOWHERE, PLAYER, Level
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
            _set_world(turn, action)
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
    reasons = why_closed(event.gates, state) + why_too_soon(event, state)
    if not event.is_met_by(state.character):
        reasons.append(f"is only for the {listing(event.characters, 'or')}")
    return reasons


def _meet(turn: Turn, event: Event) -> None:
    if event.automatic:
        raise StepError(
            f"The event `{event.id}` is automatic, so no step can name it.",
            "Take this step out. It happens by itself, as soon as its prerequisites hold.",
        )
    if event.location:
        turn.move(event.location)
    if reasons := why_not_happen(event, turn.state):
        raise StepError(
            f"The event `{event.id}` cannot happen here: it {', and it '.join(reasons)}.",
            "Meet its prerequisites in an earlier step.",
        )
    _happen(turn, event)


def _happen(turn: Turn, event: Event) -> None:
    turn.report(Kind.EVENT, subject=event.id, why="automatic" if event.automatic else None)
    play(turn, event, Source(event.source))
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
            turn.note_drawn(thought_subject(cue), line, ThoughtMoment(turn.state, cue))
            turn.next_draw(thought_subject(cue))
            turn.report(Kind.THOUGHT, PLAYER, line=line, why=cue.trigger)
            play(turn, line, INFERENCE)
            turn.look()
            return


def later(state: State, minutes: int) -> State:
    """Return the state after that long, in which nothing has happened."""
    tick, arriving = state.tick + minutes * TICKS_A_MINUTE, state.arriving and not minutes
    return state._replace(tick=tick, view=frozenset(), encounter=None, arriving=arriving)


def _timed(project: Project) -> tuple[dict[str, set[int]], list[Gate]]:
    """Return what time alone may do for an automatic event or a promise's block.

    That is the minutes that they count from each item, and the gates whose fading helps them to hold.
    """
    blocks = (each.gates for group in (project.automatic_events, project.promises.values()) for each in group)
    parts = dict.fromkeys(each for block in blocks for gate in block for each in gate.parts)
    timers: dict[str, set[int]] = {}
    for item, minutes in (timer for part, _ in parts for timer in part.timers):
        timers.setdefault(item, set()).add(minutes)
    return timers, [part for part, helps in parts if part.fades and not helps]


def minutes_to_change(state: State, most: int) -> int:
    """Return how long it is until such a gate next opens or closes; or `most`, if that is sooner.

    All other minutes are passed over, so a year costs little.
    """
    timers, fading = state.project.cached(_timed)
    for item, lengths in timers.items():
        if (passed := state.minutes_since(item)) is not None:
            most = min([most, *(each - passed for each in lengths if each > passed)])
    for gate in fading:
        if gate.holds(state) and not gate.holds(later(state, most)):
            minutes = range(1, min(most, fading_minutes(state.project)) + 1)
            most = min(most, 1 + bisect_left(minutes, True, key=lambda each: not gate.holds(later(state, each))))
    return most


def _put(state: State, entries: "HashTrieMap[str, Entry]", name: str, level: Level) -> "HashTrieMap[str, Entry]":
    if not level:
        return entries.discard(name)
    old = entries.get(name) or Entry(level, state.tick, (OBSERVATION,))
    return entries.insert(name, Entry(level, state.tick, old.sources, min(old.floor, level)))


def with_fact(state: State, who: str, fact: str, level: Level) -> State:
    """Return the state in which they know the fact at exactly this level."""
    mind = state.mind(who)
    return state.with_mind(who, mind._replace(facts=_put(state, mind.facts, fact, level)))


def _with_played(state: State, item: str, has_played: bool) -> State:
    """Return the state in which it has played, and so is spent if it is `once`; or in which it has not."""
    if not has_played:
        return state._replace(played=state.played.discard(item), spent=state.spent.discard(item))
    items = state.project.items_named(item)
    return state.with_played(items[0]) if items else state._replace(played=state.played.insert(item, state.tick))


def _set_world(turn: Turn, action: Set) -> None:
    """Change the world directly, as game code may. It raises no trigger."""
    for situation in sorted((action.situations or frozenset()) & DERIVED.keys()):
        raise StepError(
            f"The world cannot add `{situation}`: the engine makes it active {DERIVED[situation]}.",
            "Set the phase, relationship or count instead.",
        )
    if action.location:
        turn.move(None if action.location == NOWHERE else action.location)
    state = turn.state
    if action.phase:
        state = state._replace(phase=action.phase)
    if action.situations is not None:
        state = state._replace(situations=action.situations)
    for npc, facts in action.npc_knows.items():
        for fact, level in facts.items():
            state = with_fact(state, npc, fact, level)
    for npc, level in action.confidence.items():
        mind = state.mind()
        state = state.with_mind(PLAYER, mind._replace(entities=_put(state, mind.entities, npc, level)))
        if level == Level.DIRECT:
            state = state.with_standing(npc, state.standing(npc)._replace(seen=True))
        else:
            state = state._replace(view=state.view - {npc})
    turn.state = state
    for npc, relationship in action.relationships.items():
        turn.relate(npc, relationship)
    for npc, mood in action.moods.items():
        turn.set_mood(npc, mood)
    for npc, attributes in action.attributes.items():
        turn.change(npc, attributes={**state.standing(npc).attributes, **attributes})
    for item, has_played in action.played.items():
        turn.state = _with_played(turn.state, item, has_played)
    for name, value in action.variables.items():
        if fault := turn.project.variable(name).fault_in(value):
            raise StepError(*fault)
        turn.set_variable(name, value)
    for npc in action.seen:
        turn.change(npc, seen=True)
    for npc, count in action.counts.items():
        turn.change(npc, interactions=count)
    for npc, known in action.knows_that.items():
        turn.change(npc, known_to_know=dict.fromkeys(sorted(known), Level.KNOWS_OF))

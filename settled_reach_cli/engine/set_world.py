"""Changing the world directly, as game code may. It raises no trigger."""

from rpds import HashTrieMap

from settled_reach_cli.engine.actions import Set, StepError
from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import OBSERVATION, Entry, State
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.vocabulary import NOWHERE, PLAYER, Level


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


def set_world(turn: Turn, action: Set) -> None:
    for situation in sorted((action.situations or frozenset()) & DERIVED.keys()):
        raise StepError(
            f"The world cannot add `{situation}`: the engine makes it active {DERIVED[situation]}.",
            "Set the phase, relationship or count instead.",
        )
    state = turn.state
    if action.phase:
        state = state._replace(phase=action.phase)
    if action.situations is not None:
        state = state._replace(situations=action.situations)
    if action.location:
        state = state.moved_to(None if action.location == NOWHERE else action.location)
        if state.location != turn.state.location:
            turn.report(Kind.MOVED, value=state.location or NOWHERE, before=turn.state.location)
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

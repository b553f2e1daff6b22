"""Changing a state until some gates hold and others do not."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from settled_reach_cli.engine.satisfy import change_for, satisfied
from settled_reach_cli.engine.set_world import with_fact
from settled_reach_cli.engine.state import OBSERVATION, Entry, State
from settled_reach_cli.engine.step import step
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship

_HIGHEST_FIRST = sorted(Level, reverse=True)


@dataclass(frozen=True)
class Unspent:
    """`once`, as one more gate."""

    line: str

    def holds(self, state: State) -> bool:
        return self.line not in state.spent


Check = Gate | Unspent
Demands = Mapping[Check, bool]  # whether each must hold


def checks_of(line: Line) -> tuple[Check, ...]:
    return (*line.gates, Unspent(line.id)) if line.once else line.gates


def names_in(check: Check) -> tuple[str, ...]:
    """Return what it mentions. Changing one check can change another only if they share a name."""
    return (check.line,) if isinstance(check, Unspent) else (*check.facts, *check.npcs)


def meeting(state: State, demands: Demands, is_allowed: Callable[[State], bool]) -> State | None:
    """Return a state near this one that meets the demands and is allowed, if one is found.

    A gate that must not hold is first made to, so that it then fails by as little as it can.
    """

    def will_do(each: State) -> bool:
        return all(check.holds(each) == wanted for check, wanted in demands.items()) and is_allowed(each)

    raised = state
    for check in sorted(demands, key=demands.__getitem__):
        if not isinstance(check, Unspent):
            raised = satisfied(raised, check)
    if will_do(raised):
        return raised
    unmet = [check for check, wanted in demands.items() if check.holds(raised) != wanted]
    near = (each for check in unmet for each in variations(raised, check))
    return next(filter(will_do, near), state if will_do(state) else None)


def variations(state: State, check: Check) -> Iterator[State]:
    """Yield the states that differ from this one in one thing that the check mentions."""
    if isinstance(check, Unspent):
        yield state._replace(spent=state.spent.insert(check.line))
        return
    yield step(state, change_for(state, check, (), [check]))[0]
    for who in (*check.npcs, PLAYER):
        for fact in check.facts:
            yield from (with_fact(state, who, fact, level) for level in _HIGHEST_FIRST)
    for npc in check.npcs:
        for relationship in Relationship:
            yield state.with_standing(npc, state.standing(npc)._replace(relationship=relationship))
    for npc in check.watched:
        away = state._replace(view=state.view - {npc})
        yield from (known_at(away, npc, level) for level in _HIGHEST_FIRST)
        if state.entity_level(npc) < Level.DIRECT:
            yield away.with_standing(npc, state.standing(npc)._replace(seen=False))
        here = state._replace(view=state.view | {npc}).with_standing(npc, state.standing(npc)._replace(seen=True))
        yield from (known_at(here, npc, level) for level in _HIGHEST_FIRST if level)


def known_at(state: State, npc: str, level: Level) -> State:
    """Return the state in which the character knows the NPC at exactly this level."""
    mind = state.mind()
    entry = Entry(level, state.tick, (OBSERVATION,))
    entities = mind.entities.insert(npc, entry) if level else mind.entities.discard(npc)
    if level == Level.DIRECT:
        state = state.with_standing(npc, state.standing(npc)._replace(seen=True))
    return state.with_mind(PLAYER, mind._replace(entities=entities))

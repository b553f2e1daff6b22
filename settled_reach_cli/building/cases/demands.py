"""Changing a state until some gates hold and others do not."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import chain

from settled_reach_cli.engine.satisfy import change_for, refuted, satisfied
from settled_reach_cli.engine.set_world import with_fact
from settled_reach_cli.engine.state import OBSERVATION, Entry, State
from settled_reach_cli.engine.step import step
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import Block, Gate, UnlessGate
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
    return (check.line,) if isinstance(check, Unspent) else (*check.facts, *check.npcs, *check.items)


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
    return next(filter(will_do, chain(near, [state], _each_refuted(raised, demands))), None)


def _each_refuted(state: State, demands: Demands) -> Iterator[State]:
    """Yield the state with all the unwanted gates stopped, where there are several."""
    unwanted = [check for check, wanted in demands.items() if not wanted and not isinstance(check, Unspent)]
    if len(unwanted) > 1:
        yield reduce(refuted, unwanted, state)


def ways(gate: Gate, holds: bool) -> list[Demands]:
    """Return demands on its simple gates under which it holds, or does not. Each simple gate decides one of them."""
    if gate.is_simple:
        return [{gate: holds}]
    if holds != isinstance(gate, UnlessGate):  # some block must hold
        return _one_differs([(_ways_of_block(each, True), _ways_of_block(each, False)) for each in gate.blocks])
    return _all_alike([_ways_of_block(each, False) for each in gate.blocks])


def _ways_of_block(block: Block, holds: bool) -> list[Demands]:
    if holds:
        return _all_alike([ways(gate, True) for gate in block])
    return _one_differs([(ways(gate, False), ways(gate, True)) for gate in block])


def _all_alike(members: list[list[Demands]]) -> list[Demands]:
    """Return each way of each member, with the first way of every other."""
    found = _one_differs([(each, each) for each in members])
    return list({frozenset(each.items()): each for each in found}.values())


def _one_differs(members: list[tuple[list[Demands], list[Demands]]]) -> list[Demands]:
    """Return each of a member's first list of ways, with the first way from every other member's second list."""
    found: list[Demands] = []
    for index, (own, _) in enumerate(members):
        others = [rest[0] for at, (_, rest) in enumerate(members) if at != index]
        around = {check: wanted for each in others for check, wanted in each.items()}
        found += [{**around, **way} for way in own]
    return found


def variations(state: State, check: Check) -> Iterator[State]:
    """Yield the states that differ from this one in one thing that the check mentions."""
    if isinstance(check, Unspent):
        yield state._replace(spent=state.spent.insert(check.line))
        return
    if not check.is_simple:
        yield refuted(state, check)
        yield from (reduce(satisfied, block, state) for block in check.blocks)
        yield from (each for part, _ in check.parts for each in variations(state, part))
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

"""Choosing which of the gates that game code controls are to hold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.gates import Gate, RelationshipGate, decide_all
from settled_reach_cli.model.vocabulary import Relationship

_MOST_BRANCHES = 5_000  # for one choice. Past this, the line is undecided


class Freedom:
    """What game code may do in a playthrough."""

    def may_change(self, state: State, gate: Gate) -> bool:
        """Return whether game code can change whether a simple gate holds."""
        return gate.is_settable or (gate.needs_sight and not gate.holds(state))


def story_allows(state: State, gates: Sequence[Gate]) -> bool:
    """Return False if what is known and what has played shut the gates, whatever game code may set."""

    def truth(part: Gate) -> bool | None:
        return None if part.is_settable or part.needs_sight else part.holds(state)

    return decide_all(gates, truth) is not False


class Choice(NamedTuple):
    wanted: tuple[Gate, ...]
    unwanted: tuple[Gate, ...] = ()


def choices(
    state: State,
    freedom: Freedom,
    required: Sequence[Gate],
    forbidden: Sequence[Sequence[Gate]] = (),
    varied: Sequence[Gate] = (),
) -> Iterator[Choice]:
    """Yield ways for all of `required` to hold while no group in `forbidden` holds whole.

    There is one for each way that the parts of `varied` can fall, and the first changes the least.
    """
    if not forbidden and not varied and all(gate.is_simple for gate in required):  # nearly every choice
        wanted = tuple([gate for gate in required if freedom.may_change(state, gate)])
        fixed = (gate for gate in required if gate not in wanted)
        return iter([Choice(wanted)] if all(gate.holds(state) for gate in fixed) else [])
    chosen: dict[Gate, bool] = {}
    goals = [(required, True), *((group, False) for group in forbidden)]

    def truth(gate: Gate) -> bool | None:
        if gate in chosen:
            return chosen[gate]
        return None if freedom.may_change(state, gate) else gate.holds(state)

    def values(gate: Gate) -> Iterator[None]:
        """Choose each value that the gate can take, in turn."""
        now = gate.holds(state)
        for value in (now, not now):
            if _is_consistent(gate, value, chosen):
                chosen[gate] = value
                yield
                del chosen[gate]

    def complete(first: int, branches: Budget) -> Choice | None:
        for index in range(first, len(goals)):
            gates, wanted = goals[index]
            holds = decide_all(gates, truth)
            if holds is None:
                branches.spend()
                open_gates = (gate for gate in gates if gate.decide(truth) is None)
                part = next(part for gate in open_gates for part, _ in gate.parts if truth(part) is None)
                found = None
                for _ in values(part):
                    found = found or complete(index, branches)
                return found
            if holds != wanted:
                return None
        return Choice(
            tuple(gate for gate in chosen if chosen[gate]), tuple(gate for gate in chosen if not chosen[gate])
        )

    def each_way(parts: Sequence[Gate]) -> Iterator[Choice]:
        if not parts:
            if choice := complete(0, Budget(_MOST_BRANCHES)):
                yield choice
        elif decide_all(required, truth) is not False:
            for _ in values(parts[0]):
                yield from each_way(parts[1:])

    open_parts = dict.fromkeys(part for gate in varied for part, _ in gate.parts if truth(part) is None)
    return each_way(list(open_parts))


def _is_consistent(gate: Gate, value: bool, chosen: dict[Gate, bool]) -> bool:
    if value:
        return not any(gate.excludes(other) if holds else gate.implies(other) for other, holds in chosen.items())
    if any(holds and other.implies(gate) for other, holds in chosen.items()):
        return False
    for npc in gate.relationships:  # one of them always holds
        others = (RelationshipGate(npc, each) for each in Relationship)
        if all(other == gate or chosen.get(other) is False for other in others):
            return False
    return True

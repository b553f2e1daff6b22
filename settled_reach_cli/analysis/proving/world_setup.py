"""From the gates that must hold, to the `set` steps that make them hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import NO_EFFECTS, Effects, Line, Npc
from settled_reach_cli.model.gates import (
    AttributeGate,
    EntityGate,
    FactGate,
    Gate,
    KnowsThatGate,
    NpcKnowsGate,
    RelationshipGate,
    SeenGate,
)
from settled_reach_cli.model.vocabulary import NOWHERE, Level, Phase, Relationship


class WorldSetup(NamedTuple):
    """What is None is left as it is."""

    gates: tuple[Gate, ...] = ()
    location: str | None = None
    phase: Phase | None = None
    situations: tuple[str, ...] | None = None
    talks: int | None = None
    npc: Npc | None = None  # who is spoken to
    visit: bool = True  # the scene must be where that NPC goes
    effects: Effects = NO_EFFECTS  # of what is about to play
    keep_false: tuple[Gate, ...] = ()  # gates to leave closed, where `gates` allows


def variations(
    state: State, setup: WorldSetup, rivals: Sequence[Line], bystanders: Sequence[Line]
) -> Iterator[WorldSetup]:
    """The scenes worth trying: those that shut out the most rivals, and each that sways a bystander."""
    if not rivals and not bystanders:
        yield setup
        return
    live = [line for line in rivals if all(need.holds(state) for need in line.needs)]
    against = [gate for line in live for gate in line.gates]
    swaying = [gate for line in bystanders for gate in line.gates]
    if bystanders:
        # Whether someone is new, or newly better known, decides which trigger comes first.
        met = [*([(setup.npc.id, Level.SUSPECTS)] if setup.npc else []), *setup.effects.entities]
        swaying += [EntityGate(npc, each) for npc, level in met for each in {Level.SUSPECTS, level}]
    choices = [*_standings(state, setup, against, swaying), *([(), (gate,)] for gate in _switches(swaying))]
    keep_false = (
        *_switches([*against, *swaying]),
        *([EntityGate(setup.npc.id, Level.KNOWS_OF)] if setup.npc and live else []),
    )
    places = [setup.location]
    if setup.location is None and bystanders:
        anywhere = [NOWHERE, *dict.fromkeys(line.when.location for line in bystanders if line.when.location)]
        places = list(setup.npc.locations if setup.npc and setup.visit and setup.npc.locations else anywhere)
    for location in places:
        for picked in product(*choices):
            yield setup._replace(gates=tuple(chain(setup.gates, *picked)), location=location, keep_false=keep_false)


def _switches(gates: Iterable[Gate]) -> list[Gate]:
    return [gate for gate in dict.fromkeys(gates) if not isinstance(gate, FactGate | RelationshipGate)]


def _standings(
    state: State, setup: WorldSetup, against: list[Gate], swaying: list[Gate]
) -> Iterator[list[tuple[Gate, ...]]]:
    fixed = {gate.npc for gate in setup.gates if isinstance(gate, RelationshipGate)}
    named: dict[str, set[Relationship]] = defaultdict(set)
    for gate in (*against, *swaying):
        if isinstance(gate, RelationshipGate) and gate.npc not in fixed and gate.npc in state.project.npcs:
            named[gate.npc].add(gate.state)
    for npc, states in named.items():
        order = dict.fromkeys([state.relationship(npc), *Relationship])
        # A state that no rival names shuts out all that name this NPC, so no other could do better.
        neutral = [each for each in order if each not in states][:1]
        telling = [each for each in order if each in states and (not neutral or RelationshipGate(npc, each) in swaying)]
        yield [(RelationshipGate(npc, each),) for each in (*neutral, *telling)]


def arrange(witness: Witness, setup: WorldSetup) -> Iterator[Witness]:
    """The trail with the scene set. An NPC who must be seen can be observed, or given `direct` by the game."""
    state = witness.state
    sights = _sights(setup)
    if not sights:
        if ready := _set(witness, _changes(state, setup)):
            yield ready
        return
    if setup.visit and setup.npc and setup.location is None and not setup.npc.goes_to(state.location):
        setup = setup._replace(location=setup.npc.home)  # going there afterwards would lose sight of them
    there = _set(witness, _changes(state, WorldSetup(location=setup.location)))
    for ways in product(("observe", "direct"), repeat=len(sights)):
        ready = there
        for gate, way in zip(sights, ways, strict=True):
            if ready and not (
                ready.state.has_seen(gate.npc) if isinstance(gate, SeenGate) else ready.state.in_view(gate.npc)
            ):
                name = _short(state, gate.npc)
                ready = ready.then({"observe": name} if way == "observe" else {"set": {"confidence": {name: "direct"}}})
        if ready := ready and _set(ready, _changes(ready.state, setup)):
            yield ready


def _sights(setup: WorldSetup) -> list[SeenGate | EntityGate]:
    return [
        gate
        for gate in setup.gates
        if isinstance(gate, SeenGate) or (isinstance(gate, EntityGate) and gate.level == Level.DIRECT)
    ]


def _set(witness: Witness, changes: dict[str, Any]) -> Witness | None:
    return witness.then({"set": changes}) if changes else witness


def _short(state: State, npc: str) -> str:
    return state.project.npcs[npc].short if npc in state.project.npcs else npc


def _changes(state: State, setup: WorldSetup) -> dict[str, Any]:
    """Only what differs from the state, so that a witness says no more than it must."""
    changes: dict[str, Any] = {}
    if setup.phase not in (None, state.phase):
        changes["phase"] = str(setup.phase)
    if setup.location not in (None, state.location or NOWHERE):
        changes["location"] = setup.location
    if setup.situations is not None and state.situations != frozenset(setup.situations):
        changes["situations"] = list(setup.situations)
    if setup.npc and setup.talks not in (None, state.standing(setup.npc.id).interactions):
        changes["count"] = {setup.npc.short: setup.talks}
    closing = [
        gate for gate in setup.keep_false if gate.holds(state) and not any(each.implies(gate) for each in setup.gates)
    ]
    for gate in (*closing, *(each for each in setup.gates if not each.holds(state))):
        if not isinstance(gate, FactGate | SeenGate):
            _write(changes, state, gate, setup.gates, closing)
    return changes


def _write(
    changes: dict[str, Any],
    state: State,
    gate: RelationshipGate | EntityGate | AttributeGate | NpcKnowsGate | KnowsThatGate,
    wanted: tuple[Gate, ...],
    closing: list[Gate],
) -> None:
    """Sets the thing that the gate reads to just what the wanted gates ask of it."""
    npc, name = gate.npc, _short(state, gate.npc)
    match gate:
        case RelationshipGate():
            changes.setdefault("relationship", {})[name] = str(gate.state)
        case EntityGate():
            levels = (each.level for each in wanted if isinstance(each, EntityGate) and each.npc == npc)
            level = max((each for each in levels if each != Level.DIRECT or not state.in_view(npc)), default=Level.NONE)
            changes.setdefault("confidence", {})[name] = str(level)
        case NpcKnowsGate():
            levels = (
                each.level
                for each in wanted
                if isinstance(each, NpcKnowsGate) and (each.npc, each.fact) == (npc, gate.fact)
            )
            changes.setdefault("npc_knows", {}).setdefault(name, {})[gate.fact] = str(max(levels, default=Level.NONE))
        case AttributeGate():
            kept = {
                value for value in state.attribute(npc, gate.key) if AttributeGate(npc, gate.key, value) not in closing
            }
            kept |= {
                each.value
                for each in wanted
                if isinstance(each, AttributeGate) and (each.npc, each.key) == (npc, gate.key)
            }
            changes.setdefault("attributes", {}).setdefault(name, {})[gate.key] = sorted(kept)
        case KnowsThatGate():
            kept = {fact for fact in state.standing(npc).known_to_know if KnowsThatGate(npc, fact) not in closing}
            kept |= {each.fact for each in wanted if isinstance(each, KnowsThatGate) and each.npc == npc}
            changes.setdefault("knows_that", {})[name] = sorted(kept)

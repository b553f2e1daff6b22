"""From the gates that must hold, to the `set` steps that make them hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.satisfy import change_for
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import NO_EFFECTS, Effects, Line, Npc
from settled_reach_cli.model.gates import (
    EntityGate,
    Gate,
    RelationshipGate,
    allowed_relationships,
)
from settled_reach_cli.model.vocabulary import NOWHERE, Level, Phase, Relationship
from settled_reach_cli.scenarios.set_steps import short_name, write_set
from settled_reach_cli.scenarios.steps import Step


class WorldSetup(NamedTuple):
    """What game code is to arrange before a step. What is None is left as it is."""

    gates: tuple[Gate, ...] = ()
    location: str | None = None
    phase: Phase | None = None
    situations: tuple[str, ...] | None = None
    talks: int | None = None
    npc: Npc | None = None  # who is spoken to
    visit: bool = True  # it must be where that NPC goes
    effects: Effects = NO_EFFECTS  # of what is about to play
    keep_false: tuple[Gate, ...] = ()  # gates to leave closed, where `gates` allows


def variations(
    state: State, setup: WorldSetup, rivals: Sequence[Line], unasked_thoughts: Sequence[Line]
) -> Iterator[WorldSetup]:
    """Yield the setups worth trying: those that shut out the most rivals, and each that sways an unasked thought."""
    if not rivals and not unasked_thoughts:
        yield setup
        return
    live = [line for line in rivals if all(need.holds(state) for need in line.needs)]
    against = [gate for line in live for gate in line.gates]
    swaying = [gate for line in unasked_thoughts for gate in line.gates]
    if unasked_thoughts:
        # Whether someone is new, or newly better known, decides which trigger comes first.
        met = [*([(setup.npc.id, Level.SUSPECTS)] if setup.npc else []), *setup.effects.entities]
        swaying += [EntityGate(npc, each) for npc, level in met for each in {Level.SUSPECTS, level}]
    choices = [*_relationship_choices(state, setup, against, swaying), *([(), (gate,)] for gate in _switches(swaying))]
    keep_false = (
        *_switches([*against, *swaying]),
        *([EntityGate(setup.npc.id, Level.KNOWS_OF)] if setup.npc and live else []),
    )
    places = [setup.location]
    if setup.location is None and unasked_thoughts:
        anywhere = [NOWHERE, *dict.fromkeys(line.when.location for line in unasked_thoughts if line.when.location)]
        places = list(setup.npc.locations if setup.npc and setup.visit and setup.npc.locations else anywhere)
    for location in places:
        for picked in product(*choices):
            yield setup._replace(gates=tuple(chain(setup.gates, *picked)), location=location, keep_false=keep_false)


def _switches(gates: Iterable[Gate]) -> list[Gate]:
    """Return the gates that a setup can simply turn on or off."""
    return [
        gate
        for gate in dict.fromkeys(gates)
        if (gate.is_settable or gate.needs_sight) and not gate.is_only_relationships
    ]


def _relationship_choices(
    state: State, setup: WorldSetup, against: list[Gate], swaying: list[Gate]
) -> Iterator[list[tuple[Gate, ...]]]:
    """Yield the relationships worth trying, for each NPC whom the gates name and the setup leaves open."""
    fixed = allowed_relationships(setup.gates)
    named: dict[str, set[Relationship]] = defaultdict(set)
    for gate in (*against, *swaying):
        for npc, states in gate.relationships.items():
            if npc not in fixed and npc in state.project.npcs:
                named[npc] |= states
    for npc, mentioned in named.items():
        order = dict.fromkeys([state.relationship(npc), *Relationship])
        # A state that no rival names shuts out all that name this NPC, so no other could do better.
        neutral = [each for each in order if each not in mentioned][:1]
        swayed = {each for gate in swaying for each in gate.relationships.get(npc, ())}
        telling = [each for each in order if each in mentioned and (not neutral or each in swayed)]
        yield [(RelationshipGate(npc, each),) for each in (*neutral, *telling)]


def arrange(witness: Witness, setup: WorldSetup) -> Iterator[Witness]:
    """Yield the witness with the setup made. An NPC who must be seen is observed, or given `direct` by the game."""
    state = witness.state
    sights = [gate for gate in setup.gates if gate.needs_sight]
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
            for npc in gate.watched:
                if ready and not (ready.state.in_view(npc) if gate.is_settable else ready.state.has_seen(npc)):
                    name = short_name(state.project, npc)
                    seeing: Step = {"observe": name} if way == "observe" else {"set": {"confidence": {name: "direct"}}}
                    ready = ready.then(seeing)
        if ready := ready and _set(ready, _changes(ready.state, setup)):
            yield ready


def _set(witness: Witness, changes: dict[str, Any]) -> Witness | None:
    return witness.then({"set": changes}) if changes else witness


def _changes(state: State, setup: WorldSetup) -> dict[str, Any]:
    """Return only what differs from the state, so that a witness says no more than it must."""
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
        if gate.is_settable:
            write_set(changes, state.project, change_for(state, gate, setup.gates, closing))
    return changes

"""From the gates that must hold, to the `set` steps that make them hold."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from settled_reach_cli.analysis.proving.gate_choices import Choice, Freedom, choices
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.satisfy import change_for
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.vocabulary import NOWHERE, Phase
from settled_reach_cli.scenarios.set_steps import short_name, write_set
from settled_reach_cli.scenarios.steps import Step


class WorldSetup(NamedTuple):
    """What game code is to arrange before a step. What is None is left as it is."""

    gates: tuple[Gate, ...] = ()
    location: str | None = None
    phase: Phase | None = None
    situations: tuple[str, ...] | None = None
    talks: int | None = None
    npc: Npc | None = None  # who is spoken to, where they go
    forbidden: tuple[tuple[Gate, ...], ...] = ()  # groups of gates, none of which may hold whole


def arrange(witness: Witness, setup: WorldSetup, freedom: Freedom, varied: Sequence[Gate] = ()) -> Iterator[Witness]:
    """Yield the witness with the setup made, for each way that the gates in `varied` can fall."""
    for choice in choices(witness.state, freedom, setup.gates, setup.forbidden, varied):
        if any(gate.needs_sight for group in choice for gate in group):
            yield from _with_sight(witness, setup, choice)
        elif ready := _set(witness, _changes(witness.state, setup, choice)):
            yield ready


def elsewhere(state: State) -> Step:
    """Return a step that ends the encounter, and takes everyone out of view."""
    return {"set": {"location": NOWHERE if state.location else "elsewhere"}}


def _with_sight(witness: Witness, setup: WorldSetup, choice: Choice) -> Iterator[Witness]:
    """An NPC who must be seen is observed, or else given `direct` by the game."""
    state = witness.state
    if setup.location is None:
        # Going to the NPC afterwards would lose sight of everyone.
        stays = setup.npc is None or setup.npc.goes_to(state.location)
        setup = setup._replace(location=state.location or NOWHERE if stays else setup.npc and setup.npc.home)
    there: Witness | None = witness
    if any(state.in_view(npc) for gate in choice.unwanted if gate.needs_sight for npc in gate.watched):
        there = witness.then(elsewhere(state))
    there = there and _set(there, _changes(there.state, WorldSetup(location=setup.location), Choice(())))
    sights = [(gate, npc) for gate in choice.wanted if gate.needs_sight for npc in gate.watched]
    for ways in product(("observe", "direct"), repeat=len(sights)):
        ready = there
        for (gate, npc), way in zip(sights, ways, strict=True):
            if ready and not (ready.state.in_view(npc) if gate.is_settable else gate.holds(ready.state)):
                name = short_name(state.project, npc)
                ready = ready.then({"observe": name} if way == "observe" else {"set": {"confidence": {name: "direct"}}})
        ready = ready and _set(ready, _changes(ready.state, setup, choice))
        if ready and not _unmet(ready.state, choice):
            yield ready


def _set(witness: Witness, changes: dict[str, Any]) -> Witness | None:
    return witness.then({"set": changes}) if changes else witness


def _unmet(state: State, choice: Choice) -> list[Gate]:
    return [
        *(gate for gate in choice.unwanted if gate.holds(state)),
        *(gate for gate in choice.wanted if not gate.holds(state)),
    ]


def _changes(state: State, setup: WorldSetup, choice: Choice) -> dict[str, Any]:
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
    for gate in _unmet(state, choice):
        if gate.is_settable:
            write_set(changes, state.project, change_for(state, gate, *choice))
    return changes

"""Ways for the character to hear a fact: from whoever knows it, or from anyone to whom it is retold."""

from collections.abc import Iterator
from itertools import pairwise

from settled_reach_cli.analysis.proving.attempts import Attempt, Hearing, Overhearing
from settled_reach_cli.analysis.proving.gate_choices import Freedom
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup, arrange
from settled_reach_cli.analysis.reachability.learnable import tellers_by_fact
from settled_reach_cli.engine.gossip import HEARSAY, WARY, heard_at, would_pass_on
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.gates import Gate, RelationshipGate
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship
from settled_reach_cli.scenarios.steps import Step


def teaches(state: State, hearing: Hearing) -> bool:
    """Return whether its teller would now teach the fact at just its level."""
    assert hearing.teller
    teller = hearing.teller.id
    return heard_at(state, teller, PLAYER, state.npc_level(teller, hearing.fact)) == hearing.level


def best_hearsay(state: State, fact: str) -> Level:
    """Return the highest level at which anyone could now come to tell the fact."""
    knowers = state.project.cached(tellers_by_fact).get(fact, ())
    return min(HEARSAY, max([state.fact_level(fact), *(npc.knows[fact] for npc in knowers)]))


def distrusting(hearing: Hearing) -> tuple[tuple[Gate, ...], ...]:
    """Return the relationships that must not hold, if it is to be heard at its level."""
    assert hearing.teller
    if hearing.level == Level.SUSPECTS:
        return ()
    return tuple((RelationshipGate(hearing.teller.id, each),) for each in WARY)


def hearing_attempts(witness: Witness, hearing: Hearing, freedom: Freedom) -> Iterator[Attempt]:
    """Yield each way to hear it: to the character's face, and then overheard, by each teller in turn."""
    project = witness.state.project
    knowers = project.cached(tellers_by_fact).get(hearing.fact, [])
    everyone = {npc.id: npc for npc in (*knowers, *project.npcs.values())}.values()
    for teller in [hearing.teller] if hearing.teller else everyone:
        told = hearing._replace(teller=teller)
        setup = WorldSetup(forbidden=distrusting(told))
        if ready := informed(witness, told, freedom):
            met = ((teller.id, Level.SUSPECTS),)
            yield Attempt(ready, setup, _tell(teller.short, PLAYER, hearing.fact), met, (told,))
            for other in (each for each in everyone if each is not teller):
                step = _tell(teller.short, other.short, hearing.fact, overheard=True)
                yield Attempt(ready, setup, step, (*met, (other.id, Level.SUSPECTS)), (told,))


def overhearing_attempts(witness: Witness, move: Overhearing, freedom: Freedom) -> Iterator[Attempt]:
    ready: Witness | None = witness
    for hearing in move.hearings:
        listener = move.second if hearing.teller is move.first else move.first
        ready = ready and informed(ready, hearing, freedom)
        ready = ready and _knowing(ready, listener, hearing.fact, Level.NONE)  # only news is shared
    if ready:
        pair = move.first, move.second
        step = {
            "converse": [npc.short for npc in pair],
            "overheard": True,
            "shares": [each.fact for each in move.hearings],
        }
        setup = WorldSetup(forbidden=tuple(group for each in move.hearings for group in distrusting(each)))
        yield Attempt(ready, setup, step, tuple((npc.id, Level.SUSPECTS) for npc in pair), move.hearings)


def informed(witness: Witness, hearing: Hearing, freedom: Freedom) -> Witness | None:
    """Return the witness once the teller has come by the fact rightfully, and would teach it at the level wanted."""
    npc, fact, level = hearing.teller, hearing.fact, hearing.level
    assert npc
    if not would_pass_on(npc, fact):
        return None
    if npc.knows.get(fact, Level.NONE) >= level:
        ready = _restored(witness, npc, fact)
    elif chain := _retellers(witness.state, npc, fact, level):
        ready = _restored(witness, chain[0], fact)
        for teller, listener in pairwise(chain):
            ready = ready and _restored(ready, listener, fact)
            ready = ready and ready.then(_tell(teller.short, listener.short, fact))
    elif witness.state.fact_level(fact) >= level:
        ready = _restored(witness, npc, fact)
        setup = WorldSetup(forbidden=((RelationshipGate(npc.id, Relationship.HOSTILE),),) if level == HEARSAY else ())
        ready = ready and next(arrange(ready, setup, freedom), None)
        ready = ready and ready.then(_tell(PLAYER, npc.short, fact))
    else:
        return None
    if ready and level == Level.SUSPECTS and not teaches(ready.state, hearing):
        return _knowing(ready, npc, fact, level)
    return ready


def _tell(teller: str, listener: str, fact: str, overheard: bool = False) -> Step:
    return {"tell": {"from": teller, "to": listener, "fact_id": fact, **({"overheard": True} if overheard else {})}}


def _knowing(witness: Witness, npc: Npc, fact: str, level: Level) -> Witness | None:
    if witness.state.npc_level(npc.id, fact) == level:
        return witness
    return witness.then({"set": {"npc_knows": {npc.short: {fact: str(level)}}}})


def _restored(witness: Witness, npc: Npc, fact: str) -> Witness | None:
    """Return the witness once the NPC knows the fact as they did at the start, whatever a gate has since needed."""
    return _knowing(witness, npc, fact, npc.knows.get(fact, Level.NONE))


def _retellers(state: State, last: Npc, fact: str, level: Level) -> list[Npc] | None:
    """Return the shortest chain of NPCs that brings the fact to the last of them at this level."""
    knowers = state.project.cached(tellers_by_fact).get(fact, ())
    chains = [[npc] for npc in knowers if npc.knows[fact] >= level]
    reached = {chain[0].id for chain in chains}
    for chain in chains:
        for npc in (last, *state.project.npcs.values()):
            believes = heard_at(state, chain[-1].id, npc.id, level) == level
            if npc.id not in reached and would_pass_on(npc, fact) and believes:
                if npc is last:
                    return [*chain, npc]
                reached.add(npc.id)
                chains.append([*chain, npc])
    return None

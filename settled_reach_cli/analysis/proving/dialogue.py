"""Ways to have a line of dialogue said, or an option chosen."""

from collections.abc import Iterator
from functools import partial

from settled_reach_cli.analysis.proving.attempts import Attempt
from settled_reach_cli.analysis.proving.gate_choices import Freedom
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup, arrange
from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.conditions import (
    COUNT_SITUATIONS,
    DERIVED,
    OUTCOMES,
    PHASE_SITUATIONS,
    TIERS,
    TRUST,
    TRUST_LEVEL,
    can_be_active,
    derived_situations,
)
from settled_reach_cli.engine.confrontation import Ground, grounds, possible_grounds
from settled_reach_cli.engine.selection import Rank, can_outrank, dialogue_odds, greeting_rank, is_spent, ranked_lines
from settled_reach_cli.engine.state import Encounter, State
from settled_reach_cli.engine.triangles import boiling
from settled_reach_cli.model.content import NO_EFFECTS, Line, Npc, When
from settled_reach_cli.model.gates import EntityGate, Gate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING, NOWHERE, Level, Phase, Relationship


def dialogue_attempts(
    witness: Witness, line: Line, npc: Npc, relationships: tuple[Relationship, ...], freedom: Freedom
) -> Iterator[Attempt]:
    """Yield each way to have this NPC say it, or be told it, in one of these relationships; the simplest first."""
    when = line.when
    start = with_grounds(witness, npc, freedom) if when.outcome and not when.by_player else witness
    if start is None:
        return
    meets = (*(() if when.by_player else [(npc.id, Level.SUSPECTS)]), *line.effects.entities)
    for relationship, situation, setup in _setups(start.state, line, npc, relationships):
        if when.by_player:
            for opened in _encounters(start, line, setup, situation, freedom):
                yield Attempt(opened, setup, {"choose": line.id}, meets)
        elif when.outcome:
            yield Attempt(start, setup, {"confront": npc.short, "say": line.id}, meets)
        elif situation == GREETING:
            talk = {"talk": npc.short, "say": line.id}
            yield Attempt(start, setup, talk, meets)
            for calm in _calmed(start, npc, freedom):
                yield from (
                    Attempt(calm, each, talk, meets) for each in _unrivalled(calm.state, line, setup, relationship)
                )
        else:
            verbs = ("ask", "talk") if start.state.profile.greeting_first else ("talk", "ask")
            yield from (Attempt(start, setup, {verb: npc.short, "say": line.id}, meets) for verb in verbs)


def _trust_gates(when: When, npc: Npc) -> tuple[Gate, ...]:
    return (EntityGate(npc.id, TRUST_LEVEL[when.trust]),) if TRUST_LEVEL[when.trust] else ()


def _setups(
    state: State, line: Line, npc: Npc, relationships: tuple[Relationship, ...]
) -> Iterator[tuple[Relationship, str, WorldSetup]]:
    """Yield a setup for each relationship and situation that opens the line, those that hold already first."""
    when, standing = line.when, state.standing(npc.id)
    is_reply = when.outcome and not when.by_player
    for relationship in sorted(relationships, key=lambda each: each != standing.relationship):
        gates = (*when.gates, RelationshipGate(npc.id, relationship), *_trust_gates(when, npc))
        active = derived_situations(state.phase, relationship, standing.interactions)
        for situation in [CONFRONTATION] if is_reply else sorted(when.situations, key=lambda each: each not in active):
            if not can_be_active(situation, relationship):
                continue
            comes_anyway = situation in DERIVED or (when.outcome and situation == CONFRONTATION)
            phases = [each for each, brought in PHASE_SITUATIONS.items() if situation in brought]
            yield (
                relationship,
                situation,
                WorldSetup(
                    gates,
                    when.location,
                    phases[0] if phases and state.phase not in phases else None,
                    () if comes_anyway else (situation,),
                    COUNT_SITUATIONS[situation].start if situation in COUNT_SITUATIONS else None,
                    npc,
                ),
            )


def _unrivalled(state: State, line: Line, setup: WorldSetup, relationship: Relationship) -> Iterator[WorldSetup]:
    """Yield the setup at each place, with every closer greeting shut out."""
    npc, tiers = setup.npc, TIERS[relationship]
    assert npc
    closer = []
    if state.profile.greeting_first and greeting_rank(line.when, tiers) == Rank.GREETING:
        closer = [
            rival.when
            for rival in ranked_lines(encounters.opening_moment(state, npc))
            if can_outrank(rival, line)
            and greeting_rank(rival.when, tiers) == Rank.CLOSER_GREETING
            and TRUST.admits(rival.when, relationship)
            and rival.when.is_heard_by(state.character)
            and not (rival.when.outcome or rival.when.lacks or is_spent(rival, state))
        ]
    for location in [setup.location] if setup.location else npc.locations or [NOWHERE]:
        forbidden = ((*each.gates, *_trust_gates(each, npc)) for each in closer if each.location in (None, location))
        yield setup._replace(location=location, forbidden=tuple(dict.fromkeys(forbidden)))


def _calmed(witness: Witness, npc: Npc, freedom: Freedom) -> Iterator[Witness]:
    """Yield the witness as it is, and then with no triangle of the NPC's about to boil over."""
    yield witness
    state = witness.state
    if triangles := boiling(state, npc.id):
        if witness.is_imagined:
            yield witness.skipping_to(
                state._replace(pressures=state.pressures.update({each.id: 0 for each in triangles}))
            )
        else:
            yield from exchanges(witness, "talk", WorldSetup(npc=npc), freedom)


def _encounters(
    witness: Witness, option: Line, setup: WorldSetup, situation: str, freedom: Freedom
) -> Iterator[Witness]:
    """Yield the witness with an encounter open, in which the option may be on offer."""
    npc, now = setup.npc, witness.state.encounter
    assert npc
    if now and now.npc == npc.id:
        yield witness
    start = with_grounds(witness, npc, freedom) if option.when.outcome else witness
    if start is None:
        return
    if not witness.is_imagined:
        yield from exchanges(start, "confront" if option.when.outcome else "talk", setup, freedom)
        return
    outcome = OUTCOMES[npc.tolerance] if option.when.outcome else None
    for location in [setup.location] if setup.location else npc.locations or [None]:
        there = start.state.moved_to(location)
        yield start.skipping_to(there._replace(encounter=Encounter(npc.id, not outcome, bool(outcome), outcome)))


def exchanges(
    witness: Witness, verb: str, preferred: WorldSetup, freedom: Freedom, about: Npc | None = None
) -> Iterator[Witness]:
    """Yield ways to `talk`, `ask` or `confront` with no line in mind, each with the reply that leaves the least trace.

    The preferred setup comes first. The rest are at its place, if it has one.
    """
    npc = preferred.npc
    assert npc
    moment = {"talk": encounters.opening_moment, "ask": encounters.follow_up_moment}.get(
        verb, encounters.confronted_moment
    )
    met = tuple(EntityGate(each.id, Level.SUSPECTS) for each in (npc, about) if each)
    others = (
        WorldSetup((RelationshipGate(npc.id, relationship), *met), location, phase, (), 1, npc)
        for phase in Phase
        for relationship in Relationship
        for location in ([preferred.location] if preferred.location else npc.locations or [NOWHERE])
    )
    for setups in ([preferred], others):
        for ready in (each for setup in setups for each in arrange(witness, setup, freedom)):
            replies = dialogue_odds(moment(encounters.approached(ready.state, npc), npc)).lines
            reply = min(replies, key=partial(_trace, ready.state.project), default=None)
            step = {
                verb: npc.short,
                **({"about": about.short} if about else {}),
                **({"say": reply.id} if reply else {}),
            }
            if done := ready.then(step):
                yield done


def _trace(project: Project, line: Line) -> tuple[bool, ...]:
    is_named = line.id in project.named_as_played
    return bool(line.grants), is_named, line.once, line.effects != NO_EFFECTS, bool(line.gates)


def with_grounds(witness: Witness, npc: Npc, freedom: Freedom) -> Witness | None:
    """Return the witness once the NPC can be confronted, if that takes nothing more to be learned."""
    state = witness.state
    if grounds(state, npc):
        return witness
    within_reach = [
        ground
        for ground in possible_grounds(state.project, npc)
        if all(freedom.may_change(state, gate) or gate.holds(state) for gate in ground.gates)
        and (not ground.takes_a_lie or state.standing(npc.id).lies)
    ]
    if not within_reach:
        return None
    ground = min(within_reach, key=lambda each: _pressure_wanted(state, each))
    ready: Witness | None = witness
    while ready and ground.triangle and _pressure_wanted(ready.state, ground) > 0:
        ready = ready.then({"pressure": {"triangle": ground.triangle.id, "cause": "external"}})
    return ready and next(arrange(ready, WorldSetup(ground.gates), freedom), None)


def _pressure_wanted(state: State, ground: Ground) -> int:
    return ground.triangle.threshold - state.pressure(ground.triangle.id) if ground.triangle else 0

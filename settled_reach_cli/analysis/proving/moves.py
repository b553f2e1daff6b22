"""Playing one line or event, after setting up the world with only what the game may set."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup, arrange, variations
from settled_reach_cli.analysis.reachability.conflicts import SpeakerIndex
from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.conditions import (
    COUNT_SITUATIONS,
    DERIVED,
    PHASE_SITUATIONS,
    TRUST_LEVEL,
    can_be_active,
    derived_situations,
)
from settled_reach_cli.engine.confrontation import Ground, grounds, possible_grounds
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.selection import can_be_outranked, can_outrank, dialogue_odds
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.triangles import PRESSURE
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import EntityGate, Gate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING, NOWHERE, PLAYER, Level, Relationship
from settled_reach_cli.scenarios.steps import Step


class Telling(NamedTuple):
    """An NPC passes on a fact."""

    npc: Npc
    fact: str


class GameGrant(NamedTuple):
    """The game grants a fact that the content does not govern."""

    fact: str
    level: Level


Move = LineOrEvent | Telling | GameGrant


def rivals_of(project: Project, line: Line) -> list[Line]:
    """Return the lines that may beat it however the world is set up."""
    if not can_be_outranked(line):
        return []
    if line.when.trigger:
        return [rival for rival in project.thoughts_on(line.when.trigger) if can_outrank(rival, line)]
    pools = (project.dialogue_of(npc) for npc in project.speakers_of(line))
    return list({rival.id: rival for pool in pools for rival in pool if can_outrank(rival, line)}.values())


class MovePlayer:
    """Makes moves. Given the thoughts that may play unasked, it tries every setup that sways one of them."""

    def __init__(self, project: Project, speakers: SpeakerIndex, unasked_thoughts: Sequence[Line] = ()) -> None:
        self.project, self.speakers, self.unasked_thoughts = project, speakers, unasked_thoughts

    def spend(self) -> None:
        """Count one setup tried, so that a search can keep to its budget."""

    def plays(self, witness: Witness, move: Move, by: Npc | None = None) -> Iterator[Witness]:
        """Yield each way to make the move from here, the simplest first. Its facts must be known already."""
        if isinstance(move, GameGrant):
            yield from self.act(witness, WorldSetup(), {"learn": {"fact_id": move.fact, "confidence": str(move.level)}})
        elif isinstance(move, Telling):
            step = {"tell": {"from": move.npc.short, "to": PLAYER, "fact_id": move.fact}}
            now = witness.state.relationship(move.npc.id)
            trusted = now if now in (Relationship.UNKNOWN, Relationship.FRIENDLY) else Relationship.KNOWN
            for regard in Relationship if self.unasked_thoughts else (trusted, Relationship.HOSTILE):
                yield from self.act(
                    witness, WorldSetup((RelationshipGate(move.npc.id, regard),), npc=move.npc, visit=False), step
                )
        elif isinstance(move, Event):
            yield from self.act(witness, WorldSetup(move.gates, effects=move.effects), {"event": move.id})
        elif move.is_monologue:
            yield from self._think(witness, move)
        else:
            speakers = self.speakers.of(move).relationships
            owner = self.project.owners.get(move.id)
            likeliest_first = sorted(speakers, key=lambda each: each != owner) if owner else speakers
            for name in [by.id] if by else likeliest_first:
                yield from self._say(witness, move, self.project.npcs[name], speakers.get(name, ()))

    def act(self, witness: Witness, setup: WorldSetup, step: Step, rivals: Sequence[Line] = ()) -> Iterator[Witness]:
        unasked_thoughts = () if "trigger" in step else self.unasked_thoughts
        for varied in variations(witness.state, setup, rivals, unasked_thoughts):
            for ready in arrange(witness, varied):
                self.spend()
                if done := ready.then(step):
                    yield done
                    yield from self._other_thoughts(ready, step, done) if unasked_thoughts else ()

    def _other_thoughts(self, ready: Witness, step: Step, done: Witness) -> Iterator[Witness]:
        for played in (each.line for each in done.happened if each.kind == Kind.THOUGHT and each.line):
            for tied in self.project.thoughts_on(played.when.trigger or ""):
                if (
                    tied.priority == played.priority
                    and tied is not played
                    and (other := ready.then({**step, "thought": tied.id}))
                ):
                    yield other

    def _think(self, witness: Witness, line: Line) -> Iterator[Witness]:
        when = line.when
        about = {"npc": self.project.npcs[when.npc].short} if when.npc in self.project.npcs and when.npc else {}
        step = {"trigger": when.trigger, **about, "say": line.id}
        yield from self.act(witness, WorldSetup(when.gates, when.location), step)
        # Nowhere in particular, and about nobody, is where the fewest rivals compete.
        rivals = rivals_of(self.project, line)
        yield from self.act(witness, WorldSetup(when.gates, when.location or NOWHERE), step, rivals)

    def _say(self, witness: Witness, line: Line, npc: Npc, relationships: Sequence[Relationship]) -> Iterator[Witness]:
        state, when = witness.state, line.when
        standing = state.standing(npc.id)
        known = (EntityGate(npc.id, TRUST_LEVEL[when.trust]),) if when.trust != "surface" else ()
        for relationship in sorted(relationships, key=lambda each: each != standing.relationship):
            gates: tuple[Gate, ...] = (*when.gates, RelationshipGate(npc.id, relationship), *known)
            active = derived_situations(state.phase, relationship, standing.interactions)
            situations = (
                [CONFRONTATION]
                if when.outcome and not when.by_player
                else sorted(when.situations, key=lambda each: each not in active)
            )
            for situation in situations:
                if not can_be_active(situation, relationship):
                    continue
                setup = _setup_for(situation, active, line)._replace(gates=gates, npc=npc)
                if when.by_player:
                    yield from self._choose(witness, line, npc, setup, situation)
                else:
                    yield from self._hear(witness, line, npc, setup, situation)

    def _hear(self, witness: Witness, line: Line, npc: Npc, setup: WorldSetup, situation: str) -> Iterator[Witness]:
        if line.when.outcome:
            if confrontable := self.with_grounds(witness, npc):
                yield from self.act(confrontable, setup, {"confront": npc.short, "say": line.id})
            return
        talk = {"talk": npc.short, "say": line.id}
        yield from self.act(witness, setup, talk)
        if situation != GREETING:
            yield from self.act(witness, setup, {"ask": npc.short, "say": line.id})
            return
        rivals = rivals_of(self.project, line)
        for location in [setup.location] if setup.location else npc.locations or [NOWHERE]:
            yield from self.act(witness, setup._replace(location=location), talk, rivals)

    def _choose(self, witness: Witness, line: Line, npc: Npc, setup: WorldSetup, situation: str) -> Iterator[Witness]:
        step, now = {"choose": line.id}, witness.state.encounter
        if now and now.npc == npc.id:
            yield from self.act(witness, setup, step)
        start = self.with_grounds(witness, npc) if line.when.outcome else witness
        for ready in arrange(start, setup) if start else ():
            verb, moment = (
                ("confront", encounters.confronted_moment) if line.when.outcome else ("talk", encounters.opening_moment)
            )
            # The NPC speaks first. A line that teaches nothing and is not used up leaves the least trace.
            first = min(
                dialogue_odds(moment(encounters.approached(ready.state, npc), npc)).lines,
                key=lambda each: (bool(each.grants), each.once),
                default=None,
            )
            if opened := ready.then({verb: npc.short, **({"say": first.id} if first else {})}):
                yield from self.act(opened, setup, step)

    def with_grounds(self, witness: Witness, npc: Npc) -> Witness | None:
        """Return the witness once the NPC can be confronted, if the game can bring that about with no help."""
        state = witness.state
        if grounds(state, npc):
            return witness
        within_reach = [
            ground
            for ground in possible_grounds(self.project, npc)
            if all(gate.is_settable or gate.needs_sight or gate.holds(state) for gate in ground.gates)
            and (not ground.takes_a_lie or state.standing(npc.id).lies)
        ]
        if not within_reach:
            return None
        ground = min(within_reach, key=lambda each: _pressure_wanted(state, each))
        ready: Witness | None = witness
        if ground.triangle:
            for _ in range(0, _pressure_wanted(state, ground), PRESSURE["external"]):
                self.spend()
                ready = ready and ready.then({"pressure": {"triangle": ground.triangle.id, "cause": "external"}})
        return ready and next(arrange(ready, WorldSetup(ground.gates)), None)

    def openings(self, witness: Witness, npc: Npc) -> Iterator[Witness]:
        """Yield each way to talk or confront with no line in mind, which may meet silence."""
        everything = self.project.dialogue_of(npc)
        confrontable = self.with_grounds(witness, npc)
        for relationship, phase, location in product(
            Relationship,
            PHASE_SITUATIONS,
            npc.locations or [NOWHERE, *dict.fromkeys(line.when.location for line in everything if line.when.location)],
        ):
            setup = WorldSetup((RelationshipGate(npc.id, relationship),), location, phase, (), 1, npc)
            yield from self.act(witness, setup, {"talk": npc.short}, everything)
            if confrontable and phase == witness.state.phase:
                yield from self.act(confrontable, setup, {"confront": npc.short}, everything)


def _pressure_wanted(state: State, ground: Ground) -> int:
    return ground.triangle.threshold - state.pressure(ground.triangle.id) if ground.triangle else 0


def _setup_for(situation: str, active: tuple[str, ...], line: Line) -> WorldSetup:
    """Return a setup in which the situation is active."""
    comes_anyway = situation in DERIVED or (line.when.outcome and situation == CONFRONTATION)
    phases = [phase for phase, brought in PHASE_SITUATIONS.items() if situation in brought and situation not in active]
    return WorldSetup(
        location=line.when.location,
        phase=phases[0] if phases else None,
        situations=() if comes_anyway else (situation,),
        talks=COUNT_SITUATIONS[situation].start if situation in COUNT_SITUATIONS else None,
        effects=line.effects,
    )

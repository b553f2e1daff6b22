"""Making one move, after setting up the world with only what the game may set."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, assert_never

from settled_reach_cli.analysis.proving.attempts import Attempt, GameGrant, Hearing, Move, Overhearing, Volunteering
from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.dialogue import dialogue_attempts
from settled_reach_cli.analysis.proving.gate_choices import Freedom
from settled_reach_cli.analysis.proving.hearsay import (
    distrusting,
    hearing_attempts,
    informed,
    overhearing_attempts,
    teaches,
)
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup, arrange
from settled_reach_cli.analysis.reachability.conflicts import SpeakerIndex
from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.conditions import Cue, Moment
from settled_reach_cli.engine.selection import can_be_outranked, can_outrank, is_spent, why_not_said, why_not_thought
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import GREETING, NOWHERE


class _Rivals(dict[tuple[object, ...], list[Line]]):
    """Lines that stand alike in their pool have the same rivals."""

    def __init__(self, project: Project) -> None:
        super().__init__()


def rivals_of(project: Project, line: Line) -> list[Line]:
    """Return the lines that may beat it however the world is set up. A greeting is among its own."""
    when, known = line.when, project.cached(_Rivals)
    if not can_be_outranked(line):
        return []
    key = when.trigger, when.character, when.location, when.npc, when.role, line.priority
    if key not in known:
        if when.trigger:
            known[key] = [rival for rival in project.thoughts_on(when.trigger) if can_outrank(rival, line)]
        else:
            pools = (pool for npc in project.speakers_of(line) for pool in project.pools_of(npc))
            lines = (rival for pool in dict.fromkeys(pools) for rival in project.pools.get(pool, ()))
            known[key] = [rival for rival in lines if GREETING in rival.when.situations]
    return known[key]


class _Exchange(NamedTuple):
    """A setup in which one line was said, and in which others of its kind can be."""

    ready: Witness
    verb: str
    moment: Moment


class MovePlayer:
    def __init__(self, project: Project, speakers: SpeakerIndex, freedom: Freedom, budget: Budget) -> None:
        self.project, self.speakers, self.freedom, self.budget = project, speakers, freedom, budget
        self._exchanges: dict[tuple[object, ...], _Exchange] = {}

    def play(self, witness: Witness, move: Move, by: Npc | None = None) -> Witness | None:
        """Return the simplest way to make the move from here. The facts that it needs must be known already."""
        return next((done for attempt in self.attempts(witness, move, by) for done in self.run(attempt)), None)

    def play_soon(self, witness: Witness, line: Line) -> Witness | None:
        """Return what `play` would, but sooner: it asks the engine whether the line could play, and plays it later.

        Lines of one kind share a setup.
        """
        when, project = line.when, self.project
        if when.by_player or when.outcome or project.lines_by_id[line.id] is not line:
            return self.play(witness, line)
        if when.trigger:
            return self._think_soon(witness, line, Cue(when.trigger, (when.npc,) if when.npc else ()))
        others = () if when.has_only_fact_gates else tuple(gate for gate in when.gates if gate not in when.needs)
        key = witness, when.without_gates, others, project.owners.get(line.id)
        known = self._exchanges.get(key)
        for exchange in chain([known] if known else [], self._setups(witness, line)):
            if not why_not_said(line, exchange.moment):
                self._exchanges[key] = exchange
                return exchange.ready.then_surely({exchange.verb: exchange.moment.npc.short, "say": line.id})
        return None

    def _think_soon(self, witness: Witness, line: Line, cue: Cue) -> Witness | None:
        for attempt in self._thinking(witness, line):
            self.budget.spend(2)
            for ready in arrange(witness, attempt.setup, self.freedom):
                if not why_not_thought(line, ready.state, cue):
                    return ready.then_surely(attempt.step)
        return None

    def _setups(self, witness: Witness, line: Line) -> Iterator[_Exchange]:
        for attempt in self._saying(witness, line, None):
            self.budget.spend(2)
            verb, npc = "talk" if "talk" in attempt.step else "ask", attempt.setup.npc
            moment = encounters.opening_moment if verb == "talk" else encounters.follow_up_moment
            assert npc
            for ready in arrange(attempt.witness, attempt.setup, self.freedom):
                yield _Exchange(ready, verb, moment(encounters.approached(ready.state, npc), npc))

    def run(self, attempt: Attempt, varied: Sequence[Gate] = ()) -> Iterator[Witness]:
        """Yield the witness after the attempt's step, for each way that the gates in `varied` can fall."""
        self.budget.spend()
        for ready in arrange(attempt.witness, attempt.setup, self.freedom, varied):
            self.budget.spend()
            if all(teaches(ready.state, each) for each in attempt.hearings) and (done := ready.then(attempt.step)):
                yield done

    def attempts(self, witness: Witness, move: Move, by: Npc | None = None) -> Iterator[Attempt]:
        """Yield each way to try the move, the simplest first. `by` is who must say a line."""
        match move:
            case Line() if move.is_monologue:
                yield from self._thinking(witness, move)
            case Line():
                yield from self._saying(witness, move, by)
            case Event():
                yield Attempt(witness, WorldSetup(move.gates), {"event": move.id}, move.effects.entities)
            case GameGrant(fact, level):
                yield Attempt(witness, WorldSetup(), {"learn": {"fact_id": fact, "confidence": str(level)}})
            case Hearing():
                yield from hearing_attempts(witness, move, self.freedom)
            case Overhearing():
                yield from overhearing_attempts(witness, move, self.freedom)
            case Volunteering(line, hearing):
                ready = informed(witness, hearing, self.freedom)
                for each in self._saying(ready, line, hearing.teller) if ready else ():
                    if "ask" in each.step:
                        setup = each.setup._replace(forbidden=distrusting(hearing))
                        step = {**each.step, "volunteers": hearing.fact}
                        yield each._replace(setup=setup, step=step, hearings=(hearing,))
            case _:
                assert_never(move)

    def _saying(self, witness: Witness, line: Line, by: Npc | None) -> Iterator[Attempt]:
        speakers = self.speakers.of(line).relationships
        owner = self.project.owners.get(line.id)
        likeliest_first = (
            [owner, *(each for each in speakers if each != owner)] if owner and owner in speakers else speakers
        )
        for name in [by.id] if by else likeliest_first:
            yield from dialogue_attempts(witness, line, self.project.npcs[name], speakers.get(name, ()), self.freedom)

    def _thinking(self, witness: Witness, line: Line) -> Iterator[Attempt]:
        when, state = line.when, witness.state
        about = {"npc": self.project.npcs[when.npc].short} if when.npc and when.npc in self.project.npcs else {}
        step = {"trigger": when.trigger, **about, "say": line.id}
        yield Attempt(witness, WorldSetup(when.gates, when.location), step)
        # Nowhere in particular, and about nobody, is where the fewest rivals compete.
        rivals = rivals_of(self.project, line)
        self.budget.spend(len(rivals) // 50)
        live: dict[tuple[Gate, ...], None] = {}
        for rival in rivals:
            if all(need.holds(state) for need in rival.needs) and not is_spent(rival, state):
                if rival.when.has_only_fact_gates:
                    return  # no setup can shut it out
                live[rival.gates] = None
        yield Attempt(witness, WorldSetup(when.gates, when.location or NOWHERE, forbidden=tuple(live)), step)

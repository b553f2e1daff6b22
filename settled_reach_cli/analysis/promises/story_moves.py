"""Making moves under the rules for promises: game code neither undoes the story nor hurries it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from settled_reach_cli.analysis.promises.story_index import StoryIndex
from settled_reach_cli.analysis.promises.story_reach import StoryReach
from settled_reach_cli.analysis.proving.attempts import Attempt, Hearing, Move
from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.dialogue import exchanges
from settled_reach_cli.analysis.proving.direct_route import Goal, Planner
from settled_reach_cli.analysis.proving.gate_choices import Freedom
from settled_reach_cli.analysis.proving.moves import MovePlayer
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup, arrange
from settled_reach_cli.analysis.reachability.learnable import Reach
from settled_reach_cli.engine.confrontation import grounds
from settled_reach_cli.engine.knowledge import flag_for
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import AttributeGate, Block, EntityGate, Gate, RelationshipGate
from settled_reach_cli.model.vocabulary import Level, Relationship

_MOST_REPLANS = 3  # for one goal, each without a source that has failed
_MOST_NESTED = 4  # relationships and attributes seen to, each on the way to the last


class StoryFreedom(Freedom):
    def __init__(self, index: StoryIndex) -> None:
        self._index = index

    def may_change(self, state: State, gate: Gate) -> bool:
        if isinstance(gate, RelationshipGate):
            return not state.standing(gate.npc).set_by_story
        return not self._index.is_written(gate) and super().may_change(state, gate)


class StoryPlayer(MovePlayer):
    def __init__(self, reach: Reach, budget: Budget) -> None:
        super().__init__(reach.project, reach.speakers, StoryFreedom(reach.project.cached(StoryIndex)), budget)

    def attempts(self, witness: Witness, move: Move, by: Npc | None = None) -> Iterator[Attempt]:
        if not (isinstance(move, Line) and move.when.outcome):
            yield from super().attempts(witness, move, by)
            return
        for npc in [by] if by else [self.project.npcs[name] for name in self.speakers.of(move).relationships]:
            if ready := self.with_grounds(witness, npc):
                yield from super().attempts(ready, move, npc)

    def with_grounds(self, witness: Witness, npc: Npc) -> Witness | None:
        """Return the witness once the NPC can be confronted. Asking about them brings a triangle to the boil."""
        ready: Witness | None = witness
        while ready and not grounds(ready.state, npc):
            if not self.project.triangles_of(npc.id):
                return None
            self.budget.spend()
            ready = self._ask_about(ready, npc)
        return ready

    def _ask_about(self, witness: Witness, npc: Npc) -> Witness | None:
        """Return the witness after the question, put to someone whose answer changes nothing if there is one."""
        met, first = (EntityGate(npc.id, Level.SUSPECTS),), None
        for asked in (npc, *self.project.npcs.values()):
            for done in islice(exchanges(witness, "ask", WorldSetup(met, npc=asked), self.freedom, npc), 8):
                self.budget.spend()
                said = [each.line for each in done.happened if each.line]
                if not any(line.once or self._matters(line) for line in said):
                    return done
                first = first or done
        return first

    def _matters(self, line: Line) -> bool:
        effects = line.effects
        return bool(line.grants or effects.relationships or effects.attributes) or (
            line.id in self.project.named_as_played
        )

    def confrontations(self, witness: Witness, npc: Npc) -> Iterator[Witness]:
        """Yield the witness after confronting the NPC, in each relationship that they can be in."""
        ready = self.with_grounds(witness, npc)
        for each in Relationship if ready else ():
            assert ready
            gate = RelationshipGate(npc.id, each)
            if gate.holds(ready.state) or self.freedom.may_change(ready.state, gate):
                self.budget.spend(2)
                yield from islice(exchanges(ready, "confront", WorldSetup((gate,), npc=npc), self.freedom), 1)

    def each_way(self, witness: Witness, parts: Sequence[Gate]) -> Iterator[Witness]:
        """Yield the witness for each way that game code can leave these gates."""
        self.budget.spend()
        return arrange(witness, WorldSetup(), self.freedom, parts)

    def arranged(self, witness: Witness, block: Block) -> Witness | None:
        """Return the witness once game code has made the block hold, if it can."""
        self.budget.spend()
        return next(arrange(witness, WorldSetup(block), self.freedom), None)


class StoryPlanner(Planner):
    """Also sees to the attributes and relationships that only the story may change."""

    def __init__(self, reach: StoryReach, budget: Budget, first: Witness) -> None:
        super().__init__(reach, budget, first=first)
        self.story = reach
        self.player = self.story_player = StoryPlayer(reach, budget)
        self._nested = 0
        self._failed: str | None = None  # the last line or event that could not be played

    def learn(self, start: Witness, goal: Goal) -> Witness | None:
        planner = self
        for _ in range(_MOST_REPLANS):
            planner._failed = None
            done = Planner.learn(planner, start, goal)
            if done or planner._failed is None or self._nested:
                return done
            other = planner.story.without(planner._failed, self.player.budget)
            if not other.can_hold(goal):
                break
            planner = StoryPlanner(other, self.player.budget, self.start)
        return None

    def play(self, witness: Witness | None, item: LineOrEvent) -> Witness | None:
        ready = self.prepare(witness, item)
        return ready and self._perform(ready, item)

    def meet(self, witness: Witness | None, block: Block) -> Witness | None:
        """Return a witness at whose end the block holds."""
        for goal in self.goals(block):
            witness = witness and self.learn(witness, goal)
        for ready in self._mended(witness, block, None) if witness else ():
            if done := self.story_player.arranged(ready, block):
                return done
        return None

    def with_grounds(self, witness: Witness, npc: Npc) -> list[Witness]:
        return self._with_grounds(witness, npc)

    def catching(self, witness: Witness, npc: Npc) -> Iterator[Witness]:
        """Yield ways to catch the NPC in a lie."""
        known = witness.state.standing(npc.id).lies
        for each in self._routes_to_grounds(witness, npc):
            if each and each.state.standing(npc.id).lies != known:
                yield each

    def _perform(self, witness: Witness, move: Move, by: Npc | None = None) -> Witness | None:
        if isinstance(move, Hearing) and by is None:  # a teller who is distrusted by now may have it retold
            return self.player.play(witness, move) or self.player.play(witness, move._replace(teller=None))
        if not isinstance(move, Line | Event):
            return super()._perform(witness, move, by)
        for ready in self._mended(witness, move.gates, move):
            if done := super()._perform(ready, move, by):
                return done
        self._failed = move.id
        return None

    def _mended(self, witness: Witness, gates: Sequence[Gate], item: LineOrEvent | None) -> Iterator[Witness]:
        """Yield the witness as it is, then with the attributes written, then with each relationship changed."""
        yield witness
        if self._nested >= _MOST_NESTED:
            return
        self._nested += 1
        try:
            found = []
            for part in (part for gate in gates for part, helps in gate.parts if helps):
                if isinstance(part, AttributeGate) and self.story.index.is_written(part):
                    witness = self._noted(witness, part) or witness
                    found = [witness]
            speakers = self.reach.speakers.of(item).relationships if isinstance(item, Line) else {}
            for npc in dict.fromkeys([*speakers, *(npc for gate in gates for npc in gate.npcs)]):
                for relater in self.story.index.relaters.get(npc, ()) if self._nested <= 2 else ():
                    if (
                        witness.state.standing(npc).set_by_story
                        and relater is not item
                        and self.reach.can_play(relater)
                    ):
                        found += filter(None, [self.play(witness, relater)])
        finally:
            self._nested -= 1
        yield from found

    def _noted(self, witness: Witness, gate: AttributeGate) -> Witness | None:
        if gate.holds(witness.state):
            return witness
        for writer in filter(self.reach.can_play, self.story.index.sources(gate)):
            if done := self.play(witness, writer):
                return done
        npc = self.reach.project.npcs.get(gate.npc)
        if npc and any(flag_for(npc.id, told) == gate for told, _ in self.reach.exposures(npc)):
            return next((each for each in self.catching(witness, npc) if gate.holds(each.state)), None)
        return None

"""The most that can still happen, when game code may not undo the story. What it rules out is truly out of reach."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from settled_reach_cli.analysis.promises.story_index import StoryIndex, relationship_set_by, results_of
from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.reachability.learnable import ContinuedReach, Reach
from settled_reach_cli.engine.confrontation import after_confrontation
from settled_reach_cli.engine.knowledge import flag_for
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gate import ANY_RELATIONSHIP
from settled_reach_cli.model.gates import (
    AnyOfGate,
    AttributeGate,
    Block,
    FactGate,
    Gate,
    PlayedGate,
    RelationshipGate,
    decide_all,
    truth_given,
)
from settled_reach_cli.model.vocabulary import Level, Relationship

_PROVIDERS_A_TRY = 12


def _spread(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks, with a lone `any_of` as its branches."""
    for block in blocks:
        if len(block) == 1 and isinstance(block[0], AnyOfGate):
            yield from _spread(block[0].branches)
        else:
            yield block


class StoryReach(ContinuedReach):
    """Over the playthroughs from a state in which no block in `avoid` ever holds, and no id in `without` plays."""

    def __init__(
        self, base: Reach, state: State, budget: Budget, avoid: Sequence[Block] = (), without: Collection[str] = ()
    ) -> None:
        self.base, self.state, self.index = base, state, base.project.cached(StoryIndex)
        self._avoid, self._without = list(_spread(avoid)), without
        self._never = [block[0] for block in self._avoid if len(block) == 1]
        avoided = [gate for block in self._avoid for gate in block]
        self._names = {name for gate in avoided for name in (*gate.facts, *gate.items)}
        self._names_an_npc = any(gate.npcs for gate in avoided)
        self._ceilings: dict[str, Level] = {}
        for gate in (each for each in self._never if isinstance(each, FactGate)):
            self._ceilings[gate.fact] = min(Level(gate.level - 1), self._ceilings.get(gate.fact, Level.DIRECT))
        standings = sorted(state.standings.items())
        self._related = {npc: frozenset([each.relationship]) for npc, each in standings if each.set_by_story}
        self._noted: set[Gate] = set()
        self._locks: dict[str, frozenset[Relationship]] = {}
        self._asked: set[Gate] = set()  # attribute gates that were taken to be false
        while True:  # a new relationship or attribute may open more, so look again
            budget.spend(1 + len(self.index.providers) // _PROVIDERS_A_TRY)
            super().__init__(base, state, self.index.providers)
            self._locks = {}
            related = {npc: now | self.locks(npc) for npc, now in self._related.items()}
            noted = {gate for gate in self._asked if self._can_be_noted(gate)}
            if related == self._related and noted <= self._noted:
                break
            self._related, self._noted = related, self._noted | noted
        self._asked = set()

    def without(self, name: str, budget: Budget) -> "StoryReach":
        return StoryReach(self.base, self.state, budget, self._avoid, {*self._without, name})

    def can_learn(self, fact: str, level: Level = Level.SUSPECTS) -> bool:
        return level <= self._ceilings.get(fact, level) and super().can_learn(fact, level)

    def _raise(self, fact: str, level: Level, by: LineOrEvent | Npc) -> None:
        super()._raise(fact, min(level, self._ceilings.get(fact, level)), by)

    def _run(self) -> None:
        self._is_running = True
        super()._run()
        self._is_running = False

    def truth(self, part: Gate) -> bool | None:
        if any(part.implies(each) for each in self._never):
            return False
        if self.index.is_written(part):
            if part.holds(self.state):
                return True
            if not self._is_running:
                return None if self._can_be_noted(part) else False
            self._asked.add(part)
            return None if part in self._noted else False
        if isinstance(part, RelationshipGate) and part.npc in self._related:
            if part.state not in self._related[part.npc]:
                return False
            return True if len(self._related[part.npc]) == 1 else None
        if part.needs_sight and not part.is_settable and part.holds(self.state):
            return True
        return super().truth(part)

    def _can_be_noted(self, gate: Gate) -> bool:
        assert isinstance(gate, AttributeGate)
        played = {item.origin for item in self.played}
        if any(item.origin in played for item in self.index.sources(gate)):
            return True
        npc = self.project.npcs.get(gate.npc)
        return npc is not None and any(flag_for(npc.id, told) == gate for told, _ in self.exposures(npc))

    def relationships(self, npc: str) -> frozenset[Relationship]:
        """Return the relationships that the NPC can be in."""
        return self._related.get(npc, ANY_RELATIONSHIP)

    def locks(self, name: str) -> frozenset[Relationship]:
        """Return the relationships that the story can set for the NPC."""
        if name not in self._locks:
            played = {item.origin for item in self.played} if name in self.index.relaters else ()
            relaters = (item for item in self.index.relaters.get(name, ()) if item.origin in played)
            found: set[Relationship | None] = {relationship_set_by(item, name) for item in relaters}
            npc, possible = self.project.npcs.get(name), self.relationships(name)
            if npc and possible != {Relationship.HOSTILE} and any(self.exposures(npc)):
                found.add(Relationship.PERSON_OF_INTEREST)
            if npc and (self.grounds(npc) or self.state.standing(name).lies):
                found.update(after_confrontation(each) for each in possible)
            self._locks[name] = frozenset(filter(None, found))
        return self._locks[name]

    def has_speaker(self, item: LineOrEvent) -> bool:
        """Return False for dialogue that no relationship still open to its speakers allows."""
        speakers = self.speakers.of(item).relationships if isinstance(item, Line) and self._related else {}
        return not speakers or any(not self.relationships(npc).isdisjoint(each) for npc, each in speakers.items())

    def given_by(self, item: LineOrEvent) -> list[Gate]:
        """Return the gates that are sure to hold as the item is chosen."""
        speakers = self.speakers.of(item).relationships if isinstance(item, Line) else {}
        only = [RelationshipGate(npc, each[0]) for npc, each in speakers.items() if len(speakers) == len(each) == 1]
        return [*item.gates, *only]

    def _shows_avoided(self, given: Sequence[Gate]) -> bool:
        def truth(part: Gate) -> bool | None:
            return (isinstance(part, FactGate) and self.lasting_level(part.fact) >= part.level) or truth_given(
                part, given
            )

        return any(all(gate in given or gate.decide(truth) for gate in block) for block in self._avoid)

    def _may_show_avoided(self, item: LineOrEvent) -> bool:
        """Return False, cheaply, for the many items that have nothing to do with what is avoided."""
        if self._names_an_npc or item.id in self._names or item.gates != item.needs:
            return bool(self._avoid)
        return not self._names.isdisjoint([*(need.fact for need in item.needs), *dict(item.grants)])

    def _may_be_chosen(self, item: LineOrEvent) -> bool:
        if not super().admits(item) or not self.has_speaker(item):
            return False
        return not (self._may_show_avoided(item) and self._shows_avoided(self.given_by(item)))

    def admits(self, item: LineOrEvent) -> bool:
        if item.id in self._without or not self._may_be_chosen(item):
            return False
        kept = (gate for gate in item.gates if isinstance(gate, FactGate | PlayedGate) or self.index.is_permanent(gate))
        return not (self._may_show_avoided(item) and self._shows_avoided([*kept, *results_of(item)]))

    def can_choose(self, item: LineOrEvent) -> bool:
        """Return whether it can be chosen, even if what is avoided holds as soon as it has played."""
        return self._may_be_chosen(item) and not self.blocked(item) and self.can_answer(item)

    def can_meet(self, block: Block) -> bool:
        return decide_all(block, self.truth) is not False and not self._shows_avoided(block)

"""What a search must keep track of, and the moves that can change it."""

from collections.abc import Hashable, Iterable

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.reachability.learnable import Reach, tellers_by_fact
from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.engine.selection import can_be_outranked
from settled_reach_cli.engine.state import TICKS_A_MINUTE, State
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Level


class Scope:
    """It leaves out whatever game code can set, since each move sets that as it needs.

    A narrow scope has only what can help its items to play, or stand in their way. It may miss a way round a thought
    that plays unasked. A whole scope has everything, and so misses nothing.
    """

    def __init__(self, reach: Reach, budget: Budget) -> None:
        self.reach, self.project, self._budget = reach, reach.project, budget
        self.is_whole = False
        self.items: dict[Origin, LineOrEvent] = {}  # to play
        self.wanted: dict[str, set[Level]] = {}  # facts to learn, with the levels that help
        self.facts: dict[str, None] = {}  # to keep track of
        self.harmful: set[FactGate] = set()  # knowing these can shut something
        self.contested: dict[str, None] = {}  # facts for which it matters who told them
        self.blamable: dict[str, Npc] = {}  # NPCs for whom it matters whether they are caught in a lie
        self.lines: dict[str, None] = {}  # those for which it matters whether they have played
        self.unseen: dict[str, None] = {}  # having seen these NPCs can shut something
        self._flags: dict[Gate, None] = {}  # the other gates that game code cannot set at will
        self._rivals: set[Origin] = set()
        self._pending: list[LineOrEvent] = []

    def add(self, items: Iterable[LineOrEvent]) -> "Scope":
        self._pending += items
        while self._pending:
            item = self._pending.pop()
            if item.origin not in self.items:
                self._budget.spend()
                self.items[item.origin] = item
                self._follow(item)
        return self

    def add_everything(self) -> "Scope":
        project = self.project
        self.is_whole = True
        self._budget.spend(len(project.lines) // 10)
        everything: list[LineOrEvent] = [*project.lines, *project.events.values()]
        for item in filter(self.reach.can_play, everything):
            if self._leaves_a_trace(item):
                self._pending.append(item)
            if isinstance(item, Line) and item.is_monologue:
                self.read(item.gates, helps=True)
                self.read(item.gates, helps=False)
                named = {item.when.npc, *(npc for gate in item.gates for npc in gate.npcs)}
                self.blamable.update((npc.id, npc) for npc in project.npcs.values() if npc.id in named)
        for fact in (*project.contradictions, *project.granted_by, *project.cached(tellers_by_fact)):
            self._want(FactGate(fact, Level.SUSPECTS))
        self.add(())
        if self.blamable:
            self.contested.update(dict.fromkeys(project.contradictions))
        return self

    def _leaves_a_trace(self, item: LineOrEvent) -> bool:
        if item.id in self.project.named_as_played:
            return True
        if item.grants or any(level == Level.DIRECT for _, level in item.effects.entities):
            return True
        return isinstance(item, Line) and item.once and can_be_outranked(item)

    def read(self, gates: Iterable[Gate], helps: bool) -> None:
        """Keep track of what the gates read. `helps` says whether their holding is wanted, or in the way."""
        for part, is_positive in (each for gate in gates for each in gate.parts):
            for need in part.needs:
                if is_positive == helps:
                    self._want(need)
                else:
                    self.facts[need.fact] = None
                    self.harmful.add(need)
            if not part.needs and not part.is_settable:
                self._flags[part] = None
                if is_positive != helps:
                    self.unseen.update(dict.fromkeys(part.watched))
            for name in part.items if is_positive == helps else ():
                self._pending += filter(self.reach.can_play, self.project.items_named(name))

    def _want(self, need: FactGate) -> None:
        self.facts[need.fact] = None
        if need.fact not in self.wanted:
            self._pending += filter(self.reach.can_play, self.project.granted_by.get(need.fact, ()))
        self.wanted.setdefault(need.fact, set()).add(need.level)

    def _follow(self, item: LineOrEvent) -> None:
        self.read(item.gates, helps=True)
        if isinstance(item, Event):
            return
        if item.once:
            self.lines[item.id] = None
        rivals = rivals_of(self.project, item)
        self._budget.spend(len(rivals) // 50)
        for rival in rivals:
            if rival.origin not in self._rivals and rival is not item and self.reach.can_play(rival):
                self._rivals.add(rival.origin)
                self.read(rival.gates, helps=False)
                if rival.once:
                    self._pending.append(rival)
        for npc in self.reach.speakers.of(item).relationships if item.when.outcome else ():
            self._follow_grounds(self.project.npcs[npc])

    def _follow_grounds(self, npc: Npc) -> None:
        possible = list(possible_grounds(self.project, npc))
        if npc.id in self.blamable or any(not each.gates and not each.takes_a_lie for each in possible):
            return  # a triangle can always be brought to the boil
        for ground in possible:
            self.read(ground.gates, helps=True)
        self._follow_lies(npc)

    def _follow_lies(self, npc: Npc) -> None:
        for pair in self.reach.exposures(npc):
            self.blamable[npc.id] = npc
            for fact in pair:
                self.contested[fact] = None
                self._want(FactGate(fact, Level.SUSPECTS))

    @property
    def fading_matters(self) -> bool:
        return self.is_whole or any(need.level > Level.SUSPECTS for need in self.harmful)

    def key(self, state: State) -> Hashable:
        """Return a value that two states share if the same can happen from each."""
        known, level_of = state.mind().facts, state.level_of
        entries = [known.get(fact) for fact in self.facts]
        levels = tuple(map(level_of, entries))
        interval = TICKS_A_MINUTE * self.project.config.assumed.decay_minutes
        ages: tuple[int, ...] = ()
        if interval > TICKS_A_MINUTE:
            fading = (each for each in entries if each and level_of(each) > each.floor)
            ages = tuple((state.tick - each.tick) % interval for each in fading)
        sources = [
            (fact, source.teller if source.teller in self.blamable else source.kind in PROOF)
            for fact in self.contested
            if fact in known
            for source in known[fact].sources
        ]
        return (
            levels,
            ages,
            frozenset(each for each in sources if each[1]),
            tuple([each in state.spent for each in self.lines]),
            tuple([gate.holds(state) for gate in self._flags]),
        )

"""What every route to a line must take on its way: the facts that it needs, and the lines and events that it plays.

This errs towards fewer, so whatever it names is truly needed. A fact that only comes along with another is not.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_, or_

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import FactGate, Gate
from settled_reach_cli.solver.translation.outcome import tellers_by_fact

EVERYTHING = -1  # the mask of what no route leads to


class Bits:
    """Gives each name a bit, so that a set of them is one number."""

    def __init__(self) -> None:
        self._index: dict[tuple[bool, str], int] = {}
        self._names: list[str] = []
        self.facts = 0  # the mask of them all

    def of_fact(self, fact: str) -> int:
        return self._of(True, fact)

    def of_item(self, item: str) -> int:
        return self._of(False, item)

    def _of(self, is_fact: bool, name: str) -> int:
        if (is_fact, name) not in self._index:
            self._index[is_fact, name] = len(self._names)
            self.facts |= is_fact << len(self._names)
            self._names.append(name)
        return 1 << self._index[is_fact, name]

    def names(self, mask: int) -> Iterator[str]:
        while mask:
            lowest = mask & -mask
            yield self._names[lowest.bit_length() - 1]
            mask ^= lowest


class Landmarks:
    """For one character, and only as far back as these lines lead."""

    def __init__(self, reach: Reach, lines: Iterable[Line], bits: Bits) -> None:
        self._reach, self._bits = reach, bits
        self._marks: dict[Gate, int] = {}  # of each simple gate that only the content can open
        opens: dict[int, list[Gate]] = defaultdict(list)
        users: dict[Gate, list[LineOrEvent]] = defaultdict(list)
        seen: set[Gate] = set()
        items: list[LineOrEvent] = list(lines)
        listed = set(map(id, items))
        for item in items:
            for part in self._parts(item):
                users[part].append(item)
                if part not in seen and (sources := self._sources(part)) is not None:
                    self._marks[part] = EVERYTHING
                    for source in sources:
                        opens[id(source)].append(part)
                        if id(source) not in listed:
                            listed.add(id(source))
                            items.append(source)
                seen.add(part)
        # The earliest come first, so that most are looked at once.
        order = {id(item): index for index, item in enumerate(reach.played)}
        queue = deque(sorted((each for each in items if id(each) in opens), key=lambda each: order.get(id(each), 0)))
        queued = set(map(id, queue))
        while queue:
            item = queue.popleft()
            queued.remove(id(item))
            mask = self.of(item) | bits.of_item(item.id)
            for part in opens[id(item)]:
                if (narrower := self._marks[part] & mask) != self._marks[part]:
                    self._marks[part] = narrower
                    stale = {id(each): each for each in users[part] if id(each) in opens and id(each) not in queued}
                    queued.update(stale)
                    queue.extend(stale.values())

    def of(self, item: LineOrEvent) -> int:
        """Return the mask of what comes before it on every route. It is negative if no route leads there."""
        return self._of_all(item.gates) | reduce(and_, map(self._of_all, self._grounds(item)), EVERYTHING)

    def _grounds(self, item: LineOrEvent) -> list[tuple[Gate, ...]]:
        """Return the blocks of which one must hold, for a reply to being confronted."""
        if not isinstance(item, Line) or not item.when.outcome:
            return [()]
        reach = self._reach
        npcs = [reach.project.npcs[npc] for npc in reach.speakers.of(item).relationships]
        if not npcs or not all(npc.declared for npc in npcs):
            return [()]
        return [ground.gates for npc in npcs for ground in reach.grounds(npc)]

    def _parts(self, item: LineOrEvent) -> list[Gate]:
        blocks = (item.gates, *self._grounds(item))
        return [part for block in blocks for gate in block for part, helps in gate.parts if helps]

    def _sources(self, part: Gate) -> list[LineOrEvent] | None:
        """Return the items of which one must play before a simple gate holds, or None if it can hold without."""
        reach = self._reach
        if part.items:
            named = (item for name in part.items for item in reach.project.items_named(name))
            return [item for item in named if reach.can_play(item)]
        if not part.needs or self._is_given(need := part.needs[0]):
            return None
        return [
            item
            for item in reach.project.granted_by[need.fact]
            if any(fact == need.fact and level >= need.level for fact, level in item.grants) and reach.can_play(item)
        ]

    def _is_given(self, need: FactGate) -> bool:
        """Return whether it can be had from the start, from the game or from gossip."""
        reach = self._reach
        if need.fact not in reach.content_only or reach.start.get(need.fact, 0) >= need.level:
            return True
        tellers = reach.project.cached(tellers_by_fact).get(need.fact, ())
        return any(would_share(npc)[need.fact] >= need.level for npc in tellers)

    def _of_all(self, gates: Iterable[Gate]) -> int:
        return reduce(or_, map(self._of_gate, gates), 0)

    def _of_gate(self, gate: Gate) -> int:
        if gate.is_simple:
            return reduce(or_, (self._bits.of_fact(need.fact) for need in gate.needs), self._marks.get(gate, 0))
        # Landmarks are grouped by which parts fail without them. A group is needed if the whole gate then fails.
        groups: dict[frozenset[Gate], int] = {frozenset(): EVERYTHING}
        for part in dict.fromkeys(part for part, helps in gate.parts if helps):
            mask = self._of_gate(part)
            halves = (
                half
                for failing, group in groups.items()
                for half in ((failing | {part}, group & mask), (failing, group & ~mask))
            )
            groups = {failing: group for failing, group in halves if group}
        needed = (group for failing, group in groups.items() if gate.decide(dict.fromkeys(failing, False).get) is False)
        return reduce(or_, needed, 0)

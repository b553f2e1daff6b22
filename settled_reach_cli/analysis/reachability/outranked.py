"""Lines that are always beaten, and reveals that only tie."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, product

from settled_reach_cli.analysis.reachability.given import Given
from settled_reach_cli.analysis.reachability.learnable import Reach
from settled_reach_cli.engine.conditions import TIERS, TRUST_LEVEL, can_be_active, open_trusts
from settled_reach_cli.engine.selection import Rank, greeting_rank
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.gate import ANY_RELATIONSHIP
from settled_reach_cli.model.gates import (
    EntityGate,
    RelationshipGate,
    allowed_relationships,
    follows,
)
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import GREETING, Level, Relationship

Allowed = dict[str, frozenset[Relationship]]  # by NPC
_COMPARED = 8
_LANDMARKS = 64  # facts on the way to a line that are looked at, so that a long chain stays linear


def _covering(given: Given, rivals: Iterable[Line]) -> list[Line] | None:
    """Return rivals of which at least one is eligible in every relationship that the line leaves open."""
    possible = allowed_relationships(given.gates)
    partial = []
    for rival in rivals:
        if not rival.gates:
            return [rival]
        if not all(gate.is_only_relationships or given.assures(gate) for gate in rival.gates):
            continue
        asked = allowed_relationships(gate for gate in rival.gates if gate.is_only_relationships)
        shared = {npc: states & possible.get(npc, ANY_RELATIONSHIP) for npc, states in asked.items()}
        if all(shared.values()):
            left = {npc: states for npc, states in shared.items() if states != possible.get(npc, ANY_RELATIONSHIP)}
            if not left:
                return [rival]
            partial.append((rival, left))
    return _cover(partial)


def _cover(partial: list[tuple[Line, Allowed]]) -> list[Line] | None:
    """Return rivals that between them fit every choice of relationships, given what each still asks."""
    if whole := next((rival for rival, left in partial if not left), None):
        return [whole]
    # If some state of an NPC appears in no rival, choosing it escapes every rival that names that NPC.
    while partial:
        named: dict[str, set[Relationship]] = defaultdict(set)
        for _, left in partial:
            for npc, states in left.items():
                named[npc] |= states
        escapable = {npc for npc, states in named.items() if states != ANY_RELATIONSHIP}
        if not escapable:
            break
        partial = [(rival, left) for rival, left in partial if escapable.isdisjoint(left)]
    if not partial:
        return None
    npc = min(partial[0][1])
    found = []
    for state in Relationship:
        rest = [
            (rival, {other: states for other, states in left.items() if other != npc})
            for rival, left in partial
            if state in left.get(npc, ANY_RELATIONSHIP)
        ]
        if (part := _cover(rest)) is None:
            return None
        found += part
    return list({rival.id: rival for rival in found}.values())


class _Rivals:
    """One character's thoughts on one trigger, indexed by a fact that each needs, then by location and NPC."""

    def __init__(self, reach: Reach | None) -> None:
        self._start = reach.start if reach else {}
        self._reach = reach
        self._index: dict[str | None, dict[tuple[str | None, str | None], list[Line]]] = {}
        self._suspected = 0

    def add(self, line: Line) -> None:
        when = line.when
        if line.once:
            return
        fact = None
        for need in when.needs:
            if self._start.get(need.fact, 0) < need.level:
                fact = need.fact
                if self._reach and need.level == Level.SUSPECTS and fact in self._reach.bits:
                    self._suspected |= 1 << self._reach.bits[fact]
                break
        alike = self._index.setdefault(fact, {}).setdefault((when.location, when.npc), [])
        # Of many with the same gates, one is enough. Comparing with the first few keeps this linear.
        if not any(other.when.gates == when.gates for other in alike[:_COMPARED]):
            alike.append(line)

    def of(self, line: Line, names: list[str]) -> list[Line]:
        """Return those that compete wherever the line does, and need no fact that it might lack."""
        when = line.when
        facts = [None, *[need.fact for need in when.needs]]
        mask = self._suspected & self._reach.on_the_way(line) if self._suspected and self._reach else 0
        while mask and len(facts) < _LANDMARKS:
            facts.append(names[mask.bit_length() - 1])
            mask ^= 1 << mask.bit_length() - 1
        found: list[Line] = []
        for fact in facts:
            if by_place := self._index.get(fact):
                for place in dict.fromkeys(product((None, when.location), (None, when.npc))):
                    found += by_place.get(place, ())
        return found


def _thought_pools(project: Project) -> Iterator[tuple[str, list[list[Line]]]]:
    """Yield each character's thoughts on each trigger, in groups from the highest priority down."""
    for (kind, _), pool in project.pools.items():
        for character in project.characters if kind == "trigger" else ():
            theirs = (line for line in pool if line.when.character == character)
            yield character, [list(group) for _, group in groupby(theirs, lambda line: line.priority)]


def outranked_thoughts(project: Project, reaches: dict[str, Reach]) -> Iterator[tuple[Line, list[Line]]]:
    names = list(project.granted_by)
    for character, groups in _thought_pools(project):
        reach = reaches[character]
        above = _Rivals(reach)
        for rank, group in enumerate(groups):
            for line in group if rank else ():
                candidates = above.of(line, names)
                if candidates and (rivals := _covering(Given(line, reach), candidates)):
                    yield line, rivals
            for line in group if rank + 1 < len(groups) else ():
                above.add(line)


def tied_reveals(project: Project, path: str | None = None) -> Iterator[tuple[Line, Line]]:
    """Yield each thought, or each in one file, with one that it ties with and whose gates it strictly tightens."""
    for _, groups in _thought_pools(project):
        for group in groups:
            asked = [line for line in group if path in (None, line.origin.path)]
            peers = _Rivals(None)
            for line in group if asked else ():
                peers.add(line)
            for line in asked:
                for other in peers.of(line, []) if line.gates else ():
                    looser = other is not line and all(follows(gate, line.gates) for gate in other.gates)
                    if looser and not all(follows(gate, other.gates) for gate in line.gates):
                        yield line, other
                        break


def outranked_greetings(project: Project, reaches: dict[str, Reach]) -> Iterator[tuple[Line, list[Line]]]:
    """Yield each greeting that `greeting_first` always pushes out, with its rivals."""
    for line in project.lines:
        when = line.when
        # A stranger can always hear a public greeting, unless trust or a relationship rules strangers out.
        if (
            "public" in when.access
            and GREETING in when.situations
            and not when.by_player
            and (when.trust != "surface" or not when.has_only_fact_gates)
            and (rivals := _greeting_cover(project, line, reaches))
        ):
            yield line, rivals


def _greeting_cover(project: Project, line: Line, reaches: dict[str, Reach]) -> list[Line] | None:
    when = line.when
    found: dict[str, Line] = {}
    others = set(when.situations) - {GREETING}
    for reach in (each for each in reaches.values() if each.can_play(line)):
        for name, relationships in reach.speakers.of(line).relationships.items():
            npc = project.npcs[name]
            for relationship in relationships:
                follow_up = any(can_be_active(situation, relationship) for situation in others)
                if follow_up or greeting_rank(when, TIERS[relationship]) == Rank.CLOSER_GREETING:
                    return None
                known = EntityGate(npc.id, TRUST_LEVEL[when.trust])
                given = Given(line, reach, (RelationshipGate(npc.id, relationship), known))
                for location in [when.location] if when.location else npc.locations or [None]:
                    closer = _closer_greetings(project, given, npc, relationship, location)
                    if (cover := _covering(given, closer)) is None:
                        return None
                    found.update((rival.id, rival) for rival in cover)
    return list(found.values())


def _closer_by_pool(project: Project) -> dict[tuple[tuple[str, str], Relationship], list[Line]]:
    """Return the greetings that repeat and push out public ones, by pool and relationship."""
    found = defaultdict(list)
    for pool, lines in project.pools.items():
        for line in (each for each in lines if GREETING in each.when.situations):
            when = line.when
            if not (line.once or when.by_player or when.outcome or when.lacks):
                for relationship, tiers in TIERS.items():
                    if greeting_rank(when, tiers) == Rank.CLOSER_GREETING:
                        found[pool, relationship].append(line)
    return found


def _closer_greetings(
    project: Project, given: Given, npc: Npc, relationship: Relationship, location: str | None
) -> Iterator[Line]:
    known = max(level for level in Level if level < Level.DIRECT and given.assures(EntityGate(npc.id, level)))
    closer = project.cached(_closer_by_pool)
    for rival in (each for pool in project.pools_of(npc) for each in closer.get((pool, relationship), ())):
        when = rival.when
        if (
            when.location in (None, location)
            and when.is_heard_by(given.reach.character)
            and when.trust in open_trusts(relationship, known)
        ):
            yield rival

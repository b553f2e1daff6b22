"""Why nobody heard a line that could be heard: the first thing on the way to it that no run did."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.sources import sources_granting
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.engine.conditions import DERIVED, PHASE_SITUATIONS, TRUST_LEVEL, open_relationships
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Block, EntityGate, Gate, PlayedGate, RelationshipGate
from settled_reach_cli.model.grouping import indexed
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, Level
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.indexes import is_for

Deed = Gate | tuple[str, str]  # a simple gate that has held; or a kind of thing that happened, and its subject
_OF_A_SUBJECT = {Kind.LEARNED, Kind.VARIABLE, Kind.KNOWS_THAT}
_CHANGES = {*_OF_A_SUBJECT, Kind.RELATIONSHIP, Kind.MET, Kind.ATTRIBUTE, Kind.OBSERVED}
_BY_PHASE = {each for situations in PHASE_SITUATIONS.values() for each in situations}
_PASSED_OVER = "was passed over, or its conditions never held all at once"


def _gates_by_name(project: Project) -> dict[str, list[Gate]]:
    """Return the simple gates that mention each fact or variable, or else NPC."""
    blocks = [each.gates for each in project.gated] + [each.gates for each in project.npcs.values()]
    parts = {part for block in blocks for gate in block for part, _ in gate.parts}
    parts |= {EntityGate(npc, level) for npc in project.npcs for level in TRUST_LEVEL.values() if level}
    return indexed(parts, lambda part: part.facts or part.variables or part.npcs)


def deeds_in(turn: Turn, done: set[Deed]) -> Iterator[Deed]:
    """Yield what the step did, other than to play lines and events."""
    state, gates = turn.state, turn.project.cached(_gates_by_name)
    yield from (("situation", each) for each in PHASE_SITUATIONS[state.phase])
    for each in turn.happened:
        if each.kind in _CHANGES:
            for gate in gates.get((each.subject if each.kind in _OF_A_SUBJECT else each.to) or "", ()):
                if gate not in done and any(gate.holds(look.state) for look in turn.looks):
                    yield gate
            if each.kind is Kind.RELATIONSHIP and each.to:
                yield from (RelationshipGate(each.to, look.state.relationship(each.to)) for look in turn.looks)
        elif each.kind is Kind.MOVED or each.kind is Kind.CONFRONTED:
            yield each.kind, each.to or each.value or ""
        elif each.kind is Kind.SAID or each.kind is Kind.SILENCE:
            yield Kind.SAID, each.who or ""


class _Lack(NamedTuple):
    words: str  # that follow "needs"
    sources: Sequence[LineOrEvent] = ()  # the items that would bring it


class Unheard:
    """For the runs of some characters, given their states at the start and all that any of those runs did."""

    def __init__(self, starts: list[State], played: set[str], done: set[Deed]) -> None:
        self._starts, self._project, self._played, self._done = starts, starts[0].project, played, done
        self._first: dict[str, str] = {}  # by item: the first thing that it lacked

    def reason(self, line: Line) -> str:
        """Return words that follow "it"."""
        item: LineOrEvent = line
        chain, words = set[str](), ""
        while item.id not in chain and item.id not in self._first and (lack := next(self._lacks(item), None)):
            chain.add(item.id)
            words = lack.words
            sources = [x for x in lack.sources if any(is_for(x, y.character, self._project) for y in self._starts)]
            if len(sources) == 1 and sources[0].id not in self._played:  # with more, no one thing comes first
                item, words = sources[0], str(PlayedGate(sources[0].id))
        words = self._first.get(item.id, words)
        self._first.update(dict.fromkeys(chain, words))
        return f"first needs {words}, which happened in no run" if words else _PASSED_OVER

    def _has_held(self, gate: Gate) -> bool:
        if gate.items:
            return self._played.issuperset(gate.items)
        return gate in self._done or any(map(gate.holds, self._starts))

    def _unmet(self, block: Block) -> Iterator[_Lack]:
        for gate in block:
            if gate.decide(lambda part: None if self._has_held(part) else False) is not False:
                continue
            if not gate.is_simple:
                yield _Lack(str(gate))
            elif gate.items:
                yield _Lack(str(PlayedGate(gate.items[0])), self._project.items_named(gate.items[0]))
            else:
                yield _Lack(str(gate), [item for need in gate.needs for item in sources_granting(self._project, need)])

    def _lacks(self, item: LineOrEvent) -> Iterator[_Lack]:
        yield from self._unmet(item.gates)
        if isinstance(item, Line):
            yield from self._of_line(item)
        place = item.when.location if isinstance(item, Line) else item.location
        if place and (Kind.MOVED, place) not in self._done:
            yield _Lack(f"a visit to {place}")

    def _of_line(self, line: Line) -> Iterator[_Lack]:
        when, npcs = line.when, self._project.speakers_of(line)
        if when.replies_to and self._played.isdisjoint(when.replies_to):
            prompts = [each for name in when.replies_to for each in self._project.items_named(name)]
            yield _Lack(f"{listing(when.replies_to, 'or')} to have played", prompts)
        if not npcs:
            return
        who, states = listing((npc.name for npc in npcs), "or", most=3), open_relationships(when)
        if not any((Kind.SAID, npc.id) in self._done for npc in npcs):
            yield from self._unmet(npcs[0].gates) if len(npcs) == 1 else ()
            yield _Lack(f"a talk with {who}")
        if not any(self._has_held(RelationshipGate(npc.id, state)) for npc in npcs for state in states):
            yield _Lack(f"{who} to be {listing(states, 'or')}")
        level = TRUST_LEVEL.get(when.trust, Level.NONE)
        if level and not any(self._has_held(EntityGate(npc.id, level)) for npc in npcs):
            yield _Lack(f"{who} to be known at {level}")
        is_reply = when.outcome or (CONFRONTATION in when.situations and DERIVED.keys().isdisjoint(when.situations))
        if is_reply and not any((Kind.CONFRONTED, npc.id) in self._done for npc in npcs):
            yield _Lack(f"{who} to be confronted")
        if when.situations and all(x in _BY_PHASE and ("situation", x) not in self._done for x in when.situations):
            yield _Lack(f"the situation {listing(when.situations, 'or')}")

"""An argument that a goal can be reached from wherever a playthrough has got to.

A gate is assured if, from every state, the player can make it hold without waiting. Without a wait nothing fades, so
assured gates can all be made to hold together. A source assures a gate if its own gates are assured, its speaker can be
brought round, nothing outranks it for good, and whatever closes it shows that its work is done.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from settled_reach_cli.analysis.promises.question import Question
from settled_reach_cli.analysis.promises.story_index import closers_of, relationship_set_by, results_of
from settled_reach_cli.analysis.promises.story_reach import StoryReach
from settled_reach_cli.analysis.proving.direct_route import exposing_moves
from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.reachability.conflicts import gates_conflict
from settled_reach_cli.analysis.reachability.learnable import tellers_by_fact
from settled_reach_cli.engine.confrontation import after_confrontation, possible_grounds
from settled_reach_cli.engine.gossip import WARY, would_share
from settled_reach_cli.engine.knowledge import flag_for
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gate import ANY_RELATIONSHIP
from settled_reach_cli.model.gates import (
    AnyOfGate,
    AttributeGate,
    Block,
    FactGate,
    Gate,
    PlayedGate,
    RelationshipGate,
    UnlessGate,
    allowed_relationships,
    follows,
)
from settled_reach_cli.model.vocabulary import Level, Relationship

_MOST_WAYS = 64
Allowed = Mapping[str, frozenset[Relationship]]


class Assurance:
    def __init__(self, question: Question) -> None:
        self._question, self._project, self._index = question, question.project, question.index
        self._before_goal = question.reach(question.start, [question.block])
        self._assured: set[Gate | None] = set()
        self._waiting: dict[Gate, dict[Gate | None, None]] = defaultdict(dict)
        self._open: list[Gate | None] = [None]  # None is the goal itself
        self._now: Gate | None = None

    def holds(self) -> bool:
        """Return True only if the goal can always be reached."""
        while self._open and None not in self._assured:
            self._now = gate = self._open.pop()
            if gate not in self._assured:
                self._question.budget.spend()
                if self._can_be_met(self._question.block, None) if gate is None else self._has_source(gate):
                    self._assured.add(gate)
                    self._open += self._waiting[gate] if gate else ()
        return None in self._assured

    def _is_assured(self, gate: Gate) -> bool:
        """Return what is known so far, and see to it that the asker is asked again if that changes."""
        if gate not in self._waiting:
            self._open.append(gate)
        self._waiting[gate][self._now] = None
        return gate in self._assured

    def _reaches(self) -> Iterator[StoryReach]:
        """Yield what can have happened while the work in hand is not done: first roughly, since that is cheaper."""
        yield self._before_goal
        if self._now and self._index.is_permanent(self._now):
            yield self._question.reach(self._question.start, [self._question.block, (self._now,)])

    def _has_source(self, gate: Gate) -> bool:
        if isinstance(gate, FactGate):
            reach = self._before_goal
            if gate.fact not in reach.content_only or reach.lasting_level(gate.fact) >= gate.level:
                return True
            for npc in self._project.cached(tellers_by_fact).get(gate.fact, ()):
                trusted = {} if gate.level == Level.SUSPECTS else {npc.id: ANY_RELATIONSHIP - set(WARY)}
                if would_share(npc)[gate.fact] >= gate.level and self._can_relate(trusted, None):
                    return True
        if isinstance(gate, AttributeGate) and gate.npc in self._project.npcs:
            npc = self._project.npcs[gate.npc]
            if any(flag_for(npc.id, told) == gate for told in self._lies_caught(npc)):
                return True
        return any(map(self._can_play, self._index.sources(gate)))

    def _lies_caught(self, npc: Npc) -> Iterator[str]:
        """Yield the lies in which the NPC can always be caught."""
        reach = self._question.base
        for told, truth in reach.exposures(npc):
            hearing, seeing = exposing_moves(reach, npc, told, truth)
            own = (each for each in hearing if isinstance(each, Line))
            is_told = told in would_share(npc) or any(
                len(reach.speakers.of(line).relationships) == 1 and self._is_assured(PlayedGate(line.id))
                for line in own
            )
            if is_told and any(not isinstance(each, Event) or self._is_assured(PlayedGate(each.id)) for each in seeing):
                yield told

    def _can_play(self, item: LineOrEvent) -> bool:
        return self._is_open(item) and self._can_be_met(item.gates, item)

    def _is_open(self, item: LineOrEvent) -> bool:
        """Return whether only its gates and its speaker could stop it."""
        if not self._question.base.can_play(item):
            return False
        if isinstance(item, Event):
            return True
        if self._project.lines_by_id[item.id] is not item or (item.once and not self._is_done_once_played(item)):
            return False
        rivals = (rival for rival in rivals_of(self._project, item) if rival is not item and not _retires(rival))
        return all(any(not reach.can_choose(rival) for reach in self._reaches()) for rival in rivals)

    def _is_done_once_played(self, line: Line) -> bool:
        gate = self._now
        if gate and self._index.is_permanent(gate) and follows(gate, results_of(line)):
            return True
        return any(not reach.can_play(line) for reach in self._reaches())

    def _can_be_met(self, gates: Block, item: LineOrEvent | None) -> bool:
        for allowed in self._ways(gates, item):
            speakers = self._speakers(item, allowed)
            if any(self._can_relate(each, item) for each in speakers):
                return True
        return False

    def _ways(self, gates: Block, item: LineOrEvent | None) -> Iterator[Allowed]:
        """Yield the relationships that are wanted, for each way in which all else can be made to hold."""
        for way in islice(self._choices(gates), _MOST_WAYS):
            simple = [gate for gate in way if gate.is_simple]
            shut = [gate.blocks[0][0] for gate in way if not gate.is_simple]
            if gates_conflict(way) or any(follows(each, simple) for each in shut):
                continue
            if isinstance(item, Line) and item.when.trust != "surface" and any(each.watched for each in shut):
                continue
            if all(self._is_assured(gate) for gate in simple if not self._is_free(gate)):
                yield allowed_relationships(way)

    def _is_free(self, gate: Gate) -> bool:
        return (gate.is_settable or gate.needs_sight) and not self._index.is_written(gate)

    def _choices(self, gates: Block) -> Iterator[Block]:
        """Yield blocks that imply the gates, made of simple gates and of `unless` on one that game code can set."""
        for chosen in product(*(list(islice(self._alternatives(gate), _MOST_WAYS)) for gate in gates)):
            yield tuple(gate for block in chosen for gate in block)

    def _alternatives(self, gate: Gate) -> Iterator[Block]:
        if isinstance(gate, AnyOfGate):
            for branch in gate.branches:
                yield from self._choices(branch)
        elif not isinstance(gate, UnlessGate):
            yield (gate,)
        elif (self._now and follows(self._now, gate.block)) or not all(
            reach.can_meet(gate.block) for reach in self._reaches()
        ):
            yield ()  # whenever it closes, the work is done
        else:
            for part in gate.block:
                if part.is_simple and self._is_free(part) and not part.needs_sight:
                    yield (UnlessGate((part,)),)
                elif isinstance(part, UnlessGate):
                    yield from self._choices(part.block)

    def _speakers(self, item: LineOrEvent | None, allowed: Allowed) -> Iterator[Allowed]:
        """Yield the relationships that are wanted, for each NPC who could be brought to say it."""
        if not isinstance(item, Line) or item.is_monologue:
            yield allowed
            return
        for name, states in self._question.base.speakers.of(item).relationships.items():
            npc, wanted = self._project.npcs[name], allowed.get(name, ANY_RELATIONSHIP) & frozenset(states)
            if item.when.outcome and not self._can_confront(npc):
                continue
            if item.when.by_player:
                wanted = self._surviving_the_opening(item, npc, wanted)
            yield {**allowed, name: wanted}

    def _surviving_the_opening(
        self, option: Line, npc: Npc, wanted: frozenset[Relationship]
    ) -> frozenset[Relationship]:
        """Return the relationships from which opening the encounter is sure to leave the option on offer."""
        base = self._question.base
        before = wanted
        if option.when.outcome:
            before = frozenset(each for each in Relationship if (after_confrontation(each) or each) in wanted)
        for reply in self._index.relaters.get(npc.id, ()):
            if not isinstance(reply, Line) or reply.when.by_player or _retires(reply):
                continue
            if (option.when.outcome or not reply.when.outcome) and relationship_set_by(reply, npc.id) not in wanted:
                before -= frozenset(base.speakers.of(reply).relationships.get(npc.id, ()))
        return before

    def _can_confront(self, npc: Npc) -> bool:
        for ground in possible_grounds(self._project, npc):
            if any(self._lies_caught(npc)) if ground.takes_a_lie else all(map(self._is_assured, ground.gates)):
                return True
        return False

    def _can_relate(self, allowed: Allowed, item: LineOrEvent | None) -> bool:
        """Return whether each NPC can be brought to an allowed relationship, whatever the story has made of them."""
        is_after_an_exchange = isinstance(item, Line) and item.when.by_player
        for npc, wanted in allowed.items():
            if wanted == ANY_RELATIONSHIP:
                continue
            if not wanted or (is_after_an_exchange and self._is_unsettled(npc, wanted)):
                return False
            if not any(reach.locks(npc) <= self._leading_to(npc, wanted, reach, allowed) for reach in self._reaches()):
                return False
        return True

    def _is_unsettled(self, npc: str, wanted: frozenset[Relationship]) -> bool:
        """Return whether a thought could keep on undoing the relationship."""
        thoughts = (each for each in self._index.relaters.get(npc, ()) if isinstance(each, Line) and each.is_monologue)
        return any(
            not _retires(each) and relationship_set_by(each, npc) not in wanted and self._before_goal.can_choose(each)
            for each in thoughts
        )

    def _leading_to(
        self, npc: str, wanted: frozenset[Relationship], reach: StoryReach, others: Allowed
    ) -> frozenset[Relationship]:
        """Return the relationships from which lines and events that can always play lead to a wanted one."""
        if reach.locks(npc) <= wanted or self._is_unsettled(npc, wanted):
            return wanted
        changes = list(self._changes(npc, reach, others))
        for _ in Relationship:
            wanted = wanted.union(*(before for before, after in changes if after in wanted))
        return wanted

    def _changes(
        self, npc: str, reach: StoryReach, others: Allowed
    ) -> Iterator[tuple[frozenset[Relationship], Relationship]]:
        """Yield each change of the relationship that can always be made: from which, and to what."""
        for item in self._index.relaters.get(npc, ()):
            disturbs = any(name != npc and name in others for name, _ in item.effects.relationships)
            if disturbs or not self._is_open(item) or self._involves_another(item, npc, others):
                continue
            for allowed in (each for way in self._ways(item.gates, item) for each in self._speakers(item, way)):
                if all(name == npc or (states and reach.locks(name) <= states) for name, states in allowed.items()):
                    yield allowed.get(npc, ANY_RELATIONSHIP), relationship_set_by(item, npc)
        person = self._project.npcs.get(npc)
        if person and not self._replies_relate(person) and self._can_confront(person):
            for before in Relationship:
                if after := after_confrontation(before):
                    yield frozenset([before]), after

    def _involves_another(self, item: LineOrEvent, npc: str, others: Sequence[str] | Allowed) -> bool:
        """Return whether it takes confronting someone else whose relationship is wanted."""
        speakers = self._question.base.speakers.of(item).relationships if isinstance(item, Line) else ()
        return isinstance(item, Line) and bool(item.when.outcome) and any(n != npc and n in others for n in speakers)

    def _replies_relate(self, npc: Npc) -> bool:
        lines = (each for each in self._index.relaters.get(npc.id, ()) if isinstance(each, Line))
        return any(not line.when.by_player and not _retires(line) and line.when.is_for(npc) for line in lines)


def _retires(line: Line) -> bool:
    """Return whether it is closed for good once it has played."""
    lasting = [each for each in results_of(line) if not isinstance(each, RelationshipGate)]
    lasting = [FactGate(each.fact, Level.SUSPECTS) if isinstance(each, FactGate) else each for each in lasting]
    return any(all(follows(gate, lasting) for gate in block) for block in closers_of(line))

"""What is sure to hold for good once a line or an event has played, and so what it closes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from settled_reach_cli.analysis.reachability.given import closers
from settled_reach_cli.analysis.reachability.learnable import Reach, tellers_by_fact
from settled_reach_cli.engine.confrontation import after_confrontation
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.knowledge import flag_for
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import (
    AttributeGate,
    Block,
    FactGate,
    Gate,
    PlayedGate,
    RelationshipGate,
    SeenGate,
    UnlessGate,
    decide_all,
)
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Level, Relationship

MOST_STEPS_BACK = 100  # lines and events looked at for one question; past that, it gets the benefit of the doubt
_NEVER_UNDONE = (PlayedGate, AttributeGate, SeenGate)


def gates_with_once(item: LineOrEvent) -> Block:
    """Return its gates, with `once` as the `unless` that it amounts to."""
    if isinstance(item, Line) and item.once:
        return (*item.gates, UnlessGate((PlayedGate(item.id),)))
    return item.gates


def is_as_written(project: Project, line: Line) -> bool:
    """Return False if the game does not read what would retire the line. `not-in-game` reports that."""
    written = project.lowered_from.lines_by_id.get(line.id, line) if project.lowered_from else line
    return written is line or closers(gates_with_once(written)) == closers(gates_with_once(line))


def _relationship_setters(project: Project) -> dict[str, list[tuple[LineOrEvent, Relationship]]]:
    found = defaultdict(list)
    for group in (project.lines, project.events.values()):
        for item in [each for each in group if each.effects.relationships]:
            for npc, state in item.effects.relationships:
                found[npc].append((item, state))
    return dict(found)


def _leaves(item: LineOrEvent, part: Gate) -> bool:
    """Return whether the item's own playing makes a simple gate hold for good."""
    if isinstance(part, FactGate):
        return part.level <= Level.SUSPECTS and any(grant.fact == part.fact for grant in item.grants)
    if isinstance(part, AttributeGate):
        return (part.npc, part.attribute, part.value) in item.effects.attributes
    return part == PlayedGate(item.id)


def _never_fades(part: Gate) -> bool:
    return part.level <= Level.SUSPECTS if isinstance(part, FactGate) else isinstance(part, _NEVER_UNDONE)


class Aftermath:
    """For one character. As for promises, game code does not undo a relationship that the story has set."""

    def __init__(self, reach: Reach) -> None:
        self.reach, self.project = reach, reach.project
        self._grounds: dict[str, list[Block]] = {}
        self._forks: dict[str, list[LineOrEvent]] = {}
        self._playable: dict[Origin, bool] = {}
        self._granting: dict[FactGate, list[LineOrEvent]] = {}
        self._after: dict[tuple[Origin, str | None], dict[str, set[Relationship]]] = {}

    def can_play(self, item: LineOrEvent) -> bool:
        """Return what the reach does, worked out once: for a reply to being confronted it is costly."""
        if item.origin not in self._playable:
            self._playable[item.origin] = self.reach.can_play(item)
        return self._playable[item.origin]

    def closes_itself(self, item: LineOrEvent) -> bool:
        """Return whether it can play at most once."""
        if isinstance(item, Line) and item.once:
            return True
        if self._is_shut(item, lambda part: _leaves(item, part), self._relationships_after(item, None)):
            return True
        speakers = self._speakers(item)
        return len(speakers) == 1 and self._is_refused(item, self._relationships_after(item, next(iter(speakers))))

    def closes(self, first: Line, then: Line, npc: str) -> bool:
        """Return whether, once the NPC has said `first`, they can never say `then`."""
        after = self._relationships_after(first, npc)
        if npc in after and after[npc].isdisjoint(self._speakers(then)[npc]):
            return True
        if self._is_shut(then, lambda part: self._holds_after(first, part, npc), after):
            return True
        forks = self._forks_before(then)
        return any(self._exclude(one, other) for one in forks for other in self._forks_before(first))

    def _speakers(self, item: LineOrEvent) -> Mapping[str, tuple[Relationship, ...]]:
        return self.reach.speakers.of(item).relationships if isinstance(item, Line) else {}

    def _is_refused(self, item: LineOrEvent, after: Mapping[str, set[Relationship]]) -> bool:
        """Return whether it has speakers, and none of them can say it in these relationships."""
        speakers = self._speakers(item)
        return bool(speakers) and all(npc in after and after[npc].isdisjoint(each) for npc, each in speakers.items())

    def _is_shut(
        self, item: LineOrEvent, holds: Callable[[Gate], bool], after: Mapping[str, set[Relationship]]
    ) -> bool:
        gates = gates_with_once(item)
        closing = closers(gates)

        def truth(part: Gate) -> bool | None:
            if isinstance(part, RelationshipGate) and part.npc in after:
                if part.state not in after[part.npc]:
                    return False
                return len(after[part.npc]) == 1 or None
            if isinstance(part, FactGate) and self.reach.start.get(part.fact, 0) >= part.level:
                return True
            return (part in closing and holds(part)) or None

        return bool(closing or after) and decide_all(gates, truth) is False

    def _relationships_after(self, item: LineOrEvent, speaker: str | None) -> dict[str, set[Relationship]]:
        """Return, for each NPC whose relationship it sets, those that the story can lead to from there."""
        if (item.origin, speaker) in self._after:
            return self._after[item.origin, speaker]
        after = self._after[item.origin, speaker] = {npc: {state} for npc, state in item.effects.relationships}
        if speaker and speaker not in after and isinstance(item, Line) and item.when.outcome == "confess":
            before = self._speakers(item)[speaker]
            after[speaker] = {after_confrontation(each) or each for each in before}
        for npc, states in after.items():
            while more := set(self._set_later(item, npc, after)):
                states |= more
        return after

    def _set_later(self, item: LineOrEvent, npc: str, after: dict[str, set[Relationship]]) -> Iterator[Relationship]:
        for setter, state in self.project.cached(_relationship_setters).get(npc, ()):
            if state in after[npc] or not self.can_play(setter) or self._is_refused(setter, after):
                continue
            if not self._is_shut(setter, lambda part: self._holds_after(item, part), after):
                yield state
                return

    def _holds_after(self, item: LineOrEvent, part: Gate, speaker: str | None = None) -> bool:
        """Return whether the item, or something on every way to it, makes a simple gate hold for good."""
        if not _never_fades(part):
            return False
        answers: dict[object, bool] = {}

        def after_item(each: LineOrEvent) -> bool:
            if each.origin not in answers:
                answers[each.origin] = True  # a way that runs through itself is not the first
                if len(answers) <= MOST_STEPS_BACK:
                    answers[each.origin] = _leaves(each, part) or after_block(each.gates)
            return answers[each.origin]

        def after_block(gates: Block) -> bool:
            return any(gate.implies(part) for gate in gates) or any(map(after_gate, gates))

        def after_gate(gate: Gate) -> bool:
            if gate.blocks:
                return not isinstance(gate, UnlessGate) and all(map(after_block, gate.blocks))
            sources = self._sources(gate)
            return bool(sources) and all(map(after_item, sources))

        if after_item(item):
            return True
        is_reply = isinstance(item, Line) and item.when.outcome
        grounds = self._grounds_against(self.project.npcs[speaker]) if speaker and is_reply else []
        return bool(grounds) and all(map(after_block, grounds))

    def _sources(self, gate: Gate) -> list[LineOrEvent]:
        """Return the lines and events of which one must have played for it to hold; none if there is another way."""
        if isinstance(gate, PlayedGate):
            return self.project.items_named(gate.item)
        if not isinstance(gate, FactGate) or not self.takes_a_grant(gate):
            return []
        return self.granting(gate)

    def takes_a_grant(self, need: FactGate) -> bool:
        """Return whether only a line or an event can bring the character to know so much."""
        fact, level = need.fact, need.level
        if fact not in self.reach.content_only or self.reach.start.get(fact, 0) >= level:
            return False
        return all(would_share(npc)[fact] < level for npc in self.project.cached(tellers_by_fact).get(fact, ()))

    def granting(self, need: FactGate) -> list[LineOrEvent]:
        """Return what can play for the character and grants so much, without needing as much itself."""
        if need not in self._granting:
            self._granting[need] = [
                item
                for item in self.project.granted_by.get(need.fact, ())
                if any(fact == need.fact and level >= need.level for fact, level in item.grants)
                and not any(each.implies(need) for each in item.needs)
                and self.can_play(item)
            ]
        return self._granting[need]

    def _grounds_against(self, npc: Npc) -> list[Block]:
        """Return what holds on each of the grounds for confronting the NPC."""
        if npc.id not in self._grounds:
            lies = self.reach.own_lies(npc)
            self._grounds[npc.id] = [ground.gates for ground in self.reach.grounds(npc) if not ground.takes_a_lie] + [
                (FactGate(told, Level.SUSPECTS), FactGate(truth, Level.SUSPECTS), flag_for(npc.id, told))
                for told, truth in self.reach.exposures(npc)
                if told in lies
            ]
        return self._grounds[npc.id]

    def _forks_before(self, item: LineOrEvent) -> list[LineOrEvent]:
        """Return those that have an `unless`, of the item and the only sources of what it needs."""
        if not self.project.cached(_has_unless):
            return []
        if item.id not in self._forks:
            before, seen = [item], {item.origin}
            for each in before:
                for sources in map(self._sources, each.gates):
                    if len(sources) == 1 and sources[0].origin not in seen and len(before) < MOST_STEPS_BACK:
                        seen.add(sources[0].origin)
                        before += sources
            self._forks[item.id] = [each for each in before if closers(each.gates)]
        return self._forks[item.id]

    def _exclude(self, one: LineOrEvent, other: LineOrEvent) -> bool:
        """Return whether each closes the other, so that no playthrough has both."""
        return (
            one is not other
            and self._is_shut(one, lambda part: _leaves(other, part), {})
            and self._is_shut(other, lambda part: _leaves(one, part), {})
        )


def _has_unless(project: Project) -> bool:
    return any(closers(item.gates) for item in project.gated if item.gates != item.needs)

"""The most that each character could come to know, and which lines could come to play, if nothing were ever lost.

This errs towards "can", so whatever it rules out is truly out of reach. An `unless` closes a line here only if its
block holds from the start and for good.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from settled_reach_cli.analysis.reachability.conflicts import SpeakerIndex, gates_conflict
from settled_reach_cli.engine.conditions import skipped_as_greeting
from settled_reach_cli.engine.confrontation import Ground, possible_grounds
from settled_reach_cli.engine.gossip import HEARSAY, would_pass_on, would_share
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import nearest


def content_only_facts(project: Project) -> frozenset[str]:
    """Return the facts that come only from the content. The game may grant any other."""
    facts = project.facts
    return frozenset(fact for fact in project.granted_by if fact in facts and not facts[fact].external)


def doubtful_facts(project: Project) -> set[str]:
    """Return the facts whose source may be unreadable or misspelt. That is one finding, and should kill no line."""
    if project.has_unopened_file:
        return set(project.facts)
    known = (each.knows for group in (project.characters.values(), project.npcs.values()) for each in group)
    misspelt = set(project.granted_by).union(*known) - project.facts.keys()
    meant = {fact for name in misspelt for fact in nearest(name, project.facts, cutoff=85)}
    return meant.union(*(each.gives for each in project.unread))


def tellers_by_fact(project: Project) -> dict[str, list[Npc]]:
    """Return the NPCs who know each fact from the start, and would pass it on."""
    found = defaultdict(list)
    for npc in project.npcs.values():
        for fact in would_share(npc):
            found[fact].append(npc)
    return dict(found)


def providers(project: Project) -> list[LineOrEvent]:
    """Return the lines and events that can open another: they grant something, or a gate asks if they have played."""
    named = project.named_as_played
    items: list[LineOrEvent] = [*project.lines, *project.events.values()] if named else []  # an id may be used twice
    return [*project.givers, *(item for item in items if item.id in named and not item.grants)]


def sources_of(project: Project, part: Gate) -> Sequence[LineOrEvent]:
    """Return the lines and events that may make a simple gate hold, where game code cannot."""
    if isinstance(part, PlayedGate):
        return project.items_named(part.item)
    return project.granted_by.get(part.fact, ()) if isinstance(part, FactGate) else ()


def sources_behind(project: Project, item: LineOrEvent) -> list[LineOrEvent]:
    """Return everything that helps one of the item's gates to hold, or a gate of one of those sources, and so on."""
    seen, followed = {item.origin}, set()
    waiting = [item]
    for each in waiting:
        for part in (part for gate in each.gates for part, helps in gate.parts if helps and part not in followed):
            followed.add(part)
            new = [source for source in sources_of(project, part) if source.origin not in seen]
            seen.update(source.origin for source in new)
            waiting += new
    return [each for each in waiting if each.grants or each.id in project.named_as_played]


def is_for(item: LineOrEvent, character: str, project: Project) -> bool:
    """Return whether it is meant for the character. A misspelt one is reported elsewhere, and shuts nobody out."""
    if isinstance(item, Line):
        return item.when.is_heard_by(character) or item.when.character not in project.characters
    return item.is_met_by(character) or not set(item.characters) <= project.characters.keys()


class Reach:
    """For one character under one profile."""

    def __init__(
        self,
        project: Project,
        speakers: SpeakerIndex,
        content_only: frozenset[str],
        character: str,
        profile: Profile,
        barred: Collection[str],
        start: Mapping[str, Level] | None = None,
        givers: Sequence[LineOrEvent] | None = None,
        played_before: Collection[str] = (),
    ) -> None:
        """`givers` limits it to the sources that some question turns on."""
        self.project, self.speakers, self.content_only = project, speakers, content_only
        self.character, self.profile = character, profile
        self._givers = project.cached(providers) if givers is None else givers
        self._barred = barred
        self.start = project.characters[character].knows if start is None else start
        self.levels: dict[str, Level] = dict(self.start)
        # The earliest way to each fact at each level, which makes for the shortest chain.
        self.supporter: dict[tuple[str, int], LineOrEvent | Npc] = {}
        self.played: list[LineOrEvent] = []  # the givers that can play, in an order in which they can
        self._waiting: dict[tuple[str, int], list[int]] = defaultdict(list)  # givers, by their index
        self._unmet: dict[int, int] = {}  # how many needs each of those still waits for
        self.played_before = played_before
        self.first_played: dict[str, LineOrEvent] = {}  # those that a gate asks about, by id
        self._shut: dict[tuple[str, int] | str, list[LineOrEvent]] = defaultdict(list)  # by a fact or id that may help
        self._opened: set[Origin] = set()  # of those
        self._ready: deque[LineOrEvent] = deque()
        self._told: set[tuple[str, str]] = set()  # NPC, and a fact that a line of theirs grants
        self._proved: set[str] = set()
        self._run()

    def under(self, profile: Profile, barred: Collection[str]) -> "Reach":
        """Return the same knowledge under another profile, which must differ in no line that grants."""
        other = copy(self)
        other.profile, other._barred = profile, barred
        return other

    def from_state(self, state: State, givers: Sequence[LineOrEvent] | None = None) -> "Reach":
        """Return what can still be learned and played, in a playthrough that has come to this state."""
        return ContinuedReach(self, state, givers)

    def can_learn(self, fact: str, level: Level = Level.SUSPECTS) -> bool:
        return fact not in self.content_only or self.levels.get(fact, 0) >= level

    def missing(self, item: LineOrEvent | Ground) -> FactGate | None:
        """Return the first fact that the item needs and cannot get."""
        for need in item.needs:
            if need.fact in self.content_only and self.levels.get(need.fact, 0) < need.level:
                return need
        return None

    def lasting_level(self, fact: str) -> Level:
        """Return the level below which the fact never fades."""
        floor = self.project.characters[self.character].knows.get(fact, Level.SUSPECTS)
        return min(floor, self.start.get(fact, Level.NONE))

    def truth(self, part: Gate) -> bool | None:
        """Return True if a simple gate always holds, False if it never can, and otherwise None."""
        if isinstance(part, FactGate):
            if self.lasting_level(part.fact) >= part.level:
                return True
            return None if self.can_learn(part.fact, part.level) else False
        if isinstance(part, PlayedGate):
            if part.item in self.played_before:
                return True
            # An id that names nothing is one finding elsewhere.
            return None if part.item in self.first_played or not self.project.items_named(part.item) else False
        return None

    def can_hold(self, gate: Gate) -> bool:
        return gate.decide(self.truth) is not False

    def blocked(self, item: LineOrEvent) -> Gate | None:
        """Return the first of the item's gates that can never hold."""
        return next((gate for gate in item.gates if not self.can_hold(gate)), None)

    def _is_shut(self, item: LineOrEvent) -> bool:
        return item.gates != item.needs and self.blocked(item) is not None

    def admits(self, item: LineOrEvent) -> bool:
        """Return whether it could play for this character, knowledge aside."""
        if not is_for(item, self.character, self.project):
            return False
        if isinstance(item, Event):
            return not gates_conflict(item.gates)
        return not (
            self.speakers.conflict(item) or skipped_as_greeting(item.when, self.profile) or item.id in self._barred
        )

    def can_play(self, item: LineOrEvent) -> bool:
        return self.admits(item) and not self.missing(item) and not self._is_shut(item) and self.can_answer(item)

    def can_answer(self, item: LineOrEvent) -> bool:
        """Return False for a reply to being confronted if none of its speakers can be."""
        if isinstance(item, Event) or not item.when.outcome:
            return True
        npcs = [self.project.npcs[npc] for npc in self.speakers.of(item).relationships]
        return not npcs or any(not npc.declared or self.grounds(npc) for npc in npcs)

    def grounds(self, npc: Npc) -> list[Ground]:
        """Return the grounds on which the NPC can come to be confronted."""
        return [
            ground
            for ground in possible_grounds(self.project, npc)
            if not self.missing(ground) and (not ground.takes_a_lie or any(self.exposures(npc)))
        ]

    def says(self, npc: Npc, fact: str) -> bool:
        """Return whether a line of the NPC's can grant this fact, which another contradicts."""
        return (npc.id, fact) in self._told

    def own_lies(self, npc: Npc) -> list[str]:
        """Return the facts that the NPC can be caught out on, other than by repeating what someone told them."""
        told = (fact for fact, _ in self.exposures(npc))
        return list(dict.fromkeys(fact for fact in told if self.says(npc, fact) or fact in would_share(npc)))

    def exposures(self, npc: Npc) -> Iterator[tuple[str, str]]:
        """Yield each fact that the NPC can tell, with one that can prove it false.

        Anyone can be told what the character or another NPC knows, and be blamed for repeating it.
        """
        for told, others in self.project.contradictions.items():
            if self.says(npc, told) or (would_pass_on(npc, told) and self.can_learn(told)):
                yield from (
                    (told, other) for other in others if other in self._proved or other not in self.content_only
                )

    def _run(self) -> None:
        for fact, npcs in self.project.cached(tellers_by_fact).items():
            for npc in npcs:
                self._raise(fact, min(npc.knows[fact], HEARSAY), npc)
        for index, item in enumerate(self._givers):
            if self.admits(item):
                unmet = {(need.fact, need.level) for need in item.needs if not self.can_learn(need.fact, need.level)}
                self._unmet[index] = len(unmet)
                for key in unmet:
                    self._waiting[key].append(index)
                if not unmet:
                    self._ready.append(item)
        replies: list[LineOrEvent] = []
        while self._ready:
            item = self._ready.popleft()
            if self._is_shut(item):
                self._put_off(item)
            elif self.can_answer(item):
                self._play(item)
            else:
                replies.append(item)
            if not self._ready:
                self._ready.extend(each for each in replies if self.can_answer(each))
                replies = [each for each in replies if not self.can_answer(each)]

    def _put_off(self, item: LineOrEvent) -> None:
        for part in (part for gate in item.gates for part, helps in gate.parts if helps and not self.can_hold(part)):
            if isinstance(part, FactGate | PlayedGate):
                self._shut[(part.fact, part.level) if isinstance(part, FactGate) else part.item].append(item)

    def _look_again(self, key: tuple[str, int] | str) -> None:
        for item in self._shut.pop(key, ()):
            if item.origin not in self._opened and not self._is_shut(item):
                self._opened.add(item.origin)
                self._ready.append(item)

    def _play(self, item: LineOrEvent) -> None:
        self.played.append(item)
        if item.id in self.project.named_as_played:
            self.first_played.setdefault(item.id, item)
            self._look_again(item.id)
        for fact, level in item.grants:
            if fact in self.project.contradictions:
                if isinstance(item, Line) and not item.when.by_player:
                    self._told.update((npc, fact) for npc in self.speakers.of(item).relationships)
                elif isinstance(item, Event) and item.source in PROOF:
                    self._proved.add(fact)
            self._raise(fact, level, item)

    def _raise(self, fact: str, level: Level, by: LineOrEvent | Npc) -> None:
        before = self.levels.get(fact, 0)
        if level <= before:
            return
        self.levels[fact] = level
        for step in range(before + 1, level + 1):
            self.supporter[fact, step] = by
            for index in self._waiting.pop((fact, step), ()):
                self._unmet[index] -= 1
                if not self._unmet[index]:
                    self._ready.append(self._givers[index])
            if self._shut:
                self._look_again((fact, step))

    @cached_property
    def bits(self) -> dict[str, int]:
        return {fact: index for index, fact in enumerate(self.project.granted_by)}

    def on_the_way(self, item: LineOrEvent) -> int:
        """Return the facts that every route to the item's needs passes through, as a mask of `bits`.

        Knowledge fades no further than `suspects`, so these are still suspected whenever the item can play.
        """
        return self._passing(item, self._landmarks)

    @staticmethod
    def _passing(item: LineOrEvent, marks: dict[tuple[str, int], int]) -> int:
        mask = 0
        for key in _required(item):
            mask |= marks.get(key, 0)
        return mask

    @cached_property
    def _landmarks(self) -> dict[tuple[str, int], int]:
        marks: dict[tuple[str, int], int] = {}
        for known in (self.start, *(would_share(npc) for npc in self.project.npcs.values())):
            marks.update(((fact, step), 0) for fact, level in known.items() for step in range(1, level + 1))
        marks.update(((name, 0), 0) for name in self.played_before)
        users = defaultdict(list)
        for index, item in enumerate(self.played):
            for key in _required(item):
                users[key].append(index)
        queue, queued = deque(range(len(self.played))), set(range(len(self.played)))
        while queue:
            queued.remove(queue[0])
            item = self.played[queue.popleft()]
            mask = self._passing(item, marks)
            for fact in (*(grant.fact for grant in item.grants), *(need.fact for need in item.needs)):
                mask |= 1 << self.bits[fact] if fact in self.bits else 0
            given = [(fact, step) for fact, level in item.grants for step in range(1, level + 1)]
            for key in (*(each for each in given if each[0] in self.content_only), (item.id, 0)):
                old = marks.get(key)
                marks[key] = new = mask if old is None else old & mask
                if new != old:
                    stale = [index for index in users.get(key, ()) if index not in queued]
                    queued.update(stale)
                    queue.extend(dict.fromkeys(stale))
        return marks


def _required(item: LineOrEvent) -> list[tuple[str, int]]:
    """Return each fact that the item needs, with its level, and each id that must have played, with 0."""
    keys: list[tuple[str, int]] = [(need.fact, need.level) for need in item.needs]
    if item.gates != item.needs:
        keys += [(gate.item, 0) for gate in item.gates if isinstance(gate, PlayedGate)]
    return keys


class ContinuedReach(Reach):
    """From a state part-way through a playthrough."""

    def __init__(self, base: Reach, state: State, givers: Sequence[LineOrEvent] | None) -> None:
        self._state = state
        known = {fact: state.level_of(entry) for fact, entry in sorted(state.mind().facts.items())}
        barred = {*base._barred, *state.spent}
        arguments = base.project, base.speakers, base.content_only, base.character, base.profile
        super().__init__(*arguments, barred, known, givers, frozenset(state.played))

    def _run(self) -> None:
        state = self._state
        for npc in self.project.npcs.values():  # what they have been told, they can tell back
            for fact, entry in sorted(state.mind(npc.id).facts.items()):
                if would_pass_on(npc, fact) and any(source.teller for source in entry.sources):
                    self._raise(fact, min(state.level_of(entry), HEARSAY), npc)
        for fact in self.project.contradictions:
            known = state.mind().facts.get(fact)
            for source in known.sources if known else ():
                if source.teller:
                    self._told.add((source.teller, fact))
                elif source.kind in PROOF:
                    self._proved.add(fact)
        super()._run()

    def can_answer(self, item: LineOrEvent) -> bool:
        return super().can_answer(item) or (
            isinstance(item, Line)
            and any(self._state.standing(npc).lies for npc in self.speakers.of(item).relationships)
        )

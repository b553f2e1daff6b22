"""The most that each character could come to know, if knowledge only ever grew.

This errs towards "can", so whatever it rules out is truly out of reach.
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
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.project import Project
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


def sources_behind(project: Project, item: LineOrEvent) -> list[LineOrEvent]:
    """Return everything that grants a fact which the item needs, or which one of those sources does, and so on."""
    items, followed = {item.origin: item}, set()
    waiting = [item]
    for each in waiting:
        for fact in (need.fact for need in each.needs if need.fact not in followed):
            followed.add(fact)
            new = [source for source in project.granted_by.get(fact, ()) if source.origin not in items]
            items.update((source.origin, source) for source in new)
            waiting += new
    return [each for each in waiting if each.grants]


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
    ) -> None:
        """`givers` limits it to the sources that some question turns on."""
        self.project, self.speakers, self.content_only = project, speakers, content_only
        self.character, self.profile = character, profile
        self._givers = project.givers if givers is None else givers
        self._barred = barred
        self.start = project.characters[character].knows if start is None else start
        self.levels: dict[str, Level] = dict(self.start)
        # The earliest way to each fact at each level, which makes for the shortest chain.
        self.supporter: dict[tuple[str, int], LineOrEvent | Npc] = {}
        self.played: list[LineOrEvent] = []  # the givers that can play, in an order in which they can
        self._waiting: dict[tuple[str, int], list[int]] = defaultdict(list)  # givers, by their index
        self._unmet: dict[int, int] = {}  # how many needs each of those still waits for
        self._ready: deque[LineOrEvent] = deque()
        self._told: set[tuple[str, str]] = set()  # NPC, and a fact that a line of theirs grants
        self._proved: set[str] = set()
        self._run()

    def under(self, profile: Profile, barred: Collection[str]) -> "Reach":
        """Return the same knowledge under another profile, which must differ in no line that grants."""
        other = copy(self)
        other.profile, other._barred = profile, barred
        return other

    def can_learn(self, fact: str, level: Level = Level.SUSPECTS) -> bool:
        return fact not in self.content_only or self.levels.get(fact, 0) >= level

    def missing(self, item: LineOrEvent | Ground) -> FactGate | None:
        """Return the first fact that the item needs and cannot get."""
        for need in item.needs:
            if need.fact in self.content_only and self.levels.get(need.fact, 0) < need.level:
                return need
        return None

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
        return self.admits(item) and not self.missing(item) and self.can_answer(item)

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
            if self.can_answer(item):
                self._play(item)
            else:
                replies.append(item)
            if not self._ready:
                self._ready.extend(each for each in replies if self.can_answer(each))
                replies = [each for each in replies if not self.can_answer(each)]

    def _play(self, item: LineOrEvent) -> None:
        self.played.append(item)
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
        for need in item.needs:
            mask |= marks.get((need.fact, need.level), 0)
        return mask

    @cached_property
    def _landmarks(self) -> dict[tuple[str, int], int]:
        marks: dict[tuple[str, int], int] = {}
        for known in (self.start, *(would_share(npc) for npc in self.project.npcs.values())):
            marks.update(((fact, step), 0) for fact, level in known.items() for step in range(1, level + 1))
        users = defaultdict(list)
        for index, item in enumerate(self.played):
            for need in item.needs:
                users[need.fact, need.level].append(index)
        queue, queued = deque(range(len(self.played))), set(range(len(self.played)))
        while queue:
            queued.remove(queue[0])
            item = self.played[queue.popleft()]
            mask = self._passing(item, marks)
            for fact in (*(grant.fact for grant in item.grants), *(need.fact for need in item.needs)):
                mask |= 1 << self.bits[fact] if fact in self.bits else 0
            for fact, level in item.grants:
                for step in range(1, level + 1) if fact in self.content_only else ():
                    old = marks.get((fact, step))
                    marks[fact, step] = new = mask if old is None else old & mask
                    if new != old:
                        stale = [index for index in users.get((fact, Level(step)), ()) if index not in queued]
                        queued.update(stale)
                        queue.extend(dict.fromkeys(stale))
        return marks

"""How a fact spreads, over many seeded runs of the engine's `converse`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random
from statistics import median_low
from typing import NamedTuple

from settled_reach_cli.engine.actions import Converse, Kind, Wait
from settled_reach_cli.engine.gossip import HEARSAY, trace, would_pass_on
from settled_reach_cli.engine.selection import roll
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import step, with_fact
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import SrError


class Hearer(NamedTuple):
    npc: Npc
    knew: bool
    away: bool  # at the start
    secret: bool  # the fact is one of their own
    chance: float
    median_minute: int | None  # over the runs in which they heard
    chain: tuple[str, ...]  # the commonest way that it reached them, ending with them
    chain_chance: float  # of all the runs


class Boiling(NamedTuple):
    id: str  # of a triangle
    chance: float
    median_minute: int | None


class Spread(NamedTuple):
    state: State  # at the start
    fact: str
    source: Npc | None
    minutes: int
    runs: int
    hearers: list[Hearer]
    triangles: list[Boiling]


def _taking_part(state: State, source: Npc | None) -> list[Npc]:
    """Return the NPCs who gossip. With no registry, a role stands for its NPCs only where none has a name."""
    npcs = state.project.npcs.values()
    named = {npc.role for npc in npcs if npc.id != npc.role}
    people = (npc for npc in npcs if npc.origin or npc.id != npc.role or npc.role not in named or npc == source)
    return sorted(people, key=lambda npc: npc.id)


def _can_meet(one: Npc, other: Npc) -> bool:
    return one is not other and (not one.locations or any(map(other.goes_to, one.locations)))


def _pairs(can_meet: Sequence[set[int]], away: set[int], random: Callable[[], float]) -> Iterator[tuple[int, int]]:
    """Yield who talks with whom. In a random order, each takes the next who is free and shares a place with them."""
    free = sorted((each for each in range(len(can_meet)) if each not in away), key=lambda _: random())
    while len(free) > 1:
        one = free.pop()
        for other in free:
            if other in can_meet[one]:
                free.remove(other)
                yield one, other
                break


class _Gossipers:
    """What all the runs share. NPCs go by their place in `people`."""

    def __init__(self, state: State, fact: str, people: list[Npc]) -> None:
        self.people = people
        self.can_meet = [{n for n, other in enumerate(people) if _can_meet(npc, other)} for npc in people]
        # A triangle's facts matter too, since the pressure that they raise makes NPCs likelier to talk.
        triangles = state.project.triangles.values()
        facts = dict.fromkeys([fact, *(each for triangle in triangles for each in triangle.facts)])
        knowing = {each: {n for n, npc in enumerate(people) if state.npc_level(npc.id, each)} for each in facts}
        self.keepers = {each: {n for n, npc in enumerate(people) if not would_pass_on(npc, each)} for each in facts}
        self.knowing = {each: who for each, who in knowing.items() if who - self.keepers[each]}
        self.number = {npc.id: n for n, npc in enumerate(people)}
        self.may_leave = [npc for npc in people if npc.gates]

    def run(self, state: State, minutes: int) -> Iterator[tuple[int, State, str, str]]:
        """Yield each first hearing: the minute, the state then, who heard, and which fact.

        Where time alone may change something, each minute's state is yielded too, with nobody and no fact.

        A conversation in which neither could tell the other anything new changes no result, so it is skipped.
        """
        random = Random(state.seed).random
        knowing = {fact: set(who) for fact, who in self.knowing.items()}
        news, clock = self._news(knowing), 0
        has_events = bool(state.project.automatic_events)
        for minute in range(1, minutes + 1):
            if not (news or (has_events and state.project.triangles)):
                return
            if minute > 1 and (has_events or self.may_leave):
                state, clock = step(state, Wait(1))[0], minute - 1
                yield minute, state, "", ""
            away = {self.number[npc.id] for npc in self.may_leave if not state.is_present(npc)}
            for one, other in _pairs(self.can_meet, away, random):
                facts = tuple(
                    fact
                    for fact, tellers in news.items()
                    if (one in tellers and other not in knowing[fact])
                    or (other in tellers and one not in knowing[fact])
                )
                # An earlier conversation of this minute may have sent one of them away.
                if not (facts and state.is_present(self.people[one]) and state.is_present(self.people[other])):
                    continue
                if clock < minute - 1:
                    state, clock = step(state, Wait(minute - 1 - clock))[0], minute - 1
                state, happened = step(state, Converse(self.people[one], self.people[other], only=facts))
                for each in happened:
                    if each.kind == Kind.LEARNED and each.who in self.number and each.subject in knowing:
                        knowing[each.subject].add(self.number[each.who])
                        news = self._news(knowing)
                        yield minute, state, each.who, each.subject

    def _news(self, knowing: dict[str, set[int]]) -> dict[str, set[int]]:
        """Return the facts that can still reach somebody, each with those who might pass it on."""
        tellers = {fact: who - self.keepers[fact] for fact, who in knowing.items()}
        return {fact: who for fact, who in tellers.items() if any(not self.can_meet[n] <= knowing[fact] for n in who)}


def spread(
    state: State, fact: str, source: Npc | None, minutes: int, runs: int, progress: Callable[[int], None] | None = None
) -> Spread:
    """Return who hears the fact, as NPCs who share a place pair off each minute. `source` is given it first."""
    if source and not state.npc_level(source.id, fact):
        state = with_fact(state, source.id, fact, HEARSAY)
    people = _taking_part(state, source)
    if not any(state.npc_level(npc.id, fact) for npc in people):
        raise SrError(f"No NPC knows {fact}, so nobody can pass it on.", "Say who starts it, with --from NPC.")
    gossipers, triangles = _Gossipers(state, fact, people), list(state.project.triangles.values())
    heard: dict[str, list[int]] = {npc.id: [] for npc in people}
    chains: dict[str, Counter[tuple[str, ...]]] = {npc.id: Counter() for npc in people}
    boiled = {each.id: [0] * runs if state.pressure(each.id) >= each.threshold else [] for each in triangles}
    for run in range(runs):
        if progress and run % 100 == 0:
            progress(run)
        calm = [each for each in triangles if state.pressure(each.id) < each.threshold]
        seeded = state._replace(seed=int(roll(state.seed, "gossip", run, "") * 2**52))
        for minute, now, who, learned in gossipers.run(seeded, minutes):
            if learned == fact:
                heard[who].append(minute)
                chains[who][tuple(trace(now, who, fact))] += 1
            for triangle in [each for each in calm if now.pressure(each.id) >= each.threshold]:
                calm.remove(triangle)
                boiled[triangle.id].append(minute)
    hearers = [_hearer(state, npc, fact, heard[npc.id], chains[npc.id], runs) for npc in people]
    hearers.sort(key=lambda each: (not each.knew, -each.chance, each.median_minute or 0))
    boiling = [Boiling(each.id, len(boiled[each.id]) / runs, _median(boiled[each.id])) for each in triangles]
    return Spread(state, fact, source, minutes, runs, hearers, boiling)


def _median(minutes: list[int]) -> int | None:
    return median_low(minutes) if minutes else None


def _hearer(state: State, npc: Npc, fact: str, heard: list[int], chains: Counter[tuple[str, ...]], runs: int) -> Hearer:
    is_away, is_secret = not state.is_present(npc), fact in npc.secrets
    if state.npc_level(npc.id, fact):
        return Hearer(npc, True, is_away, is_secret, 1.0, 0, (npc.id,), 1.0)
    chain, count = chains.most_common(1)[0] if chains else ((), 0)
    return Hearer(npc, False, is_away, is_secret, len(heard) / runs, _median(heard), chain, count / runs)

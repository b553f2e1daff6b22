"""What would play in one state, and why the rest would not."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import Cue, Moment
from settled_reach_cli.engine.selection import (
    Odds,
    dialogue_odds,
    monologue_odds,
    options,
    topics_on_offer,
    why_not_said,
    why_not_thought,
)
from settled_reach_cli.engine.set_world import with_fact
from settled_reach_cli.engine.state import REPEATED_VISIT, State
from settled_reach_cli.engine.step import step
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.features import FEATURES, Feature
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import ANY_ROLE, GREETING, NOWHERE, PLAYER, Level, Phase, Relationship


@dataclass(frozen=True)
class Question:
    """What is left out keeps its value from the starting state. NPCs are named by their full id."""

    npc: Npc | None = None
    trigger: str | None = None
    count: int | None = None
    relationships: Mapping[str, Relationship] = field(default_factory=dict)
    confidence: Level | None = None
    knows: Mapping[str, Level] = field(default_factory=dict)
    played: tuple[str, ...] = ()  # lines and events
    attributes: tuple[tuple[str, str, str], ...] = ()  # NPC, key, value
    phase: Phase | None = None
    mood: str | None = None
    location: str | None = None
    topics: tuple[str, ...] = ()
    situations: tuple[str, ...] = ()
    follow_up: bool = False
    confront: bool = False
    resumed: bool = False  # the state is where a playthrough ended, so nothing in it is a guess


class Simulation(NamedTuple):
    question: Question
    state: State
    moment: Moment | None  # None for a thought
    odds: Odds
    rejected: list[tuple[Line, list[str]]]
    options: list[Line]
    topics: list[str]
    intended: Odds | None  # where greetings are dormant
    other_relationships: dict[Relationship, Odds]
    other_locations: list[str]
    features: list[Feature]  # those on which the answer rests
    assumptions: list[str]

    @property
    def selected(self) -> Line | None:
        return self.odds.draw(self.state)

    def tally(self, samples: int) -> Counter[str]:
        draws = (self.odds.draw(self.state, ahead) for ahead in range(samples))
        return Counter(line.id for line in draws if line)


def stand_in(project: Project, role: str) -> Npc:
    """Return an NPC who has this role and is nobody in particular."""
    roles = {*project.roles, *(name for kind, name in project.pools if kind == "role")} - {""}
    pick("role", role, dict.fromkeys(sorted(roles | {ANY_ROLE})))
    if role in project.npcs and not project.npcs[role].origin:
        return project.npcs[role]
    places = Counter(line.when.location for line in project.pools.get(("role", role), ()) if line.when.location)
    homes = [place for npc in project.roles.get(role, ()) for place in npc.locations]
    return Npc(
        f"role:{role}",
        f"any {role}",
        role,
        locations=tuple(dict.fromkeys([*(place for place, _ in places.most_common()), *homes])),
    )


def _relationship(state: State, asked: Question, npc: Npc) -> Relationship:
    start = state.relationship(npc.id)
    if npc.id in asked.relationships or (asked.resumed and asked.count is None):
        return asked.relationships.get(npc.id, start)
    if asked.count == 0:
        return Relationship.UNKNOWN
    count = state.standing(npc.id).interactions if asked.count is None else asked.count
    return Relationship.KNOWN if count >= REPEATED_VISIT and start == Relationship.UNKNOWN else start


def _trigger_places(state: State, trigger: str) -> list[str]:
    lines = state.project.thoughts_on(trigger)
    places = Counter(line.when.location for line in lines if line.when.character == state.character)
    return [place for place, _ in places.most_common() if place]


def _arranged(state: State, asked: Question) -> State:
    npc, location = asked.npc, asked.location
    relationships = dict(asked.relationships)
    confidence = {}
    if npc:
        relationships[npc.id] = _relationship(state, asked, npc)
    for name, relationship in relationships.items():
        if relationship != Relationship.UNKNOWN and (not asked.resumed or relationship != state.relationship(name)):
            confidence[name] = max(Level.KNOWS_OF, state.entity_level(name))
        elif not asked.resumed:
            count = (
                asked.count if npc and name == npc.id and asked.count is not None else state.standing(name).interactions
            )
            confidence[name] = Level.SUSPECTS if count else Level.NONE
    if npc and asked.confidence is not None:
        confidence[npc.id] = asked.confidence
    if location is None and asked.trigger and not asked.resumed:
        location = next(iter(_trigger_places(state, asked.trigger)), NOWHERE)
    elif location is None and npc and not asked.trigger:
        location = encounters.approached(state, npc).location
    attributes: dict[str, dict[str, frozenset[str]]] = {}
    for name, key, value in asked.attributes:
        held = attributes.setdefault(name, {})
        held[key] = held.get(key, state.attribute(name, key)) | {value}
    for fact, level in asked.knows.items():
        state = with_fact(state, PLAYER, fact, level)
    changes = Set(
        phase=asked.phase,
        location=location,
        situations=state.situations.union(asked.situations),
        relationships=relationships,
        moods={npc.id: asked.mood} if npc and asked.mood else {},
        confidence=confidence,
        attributes=attributes,
        counts={npc.id: asked.count} if npc and asked.count is not None else {},
        played=dict.fromkeys(asked.played, True),
    )
    return step(state, changes)[0]


def _moment(state: State, asked: Question, npc: Npc) -> Moment:
    if asked.confront:
        return encounters.confronted_moment(state, npc, asked.topics)
    return (encounters.follow_up_moment if asked.follow_up else encounters.opening_moment)(state, npc, asked.topics)


def _odds(state: State, asked: Question) -> Odds:
    if asked.npc and not asked.trigger:
        return dialogue_odds(_moment(state, asked, asked.npc))
    return monologue_odds(state, _cue(asked))


def _cue(asked: Question) -> Cue:
    return Cue(asked.trigger or "", (asked.npc.id,) if asked.npc else ())


def simulate(start: State, asked: Question) -> Simulation:
    project, npc = start.project, asked.npc
    state = _arranged(start, asked)
    odds = _odds(state, asked)
    playing = {line.origin for line in odds.lines}
    now = _moment(state, asked, npc) if npc and not asked.trigger else None
    pool = project.dialogue_of(now.npc) if now else project.thoughts_on(asked.trigger or "")
    rejected = [(line, _stops(line, state, asked, now)) for line in pool if line.origin not in playing]
    dormant = (
        now
        and not (state.profile.greeting or asked.follow_up or asked.confront)
        and any(GREETING in line.when.situations for line in pool)
    )
    others = {}
    if now and now.npc.id not in asked.relationships and not asked.resumed:
        for relationship in (each for each in Relationship if each != now.relationship):
            changed = replace(asked, relationships={**asked.relationships, now.npc.id: relationship})
            others[relationship] = _odds(_arranged(start, changed), asked)
    near = [line for line, reasons in rejected if len(reasons) == 1 and not line.when.by_player]
    return Simulation(
        question=asked,
        state=state,
        moment=now,
        odds=odds,
        rejected=rejected,
        options=options(now) if now else [],
        topics=topics_on_offer(encounters.follow_up_moment(state, now.npc)) if now else [],
        intended=_odds(state._replace(profile=state.profile.with_greetings), asked) if dormant else None,
        other_relationships=others,
        other_locations=[place for place in _trigger_places(state, asked.trigger or "") if place != state.location],
        features=_features(
            state,
            odds.lines,
            [*(line for line, _ in rejected), *_colleagues_lines(now)],
            lambda line: _stops(line, state, asked, now),
        ),
        assumptions=list(_assumptions(odds, near, now)),
    )


def _stops(line: Line, state: State, asked: Question, now: Moment | None) -> list[str]:
    return why_not_said(line, now) if now else why_not_thought(line, state, _cue(asked))


def _colleagues_lines(now: Moment | None) -> list[Line]:
    """Return the lines that only their `npc` keeps from this NPC."""
    if now is None:
        return []
    project = now.state.project
    colleagues = (each for each in project.roles.get(now.npc.role, ()) if each.id != now.npc.id)
    return [line for each in colleagues for line in project.pools.get(("npc", each.id), ())]


def _features(
    state: State, playing: list[Line], stopped: list[Line], stops: Callable[[Line], list[str]]
) -> list[Feature]:
    """Return the features that a playing line uses, or that alone stop a line which would play otherwise."""
    project = state.project
    return [
        feature
        for feature in FEATURES.values()
        if (feature.users(project, playing) and feature.name != "once")  # which changes nothing until it has played
        or any(not stops(feature.strip(project, line)) for line in feature.users(project, stopped))
    ]


def _assumptions(odds: Odds, near: list[Line], now: Moment | None) -> Iterator[str]:
    if now is None:
        if len(odds.weighted) > 1:
            yield "thoughts that tie are equally likely"
        return
    if len({weight for _, weight in odds.weighted}) > 1:
        yield f"every line starts at weight {now.state.project.config.assumed.base_weight}"
    if any(line.when.trust == "real" for line in odds.lines) or (
        "real" not in now.trust and any(line.when.trust == "real" for line in near)
    ):
        yield "real trust takes the peer tier and knowing the NPC at knows_of"

"""A simulation answers what it is asked, but a state that play cannot reach is worth a warning."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import OUTCOMES, Cue, Moment, moment, why_away
from settled_reach_cli.engine.encounters import grounds, no_grounds
from settled_reach_cli.engine.selection import (
    Odds,
    dialogue_odds,
    monologue_odds,
    options,
    topics_on_offer,
    why_not_offered,
    why_not_said,
    why_not_thought,
)
from settled_reach_cli.engine.state import INFERENCE, REPEATED_VISIT, TICKS_A_MINUTE, Encounter, Source, State
from settled_reach_cli.engine.step import act, begin, with_fact
from settled_reach_cli.engine.turn import Turn, boiling, play
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.features import FEATURES, Feature
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.variables import Value, as_value
from settled_reach_cli.model.vocabulary import ANY_ROLE, GREETING, LEVELS, NOWHERE, PLAYER, Level, Phase, Relationship
from settled_reach_cli.model.wording import did_you_mean, listing, shown


@dataclass(frozen=True)
class Question:
    """What is left out keeps its value from the starting state. NPCs are named by their full id."""

    npc: Npc | None = None
    trigger: str | None = None
    option: Line | None = None  # the player says it, and the odds are those of the replies
    count: int | None = None
    relationships: Mapping[str, Relationship] = field(default_factory=dict)
    confidence: Level | None = None
    knows: Mapping[str, Level] = field(default_factory=dict)
    played: Mapping[str, int] = field(default_factory=dict)  # lines and events, with how many minutes ago
    variables: Mapping[str, Value] = field(default_factory=dict)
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
    state: State  # before the option, if one is chosen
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
    automatic: list[str]  # the events that the question set off
    not_offered: list[str]  # why the chosen option is not on offer

    @property
    def away(self) -> str | None:
        """Return why the NPC who is spoken to is away, in words that follow "being there"."""
        return (why_away(self.state, self.moment.npc) or None) if self.moment else None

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


def _arranged(start: State, asked: Question) -> State:
    """Return the state asked for, after the automatic events that it sets off. They undo nothing that was asked."""
    state = _as_asked(start, asked)
    if not start.project.automatic_events or begin(start).happened:  # in the middle of a step, they are still to come
        return state
    # An event that waits at the new place happens only after the step that goes there.
    turn = begin(state._replace(location=start.location))
    if not turn.happened:
        return state
    return _as_asked(turn.state, replace(asked, resumed=True, location=state.location or NOWHERE))


def _as_asked(state: State, asked: Question) -> State:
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
        variables=asked.variables,
    )
    state = act(state, changes).state
    ticks = {item: state.tick - minutes * TICKS_A_MINUTE for item, minutes in asked.played.items()}
    return state._replace(played=state.played.update(ticks))


def _encounter(state: State, asked: Question, npc: Npc) -> Encounter:
    """Return the encounter that is open with the NPC, or else one in which the option could be chosen."""
    if state.encounter and state.encounter.npc == npc.id and not asked.confront:
        return state.encounter
    last = next(iter(asked.option.when.replies_to), None) if asked.option else None
    if asked.confront:
        return Encounter(npc.id, False, True, OUTCOMES[npc.tolerance], last)
    return Encounter(npc.id, not asked.follow_up, not asked.follow_up and bool(boiling(state, npc.id)), None, last)


def _within(encounter: Encounter, state: State, npc: Npc) -> Moment:
    _, opening, confronting, outcome, last = encounter
    return moment(state, npc, opening=opening, confronting=confronting, outcome=outcome, last=last)


def _after(line: Line, state: State, source: Source) -> State:
    turn = Turn(state)
    play(turn, line, source)
    return turn.state


def _options(state: State, asked: Question, now: Moment, drawn: Line | None) -> list[Line]:
    """Return what the player could say, with those that follow up the drawn line first."""
    npc = now.npc
    source = Source("told", npc.id) if npc.id in state.project.npcs else INFERENCE
    encounter = _encounter(state, asked, npc)._replace(last=drawn.id if drawn else None)
    if asked.option:
        encounter = encounter._replace(opening=False)
    elif not (drawn and drawn.id in state.project.replies):
        return options(now)
    offered = options(_within(encounter, _after(drawn, now.state, source) if drawn else now.state, npc))
    return sorted(offered, key=lambda line: not line.when.replies_to)


def _moment(state: State, asked: Question, npc: Npc) -> Moment:
    if asked.option:
        encounter = _encounter(state, asked, npc)._replace(opening=False, last=asked.option.id)
        if not state.is_present(npc):
            return _within(encounter, state, npc)
        return _within(encounter, _after(asked.option, state, INFERENCE), npc)._replace(is_reply=True)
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
    option = asked.option
    if now is None:
        pool = project.thoughts_on(asked.trigger or "")
    elif option:
        pool = project.replies_of(now.npc, option.id)
    else:
        pool = [line for line in project.dialogue_of(now.npc) if not line.when.is_reply]
    rejected = [(line, _stops(line, state, asked, now)) for line in pool if line.origin not in playing]
    dormant = (
        now
        and not (state.profile.greeting or asked.follow_up or asked.confront or option)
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
        options=_options(state, asked, now, odds.draw(state)) if now else [],
        topics=topics_on_offer(encounters.follow_up_moment(now.state, now.npc)) if now else [],
        intended=_odds(state._replace(profile=state.profile.with_greetings), asked) if dormant else None,
        other_relationships=others,
        other_locations=[place for place in _trigger_places(state, asked.trigger or "") if place != state.location],
        features=_features(
            state,
            odds.lines,
            [*(line for line, _ in rejected), *_kept_out(now)],
            lambda line: _stops(line, state, asked, now),
        ),
        assumptions=list(_assumptions(odds, near, now)),
        automatic=[
            each.id
            for each in project.automatic_events
            if state.has_played(each.id) and not start.has_played(each.id) and each.id not in asked.played
        ],
        not_offered=why_not_offered(option, _within(_encounter(state, asked, npc), state, npc))
        if option and npc
        else [],
    )


def _stops(line: Line, state: State, asked: Question, now: Moment | None) -> list[str]:
    return why_not_said(line, now) if now else why_not_thought(line, state, _cue(asked))


def _kept_out(now: Moment | None) -> list[Line]:
    """Return the lines that are not in the NPC's pool only for their `npc`, or their `replies_to`."""
    if now is None:
        return []
    project = now.state.project
    colleagues = (each for each in project.roles.get(now.npc.role, ()) if each.id != now.npc.id)
    replies = [line for line in project.dialogue_of(now.npc) if line.when.is_reply]
    return replies + [line for each in colleagues for line in project.pools.get(("npc", each.id), ())]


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
        if len(odds.weighted) > 1 and not any(line.weight for line in odds.lines):
            yield "thoughts that tie are equally likely"
        return
    if len({weight for _, weight in odds.weighted}) > 1 and not all(line.weight for line in odds.lines):
        which = "a line with no `weight`" if any(line.weight for line in odds.lines) else "every line"
        yield f"{which} starts at weight {now.state.project.config.assumed.base_weight}"
    if any(line.when.trust == "real" for line in odds.lines) or (
        "real" not in now.trust and any(line.when.trust == "real" for line in near)
    ):
        yield "real trust takes the peer tier and knowing the NPC at knows_of"


_RELATIONSHIPS = {str(each): each for each in Relationship}


def named_npcs(relationship: Iterable[str], attribute: Iterable[str]) -> list[str]:
    """Return the NPCs that these flags name."""
    names = [each.rpartition("=")[0] for each in relationship]
    return names + [each.partition("=")[0].rpartition("/")[0] for each in attribute]


def question_from(
    project: Project,
    *,
    npc: str | None = None,
    role: str | None = None,
    trigger: str | None = None,
    choose: str | None = None,
    count: int | None = None,
    relationship: Iterable[str] = (),
    confidence: str | None = None,
    knows: Iterable[str] = (),
    played: Iterable[str] = (),
    variable: Iterable[str] = (),
    attribute: Iterable[str] = (),
    phase: str | None = None,
    mood: str | None = None,
    location: str | None = None,
    topic: Iterable[str] = (),
    situation: Iterable[str] = (),
    follow_up: bool = False,
    confront: bool = False,
) -> Question:
    """Return the question. Each argument is the `sr simulate` flag of that name. An unknown name raises SrError."""
    option, topics = project.line(choose) if choose else None, tuple(topic)
    if option and (trigger or topics):
        raise SrError("A reply to --choose has no --trigger and no --topic.", "Leave one of them out.")
    who = _asked_of(project, option, npc, role) if option else _who(project, npc, role, trigger)
    if trigger and (follow_up or confront):
        raise SrError(
            "--follow-up and --confront are for dialogue, and --trigger is for a thought.", "Leave one of them out."
        )
    if who is None and (count is not None or confidence or mood):
        raise SrError("--count, --confidence and --mood describe an NPC, and none is named.", "Add --npc NAME.")

    def whom(name: str, flag: str) -> str:
        if name:
            return project.npc(name).id
        if who is None:
            raise SrError(
                f"{flag} does not say which NPC it is about.",
                f"Add --npc NAME, or put the NPC first, as "
                f"{'NPC=STATE' if flag == '--relationship' else 'NPC/KEY=VALUE'}.",
            )
        return who.id

    attributes = []
    for each in attribute:
        left, _, value = each.partition("=")
        name, _, key = left.rpartition("/")
        if not value:
            raise SrError(f"--attribute {each} has no value.", "Write it as KEY=VALUE, or NPC/KEY=VALUE.")
        attributes.append((whom(name, "--attribute"), project.value("attribute_key", key), value))
    standings = (each.rpartition("=") for each in relationship)
    facts = (each.partition("=") for each in knows)
    return Question(
        npc=who,
        trigger=trigger and project.value("trigger", trigger),
        option=option,
        count=count,
        relationships={
            whom(name, "--relationship"): pick("relationship", state, _RELATIONSHIPS) for name, _, state in standings
        },
        confidence=pick("level", confidence, LEVELS) if confidence else None,
        knows={
            project.fact(fact).id: pick("level", level, LEVELS) if level else Level.KNOWS_OF for fact, _, level in facts
        },
        played=dict(_played(project, each) for each in played),
        variables=dict(_variable(project, each) for each in variable),
        attributes=tuple(attributes),
        phase=pick("phase", phase, {str(each): each for each in Phase}) if phase else None,
        mood=mood and project.value("mood", mood),
        location=location,
        topics=topics,
        situations=tuple(
            pick("situation", each, {name: name for name in project.known["situation"]}) for each in situation
        ),
        follow_up=follow_up,
        confront=confront,
    )


def _played(project: Project, typed: str) -> tuple[str, int]:
    """Return the line or event, and how many minutes ago it played."""
    name, sign, rest = (typed, "", "") if project.items_named(typed) else typed.partition("=")
    minutes = as_value(rest) if sign else 0
    if not isinstance(minutes, int) or minutes < 0:
        raise SrError(
            f"{shown(rest)} is not a count of minutes.", f"Give a whole number from 0, as in --played {name}=20."
        )
    return project.item(name).id, minutes


def _variable(project: Project, typed: str) -> tuple[str, Value]:
    name, _, value = (each.strip() for each in typed.partition("="))
    declared = project.variable(name)
    if not value:
        raise SrError(f"--variable {typed} has no value.", f"Write it as {name}={declared.start}.")
    if fault := declared.fault_in(as_value(value)):
        raise SrError(*fault)
    return name, as_value(value)


def _asked_of(project: Project, option: Line, npc: str | None, role: str | None) -> Npc:
    """Return whom the option is said to: by default, whoever it is written for."""
    when = option.when
    if not when.by_player:
        cure = f"Try --choose {when.replies_to[0]}." if when.is_reply else "Name a line that has `speaker: player`."
        raise SrError(f"{shown(option.id)} is not a player's option.", cure)
    if not (npc or role):
        npc, role = (when.npc, None) if when.npc else (None, when.role or ANY_ROLE)
    who = _who(project, npc, role, None)
    assert who
    if not when.is_for(who):
        raise SrError(f"{shown(option.id)} is not an option with {who.name}.", "Leave out --npc and --role.")
    return who


def _who(project: Project, npc: str | None, role: str | None, trigger: str | None) -> Npc | None:
    if npc and role:
        found = project.npc(npc)
        anyone = stand_in(project, role)
        return (
            found
            if found.role == role
            else found._replace(role=role, locations=found.locations if found.declared else anyone.locations)
        )
    if npc:
        return project.npc(npc) if trigger else project.speaker(npc)
    if not role and not trigger:
        raise SrError("Nobody is spoken to, and nothing prompts a thought.", "Name an NPC, a role or a trigger.")
    return stand_in(project, role) if role else None


def warnings_for(result: Simulation) -> Iterator[str]:
    state, asked, now = result.state, result.question, result.moment
    project = state.project
    if now and "npcs" in project.inferred and now.npc.id != now.npc.role and now.npc.role:
        yield (f"{now.npc.name} is taken to be a {now.npc.role}. As in the game, the pool is that whole role's.")
    if now and asked.confront and not grounds(state, now.npc):
        yield (f"In this state there are no grounds to confront {now.npc.name}. {no_grounds(state, now.npc)}")
    if asked.option and result.not_offered and not result.away:
        yield f"In this state {asked.option.id} is not on offer: it {', and it '.join(result.not_offered)}."
    if asked.location and now and now.npc.declared and not now.npc.goes_to(state.location):
        yield (f"{now.npc.name} never goes to {asked.location}, only to {listing(now.npc.locations)}.")
    elif (
        asked.location
        and state.location
        and state.location not in (places := {line.when.location or "" for line in project.lines})
        and not (now and state.location in now.npc.locations)
    ):
        yield (f"No line is set at {asked.location}. {did_you_mean(asked.location, places)}".strip())
    topics = {topic for line, _ in (*result.odds.weighted, *result.rejected) for topic in line.topics}
    for topic in (each for each in asked.topics if each not in topics):
        yield (f"No line here has the topic {topic}. {did_you_mean(topic, topics)}".strip())

"""What would play in one state and why the rest would not; and that question, from names as a writer types them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import OUTCOMES, Cue, Moment, moment, why_away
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

T = TypeVar("T")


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
    counts = {npc.id: asked.count} if npc and asked.count is not None else {}
    confidence = {}
    if npc:
        relationships[npc.id] = _relationship(state, asked, npc)
    for name, relationship in relationships.items():
        if relationship != Relationship.UNKNOWN and (not asked.resumed or relationship != state.relationship(name)):
            confidence[name] = max(Level.KNOWS_OF, state.entity_level(name))
        elif not asked.resumed:
            confidence[name] = Level.SUSPECTS if counts.get(name, state.standing(name).interactions) else Level.NONE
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
        counts=counts,
        played=dict.fromkeys(asked.played, True),
        variables=asked.variables,
    )
    state = act(state, changes).state
    ticks = {item: state.tick - minutes * TICKS_A_MINUTE for item, minutes in asked.played.items()}
    return state._replace(played=state.played.update(ticks))


def _within(encounter: Encounter, state: State, npc: Npc) -> Moment:
    _, opening, confronting, outcome, last = encounter
    return moment(state, npc, opening=opening, confronting=confronting, outcome=outcome, last=last)


def _after(line: Line, state: State, source: Source) -> State:
    turn = Turn(state)
    play(turn, line, source)
    return turn.state


class _Draw:
    """The odds for a question, in a state that has been arranged for it."""

    def __init__(self, state: State, question: Question) -> None:
        self.state, self.question = state, question  # the state is from before the option, if one is chosen
        npc = question.npc
        self.moment = self._moment(npc) if npc and not question.trigger else None  # None for a thought
        self._cue = Cue(question.trigger or "", (npc.id,) if npc else ())
        self.odds = dialogue_odds(self.moment) if self.moment else monologue_odds(state, self._cue)

    def _moment(self, npc: Npc) -> Moment:
        state, asked = self.state, self.question
        if asked.option:
            encounter = self._encounter(npc)._replace(opening=False, last=asked.option.id)
            if not state.is_present(npc):
                return _within(encounter, state, npc)
            return _within(encounter, _after(asked.option, state, INFERENCE), npc)._replace(is_reply=True)
        if asked.confront:
            return encounters.confronted_moment(state, npc, asked.topics)
        return (encounters.follow_up_moment if asked.follow_up else encounters.opening_moment)(state, npc, asked.topics)

    def _encounter(self, npc: Npc) -> Encounter:
        """Return the encounter that is open with the NPC, or else one in which the option could be chosen."""
        state, asked = self.state, self.question
        if state.encounter and state.encounter.npc == npc.id and not asked.confront:
            return state.encounter
        last = next(iter(asked.option.when.replies_to), None) if asked.option else None
        if asked.confront:
            return Encounter(npc.id, False, True, OUTCOMES[npc.tolerance], last)
        return Encounter(npc.id, not asked.follow_up, not asked.follow_up and bool(boiling(state, npc.id)), None, last)


class Simulation(_Draw):
    """The draw, and all that explains it."""

    def __init__(self, start: State, asked: Question) -> None:
        super().__init__(_arranged(start, asked), asked)
        state, project, now = self.state, start.project, self.moment
        self.selected = self.odds.draw(state)
        pool, playing = self._pool(), {line.origin for line in self.odds.lines}
        self.rejected = [(line, self._stops(line)) for line in pool if line.origin not in playing]
        self.away = (why_away(state, now.npc) or None) if now else None  # in words that follow "their gate"
        self.options = self._options(now) if now else []
        self.topics = topics_on_offer(encounters.follow_up_moment(now.state, now.npc)) if now else []
        self.intended = self._with_greetings(pool)
        self.other_relationships = dict(self._other_relationships(start))
        self.other_locations = [each for each in _trigger_places(state, asked.trigger or "") if each != state.location]
        self.features = self._features()
        self.assumptions = list(self._assumptions())
        happened = (each.id for each in project.automatic_events if state.has_played(each.id))
        self.automatic = [name for name in happened if not start.has_played(name) and name not in asked.played]

    def tally(self, samples: int) -> Counter[str]:
        draws = (self.odds.draw(self.state, ahead) for ahead in range(samples))
        return Counter(line.id for line in draws if line)

    def _pool(self) -> list[Line]:
        project, asked = self.state.project, self.question
        if self.moment is None:
            return project.thoughts_on(asked.trigger or "")
        if asked.option:
            return project.replies_of(self.moment.npc, asked.option.id)
        return [line for line in project.dialogue_of(self.moment.npc) if not line.when.is_reply]

    def _stops(self, line: Line) -> list[str]:
        return why_not_said(line, self.moment) if self.moment else why_not_thought(line, self.state, self._cue)

    def _options(self, now: Moment) -> list[Line]:
        """Return what the player could say, with those that follow up the drawn line first."""
        npc, drawn, project = now.npc, self.selected, self.state.project
        source = Source("told", npc.id) if npc.id in project.npcs else INFERENCE
        encounter = self._encounter(npc)._replace(last=drawn.id if drawn else None)
        if self.question.option:
            encounter = encounter._replace(opening=False)
        elif not (drawn and drawn.id in project.replies):
            return options(now)
        offered = options(_within(encounter, _after(drawn, now.state, source) if drawn else now.state, npc))
        return sorted(offered, key=lambda line: not line.when.replies_to)

    def _with_greetings(self, pool: list[Line]) -> Odds | None:
        """Return the odds once the game plays greetings, if it skips one here."""
        state, asked = self.state, self.question
        is_opening = self.moment and not (asked.follow_up or asked.confront or asked.option)
        if is_opening and not state.profile.greeting and any(GREETING in line.when.situations for line in pool):
            return _Draw(state._replace(profile=state.profile.with_greetings), asked).odds
        return None

    def _other_relationships(self, start: State) -> Iterator[tuple[Relationship, Odds]]:
        now, asked = self.moment, self.question
        if now and now.npc.id not in asked.relationships and not asked.resumed:
            for relationship in (each for each in Relationship if each != now.relationship):
                changed = replace(asked, relationships={**asked.relationships, now.npc.id: relationship})
                yield relationship, _Draw(_arranged(start, changed), asked).odds

    def _features(self) -> list[Feature]:
        """Return the features that a playing line uses, or that alone stop a line which would play otherwise."""
        project, playing, stopped = self.state.project, self.odds.lines, [line for line, _ in self.rejected]
        if now := self.moment:  # some lines are out of the pool only for their `replies_to`, or their `npc`
            stopped += (line for line in project.dialogue_of(now.npc) if line.when.is_reply)
            colleagues = (each for each in project.roles.get(now.npc.role, ()) if each.id != now.npc.id)
            stopped += (line for each in colleagues for line in project.pools.get(("npc", each.id), ()))
        return [
            feature
            for feature in FEATURES.values()
            if (feature.users(project, playing) and feature.name != "once")  # which changes nothing until it has played
            or any(not self._stops(feature.strip(project, line)) for line in feature.users(project, stopped))
        ]

    def _assumptions(self) -> Iterator[str]:
        now, lines = self.moment, self.odds.lines
        if now is None:
            if len(lines) > 1 and not any(line.weight for line in lines):
                yield "thoughts that tie are equally likely"
            return
        if len({weight for _, weight in self.odds.weighted}) > 1 and not all(line.weight for line in lines):
            which = "a line with no `weight`" if any(line.weight for line in lines) else "every line"
            yield f"{which} starts at weight {now.state.project.config.assumed.base_weight}"
        near = [line for line, reasons in self.rejected if len(reasons) == 1 and not line.when.by_player]
        if any(line.when.trust == "real" for line in (lines if "real" in now.trust else lines + near)):
            yield "real trust takes the peer tier and knowing the NPC at knows_of"

    def warnings(self) -> Iterator[str]:
        """Yield what play cannot reach about the state asked for. It is answered all the same."""
        state, asked, project = self.state, self.question, self.state.project
        npc = self.moment.npc if self.moment else None
        if npc and "npcs" in project.inferred and npc.role not in ("", npc.id):
            yield f"{npc.name} is taken to be a {npc.role}. As in the game, the pool is that whole role's."
        if npc and asked.confront and not encounters.grounds(state, npc):
            yield f"In this state there are no grounds to confront {npc.name}. {encounters.no_grounds(state, npc)}"
        if npc and asked.option and not self.away:
            stops = why_not_offered(asked.option, _within(self._encounter(npc), state, npc))
            if stops:
                yield f"In this state {asked.option.id} is not on offer: it {', and it '.join(stops)}."
        if asked.location and npc and npc.declared and not npc.goes_to(state.location):
            yield f"{npc.name} never goes to {asked.location}, only to {listing(npc.locations)}."
        elif asked.location and state.location and not (npc and state.location in npc.locations):
            places = {line.when.location or "" for line in project.lines}
            if state.location not in places:
                yield f"No line is set at {asked.location}. {did_you_mean(asked.location, places)}".strip()
        topics = {topic for line, _ in (*self.odds.weighted, *self.rejected) for topic in line.topics}
        for topic in (each for each in asked.topics if each not in topics):
            yield f"No line here has the topic {topic}. {did_you_mean(topic, topics)}".strip()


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
    leave_one = "Leave one of them out."
    if option and (trigger or topics):
        raise SrError("A reply to --choose has no --trigger and no --topic.", leave_one)
    who = _asked_of(project, option, npc, role) if option else _who(project, npc, role, trigger)
    if trigger and (follow_up or confront):
        raise SrError("--follow-up and --confront are for dialogue, and --trigger is for a thought.", leave_one)
    if who is None and (count is not None or confidence or mood):
        raise SrError("--count, --confidence and --mood describe an NPC, and none is named.", "Add --npc NAME.")

    def whom(name: str, flag: str, form: str) -> str:
        if about := project.npc(name) if name else who:
            return about.id
        cure = f"Add --npc NAME, or put the NPC first, as {form}."
        raise SrError(f"{flag} does not say which NPC it is about.", cure)

    attributes = []
    for each in attribute:
        left, _, value = each.partition("=")
        name, _, key = left.rpartition("/")
        if not value:
            raise SrError(f"--attribute {each} has no value.", "Write it as KEY=VALUE, or NPC/KEY=VALUE.")
        attributes.append((whom(name, "--attribute", "NPC/KEY=VALUE"), project.value("attribute_key", key), value))
    relationships = {
        whom(name, "--relationship", "NPC=STATE"): pick("relationship", state, _by_name(Relationship))
        for name, _, state in (each.rpartition("=") for each in relationship)
    }
    return Question(
        npc=who,
        trigger=trigger and project.value("trigger", trigger),
        option=option,
        count=count,
        relationships=relationships,
        confidence=pick("level", confidence, LEVELS) if confidence else None,
        knows=dict(_known(project, each) for each in knows),
        played=dict(_played(project, each) for each in played),
        variables=dict(_variable(project, each) for each in variable),
        attributes=tuple(attributes),
        phase=pick("phase", phase, _by_name(Phase)) if phase else None,
        mood=mood and project.value("mood", mood),
        location=location,
        topics=topics,
        situations=tuple(pick("situation", each, _by_name(project.known["situation"])) for each in situation),
        follow_up=follow_up,
        confront=confront,
    )


def _known(project: Project, typed: str) -> tuple[str, Level]:
    fact, _, level = typed.partition("=")
    return project.fact(fact).id, pick("level", level, LEVELS) if level else Level.KNOWS_OF


def _played(project: Project, typed: str) -> tuple[str, int]:
    """Return the line or event, and how many minutes ago it played."""
    name, sign, rest = (typed, "", "") if project.items_named(typed) else typed.partition("=")
    minutes = as_value(rest) if sign else 0
    if not isinstance(minutes, int) or minutes < 0:
        cure = f"Give a whole number from 0, as in --played {name}=20."
        raise SrError(f"{shown(rest)} is not a count of minutes.", cure)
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
        found, anyone = project.npc(npc), _stand_in(project, role)
        locations = found.locations if found.declared or found.role == role else anyone.locations
        return found._replace(role=role, locations=locations)
    if npc:
        return project.npc(npc) if trigger else project.speaker(npc)
    if not role and not trigger:
        raise SrError("Nobody is spoken to, and nothing prompts a thought.", "Name an NPC, a role or a trigger.")
    return _stand_in(project, role) if role else None


def _stand_in(project: Project, role: str) -> Npc:
    """Return an NPC who has this role and is nobody in particular."""
    roles = {*project.roles, *(name for kind, name in project.pools if kind == "role")} - {""}
    pick("role", role, _by_name(sorted(roles | {ANY_ROLE})))
    if role in project.npcs and not project.npcs[role].origin:
        return project.npcs[role]
    places = Counter(line.when.location for line in project.pools.get(("role", role), ()) if line.when.location)
    homes = [place for npc in project.roles.get(role, ()) for place in npc.locations]
    locations = dict.fromkeys([*(place for place, _ in places.most_common()), *homes])
    return Npc(f"role:{role}", f"any {role}", role, locations=tuple(locations))


def _by_name(values: Iterable[T]) -> dict[str, T]:
    return {str(each): each for each in values}

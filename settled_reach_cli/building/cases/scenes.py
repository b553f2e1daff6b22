"""The part of a case that a line's conditions read: who, where, when and on what terms."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from rpds import HashTrieMap

from settled_reach_cli.building.cases.gate_values import known_at
from settled_reach_cli.building.cases.rows import Exchange
from settled_reach_cli.engine import conditions
from settled_reach_cli.engine.conditions import CONDITIONS, DERIVED, OUTCOMES, Condition, Cue, Moment, ThoughtMoment
from settled_reach_cli.engine.selection import by_priority, higher_lines, is_eligible, is_eligible_thought
from settled_reach_cli.engine.state import DEFAULT_MOOD, REPEATED_VISIT, Mind, Standing, State, before_start
from settled_reach_cli.engine.step import next_automatic
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.content import Event, Line, When
from settled_reach_cli.model.gates import EntityGate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, PLAYER, Level, Phase, Relationship
from settled_reach_cli.solver.arrange import GateValues

COUNTS = (1, 0, *range(2, REPEATED_VISIT + 2))  # first, one that brings no situation
_ON_TERMS = [each for each in CONDITIONS if not isinstance(each, conditions.Presence | conditions.Exchange)]


class Terms(NamedTuple):
    """What access, trust, situation and outcome read."""

    relationship: Relationship = Relationship.UNKNOWN
    level: Level = Level.NONE
    phase: Phase = Phase.AFTERNOON
    talks: int = COUNTS[0]
    added: frozenset[str] = frozenset()
    outcome: str | None = None


class DialogueScene(NamedTuple):
    character: str
    location: str | None
    npc: str
    terms: Terms
    mood: str = DEFAULT_MOOD
    last: str | None = None
    is_reply: bool = False
    ceiling: int | None = None  # no line of a higher priority may compete

    @property
    def asked(self) -> Exchange:
        return Exchange(self.npc, self.terms.outcome, self.last, self.is_reply)

    def pool(self, project: Project) -> list[Line]:
        """Return the lines that may break through the ceiling."""
        return [] if self.ceiling is None else higher_lines(project, project.npcs[self.npc], self.ceiling)

    def rivals(self, state: State, lines: Iterable[Line]) -> Iterator[Line]:
        """Yield those of them that do."""
        if self.ceiling is not None:
            now = self.asked.moment(state)
            # In a confrontation, the lines written for one go first whatever their priority.
            is_ranked = CONFRONTATION in now.situations and not self.is_reply
            for line in lines:
                competes = line.priority > self.ceiling and line.when.is_for(now.npc)
                if competes and (CONFRONTATION in line.when.situations or not is_ranked) and is_eligible(line, now):
                    yield line

    def set_in(self, state: State) -> State:
        terms = self.terms
        state = state._replace(
            character=self.character, location=self.location, phase=terms.phase, situations=terms.added
        )
        standing: Standing = state.standing(self.npc)._replace(
            relationship=terms.relationship, interactions=terms.talks, mood=self.mood
        )
        return known_at(state.with_standing(self.npc, standing), self.npc, terms.level)

    @property
    def kept(self) -> GateValues:
        """Return what a gate on the speaker must not change."""
        levels: GateValues = {EntityGate(self.npc, level): level <= self.terms.level for level in Level if level}
        return {RelationshipGate(self.npc, self.terms.relationship): True, **levels}


class ThoughtScene(NamedTuple):
    character: str
    location: str | None
    asked: Cue
    ceiling: int | None = None  # no thought of a higher priority may be eligible

    def set_in(self, state: State) -> State:
        return state._replace(character=self.character, location=self.location)

    @property
    def kept(self) -> GateValues:
        return {}

    def pool(self, project: Project) -> list[Line]:
        return project.thoughts_on(self.asked.trigger)

    def rivals(self, state: State, lines: Iterable[Line]) -> Iterator[Line]:
        if self.ceiling is not None:
            now = ThoughtMoment(state, self.asked)
            yield from (line for line in lines if line.priority > self.ceiling and is_eligible_thought(line, now))


class EventScene(NamedTuple):
    character: str
    location: str | None
    ceiling: str | None = None  # no automatic event of an earlier id may be due
    asked: None = None

    def set_in(self, state: State) -> State:
        return state._replace(character=self.character, location=self.location)

    @property
    def kept(self) -> GateValues:
        return {}

    def pool(self, project: Project) -> list[Line]:
        return []

    def rivals(self, state: State, lines: Iterable[Line]) -> Iterator[Event]:
        if self.ceiling and (event := next_automatic(state)) and event.id < self.ceiling:
            yield event


Scene = DialogueScene | ThoughtScene | EventScene
TermsByFailure = dict[Condition[Moment] | None, list[Terms]]


def suits(when: When, now: Moment) -> bool:
    """Return whether its conditions hold, but for the NPC's being there and the line that it follows."""
    return all(each.holds(when, now) for each in _ON_TERMS)


def blank_state(project: Project) -> State:
    """Return a state in which nobody knows anything or anyone, so that a row holds only what it is about."""
    state = before_start(project, profile=SHIPPED)
    return state._replace(project=project, minds=HashTrieMap({PLAYER: Mind()}), standings=HashTrieMap())


class TermsFinder:
    """Asks the engine's conditions of every set of terms, once for all the lines that set the same ones."""

    def __init__(self, blank: State) -> None:
        self._blank = blank
        self._found: dict[tuple[object, ...], TermsByFailure] = {}
        self._moments: dict[Terms, Moment] = {}

    def of(self, when: When) -> TermsByFailure:
        """Return, under None, the terms on which every condition holds; and under each, those on which it alone fails.

        There is one for each relationship and level that will do, since a prerequisite may rule some out. Where
        dialogue has priorities there are all, since a higher line may too.
        """
        anywhere = when._replace(
            npc=None, role=None, character=None, location=None, replies_to=("",) * bool(when.replies_to)
        )
        key = anywhere.without_gates
        if key not in self._found:
            first: dict[Condition[Moment] | None, dict[object, Terms]] = {}
            for terms in self._all_terms(when):
                now = self._moment(terms)
                failed = [each for each in _ON_TERMS if not each.holds(anywhere, now)]
                if len(failed) <= 1:
                    kind = terms if self._blank.project.cached(by_priority) else terms[:2]
                    first.setdefault(failed[0] if failed else None, {}).setdefault(kind, terms)
            self._found[key] = {failure: list(each.values()) for failure, each in first.items()}
        return self._found[key]

    def _moment(self, terms: Terms) -> Moment:
        if terms not in self._moments:
            scene = DialogueScene(self._blank.character, None, next(iter(self._blank.project.npcs)), terms)
            self._moments[terms] = scene.asked.moment(scene.set_in(self._blank))
        return self._moments[terms]

    def _all_terms(self, when: When) -> Iterator[Terms]:
        worlds: list[tuple[frozenset[str], str | None]] = [(frozenset(), None)]
        worlds += [(frozenset([each]), None) for each in when.situations if each not in DERIVED]
        if "outcome" in self._blank.project.config.game.reads and (when.outcome or CONFRONTATION in when.situations):
            worlds += [(added | {CONFRONTATION}, outcome) for added, _ in worlds for outcome in OUTCOMES.values()]
        for world, relationship, level, phase, talks in product(
            dict.fromkeys(worlds), Relationship, Level, Phase, (1, 0, REPEATED_VISIT)
        ):
            yield Terms(relationship, level, phase, talks, *world)

"""The part of a case that a line's conditions read: who, where, when and on what terms."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rpds import HashTrieMap

from settled_reach_cli.building.cases.gate_values import known_at
from settled_reach_cli.building.cases.rows import Exchange
from settled_reach_cli.engine.conditions import CONDITIONS, DERIVED, OUTCOMES, Condition, Cue, Moment
from settled_reach_cli.engine.state import DEFAULT_MOOD, REPEATED_VISIT, Mind, Standing, State
from settled_reach_cli.engine.step import start
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.content import When
from settled_reach_cli.model.gates import EntityGate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, PLAYER, Level, Phase, Relationship
from settled_reach_cli.solver.arrange import GateValues

COUNTS = (1, 0, *range(2, REPEATED_VISIT + 2))  # first, one that brings no situation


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

    @property
    def asked(self) -> Exchange:
        return Exchange(self.npc, self.terms.outcome)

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


Scene = DialogueScene | ThoughtScene
TermsByFailure = dict[Condition[Moment] | None, list[Terms]]


def blank_state(project: Project) -> State:
    """Return a state in which nobody knows anything or anyone, so that a row holds only what it is about."""
    state = start(project, profile=SHIPPED)
    return state._replace(project=project, minds=HashTrieMap({PLAYER: Mind()}), standings=HashTrieMap())


class TermsFinder:
    """Asks the engine's conditions of every set of terms, once for all the lines that set the same ones."""

    def __init__(self, blank: State) -> None:
        self._blank = blank
        self._found: dict[tuple[object, ...], TermsByFailure] = {}
        self._moments: dict[Terms, Moment] = {}

    def of(self, when: When) -> TermsByFailure:
        """Return, under None, the terms on which every condition holds; and under each, those on which it alone fails.

        There is one for each relationship and level that will do, since a prerequisite may rule some out.
        """
        anywhere = when._replace(npc=None, role=None, character=None, location=None)
        key = anywhere.without_gates
        if key not in self._found:
            first: dict[Condition[Moment] | None, dict[object, Terms]] = {}
            for terms in self._all_terms(when):
                now = self._moment(terms)
                failed = [each for each in CONDITIONS if not each.holds(anywhere, now)]
                if len(failed) <= 1:
                    first.setdefault(failed[0] if failed else None, {}).setdefault(terms[:2], terms)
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

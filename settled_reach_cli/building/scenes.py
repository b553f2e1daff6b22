"""The scene of a conformance case (who, where, when and on what terms), and its row in cases.jsonl."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from rpds import HashTrieMap

from settled_reach_cli.building.content import in_words
from settled_reach_cli.building.gate_values import known_at
from settled_reach_cli.engine import conditions, selection
from settled_reach_cli.engine.conditions import CONDITIONS, DERIVED, OUTCOMES, Condition, Cue, Moment, ThoughtMoment
from settled_reach_cli.engine.state import DEFAULT_MOOD, REPEATED_VISIT, Mind, Standing, State, before_start
from settled_reach_cli.engine.step import next_automatic
from settled_reach_cli.model.blocks import placed
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.content import Event, Line, When
from settled_reach_cli.model.gates import EntityGate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, PLAYER, Level, Phase, Relationship
from settled_reach_cli.solver.questions import GateValues

COUNTS = (1, 0, *range(2, REPEATED_VISIT + 2))  # first, one that brings no situation
_ON_TERMS = [each for each in CONDITIONS if each not in (conditions.PRESENCE, conditions.EXCHANGE)]
Row = dict[str, Any]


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
    last: str | None = None  # the line that was just said
    is_reply: bool = False  # that was an option, which the NPC is to answer
    ceiling: int | None = None  # no line of a higher priority may compete

    def moment(self, state: State, topics: tuple[str, ...] = ()) -> Moment:
        npc = state.project.npcs[self.npc]
        now = conditions.moment(state, npc, topics=topics, outcome=self.terms.outcome, last=self.last)
        return now._replace(is_reply=self.is_reply)

    def pool(self, project: Project) -> list[Line]:
        """Return the lines that may break through the ceiling."""
        return [] if self.ceiling is None else selection.higher_lines(project, project.npcs[self.npc], self.ceiling)

    def rivals(self, state: State, lines: Iterable[Line]) -> Iterator[Line]:
        """Yield those of them that do."""
        if self.ceiling is not None:
            now = self.moment(state)
            # In a confrontation, the lines written for one go first whatever their priority.
            is_ranked = CONFRONTATION in now.situations and not self.is_reply
            for line in lines:
                competes = line.priority > self.ceiling and line.when.is_for(now.npc)
                if (
                    competes
                    and (CONFRONTATION in line.when.situations or not is_ranked)
                    and selection.is_eligible(line, now)
                ):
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


class PlaceScene(NamedTuple):
    """Where a thought comes or, with no cue, an automatic event happens."""

    character: str
    location: str | None
    cue: Cue | None
    ceiling: int | str | None  # no thought of a higher priority may be eligible, or no event of an earlier id due

    def set_in(self, state: State) -> State:
        return state._replace(character=self.character, location=self.location)

    @property
    def kept(self) -> GateValues:
        return {}

    def pool(self, project: Project) -> list[Line]:
        return project.thoughts_on(self.cue.trigger) if self.cue else []

    def rivals(self, state: State, lines: Iterable[Line]) -> Iterator[Line | Event]:
        if self.cue and isinstance(self.ceiling, int):
            now = ThoughtMoment(state, self.cue)
            yield from (line for line in lines if line.priority > self.ceiling and selection.is_eligible(line, now))
        elif isinstance(self.ceiling, str) and (event := next_automatic(state)) and event.id < self.ceiling:
            yield event


Scene = DialogueScene | PlaceScene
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
        self._moment = cache(self._moment_on)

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
                    kind = terms if self._blank.project.cached(selection.by_priority) else terms[:2]
                    first.setdefault(failed[0] if failed else None, {}).setdefault(kind, terms)
            self._found[key] = {failure: list(each.values()) for failure, each in first.items()}
        return self._found[key]

    def _moment_on(self, terms: Terms) -> Moment:
        scene = DialogueScene(self._blank.character, None, next(iter(self._blank.project.npcs)), terms)
        return scene.moment(scene.set_in(self._blank))

    def _all_terms(self, when: When) -> Iterator[Terms]:
        worlds: list[tuple[frozenset[str], str | None]] = [(frozenset(), None)]
        worlds += [(frozenset([each]), None) for each in when.situations if each not in DERIVED]
        if "outcome" in self._blank.project.config.game.reads and (when.outcome or CONFRONTATION in when.situations):
            worlds += [(added | {CONFRONTATION}, outcome) for added, _ in worlds for outcome in OUTCOMES.values()]
        for world, relationship, level, phase, talks in product(
            dict.fromkeys(worlds), Relationship, Level, Phase, (1, 0, REPEATED_VISIT)
        ):
            yield Terms(relationship, level, phase, talks, *world)


def _needed(project: Project) -> frozenset[str]:
    """Return the features whose part of the state a row gives. NPCs and events may use any gate, read or not."""
    blocks = (each.gates for group in (project.npcs.values(), project.automatic_events) for each in group)
    keys = {each.gate.key for block in blocks for each in placed(block)}
    return project.config.game.reads | keys | ({"played"} if project.automatic_events else set())


def row(state: State, scene: Scene, topics: tuple[str, ...] = ()) -> Row:
    """Return the state and what is asked in it, with the engine's answer."""
    reads = state.project.cached(_needed)
    if isinstance(scene, DialogueScene):
        now = scene.moment(state, topics)
        own, weights = _dialogue(now), {line.id: weight for line, weight in selection.dialogue_odds(now).weighted}
    elif cue := scene.cue:
        own = {"kind": "monologue", "character": state.character, "trigger": cue.trigger, "location": state.location}
        if "npc" in reads:
            own["about"] = cue.about
        weights = {line.id: weight for line, weight in selection.monologue_odds(state, cue).weighted}
    else:
        own = {"kind": "automatic", "character": state.character, "location": state.location}
        weights = {event.id: 1} if (event := next_automatic(state)) else {}
    own["facts"] = _knowledge(state, PLAYER)
    known = {*state.standings, *state.minds, *state.mind().entities, *state.view} - {PLAYER}
    own["entities"] = {npc: _entity(state, npc) for npc in sorted(known)}
    if "once" in reads:
        own["spent"] = sorted(state.spent)
    if "played" in reads:
        own["played"] = sorted(state.played)
    if "since" in reads or "cooldown" in reads:
        own["minutes"] = {item: state.minutes_since(item) for item in sorted(state.played)}
    if "variables" in reads:
        own["variables"] = dict(sorted(state.variables.items()))
    own["expect"] = dict(sorted(weights.items()))
    return own


def _dialogue(now: Moment) -> Row:
    state, reads = now.state, now.state.project.config.game.reads
    own: Row = {
        "kind": "dialogue",
        "character": state.character,
        "npc": now.npc.id,
        "role": now.npc.role,
        "location": state.location,
        "phase": state.phase,
        "count": state.standing(now.npc.id).interactions,
        "mood": now.mood,
        "topics": now.topics,
        "situations": sorted(state.situations),
    }
    if "outcome" in reads:
        own["outcome"] = now.outcome
    if "replies" in reads:
        own.update(last=now.last, is_reply=now.is_reply)
    if "presence" in reads:
        own["present"] = state.is_present(now.npc)
    if "speaker" in reads:
        own["options"] = sorted(line.id for line in selection.options(now))
    return own


def _knowledge(state: State, who: str) -> dict[str, str]:
    return in_words({fact: state.level_of(entry) for fact, entry in state.mind(who).facts.items()})


def _entity(state: State, npc: str) -> Row:
    standing, reads = state.standing(npc), state.project.cached(_needed)
    own: Row = {
        "relationship": standing.relationship,
        "confidence": str(state.entity_level(npc)),
        "attributes": {key: sorted(values) for key, values in sorted(standing.attributes.items()) if values},
    }
    if "entities" in reads:
        own.update(seen=standing.seen, in_view=state.in_view(npc))
    if "npc_knows" in reads:
        own["knows"] = _knowledge(state, npc)
    if "knows_that" in reads:
        own["known_to_know"] = sorted(standing.known_to_know)
    return own

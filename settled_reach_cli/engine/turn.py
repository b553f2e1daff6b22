"""A step in progress, and the changes that any step may make: to knowledge, relationships and triangles."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from settled_reach_cli.engine.actions import Kind, Occurrence, StepError
from settled_reach_cli.engine.conditions import Cue, Moment, ThoughtMoment, why_away
from settled_reach_cli.engine.state import OBSERVATION, Entry, Said, Source, State
from settled_reach_cli.model.content import Line, LineOrEvent, Triangle
from settled_reach_cli.model.gates import AttributeGate
from settled_reach_cli.model.variables import Value
from settled_reach_cli.model.vocabulary import FLAGGED, NOWHERE, PLAYER, Level, Relationship

PRESSURE = {"observed": 10, "asked": 15, "gossip": 20, "external": 25, "confronted": 30}
PROOF = ("observation", "evidence")


class Look(NamedTuple):
    state: State
    reported: int  # how many of the step's occurrences have happened


Played = Iterator[tuple[LineOrEvent, Occurrence]]


def played_in(state: State, happened: Iterable[Occurrence]) -> Played:
    """Yield the lines and events among these."""
    for each in happened:
        if item := state.project.events[each.subject or ""] if each.kind == Kind.EVENT else each.line:
            yield item, each


def moments(looks: Iterable[Look], happened: Sequence[Occurrence]) -> Iterator[tuple[State, Played]]:
    """Yield the state at each look, with the lines and events that have played since the one before."""
    start = 0
    for state, end in looks:
        yield state, played_in(state, happened[start:end])
        start = end


class Turn:
    """Holds the state as it changes, what has happened so far, and the triggers raised."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.project = state.project
        self.happened: list[Occurrence] = []
        self.looks: list[Look] = []  # each point in the step at which a promise's block is tested
        self.drawn: list[tuple[Line, Moment | ThoughtMoment]] = []  # each line said or thought, and when it was drawn
        self.wanted: list[Line] = []  # the thoughts that the step names, and that have not played yet
        self.unthought: list[str] = []  # why the first of those has not
        self.contradiction_cues: list[Cue] = []
        self.action_cues: list[Cue] = []
        self.knowledge_cues: list[Cue] = []

    @property
    def cues(self) -> list[Cue]:
        """Return the triggers in their order of precedence: a contradiction, the action's own, the rest."""
        raised = self.contradiction_cues + self.action_cues + self.knowledge_cues
        return list(dict.fromkeys(raised)) if raised else raised

    def take_cues(self) -> list[Cue]:
        """Return the triggers, and forget them: the next automatic event raises its own."""
        if cues := self.cues:
            self.contradiction_cues, self.action_cues, self.knowledge_cues = [], [], []
        return cues

    def look(self) -> None:
        """Note the state, after a line, an event or a minute."""
        self.looks.append(Look(self.state, len(self.happened)))

    def report(self, kind: Kind, who: str | None = None, to: str | None = None, **more: Any) -> None:
        self.happened.append(Occurrence(kind, who, to, **more))

    def expect_present(self, *names: str) -> None:
        """Raise StepError if one of them is an NPC who is away."""
        for npc in filter(None, map(self.project.npcs.get, names)):
            if not self.state.is_present(npc):
                raise StepError(
                    f"{npc.name} is away: their gate {why_away(self.state, npc)}.",
                    "Move this step to where the `prerequisites` in their registry entry hold.",
                )

    def move(self, location: str | None) -> None:
        before = self.state.location
        if location != before:
            self.state = self.state.moved_to(location)
            self.report(Kind.MOVED, value=location or NOWHERE, before=before)

    def change(self, npc: str, **fields: Any) -> None:
        self.state = self.state.with_standing(npc, self.state.standing(npc)._replace(**fields))

    def next_draw(self, subject: str) -> int:
        nth = self.state.draws.get(subject) or 0
        self.state = self.state._replace(draws=self.state.draws.insert(subject, nth + 1))
        return nth

    def relate_by_story(self, npc: str, relationship: Relationship) -> None:
        self.relate(npc, relationship)
        self.change(npc, set_by_story=True)

    def note_drawn(self, subject: str, line: Line, now: Moment | ThoughtMoment) -> None:
        """Remember the line. Under `fresh_first`, one that was said already shows that they had run out."""
        self.drawn.append((line, now))
        if self.state.profile.fresh_first:
            before = self.state.said.get(subject)
            lines = before.lines if before and line.id not in before.lines else frozenset()
            self.state = self.state._replace(said=self.state.said.insert(subject, Said(lines | {line.id}, line.id)))

    def relate(self, npc: str, relationship: Relationship) -> None:
        before = self.state.relationship(npc)
        if relationship != before:
            self.change(npc, relationship=relationship)
            self.report(Kind.RELATIONSHIP, PLAYER, npc, value=str(relationship), before=str(before))

    def set_mood(self, npc: str, mood: str) -> None:
        before = self.state.standing(npc).mood
        if mood != before:
            self.change(npc, mood=mood)
            self.report(Kind.MOOD, npc, value=mood, before=before)

    def set_variable(self, name: str, value: Value) -> None:
        before = self.state.variable(name)
        if value != before:
            self.state = self.state._replace(variables=self.state.variables.insert(name, value))
            self.report(Kind.VARIABLE, subject=name, value=str(value), before=str(before))

    def note(self, npc: str, key: str, value: str) -> None:
        values = self.state.attribute(npc, key)
        if value not in values:
            self.change(npc, attributes={**self.state.standing(npc).attributes, key: values | {value}})
            self.report(Kind.ATTRIBUTE, PLAYER, npc, subject=key, value=value)


def press(turn: Turn, triangle: str, cause: str) -> None:
    before = turn.state.pressure(triangle)
    total = before + PRESSURE[cause]
    turn.state = turn.state._replace(pressures=turn.state.pressures.insert(triangle, total))
    turn.report(Kind.PRESSURE, subject=triangle, value=str(total), before=str(before), why=cause)


def is_boiling(state: State, triangle: Triangle) -> bool:
    return state.pressure(triangle.id) >= triangle.threshold


def boiling(state: State, npc: str) -> list[Triangle]:
    """Return the NPC's triangles that are at or past their threshold."""
    return [each for each in state.project.triangles_of(npc) if is_boiling(state, each)]


def boil_over(turn: Turn, npc: str) -> None:
    for triangle in boiling(turn.state, npc):
        left = turn.project.config.assumed.pressure_after_boiling
        turn.state = turn.state._replace(pressures=turn.state.pressures.insert(triangle.id, left))
        turn.report(Kind.BOILED_OVER, npc, subject=triangle.id)


def strain(state: State, npc: str, fact: str) -> float:
    """Return how near its threshold the tensest triangle of this NPC or this fact is, from 0 to 1."""
    triangles = (*state.project.triangles_of(npc), *state.project.triangles_of(fact))
    return min(1.0, max([state.pressure(each.id) / each.threshold for each in triangles])) if triangles else 0.0


def flag_for(npc: str, told: str) -> AttributeGate:
    """Return the gate that holds once the NPC is caught lying about this fact."""
    return AttributeGate(npc, FLAGGED, told.partition(".")[2] or told)


def _refresh(
    turn: Turn, who: str, about: Literal["facts", "entities"], name: str, level: Level, source: Source
) -> Level:
    """Have them learn it now, and return how well they knew it before."""
    state, mind = turn.state, turn.state.mind(who)
    entries = getattr(mind, about)
    old = entries.get(name) or Entry(Level.NONE, state.tick, ())
    before = state.level_of(old)
    sources = old.sources if source in old.sources else (*old.sources, source)
    new = Entry(max(level, before), state.tick, sources, old.floor)
    turn.state = state.with_mind(who, mind._replace(**{about: entries.insert(name, new)}))
    return before


def learn(turn: Turn, who: str, fact: str, level: Level, source: Source) -> None:
    before = _refresh(turn, who, "facts", fact, level, source)
    if level > before:
        turn.report(
            Kind.LEARNED, who, source.teller, subject=fact, value=str(level), before=str(before), why=source.kind
        )
    if who != PLAYER:
        for triangle in () if before else turn.project.triangles_of(fact):
            press(turn, triangle.id, "gossip")
        return
    if level > before:
        turn.knowledge_cues.append(
            Cue("level_upgrade" if before else "fact_learned", (source.teller,) if source.teller else ())
        )
    _check_contradictions(turn, fact, is_new=not before)


def _check_contradictions(turn: Turn, fact: str, is_new: bool) -> None:
    """A contradiction is raised once. Blame can come later, when the character sees for themselves."""
    for other in turn.project.contradictions.get(fact, ()):
        if not turn.state.fact_level(other):
            continue
        if is_new:
            turn.state = turn.state._replace(contradicted=turn.state.contradicted.insert(fact).insert(other))
            turn.report(Kind.CONTRADICTION, PLAYER, subject=fact, value=other)
        liars = (*_blame(turn, fact, other), *_blame(turn, other, fact))
        if is_new:
            turn.contradiction_cues.append(Cue("knowledge_contradiction", liars))


def _blame(turn: Turn, told: str, truth: str) -> list[str]:
    facts = turn.state.mind().facts
    if not any(source.kind in PROOF for source in facts[truth].sources):
        return []
    liars = list(dict.fromkeys(each.teller for each in facts[told].sources if each.teller and not each.is_echo))
    for npc in liars:
        lies = turn.state.standing(npc).lies
        if told not in lies:
            turn.change(npc, lies=lies | {told})
            turn.report(Kind.CAUGHT, PLAYER, npc, subject=told)
            if turn.state.relationship(npc) != Relationship.HOSTILE:
                turn.relate_by_story(npc, Relationship.PERSON_OF_INTEREST)
            turn.note(npc, FLAGGED, flag_for(npc, told).value)
    return liars


def meet(turn: Turn, npc: str, level: Level = Level.SUSPECTS, source: Source = OBSERVATION, who: str = PLAYER) -> None:
    before = _refresh(turn, who, "entities", npc, level, source)
    if who != PLAYER:
        return
    if level == Level.DIRECT:
        turn.change(npc, seen=True)
    if level > before:
        turn.report(Kind.MET, PLAYER, npc, value=str(level), before=str(before))
        turn.knowledge_cues.append(Cue("level_upgrade" if before else "new_entity", (npc,)))


def learn_that(turn: Turn, npc: str, fact: str, level: Level = Level.KNOWS_OF) -> None:
    known = turn.state.standing(npc).known_to_know
    if level > known.get(fact, Level.NONE):
        turn.change(npc, known_to_know={**known, fact: level})
        turn.report(Kind.KNOWS_THAT, PLAYER, npc, subject=fact, value=str(level))


def play(turn: Turn, item: LineOrEvent, source: Source) -> None:
    """Effects come after grants, so that what the writer spelt out has the last word."""
    turn.state, effects = turn.state.with_played(item), item.effects
    for grant in item.grants:
        learn(turn, PLAYER, grant.fact, grant.level, source)
    for npc, level in effects.entities:
        meet(turn, npc, level, source)
    for npc, relationship in effects.relationships:
        turn.relate_by_story(npc, relationship)
    for npc, mood in effects.moods:
        turn.set_mood(npc, mood)
    for npc, key, value in effects.attributes:
        turn.note(npc, key, value)
    for triangle, cause in effects.pressure:
        press(turn, triangle, cause)
    for change in effects.variables:
        if (before := turn.state.variable(change.variable)) is not None:
            turn.set_variable(change.variable, change.applied(turn.project.variables[change.variable], before))

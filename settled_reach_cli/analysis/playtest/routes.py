"""The next step towards a line or an event, using only what a player can do."""

from collections import defaultdict
from collections.abc import Iterator

from settled_reach_cli.analysis.playtest.cast import Cast
from settled_reach_cli.analysis.playtest.dice import Dice
from settled_reach_cli.engine.conditions import (
    ACCESS,
    OUTCOMES,
    SITUATION,
    TRUST,
    TRUST_LEVEL,
    Cue,
    Moment,
    open_relationships,
)
from settled_reach_cli.engine.confrontation import grounds
from settled_reach_cli.engine.encounters import confronted_moment, follow_up_moment, opening_moment, options_moment
from settled_reach_cli.engine.selection import is_eligible, is_spent, monologue_odds, topics_on_offer
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import why_not_happen
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, Level
from settled_reach_cli.scenarios.steps import Step

_MOST_SOURCES = 24  # how many it thinks back through for one step, to learn again what has faded
_PAUSE: Step = {"idle": 0}  # a minute's idling would let what the thought needs fade
_CHOICES = 3  # how many sources, speakers or places it considers at each link


class Links:
    """What can lead to what, beyond the project's own index of facts."""

    def __init__(self, project: Project) -> None:
        self.opened_by: dict[str, list[LineOrEvent]] = defaultdict(list)  # by a fact, NPC, line or event
        self.closer_to: dict[str, list[LineOrEvent]] = defaultdict(list)  # by the NPC whom they make better known
        self.raising: dict[str, list[Event]] = defaultdict(list)  # by trigger
        for item in project.gated:
            parts = (part for gate in item.gates for part, helps in gate.parts if helps)
            for name in dict.fromkeys(name for part in parts for name in (*part.facts, *part.npcs, *part.items)):
                self.opened_by[name].append(item)
        for group in (project.lines, project.events.values()):
            for item in group:
                for npc in dict.fromkeys(npc for npc, _ in (*item.effects.entities, *item.effects.relationships)):
                    self.closer_to[npc].append(item)
        for event in project.events.values():
            if event.trigger:
                self.raising[event.trigger].append(event)


class Routes:
    """A step that it returns may be taken once any open encounter is left; `ask`, `choose` and `confront` at once."""

    def __init__(self, project: Project, dice: Dice) -> None:
        self._project, self._dice = project, dice
        self._cast, self._links = project.cached(Cast), project.cached(Links)
        self._found: dict[str, Step | None] = {}  # by item, while one step is being worked out

    def towards(self, item: LineOrEvent, state: State) -> Step | None:
        """Return a step that brings the item nearer, or None if none is in sight."""
        self._found = {}
        return self._once(item, state)

    def _once(self, item: LineOrEvent, state: State) -> Step | None:
        if item.id not in self._found and len(self._found) < _MOST_SOURCES:
            self._found[item.id] = None  # so that a circle of sources ends
            self._found[item.id] = self._next_step(item, state)
        return self._found.get(item.id)

    def _next_step(self, item: LineOrEvent, state: State) -> Step | None:
        if isinstance(item, Event):
            if not item.is_met_by(state.character):
                return None
        elif not item.when.is_heard_by(state.character) or item.when.lacks or is_spent(item, state):
            return None
        closed = [gate for gate in item.gates if not gate.holds(state)]
        if closed:
            steps = []
            for gate in closed:
                if (step := self._opening(gate, state)) is None:
                    return None
                steps.append(step)
            return self._dice.pick(steps)
        if isinstance(item, Event):
            return {"event": item.id}
        if item.is_monologue:
            return self._thinking(item, state)
        for npc in self._speakers(item, state):
            if step := self._hearing(item, npc, state):
                return step
        return None

    def _opening(self, gate: Gate, state: State) -> Step | None:
        for part, helps in gate.parts:
            if not helps or part.holds(state):
                continue
            for npc in part.watched:
                if npc in self._project.npcs and not state.in_view(npc):
                    return self._observing(self._project.npcs[npc], state)
            if step := self._replaying(list(self._sources(part)), state):
                return step
        return None

    def _sources(self, part: Gate) -> Iterator[LineOrEvent]:
        """Yield what could make a simple gate hold."""
        for need in part.needs:
            for source in self._project.granted_by.get(need.fact, ()):
                if dict(source.grants)[need.fact] >= need.level:
                    yield source
        for name in part.items:
            yield from self._project.items_named(name)
        for npc, wanted in part.relationships.items():
            for source in self._links.closer_to.get(npc, ()):
                if dict(source.effects.relationships).get(npc) in wanted:
                    yield source

    def _replaying(self, sources: list[LineOrEvent], state: State) -> Step | None:
        """Return a step towards a source that has played before. One that has not is an aim in its own right."""
        played = [each for each in sources if state.has_played(each.id)]
        steps = (self._once(source, state) for source in self._dice.shuffled(played, _CHOICES))
        return next(filter(None, steps), None)

    def _speakers(self, line: Line, state: State) -> Iterator[Npc]:
        if state.encounter and line.when.is_for(npc := self._project.npcs[state.encounter.npc]):
            yield npc
            if line.when.npc:
                return
        for npc in self._dice.shuffled(self._project.speakers_of(line), _CHOICES):
            if npc.id in self._cast.speakers:
                yield npc

    def _place_for(self, npc: Npc, state: State, wanted: str | None = None) -> str | None:
        return wanted or (state.location if npc.goes_to(state.location) else self._dice.pick(npc.locations))

    def _observing(self, npc: Npc, state: State, wanted: str | None = None) -> Step:
        place = self._place_for(npc, state, wanted)
        return {"observe": self._cast.names[npc.id]} if place == state.location else {"enter": place}

    def _hearing(self, line: Line, npc: Npc, state: State) -> Step | None:
        place = self._place_for(npc, state, line.when.location)
        if not npc.goes_to(place):
            return None
        ways = [way for way in self._ways(line, npc, state.moved_to(place)) if SITUATION.holds(line.when, way[0])]
        for now, step in ways:
            if is_eligible(line, now):
                return self._with_topic(step, line, now) if place == state.location else {"enter": place}
        return self._growing_closer(line, ways[0][0], state) if ways else None

    def _ways(self, line: Line, npc: Npc, state: State) -> Iterator[tuple[Moment, Step]]:
        """Yield each moment in which the line might play, with the next step towards it."""
        when, name = line.when, self._cast.names[npc.id]
        talk = {"talk": name}
        is_with_them = state.encounter is not None and state.encounter.npc == npc.id
        if not when.by_player:
            yield follow_up_moment(state, npc), {"ask": name} if is_with_them else talk
        elif not self._cast.can_be_named(line):
            return
        elif is_with_them and (now := options_moment(state)):
            yield now, {"choose": line.id}
        yield opening_moment(state, npc), talk
        if CONFRONTATION in when.situations and when.outcome in (None, OUTCOMES[npc.tolerance]) and grounds(state, npc):
            yield confronted_moment(state, npc), {"confront": name} if is_with_them else talk

    def _with_topic(self, step: Step, line: Line, now: Moment) -> Step:
        """The line could play, so its topics are on offer, unless one names a stranger."""
        offered = list(line.topics) if "ask" in step else []
        if any(topic in self._project.npc_ids for topic in offered):
            offered = topics_on_offer(now)
        return next(({**step, "topic": topic} for topic in line.topics if topic in offered), step)

    def _growing_closer(self, line: Line, now: Moment, state: State) -> Step | None:
        """Return a step towards the access or the trust that the line lacks."""
        when, npc = line.when, now.npc
        closer = self._links.closer_to.get(npc.id, ())
        if ACCESS.holds(when, now) and TRUST.admits(when, now.relationship):
            level = TRUST_LEVEL[when.trust]
            if TRUST.holds(when, now):
                return None
            if level <= Level.KNOWS_OF:
                return self._observing(npc, state, when.location)
            sources = [each for each in closer if dict(each.effects.entities).get(npc.id, Level.NONE) >= level]
        else:
            opening = set(open_relationships(when))
            sources = [each for each in closer if dict(each.effects.relationships).get(npc.id) in opening]
        return self._replaying(sources, state)

    def _thinking(self, line: Line, state: State) -> Step | None:
        when = line.when
        trigger, place = when.trigger or "", when.location or state.location
        cue = Cue(trigger, (when.npc,) if when.npc else ())
        if not any(each is line for each in monologue_odds(state.moved_to(place), cue).lines):
            return None
        if trigger == "enter_location":
            elsewhere = (each for each in self._dice.shuffled(self._cast.places) if each != state.location)
            goal = place if place != state.location else next(elsewhere, None)
            return {"enter": goal} if goal else None
        if trigger in ("observe_npc", "post_conversation"):
            return self._thinking_of_someone(line, state)
        step = _PAUSE if trigger == "time_idle" else self._raising(trigger, state)
        return {"enter": place} if step and place != state.location else step

    def _thinking_of_someone(self, line: Line, state: State) -> Step | None:
        when = line.when
        anyone = self._dice.shuffled(self._cast.at(when.location or state.location))
        npc = self._project.npcs.get(when.npc) if when.npc else next(anyone, None)
        if npc is None or (when.location and not npc.goes_to(when.location)):
            return None
        step = self._observing(npc, state, when.location)
        if when.trigger == "observe_npc" or "enter" in step:
            return step
        return {"talk": self._cast.names[npc.id]} if npc.id in self._cast.speakers else None

    def _raising(self, trigger: str, state: State) -> Step | None:
        events = self._dice.shuffled(self._links.raising.get(trigger, ()))
        return next(({"event": event.id} for event in events if not why_not_happen(event, state)), None)

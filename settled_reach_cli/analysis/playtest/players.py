"""The two simulated players, and the simulated game around them. Each chooses steps, and takes none itself."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import TypeVar

from settled_reach_cli.engine.actions import Kind, Occurrence
from settled_reach_cli.engine.encounters import follow_up_moment, grounds
from settled_reach_cli.engine.selection import is_eligible, topics_on_offer
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Grant, Line, LineOrEvent, Npc
from settled_reach_cli.model.grouping import indexed
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Value
from settled_reach_cli.model.vocabulary import PLAYER, Phase, Relationship
from settled_reach_cli.scenarios.offers import can_meet, options_on_offer
from settled_reach_cli.scenarios.steps import Step, places_named, short_name
from settled_reach_cli.solver.relaxed import Relaxed
from settled_reach_cli.solver.task import Atom, Formula, GaveUpError, Operator, Variable, Way, satisfy
from settled_reach_cli.solver.translation.indexes import game_may_grant
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import FOR_PROMISES

_PATIENCE = 12  # steps spent on one aim before another gets a turn
_TURNS = 6  # how often in a run it takes up the same aim
_LOOKS = 8  # how many unheard items it considers before it takes a step at random
_NEWS = 40  # how many of the items that one change may have opened it keeps in mind
_IN_AN_ENCOUNTER = ("ask", "choose", "confront")
_PAUSE: Step = {"idle": 0}  # a minute's idling would let what the thought needs fade
_AT_WILL = ("location", "seen", "confidence", "encounter")  # variables that a player sets, in the order to do so
_PHASES = list(Phase)
T = TypeVar("T")


class Dice:
    """A run's own random choices. They rest on `random()` alone, which is the same on every Python."""

    def __init__(self, *seed: object) -> None:
        self._random = Random(" ".join(map(str, seed))).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def happens(self, chance: float) -> bool:
        return self._random() < chance

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> Iterator[T]:
        """Yield the items in a random order. Taking a few of a long list costs only those few."""
        moved: dict[int, int] = {}
        for left in range(len(items), 0, -1):
            index = self.below(left)
            yield items[moved.get(index, index)]
            moved[index] = moved.get(left - 1, left - 1)


class Cast:
    """Who and what a run can come across, indexed once for a project."""

    def __init__(self, project: Project) -> None:
        self.npcs = list(project.npcs.values())
        self.places = list(project.cached(places_named))
        self.names = {name: short_name(project, name) for name in project.npcs}
        self.speakers: dict[str, Npc] = {}
        for npc in self.npcs:
            with suppress(SrError):
                self.speakers[npc.id] = project.speaker(npc.id)
        by_hand = [event for event in project.events.values() if not event.automatic]
        self.events = {name: [event for event in by_hand if event.is_met_by(name)] for name in project.characters}
        self.items: list[LineOrEvent] = [*project.lines, *project.events.values()]
        self.game_grants = _game_grants(project)
        self.game_values = _game_values(project)
        self.tasks: dict[tuple[str, Profile], Task] = {}  # by character and profile, for the seeker's runs to share
        self._at: dict[str | None, list[Npc]] = {}
        self._may_leave = any(npc.gates for npc in self.npcs)

    def at(self, place: str | None, state: State) -> list[Npc]:
        """Return the NPCs who can be found there now."""
        if place not in self._at:
            self._at[place] = [npc for npc in self.npcs if npc.goes_to(place)]
        return list(filter(state.is_present, self._at[place])) if self._may_leave else self._at[place]


def _options(state: State) -> list[Line]:
    """Return the options on offer, less any whose id an earlier line has taken, since no step can name it."""
    return [line for line in options_on_offer(state) if state.project.lines_by_id[line.id] is line]


def _game_values(project: Project) -> list[tuple[str, Value]]:
    """Return what game code may set each `external` variable to: any state, or a number at or beside a gate's."""
    found: list[tuple[str, Value]] = []
    for variable in (each for each in project.variables.values() if each.external):
        parts = (part for gate in project.varied_gates for part, _ in gate.parts if variable.id in part.variables)
        named = (each for part in parts for each in part.compared_with if isinstance(each, int))
        values = sorted({each + by for each in named for by in (-1, 0, 1)}) if variable.numbers else variable.values
        found += [(variable.id, each) for each in values if variable.can_be(each)]
    return found


def _game_grants(project: Project) -> dict[str, list[Grant]]:
    """Return what game code may grant each character: the facts that gates ask for, and the content leaves to it."""
    holders = (project.gated, project.npcs.values(), project.promises.values())
    gates = {gate for group in holders for each in group for gate in each.gates}
    asked = {Grant(need.fact, need.level) for gate in gates for part, _ in gate.parts for need in part.needs}
    grants = (each for each in sorted(asked) if each.fact in project.facts and game_may_grant(project, each.fact))
    return indexed(grants, lambda grant: project.facts[grant.fact].characters or project.characters)


class Wanderer:
    """Each kind of step that can be taken is as likely as any other, and so is each step of that kind.

    But it always answers a line that has options of its own.
    """

    def __init__(self, state: State, dice: Dice) -> None:
        self.cast, self.dice = state.project.cached(Cast), dice
        self._outside: list[Callable[[State], Step | None]] = [
            self._go,
            self._talk,
            self._observe,
            self._meet_event,
            lambda state: {"idle": 1},
        ]
        self._inside: list[Callable[[State, Npc], Step | None]] = [self._ask, self._choose, self._confront, self.leave]
        self._questions = [self._ask_openly, self._ask_topic, self._ask_about]

    def next_step(self, state: State) -> Step:
        if answers := self._answers(state):
            return {"choose": self.dice.pick(answers).id}
        if state.encounter:
            npc = state.project.npcs[state.encounter.npc]
            return next(step for kind in self.dice.shuffled(self._inside) if (step := kind(state, npc)))
        return next(step for kind in self.dice.shuffled(self._outside) if (step := kind(state)))

    def notice(self, happened: Sequence[Occurrence]) -> None:
        """It remembers nothing."""

    def leave(self, state: State, npc: Npc) -> Step:
        return {"leave": self.cast.names[npc.id]}

    def _answers(self, state: State) -> list[Line]:
        """Return the options that follow up the line just said."""
        if not (state.encounter and state.encounter.last in state.project.replies):
            return []
        return [line for line in _options(state) if line.when.replies_to]

    def _go(self, state: State) -> Step | None:
        places = self.dice.shuffled(self.cast.places)
        return next(({"enter": place} for place in places if place != state.location), None)

    def _talk(self, state: State) -> Step | None:
        here = self.dice.shuffled(self.cast.at(state.location, state))
        return next(({"talk": self.cast.names[npc.id]} for npc in here if npc.id in self.cast.speakers), None)

    def _observe(self, state: State) -> Step | None:
        here = self.cast.at(state.location, state)
        return {"observe": self.cast.names[self.dice.pick(here).id]} if here else None

    def _meet_event(self, state: State) -> Step | None:
        events = self.dice.shuffled(self.cast.events[state.character])
        return next((step for event in events if (step := self._attend(event, state))), None)

    def _attend(self, event: Event, state: State) -> Step | None:
        """Return the step that meets the event, or first goes to its place."""
        if not (all(gate.holds(state) for gate in event.gates) and can_meet(state, event)):
            return None
        return {"event": event.id} if event.location in (None, state.location) else {"enter": event.location}

    def _ask(self, state: State, npc: Npc) -> Step:
        return next(step for kind in self.dice.shuffled(self._questions) if (step := kind(state, npc)))

    def _ask_openly(self, state: State, npc: Npc) -> Step | None:
        return {"ask": self.cast.names[npc.id]}

    def _ask_topic(self, state: State, npc: Npc) -> Step | None:
        topics = topics_on_offer(follow_up_moment(state, npc))
        return {"ask": self.cast.names[npc.id], "topic": self.dice.pick(topics)} if topics else None

    def _ask_about(self, state: State, npc: Npc) -> Step | None:
        for other in self.dice.shuffled(self.cast.npcs):
            if other is not npc and state.has_heard_of(other.id):
                return {"ask": self.cast.names[npc.id], "about": self.cast.names[other.id]}
        return None

    def _choose(self, state: State, npc: Npc) -> Step | None:
        offered = _options(state)
        return {"choose": self.dice.pick(offered).id} if offered else None

    def _confront(self, state: State, npc: Npc) -> Step | None:
        has_just_confronted = state.encounter and state.encounter.outcome
        return {"confront": self.cast.names[npc.id]} if not has_just_confronted and grounds(state, npc) else None


def _opened_by(project: Project) -> dict[str, list[LineOrEvent]]:
    """Return the items whose gates ask for each fact, NPC, line, event or variable."""

    def asked_for(item: LineOrEvent) -> Iterator[str]:
        parts = (part for gate in item.gates for part, helps in gate.parts if helps)
        return (name for part in parts for name in (*part.facts, *part.npcs, *part.items, *part.variables))

    return indexed(project.gated, asked_for)


def _as_player(state: State) -> Relaxed:
    """Return the pass in which a player does again what they have done. A new source is an aim in its own right."""

    def ways(atom: Atom) -> list[Way]:
        return [way for way in atom.ways if (item := way.operator.item) and state.has_played(item.id)]

    return Relaxed(state, lambda atom: atom.variable.key[0] in _AT_WILL or atom.holds(state), ways)


class Seeker(Wanderer):
    """It goes after what has just opened, before that fades; then after anything unheard. It knows of no promise."""

    def __init__(self, state: State, dice: Dice) -> None:
        super().__init__(state, dice)
        self._project = state.project
        tasks, key = self.cast.tasks, (state.character, state.profile)
        self._task = tasks.get(key) or tasks.setdefault(key, Task(state, FOR_PROMISES))
        self._aims: list[LineOrEvent] = []  # the most pressing last
        self._steps_spent: Counter[str] = Counter()
        self._round: Iterator[LineOrEvent] = iter(())  # of every item, in a random order
        self._noticed: set[tuple[str | None, ...]] = set()

    def notice(self, happened: Sequence[Occurrence]) -> None:
        for each in happened:
            name = each.line.id if each.line else _changed(each)
            if name is None or (name, each.kind, each.value) in self._noticed:
                continue
            self._noticed.add((name, each.kind, each.value))
            if name in self._project.npcs:
                self._aims += islice(self.dice.shuffled(self._project.dialogue_of(self._project.npcs[name])), _NEWS)
            self._aims += islice(self.dice.shuffled(self._project.cached(_opened_by).get(name, ())), _NEWS)

    def next_step(self, state: State) -> Step:
        if unsaid := [line for line in self._answers(state) if not state.has_played(line.id)]:
            return {"choose": self.dice.pick(unsaid).id}
        relaxed = _as_player(state)
        step = self._for_an_aim(relaxed)
        for _ in range(_LOOKS):
            if step:
                break
            self._aims += self._another(state)
            step = self._for_an_aim(relaxed)
        if step is None:
            return super().next_step(state)
        if state.encounter and not any(kind in step for kind in _IN_AN_ENCOUNTER):
            return self.leave(state, self._project.npcs[state.encounter.npc])
        return step

    def _for_an_aim(self, relaxed: Relaxed) -> Step | None:
        while self._aims:
            aim = self._aims[-1]
            if self._is_wanted(aim, relaxed.state) and (step := self._towards(aim, relaxed)):
                self._steps_spent[aim.id] += 1
                if self._steps_spent[aim.id] % _PATIENCE == 0:
                    self._aims.pop()
                return step
            self._aims.pop()
        return None

    def _is_wanted(self, item: LineOrEvent, state: State) -> bool:
        return not state.has_played(item.id) and self._steps_spent[item.id] < _PATIENCE * _TURNS

    def _another(self, state: State) -> Iterable[LineOrEvent]:
        """Return the next unheard item, if the round of them all is not over."""
        for item in self._round:
            if self._is_wanted(item, state):
                return (item,)
        self._round = self.dice.shuffled(self.cast.items)
        return ()

    def _towards(self, item: LineOrEvent, relaxed: Relaxed) -> Step | None:
        """Return a step that brings the item nearer. All but those of an encounter wait until it is left."""
        able = (each for each in reversed(self._task.operators(item)) if each.steps and relaxed.can(each.condition))
        operator = next(able, None)
        if operator is None:
            return None
        need = operator.condition
        while earlier := list(relaxed.needs(need)):
            way = relaxed.best_way(self.dice.pick(earlier))
            assert way
            operator, need = way
        return self._taking(operator, need, relaxed)

    def _taking(self, operator: Operator, need: Formula, relaxed: Relaxed) -> Step | None:
        """Return the next step of an operator that lacks only what the player sets at will."""
        state = relaxed.state
        try:
            choice = satisfy(
                need, lambda each: each.read(state), lambda atom: relaxed.cost(atom) + 1 - atom.holds(state)
            )
        except GaveUpError:
            return None
        if choice is None or operator.steps is None:
            return None
        unmet = [each for each, mask in choice.items() if not each.within(mask).holds(state)]
        if any(each.key[0] not in _AT_WILL for each in unmet):
            return None
        if unmet:
            first = min(unmet, key=lambda each: _AT_WILL.index(str(each.key[0])))
            return self._setting(first, choice[first], state)
        item = operator.item
        if isinstance(item, Event):
            return self._attend(item, state)
        if item is None or item.is_monologue:
            return item and self._thinking(item, state)
        step = operator.steps(state)[0]
        if "choose" not in step:
            return self._hearing(item, step, state)
        # A player cannot say which reply is to come.
        offered = (line.id for line in _options(state))
        return {"choose": step["choose"]} if step["choose"] in offered else None

    def _setting(self, variable: Variable, mask: int, state: State) -> Step | None:
        match variable.key:
            case ("location",):
                places, wanted = self.dice.shuffled(self.cast.places), variable.within(mask)
                return next(({"enter": each} for each in places if wanted.holds(state.moved_to(each))), None)
            case (kind, str(name)) if npc := self._project.npcs.get(name):
                if kind != "encounter":
                    return self._visit("observe", npc, state)
                return self._confront(state, npc) if _is_with(state, npc) else self._visit("talk", npc, state)
        return None

    def _visit(self, kind: str, npc: Npc, state: State) -> Step | None:
        if not state.is_present(npc):
            return None
        if not npc.goes_to(state.location):
            return {"enter": self.dice.pick(npc.locations)}
        return {kind: self.cast.names[npc.id]} if kind == "observe" or npc.id in self.cast.speakers else None

    def _hearing(self, line: Line, step: Step, state: State) -> Step | None:
        """A player cannot say which line is to come, only ask about its topic."""
        npc = self._project.npc(step.get("confront") or step.get("ask") or step["talk"])
        if not _is_with(state, npc):
            return self._visit("talk", npc, state)
        if not is_eligible(line, now := follow_up_moment(state, npc)):
            return self._visit("confront" if "confront" in step else "talk", npc, state)
        offered = topics_on_offer(now) if any(each in self._project.npc_ids for each in line.topics) else line.topics
        ask = {"ask": self.cast.names[npc.id]}
        return next(({**ask, "topic": each} for each in line.topics if each in offered), ask)

    def _thinking(self, line: Line, state: State) -> Step | None:
        """Return the player's step that raises the thought's trigger."""
        when = line.when
        if when.trigger == "enter_location":
            return self._go(state)
        if when.trigger == "time_idle":
            return _PAUSE
        if when.trigger in ("observe_npc", "post_conversation"):
            anyone = self.dice.shuffled(self.cast.at(state.location, state))
            npc = self._project.npcs.get(when.npc) if when.npc else next(anyone, None)
            return self._visit("observe" if when.trigger == "observe_npc" else "talk", npc, state) if npc else None
        raising = (each for each in self.cast.events[state.character] if each.trigger == when.trigger)
        return next((step for each in raising if (step := self._attend(each, state))), None)


def _is_with(state: State, npc: Npc) -> bool:
    return state.encounter is not None and state.encounter.npc == npc.id


def _changed(occurrence: Occurrence) -> str | None:
    """Return the fact, event, variable or NPC that something new may turn on."""
    if occurrence.kind in (Kind.EVENT, Kind.VARIABLE) or (occurrence.kind == Kind.LEARNED and occurrence.who == PLAYER):
        return occurrence.subject
    if occurrence.kind in (Kind.RELATIONSHIP, Kind.MET, Kind.ATTRIBUTE, Kind.CAUGHT):
        return occurrence.to
    return None


class World:
    """What the game does while the player plays, by the settings under `assumed`.

    It keeps within what the proofs allow a playthrough, so a run can never break a promise that they call kept.
    """

    def __init__(self, now: Callable[[], State], dice: Dice) -> None:
        """`now` gives the run's state, which each step that is yielded may change."""
        self._now, state = now, now()
        self._cast, self._assumed = state.project.cached(Cast), state.project.config.assumed
        self._dice, self._first_phase = dice, _PHASES.index(state.phase)

    def minutes_in(self, seconds: int) -> int:
        """Return how many whole minutes pass in that long: the right number on average.

        The engine's clock has no seconds. If it ticked on every sixth step, what was learned on the fifth would fade
        at once. By chance, a fact lasts as long on average whenever it is learned.
        """
        minutes, rest = divmod(seconds, 60)
        return minutes + self._dice.happens(rest / 60)

    def after_encounter(self, npc: str) -> Iterator[Step]:
        """Yield the step by which a relationship grows, if enough talks have been had and the story has not set it."""
        standing = self._now().standing(npc)
        if standing.set_by_story:
            return
        for before, after, talks in (
            (Relationship.UNKNOWN, Relationship.KNOWN, self._assumed.talks_to_known),
            (Relationship.KNOWN, Relationship.FRIENDLY, self._assumed.talks_to_friendly),
        ):
            if standing.relationship == before and 0 < talks <= standing.interactions:
                yield {"set": {"relationship": {self._cast.names[npc]: str(after)}}}

    def at_minute(self, minute: int) -> Iterator[Step]:
        """Yield what happens as this minute begins."""
        assumed = self._assumed
        if assumed.phase_minutes and minute % assumed.phase_minutes == 0:
            phase = _PHASES[(self._first_phase + minute // assumed.phase_minutes) % len(_PHASES)]
            yield {"set": {"phase": str(phase)}}
        for npc in self._cast.npcs:
            if self._once_in(assumed.converse_minutes):
                yield from self._conversation(self._now(), npc)
        if self._cast.game_values and self._once_in(assumed.game_grant_minutes):
            yield {"set": {"variables": dict([self._dice.pick(self._cast.game_values)])}}
        if self._once_in(assumed.game_grant_minutes):
            state = self._now()
            for fact, level in self._dice.shuffled(self._cast.game_grants.get(state.character, ())):
                if state.fact_level(fact) < level:
                    yield {"learn": {"fact_id": fact, "confidence": str(level)}}
                    break

    def _once_in(self, minutes: int) -> bool:
        return minutes > 0 and self._dice.happens(1 / minutes)

    def _conversation(self, state: State, npc: Npc) -> Iterator[Step]:
        cast, dice = self._cast, self._dice
        place = dice.pick(npc.locations or cast.places or [None])
        other = next((each for each in dice.shuffled(cast.at(place, state)) if each is not npc), None)
        if other is None or not state.is_present(npc):
            return
        step: dict[str, object] = {"converse": [cast.names[npc.id], cast.names[other.id]]}
        if place == state.location:
            step["overheard" if dice.happens(self._assumed.overhear) else "seen"] = True
        yield step

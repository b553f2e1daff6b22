"""The whole task for one character: which operators play each item, and which change each variable."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from settled_reach_cli.engine.conditions import CONDITIONS, THOUGHT_CONDITIONS
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import PRESSURE, PROOF, flag_for
from settled_reach_cli.model.blocks import KINDS
from settled_reach_cli.model.content import Effects, Event, Line, LineOrEvent, Npc, Triangle, When
from settled_reach_cli.model.gates import Block, FactGate, Gate
from settled_reach_cli.model.vocabulary import FLAGGED, Level
from settled_reach_cli.scenarios.steps import Step, short_name
from settled_reach_cli.solver.task import TRUE, Effect, Formula, Operator, Signal, Variable, all_of, any_of, regressed
from settled_reach_cli.solver.translation.dialogue import Dialogue, Mode, Replies
from settled_reach_cli.solver.translation.hearsay import Hearsay
from settled_reach_cli.solver.translation.indexes import (
    changed_by_effects,
    clock_values,
    game_may_grant,
    is_for,
    is_the_games,
    timers,
)
from settled_reach_cli.solver.translation.outcome import Lies, Outcome, Thoughts, results_of
from settled_reach_cli.solver.translation.variables import (
    NEW_SCENE,
    PRESSURE_UNIT,
    Rules,
    Variables,
    learning,
    remembered,
    waiting,
)
from settled_reach_cli.solver.witness import Goal

# All that has been translated, or that cannot bear on what may play. Anything else in the model stops every proof.
_KNOWN: dict[str, tuple[Iterable[str], str]] = {
    "the prerequisite": (
        [kind.__name__ for kind in KINDS],
        "RelationshipGate FactGate AttributeGate EntityGate SeenGate NpcKnowsGate KnowsThatGate PlayedGate AnyOfGate "
        "UnlessGate VariableGate SinceGate",
    ),
    "the condition": (
        [each.name for each in (*CONDITIONS, *THOUGHT_CONDITIONS)],
        "Place Audience Reply Situation Access Trust Implemented Subject Exchange Presence",
    ),
    "the effect": (Effects._fields, "relationships moods attributes entities pressure variables"),
    "a line's": (
        [*Line._fields, *When._fields],
        "id text origin when moods topics tags priority grants effects once lie notes npc role character location "
        "trigger access situations trust outcome by_player gates needs lacks replies_to weight cooldown ending",
    ),
    "an event's": (
        Event._fields,
        "id origin description source characters trigger gates needs grants effects location automatic cooldown ending",
    ),
    "an NPC's": (
        Npc._fields,
        "id name role origin aliases locations tier tolerance gossip secrets knows relationships declared gates "
        "is_alias_taken",
    ),
}
_UNKNOWN = [f"{kind} `{name}`" for kind, (names, known) in _KNOWN.items() for name in set(names) - set(known.split())]
_MOST_ASKED = 2  # NPCs outside a triangle, whom the player may ask about it
_GRANT_COST = 40
_SET_BY_EFFECTS = ("relationship", "attribute", "confidence", "variable")


class Events:
    """Those that the player meets, those that are automatic, and the steps that move the character on their way."""

    def __init__(self, variables: Variables, lies: Lies, thoughts: Thoughts) -> None:
        self._variables, self._lies, self._thoughts, self._project = variables, lies, thoughts, variables.project

    def operator(self, event: Event, is_complete: bool) -> Operator:
        return self._operator(event, is_complete and event.automatic)

    @remembered
    def _operator(self, event: Event, is_forced: bool) -> Operator:
        variables, places = self._variables, (event.location,) if event.location else ()
        can_happen, played = all_of(variables.is_ready(event), variables.at(places)), variables.played(event.id)
        effects = partial(self._effects, event)
        if is_forced:
            is_due = variables.at_end_of_step(all_of(can_happen, played.equals(0)))
            return Operator(is_due, effects, lambda state: [], item=event, is_forced=True, rank=self._ranks[event.id])
        results = results_of(variables, event)
        if event.automatic:  # by the time that a witness has brought its prerequisites about, it has happened
            is_due = any_of(can_happen, played.equals(1))
            return Operator(is_due, effects, lambda state: [], results=results, item=event, is_sure=False)
        return Operator(
            can_happen, effects, lambda state: [{"event": event.id}], results=results, item=event, places=places
        )

    def _effects(self, event: Event) -> Sequence[Effect | Signal]:
        outcome = Outcome(self._variables, self._lies)
        outcome.play(event, is_proof=event.source in PROOF)
        if event.trigger:
            outcome.raise_trigger(event.trigger)
        return self._thoughts.ending(outcome)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {event.id: rank for rank, event in enumerate(self._project.automatic_events, 1)}

    @cached_property
    def _places(self) -> list[str]:
        """Return where an automatic event waits."""
        return sorted({each.location for each in self._project.automatic_events if each.location})

    def with_arrivals(self, operators: Iterable[Operator]) -> Iterator[Operator]:
        """Yield them, and each again as the step that goes to its place, if an automatic event waits there.

        Anywhere else, that is no different from going there first.
        """
        for operator in operators:
            yield operator
            if operator.places and operator.places[0] in self._places:
                yield self._arriving(operator, operator.places, False)
            elif isinstance(item := operator.item, Line) and item.when.trigger == "enter_location":
                is_raised = not operator.is_forced and not item.when.npc
                yield from (self._arriving(operator, (place,), True) for place in self._places if is_raised)

    @remembered
    def _arriving(self, operator: Operator, places: tuple[str, ...], is_entering: bool) -> Operator:
        move: list[Effect | Signal] = [NEW_SCENE, Effect(TRUE, self._variables.moving_to(places[0]))]
        entering = [{"enter": places[0], "thought": operator.item.id}] if is_entering and operator.item else []
        return Operator(
            all_of(~self._variables.at(places), regressed(operator.condition, move)),
            lambda: [*move, *operator.effects],
            (lambda state: entering) if entering else operator.steps,
            results=operator.results,
            item=operator.item,
            is_sure=operator.is_sure,
        )


class Task:
    """What a question touches is translated when it is first asked for, and once."""

    def __init__(self, start: State, rules: Rules) -> None:
        if _UNKNOWN:
            raise NotImplementedError(f"The solver has no translation for {_UNKNOWN[0]}")
        self.start, self.project, self.rules = start, start.project, rules
        self.variables = Variables(start, rules, self._find)
        self.lies = Lies(self.variables)
        self._thoughts = Thoughts(self.variables, self.lies)
        self.dialogue = Dialogue(self.variables, self.lies, self._thoughts)
        self._hearsay = Hearsay(self.variables, self.lies, self._thoughts)
        self._replies = Replies(self.variables, self._thoughts, self.dialogue)
        self._events = Events(self.variables, self.lies, self._thoughts)
        self._found: dict[tuple[Variable, bool], list[Operator]] = {}

    def condition(self, gates: Block) -> Formula:
        return self.variables.block(gates)

    def gate(self, gate: Gate) -> Formula:
        return self.variables.gate(gate)

    def knows(self, fact: str, level: Level = Level.SUSPECTS) -> Formula:
        return self.gate(FactGate(fact, level))

    def playing(self, item: LineOrEvent, by: str | None = None) -> Goal:
        """Return the goal that the item plays; or that this NPC says it."""
        if by and isinstance(item, Line):
            operators = partial(self._by, item, by)
        else:
            operators, by = partial(self.operators, item), None
        writers = lambda: list(self._events.with_arrivals(operators(True)))  # noqa: E731
        return Goal(item=item, sources=operators(False), writers=writers, by=by)

    def unanswered(self, option: Line, npc: str) -> Formula:
        """Return that the option is on offer, and that the NPC would have no reply to it."""
        return self._replies.unanswered(option, npc)

    def _by(self, line: Line, npc: str, is_complete: bool) -> list[Operator]:
        if not self._is_theirs(line):
            return []
        return self._replies.by(line, npc, is_complete) if line.when.is_reply else self.dialogue.by(line, npc)

    def _is_theirs(self, item: LineOrEvent) -> bool:
        return is_for(item, self.start.character, self.project) and not (isinstance(item, Line) and item.when.lacks)

    def conditions(self, item: LineOrEvent) -> list[Formula]:
        """Return those of `operators(item)`. For a thought that is sooner done without them."""
        if isinstance(item, Line) and item.when.trigger:
            return [self._thoughts.can_be_raised(item)] if self._is_theirs(item) else []
        return [each.condition for each in self.operators(item)]

    def operators(self, item: LineOrEvent, is_complete: bool = False) -> list[Operator]:
        """Return those that play the item: enough to reach it, or if complete, with all their side effects."""
        if not self._is_theirs(item):
            return []
        if isinstance(item, Event):
            return [self._events.operator(item, is_complete)]
        if item.when.trigger:
            return [self._thoughts.raised(item), *(self._thoughts.forced(item) if is_complete else ())]
        if item.when.is_reply:
            said = [x for npc in self.project.speakers_of(item) for x in self._replies.by(item, npc.id, is_complete)]
            return said + self.dialogue.in_doubt(item) + self._after_the_unknown(item)
        ways = self.dialogue.writers(item) if is_complete else self.dialogue.sources(item)
        return ways + self._after_the_unknown(item) if item.when.replies_to else ways

    @remembered
    def _after_the_unknown(self, line: Line) -> list[Operator]:
        """A reply to no line, or to one of the wrong kind, is reported where it stands, and should kill no other."""
        is_sound = all(self.project.can_reply(line, name) for name in line.when.replies_to)
        return [] if is_sound else [self.dialogue.unvouched(line)]

    def _find(self, variable: Variable, is_complete: bool) -> list[Operator]:
        if variable.is_local and not is_complete:  # any step may set it, for all that the relaxed pass knows
            tables = map(variable.set_to, range(1, variable.size))
            return [Operator(TRUE, (), None, results={variable: table}) for table in tables]
        if (variable, is_complete) not in self._found:
            setter = variable.setter
            others: Iterable[Operator] = ()
            if not setter or setter.condition is not TRUE:
                others = self._changing(variable, is_complete)
            elif is_complete and variable.key[0] in _SET_BY_EFFECTS and self._has_long_steps:
                # Game code can do whatever the story does to it, but not in the middle of a step.
                others = (each for each in self._changing(variable, True) if each.is_forced)
            others = self._events.with_arrivals(others) if is_complete else others
            self._found[variable, is_complete] = list(dict.fromkeys([*([setter] if setter else []), *others]))
        return self._found[variable, is_complete]

    @property
    def _has_long_steps(self) -> bool:
        """Return whether anything may come between a step's action and its end, other than one thought."""
        project = self.project
        return bool(project.automatic_events or project.replies or any(npc.gates for npc in project.npcs.values()))

    def _changing(self, variable: Variable, is_complete: bool) -> Iterator[Operator]:
        project = self.project

        def playing(items: Iterable[LineOrEvent]) -> Iterator[Operator]:
            return (each for item in items for each in self.operators(item, is_complete))

        match variable.key:
            case ("fact", str(fact)):
                yield from playing(project.granted_by.get(fact, ()))
                yield from self._hearsay.of(fact, is_complete)
                yield from self._game_grants(fact)
                yield from self._waits(is_complete)
            case ("played", str(name)):
                yield from playing(project.items_named(name))
                # Either is reported where it stands, and should kill no line.
                if not project.items_named(name) or name in project.repeated_ids:
                    yield Operator(TRUE, [Effect(TRUE, {variable: (1, 1)})], None)
            case ("told", str(npc), str(fact)):
                yield from self._told_by(npc, fact, is_complete)
            case ("proved", str(fact)):
                yield from self._proving(fact, is_complete)
            case ("rumour", str(fact)):
                yield from (*self._hearsay.spreading(fact), *self._waits(is_complete))
            case ("relationship" | "fixed", str(npc)):
                yield from playing(project.cached(changed_by_effects).get(("fixed", npc), ()))
                yield from self.dialogue.confrontations(npc)
                yield from self._catching(npc, self.lies.of(npc), is_complete)
            case ("attribute", str(npc), str(key), str(value)):
                yield from playing(project.cached(changed_by_effects).get(("attribute", npc, key, value), ()))
                lies = [fact for fact in self.lies.of(npc) if flag_for(npc, fact).value == value]
                yield from self._catching(npc, lies if key == FLAGGED else [], is_complete)
            case ("seen", str(npc)):
                yield from playing(project.cached(changed_by_effects).get(("seen", npc), ()))
                yield self._observing(npc)
                yield from self.variables.confidence(npc).sources()
            case ("encounter", str(npc)):
                yield from self.dialogue.openers(npc, is_complete)
                yield self._leaving
                yield from [self.dialogue.gone(npc)] if is_complete else ()
            case ("last", str(npc), str(name)):
                line = project.lines_by_id.get(name)
                if line and not line.is_players and not self._after_the_unknown(line):
                    yield from self._by(line, npc, is_complete) if npc in project.npcs else ()
                else:
                    yield from self._anything(variable)
                yield self._leaving  # whatever else ends it leaves the player no worse off
            case ("local", ("asked", str(option), str(npc))):
                yield from self._replies.exchange(project.lines_by_id[option], npc)
            case ("local", ("pending", _)):  # the player may do without any other step that raises the trigger
                yield from (each for each in playing(project.automatic_events) if each.changes(variable))
            case ("local", _):
                pass
            case ("variable" | "confidence" as kind, str(name)):
                yield from playing(project.cached(changed_by_effects).get((kind, name), ()))
                yield from self._anything(variable) if variable.is_hidden else ()
            case ("clock", str(name), frozenset() as lengths):
                yield from playing(project.items_named(name))
                yield from self._waits(True) if is_complete else self._waits_until(variable, name, lengths)
                yield from () if project.items_named(name) else self._anything(variable)
            case ("doubt", _):
                yield from self._anything(variable)
            case ("slack", Triangle() as triangle):
                yield from playing(project.cached(changed_by_effects).get(("slack", triangle.id), ()))
                yield from self._pressing(triangle, is_complete)
            case key:
                raise NotImplementedError(f"The solver does not know what changes {key}")

    @staticmethod
    def _anything(variable: Variable) -> list[Operator]:
        """Return an operator for each value, which no witness can take."""
        changes = [{variable: variable.set_to(value)} for value in range(variable.size)]
        return [Operator(TRUE, [Effect(TRUE, x)], None, results=x, cost=_GRANT_COST) for x in changes]

    @staticmethod
    def _waits_until(clock: Variable, name: str, lengths: frozenset[int]) -> Iterator[Operator]:
        def steps(minutes: int, state: State) -> list[Step]:
            passed = state.minutes_since(name)
            return [] if passed is None else [{"wait": max(0, minutes - passed)}]

        for minutes in sorted(lengths):
            least = clock_values(lengths).index(minutes)
            results = {clock: tuple(max(value, least) for value in range(clock.size))}
            yield Operator(TRUE, (), partial(steps, minutes), results=results, is_sure=False)

    def _step(self, step: Step, outcome: Outcome, condition: Formula = TRUE, cost: int = 10) -> Operator:
        return Operator(condition, self._thoughts.ending(outcome), lambda state: [step], cost=cost)

    @remembered
    def _game_grants(self, fact: str) -> list[Operator]:
        rules, project = self.rules, self.project
        is_granted = game_may_grant(project, fact) if rules.grants_unsourced else is_the_games(project, fact)
        is_granted = is_granted and rules.grants_facts
        if not is_granted and fact not in rules.doubted:
            return []
        return [self._granting(fact, level, is_granted) for level in Level if level]

    def _granting(self, fact: str, level: Level, is_granted: bool) -> Operator:
        def effects() -> Sequence[Effect | Signal]:
            outcome = Outcome(self.variables, self.lies)
            outcome.learn(fact, level, is_proof=True)
            return self._thoughts.ending(outcome)

        step = {"learn": {"fact_id": fact, "confidence": str(level)}}
        results = {self.variables.fact(fact): learning(self.variables.scale, level)}
        steps = (lambda state: [step]) if is_granted else None
        return Operator(TRUE, effects, steps, results=results, cost=_GRANT_COST + level)

    @remembered
    def _waits(self, is_complete: bool) -> list[Operator]:
        """A search goes minute by minute, if something may happen in the middle of a longer wait."""
        is_timed = is_complete and (self.project.automatic_events or self.project.cached(timers))
        return [self._wait(each) for each in sorted({1, 1 if is_timed else self.variables.scale.minutes}, reverse=True)]

    @remembered
    def _wait(self, minutes: int) -> Operator:
        return self._step({"wait": minutes}, Outcome(self.variables, self.lies, NEW_SCENE, waiting(minutes)))

    @cached_property
    def _leaving(self) -> Operator:
        return self._step({"wait": 0}, Outcome(self.variables, self.lies, NEW_SCENE))

    @remembered
    def _observing(self, npc: str) -> Operator:
        outcome = Outcome(self.variables, self.lies)
        outcome.meet(npc, Level.DIRECT)
        outcome.raise_trigger("observe_npc", npc)
        return self._step({"observe": short_name(self.project, npc)}, outcome, self.variables.is_present(npc), cost=1)

    def _told_by(self, npc: str, fact: str, is_complete: bool) -> Iterator[Operator]:
        for item in self.project.granted_by.get(fact, ()) if npc in self.project.npcs else ():
            if isinstance(item, Line) and not item.is_players:
                yield from self._by(item, npc, is_complete)
        yield from self._hearsay.by(npc, fact, is_complete)

    def _proving(self, fact: str, is_complete: bool) -> Iterator[Operator]:
        for item in self.project.granted_by.get(fact, ()):
            if isinstance(item, Event) and item.source in PROOF:
                yield from self.operators(item, is_complete)
        yield from self._game_grants(fact)

    def _catching(self, npc: str, lies: Iterable[str], is_complete: bool) -> Iterator[Operator]:
        for fact in lies:
            yield from self._told_by(npc, fact, is_complete)
            for truth in self.project.contradictions[fact]:
                yield from self._proving(truth, is_complete)

    def _pressing(self, triangle: Triangle, is_complete: bool) -> Iterator[Operator]:
        """Gossip, and questions that get a telling answer, press on it too. The last operator stands for those."""
        variables, npcs = self.variables, self.project.npcs
        members = [each for each in triangle.members if each in npcs]
        if not self.rules.keeps_to_story:
            outcome = Outcome(variables, self.lies)
            outcome.press(triangle.id, "external")
            yield self._step({"pressure": {"triangle": triangle.id, "cause": "external"}}, outcome)
        elif members:
            others = islice((each for each in npcs if each not in members), _MOST_ASKED)
            for npc in (*members, *others):
                yield self.dialogue.small_talk(npc, Mode.ASK, is_complete, members[0])
        for npc in members:  # a talk lets it boil over
            yield from self.dialogue.openers(npc, is_complete)
        yield Operator(TRUE, lambda: [variables.pressing(triangle, PRESSURE_UNIT)], None, cost=max(PRESSURE.values()))

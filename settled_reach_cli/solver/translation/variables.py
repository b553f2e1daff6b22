"""The engine's state as variables, and each gate as a formula over them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial, reduce
from math import gcd
from operator import methodcaller
from types import MethodType
from typing import Any, NamedTuple, TypeVar, cast

from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import COUNT_SITUATIONS, DERIVED
from settled_reach_cli.engine.state import TICKS_A_MINUTE, Entry, State
from settled_reach_cli.engine.step import act
from settled_reach_cli.engine.turn import PRESSURE, PROOF
from settled_reach_cli.model import blocks, gates
from settled_reach_cli.model.content import Line, LineOrEvent, Triangle
from settled_reach_cli.model.gates import Block, Gate
from settled_reach_cli.model.vocabulary import ARRIVAL, NOWHERE, PLAYER, Level, Phase, Relationship
from settled_reach_cli.scenarios.steps import Step, action_for, places_named, short_name
from settled_reach_cli.solver.task import (
    TRUE,
    WAIT,
    Effect,
    Effects,
    Formula,
    Operator,
    Signal,
    Table,
    Variable,
    Write,
    all_of,
    any_of,
)
from settled_reach_cli.solver.translation.indexes import (
    MOST_VALUES,
    Numbering,
    clock_values,
    doubted_variables,
    numbering,
    timers,
    watched_names,
    written_keys,
)

F = TypeVar("F", bound=Callable[..., Any])
NEW_SCENE: Signal = "new scene"  # any open encounter ends
SPOKEN: Signal = "spoken"  # its opening exchange is over
ON: Table = (1, 1)
RELATIONSHIPS, PHASES = list(Relationship), list(Phase)
_LEVELS = list(map(str, Level))
COUNTS = sorted({0, 1, *(counts.start for counts in COUNT_SITUATIONS.values())})  # one of each kind
PRESSURE_UNIT = gcd(*PRESSURE.values())
# The values of an encounter. The second to fifth are 1, plus 1 if it is opening, plus 2 if a triangle has boiled over.
CLOSED, PLAIN, OPENING, BOILED, BOILED_OPENING, CONFRONTED = range(6)


def remembered(method: F) -> F:
    """Work the method out once for each object and arguments."""
    return cast(F, cached_property(lambda self: cache(MethodType(method, self))))


def playing(item: str) -> Signal:
    return f"played {item}"


def waiting(minutes: int) -> Signal:
    return f"{WAIT} {minutes}"


class Rules(NamedTuple):
    """What a playthrough takes game code to do."""

    keeps_to_story: bool = False  # it neither undoes the story nor hurries it, as for promises
    grants_unsourced: bool = True  # in a project with no grants at all, it may grant any fact
    grants_facts: bool = True  # it grants any at all, even those that are `external`
    is_sketch: bool = False  # what it can always arrange for a line is left out. That serves only the relaxed pass
    doubted: frozenset[str] = frozenset()  # facts that nothing is to be ruled out for want of


FOR_LINES = Rules()
FOR_LINT = Rules(is_sketch=True)
FOR_PROMISES = Rules(keeps_to_story=True)


class Scale(NamedTuple):
    """How knowledge stands: 0 for none, 1 for a suspicion, and one more for each minute of fading to that."""

    minutes: int  # for one level

    def fresh(self, level: int) -> int:
        return level and 1 + (level - 1) * self.minutes

    def level(self, value: int) -> int:
        return value and 1 + (value - 1 + self.minutes - 1) // self.minutes

    @property
    def size(self) -> int:
        return self.fresh(Level.DIRECT) + 1

    def value(self, state: State, entry: Entry | None) -> int:
        if entry is None:
            return 0
        return max(self.fresh(entry.floor), self.fresh(entry.level) - (state.tick - entry.tick) // TICKS_A_MINUTE)


LEVELS_ONLY = Scale(1)


@lru_cache(maxsize=64)
def learning(scale: Scale, level: int) -> Table:
    """Learning never lowers a level, and starts its clock again."""
    return tuple(scale.fresh(max(scale.level(value), level)) for value in range(scale.size))


@lru_cache(maxsize=64)
def _fading(scale: Scale, floor: int) -> dict[Signal, Table]:
    lowest = scale.fresh(floor)
    return {
        waiting(minutes): tuple(max(value - minutes, min(value, lowest)) for value in range(scale.size))
        for minutes in (1, scale.minutes)
    }


def readiness(line: Line) -> Hashable:
    """Return what is equal for two lines just if `Variables.is_ready` is."""
    return line.gates, (line.once or line.cooldown) and line.id


class Variables:
    """Each is made when it is first asked for. The first part of its key says what kind it is."""

    def __init__(self, start: State, rules: Rules, find: Callable[[Variable, bool], Iterable[Operator]]) -> None:
        self.start, self.project, self.rules, self._find = start, start.project, rules, find
        self.scale = Scale(self.project.config.assumed.decay_minutes)
        self._watched = self.project.cached(watched_names)
        self._starts_with = start.mind().facts

    @cached_property
    def is_midway(self) -> bool:
        """Return whether some NPC has been told something already."""
        minds = (mind for who, mind in self.start.minds.items() if who != PLAYER)
        return any(source.teller for mind in minds for entry in mind.facts.values() for source in entry.sources)

    def _new(self, key: tuple[Hashable, ...], size: int, read: Callable[[State], int]) -> Variable:
        return Variable(key, size, read, self._find)

    def _mark(self, key: tuple[Hashable, ...], read: Callable[[State], bool], is_watched: bool = True) -> Variable:
        """Return a variable that, once it is 1, stays so."""
        variable = self._new(key, 2, read)
        variable.is_rising, variable.watched = True, (0b10,) if is_watched else ()
        return variable

    def _setting(
        self, key: tuple[Hashable, ...], size: int, read: Callable[[State], int], write: Write, when: Formula = TRUE
    ) -> Variable:
        variable = self._new(key, size, read)

        def put(state: State, value: int) -> State:
            written: dict[str, Any] = {}
            write(state, written, value)
            return act(state, action_for(self.project, {"set": written})).state

        variable.write, variable.put = write, put
        variable.setter = self._setter([Effect(TRUE, {variable: None})], when)
        return variable

    def _setter(self, effects: Effects, when: Formula = TRUE, steps: Sequence[Step] = ()) -> Operator:
        return Operator(when, [*effects, Effect(TRUE, {self._mid_set: ON})], lambda state: steps, cost=1)

    @cached_property
    def _mid_set(self) -> Variable:
        variable = self.local("mid set")
        variable.is_mid_set = True
        return variable

    def at_end_of_step(self, formula: Formula) -> Formula:
        """One `set` step may change several things, and nothing happens between them."""
        is_settable = any(atom.variable.setter for atom in formula.atoms())
        return all_of(formula, self._mid_set.equals(0)) if is_settable else formula

    @remembered
    def local(self, name: Hashable, size: int = 2) -> Variable:
        variable = self._new(("local", name), size, lambda state: 0)
        variable.is_local = True
        return variable

    @remembered
    def fact(self, fact: str) -> Variable:
        scale, entry = self.scale, self._starts_with.get(fact)
        variable = self._new(("fact", fact), scale.size, methodcaller("fact_level", fact))
        if scale.minutes > 1:
            variable.read = lambda state: scale.value(state, state.mind().facts.get(fact))
        variable.is_rising, variable.reactions = True, _fading(scale, entry.floor if entry else Level.SUSPECTS)
        variable.put = _by_set(lambda value: Set(npc_knows={PLAYER: {fact: Level(scale.level(value))}}))
        if fact in self._watched:
            variable.watched = tuple(self.known_at(level) for level in Level if level)
        return variable

    def known_at(self, level: int) -> int:
        """Return the mask of a fact that is known at least so well."""
        least = self.scale.fresh(level - 1) + 1
        return ((1 << self.scale.size) - 1) >> least << least

    def knows(self, fact: str, level: int = Level.SUSPECTS) -> Formula:
        entry = self._starts_with.get(fact)
        return TRUE if entry and entry.floor >= level else self.fact(fact).within(self.known_at(level))

    @remembered
    def rumour(self, fact: str) -> Variable:
        """Return how well the NPC knows the fact who, of those who were told it, knows it best."""

        def read(state: State) -> int:
            return max((self.scale.value(state, entry) for _, entry in told_of(state, fact)), default=0)

        variable = self._new(("rumour", fact), self.scale.size, read)
        variable.reactions = _fading(self.scale, Level.SUSPECTS)
        return variable

    @remembered
    def played(self, name: str) -> Variable:
        variable = self._mark(("played", name), methodcaller("has_played", name), name in self._watched)
        variable.is_milestone = True
        variable.put = _by_set(lambda value: Set(played={name: bool(value)}))
        return variable

    @remembered
    def told(self, npc: str, fact: str) -> Variable:
        """Return whether the NPC has told the fact, in a way that they could be blamed for."""

        def read(state: State) -> bool:
            entry = state.mind().facts.get(fact)
            return entry is not None and any(each.teller == npc and not each.is_echo for each in entry.sources)

        return self._mark(("told", npc, fact), read, is_watched=False)

    @remembered
    def proved(self, fact: str) -> Variable:
        def read(state: State) -> bool:
            entry = state.mind().facts.get(fact)
            return entry is not None and any(each.kind in PROOF for each in entry.sources)

        return self._mark(("proved", fact), read, is_watched=False)

    @remembered
    def seen(self, npc: str) -> Variable:
        def put(state: State, value: int) -> State:
            is_seen = bool(value) or state.entity_level(npc) == Level.DIRECT
            return state.with_standing(npc, state.standing(npc)._replace(seen=is_seen))

        variable = self._mark(("seen", npc), methodcaller("has_seen", npc))
        variable.put = put
        return variable

    @remembered
    def fixed(self, npc: str) -> Variable:
        """Return whether the story has set the relationship, so that game code no longer does."""
        return self._mark(("fixed", npc), lambda state: state.standing(npc).set_by_story, is_watched=False)

    @remembered
    def relationship(self, npc: str) -> Variable:
        return self._setting(
            ("relationship", npc),
            len(RELATIONSHIPS),
            lambda state: RELATIONSHIPS.index(state.relationship(npc)),
            _writing(list(map(str, Relationship)), "relationship", short_name(self.project, npc)),
            self.fixed(npc).equals(0) if self.rules.keeps_to_story else TRUE,
        )

    def related(self, npc: str, states: Iterable[Relationship]) -> Formula:
        return self.relationship(npc).among(map(RELATIONSHIPS.index, states))

    def relating(self, npc: str, to: Relationship | Table) -> dict[Variable, Table]:
        """Return the changes by which the story sets a relationship."""
        table = to if isinstance(to, tuple) else self.relationship(npc).set_to(RELATIONSHIPS.index(to))
        return {self.relationship(npc): table, **({self.fixed(npc): ON} if self.rules.keeps_to_story else {})}

    @remembered
    def confidence(self, npc: str) -> Variable:
        write = _writing(_LEVELS, "confidence", short_name(self.project, npc))
        variable = self._setting(("confidence", npc), len(Level), methodcaller("entity_level", npc), write)
        seeing = Effect(variable.equals(Level.DIRECT), {self.seen(npc): ON})
        variable.setter = self._setter([Effect(TRUE, {variable: None}), seeing])
        if self.scale == LEVELS_ONLY:
            entry = self.start.mind().entities.get(npc)
            variable.reactions = _fading(LEVELS_ONLY, entry.floor if entry else Level.SUSPECTS)
        return variable

    @remembered
    def npc_knows(self, npc: str, fact: str) -> Variable:
        write = _writing(_LEVELS, "npc_knows", short_name(self.project, npc), fact)
        return self._setting(("npc_knows", npc, fact), len(Level), methodcaller("npc_level", npc, fact), write)

    @remembered
    def knows_that(self, npc: str, fact: str) -> Variable:
        name = short_name(self.project, npc)
        write = _toggling(fact, lambda state: state.standing(npc).known_to_know, "knows_that", name)
        return self._setting(("knows_that", npc, fact), 2, methodcaller("knows_that", npc, fact), write)

    @remembered
    def attribute(self, npc: str, key: str, noted: str) -> Variable:
        def read(state: State) -> bool:
            return noted in state.attribute(npc, key)

        if self.rules.keeps_to_story and key in self.project.cached(written_keys):
            return self._mark(("attribute", npc, key, noted), read)
        write = _toggling(noted, methodcaller("attribute", npc, key), "attributes", short_name(self.project, npc), key)
        return self._setting(("attribute", npc, key, noted), 2, read, write)

    @remembered
    def count(self, npc: str) -> Variable:
        def read(state: State) -> int:
            return sum(state.standing(npc).interactions >= least for least in COUNTS[1:])

        write = _writing(COUNTS, "count", short_name(self.project, npc))
        return self._setting(("count", npc), len(COUNTS), read, write)

    @cached_property
    def phase(self) -> Variable:
        write = _writing(list(map(str, Phase)), "phase")
        return self._setting(("phase",), len(PHASES), lambda state: PHASES.index(state.phase), write)

    @remembered
    def added(self, situation: str) -> Variable:
        """Return whether the world has added the situation."""
        assert situation not in DERIVED, f"The solver does not know when `{situation}` is active."
        return self._setting(
            ("added", situation),
            2,
            lambda state: situation in state.situations or (situation == ARRIVAL and state.arriving),
            _toggling(situation, lambda state: state.situations, "situations"),
        )

    @cached_property
    def _places(self) -> dict[str | None, int]:
        places = [each for each in self.project.cached(places_named) if each != NOWHERE]
        return defaultdict(int, {place: number for number, place in enumerate(places, 1)})

    @cached_property
    def location(self) -> Variable:
        numbers, names = self._places, [NOWHERE, *self._places]
        write = _writing(names, "location")
        variable = self._setting(("location",), len(names), lambda state: numbers.get(state.location, 0), write)
        variable.setter = self._setter([NEW_SCENE, Effect(TRUE, {variable: None})], steps=[{"wait": 0}])
        return variable

    def moving_to(self, place: str) -> dict[Variable, Table]:
        return {self.location: self.location.set_to(self._places[place])}

    @remembered
    def at(self, places: tuple[str, ...]) -> Formula:
        """Return that the character is at one of the places; or, with none, anywhere."""
        return self.location.among(self._places[each] for each in places if each != NOWHERE) if places else TRUE

    @remembered
    def encounter(self, npc: str) -> Variable:
        greets = self.start.profile.greeting

        def read(state: State) -> int:
            now = state.encounter
            if now is None or now.npc != npc:
                return CLOSED
            return CONFRONTED if now.outcome else PLAIN + (now.opening and greets) + 2 * now.confronting

        variable = self._new(("encounter", npc), CONFRONTED + 1, read)
        variable.is_fleeting = True
        variable.reactions = {
            NEW_SCENE: variable.set_to(CLOSED),
            SPOKEN: (CLOSED, PLAIN, PLAIN, BOILED, BOILED, CONFRONTED),
        }
        return variable

    def is_present(self, npc: str) -> Formula:
        return self.block(self.project.npcs[npc].gates) if npc in self.project.npcs else TRUE

    @remembered
    def last(self, npc: str, line: str) -> Variable:
        """Return whether the line is the last thing said, in an open encounter with the NPC."""

        def read(state: State) -> bool:
            return state.encounter is not None and (state.encounter.npc, state.encounter.last) == (npc, line)

        variable = self._new(("last", npc, line), 2, read)
        variable.is_fleeting = True
        variable.reactions = dict.fromkeys((NEW_SCENE, SPOKEN), variable.set_to(0))
        return variable

    def asked(self, option: str, npc: str) -> Variable:
        """Return whether the option has just been said, and the NPC has yet to reply."""
        return self.local(("asked", option, npc))

    @remembered
    def numbering(self, name: str) -> Numbering:
        return numbering(self.project, name)

    @remembered
    def counter(self, name: str) -> Variable:
        """Return the story's own variable of that name."""
        numbers = self.numbering(name)
        key, size = ("variable", name), len(numbers.values)

        def read(state: State) -> int:
            return numbers.number(state.variable(name))

        if numbers.declared.external:
            return self._setting(key, size, read, _writing(numbers.values, "variables", name))
        variable = self._new(key, size, read)
        variable.put = _by_set(lambda value: Set(variables={name: numbers.values[value]}))
        variable.is_hidden = not numbers.is_followed
        return variable

    def counting(self, item: LineOrEvent) -> dict[Variable, Table]:
        """Return what its effects do to the story's variables."""
        changes = item.effects.variables
        names = dict.fromkeys(each.variable for each in changes if each.variable in self.project.variables)
        return {self.counter(x): self.numbering(x).table([c for c in changes if c.variable == x]) for x in names}

    def _counts(self, gate: gates.VariableGate) -> Formula:
        if gate.fault(self.project.variables) or gate.variable in self.project.cached(doubted_variables):
            return self._in_doubt(gate)
        values = self.numbering(gate.variable).values
        return self.counter(gate.variable).among(index for index, each in enumerate(values) if gate.admits(each))

    def _in_doubt(self, gate: Gate) -> Formula:
        """A gate with a mistake in it is reported where it stands, and should kill no line."""
        variable = self._new(("doubt", gate), 2, gate.holds)
        variable.is_hidden, variable.put = True, lambda state, value: state
        return variable.equals(1)

    @remembered
    def clock(self, item: str, lengths: frozenset[int]) -> Variable:
        """Return the minutes since the item last played, by their place in `clock_values`."""
        values = clock_values(lengths)

        def read(state: State) -> int:
            minutes = state.minutes_since(item)
            return len(values) - 1 if minutes is None else bisect_right(values, minutes) - 1

        def put(state: State, value: int) -> State:
            if read(state) == value:
                return state
            played = act(state, Set(played={item: True})).state
            return played._replace(played=played.played.insert(item, state.tick - values[value] * TICKS_A_MINUTE))

        variable = self._new(("clock", item, lengths), len(values), read)
        variable.put, variable.is_hidden = put, not isinstance(values, range)
        a_minute = {} if variable.is_hidden else {waiting(1): (*values[1:], values[-1])}
        variable.reactions = {playing(item): variable.set_to(0), **a_minute}
        return variable

    def _has_passed(self, item: str, minutes: int) -> Formula:
        """Return that the item has not played in the last so many minutes. Long times have a clock of their own."""
        every = self.project.cached(timers).get(item, frozenset()) | {minutes}
        lengths = frozenset(each for each in every if (each > MOST_VALUES) == (minutes > MOST_VALUES))
        return self.clock(item, lengths).at_least(clock_values(lengths).index(minutes))

    def _since(self, gate: gates.SinceGate) -> Formula:
        is_recent = ~self._has_passed(gate.item, gate.under) if gate.under else self.played(gate.item).equals(1)
        return all_of(is_recent, self._has_passed(gate.item, gate.at_least) if gate.at_least else TRUE)

    @remembered
    def slack(self, triangle: Triangle) -> Variable:
        """Return how many units of pressure the triangle lacks to be at its threshold."""
        read = partial(slack_at, triangle)
        return self._new(("slack", triangle), read(0) + 1, lambda state: read(state.pressure(triangle.id)))

    def pressing(self, triangle: Triangle, amount: int) -> Effect:
        slack = self.slack(triangle)
        return Effect(TRUE, {slack: tuple(max(0, value - amount // PRESSURE_UNIT) for value in range(slack.size))})

    def block(self, block: Block) -> Formula:
        return self.gate(block[0]) if len(block) == 1 else self._all(block) if block else TRUE

    @remembered
    def _all(self, block: Block) -> Formula:
        return all_of(*map(self.gate, block))

    @remembered
    def gate(self, gate: Gate) -> Formula:
        match gate:
            case gates.FactGate(fact, level):
                return self.knows(fact, level)
            case gates.PlayedGate(name):
                return self.played(name).equals(1)
            case gates.VariableGate():
                return self._counts(gate)
            case gates.SinceGate():
                return self._in_doubt(gate) if gate.fault(self.project.variables) else self._since(gate)
            case gates.RelationshipGate(npc, state):
                return self.related(npc, [state])
            case gates.AttributeGate(npc, key, value):
                return self.attribute(npc, key, value).equals(1)
            case gates.EntityGate(npc, level):
                return self.confidence(npc).at_least(level)
            case gates.SeenGate(npc):
                return self.seen(npc).equals(1)
            case gates.NpcKnowsGate(npc, fact, level):
                return self.npc_knows(npc, fact).at_least(level)
            case gates.KnowsThatGate(npc, fact):
                return self.knows_that(npc, fact).equals(1)
            case blocks.UnlessGate(block):
                return ~self.block(block)
            case blocks.AnyOfGate(branches):
                return any_of(*map(self.block, branches))
            case _:
                raise NotImplementedError(f"The solver has no translation for {type(gate).__name__}")

    def is_ready(self, item: LineOrEvent) -> Formula:
        """Return that its prerequisites hold, and that it is neither spent nor too soon."""
        holds = self.block((*item.gates, blocks.cooldown_gate(item.id, item.cooldown)) if item.cooldown else item.gates)
        return self._unspent(holds, item.id) if isinstance(item, Line) and item.once else holds

    @remembered
    def _unspent(self, holds: Formula, name: str) -> Formula:
        return all_of(holds, self.played(name).equals(0))


def slack_at(triangle: Triangle, pressure: int) -> int:
    return max(0, -((pressure - triangle.threshold) // PRESSURE_UNIT))


def told_of(state: State, fact: str) -> list[tuple[str, Entry]]:
    """Return the NPCs who have been told the fact and may pass it on, each with what they know of it."""
    entries = ((npc, state.mind(npc.id).facts.get(fact)) for npc in state.project.npcs.values())
    return [
        (npc.id, entry)
        for npc, entry in entries
        if entry and fact not in npc.secrets and any(source.teller for source in entry.sources)
    ]


def _by_set(change: Callable[[int], Set]) -> Callable[[State, int], State]:
    return lambda state, value: act(state, change(value)).state


def _parent(written: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    """Return the mapping of a `set` step that holds the last of these keys."""
    return reduce(lambda outer, key: outer.setdefault(key, {}), keys[:-1], written)


def _writing(values: Sequence[object], *keys: str) -> Write:
    return lambda state, written, value: _parent(written, keys).update({keys[-1]: values[value]})


def _toggling(name: str, now: Callable[[State], Iterable[str]], *keys: str) -> Write:
    """A `set` step replaces a whole list, so keep the rest of it."""

    def write(state: State, written: dict[str, Any], value: int) -> None:
        parent = _parent(written, keys)
        parent[keys[-1]] = sorted({*parent.get(keys[-1], now(state))} - {name} | ({name} if value else set()))

    return write

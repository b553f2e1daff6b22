"""The steps after which something that other items wait on can no longer come."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple

from settled_reach_cli.analysis.checks.found import has_ended, last_played, short_way
from settled_reach_cli.analysis.reach import Reach, may_close_itself
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Gate, PlayedGate
from settled_reach_cli.solver.budget import Budget
from settled_reach_cli.solver.questions import Answer, Doubt, Solver
from settled_reach_cli.solver.relaxed import Landmarks
from settled_reach_cli.solver.task import TRUE, AllOf, Atom, Formula, Way, any_of
from settled_reach_cli.solver.translation.counters import timers
from settled_reach_cli.solver.translation.story import is_for
from settled_reach_cli.solver.witness import Goal, Witness

_MOST_RETRIED = 20  # steps
_DEEPEST = 3  # lines of an exchange that are followed back
_SHARE = 6  # of the budget, for one of the many searches
_MOST_DOUBTS = 2  # after which the rest are left undecided too


class Loss(NamedTuple):
    gate: Gate  # which can no longer hold
    sources: list[LineOrEvent]
    witness: Witness  # ends on the step that loses it
    closer: LineOrEvent | None  # the item in that step, or the last before it


def is_in_exchange(item: LineOrEvent) -> bool:
    return isinstance(item, Line) and bool(item.when.replies_to)


def awaited_by(item: LineOrEvent) -> Iterator[Gate]:
    """Yield a simple gate for each thing that it waits on."""
    for part in (part for gate in item.gates for part, helps in gate.parts if helps):
        yield from map(PlayedGate, part.items)
        yield from [part] if part.needs or part.variables else ()
    yield from map(PlayedGate, item.when.replies_to) if isinstance(item, Line) else ()


class Losses:
    """For one character. Each thing that may close a source is tried, so that every cause gets a witness of its own."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._task, self._project = reach, reach.task, reach.project
        self._ended = has_ended(reach)
        items: list[LineOrEvent] = [*self._project.lines, *self._project.events.values()]
        self.waiting: dict[Gate, list[LineOrEvent]] = defaultdict(list)
        for item in (x for x in items if (x.gates or is_in_exchange(x)) and is_for(x, reach.character, self._project)):
            for gate in dict.fromkeys(awaited_by(item)):
                self.waiting[gate].append(item)
        self.found: list[Loss] = []
        self.doubts: list[tuple[Gate, Answer]] = []
        self._search()

    def _search(self) -> None:
        relaxed, puzzling = self._reach.solver.relaxed, []
        atoms = {gate: atom for gate in self.waiting if isinstance(atom := self._task.gate(gate), Atom)}
        relaxed.explore(atoms.values())
        for gate, atom in sorted(atoms.items(), key=lambda each: relaxed.cost(each[1])):
            if atom.holds(relaxed.state) or atom.variable.setter or not relaxed.can(atom) or not self._matters(gate):
                continue
            ways = [x for x in atom.ways if relaxed.can(x.need) and (x.operator.steps or not x.operator.item)]
            closers = [list(self._closers(way, way.need, set())) for way in ways]
            if ways and all(closers):
                named = {x.origin: x for each in closers for x in each if x}
                sources = list({x.operator.item.origin: x.operator.item for x in ways if x.operator.item}.values())
                found = [loss for each in named.values() if (loss := self._by(each, gate, ways, sources))]
                self.found += found
                puzzling += [] if found else [(gate, sources)]
        self._search_further(puzzling)

    def _search_further(self, puzzling: list[tuple[Gate, list[LineOrEvent]]]) -> None:
        """It may take several steps to close every source, or one that plays nothing."""
        reach, lost = self._reach, 0
        solver = Solver(reach.state, Budget(reach.budget).left // _SHARE, reach.rules.keeps_to_story)
        for loss in self.found if puzzling else ():
            lost |= self.bit_of(loss.gate)
        for gate, sources in puzzling:
            atom = self._task.gate(gate)
            if not self._landmarks.bits(atom) & lost and not self._follows_an_ending(Goal(atom)):
                answer = solver.lose(atom) if len(self.doubts) < _MOST_DOUBTS else Answer(doubt=Doubt.BUDGET)
                self.doubts += [(gate, answer)] if answer.doubt else []
                if answer.witness and answer.witness.length:
                    self.found.append(Loss(gate, sources, answer.witness, last_played(answer.witness)))
                    lost |= self.bit_of(gate)

    def _matters(self, gate: Gate) -> bool:
        """Return False if all that waits on it is an exchange which changes nothing, and on which nothing waits."""
        exchange = list(self.waiting[gate])
        for item in exchange:
            if not is_in_exchange(item) or item.grants or item.effects.variables or item.ending:
                return True
            exchange += [each for each in self.waiting.get(PlayedGate(item.id), ()) if each not in exchange]
        return False

    def _at_risk(self, need: Formula, way: Way) -> list[Atom]:
        """Return the atoms that one step could take from it. A choice with a branch that none can take has none."""
        if isinstance(need, Atom):
            variable = need.variable
            is_free = variable.setter is not None and variable.setter.condition is TRUE
            fades_back = variable.is_rising and not any(each.is_permanent for each in (~need).atoms())
            return [] if need.is_rising or variable.is_local or is_free or fades_back else [need]
        if isinstance(need, AllOf):
            return [atom for part in need.parts for atom in self._at_risk(part, way)]
        branches = [self._at_risk(each, way) for each in self._branches(need, way)]
        return [atom for each in branches for atom in each] if all(branches) else []

    def _branches(self, choice: Formula, way: Way) -> list[Formula]:
        """Return those that can hold. That the way's own item has played is no way to it."""
        own = self._task.gate(PlayedGate(way.operator.item.id)) if way.operator.item else None
        return [each for each in choice.parts if each is not own and self._reach.solver.relaxed.can(each)]

    def _is_shut(self, need: Formula, way: Way, state: State, depth: int = _DEEPEST) -> bool:
        """Return False if nothing that is at risk in it has been taken. It may still be lost by way of another loss."""
        if not isinstance(need, Atom):
            parts = need.parts if isinstance(need, AllOf) else self._branches(need, way)
            return (any if isinstance(need, AllOf) else all)(self._is_shut(x, way, state, depth) for x in parts)
        setter = need.variable.setter
        if need.holds(state) or (setter and setter.condition.holds(state)) or not self._at_risk(need, way):
            return False
        is_said = need.variable.is_fleeting and depth
        return not is_said or all(self._is_shut(each.need, way, state, depth - 1) for each in need.ways)

    def _closers(self, way: Way, need: Formula, seen: set[Formula]) -> Iterator[LineOrEvent | None]:
        """Yield the items whose playing may undo a part of the need; and None for any other step that may."""
        relaxed = self._reach.solver.relaxed
        for atom in self._at_risk(need, way):
            variable = atom.variable
            if atom in seen or not relaxed.can(atom):
                continue
            seen.add(atom)
            if variable.is_fleeting:  # the line that it follows may be said no more
                for inner in (each for each in atom.ways if each.operator.item):
                    yield from self._closers(way, inner.need, seen)
                continue
            undoing = [each for other in (~atom).atoms() for each in other.ways]
            for each in undoing + (atom.ways if variable.reactions else []):  # what starts a clock sets it running out
                item = each.operator.item
                if each.operator is not variable.setter and relaxed.can(each.need):
                    yield from () if item and item is way.operator.item else [item]

    def _follows_an_ending(self, goal: Goal) -> bool:
        """Return whether the earliest way to it is long, and passes an ending. To look for another costs too much."""
        way = self._reach.solver.reach(goal, is_one_of_many=True).witness if self._project.endings else None
        return bool(way and way.before and way.length > _MOST_RETRIED and self._ended.holds(way.before.state))

    def _by(self, closer: LineOrEvent, gate: Gate, ways: list[Way], sources: list[LineOrEvent]) -> Loss | None:
        """Return the loss, if the closer can play before the gate has held, and it then never can."""
        reach, goal = self._reach, Goal(self._task.gate(gate))
        if closer in self._project.endings:
            return None
        before = any_of(goal.condition, self._ended)
        if self._follows_an_ending(playing := self._task.playing(closer)):
            return None
        witness = short_way(reach, playing._replace(before=goal.condition)).witness
        if witness and self._ended.holds(witness.state):
            witness = short_way(reach, playing._replace(before=before)).witness
        for after in self._with_waits(witness, closer) if witness else ():
            if not all(self._is_shut(way.need, way, after.state) for way in ways):  # that saves a search
                continue
            if not after.has_held(before) and reach.solver.at(after).reach(goal).is_ruled_out:
                last = after
                while after.before and not reach.solver.at(after.before).may_reach(goal):
                    after = after.before
                return Loss(gate, sources, after, closer if after is last else last_played(after))
        return None

    def _with_waits(self, witness: Witness, closer: LineOrEvent) -> Iterator[Witness]:
        """Yield the witness as it is, then with its encounter left, and then with the closer's clock run out."""
        yield witness
        if witness.state.encounter and (left := witness.then({"wait": 0})):
            yield left
        if (lengths := self._project.cached(timers).get(closer.id)) and (late := witness.then({"wait": max(lengths)})):
            yield late

    @cached_property
    def _numbers(self) -> dict[Formula, int]:
        """Return a bit's number for each awaited item's having played, and each awaited fact's being known at all."""
        task = self._task
        atoms = (task.knows(gate.facts[0]) if gate.needs else task.gate(gate) for gate in self.waiting)
        lasting = (each for each in atoms if isinstance(each, Atom) and each.variable.is_rising)
        return {atom: number for number, atom in enumerate(dict.fromkeys(lasting))}

    @cached_property
    def _landmarks(self) -> Landmarks:
        masks = {atom.variable: [atom.mask] for each in self._numbers for atom in each.atoms()}
        landmarks = self._reach.solver.landmarks(lambda variable: masks.get(variable, ()), only_needs=True)
        landmarks.number(masks)
        return landmarks

    def bit_of(self, gate: Gate) -> int:
        number = self._numbers.get(self._task.gate(gate))
        return 0 if number is None else 1 << number

    @cached_property
    def needs(self) -> list[tuple[LineOrEvent, int]]:
        """Return each item that waits and can play, with the bits of all that every way to it waits on."""
        found, relaxed = [], self._reach.solver.relaxed
        for item in {each.origin: each for items in self.waiting.values() for each in items}.values():
            if ways := [each for each in self._task.conditions(item) if relaxed.is_possible(each)]:
                found.append((item, reduce(and_, map(self._landmarks.bits, ways))))
        return found

    def is_by_fading(self, loss: Loss) -> bool:
        """Return whether it is a level that has faded, and whose sources play once: `missable-line` reports those."""
        is_known = any(loss.witness.state.fact_level(need.fact) for need in loss.gate.needs)
        played = [each for each in loss.sources if loss.witness.state.has_played(each.id)]
        return is_known and bool(played) and all(map(may_close_itself, played))


class _ByCharacter(dict[Reach, Losses]):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__()

    def __missing__(self, reach: Reach) -> Losses:
        return self.setdefault(reach, Losses(reach))


def losses_of(analysis: Analysis, reach: Reach) -> Losses:
    return analysis.cached(_ByCharacter)[reach]

"""The steps after which something can no longer come: the lines that are lost with it, and dead ends."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property, reduce
from itertools import chain
from operator import and_
from typing import NamedTuple

from settled_reach_cli.analysis.blame import closing_cause, step_in_words
from settled_reach_cli.analysis.checks.found import Found, endings_of, has_ended, last_played, short_way, undecided
from settled_reach_cli.analysis.reach import Reach, may_close_itself
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.blocks import AnyOfGate
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Gate, PlayedGate
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.relaxed import Landmarks, Risks
from settled_reach_cli.solver.task import Atom, Formula, any_of
from settled_reach_cli.solver.translation.indexes import is_for, timers
from settled_reach_cli.solver.translation.variables import remembered
from settled_reach_cli.solver.witness import Answer, Doubt, Goal, Witness

_MOST_RETRIED = 20  # steps
_MOST_NAMED = 3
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
            risks = [Risks(relaxed, way, self._has_played(way.operator.item)) for way in ways]
            closers = [each.closers() for each in risks]
            if ways and all(closers):
                named = {x.origin: x for each in closers for x in each if x}
                sources = list({x.operator.item.origin: x.operator.item for x in ways if x.operator.item}.values())
                found = [loss for each in named.values() if (loss := self._by(each, gate, risks, sources))]
                self.found += found
                puzzling += [] if found else [(gate, sources)]
        self._search_further(puzzling)

    def _has_played(self, item: LineOrEvent | None) -> Formula | None:
        return self._task.gate(PlayedGate(item.id)) if item else None

    def _search_further(self, puzzling: list[tuple[Gate, list[LineOrEvent]]]) -> None:
        """It may take several steps to close every source, or one that plays nothing."""
        solver, lost = self._reach.solver.afresh(_SHARE), 0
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

    def _follows_an_ending(self, goal: Goal) -> bool:
        """Return whether the earliest way to it is long, and passes an ending. To look for another costs too much."""
        way = self._reach.solver.reach(goal, is_one_of_many=True).witness if self._project.endings else None
        return bool(way and way.before and way.length > _MOST_RETRIED and self._ended.holds(way.before.state))

    def _by(self, closer: LineOrEvent, gate: Gate, risks: list[Risks], sources: list[LineOrEvent]) -> Loss | None:
        """Return the loss, if the closer can play before the gate has held, and it then never can."""
        reach, goal = self._reach, Goal(self._task.gate(gate))
        before, playing = any_of(goal.condition, self._ended), self._task.playing(closer)
        witness = self._usual_way(closer)
        if witness and witness.has_held(goal.condition):
            witness = short_way(reach, playing._replace(before=goal.condition)).witness
        if witness and self._ended.holds(witness.state):
            witness = short_way(reach, playing._replace(before=before)).witness
        for after in self._with_waits(witness, closer) if witness else ():
            if not all(each.is_shut(after.state) for each in risks):  # that saves a search
                continue
            if not after.has_held(before) and reach.solver.at(after).reach(goal).is_ruled_out:
                last = after
                while after.before and not reach.solver.at(after.before).may_reach(goal):
                    after = after.before
                return Loss(gate, sources, after, closer if after is last else last_played(after))
        return None

    @remembered
    def _usual_way(self, closer: LineOrEvent) -> Witness | None:
        """Return one way to it, which serves for every gate that it does not pass."""
        playing = self._task.playing(closer)
        is_too_late = closer in self._project.endings or self._follows_an_ending(playing)
        return None if is_too_late else short_way(self._reach, playing).witness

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


def _losses(analysis: Analysis) -> Callable[[Reach], Losses]:
    return cache(Losses)


def losses_of(analysis: Analysis, reach: Reach) -> Losses:
    return analysis.cached(_losses)(reach)


def can_end(reach: Reach) -> bool:
    """Return False if no ending can play for the character at all. They are then not checked."""
    return bool(endings_of(reach)) and not reach.solver.reach(Goal(has_ended(reach)), True).is_ruled_out


def _ways_to_lose_the_endings(analysis: Analysis) -> Callable[[Reach], Answer]:
    return cache(lambda reach: reach.solver.lose(has_ended(reach)) if can_end(reach) else Answer())


def is_dead_end(analysis: Analysis, reach: Reach, loss: Loss) -> bool:
    """Return whether the step of this loss plainly loses the last of the endings."""
    if analysis.cached(_ways_to_lose_the_endings)(reach).is_ruled_out or not loss.witness.before:
        return False
    goal, solver = Goal(has_ended(reach)), reach.solver
    return not solver.at(loss.witness).may_reach(goal) and solver.at(loss.witness.before).may_reach(goal)


def dead_ends(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    """The search finds one if there is any. Others are named if they lose something that is waited on."""
    answer, endings = analysis.cached(_ways_to_lose_the_endings)(reach), endings_of(reach)
    if answer.is_ruled_out:
        return
    found: dict[Origin, Found] = {}
    losses = [(x.witness, x.closer) for x in losses_of(analysis, reach).found if is_dead_end(analysis, reach, x)]
    for witness, closer in [*([(answer.witness, last_played(answer.witness))] if answer.witness else []), *losses]:
        item = closer or endings[0]
        if item.origin not in found:
            names = tuple(each.id for each in endings)
            found[item.origin] = Found(item, reach.character, *_cause(analysis, reach, witness), witness, names)
    yield from found.values() or [undecided(endings[0], reach, "an ending can always be reached", answer)]


def _cause(analysis: Analysis, reach: Reach, witness: Witness) -> tuple[str, str]:
    branches = tuple((PlayedGate(each.id),) for each in endings_of(reach))
    block = branches[0] if len(branches) == 1 else (AnyOfGate(branches),)
    reason, cure = closing_cause(analysis, reach, block, witness, "the story")
    return f"After {step_in_words(witness)}, no ending can play. {reason}", cure


def lost_lines(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    """Yield one finding for each cause."""
    judge, found = _Judge(analysis, reach), dict[Origin, tuple[LineOrEvent, Loss, dict[str, None]]]()
    for loss in chain.from_iterable(grouped(judge.losses.found, _closer_origin).values()):  # these share a witness
        if not judge.is_meant(loss) and (lost := judge.lost_by(loss)) and not is_dead_end(analysis, reach, loss):
            item = loss.closer or lost[0]
            found.setdefault(item.origin, (item, loss, {}))[2].update((each.id, None) for each in lost)
    for item, loss, names in found.values():
        reason, cure = closing_cause(analysis, reach, (loss.gate,), loss.witness, judge.waiter(loss, names))
        message = f"After {step_in_words(loss.witness)}, {listing(names, most=_MOST_NAMED)} can never play. {reason}"
        yield Found(item, reach.character, message, cure, loss.witness, tuple(names))
    if doubts := judge.losses.doubts:
        items = [judge.losses.waiting[gate][0] for gate, _ in doubts]
        unsure = listing(dict.fromkeys(each.id for each in items), "or", _MOST_NAMED)
        yield undecided(items[0], reach, f"{unsure} can be lost", doubts[0][1])


def _closer_origin(loss: Loss) -> Origin | None:
    return loss.closer and loss.closer.origin


class _Judge:
    def __init__(self, analysis: Analysis, reach: Reach) -> None:
        self._reach, self._project = reach, reach.project
        self.losses, self._ended = losses_of(analysis, reach), has_ended(reach)

    def is_meant(self, loss: Loss) -> bool:
        """Return whether the writer plainly chose it, or another rule reports it."""
        if self._ended.holds(loss.witness.state) or self.losses.is_by_fading(loss):
            return True
        before = loss.witness.before
        if before and any(before.state.variable(x) != loss.witness.state.variable(x) for x in loss.gate.variables):
            return True  # the line's own variable closes it
        taken = [item for item, _ in loss.witness.played()]
        return all(self._is_retired(each, taken) or self._is_other_side(each, taken) for each in loss.sources)

    def _is_retired(self, source: LineOrEvent, taken: list[LineOrEvent]) -> bool:
        if not isinstance(source, Line) or not source.lie:
            return False
        said = (each for each in taken if isinstance(each, Line) and not each.is_players)
        return any(each.when.is_for(npc) for each in said for npc in self._project.speakers_of(source))

    def _is_other_side(self, source: LineOrEvent, taken: list[LineOrEvent]) -> bool:
        """Return whether it is one side of a fork, of which a side that leads somewhere has been taken."""
        task, solver = self._reach.task, self._reach.solver
        played = task.gate(PlayedGate(source.id))
        sides = (each for each in taken if each.id != source.id and self._leads_somewhere(each, source))
        return any(solver.reach(task.playing(each)._replace(after=played), True).is_ruled_out for each in sides)

    def _without_other_side(self, lost: list[LineOrEvent], loss: Loss) -> list[LineOrEvent]:
        """Leave out what would have called the step off, and all that follows it.

        A deadline closes the way to the other side of its fork, rather than that side itself.
        """
        task, solver, names, bits = self._reach.task, self._reach.solver, set(), 0
        for side, _ in loss.witness.played():
            against = {name for gate in side.gates for part, helps in gate.parts if not helps for name in part.items}
            for other in (each for each in lost if each.id in against and self._leads_somewhere(side, each)):
                both = task.condition((PlayedGate(side.id), PlayedGate(other.id)))
                if solver.reach(Goal(both), is_one_of_many=True).is_ruled_out:
                    names.add(other.id)
                    bits |= self.losses.bit_of(PlayedGate(other.id))
        names.update(item.id for item, needs in (self.losses.needs if bits else ()) if needs & bits)
        return [each for each in lost if each.id not in names]

    @cached_property
    def _awaited(self) -> dict[str, list[LineOrEvent]]:
        """Return what waits on each line, event, fact and variable."""
        found: dict[str, list[LineOrEvent]] = {}
        for gate, items in self.losses.waiting.items():
            for name in (*gate.items, *gate.facts, *gate.variables):
                found.setdefault(name, []).extend(items)
        return found

    def _leads_somewhere(self, side: LineOrEvent, other: LineOrEvent) -> bool:
        """A mere answer to it is not somewhere, so that a "not now" with a "suit yourself" is no side of a fork."""
        exchange = [side]
        for item in exchange:
            names = (item.id, *(x.fact for x in item.grants), *(x.variable for x in item.effects.variables))
            waiting = [each for name in names for each in self._awaited.get(name, ()) if each is not other]
            if item.ending or not all(map(is_in_exchange, waiting)):
                return True
            exchange += [each for each in waiting if each not in exchange]
        return False

    def lost_by(self, loss: Loss) -> list[LineOrEvent]:
        """Return what is lost with it, the nearest first. Replies go with their exchange, so none is named."""
        losses, task, state = self.losses, self._reach.task, loss.witness.state
        after, before = (self._reach.solver.at(each) for each in (loss.witness, loss.witness.before or loss.witness))
        direct = [
            item
            for item in losses.waiting[loss.gate]
            if not state.has_played(item.id)
            and (is_in_exchange(item) or after.reach(Goal(task.condition(item.gates))).is_ruled_out)
            and not after.may_reach(task.playing(item))
            and before.may_reach(task.playing(item))
        ]
        gone = losses.bit_of(loss.gate)
        for item in direct:
            gone |= losses.bit_of(PlayedGate(item.id))
        lost = [*direct, *(item for item, bits in losses.needs if bits & gone)] if gone else direct
        lost = self._without_other_side(lost, loss)
        return [x for x in lost if not is_in_exchange(x) and not _is_closed_or_played(x, state)]

    def waiter(self, loss: Loss, lost: dict[str, None]) -> str:
        names = [each.id for each in self.losses.waiting[loss.gate]]
        return next((each for each in names if each in lost), names[0])


def _is_closed_or_played(item: LineOrEvent, state: State) -> bool:
    """Return True also if its own `unless`, or its own relationship, has closed it."""
    for gate in item.gates:
        is_own = not gate.is_simple and not gate.alternatives
        is_own = is_own or any(state.standing(npc).set_by_story for npc in gate.relationships)
        if is_own and not gate.holds(state):
            return True
    return state.has_played(item.id)

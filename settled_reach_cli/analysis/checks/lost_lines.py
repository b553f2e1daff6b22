"""Lines and events that are lost for good because something that they wait on is, where the writer has not said so."""

from collections.abc import Iterator
from functools import cached_property

from settled_reach_cli.analysis.blame import closing_cause, step_in_words
from settled_reach_cli.analysis.checks.dead_ends import is_dead_end
from settled_reach_cli.analysis.checks.found import Found, has_ended, undecided
from settled_reach_cli.analysis.checks.losses import Loss, is_in_exchange, losses_of
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import PlayedGate
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.witness import Goal

_MOST_NAMED = 3


def lost_lines(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    """Yield one finding for each cause."""
    judge, found = _Judge(analysis, reach), dict[Origin, tuple[LineOrEvent, Loss, dict[str, None]]]()
    for loss in judge.losses.found:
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


class _Judge:
    def __init__(self, analysis: Analysis, reach: Reach) -> None:
        self._analysis, self._reach, self._project = analysis, reach, reach.project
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

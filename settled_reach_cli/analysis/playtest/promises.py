"""Following one playthrough: has a promise's block held yet, and has what it forbids happened?"""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import Turn, played_in
from settled_reach_cli.model.content import LineOrEvent, Promise
from settled_reach_cli.model.gates import Block, follows


def holds(block: Block, state: State) -> bool:
    return all(gate.holds(state) for gate in block)


def holds_whenever_played(block: Block, item: LineOrEvent) -> bool:
    """Return whether the item's own gates show that the block holds as it is chosen."""
    return all(follows(gate, item.gates) for gate in block)


class Watch(NamedTuple):
    """The blocks are looked at in the first state, and after each line, event and minute."""

    promise: Promise
    has_held: bool = False  # its `can_always`, `before` or `after`
    is_broken: bool = False
    broken_by: str | None = None  # the first line or event that played when it must not

    @classmethod
    def start(cls, promise: Promise, state: State) -> "Watch":
        return cls(promise)._looking_at(state)

    def after(self, turn: Turn) -> "Watch":
        """Return the watch one step on."""
        watch, promise, since = self, self.promise, 0
        for state, so_far in turn.looks:
            for item, each in played_in(state, turn.happened[since:so_far]) if promise.never else ():
                counts = item.id in promise.never and promise.by in (None, each.who) and not watch.is_broken
                if counts and (watch.has_held or holds_whenever_played(promise.moment, item)) == (not promise.before):
                    watch = watch._replace(is_broken=True, broken_by=item.id)
            watch, since = watch._looking_at(state), so_far
        return watch

    def _looking_at(self, state: State) -> "Watch":
        promise = self.promise
        has_held = self.has_held or holds(promise.can_always or promise.moment, state)
        forbidden = promise.never_holds if has_held == (promise.before is None) else None
        is_broken = self.is_broken or (forbidden is not None and holds(forbidden, state))
        return Watch(promise, has_held, is_broken, self.broken_by)


def _is_settled(watch: Watch) -> bool:
    return watch.is_broken or (watch.has_held and bool(watch.promise.before or watch.promise.can_always))


class Watches:
    """Most steps cannot matter to most promises, and are not shown to them."""

    def __init__(self, state: State) -> None:
        promises = state.project.promises.values()
        theirs = [each for each in promises if state.character in (each.characters or [state.character])]
        self._open = {each.id: Watch.start(each, state) for each in theirs}
        self._naming: dict[str, list[str]] = {}  # by a line, an event or a fact, the promises that name it
        self._at_every_step: list[str] = []  # those whose block may come to hold with nothing played or learned
        for promise in theirs:
            parts = [each for gate in promise.gates for each in gate.parts]
            for name in (*promise.never, *(name for part, _ in parts for name in (*part.items, *part.facts))):
                self._naming.setdefault(name, []).append(promise.id)
            if not all((part.items and not part.timers) or (part.needs and helps) for part, helps in parts):
                self._at_every_step.append(promise.id)
        self.settled_at_start = [self._open.pop(name) for name, each in list(self._open.items()) if _is_settled(each)]

    def after(self, turn: Turn) -> Iterator[Watch]:
        """Yield the watches that this step settles: the promise is broken, or its block has held for good."""
        names = [*self._at_every_step]
        for each in turn.happened:
            if each.line or each.kind in (Kind.EVENT, Kind.LEARNED):
                names += self._naming.get(each.line.id if each.line else each.subject or "", ())
        for name in dict.fromkeys(names):
            if name in self._open:
                self._open[name] = watch = self._open[name].after(turn)
                if _is_settled(watch):
                    yield self._open.pop(name)

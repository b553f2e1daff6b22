"""Following one playthrough: has a promise's block held yet, and has a forbidden line played?"""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import Turn, played_in
from settled_reach_cli.model.content import LineOrEvent, Promise
from settled_reach_cli.model.gates import follows


def holds(promise: Promise, state: State) -> bool:
    return all(gate.holds(state) for gate in promise.gates)


def holds_whenever_played(promise: Promise, item: LineOrEvent) -> bool:
    """Return whether the item's own gates show that the block holds as it is chosen."""
    return all(follows(gate, item.gates) for gate in promise.gates)


class Watch(NamedTuple):
    """The block is looked at in the first state, and after each line, event and minute."""

    promise: Promise
    has_held: bool
    broken_by: str | None = None  # the first line or event that played when it must not

    @classmethod
    def start(cls, promise: Promise, state: State) -> "Watch":
        return cls(promise, holds(promise, state))

    def after(self, turn: Turn) -> "Watch":
        """Return the watch one step on."""
        promise, has_held, broken_by = self
        since = 0
        for state, so_far in turn.looks:
            for item, _ in played_in(state, turn.happened[since:so_far]) if promise.never else ():
                if item.id in promise.never and (has_held or holds_whenever_played(promise, item)) == (
                    promise.before is None
                ):
                    broken_by = broken_by or item.id
            has_held, since = has_held or holds(promise, state), so_far
        return Watch(promise, has_held, broken_by)


def _is_settled(watch: Watch) -> bool:
    return bool(watch.broken_by) or (watch.has_held and watch.promise.after is None)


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

"""Following one playthrough: has a promise's block held yet, and has a forbidden line played?"""

from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import LineOrEvent, Promise
from settled_reach_cli.model.gates import follows


def holds(promise: Promise, state: State) -> bool:
    return all(gate.holds(state) for gate in promise.gates)


def holds_whenever_played(promise: Promise, item: LineOrEvent) -> bool:
    """Return whether the item's own gates show that the block holds as it is chosen."""
    return all(follows(gate, item.gates) for gate in promise.gates)


class Watch(NamedTuple):
    """The block is looked at in the first state, after each action, and after each thought."""

    promise: Promise
    has_held: bool
    broken_by: str | None = None  # the first line or event that played when it must not

    @classmethod
    def start(cls, promise: Promise, state: State) -> "Watch":
        return cls(promise, holds(promise, state))

    def after(self, happened: Iterable[Occurrence], before_thought: State, state: State) -> "Watch":
        """Return the watch one step on."""
        promise, broken_by = self.promise, self.broken_by
        by_the_thought = self.has_held or holds(promise, before_thought)
        for each in happened if promise.never and not broken_by else ():
            item = state.project.events[each.subject or ""] if each.kind == Kind.EVENT else each.line
            if item and item.id in promise.never:
                had_held = by_the_thought if each.kind == Kind.THOUGHT else self.has_held
                if (had_held or holds_whenever_played(promise, item)) == (promise.before is None):
                    broken_by = broken_by or item.id
        return Watch(promise, by_the_thought or holds(promise, state), broken_by)

"""The watches on a run's promises. Most steps cannot matter to most promises, and are not shown to them."""

from collections.abc import Iterator, Sequence

from settled_reach_cli.analysis.playtest.watch import Watch
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import State


def _is_settled(watch: Watch) -> bool:
    return bool(watch.broken_by) or (watch.has_held and watch.promise.after is None)


class Watches:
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
            if not all(part.items or (part.needs and helps) for part, helps in parts):
                self._at_every_step.append(promise.id)
        self.settled_at_start = [self._open.pop(name) for name, each in list(self._open.items()) if _is_settled(each)]

    def after(self, happened: Sequence[Occurrence], before_thought: State, state: State) -> Iterator[Watch]:
        """Yield the watches that this step settles: the promise is broken, or its block has held for good."""
        names = [*self._at_every_step]
        for each in happened:
            if each.line or each.kind in (Kind.EVENT, Kind.LEARNED):
                names += self._naming.get(each.line.id if each.line else each.subject or "", ())
        for name in dict.fromkeys(names):
            if name in self._open:
                self._open[name] = watch = self._open[name].after(happened, before_thought, state)
                if _is_settled(watch):
                    yield self._open.pop(name)

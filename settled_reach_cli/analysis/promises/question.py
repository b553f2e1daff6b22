"""One promise for one character: what each way of deciding it starts from."""

from collections.abc import Collection, Sequence
from functools import cached_property

from settled_reach_cli.analysis.promises.story_index import StoryIndex
from settled_reach_cli.analysis.promises.story_moves import StoryPlanner
from settled_reach_cli.analysis.promises.story_reach import StoryReach
from settled_reach_cli.analysis.promises.watch import Watch
from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.learnable import Reach
from settled_reach_cli.engine.state import start
from settled_reach_cli.model.content import LineOrEvent, Promise
from settled_reach_cli.model.gates import Block


class Question:
    def __init__(self, promise: Promise, base: Reach, budget: Budget) -> None:
        self.promise, self.base, self.budget = promise, base, budget
        self.project, self.block = base.project, promise.gates
        self.index = self.project.cached(StoryIndex)
        self.start = Witness(start(self.project, base.character, base.profile))
        self._watches = {self.start: Watch.start(promise, self.start.state)}
        self._reaches: dict[tuple[Witness, tuple[Block, ...], frozenset[str]], StoryReach] = {}

    @cached_property
    def forbidden(self) -> list[LineOrEvent]:
        return [item for name in self.promise.never for item in self.project.items_named(name)]

    def reach(self, at: Witness, avoid: Sequence[Block] = (), without: Collection[str] = ()) -> StoryReach:
        if at is not self.start:
            return StoryReach(self.base, at.state, self.budget, avoid, without)
        key = at, tuple(avoid), frozenset(without)
        if key not in self._reaches:
            self._reaches[key] = StoryReach(self.base, at.state, self.budget, avoid, without)
        return self._reaches[key]

    def planner(self, at: Witness, avoid: Sequence[Block] = ()) -> StoryPlanner:
        return StoryPlanner(self.reach(at, avoid), self.budget, at)

    def watch(self, witness: Witness) -> Watch:
        """Return how the promise stands at the witness's end."""
        unwatched = []
        for each in witness.backwards():
            if each in self._watches:
                break
            if each.before is None:
                self._watches[each] = Watch.start(self.promise, each.state)
                break
            unwatched.append(each)
        watch = self._watches[each]
        for each in reversed(unwatched):
            watch = self._watches[each] = watch.after(each.happened, each.before_thought, each.state)
        return watch

    def is_lost(self, witness: Witness) -> bool:
        """Return True only if the block has not held, and plainly never can."""
        return not self.watch(witness).has_held and not self.reach(witness).can_meet(self.block)

    def is_broken(self, witness: Witness) -> bool:
        return bool(self.watch(witness).broken_by) if self.promise.never else self.is_lost(witness)

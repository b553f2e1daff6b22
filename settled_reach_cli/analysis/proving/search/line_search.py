"""When no route leads straight to a line: a search of the engine's states, within a budget."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from settled_reach_cli.analysis.proving.avoid_rivals import always_competes
from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.proving.moves import MovePlayer, rivals_of
from settled_reach_cli.analysis.proving.search.scope import Scope
from settled_reach_cli.analysis.proving.search.successors import Successors
from settled_reach_cli.analysis.proving.witness import SearchResult, Witness
from settled_reach_cli.engine.selection import is_spent
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.vocabulary import Level


def explore(
    successors: Successors,
    starts: Sequence[Witness],
    distance: Callable[[Witness], int],
    is_hopeless: Callable[[State], bool],
) -> Iterator[tuple[Witness, Witness]]:
    """Yield each move as the witness before and after it, going on from the nearest new state first."""
    order = count()
    frontier = [(distance(each), next(order), each) for each in starts]
    heapq.heapify(frontier)
    seen = {successors.key(each.state) for each in starts}
    while frontier:
        before = heapq.heappop(frontier)[2]
        for after in () if is_hopeless(before.state) else successors.of(before):
            yield before, after
            if (key := successors.key(after.state)) not in seen:
                seen.add(key)
                heapq.heappush(frontier, (distance(after), next(order), after))


class _LineSearch:
    def __init__(self, planner: Planner, line: Line) -> None:
        self.line, self.reach = line, planner.reach
        self.rivals = [each for each in rivals_of(self.reach.project, line) if each is not line]
        self.beaten_by: dict[str, None] = {}
        self._lasting = [each for each in self.rivals if line.is_monologue and self._lasts(each)]

    def _lasts(self, rival: Line) -> bool:
        """Return whether the rival, once eligible, beats the line for good."""
        fade = (need for need in rival.needs if need.level > max(Level.SUSPECTS, self.reach.start.get(need.fact, 0)))
        return always_competes(rival, self.line) and not any(fade)

    def run(self, successors: Successors, starts: Sequence[Witness]) -> Witness | None:
        for before, after in explore(successors, starts, self._distance, self._is_hopeless):
            if done := next((each for each in after.since(before) if each.just_played(self.line.id)), None):
                return done
        return None

    def _distance(self, witness: Witness) -> int:
        return witness.length + 4 * sum(not need.holds(witness.state) for need in self.line.needs)

    def _is_hopeless(self, state: State) -> bool:
        lasting = [each for each in self._lasting if all(need.holds(state) for need in each.needs)]
        ready = all(need.holds(state) for need in self.line.needs)
        for rival in self.rivals if ready else lasting:
            if all(need.holds(state) for need in rival.needs) and not is_spent(rival, state):
                self.beaten_by[rival.id] = None
        return bool(lasting)


def search(planner: Planner, line: Line, near: Witness | None, budget: Budget) -> SearchResult:
    """Return what a search finds from the start, and from `near`, where the direct route ended.

    Raises OutOfBudgetError. It goes from the cheapest search to the fullest, until one finds the line or rules it out.
    """
    reach, searching = planner.reach, _LineSearch(planner, line)
    player = MovePlayer(reach.project, reach.speakers, planner.player.freedom, budget)
    starts = [planner.start, *([near] if near and near is not planner.start else [])]

    def result(found: Witness | None, exhausted: bool) -> SearchResult:
        return SearchResult(found, found is None and exhausted, tuple(searching.beaten_by))

    narrow = Successors(Scope(reach, budget).add([line]), player)
    found = searching.run(narrow, starts)
    if found or narrow.is_complete:
        return result(found, True)
    imagined = Successors(narrow.scope, player)
    if not searching.run(imagined, [Witness(planner.start.state, is_imagined=True)]) and imagined.is_complete:
        return result(None, True)
    whole = Successors(Scope(reach, budget).add([line]).add_everything(), player)
    found = searching.run(whole, starts)
    if not found and whole.may_need_luck:
        whole = Successors(whole.scope, player, with_luck=True)
        found = searching.run(whole, starts)
    return result(found, whole.is_complete)

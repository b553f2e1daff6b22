"""When no route leads straight to a line: a search of the engine's states, within a budget."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.proving.gate_choices import story_allows
from settled_reach_cli.analysis.proving.moves import MovePlayer, rivals_of
from settled_reach_cli.analysis.proving.search.scope import Scope
from settled_reach_cli.analysis.proving.search.successors import Successors
from settled_reach_cli.analysis.proving.witness import SearchResult, Witness
from settled_reach_cli.engine.selection import is_spent
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import Gate, PlayedGate, decide_all, follows, truth_given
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
        # The rivals that may come to beat it for good, each with the gates that the line's own do not see to.
        self._lasting: list[tuple[Line, list[Gate]]] = []
        for rival in self.rivals if line.is_monologue else ():
            rest = [gate for gate in rival.gates if not follows(gate, line.gates)]
            if not rival.once and decide_all(rest, partial(self._for_good, None)):
                self._lasting.append((rival, rest))

    def _for_good(self, state: State | None, part: Gate) -> bool | None:
        """Return whether a simple gate holds whenever the line could first play, after this state. None: it may not.

        With no state, all that lasts once it holds is taken to hold.
        """
        if part == PlayedGate(self.line.id) and len(self.reach.project.items_named(self.line.id)) == 1:
            return False
        if (known := self.reach.truth(part)) is not None:
            return known
        lasts = not part.is_settable and all(need.level == Level.SUSPECTS for need in part.needs)
        if lasts and (state is None or part.holds(state)):
            return True
        return truth_given(part, self.line.gates)

    def run(self, successors: Successors, starts: Sequence[Witness]) -> Witness | None:
        for before, after in explore(successors, starts, self._distance, self._is_hopeless):
            if done := next((each for each in after.since(before) if each.just_played(self.line.id)), None):
                return done
        return None

    def _distance(self, witness: Witness) -> int:
        return witness.length + 4 * sum(not story_allows(witness.state, [gate]) for gate in self.line.gates)

    def _is_hopeless(self, state: State) -> bool:
        truth = partial(self._for_good, state)
        if decide_all(self.line.gates, truth) is False:
            return True
        lasting = [rival for rival, rest in self._lasting if decide_all(rest, truth)]
        for rival in self.rivals if story_allows(state, self.line.gates) else ():
            if story_allows(state, rival.gates) and not is_spent(rival, state):
                self.beaten_by[rival.id] = None
        self.beaten_by.update((rival.id, None) for rival in lasting)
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

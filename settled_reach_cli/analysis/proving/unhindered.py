"""Lines that nothing stands in the way of, told without playing a step. It is for those who ask only what is dead."""

from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.reachability.given import has_more_to_ask
from settled_reach_cli.analysis.reachability.learnable import Reach, tellers_by_fact
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.vocabulary import Level


class _Route(NamedTuple):
    """The facts on the way to something, as masks of `Reach.bits`."""

    met: int = 0
    fresh: int = 0  # those that must be learned again, once everything has faded to a suspicion


class Unhindered:
    """The route is to learn each fact by its earliest source, wait, and learn again what has faded too far."""

    def __init__(self, reach: Reach) -> None:
        self._reach, project = reach, reach.project
        by_itself = (item for item in project.givers if isinstance(item, Line) and item.is_monologue)
        # What may be known whatever the route.
        self._unavoidable = self._mask(
            [*reach.start, *project.cached(tellers_by_fact), *(fact for item in by_itself for fact, _ in item.grants)]
        )
        self._routes: dict[tuple[str, int], _Route | None] = {}
        for key, source in reach.supporter.items():  # each comes after what it needs
            self._routes[key] = None if isinstance(source, Npc) else self._through(source)

    def _mask(self, facts: Iterable[str]) -> int:
        bits = self._reach.bits
        return sum(1 << bits[fact] for fact in set(facts) if fact in bits)

    def _through(self, source: LineOrEvent) -> _Route | None:
        """Return None unless the source can be had whenever it is wanted."""
        if isinstance(source, Line) and (source.once or source.is_monologue or rivals_of(self._reach.project, source)):
            return None
        route = self._route_to(source)
        if route is None:
            return None
        given = self._mask(fact for fact, _ in source.grants)
        return _Route(route.met | given, route.fresh | given)

    def _route_to(self, item: LineOrEvent) -> _Route | None:
        """Return None if the item, or a source on the way, can be closed or waits on more than facts."""
        if isinstance(item, Line) and item.when.outcome:
            return None
        if item.gates != item.needs and has_more_to_ask(item.gates):
            return None
        met = fresh = 0
        for need in item.needs:
            route = self._routes.get((need.fact, need.level))
            if need.fact not in self._reach.content_only:  # the game grants it
                route = _Route(*[self._mask([need.fact])] * 2)
            elif self._reach.truth(need):
                continue
            if route is None:
                return None
            met |= route.met
            fresh |= route.fresh if need.level > Level.SUSPECTS else 0
        return _Route(met, fresh)

    def can_play(self, line: Line) -> bool:
        """Return False if it cannot, or if only the prover can tell."""
        route = self._route_to(line) if self._reach.can_play(line) else None
        if route is None:
            return False
        rivals = (each for each in rivals_of(self._reach.project, line) if each is not line)
        if not line.is_monologue:
            return not any(rivals)
        return all(any(self._is_lacking(need, route) for need in rival.needs) for rival in rivals)

    def _is_lacking(self, need: FactGate, route: _Route) -> bool:
        known = self._unavoidable | (route.fresh if need.level > Level.SUSPECTS else route.met)
        bit = self._reach.bits.get(need.fact)
        return bit is not None and not known >> bit & 1

"""What is certain whenever a line is eligible: its own gates, and all that lies on every way to them."""

from collections.abc import Iterable, Iterator, Mapping

from settled_reach_cli.analysis.reachability.cause import Cause, Reason
from settled_reach_cli.analysis.reachability.learnable import Reach, tellers_by_fact
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, follows, in_brief, truth_given
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level


class Given:
    def __init__(self, item: LineOrEvent, reach: Reach, more: tuple[Gate, ...] = ()) -> None:
        self.item, self.reach, self.gates = item, reach, (*item.gates, *more)

    def assures(self, gate: Gate) -> bool:
        if follows(gate, self.gates):
            return True
        if isinstance(gate, FactGate):
            return self._knows(gate)
        if isinstance(gate, PlayedGate):
            return any(map(self._knows, self._only_from(gate.item)))
        return not gate.is_simple and gate.decide(self.truth) is True

    def truth(self, part: Gate) -> bool | None:
        """Return whether a simple gate holds then: surely, surely not, or None for either."""
        return self.assures(part) or truth_given(part, self.gates)

    def _knows(self, need: FactGate) -> bool:
        reach = self.reach
        if reach.start.get(need.fact, 0) >= need.level:
            return True
        if need.level != Level.SUSPECTS or not self.item.gates or need.fact not in reach.bits:
            return False
        return bool(reach.on_the_way(self.item) >> reach.bits[need.fact] & 1)

    def _only_from(self, name: str) -> Iterator[FactGate]:
        """Yield the suspicions that the character cannot have unless this line or event has played."""
        reach, project = self.reach, self.reach.project
        for fact in (grant.fact for item in project.items_named(name) for grant in item.grants):
            is_elsewhere = fact in reach.start or fact in project.cached(tellers_by_fact)
            is_governed = fact in reach.content_only and not is_elsewhere
            if is_governed and all(each.id == name for each in project.granted_by[fact]):
                yield FactGate(fact, Level.SUSPECTS)


def has_more_to_ask(gates: Iterable[Gate]) -> bool:
    """Return whether the story, and not only through facts that they need, decides if the gates can hold."""
    return any(gate.items or not gate.is_simple for gate in gates)


def closers(gates: Iterable[Gate]) -> list[Gate]:
    """Return the simple gates whose holding helps to close these."""
    return [part for gate in gates if not gate.is_simple for part, helps in gate.parts if not helps]


def closing_parts(item: LineOrEvent) -> list[Gate]:
    """Return the simple gates whose holding may close it."""
    return list(dict.fromkeys(closers(item.gates)))


def closable(project: Project) -> list[LineOrEvent]:
    """Return the lines and events that an `unless` may close."""
    varied = (item for item in project.gated if item.gates != item.needs)
    return [item for item in varied if closers(item.gates)]


def closed_on_the_way(item: LineOrEvent, reaches: Mapping[str, Reach]) -> Cause | None:
    """Return the cause, if everyone who can get what the item needs has by then got what closes it."""
    cause = None
    for given in (Given(item, reach) for reach in reaches.values() if reach.can_play(item)):
        gate = next((each for each in item.gates if not each.is_simple and each.decide(given.truth) is False), None)
        if gate is None:
            return None
        closing = dict.fromkeys(part for part, helps in gate.parts if not helps and given.truth(part))
        cause = cause or Cause(
            Reason.CONFLICT,
            f"By the time the {given.reach.character} has what it needs, an `unless` has closed it for good: "
            f"{in_brief(closing, as_facts=True)}, on every way there.",
            "Have the `unless` name something that comes later, or give what it needs an earlier source.",
            ("prerequisites", gate.key),
            certain=False,  # game code might grant a fact that is not marked `external`
        )
    return cause

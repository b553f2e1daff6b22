"""Getting round a rival thought by not knowing what it needs: never learning it, or letting it fade.

A rival that never retires, and that no setup shuts out, must have one of its facts missing when the line plays.
Trying each such fact settles most blocked lines at once, where a search of a large story would run out of budget.
"""

from collections.abc import Iterator

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.proving.witness import SearchResult, Witness
from settled_reach_cli.analysis.reachability.learnable import Reach, sources_behind
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.vocabulary import Level

_TRIES = 40


class _Avoiding(Reach):
    """What can be learned from a given start, while some facts stay below a level."""

    def __init__(
        self, base: Reach, avoid: frozenset[FactGate], start: dict[str, Level], givers: list[LineOrEvent]
    ) -> None:
        self._base = base
        self._ceilings = {gate.fact: Level(gate.level - 1) for gate in sorted(avoid, key=lambda gate: -gate.level)}
        capped = {fact: self._capped(fact, level) for fact, level in start.items()}
        super().__init__(
            base.project, base.speakers, base.content_only, base.character, base.profile, (), capped, givers
        )

    def _capped(self, fact: str, level: Level) -> Level:
        return min(level, self._ceilings.get(fact, level))

    def can_learn(self, fact: str, level: Level = Level.SUSPECTS) -> bool:
        return self._capped(fact, level) == level and super().can_learn(fact, level)

    def admits(self, item: LineOrEvent) -> bool:
        return self._base.admits(item) and all(self._capped(*grant) == grant.level for grant in item.grants)

    def can_answer(self, item: LineOrEvent) -> bool:
        return self._base.can_answer(item)

    def _raise(self, fact: str, level: Level, by: LineOrEvent | Npc) -> None:
        super()._raise(fact, self._capped(fact, level), by)


def detour(planner: Planner, line: Line, near: Witness | None, budget: Budget) -> SearchResult:
    """Return a way round, going on from where the direct route ended. `exhausted` means that all are ruled out."""
    reach = planner.reach
    # With slower fading, one fact can fade while a later one does not, and the reasoning here fails.
    if near is None or not line.is_monologue or reach.project.config.assumed.decay_minutes != 1:
        return SearchResult(None)
    rivals = [rival for rival in rivals_of(reach.project, line) if always_competes(rival, line)]
    blocked: list[tuple[frozenset[FactGate], Witness | None]] = [(frozenset(), near)]
    beaten_by: dict[str, None] = {}
    certain = True
    for _ in range(_TRIES):
        if not blocked:
            return SearchResult(None, certain, tuple(beaten_by))
        avoid, witness = blocked.pop(0)
        rival = next(
            (each for each in rivals if witness and all(need.holds(witness.state) for need in each.needs)), None
        )
        if rival is None or not avoid.isdisjoint(rival.needs):
            certain = False
            continue
        beaten_by[rival.id] = None
        for need in (each for each in rival.needs if reach.start.get(each.fact, 0) < each.level):
            for witness in _attempt(reach, line, avoid | {need}, budget):
                if done := witness and planner.finish(witness, line):
                    return SearchResult(done)
                blocked.append((avoid | {need}, witness))
    return SearchResult(None)


def always_competes(rival: Line, line: Line) -> bool:
    """Return whether the rival thought is eligible whenever the line is and the rival's facts are known."""
    others = (gate for gate in rival.gates if gate not in rival.needs)
    return not rival.once and all(any(given.implies(gate) for given in line.gates) for gate in others)


def _attempt(reach: Reach, line: Line, avoid: frozenset[FactGate], budget: Budget) -> Iterator[Witness | None]:
    """Yield nothing if it cannot be done; else a witness to the line's facts, or None if the simple plan failed."""
    givers = sources_behind(reach.project, line)
    budget.spend(len(givers) // 5)
    # A suspicion never fades, so those are avoided throughout. The rest matter only after the last wait.
    before = _Avoiding(
        reach, frozenset(gate for gate in avoid if gate.level == Level.SUSPECTS), dict(reach.start), givers
    )
    faded = {
        fact: max(Level(max(level - 1, Level.SUSPECTS)), reach.start.get(fact, Level.NONE))
        for fact, level in before.levels.items()
        if level
    }
    after = before if all(gate.level == Level.SUSPECTS for gate in avoid) else _Avoiding(reach, avoid, faded, givers)
    if not all(after.can_learn(need.fact, need.level) for need in line.needs):
        return
    early = Planner(before, budget)
    witness: Witness | None = early.start
    if after is not before:
        for need in _carried_over(after, line):
            witness = witness and early.learn(
                witness, FactGate(need.fact, need.level if need.level == Level.SUSPECTS else Level(need.level + 1))
            )
        minutes = max(witness.state.fact_level(gate.fact) - gate.level + 1 for gate in avoid) if witness else 0
        witness = witness.then({"wait": minutes}) if witness and minutes > 0 else witness
    yield Planner(after, budget).prepare(witness, line)


def _carried_over(after: _Avoiding, line: Line) -> Iterator[FactGate]:
    """Yield the facts that the line's route needs from before the wait."""
    wanted, seen = list(line.needs), set(line.needs)
    background = after.project.characters[after.character].knows
    for need in wanted:
        source = after.supporter.get((need.fact, need.level))
        if source is None and need.fact in after.content_only and background.get(need.fact, 0) < need.level:
            yield need
        elif source and not isinstance(source, Npc):
            wanted += [each for each in source.needs if each not in seen]
            seen.update(source.needs)

"""Getting round a rival thought or an `unless` by lacking what it asks: never getting that, or letting it fade.

A rival that never retires, and that no setup shuts out, must have one of its facts missing, or one of its lines
unplayed, when the line plays. So must an `unless` of facts and lines. Trying each settles most blocked lines at once,
where a search of a large story would run out of budget.
"""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.direct_route import Goal, Planner
from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.proving.ordered_route import finish_after_rivals, meet_all
from settled_reach_cli.analysis.proving.witness import SearchResult, Witness
from settled_reach_cli.analysis.reachability.learnable import Reach, sources_behind
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, UnlessGate, follows
from settled_reach_cli.model.vocabulary import Level

_TRIES = 40


class _Obstacle(NamedTuple):
    """While all of these hold, the line cannot play."""

    goals: tuple[Goal, ...]
    rival: str | None = None  # None: it is the line's own `unless`

    def stops(self, witness: Witness | None, avoid: frozenset[Goal]) -> bool:
        """Return whether it holds where the route ended. If no route was found, an `unless` is still worth trying."""
        if witness is None:
            return self.rival is None and avoid.isdisjoint(self.goals)
        return all(goal.holds(witness.state) for goal in self.goals)


class _Avoiding(Reach):
    """What can be learned and played while some facts stay below a level, and some lines unplayed.

    With `earlier`, it starts from the most that can be left of that after a wait. A playthrough may have less.
    """

    def __init__(
        self, base: Reach, avoid: frozenset[Goal], givers: list[LineOrEvent], earlier: "_Avoiding | None" = None
    ) -> None:
        self._base, self._earlier = base, earlier
        facts = sorted((each for each in avoid if isinstance(each, FactGate)), key=lambda gate: -gate.level)
        self._ceilings = {gate.fact: Level(gate.level - 1) for gate in facts}
        self._unplayed = {each.item for each in avoid if isinstance(each, PlayedGate)}
        start = dict(base.start)
        for fact, level in earlier.levels.items() if earlier else ():
            if level:
                start[fact] = max(Level(max(level - 1, Level.SUSPECTS)), base.start.get(fact, Level.NONE))
        capped = {fact: self._capped(fact, level) for fact, level in start.items()}
        super().__init__(
            base.project, base.speakers, base.content_only, base.character, base.profile, (), capped, givers
        )

    def lasting_level(self, fact: str) -> Level:
        return self._base.lasting_level(fact)

    def truth(self, part: Gate) -> bool | None:
        if isinstance(part, PlayedGate) and self._earlier and part.item in self._earlier.first_played:
            return None
        return super().truth(part)

    def _capped(self, fact: str, level: Level) -> Level:
        return min(level, self._ceilings.get(fact, level))

    def can_learn(self, fact: str, level: Level = Level.SUSPECTS) -> bool:
        return self._capped(fact, level) == level and super().can_learn(fact, level)

    def admits(self, item: LineOrEvent) -> bool:
        is_avoided = item.id in self._unplayed or any(self._capped(*grant) < grant.level for grant in item.grants)
        return not is_avoided and self._base.admits(item)

    def can_answer(self, item: LineOrEvent) -> bool:
        return self._base.can_answer(item)

    def _raise(self, fact: str, level: Level, by: LineOrEvent | Npc) -> None:
        super()._raise(fact, self._capped(fact, level), by)


def detour(planner: Planner, line: Line, near: Witness | None, budget: Budget) -> SearchResult:
    """Return a way round, going on from where the direct route ended. `exhausted` means that all are ruled out."""
    reach = planner.reach
    # With slower fading, one fact can fade while a later one does not, and the reasoning here fails.
    if reach.project.config.assumed.decay_minutes != 1:
        return SearchResult(None)
    obstacles = list(_obstacles(reach, line))
    blocked: list[tuple[frozenset[Goal], Witness | None]] = [(frozenset(), near)]
    beaten_by: dict[str, None] = {}
    certain = True
    for _ in range(_TRIES):
        if not blocked:
            return SearchResult(None, certain, tuple(beaten_by))
        avoid, witness = blocked.pop(0)
        obstacle = next((each for each in obstacles if each.stops(witness, avoid)), None)
        if obstacle is None or not avoid.isdisjoint(obstacle.goals):
            certain = False
            continue
        if obstacle.rival:
            beaten_by[obstacle.rival] = None
        for goal in (each for each in obstacle.goals if not reach.truth(each)):
            for witness in _attempt(reach, line, avoid | {goal}, budget):
                if done := witness and finish_after_rivals(planner, witness, line):
                    return SearchResult(done)
                blocked.append((avoid | {goal}, witness))
    return SearchResult(None)


def _obstacles(reach: Reach, line: Line) -> Iterator[_Obstacle]:
    for gate in line.gates:
        if isinstance(gate, UnlessGate) and (goals := _goals_in(gate.block, line)) is not None:
            yield _Obstacle(goals)
    for rival in rivals_of(reach.project, line) if line.is_monologue else ():
        if not rival.once and (goals := _goals_in(rival.gates, line)) is not None:
            yield _Obstacle(goals, rival.id)


def _goals_in(block: tuple[Gate, ...], line: Line) -> tuple[Goal, ...] | None:
    """Return the block's facts and lines, if with those it holds whenever the line is eligible."""
    goals = tuple([gate for gate in block if isinstance(gate, Goal)])
    given = (*line.gates, *goals)
    return goals if all(gate in goals or follows(gate, given) for gate in block) else None


def _attempt(reach: Reach, line: Line, avoid: frozenset[Goal], budget: Budget) -> Iterator[Witness | None]:
    """Yield nothing if it cannot be done; else a witness to the line's facts, or None if the simple plan failed."""
    givers = sources_behind(reach.project, line)
    budget.spend(len(givers) // 5)
    # A suspicion never fades, nor is a line unplayed, so those are avoided throughout.
    # The rest matter only after the last wait.
    fading = [each for each in avoid if isinstance(each, FactGate) and each.level > Level.SUSPECTS]
    before = _Avoiding(reach, avoid.difference(fading), givers)
    after = _Avoiding(reach, avoid, givers, before) if fading else before
    if after.blocked(line):
        return
    early, late = Planner(before, budget), Planner(after, budget)
    witness: Witness | None = early.start
    if fading:
        witness = meet_all(early, early.start, [_before_fading(goal) for goal in _carried_over(late, line)])
        minutes = max(witness.state.fact_level(gate.fact) - gate.level + 1 for gate in fading) if witness else 0
        witness = witness.then({"wait": minutes}) if witness and minutes > 0 else witness
    yield witness and meet_all(late, witness, late.goals(line.gates))


def _before_fading(goal: Goal) -> Goal:
    """Return what must hold a minute earlier."""
    if isinstance(goal, FactGate) and goal.level > Level.SUSPECTS:
        return FactGate(goal.fact, Level(goal.level + 1))
    return goal


def _carried_over(late: Planner, line: Line) -> Iterator[Goal]:
    """Yield what the line's route needs from before the wait."""
    wanted = late.goals(line.gates)
    seen = set(wanted)
    for goal in wanted:
        source = late.source(goal)
        if source is None and not late.reach.truth(goal):
            yield goal
        elif isinstance(source, Line | Event):
            more = [each for each in late.goals(source.gates) if each not in seen]
            wanted += more
            seen.update(more)

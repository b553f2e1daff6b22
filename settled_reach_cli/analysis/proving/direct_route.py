"""The straight road to a line: get each fact that it needs by its earliest source. This settles nearly all."""

from collections.abc import Iterator

from settled_reach_cli.analysis.proving.moves import Move, Sight, Stage, Telling
from settled_reach_cli.analysis.proving.witness import Trail
from settled_reach_cli.analysis.reachability.learnable import Reach
from settled_reach_cli.engine.encounters import EVIDENCE_LEVEL, grounds
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.engine.state import start
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.vocabulary import Level


def _needs(move: Move) -> tuple[FactGate, ...]:
    return move.needs if isinstance(move, Line | Event) else ()


def exposing_moves(reach: Reach, npc: Npc, told: str, truth: str) -> tuple[list[Move], list[Move]]:
    """The ways to hear a fact from this NPC, and the ways to see its opposite for oneself."""
    granted = reach.project.granted_by
    hearing: list[Move] = [Telling(npc, told)] if told in would_share(npc) else []
    hearing += [
        item
        for item in granted.get(told, ())
        if isinstance(item, Line)
        and not item.when.by_player
        and npc.id in reach.fits.of(item).speakers
        and reach.can_play(item)
    ]
    seeing: list[Move] = [
        item
        for item in granted.get(truth, ())
        if isinstance(item, Event) and item.source in PROOF and reach.can_play(item)
    ]
    return hearing, seeing if truth in reach.bound else [*seeing, Sight(truth, Level.SUSPECTS)]


class Planner:
    """Keeps the trail to each fact, so that lines with the same needs share the work."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.stage = Stage(reach.project, reach.fits)
        self.start = Trail(start(reach.project, reach.character, reach.profile))
        self._depth = {key: index for index, key in enumerate(reach.supporter)}
        self._trails: dict[FactGate | None, Trail | None] = {None: self.start}
        self._confronting: set[str] = set()

    def approach(self, line: Line) -> Trail | None:
        """A trail at whose end the line's facts are known, or along which it has already played."""
        trail = self._trail_to(self._deepest(line))
        return trail and self.prepare(trail, line)

    def finish(self, trail: Trail, line: Line) -> Trail | None:
        return trail.up_to(line.id) or self._perform(trail, line)

    def _deepest(self, move: Move) -> FactGate | None:
        learned = (
            need for need in _needs(move) if (need.fact, need.level) in self._depth and need.fact in self.reach.bound
        )
        return max(learned, key=lambda need: self._depth[need.fact, need.level], default=None)

    def _source(self, need: FactGate) -> Move | None:
        if need.fact not in self.reach.bound:
            return Sight(need.fact, need.level)
        source = self.reach.supporter.get((need.fact, need.level))
        return Telling(source, need.fact) if isinstance(source, Npc) else source

    def _trail_to(self, need: FactGate | None) -> Trail | None:
        chain = []
        while need not in self._trails:
            assert need
            chain.append(need)
            source = self._source(need)
            need = source and self._deepest(source)
        trail = self._trails[need]
        for need in reversed(chain):
            trail = self._trails[need] = trail and self.learn(trail, need)
        return trail

    def prepare(self, trail: Trail | None, move: Move) -> Trail | None:
        for need in _needs(move):
            trail = trail and self.learn(trail, need)
        return trail

    def learn(self, start: Trail, goal: FactGate) -> Trail | None:
        trail: Trail | None = start
        wanted = [goal]
        while wanted and trail:
            state = trail.state
            source = self._source(wanted[-1])
            if wanted[-1].holds(state):
                wanted.pop()
            elif source is None:
                return None
            elif unmet := next((need for need in _needs(source) if not need.holds(state)), None):
                wanted.append(unmet)
            else:
                trail = self._perform(trail, source)
                if trail and not wanted[-1].holds(trail.state):
                    return None
        return trail

    def _perform(self, trail: Trail, move: Move, by: Npc | None = None) -> Trail | None:
        if isinstance(move, Line) and move.when.outcome:
            for npc in [by] if by else (self.reach.project.npcs[name] for name in self.reach.fits.of(move).speakers):
                for ready in self._with_grounds(trail, npc):
                    if done := next(self.stage.plays(ready, move, npc), None):
                        return done
            return None
        return next(self.stage.plays(trail, move, by), None)

    def _with_grounds(self, trail: Trail, npc: Npc) -> list[Trail]:
        """The shortest way to grounds for a confrontation that the story gives; failing that, the stage's own."""
        if grounds(trail.state, npc) or npc.id in self._confronting:
            return [trail]
        self._confronting.add(npc.id)
        try:
            found = [each for each in self._grounds(trail, npc) if each]
        finally:
            self._confronting.remove(npc.id)
        return [*sorted(found, key=lambda each: each.length), trail]

    def _grounds(self, trail: Trail, npc: Npc) -> Iterator[Trail | None]:
        reach = self.reach
        for secret in npc.secrets:
            if reach.can_learn(secret, EVIDENCE_LEVEL):
                yield self.learn(trail, FactGate(secret, EVIDENCE_LEVEL))
        for told, truth in reach.exposures(npc):
            hearing, seeing = exposing_moves(reach, npc, told, truth)
            caught: Trail | None = trail
            for move in (*hearing[:1], *seeing[:1]):
                ready = self.prepare(caught, move)
                caught = ready and self._perform(ready, move, npc)
            yield caught

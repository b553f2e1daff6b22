"""The direct route to a line: meet each of its gates by the earliest source. This settles nearly all."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from settled_reach_cli.analysis.proving.attempts import GameGrant, Hearing, Move
from settled_reach_cli.analysis.proving.budget import Budget
from settled_reach_cli.analysis.proving.gate_choices import Freedom
from settled_reach_cli.analysis.proving.hearsay import best_hearsay
from settled_reach_cli.analysis.proving.moves import MovePlayer
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.learnable import Reach, tellers_by_fact
from settled_reach_cli.engine.confrontation import Ground, grounds
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.engine.state import start
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, decide_all
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import PLAYER, Level

_EXPOSURES_TRIED = 4
Goal = FactGate | PlayedGate


def _needs(move: Move | Ground) -> tuple[FactGate, ...]:
    return move.needs if isinstance(move, Line | Event | Ground) else ()


def exposing_moves(reach: Reach, npc: Npc, told: str, truth: str) -> tuple[list[Move], list[Move]]:
    """Return the ways to hear a fact from this NPC, and the ways to see its opposite for oneself."""
    granted, hearsay = reach.project.granted_by, Hearing(told, Level.SUSPECTS, npc)
    hearing: list[Move] = [hearsay] if told in would_share(npc) else []
    hearing += [
        item
        for item in granted.get(told, ())
        if isinstance(item, Line)
        and not item.when.by_player
        and npc.id in reach.speakers.of(item).relationships
        and reach.can_play(item)
    ]
    seeing: list[Move] = [
        item
        for item in granted.get(truth, ())
        if isinstance(item, Event) and item.source in PROOF and reach.can_play(item)
    ]
    return [*hearing, hearsay], seeing if truth in reach.content_only else [*seeing, GameGrant(truth, Level.SUSPECTS)]


def _is_retold(end: Witness, begin: Witness) -> bool:
    """Return whether someone is told a thing so that they can repeat it, which reads oddly in a witness."""
    return any(each.step and each.step.get("tell", {}).get("to", PLAYER) != PLAYER for each in end.since(begin))


class Planner:
    """Keeps the witness to each fact, so that lines with the same needs share the work."""

    def __init__(
        self, reach: Reach, budget: Budget, freedom: Freedom | None = None, first: Witness | None = None
    ) -> None:
        self.reach = reach
        self.player = MovePlayer(reach.project, reach.speakers, freedom or Freedom(), budget)
        self.start = first or Witness(start(reach.project, reach.character, reach.profile))
        self._witnesses: dict[FactGate | None, Witness | None] = {None: self.start}
        self._confronting: set[str] = set()

    @cached_property
    def _depth(self) -> dict[tuple[str, int], int]:
        return {key: index for index, key in enumerate(self.reach.supporter)}

    def approach(self, line: Line) -> Witness | None:
        """Return a witness at whose end the line's facts are known, or along which it has already played."""
        witness = self._witness_to(self.deepest(line))
        return witness and self.prepare(witness, line)

    def finish(self, witness: Witness, line: Line) -> Witness | None:
        if (line.once or line.is_monologue) and (done := witness.up_to(line.id)):
            return done
        return self._perform(witness, line) if line.when.outcome else self.player.play_soon(witness, line)

    def deepest(self, move: Move) -> FactGate | None:
        learned = (
            need
            for need in _needs(move)
            if (need.fact, need.level) in self._depth and need.fact in self.reach.content_only
        )
        return max(learned, key=lambda need: self._depth[need.fact, need.level], default=None)

    @cached_property
    def _order(self) -> dict[Origin, int]:
        return {item.origin: index for index, item in enumerate(self.reach.played)}

    def goals(self, gates: Sequence[Gate]) -> list[Goal]:
        """Return what to learn and to play so that the gates can hold. Of several ways, it takes the earliest."""
        if all(gate.is_simple for gate in gates):
            return [gate for gate in gates if isinstance(gate, Goal)]
        parts = dict.fromkeys(part for gate in gates for part, helps in gate.parts if helps)
        goals = [part for part in parts if isinstance(part, Goal)]
        unused: set[Gate] = set()
        for goal in sorted(goals, key=self._lateness, reverse=True):
            unused.add(goal)
            if decide_all(gates, lambda part: False if part in unused else self.reach.truth(part)) is False:
                unused.remove(goal)
        return [goal for goal in goals if goal not in unused]

    def _lateness(self, goal: Goal) -> int:
        source = self.source(goal)
        return self._order.get(source.origin, -1) if isinstance(source, Line | Event) else -1

    def _goals(self, move: Move | Ground) -> Sequence[Goal]:
        if isinstance(move, Line | Event) and move.gates != move.needs:
            return self.goals(move.gates)
        return _needs(move)

    def source(self, need: Goal) -> Move | None:
        if isinstance(need, PlayedGate):
            return self.reach.first_played.get(need.item)
        if need.fact not in self.reach.content_only:
            return GameGrant(need.fact, need.level)
        source = self.reach.supporter.get((need.fact, need.level))
        return Hearing(need.fact, would_share(source)[need.fact], source) if isinstance(source, Npc) else source

    def _witness_to(self, need: FactGate | None) -> Witness | None:
        chain = []
        while need not in self._witnesses:
            assert need
            chain.append(need)
            source = self.source(need)
            need = source and self.deepest(source)
            if need and need.holds(self.start.state):
                need = None
        witness = self._witnesses[need]
        for need in reversed(chain):
            witness = self._witnesses[need] = witness and self.learn(witness, need)
        return witness

    def prepare(self, witness: Witness | None, move: Move | Ground) -> Witness | None:
        for need in self._goals(move):
            witness = witness and self.learn(witness, need)
        return witness

    def learn(self, start: Witness, goal: Goal) -> Witness | None:
        witness: Witness | None = start
        wanted, longest = [goal], len(self.reach.played) + 1
        while wanted and witness:
            state = witness.state
            source = self.source(wanted[-1])
            if wanted[-1].holds(state):
                wanted.pop()
            elif source is None:
                return None
            elif unmet := next((need for need in self._goals(source) if not need.holds(state)), None):
                if len(wanted) > longest:  # a goal waits on itself
                    return None
                wanted.append(unmet)
            else:
                witness = self._perform(witness, source)
                if witness and not wanted[-1].holds(witness.state):
                    return None
        return witness

    def _perform(self, witness: Witness, move: Move, by: Npc | None = None) -> Witness | None:
        if isinstance(move, Line) and move.when.outcome:
            for npc in (
                [by] if by else (self.reach.project.npcs[name] for name in self.reach.speakers.of(move).relationships)
            ):
                for ready in self._with_grounds(witness, npc):
                    if done := self.player.play(ready, move, npc):
                        return done
            return None
        return self.player.play(witness, move, by)

    def _with_grounds(self, witness: Witness, npc: Npc) -> list[Witness]:
        """Return the ways to grounds that the story gives, the shortest first; and last, the witness as it is."""
        if grounds(witness.state, npc) or npc.id in self._confronting:
            return [witness]
        self._confronting.add(npc.id)
        try:
            found = [each for each in self._routes_to_grounds(witness, npc) if each]
        finally:
            self._confronting.remove(npc.id)
        return [*sorted(found, key=lambda each: (_is_retold(each, witness), each.length)), witness]

    def _routes_to_grounds(self, witness: Witness, npc: Npc) -> Iterator[Witness | None]:
        for ground in self.reach.grounds(npc):
            if not ground.needs and not ground.takes_a_lie:
                continue  # the game can bring it about
            informed = self.prepare(witness, ground)
            if not ground.takes_a_lie:
                yield informed
                continue
            # A lie of their own comes before one that they only repeat, and a few are enough to try.
            exposures = sorted(self.reach.exposures(npc), key=lambda pair: not self.reach.says(npc, pair[0]))
            for told, truth in exposures[:_EXPOSURES_TRIED]:
                hearing, seeing = exposing_moves(self.reach, npc, told, truth)
                caught = informed
                if isinstance(hearing[0], Hearing) and told not in self.reach.project.cached(tellers_by_fact):
                    caught = caught and self.learn(caught, FactGate(told, Level.SUSPECTS))  # to tell them first
                if caught and isinstance(hearing[0], Hearing):
                    hearing = [hearing[0]._replace(level=best_hearsay(caught.state, told))]
                for move in (*hearing[:1], *seeing[:1]):
                    ready = self.prepare(caught, move)
                    caught = ready and self._perform(ready, move, npc)
                yield caught

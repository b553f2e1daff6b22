"""When the direct route is blocked by a rival line: a search of the engine's states, within a budget.

The narrow search makes only the moves that could help. If something unasked got in its way, such as a thought
that teaches too much, failing proves nothing; the wide search then tries every move, in every setup.
"""

import heapq
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count, islice

from settled_reach_cli.analysis.proving.direct_route import Planner, exposing_moves
from settled_reach_cli.analysis.proving.moves import GameGrant, Move, MovePlayer, Telling, rivals_of
from settled_reach_cli.analysis.proving.witness import SearchResult, Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup
from settled_reach_cli.analysis.reachability.learnable import Reach
from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import TICKS_A_MINUTE, State
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.vocabulary import GREETING, NOWHERE, Level
from settled_reach_cli.scenarios.steps import Step


class _OutOfBudgetError(Exception):
    pass


class _CountingPlayer(MovePlayer):
    left = 0

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise _OutOfBudgetError


def _name(move: Move) -> Hashable:
    if isinstance(move, Line | Event):
        return move.origin
    return (move.npc.id, move.fact) if isinstance(move, Telling) else move


class _Relevant:
    """The moves that could help a line to play, and the facts that they and its rivals read."""

    def __init__(self, reach: Reach, roots: Iterable[Move], player: MovePlayer) -> None:
        self.reach, self.project = reach, reach.project
        self.moves: dict[Hashable, Move] = {}
        self.needs: set[FactGate] = set()
        self.rivals: dict[str, Line] = {}
        self.contested: set[str] = set()  # facts for which it matters who told them
        self._pending = list(roots)
        self.grow(player)

    def want(self, need: FactGate) -> None:
        if need in self.needs:
            return
        self.needs.add(need)
        reach = self.reach
        if need.fact not in reach.content_only:
            self._pending.append(GameGrant(need.fact, need.level))
        self._pending += [item for item in self.project.granted_by.get(need.fact, ()) if reach.can_play(item)]
        self._pending += [
            Telling(npc, need.fact)
            for npc in self.project.npcs.values()
            if need.fact in npc.knows and need.fact in would_share(npc)
        ]

    def grow(self, player: MovePlayer) -> None:
        while self._pending:
            move = self._pending.pop()
            is_new = _name(move) not in self.moves
            self.moves.setdefault(_name(move), move)
            if not is_new or not isinstance(move, Line | Event):
                continue
            player.spend()
            for need in move.needs:
                self.want(need)
            if isinstance(move, Line):
                rivals = [each for each in rivals_of(self.project, move) if each.id not in self.rivals]
                self.rivals.update((each.id, each) for each in rivals)
                self._pending += [each for each in rivals if each.once and self.reach.can_play(each)]
                for npc in self.reach.speakers.of(move).relationships if move.when.outcome else ():
                    self._want_grounds(self.project.npcs[npc])

    def _want_grounds(self, npc: Npc) -> None:
        for ground in possible_grounds(self.project, npc):
            for need in ground.needs:
                self.want(need)
        for told, truth in self.reach.exposures(npc):
            self.contested |= {told, truth}
            self._pending += [move for moves in exposing_moves(self.reach, npc, told, truth) for move in moves]


class _Search:
    def __init__(self, planner: Planner, line: Line, budget: int, wide: bool) -> None:
        reach = self.reach = planner.reach
        project = self.project = reach.project
        self.line, self.wide, self.disturbed = line, wide, False
        raised = {*RAISED, *(event.trigger for event in project.events.values() if event.trigger)}
        unasked_thoughts = (
            [each for trigger in sorted(raised) for each in project.thoughts_on(trigger) if reach.can_play(each)]
            if wide
            else []
        )
        self.player = _CountingPlayer(project, reach.speakers, unasked_thoughts)
        self.player.left = budget
        everything: list[LineOrEvent] = [*project.lines, *project.events.values()] if wide else []
        self.relevant = relevant = _Relevant(reach, [*filter(reach.can_play, everything), line], self.player)
        if wide:
            relevant.contested |= project.contradictions.keys()
            for fact in (
                *project.contradictions,
                *project.granted_by,
                *(fact for npc in project.npcs.values() for fact in npc.knows),
            ):
                relevant.want(FactGate(fact, Level.SUSPECTS))
            relevant.grow(self.player)
        self.harmful = {need.fact for rival in relevant.rivals.values() for need in rival.needs}
        self.facts = sorted(self.harmful | relevant.contested | {need.fact for need in relevant.needs})
        self.lines = {move.id: move for move in relevant.moves.values() if isinstance(move, Line)}
        gates = [gate for each in (*self.lines.values(), *relevant.rivals.values()) for gate in each.gates]
        self.sighted = sorted({npc for gate in gates for npc in gate.watched})
        self.has_greetings = any(GREETING in each.when.situations for each in self.lines.values())
        self.has_options = any(each.when.by_player for each in self.lines.values())
        self.beaten_by: dict[str, None] = {}

    def run(self, starts: Sequence[Witness]) -> Witness | None:
        order = count()
        frontier = [(self._distance(witness), next(order), witness) for witness in starts]
        heapq.heapify(frontier)
        seen = {self._key(witness.state) for witness in starts}
        while frontier:
            for witness in self._successors(heapq.heappop(frontier)[2]):
                if done := witness.up_to(self.line.id):
                    return done
                if (key := self._key(witness.state)) not in seen:
                    seen.add(key)
                    heapq.heappush(frontier, (self._distance(witness), next(order), witness))
        return None

    def _distance(self, witness: Witness) -> int:
        return witness.length + 4 * sum(not need.holds(witness.state) for need in self.line.needs)

    def _key(self, state: State) -> Hashable:
        """Return all that `set` cannot change, and that could matter."""
        project, facts = self.project, state.mind().facts
        interval = TICKS_A_MINUTE * project.config.assumed.decay_minutes
        entries = [facts.get(fact) for fact in self.facts]
        ages = (
            (
                level := state.level_of(entry),
                (state.tick - entry.tick) % interval if entry and level > entry.floor else 0,
            )
            for entry in entries
        )
        sources = (
            frozenset(each.teller or each.kind in PROOF for each in facts[fact].sources)
            for fact in sorted(self.relevant.contested)
            if fact in facts
        )
        return (
            tuple(ages),
            tuple(sources),
            frozenset(each for each in state.spent if each in self.lines),
            tuple((state.has_seen(npc), state.in_view(npc) and (state.location or NOWHERE)) for npc in self.sighted),
            tuple(min(state.pressure(each.id), each.threshold) for each in project.triangles.values())
            if self.wide and self.has_greetings
            else (),
            (state.encounter, state.location) if self.wide and self.has_options and state.encounter else None,
        )

    def _successors(self, witness: Witness) -> Iterator[Witness]:
        state, player = witness.state, self.player
        for move in (self.line, *(each for each in self.relevant.moves.values() if each is not self.line)):
            if isinstance(move, Line | Event) and not all(need.holds(state) for need in move.needs):
                continue
            if isinstance(move, Line) and move.once and move.id in state.spent:
                continue
            if move is self.line:
                self._note_rivals(state)
            for each in self._ways(witness, move):
                self._watch(each, witness, move)
                yield each
        player.spend()
        steps: list[Step] = [
            {"wait": 1},
            *([{"set": {"location": NOWHERE if state.location else "elsewhere"}}] if state.view else []),
        ]
        yield from filter(None, map(witness.then, steps))
        for npc in self.project.npcs.values() if self.wide else ():
            if self.has_options or (self.has_greetings and self.project.triangles_of(npc.id)):
                yield from player.openings(witness, npc)
            if npc.id in self.sighted:
                yield from player.act(witness, WorldSetup(npc=npc, visit=False), {"observe": npc.short})

    def _ways(self, witness: Witness, move: Move) -> Iterator[Witness]:
        """Yield one way to make the move, or all of them if who speaks, or who was seen, can matter later."""
        if self.wide or isinstance(move, Telling) or (isinstance(move, Line | Event) and self.sighted):
            yield from self.player.plays(witness, move)
        elif isinstance(move, Line) and not move.is_monologue and self.relevant.contested:
            for npc in self.reach.speakers.of(move).relationships:
                yield from islice(self.player.plays(witness, move, self.project.npcs[npc]), 1)
        else:
            yield from islice(self.player.plays(witness, move), 1)

    def _watch(self, end: Witness, begin: Witness, move: Move) -> None:
        for witness in islice(end.backwards(), end.length - begin.length):
            for each in witness.happened:
                unasked = each.line if each.line is not move else None
                teaches = unasked and not self.harmful.isdisjoint(grant.fact for grant in unasked.grants)
                uses_up = unasked and unasked.once and unasked.id in self.lines
                self.disturbed |= bool(teaches or uses_up or (each.kind == Kind.PRESSURE and self.has_greetings))

    def _note_rivals(self, state: State) -> None:
        for rival in rivals_of(self.project, self.line):
            if all(need.holds(state) for need in rival.needs) and rival.id not in state.spent:
                self.beaten_by[rival.id] = None


def search(planner: Planner, line: Line, near: Witness | None, budget: int) -> SearchResult:
    """Return what a search finds from the start, and from `near`, where the direct route ended."""
    starts = [planner.start, *([near] if near and near is not planner.start else [])]
    try:
        attempt = _Search(planner, line, budget, wide=False)
        found = attempt.run(starts)
        if found is None and attempt.disturbed:
            found = _Search(planner, line, attempt.player.left, wide=True).run(starts)
    except _OutOfBudgetError:
        return SearchResult(None)
    return SearchResult(found, found is None, tuple(attempt.beaten_by))

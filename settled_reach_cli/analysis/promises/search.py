"""When no argument and no direct route settles a promise: a search of the states that it depends on."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from settled_reach_cli.analysis.promises.question import Question
from settled_reach_cli.analysis.promises.story_moves import StoryPlayer
from settled_reach_cli.analysis.proving.attempts import Move
from settled_reach_cli.analysis.proving.budget import OutOfBudgetError
from settled_reach_cli.analysis.proving.search.scope import Scope
from settled_reach_cli.analysis.proving.search.successors import Successors
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.learnable import tellers_by_fact
from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.engine.gossip import HEARSAY
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import Gate, RelationshipGate
from settled_reach_cli.model.vocabulary import FLAGGED, Relationship

_TRIES_TO_SHORTEN = 600


class Finding(NamedTuple):
    witness: Witness | None  # one that breaks the promise
    is_complete: bool = False  # without one, whether every state was seen


class _PromiseScope(Scope):
    """Has whatever can open or close the promise's gates, and follows what only the story may set."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.base, question.budget)
        self._index = question.index
        self.marks: dict[Gate, None] = {}  # gates that hold for good, other than facts
        self.related: dict[str, Npc] = {}
        self.read(question.block, helps=True)
        self.add(filter(self.reach.can_play, question.forbidden))

    def read(self, gates: Iterable[Gate], helps: bool) -> None:
        gates = tuple(gates)
        super().read(gates, True)
        super().read(gates, False)
        for part in (part for gate in gates for part, _ in gate.parts):
            if not part.needs and self._index.is_permanent(part) and part not in self.marks:
                self.marks[part] = None
                self._pending += filter(self.reach.can_play, self._index.sources(part))
            for npc in part.npcs if part.relationships or part.attribute_key == FLAGGED else ():
                self._relate(npc)
            tellers = self.project.cached(tellers_by_fact)
            if any(need.level == HEARSAY and need.fact in tellers for need in part.needs):
                for npc in self.project.npcs:  # anyone may retell it, and is believed unless distrusted
                    self._relate(npc)

    def _follow(self, item: LineOrEvent) -> None:
        super()._follow(item)
        for npc in self.reach.speakers.of(item).relationships if isinstance(item, Line) else ():
            self._relate(npc)

    def _leaves_a_trace(self, item: LineOrEvent) -> bool:
        return super()._leaves_a_trace(item) or bool(item.effects.relationships or item.effects.attributes)

    def _relate(self, name: str) -> None:
        if name in self.related or name not in self.project.npcs:
            return
        npc = self.related[name] = self.project.npcs[name]
        self._pending += filter(self.reach.can_play, self._index.relaters.get(name, ()))
        for ground in possible_grounds(self.project, npc):
            self.read(ground.gates, helps=True)
        self._follow_lies(npc)

    def key(self, state: State) -> Hashable:
        standings = (state.standing(npc) for npc in self.related)
        return (
            super().key(state),
            tuple([each.relationship if each.set_by_story else None for each in standings]),
            tuple([gate.holds(state) for gate in self.marks]),
        )


class _PromiseSuccessors(Successors):
    def __init__(self, question: Question, scope: _PromiseScope, with_luck: bool = False) -> None:
        self._player = StoryPlayer(question.base, question.budget)
        super().__init__(scope, self._player, with_luck)
        self._question, self._scope = question, scope
        parts = dict.fromkeys(part for gate in question.block for part, _ in gate.parts)
        # Whether these are left holding decides whether the block has held.
        self._settable = [part for part in parts if self._player.freedom.may_change(question.start.state, part)]

    def of(self, witness: Witness) -> Iterator[Witness]:
        yield from super().of(witness)
        sights = [(gate,) for gate in self._scope.marks if gate.needs_sight and not gate.holds(witness.state)]
        for block in [self._question.block, *sights]:
            if (arranged := self._player.arranged(witness, block)) and arranged is not witness:
                yield arranged
        for npc in self._scope.related.values():
            yield from self._player.confrontations(witness, npc)
        if self._settable:
            yield from self._waits(witness)

    def _waits(self, witness: Witness) -> Iterator[Witness]:
        for ready in self._player.each_way(witness, self._settable):
            yield from filter(None, [ready.then({"wait": 1})])

    def after(self, witness: Witness, move: Move, by: Npc | None = None) -> Iterator[Witness]:
        yield from super().after(witness, move, by)
        varied: list[Gate] = list(self._settable)
        if self._may_catch(move):  # a liar who is hostile stays so
            varied += [RelationshipGate(npc, Relationship.HOSTILE) for npc in self._scope.blamable]
        if varied or (isinstance(move, Line) and move.when.outcome):
            for attempt in self.player.attempts(witness, move, by):
                yield from self.player.run(attempt, varied)

    def _may_catch(self, move: Move) -> bool:
        facts = [grant.fact for grant in move.grants] if isinstance(move, Line | Event) else [getattr(move, "fact", "")]
        return any(fact in self._scope.contested for fact in facts)


def search(question: Question) -> Finding:
    """Raises OutOfBudgetError. It goes from the cheapest search to the fullest, until one settles the promise."""
    run = _search_never if question.promise.never else _search_goal
    narrow = _PromiseSuccessors(question, _PromiseScope(question))
    found = run(question, narrow, question.start)
    if found.witness or found.is_complete:
        return found
    if question.promise.never:
        imagined = Witness(question.start.state, is_imagined=True)
        if run(question, _PromiseSuccessors(question, _PromiseScope(question)), imagined).is_complete:
            return Finding(None, is_complete=True)
    scope = _PromiseScope(question)
    scope.add_everything()
    whole = _PromiseSuccessors(question, scope)
    found = run(question, whole, question.start)
    if whole.may_need_luck and not (found.witness and question.is_broken(found.witness)):
        return run(question, _PromiseSuccessors(question, scope, with_luck=True), question.start)
    return found


def _search_never(question: Question, successors: Successors, start: Witness) -> Finding:
    is_before = question.promise.before is not None
    queue, seen = deque([start]), {(successors.key(start.state), question.watch(start).has_held)}
    while queue:
        for after in successors.of(queue.popleft()):
            watch = question.watch(after)
            if watch.broken_by:
                return Finding(after)
            key = successors.key(after.state), watch.has_held
            if key not in seen and not (is_before and watch.has_held):
                seen.add(key)
                queue.append(after)
    return Finding(None, successors.is_complete)


def _search_goal(question: Question, successors: Successors, start: Witness) -> Finding:
    states = {successors.key(start.state): start}
    queue = deque(states)
    comes_from: dict[Hashable, set[Hashable]] = defaultdict(set)  # None is the goal
    while queue:
        key = queue.popleft()
        for after in successors.of(states[key]):
            next_key = None if question.watch(after).has_held else successors.key(after.state)
            comes_from[next_key].add(key)
            if next_key is not None and next_key not in states:
                if question.is_lost(after):
                    return Finding(after)
                states[next_key] = after
                queue.append(next_key)
    if not successors.is_complete:
        return Finding(None)
    winning, waiting = set(), list(comes_from[None])
    for key in waiting:
        if key not in winning:
            winning.add(key)
            waiting += comes_from[key]
    return Finding(next((witness for key, witness in states.items() if key not in winning), None), is_complete=True)


def earliest_loss(question: Question, witness: Witness) -> Witness:
    """Return the witness without its last steps, for as long as a small search shows the goal lost before them too."""
    question.budget.tries = question.budget.spent + _TRIES_TO_SHORTEN
    with suppress(OutOfBudgetError):
        scope = _PromiseScope(question)
        while witness.before and not _may_reach_goal(question, _PromiseSuccessors(question, scope), witness.before):
            witness = witness.before
    question.budget.tries = float("inf")
    return witness


def _may_reach_goal(question: Question, successors: Successors, start: Witness) -> bool:
    waiting, seen = [Witness(start.state, is_imagined=True)], {successors.key(start.state)}
    for witness in waiting:
        for after in successors.of(witness):
            if question.watch(after).has_held:
                return True
            if (key := successors.key(after.state)) not in seen:
                seen.add(key)
                waiting.append(after)
    return not successors.is_complete

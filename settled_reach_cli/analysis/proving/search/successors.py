"""Every different state that one move can lead to.

The engine's steps come down to these moves:

- `talk`, `ask`, `confront`, `choose`, `trigger` and `event` play a line or an event. One that changes nothing in the
  scope is taken only on the way to another, to open an encounter or let a triangle boil over.
- `tell` and `converse` make the character hear a fact, or pass it to an NPC who then does.
- `learn` is a grant by the game, and `wait` lets knowledge fade.
- `set`, `observe` and `pressure` are part of the setup of the move that needs them.
- `enter`, `leave` and `idle` are a `set` or a `wait`, and then a `trigger`. No gate reads what `walk_away` does.

A thought that follows a step unasked could also have been raised by a `trigger` straight after it. So once a move has
been made with no such thought, and with nobody seen who need not be, every other way of making it leads nowhere new.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, permutations, product

from settled_reach_cli.analysis.proving.attempts import Attempt, GameGrant, Hearing, Move, Overhearing, Volunteering
from settled_reach_cli.analysis.proving.gate_choices import story_allows
from settled_reach_cli.analysis.proving.hearsay import best_hearsay
from settled_reach_cli.analysis.proving.moves import MovePlayer
from settled_reach_cli.analysis.proving.search.scope import Scope
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.learnable import tellers_by_fact
from settled_reach_cli.engine.gossip import HEARSAY, would_pass_on
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.selection import is_spent, monologue_odds
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.gates import EntityGate, Gate, RelationshipGate
from settled_reach_cli.model.vocabulary import NOWHERE, Level, Relationship

_LEVELS = [level for level in Level if level]
_MEETING_TRIGGERS = ("new_entity", "level_upgrade")  # raised or not by how well an NPC was known before
_MOST_SHARED = 3  # facts in one conversation
_NARROW_TRIES = 12  # for a way to make one move with nothing unasked


class Successors:
    def __init__(self, scope: Scope, player: MovePlayer, with_luck: bool = False) -> None:
        """`with_luck` adds the moves in which several things are learned at once."""
        self.scope, self.player, self.with_luck = scope, player, with_luck
        self.project = scope.project
        self.is_complete = True  # False once some state may have been missed
        self.may_need_luck = False
        self._tellers = self.project.cached(tellers_by_fact)
        self._fades_slowly = self.project.config.assumed.decay_minutes > 1
        if self._fades_slowly and scope.fading_matters:
            self.is_complete = False  # an NPC could keep a fact fresh while the character's own fades

    def of(self, witness: Witness) -> Iterator[Witness]:
        for move, by in self._moves(witness.state):
            yield from self.after(witness, move, by)
        self.player.budget.spend()
        if self.scope.fading_matters and (later := witness.then({"wait": 1})):
            yield later

    def _moves(self, state: State) -> Iterator[tuple[Move, Npc | None]]:
        scope = self.scope
        items = [item for item in scope.items.values() if self._may_play(item, state)]
        for item in items:
            if isinstance(item, Line) and not item.is_monologue and self._speaker_matters(item):
                yield from ((item, self.project.npcs[npc]) for npc in scope.reach.speakers.of(item).relationships)
            else:
                yield item, None
        for fact, levels in scope.wanted.items():
            if fact not in scope.reach.content_only:
                for level in _LEVELS if scope.fading_matters else sorted(levels):
                    if self._is_news(state, fact, level):
                        yield GameGrant(fact, level), None
        hearings = list(self._hearings(state))
        yield from ((each, None) for each in hearings)
        if self.with_luck:
            yield from ((each, None) for each in self._lucky_moves(items, hearings))

    def _may_play(self, item: Line | Event, state: State) -> bool:
        return story_allows(state, item.gates) and not (isinstance(item, Line) and is_spent(item, state))

    def _speaker_matters(self, line: Line) -> bool:
        return any(grant.fact in self.scope.contested for grant in line.grants)

    def _is_news(self, state: State, fact: str, level: Level) -> bool:
        return level > state.fact_level(fact) or fact in self.scope.contested or self._fades_slowly

    def _hearings(self, state: State) -> Iterator[Hearing]:
        scope = self.scope
        for fact in scope.wanted:
            knowers = self._tellers.get(fact, [])
            best = best_hearsay(state, fact)
            tellers: list[Npc | None] = [None]
            if fact in scope.contested:
                people = self.project.npcs.values() if scope.is_whole else [*knowers, *scope.blamable.values()]
                tellers = list({npc.id: npc for npc in people if would_pass_on(npc, fact)}.values())
            for level in (each for each in (HEARSAY, Level.SUSPECTS) if each <= best):
                if self._is_news(state, fact, level):
                    yield from (Hearing(fact, level, teller) for teller in tellers)

    def _lucky_moves(self, items: Sequence[Line | Event], hearings: Sequence[Hearing]) -> Iterator[Move]:
        levels: dict[str, dict[Level, None]] = {}
        for each in hearings:
            levels.setdefault(each.fact, {})[each.level] = None

        def told_by(fact: str, *npcs: Npc) -> list[Hearing]:
            return [Hearing(fact, level, npc) for npc in npcs if would_pass_on(npc, fact) for level in levels[fact]]

        for item in items:
            if isinstance(item, Line) and not (item.is_players or item.when.outcome):
                for npc, fact in product(self.scope.reach.speakers.of(item).relationships, levels):
                    yield from (Volunteering(item, each) for each in told_by(fact, self.project.npcs[npc]))
        if len(levels) > _MOST_SHARED:
            self.is_complete = False
        for first, second in combinations(self.project.npcs.values(), 2):
            for size in range(2, _MOST_SHARED + 1):
                for facts in permutations(levels, size):
                    for told in product(*(told_by(fact, first, second) for fact in facts)):
                        # One of them says all that they have to, and then the other.
                        opener, other = (first, second) if told[0].teller is first else (second, first)
                        if list(told) == sorted(told, key=lambda each: each.teller is not opener):
                            yield Overhearing(opener, other, told)

    def after(self, witness: Witness, move: Move, by: Npc | None = None) -> Iterator[Witness]:
        """Yield what the move can lead to, stopping at the first way in which nothing unasked leaves a trace."""
        tries, is_exact = 0, True
        for attempt in self.player.attempts(witness, move, by):
            # A line that plays on the way may shut the move itself, so that it has no outcome at all.
            is_exact &= not any(self._is_disturbed(each, move) for each in attempt.witness.since(witness))
            for done in self._outcomes(attempt):
                yield done
                traces = [each for each in done.since(witness) if self._is_disturbed(each, move)]
                if not traces and self._saw_by_choice(witness, done, move):
                    continue
                if not traces:
                    return
                tries += 1
                # Only the thoughts after a move's own step are tried in every setup.
                is_exact &= self.scope.is_whole and traces == [done]
                if tries >= _NARROW_TRIES and not self.scope.is_whole:
                    self.is_complete = False
                    return
        self.is_complete &= is_exact
        self.may_need_luck |= bool(tries)

    def _saw_by_choice(self, before: Witness, after: Witness, move: Move) -> bool:
        """Return whether the setup had the character see someone whom it may be better not to have seen."""
        seen = {npc for npc in self.scope.unseen if after.state.has_seen(npc) and not before.state.has_seen(npc)}
        if seen and isinstance(move, Line | Event):
            seen.difference_update(npc for gate in move.gates if gate.needs_sight for npc in gate.watched)
        return bool(seen)

    def _sights(self, attempt: Attempt) -> list[Gate]:
        """Return the parts of the setup that leave it a choice of whom to see, where that matters later."""
        if not self.scope.unseen:
            return []
        gates = (gate for group in (attempt.setup.gates, *attempt.setup.forbidden) for gate in group)
        parts = (part for gate in gates if not gate.is_simple for part, _ in gate.parts)
        return [part for part in parts if part.needs_sight and not self.scope.unseen.keys().isdisjoint(part.watched)]

    def _is_disturbed(self, after: Witness, move: Move) -> bool:
        """Return whether a line other than the move's own changed something in the scope, in this step."""
        own = move.line if isinstance(move, Volunteering) else move
        for each in after.happened:
            if each.line and each.line is not own:
                assert after.before
                earlier = after.before_thought if each.kind == Kind.THOUGHT else after.before.state
                if self.key(earlier) != self.key(after.state):
                    return True
        return False

    def key(self, state: State) -> Hashable:
        return self.scope.key(state)

    def _outcomes(self, attempt: Attempt) -> Iterator[Witness]:
        """Yield the attempt made as simply as can be; and then in each setup that could change the thought after it."""
        sights, followed = self._sights(attempt), []
        for done in self.player.run(attempt, sights):
            yield done
            if any(each.kind == Kind.THOUGHT for each in done.happened):
                followed.append(done)
        if not followed or "trigger" in attempt.step:
            return
        thoughts = list({line.origin: line for done in followed for line in self._could_follow(done)}.values())
        varied = [*sights, *(gate for line in thoughts for gate in line.gates)]
        # A liar who is caught becomes a person of interest, unless they were hostile.
        varied += [
            RelationshipGate(npc, Relationship.HOSTILE) for gate in varied for npc in gate.npcs if self.scope.contested
        ]
        if any(line.when.trigger in _MEETING_TRIGGERS for line in thoughts):
            varied += [EntityGate(npc, each) for npc, level in attempt.meets for each in (Level.SUSPECTS, level)]
        for location in self._places(attempt, thoughts):
            for done in self.player.run(attempt._replace(setup=attempt.setup._replace(location=location)), varied):
                yield done
                yield from self._tied_thoughts(done)

    def _could_follow(self, done: Witness) -> list[Line]:
        state = done.before_thought
        triggers = dict.fromkeys([*(cue.trigger for cue in done.cues), *_MEETING_TRIGGERS])
        return [
            line
            for trigger in triggers
            for line in self.project.thoughts_on(trigger)
            if line.when.character == state.character and self._may_play(line, state)
        ]

    def _places(self, attempt: Attempt, thoughts: Sequence[Line]) -> Sequence[str | None]:
        setup = attempt.setup
        named = dict.fromkeys(line.when.location for line in thoughts if line.when.location)
        if setup.location or not named:
            return [setup.location]
        if "choose" in attempt.step:  # moving would end the encounter, which was opened at only some places
            self.is_complete &= bool(setup.npc and setup.npc.locations)
            return [None]
        return setup.npc.locations if setup.npc and setup.npc.locations else [NOWHERE, *named]

    def _tied_thoughts(self, done: Witness) -> Iterator[Witness]:
        assert done.before and done.step
        odds = (monologue_odds(done.before_thought, cue).lines for cue in done.cues)
        for line in next(filter(None, odds), []):
            if not done.just_played(line.id) and (other := done.before.then({**done.step, "thought": line.id})):
                self.player.budget.spend()
                yield other

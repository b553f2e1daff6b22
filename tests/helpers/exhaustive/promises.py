"""Promises' verdicts, from a search of every state of the real engine. It shares no code with the proofs.

The game does not undo or hurry the story: it sets no relationship that the story has set, and no attribute key that
the story writes, and it presses no triangle. Anything else it can set in one step, so those settings are no part of a
position, and each step is tried in every world that it, or a promise's block, can tell apart.
"""

from collections import defaultdict
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from helpers.exhaustive.positions import Positions
from helpers.exhaustive.steps import Steps, partner, with_each_reply
from helpers.exhaustive.worlds import Settings, WatchedState, as_set, reads
from rpds import HashTrieMap

from settled_reach_cli.engine import actions
from settled_reach_cli.engine.actions import Kind, StepError
from settled_reach_cli.engine.state import Mind, State
from settled_reach_cli.engine.step import act, finish, start
from settled_reach_cli.engine.turn import boiling
from settled_reach_cli.model import gates
from settled_reach_cli.model.blocks import follows
from settled_reach_cli.model.content import NO_EFFECTS, Event
from settled_reach_cli.model.vocabulary import Level, Relationship

_LOOK = actions.Set()  # a step that does nothing, so that each block is looked at in every world


class TooLargeError(Exception):
    pass


class Passage(NamedTuple):
    """What a step shows of the promises. Each `held` is the ids of those whose block holds."""

    held_before: frozenset
    acted: tuple  # the lines and events that the action played, by id
    held_between: frozenset
    thought: tuple
    held_after: frozenset

    def holds(self, promise):
        return any(promise.id in held for held in (self.held_before, self.held_between, self.held_after))

    def forbidden(self, project, promise, had_held):
        """Return what the step plays against the promise."""
        found = []
        for held, names in ((self.held_before, self.acted), (self.held_between, self.thought)):
            had_held = had_held or promise.id in held
            for item in (item for name in names if name in promise.never for item in project.items_named(name)):
                is_implied = all(follows(gate, item.gates) for gate in promise.gates)
                if (had_held or is_implied) == (promise.after is not None):
                    found.append(item.id)
        return found


def held_in(state):
    promises = state.project.promises.values()
    return frozenset([each.id for each in promises if all(gate.holds(state) for gate in each.gates)])


def played_in(happened):
    return tuple(
        [each.line.id if each.line else each.subject for each in happened if each.line or each.kind == Kind.EVENT]
    )


def written_keys(project):
    """Return the attribute keys that the story writes."""
    keys = {key for item in (*project.lines, *project.events.values()) for _, key, _ in item.effects.attributes}
    return keys | ({"contradiction_flagged"} if project.contradictions else set())


class PromiseSearch:
    def __init__(self, project, character, cap=float("inf"), thorough=False, unaided=False):
        """Raises TooLargeError once it has tried `cap` steps. `thorough` takes even the steps that add nothing.

        If `unaided`, the game grants only `external` facts, even in a project with no grants.
        """
        self.thorough, self.unaided = thorough, unaided
        self.start = start(project, character)
        self.project = project = self.start.project
        self.written, self.cap, self.taken = written_keys(project), cap, 0
        lines = [each for each in project.lines if each.when.is_heard_by(character)]
        blocks = {
            ("promise", each.id): Event(each.id, each.origin, gates=each.gates) for each in project.promises.values()
        }
        # Here any effect lasts, as `once` does, and a promise's block reads settings as an event's does.
        marked = [each._replace(once=each.once or each.effects != NO_EFFECTS) for each in lines]
        self.settings = Settings(replace(project, events={**project.events, **blocks}), marked)
        for npc in project.npcs.values():
            self.settings.values["relationships", npc.id] = self._relationships(npc, lines)
        self.forbidden = {name for each in project.promises.values() for name in each.never}
        self.positions = Positions(project, lines, self.settings)
        self.steps = Steps(project, lines, self.settings)
        self._sort_facts()
        self.moves = [*filter(self._is_a_move, self.steps.all), *self._lasting_sets()]
        self.moves = [each for each in self.moves if thorough or not self._repeats_others(each)]
        self.edges = {}  # by position: each passage, with the position that it ends in
        self.first = self.explore(self.start)

    def _relationships(self, npc, lines):
        """Return those that something can tell from being a stranger. An enemy is told apart by every line."""
        pool = [each.when for each in lines if not each.is_monologue and each.when.is_for(npc)]
        is_choosy = any(
            when.trust != "surface" or "investigation" in when.situations or set(when.access) - {"public", "hostile"}
            for when in pool
        )
        named = {Relationship.HOSTILE, *(each.state for each in self.settings.of(gates.RelationshipGate, npc.id))}
        if is_choosy or Relationship.UNKNOWN in named:
            named = set(Relationship)
        if npc.secrets or self.project.contradictions or self.project.triangles:
            named.add(Relationship.FRIENDLY)  # a friend comes out of a confrontation better
        return sorted(named - {Relationship.UNKNOWN})

    def _sort_facts(self):
        """Find the facts of which it matters what NPCs have heard.

        An NPC who heard a fact from the character forgets it as fast, so can teach them nothing, and is not blamed.
        """
        project = self.project
        self.followed = {fact for npc in project.npcs.values() for fact in npc.knows}
        self.followed.update(*(each.facts for each in project.triangles.values()))

    def _is_a_move(self, action):
        match action:
            case actions.Press() | actions.Set():
                return False
            case actions.Tell(fact=fact):
                return fact in self.followed
            case actions.Learn(fact) if self.unaided:
                return self.project.facts[fact].external
        return True

    def _repeats_others(self, action):
        """Return whether other steps do all that this does. Any thought can be had by raising its trigger."""
        match action:
            case actions.Idle() | actions.Converse(shares=()) | actions.Tell(seen=True):
                return True
            case actions.Observe(npc):
                return npc.id not in self.positions.watched
            case actions.Ask(about=None, volunteers=None):  # a talk
                return not (self.start.profile.greeting or self.project.triangles)
            case actions.Ask(about=about) if about:  # it presses the same triangles as an earlier name
                triangles = self.project.triangles_of
                return about is not next(npc for npc in self.steps.members if triangles(npc.id) == triangles(about.id))
        return False

    def _is_small_talk(self, scene, action):
        """Return whether it is a talk that changes only what the game can set, and plays nothing forbidden."""
        if self.thorough or not isinstance(action, actions.Talk) or self.positions.encounter_matters:
            return False
        if boiling(scene, action.npc.id):
            return False
        if (said := action.say) is None:
            return True
        is_news = said.id in self.project.named_as_played and not scene.has_played(said.id)
        return not (is_news or said.once or said.grants or said.effects != NO_EFFECTS or said.id in self.forbidden)

    def _lasting_sets(self):
        yield _LOOK
        yield from (actions.Set(confidence={npc: Level.DIRECT}) for npc in self.positions.watched)
        if self.positions.encounter_matters:
            yield from (actions.Set(location=place) for place in ("here", "elsewhere"))

    def at_rest(self, state):
        """Return the state with all that the game may set put back."""
        rest = self.positions.at_rest(state)
        minds, standings = rest.minds, rest.standings
        for npc in self.project.npcs:
            was = state.standing(npc)
            if was.set_by_story or was.attributes:
                standing = standings[npc]._replace(
                    relationship=was.relationship if was.set_by_story else Relationship.UNKNOWN,
                    set_by_story=was.set_by_story,
                    attributes={key: values for key, values in was.attributes.items() if key in self.written},
                )
                standings = standings.insert(npc, standing)
            minds = minds.insert(npc, self._mind_at_rest(state, npc))
        return rest._replace(minds=minds, standings=standings)

    def _mind_at_rest(self, state, npc):
        """What the game took from an NPC's starting knowledge, it can give back."""
        known = {}
        for fact in self.followed:
            own, entry = self.start.mind(npc).facts.get(fact), state.mind(npc).facts.get(fact)
            if entry and state.level_of(entry) > state.level_of(own):
                known[fact] = entry._replace(floor=own.floor if own else Level.SUSPECTS)
            elif own:
                known[fact] = own
        return Mind(HashTrieMap(known))

    def _position(self, rest):
        standings = map(rest.standing, self.project.npcs)
        by_story = [(each.set_by_story, each.relationship, frozenset(each.attributes.items())) for each in standings]
        return self.positions.of(rest), tuple(by_story)

    def explore(self, state):
        """Add all that can follow from the state, and return its position."""
        rest = self.at_rest(state)
        first = self._position(rest)
        waiting = [(first, rest)]
        while waiting:
            position, state = waiting.pop()
            if position in self.edges:
                continue
            self.edges[position] = edges = set()
            for action in (each for each in self.moves if self._is_worth_trying(state, each)):
                for passage, reached, rest in self._outcomes(position, state, action):
                    edges.add((passage, reached))
                    if reached not in self.edges:
                        waiting.append((reached, rest))
        return first

    def _is_worth_trying(self, state, action):
        return isinstance(action, actions.Set) or self.steps.is_worth_trying(state, action)

    def _other_values(self, state, setting):
        if setting[0] == "relationships" and state.standing(setting[1]).set_by_story:
            return ()
        if setting[0] == "attributes" and setting[2] in self.written:
            return ()
        if setting[0] == "npc_knows" and setting[1:] not in self.settings.planted:
            return ()
        return self.settings.other_values(state, setting)

    def _outcomes(self, position, state, action):
        """Yield the passage, the next position and its state, for each way in which the step can go.

        A step that leads nowhere and plays nothing forbidden does no more than a `set`, so blocks are not looked at.
        """
        worlds = [({}, ())]
        while worlds:
            world, fixed = worlds.pop()
            for scene, turn, ended, after in list(self._in_world(state, world, action)):
                rest = self.at_rest(after)
                reached, acted, thought = self._position(rest), played_in(turn.happened), played_in(ended.happened)
                if reached != position or action is _LOOK or self.forbidden.intersection(acted + thought):
                    passage = Passage(held_in(scene), acted, held_in(turn.state), thought, held_in(ended.state))
                    yield passage, reached, rest
            fresh = [each for each in reads if each not in fixed]
            for index, setting in enumerate(fresh):
                for value in self._other_values(state, setting):
                    worlds.append(({**world, setting: value}, (*fixed, *fresh[: index + 1])))

    def _in_world(self, state, world, action):
        """Yield the scene, both halves of the turn and the next state, for each reply and thought. It fills `reads`."""
        levels = {each[1:]: level for each, level in world.items() if each[0] == "npc_knows"}
        planted = {pair for pair, level in levels.items() if level > state.npc_level(*pair)}
        scene = WatchedState._make(act(state, as_set(world)).state if world else state)
        reads.clear()
        if npc := partner(state, action):
            reads["relationships", npc] = reads["counts", npc] = None
        replies = [each for each in with_each_reply(scene, action) if not self._is_small_talk(scene, each)]
        self.taken += len(replies) or 1
        if self.taken > self.cap:
            raise TooLargeError
        for pinned in replies:
            try:
                turn = act(scene, pinned)
            except StepError:
                continue
            if any(each.kind == Kind.TOLD and (each.who, each.subject) in planted for each in turn.happened):
                continue
            if self.settings.meeting_matters:
                reads.update((("confidence", each.to), None) for each in turn.happened if each.kind == Kind.MET)
            for ended in _with_each_thought(turn):
                after = State._make(ended.state)
                for npc, fact in levels:  # the game puts back what it set
                    after = _as_before(after, state, npc, fact, (npc, fact) in planted)
                yield scene, turn, ended, after

    def verdict(self, promise):
        if promise.can_always is not None:
            return "broken" if self._can_lose(promise) else "kept"
        return "broken" if self._can_break(promise) else "kept"

    def _can_break(self, promise):
        seen = {(self.first, promise.id in held_in(self.start))}
        waiting = list(seen)
        for position, had_held in waiting:
            for passage, reached in self.edges[position]:
                if passage.forbidden(self.project, promise, had_held):
                    return True
                if (node := (reached, had_held or passage.holds(promise))) not in seen:
                    seen.add(node)
                    waiting.append(node)
        return False

    def _can_lose(self, promise):
        if promise.id in held_in(self.start):
            return False
        seen, waiting = {self.first}, [self.first]
        for position in waiting:
            fresh = {reached for passage, reached in self.edges[position] if not passage.holds(promise)} - seen
            seen |= fresh
            waiting += fresh
        return not seen <= self._hopeful(promise)

    def _hopeful(self, promise):
        """Return the positions from which the block can come to hold."""
        leading, found = defaultdict(set), set()
        for position, edges in self.edges.items():
            for passage, reached in edges:
                leading[reached].add(position)
                if passage.holds(promise):
                    found.add(position)
        waiting = list(found)
        for position in waiting:
            waiting += leading[position] - found
            found |= leading[position]
        return found

    def is_lost(self, promise, state):
        position = self.explore(state)
        return position not in self._hopeful(promise)


def _as_before(after, before, npc, fact, is_planted):
    """Return the state with what the NPC knew before the game set it, unless the step taught them more."""
    mind, entry = after.mind(npc), before.mind(npc).facts.get(fact)
    if not is_planted and after.npc_level(npc, fact) > after.level_of(entry):
        return after
    return after.with_mind(
        npc, mind._replace(facts=mind.facts.insert(fact, entry) if entry else mind.facts.discard(fact))
    )


def _with_each_thought(turn):
    """Yield the turn as it ends with each thought that could be drawn. Each holds only what happened in the thought."""

    def ended(wanted):
        other = copy(turn)
        other.happened, other.knowledge_cues, other.contradiction_cues = (
            [],
            [*turn.knowledge_cues],
            [*turn.contradiction_cues],
        )
        other.wanted, other.looks = [wanted] if wanted else [], []
        return finish(other)

    yield (first := ended(None))
    for drawn in (each.line for each in first.happened if each.kind == Kind.THOUGHT):
        for rival in turn.project.thoughts_on(drawn.when.trigger):
            if rival.priority == drawn.priority and rival is not drawn:
                try:
                    yield ended(rival)
                except StepError:
                    continue

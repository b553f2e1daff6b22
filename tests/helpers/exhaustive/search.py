"""A search of every state of the real engine, for one character and profile. It shares no code with the proofs."""

import random
from collections import Counter, defaultdict
from heapq import heappop, heappush
from itertools import count
from operator import ge
from typing import NamedTuple

from helpers.exhaustive.positions import Position, Positions
from helpers.exhaustive.steps import Steps, partner, with_each_reply
from helpers.exhaustive.worlds import Settings, WatchedState, as_set, leaves_a_mark, reads

from settled_reach_cli.engine import actions
from settled_reach_cli.engine.actions import Action, Kind, StepError
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import act, start, step
from settled_reach_cli.engine.turn import boiling
from settled_reach_cli.model.vocabulary import PLAYER


class Edge(NamedTuple):
    before: Position
    world: dict  # what was set first
    action: Action
    lines: tuple[str, ...]  # those that played
    after: Position


class Search:
    def __init__(self, project, character, profile):
        first = start(project, character, profile)
        project = first.project
        lines = [each for each in project.lines if each.when.is_heard_by(first.character)]
        self.settings = Settings(project, lines)
        self.positions = Positions(project, lines, self.settings)
        self.steps = Steps(project, lines, self.settings)
        self.first = self.positions.at_rest(first)
        self.played = set()
        self.taken = 0  # steps of the engine, `set` aside

    def run(self, wanted, cap=float("inf")):
        """Search until every wanted line has played or nothing is left. Return False if it gave up at the cap.

        The game may lower what an NPC knows, so a position is passed over for one in which NPCs only know more.
        Each step is tried first where the character's knowledge is new to it, which makes the most of a cap.
        """
        best, tried, order, queue = defaultdict(set), Counter(), count(), []
        moves = [each for each in self.steps.all if not isinstance(each, actions.Set)]
        moves.sort(key=lambda each: not _is_unheard(each))

        def add(state):
            position = self.positions.of(state)
            rivals = best[position[:-1]]
            if position.gossip in rivals or any(all(map(ge, each, position.gossip)) for each in rivals):
                return
            rivals -= {each for each in rivals if all(map(ge, position.gossip, each))}
            rivals.add(position.gossip)
            heappush(queue, (0, 0, next(order), position, self.positions.at_rest(state), None))

        add(self.first)
        while queue and not wanted <= self.played:
            if self.taken >= cap:
                return False
            rank, cost, _, position, state, index = heappop(queue)
            if position.gossip not in best[position[:-1]]:
                continue
            if index is None:
                kind = position[:2]
                if rank < tried[kind]:
                    heappush(queue, (tried[kind], cost, next(order), position, state, None))
                    continue
                for index, action in enumerate(moves):
                    if not self.steps.is_worth_trying(state, action):
                        continue
                    if not _is_unheard(action):
                        heappush(queue, (rank, _cost(action), next(order), position, state, index))
                        continue
                    for _, _, after in self.outcomes(state, action):
                        add(after)
                    if position.gossip not in best[position[:-1]]:
                        break
                else:
                    tried[kind] += 1
            else:
                for _, _, after in self.outcomes(state, moves[index], news_only=True):
                    add(after)
        return True

    def graph(self):
        """Return each position's state, the first one first, and every edge. No position is passed over."""
        states, edges = {self.positions.of(self.first): self.first}, []
        queue = list(states)
        for position in queue:
            state = states[position]
            for action in self.steps.all:
                if self.steps.is_worth_trying(state, action):
                    for world, lines, after in self.outcomes(state, action):
                        reached = self.positions.of(after)
                        edges.append(Edge(position, world, action, lines, reached))
                        if reached not in states:
                            states[reached] = self.positions.at_rest(after)
                            queue.append(reached)
        return states, edges

    def walk(self, wanted, steps, seed=0, length=40):
        """Take about this many steps at random, starting again now and then."""
        rolls, end = random.Random(seed), self.taken + steps

        def one(choices):
            return choices[int(rolls.random() * len(choices))]

        kinds = defaultdict(list)
        for action in self.steps.all:
            kinds[type(action)].append(action)
        groups = [*kinds.values(), *[kinds[actions.Tell], kinds[actions.Trigger] or kinds[actions.Talk]] * 3]
        settings = [*self.settings.values, ("location",), *(("npc_knows", *pair) for pair in self.settings.planted)]
        while self.taken < end and not wanted <= self.played:
            state = self.first
            for _ in range(length):
                while not self.steps.is_worth_trying(state, action := one(one(groups))):
                    pass
                choices = ((each, self.settings.other_values(state, each)) for each in settings if rolls.random() < 0.3)
                world = {each: one(values) for each, values in choices if values}
                if found := self._in_world(state, world, action):
                    state = self.positions.at_rest(one(found)[1])

    def outcomes(self, state, action, news_only=False):
        """Yield the world, the lines played and the next state, for each way in which the step can go."""
        worlds = [({}, ())]
        while worlds:
            world, fixed = worlds.pop()
            found = self._in_world(state, world, action, news_only)
            fresh = [each for each in reads if each not in fixed]
            for index, setting in enumerate(fresh):
                for value in self.settings.other_values(state, setting):
                    worlds.append(({**world, setting: value}, (*fixed, *fresh[: index + 1])))
            for lines, after in found:
                yield world, lines, after

    def _in_world(self, state, world, action, news_only=False):
        """Return the lines played and the next state for each reply and thought, and leave what was read in `reads`."""
        planted = [
            each[1:] for each, level in world.items() if each[0] == "npc_knows" and level > state.npc_level(*each[1:])
        ]
        scene = WatchedState._make(act(state, as_set(world)).state if world else state)
        reads.clear()
        if npc := partner(state, action):
            reads["relationships", npc] = reads["counts", npc] = None
        found = []
        for pinned in with_each_reply(scene, action):
            if news_only and self._is_small_talk(state, pinned):
                continue
            for after, happened in self._with_each_thought(scene, pinned):
                if planted and any(each.kind == Kind.TOLD and (each.who, each.subject) in planted for each in happened):
                    continue
                if self.settings.meeting_matters:
                    reads.update((("confidence", each.to), None) for each in happened if each.kind == Kind.MET)
                lines = tuple([each.line.id for each in happened if each.line])
                self.played.update(lines)
                found.append((lines, _unplanted(State._make(after), state, planted)))
        return found

    def _is_small_talk(self, state, action):
        """Return whether the step is an exchange that plays nothing new, and ends in the position where it began."""
        if not isinstance(action, actions.Talk | actions.Ask):
            return False
        if self.settings.meeting_matters or self.positions.encounter_matters:
            return False
        if isinstance(action, actions.Ask) and (action.about or action.volunteers):
            return False
        if isinstance(action, actions.Talk) and boiling(state, action.npc.id):
            return False
        return action.say is None or (action.say.id in self.played and not leaves_a_mark(state.project, action.say))

    def _with_each_thought(self, scene, action):
        found, thoughts = [], [None]
        for thought in thoughts:
            self.taken += 1
            try:
                found.append(step(scene, action, *filter(None, [thought])))
            except StepError:
                continue
            for drawn in () if thought else [each.line for each in found[0][1] if each.kind == Kind.THOUGHT]:
                thoughts += [
                    each
                    for each in scene.project.thoughts_on(drawn.when.trigger)
                    if each.priority == drawn.priority and each is not drawn and each.when.is_heard_by(scene.character)
                ]
        return found


def _is_unheard(action):
    return isinstance(action, actions.Tell) and action.listener != PLAYER and not (action.overheard or action.seen)


def _cost(action):
    """Return which steps wait their turn among those of equally new positions: the ones with many worlds."""
    return 2 if isinstance(action, actions.Converse) or getattr(action, "volunteers", None) else 0


def _unplanted(after, before, planted):
    for npc, fact in planted:
        mind, entry = after.mind(npc), before.mind(npc).facts.get(fact)
        facts = mind.facts.insert(fact, entry) if entry else mind.facts.discard(fact)
        after = after.with_mind(npc, mind._replace(facts=facts))
    return after

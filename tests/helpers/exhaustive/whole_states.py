"""A plain search of the engine, for the stories of `timed_stories`, and their verdicts held to it.

What game code sets is part of each state here, since setting it may set off an automatic event.
"""

from collections import Counter, defaultdict
from itertools import permutations, product
from typing import NamedTuple

from helpers.exhaustive.judge import loaded
from helpers.exhaustive.promises import TooLargeError
from helpers.exhaustive.steps import partner, with_each_reply
from helpers.exhaustive.witnesses import fault_in

from settled_reach_cli.analysis.promises import prove_promises
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.engine.state import before_start
from settled_reach_cli.engine.step import act, begin, finish
from settled_reach_cli.model.blocks import follows
from settled_reach_cli.model.vocabulary import NOWHERE, PLAYER, Level, Relationship

STARTS = 8  # seeds, for the thoughts that may tie before the first step


class Edge(NamedTuple):
    looks: tuple  # for each: what has just played and who said it, and the (id, key) of each promise's block that holds
    oversteps: bool  # it sets a relationship that the story has set
    after: int


class WholeSearch:
    def __init__(self, project, cap=float("inf")):
        starts = [begin(before_start(project, seed=seed)) for seed in range(STARTS)]
        self.project = project = starts[0].state.project
        items = [*project.lines, *project.events.values()]
        holders = [*items, *project.npcs.values(), *project.promises.values()]
        self.parts = parts = [part for each in holders for gate in each.gates for part, _ in gate.parts]
        lasting = (each.id for each in items if getattr(each, "once", False) or getattr(each, "automatic", False))
        self.marked = sorted({*lasting, *(name for part in parts for name in part.items)})
        self.clocks = defaultdict(int)
        for name, minutes in (*(x for part in parts for x in part.timers), *((x.id, x.cooldown) for x in items)):
            self.clocks[name] = max(self.clocks[name], minutes)
        self.clocks = {name: minutes for name, minutes in self.clocks.items() if minutes}
        self.known = [fact for npc in project.npcs.values() for fact in npc.knows]
        self.is_related = (
            any(part.relationships for part in parts)
            or any(each.effects.relationships for each in items)
            or any({*each.when.access} - {"public"} for each in project.lines)
        )
        self.moves = list(self._moves(starts[0].state))
        self.numbers, self.states, self.held, self.edges = {}, [], [], []
        self.starts = {self._edge(turn, False) for turn in starts}
        taken = 0
        for state in self.states:
            self.edges.append(edges := set())
            for action in self.moves:
                is_set = isinstance(action, actions.Set)
                oversteps = is_set and any(state.standing(npc).set_by_story for npc in action.relationships)
                for pinned in with_each_reply(state, action):
                    edges.update(self._edge(turn, oversteps) for turn in _with_any_thoughts(state, pinned))
                    taken += 1
                edges.update(self._as_an_enemy(state, action))
            if taken > cap:
                raise TooLargeError

    def _as_an_enemy(self, state, action):
        """Yield the step as an enemy takes it, whom the game then forgives. Nothing but `access` can tell."""
        npc = partner(state, action) if state.encounter or not isinstance(action, actions.Choose) else None
        if npc and not (npc == "npc:ada" and self.is_related):
            scene = state.with_standing(npc, state.standing(npc)._replace(relationship=Relationship.HOSTILE))
            for turn in (x for each in with_each_reply(scene, action) for x in _with_any_thoughts(scene, each)):
                turn.relate(npc, Relationship.UNKNOWN)
                yield self._edge(turn, False)

    def _moves(self, state):
        project = self.project
        npcs, lines = list(project.npcs.values()), project.lines
        yield from map(actions.Talk, npcs)
        yield from (actions.Ask(npc, about=npc) for npc in npcs if state.profile.greeting)
        yield from (actions.Choose(each) for each in lines if each.when.by_player)
        yield from (actions.Happen(each) for each in project.events.values() if not each.automatic)
        triggers = {each.when.trigger for each in lines} - {None}
        yield from map(actions.Trigger, triggers)
        yield from (actions.Wait(0), actions.Wait(1), *([actions.Idle(1)] if "time_idle" in triggers else []))
        places = {each.when.location for each in lines} | {each.location for each in project.events.values()}
        places = sorted(places.union(*(npc.locations for npc in npcs)) - {None})
        yield from map(actions.Enter, places if "enter_location" in triggers else ())
        for fact in set(self.known):
            people = permutations([PLAYER, *project.npcs], 2)
            yield from (actions.Tell(teller, listener, fact) for teller, listener in people if teller != PLAYER)
            yield from (actions.Set(npc_knows={npc.id: {fact: Level.SUSPECTS}}) for npc in npcs if npc.knows)
            yield from (actions.Set(npc_knows={npc.id: npc.knows}) for npc in npcs if npc.knows)
        choices = [[{}, *({"location": each} for each in (NOWHERE, *places) if places)]]
        if self.is_related:
            states = (Relationship.UNKNOWN, Relationship.FRIENDLY, Relationship.HOSTILE)
            choices.append([{}, *({"relationships": {"npc:ada": each}} for each in states)])
        if any("credits" in part.variables for part in self.parts):
            choices.append([{}, *({"variables": {"credits": each}} for each in (0, 1, 500, 501))])
        if any("confrontation" in each.when.situations for each in lines):
            choices.append([{}, *({"situations": frozenset(each)} for each in ([], ["confrontation"]))])
        for chosen in list(product(*choices))[1:]:
            yield actions.Set(**{key: value for each in chosen for key, value in each.items()})

    def _key(self, state):
        project, encounter = self.project, state.encounter
        return (
            tuple([state.has_played(each) for each in self.marked]),
            tuple(
                [min(most, x) if (x := state.minutes_since(n)) is not None else most for n, most in self.clocks.items()]
            ),
            state.variable("count"),
            sum(state.variable("credits") >= each for each in (1, 500, 501)),
            tuple([state.fact_level(each) for each in project.facts]),
            tuple([state.npc_level(npc, fact) for fact in self.known for npc in project.npcs]),
            tuple([(x.relationship, x.set_by_story) for x in map(state.standing, project.npcs)]),
            state.location,
            state.situations,
            encounter
            and (
                encounter.npc,
                encounter.opening and state.profile.greeting,
                encounter.last in project.replies and encounter.last,
            ),
        )

    def _edge(self, turn, oversteps):
        looks, since = [], 0
        for state, so_far in turn.looks:
            happened = turn.happened[since:so_far]
            played = [(x.line.id if x.line else x.subject, x.who) for x in happened if x.line or x.kind == Kind.EVENT]
            blocks = (((x.id, key), block) for x in self.project.promises.values() for key, block in x.blocks.items())
            held = [name for name, block in blocks if all(gate.holds(state) for gate in block)]
            looks.append((tuple(played), tuple(held)))
            since = so_far
        number = self.numbers.setdefault(self._key(turn.state), len(self.states))
        if number == len(self.states):
            self.states.append(turn.state)
        return Edge(tuple(looks), oversteps, number)

    @property
    def played(self):
        looks = (look for edges in (self.starts, *self.edges) for edge in edges for look in edge.looks)
        return {name for played, _ in looks for name, _ in played}

    def verdict(self, promise):
        moments = {(promise.id, key) for key in promise.blocks if key != "never"}
        waiting, seen = [(edge, not moments) for edge in self.starts], set()
        for edge, has_held in waiting:
            for played, held in edge.looks:
                for name in (name for name, who in played if name in promise.never and promise.by in (None, who)):
                    is_implied = all(follows(gate, self.project.item(name).gates) for gate in promise.gates)
                    if (has_held or is_implied) == (promise.before is None):
                        return "broken"
                has_held = has_held or not moments.isdisjoint(held)
                if (promise.id, "never") in held and has_held == (promise.before is None):
                    return "broken"
            if (edge.after, has_held) not in seen:
                seen.add((edge.after, has_held))
                waiting += [(each, has_held) for each in self.edges[edge.after] if not each.oversteps]
        if promise.can_always is None:
            return "kept"
        return "kept" if {number for number, has_held in seen if not has_held} <= self.hopeful(promise) else "broken"

    def hopeful(self, promise):
        """Return the states from which its block can come to hold."""
        leading, found = defaultdict(set), set()
        for number, edges in enumerate(self.edges):
            for edge in (each for each in edges if not each.oversteps):
                leading[edge.after].add(number)
                if any((promise.id, "can_always") in held for _, held in edge.looks):
                    found.add(number)
        waiting = list(found)
        for number in waiting:
            waiting += leading[number] - found
            found |= leading[number]
        return found


def _with_any_thoughts(state, action, named=()):
    """Yield the finished turn, for each run of thoughts that could be drawn after those named."""
    try:
        turn = finish(act(state, action, *named))
    except actions.StepError:
        return
    yield turn
    drawn = [each.line for each in turn.happened if each.kind == Kind.THOUGHT]
    for index in range(len(named), len(drawn)):
        for rival in state.project.thoughts_on(drawn[index].when.trigger):
            if rival is not drawn[index] and rival.priority == drawn[index].priority:
                yield from _with_any_thoughts(state, action, (*drawn[:index], rival))


def judge(story, cap=float("inf")):
    """Return each verdict by what it is about, what is wrong, and whether the search "ended" or was "capped"."""
    project = loaded({key: each for key, each in story.items() if key != "settings"}, **story["settings"])
    analysis, verdicts, wrong = Analysis(project), {}, []
    try:
        search = WholeSearch(project, cap)
    except TooLargeError:
        search = None
    played, asked = search and search.played, Verdicts(analysis)
    for line in analysis.project.lines:
        proof = asked.prove(line)
        verdicts[line.id] = verdict = str(proof.verdict)
        if verdict == "reachable" and (fault := fault_in(project, proof.as_scenario(), line.id, analysis.profile)):
            wrong.append(f"{line.id} is called reachable, but its witness {fault}")
        said = {verdict, str(asked.verdict(line)), *(["dead"] if analysis.rules_out(line) else [])} - {"undecided"}
        if search and any((each == "reachable") != (line.id in played) for each in said):
            wrong.append(f"{line.id} is called {sorted(said)}, but the search says otherwise")
    for proof in prove_promises(analysis):
        verdicts[proof.promise.id] = verdict = str(proof.verdict)
        if search and verdict not in ("undecided", truth := search.verdict(proof.promise)):
            wrong.append(f"{proof.promise.id} is called {verdict}, but the search says {truth}")
    return verdicts, wrong, Counter(["ended" if search else "capped"])

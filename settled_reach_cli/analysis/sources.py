"""Where a fact, a value or a played line comes from, and why one that is needed never comes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple

from settled_reach_cli.analysis.reach import Reach, plays_once
from settled_reach_cli.analysis.speakers import Cause, SpeakerIndex
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.selection import is_spent
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import PROOF
from settled_reach_cli.model.blocks import UnlessGate, as_moment
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, VariableGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Change, Fault
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.indexes import changed_by_effects, is_for, tellers_by_fact

Need = FactGate | PlayedGate | VariableGate
OwnCause = Callable[[LineOrEvent], Cause]


class FactLink(NamedTuple):
    """Something that gives or needs a fact."""

    kind: str  # line, event, character, npc (their gossip) or presence (an NPC's prerequisites)
    id: str
    level: Level


def kind_of(item: LineOrEvent) -> str:
    return "line" if isinstance(item, Line) else "event"


def _label(item: LineOrEvent) -> str:
    return f"the event {item.id}" if isinstance(item, Event) else item.id


def granted(item: LineOrEvent, fact: str) -> Level:
    return max(grant.level for grant in item.grants if grant.fact == fact)


def sources_granting(project: Project, need: FactGate) -> list[LineOrEvent]:
    """Return the lines and events that grant the fact at that level, or higher."""
    return [item for item in project.granted_by.get(need.fact, ()) if granted(item, need.fact) >= need.level]


def tellers_of(project: Project, fact: str) -> list[Npc]:
    return project.cached(tellers_by_fact).get(fact, [])


def givers_of(project: Project, fact: str, character: str | None = None) -> list[FactLink]:
    """Return all that gives the fact to this character, or to anyone."""
    starts = (each for each in project.characters.values() if fact in each.knows and character in (None, each.id))
    items = (each for each in project.granted_by.get(fact, ()) if not character or is_for(each, character, project))
    return [
        *(FactLink("character", each.id, each.knows[fact]) for each in starts),
        *(FactLink(kind_of(each), each.id, granted(each, fact)) for each in items),
        *(FactLink("npc", npc.id, would_share(npc)[fact]) for npc in tellers_of(project, fact)),
    ]


def _changes_to(project: Project, name: str) -> list[tuple[LineOrEvent, Change]]:
    items = project.cached(changed_by_effects).get(("variable", name), ())
    return [(item, change) for item in items for change in item.effects.variables if change.variable == name]


def sources_of(project: Project, part: Gate) -> list[LineOrEvent]:
    """Return the lines and events that have the id which a simple gate names, change its variable or grant its fact."""
    named = [item for name in part.items for item in project.items_named(name)]
    named += [item for name in part.variables for item, _ in _changes_to(project, name)]
    return named + [item for need in part.needs for item in project.granted_by.get(need.fact, ())]


def waits_for(project: Project, item: LineOrEvent) -> list[tuple[Gate, bool]]:
    """Return the parts of its gates, of its speakers', and of a gate for each line that it replies to."""
    gates = list(item.gates)
    if isinstance(item, Line):
        gates += (gate for npc in project.speakers_of(item) for gate in npc.gates)
        gates += map(PlayedGate, item.when.replies_to)
    return [each for gate in gates for each in gate.parts]


def sources_behind(project: Project, item: LineOrEvent) -> list[LineOrEvent]:
    """Return the item, all that helps one of its gates to hold, all that helps those, and so on."""
    found, followed = {item.origin: item}, set()
    waiting = [item]
    for each in waiting:
        for part in (part for part, helps in waits_for(project, each) if helps and part not in followed):
            followed.add(part)
            new = {source.origin: source for source in sources_of(project, part) if source.origin not in found}
            found |= new
            waiting += new.values()
    return waiting


def changed_by(project: Project, name: str) -> str:
    """Return a sentence that names all that changes the variable."""

    def in_brief(item: LineOrEvent, change: Change) -> str:
        how = f"adds {change.add}" if change.to is None else f"sets {change.to}"
        return f"{item.id} ({how}{', once' if plays_once(item) else ''})"

    names = listing((in_brief(*each) for each in _changes_to(project, name)), most=5)
    return f"{name} is changed only by {names}." if names else f"No line or event changes {name}."


def out_of_range(name: str, state: State, can_hold: Callable[[Gate], bool]) -> Fault:
    """Return how far the variable gets from this state, and the cure for a gate that asks for more."""
    declared, now = state.project.variables[name], state.variable(name)
    if numbers := declared.numbers:
        lowest = numbers[bisect_left(numbers, True, key=lambda each: can_hold(VariableGate(name, at_most=each)))]
        highest = numbers[bisect_left(numbers, True, key=lambda x: not can_hold(VariableGate(name, at_least=x))) - 1]
        extent = f"It stays at {now}" if lowest == highest else f"It never goes below {lowest} or above {highest}"
    else:
        states = [each for each in declared.values if can_hold(VariableGate(name, among=(each,)))]
        extent = f"It is only ever {listing(states, 'or')}"
    return (
        f"{changed_by(state.project, name)} {extent}.",
        f"Change {name} in the `effects` of something that can play, or ask for another value. If game code sets it, "
        "mark it `external: true`.",
    )


def why_absent(gates: Iterable[Gate]) -> str:
    """Return how an NPC's own gates keep them away."""
    return listing(
        f"they are away once {as_moment(gate.block)}" if isinstance(gate, UnlessGate) else f"they need {gate}"
        for gate in gates
    )


def uncaught_lie(reach: Reach, npcs: list[Npc]) -> Fault | None:
    """Return why no lie that one of the NPCs tells can be caught, and the cure; None if none tells one."""
    project, who = reach.project, reach.character
    for npc in npcs:
        for told in (fact for fact in project.contradictions if reach.says(npc, fact)):
            truths = project.contradictions[told]
            sources = (item for truth in truths for item in project.granted_by.get(truth, ()))
            proof = next((each for each in sources if isinstance(each, Event) and each.source in PROOF), None)
            if proof is None:
                lack = f"nothing that is observed or found grants {listing(truths, 'or')}"
                cure = "Grant that from an event whose `source` is observation or evidence."
            elif not reach.hears(proof):
                lack = f"the evidence, {proof.id}, is the {listing(proof.characters)}'s alone"
                cure = f"Add {who} to the `characters` of {proof.id}, or give them evidence of their own."
            else:
                lack, cure = f"the evidence, {proof.id}, is out of their reach", f"Mend the event {proof.id}."
            return f"The {who} cannot catch {npc.name}'s lie, {told}: {lack}, and hearsay blames nobody.", cure
    return None


class UnmetNeeds:
    """Follows a need that is out of reach from source to source, back to the first thing that is wrong."""

    def __init__(self, reach: Reach, speakers: SpeakerIndex, later: Reach | None, own_cause: OwnCause) -> None:
        """For what is only dormant, `later` is the reach in which it plays, and that is the route to explain."""
        self._reach, self._speakers, self._later, self._own_cause = reach, speakers, later, own_cause
        self._project, self._who = reach.project, reach.character
        self._roots: dict[Need, tuple[Need, str, str]] = {}

    def lacking(self, gate: Gate | None) -> Need | None:
        """Return the first thing that would help the gate to hold, and is out of reach."""
        reach, later = self._reach, self._later
        for part, helps in gate.parts if gate else ():
            need = PlayedGate(part.items[0]) if part.items else part  # time passes for anything that has played
            if helps and isinstance(need, Need) and not reach.can_hold(need) and (not later or later.can_hold(need)):
                return need
        return None

    def explain(self, need: Need) -> Fault:
        root, why, cure = self._root(need)
        if isinstance(root, FactGate):
            where = " in the catalog that `sr init --adopt` writes" if "facts" in self._project.inferred else ""
            cure += f" If game code grants it, mark the fact `external: true`{where}."
        if root == need:
            return why, cure
        source = self._sources(need)[0]
        between = self._stopping(source)
        ending = "" if between == root else f", which in the end needs {root}"
        subject = "That in turn" if isinstance(need, PlayedGate) else f"It comes from {_label(source)}, which"
        npcs = [] if between in source.gates else self._reach.absent(source)
        there = f"{npcs[0].name} to be there, and so " if npcs else ""
        return f"{subject} needs {there}{between}{ending}. {why}", cure

    def _stopping(self, item: LineOrEvent) -> Gate | None:
        reach = self._reach
        if gate := reach.missing(item) or reach.blocked(item):
            return gate
        away = (gate for npc in reach.absent(item) for gate in npc.gates if not reach.can_hold(gate))
        return next(away, None) or next((PlayedGate(each.id) for each in reach.dead_prompts(item)), None)

    def _sources(self, need: Need) -> list[LineOrEvent]:
        """Return what has the id; what moves the variable the right way; or what grants enough, the nearest first."""
        reach = self._reach
        if route := self._later and self._later.source(need):
            return [route]
        if isinstance(need, PlayedGate):
            return self._project.items_named(need.item)
        if isinstance(need, VariableGate):
            now, changes = reach.state.variable(need.variable), _changes_to(self._project, need.variable)
            gaps = [each - now for each in need.compared_with if isinstance(each, int) and isinstance(now, int)]
            helping = (item for item, x in changes if need.admits(x.to) or any(x.add * gap > 0 for gap in gaps))
            return [item for item in helping if not reach.can_play(item)]
        enough = sources_granting(self._project, need)
        return sorted(
            enough, key=lambda item: (not self._is_spent(item), not self._only_waits(item), not reach.hears(item))
        )

    def _is_spent(self, item: LineOrEvent) -> bool:
        return isinstance(item, Line) and is_spent(item, self._reach.state)

    def _only_waits(self, item: LineOrEvent) -> bool:
        """Return whether nothing but what it waits on keeps it from the character."""
        reach = self._reach
        if not reach.hears(item) or self._speakers.conflict(item) or reach.skips(item) or self._is_spent(item):
            return False
        return bool(self._stopping(item)) or not reach.can_answer(item) or reach.can_play(item)

    def _root(self, need: Need) -> tuple[Need, str, str]:
        """Return the need at the end of the chain, what is wrong with it, and the cure."""
        path: dict[Need, LineOrEvent] = {}
        while need not in self._roots:
            if need in path:
                loop = list(path)[list(path).index(need) :]
                first = loop.index(min(loop, key=str))  # so that it reads the same whichever line led to it
                fault = self._cycle({each: path[each] for each in loop[first:] + loop[:first]})
                self._roots.update((each, (each, *fault)) for each in loop)
                break
            sources = self._sources(need)
            earlier = self.lacking(self._stopping(sources[0])) if sources and self._only_waits(sources[0]) else None
            if earlier is None:
                self._roots[need] = need, *self._dead_end(need, sources)
                break
            path[need], need = sources[0], earlier
        for each in path:
            self._roots.setdefault(each, self._roots[need])
        return self._roots[next(iter(path), need)]

    def _cycle(self, loop: dict[Need, LineOrEvent]) -> Fault:
        """Return the fault and its cure. A secret that deepens in steps is a loop too, whose way in may be too low."""
        reach, facts = self._reach, [need for need in loop if isinstance(need, FactGate)]
        for need in facts:
            level = reach.level(need.fact)
            if level and reach.source(FactGate(need.fact, level)):
                items = [x for x in sources_of(reach.project, need) if (need.fact, level) in x.grants]
                # The last in the story to grant it is the likeliest to be meant higher.
                able = filter(reach.can_play, reversed(items))
                last = max(able, key=lambda each: reach.relaxed.cost(reach.task.condition(each.gates)))
                return _too_low(need, f"that can play is {level}", last)
        names = listing(map(_label, loop.values()), most=4)
        if len(facts) < len(loop):
            why = f"These each wait for the next, in a cycle: {names}."
            if len(loop) == 1:
                why = f"It is a cycle: {names} waits for itself."
            return why, "Break the cycle: take one of those prerequisites out."
        if len(loop) == 1:
            why = f"{names} grants {facts[0].fact}, but needs it first: a cycle."
        else:
            names = listing((f"{each.fact} (from {_label(loop[each])})" for each in facts), most=4)
            why = f"These facts each wait for the next, in a cycle: {names}."
        return why, "Break the cycle with a source that needs none of them."

    def _dead_end(self, need: Need, sources: list[LineOrEvent]) -> Fault:
        reach = self._reach
        stopped, cure = self._never_played(sources[0], need) if sources else ("", "")
        fault = f"{sources[0].id} {stopped}" if sources else ""
        if isinstance(need, PlayedGate):
            return fault, cure
        if isinstance(need, VariableGate):
            extent, widen = out_of_range(need.variable, reach.state, reach.can_hold)
            return f"{extent} {fault}".rstrip(), cure or widen
        if sources:
            names = listing(map(_label, sources), most=3)
            comes = f"At {need.level}, {need.fact} comes {'' if self._later else 'only '}from {names}"
            return f"{comes}. Of those, {fault}" if sources[1:] else f"{comes}, which {stopped}", cure
        if best := max(sources_of(self._project, need), key=lambda each: granted(each, need.fact), default=None):
            return _too_low(need, f"is {granted(best, need.fact)}", best)
        level, tellers = reach.level(need.fact), tellers_of(self._project, need.fact)
        only = f" {'Hearsay' if tellers else 'Starting knowledge'} takes it only to {level}." if level else ""
        if away := [npc.name for npc in tellers if not reach.can_meet(npc.gates)]:
            only += f" {listing(away, 'or', 3)} would share it, but is never there."
        return f"No line or event grants {need.fact}.{only}", "Grant it from one."

    def _never_played(self, item: LineOrEvent, need: Need) -> Fault:
        """Return what is wrong with the source at the end of a chain, in words that follow its name; and the cure."""
        who = self._who
        if not self._reach.hears(item):
            return f"is not for the {who}.", f"Give the {who} a source too, or another way in, with `any_of`."
        if self._reach.skips(item):
            cure = "Add a source that is not a greeting, or another way in, with `any_of`."
            return "is a greeting, and the game skips greetings for now.", cure
        cause = self._own_cause(item)
        if cause.need == need:
            return "needs it first: a cycle.", "Break the cycle with a source that does not need it."
        why = cause.message.removeprefix("It ") if cause.message.startswith("It ") else f"cannot play. {cause.message}"
        if cause.need:  # it is not followed, since it may lead back here
            return why, f"`sr why {item.id} --character {who}` says what is missing."
        return why, f"To mend {_label(item)}, {cause.help[:1].lower()}{cause.help[1:]}"


def _too_low(need: FactGate, how_high: str, source: LineOrEvent) -> Fault:
    return (
        f"The highest grant of {need.fact} {how_high}, by {_label(source)}.",
        f"Raise that grant to {need.level}, or lower the gate.",
    )

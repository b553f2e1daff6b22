"""Why a fact, or a line that must have played, is out of reach: the link at which its chain breaks."""

from settled_reach_cli.analysis.reachability.learnable import Reach, is_for
from settled_reach_cli.engine.conditions import skipped_as_greeting
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing

Need = FactGate | PlayedGate


def label(item: LineOrEvent) -> str:
    return f"the event {item.id}" if isinstance(item, Event) else item.id


def uncaught_lie(reach: Reach, npcs: list[Npc]) -> tuple[str, str] | None:
    """Return why the character cannot catch a lie that one of the NPCs tells, and the cure; None if none tells one."""
    project, who = reach.project, reach.character
    for npc in npcs:
        for told in (fact for fact in project.contradictions if reach.says(npc, fact)):
            truths = project.contradictions[told]
            sources = (item for truth in truths for item in project.granted_by.get(truth, ()))
            proof = next((each for each in sources if isinstance(each, Event) and each.source in PROOF), None)
            if proof is None:
                lack = f"nothing that is observed or found grants {listing(truths, 'or')}"
                cure = "Grant that from an event whose `source` is observation or evidence"
            elif not is_for(proof, who, project):
                lack = f"the evidence, {proof.id}, is the {listing(proof.characters)}'s alone"
                cure = f"Add {who} to the `characters` of {proof.id}, or give them evidence of their own"
            else:
                lack, cure = f"the evidence, {proof.id}, is out of their reach", f"Mend the event {proof.id}"
            return f"The {who} cannot catch {npc.name}'s lie, {told}: {lack}, and hearsay blames nobody.", cure
    return None


class MissingSources:
    def __init__(self, reach: Reach, later: Reach | None = None) -> None:
        """For what is only dormant, `later` is the reach in which it plays, and that is the route to explain."""
        self._reach, self._later = reach, later
        self._roots: dict[Need, tuple[Need, str, str]] = {}

    def lacking(self, gate: Gate | None) -> Need | None:
        """Return the first thing that would help the gate to hold, and is out of reach."""
        reach, later = self._reach, self._later
        for part, helps in gate.parts if gate else ():
            if helps and isinstance(part, Need) and not reach.can_hold(part) and (not later or later.can_hold(part)):
                return part
        return None

    def explain(self, need: Need) -> tuple[str, str]:
        """Return what is wrong, and the cure."""
        root, why, cure = self._root(need)
        if isinstance(root, FactGate):
            cure += ". If game code grants it, mark the fact `external: true`"
        if root == need:
            return why, cure
        source = self._sources(need)[0]
        between = self._stopping(source)
        onward = "" if between == root else f", which in the end needs {root}"
        subject = f"It comes from {label(source)}, which" if isinstance(need, FactGate) else "That in turn"
        return f"{subject} needs {between}{onward}. {why}", cure

    def _stopping(self, item: LineOrEvent) -> Gate | None:
        return self._reach.missing(item) or self._reach.blocked(item)

    def _sources(self, need: Need) -> list[LineOrEvent]:
        """Return what grants it high enough, the nearest to playing first; or what has the id."""
        reach, later = self._reach, self._later
        if isinstance(need, PlayedGate):
            return [later.first_played[need.item]] if later else reach.project.items_named(need.item)
        route = later and later.supporter.get((need.fact, need.level))
        if isinstance(route, Line | Event):
            return [route]
        enough = [
            item
            for item in reach.project.granted_by[need.fact]
            if any(fact == need.fact and level >= need.level for fact, level in item.grants)
        ]
        return sorted(
            enough, key=lambda item: (not reach.admits(item), not is_for(item, reach.character, reach.project))
        )

    def _root(self, need: Need) -> tuple[Need, str, str]:
        path: dict[Need, LineOrEvent] = {}
        while need not in self._roots:
            if need in path:
                loop = list(path)[list(path).index(need) :]
                first = loop.index(min(loop, key=str))  # so that it reads the same whichever line led to it
                loop = loop[first:] + loop[:first]
                fault = self._loop(loop, path)
                self._roots.update((each, (each, *fault)) for each in loop)
                break
            sources = self._sources(need)
            onward = self.lacking(self._stopping(sources[0])) if sources and self._reach.admits(sources[0]) else None
            if onward is None:
                self._roots[need] = need, *self._dead_end(need, sources)
                break
            path[need], need = sources[0], onward
        for each in path:
            self._roots.setdefault(each, self._roots[need])
        return self._roots[next(iter(path), need)]

    def _loop(self, loop: list[Need], path: dict[Need, LineOrEvent]) -> tuple[str, str]:
        """Return the fault and its cure. A secret that deepens in steps is a loop too, whose way in may be too low."""
        facts = [need for need in loop if isinstance(need, FactGate)]
        for need in facts:
            level = self._reach.levels.get(need.fact, Level.NONE)
            way_in = self._reach.supporter.get((need.fact, level))
            if way_in and not isinstance(way_in, Npc):
                return (
                    f"The highest grant of {need.fact} that can play is {level}, by {self._last(need.fact, level)}.",
                    f"Raise that grant to {need.level}, or lower the gate",
                )
        if len(facts) < len(loop):
            names = listing((label(path[each]) for each in loop), most=4)
            why = f"These each wait for the next, in a cycle: {names}."
            if len(loop) == 1:
                why = f"It is a cycle: {names} waits for itself."
            return why, "Break the cycle: take one of those prerequisites out"
        if len(loop) == 1:
            why = f"{label(path[loop[0]])} grants {facts[0].fact}, but needs it first: a cycle."
        else:
            names = listing((f"{each.fact} (from {label(path[each])})" for each in facts), most=4)
            why = f"These facts each wait for the next, in a cycle: {names}."
        return why, "Break the cycle with a source that needs none of them"

    def _last(self, fact: str, level: Level) -> str:
        """Return the last in the story to grant it at this level, which is the likeliest to be meant higher."""
        return next(label(item) for item in reversed(self._reach.played) if (fact, level) in item.grants)

    def _never_played(self, item: LineOrEvent) -> tuple[str, str]:
        reach, name = self._reach, label(item)
        if not is_for(item, reach.character, reach.project):
            cure = f"Give the {reach.character} a way in too, with `any_of`, or name something that they do get"
            return f"The {reach.character} never gets {name}.", cure
        if isinstance(item, Line) and skipped_as_greeting(item.when, reach.profile):
            return f"The game skips greetings such as {name}, for now.", "Name a line that is not a greeting"
        if isinstance(item, Line) and reach.admits(item) and not reach.can_answer(item):
            why, cure = self._unconfronted(item)
            return f"The line {name} is a reply to being confronted. {why}", cure
        return f"The fault is in {name}, which can never play.", f"Mend {name}"

    def _unconfronted(self, reply: Line) -> tuple[str, str]:
        reach = self._reach
        npcs = [reach.project.npcs[npc] for npc in reach.speakers.of(reply).relationships]
        names = listing((npc.name for npc in npcs), "or", 3)
        return uncaught_lie(reach, npcs) or (
            f"The {reach.character} never has grounds to confront {names}.",
            f"`sr why {reply.id} --character {reach.character}` says what is missing",
        )

    def _dead_end(self, need: Need, sources: list[LineOrEvent]) -> tuple[str, str]:
        reach = self._reach
        if isinstance(need, PlayedGate):
            return self._never_played(sources[0])
        if not sources:
            level, best = max(
                (
                    (level, item)
                    for item in reach.project.granted_by[need.fact]
                    for fact, level in item.grants
                    if fact == need.fact
                ),
                key=lambda pair: pair[0],
            )
            return (
                f"The highest grant of {need.fact} is {level}, by {label(best)}.",
                f"Raise that grant to {need.level}, or lower the gate",
            )
        source = sources[0]
        names = listing(map(label, sources), most=3)
        only = f"At {need.level}, {need.fact} comes only from {names}"
        if not is_for(source, reach.character, reach.project):
            return f"{only}, which the {reach.character} never gets.", f"Give the {reach.character} a source too"
        if isinstance(source, Line) and skipped_as_greeting(source.when, reach.profile):
            why = (
                f"At {need.level}, {need.fact} comes from the greeting {source.id}, and the game skips greetings "
                f"for now."
            )
            return why, "Grant it from a line that is not a greeting too"
        if isinstance(source, Line) and reach.admits(source) and not reach.can_answer(source):
            why, cure = self._unconfronted(source)
            return f"{only}, a reply to being confronted. {why}", cure
        return f"{only}, which can never play.", f"Mend {label(source)}"

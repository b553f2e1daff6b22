"""Why the solver has ruled something out, in a writer's words, and what to change. Nothing here decides that."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations

from settled_reach_cli.analysis.reach import Reach, covering_rivals, winning_rivals
from settled_reach_cli.analysis.sources import changed_by, changes_to, moving_towards, out_of_range
from settled_reach_cli.analysis.speakers import Cause, Reason, SpeakerIndex, gates_conflict, waits_on_itself
from settled_reach_cli.engine.conditions import TIERS, skipped_as_greeting
from settled_reach_cli.engine.encounters import possible_grounds
from settled_reach_cli.engine.selection import Rank, can_outrank, greeting_rank
from settled_reach_cli.engine.turn import PROOF
from settled_reach_cli.model.blocks import closers, cooldown_gate, in_brief
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, SinceGate, VariableGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.solver.task import Variable, all_of
from settled_reach_cli.solver.translation.indexes import is_for, tellers_by_fact
from settled_reach_cli.solver.witness import Goal

Need = FactGate | PlayedGate | VariableGate
_MOST_RIVALS = 40  # that are weighed against each other, to name few
_MOST_EVENTS = 3
_LATER_UNLESS = "Have the `unless` name something that comes later, or give what it needs an earlier source."


def label(item: LineOrEvent) -> str:
    return f"the event {item.id}" if isinstance(item, Event) else item.id


def sources_of(project: Project, part: Gate) -> list[LineOrEvent]:
    """Return the lines and events that have the id which a simple gate names, change its variable or grant its fact."""
    named = [item for name in part.items for item in project.items_named(name)]
    named += [item for name in part.variables for item, _ in changes_to(project, name)]
    return named + [item for need in part.needs for item in project.granted_by.get(need.fact, ())]


def waits_for(project: Project, item: LineOrEvent) -> list[Gate]:
    """Return its gates, those of its speakers, and one for each line that it replies to."""
    if isinstance(item, Event):
        return list(item.gates)
    of_speakers = (gate for npc in project.speakers_of(item) for gate in npc.gates)
    return [*item.gates, *of_speakers, *map(PlayedGate, item.when.replies_to)]


def by_itself(project: Project, parts: Iterable[Gate]) -> str:
    """Return a sentence for each automatic event that these gates turn on."""
    events = {x.id: x for part in parts for x in sources_of(project, part) if isinstance(x, Event) and x.automatic}
    return "".join(
        f" The event {each.id} happens by itself{f', once the player is at {each.location}' if each.location else ''}."
        for each in list(events.values())[:_MOST_EVENTS]
    )


def beaten_by(line: Line, rivals: list[Line]) -> tuple[str, str]:
    """Return the rivals in words, and the cure."""
    return (
        listing((f"{rival.id} (priority {rival.priority})" for rival in rivals), "or", 5),
        f"Give it `priority: {max(rival.priority for rival in rivals) + line.is_monologue}`, or make the other "
        f"{'line' if len(rivals) == 1 else 'lines'} `once: true` or more tightly gated.",
    )


def _shadowed(line: Line, rivals: list[Line]) -> Cause:
    names, cure = beaten_by(line, rivals)
    message = f"It never plays: whenever it is eligible at priority {line.priority}, so is {names}."
    return Cause(Reason.OUTRANKED, message, cure, ("priority",))


def sources_behind(project: Project, item: LineOrEvent) -> list[LineOrEvent]:
    """Return the item, all that helps one of its gates to hold, all that helps those, and so on."""
    found, followed = {item.origin: item}, set()
    waiting = [item]
    for each in waiting:
        gates = waits_for(project, each)
        for part in (part for gate in gates for part, helps in gate.parts if helps and part not in followed):
            followed.add(part)
            new = {source.origin: source for source in sources_of(project, part) if source.origin not in found}
            found |= new
            waiting += new.values()
    return waiting


def _is_window(part: Gate) -> bool:
    """Return whether time closes the simple gate, where for others it only opens it."""
    return any(not part.implies(SinceGate(name, at_least=minutes)) for name, minutes in part.timers)


def _can_stop(part: Gate, helps: bool) -> bool:
    return not helps or bool(part.variables) or _is_window(part)


def _subject(each: LineOrEvent, asked_about: LineOrEvent | None) -> str:
    return "It" if each is asked_about else f"It waits on {each.id}, which"


class Reasons:
    def __init__(
        self, reach: Reach, speakers: SpeakerIndex, everyone: Collection[Reach] = (), later: Reach | None = None
    ) -> None:
        """For what is only dormant, `later` is the reach in which it plays, and that is the route to explain."""
        self._reach, self._speakers, self._everyone, self._later = reach, speakers, everyone or [reach], later
        self._project, self._who = reach.project, reach.character
        self._out_of_reach = Reason.WAITS_ON_GREETING if later else Reason.OUT_OF_REACH
        self._roots: dict[Need, tuple[Need, str, str]] = {}

    def cause(self, item: LineOrEvent) -> Cause:
        """Return why the relaxed pass rules the item out."""
        reach = self._reach
        if conflict := self._conflict(item):
            return conflict
        if need := reach.missing(item):
            return self._unknown(item, need)
        if gate := reach.blocked(item):
            return self._blocked(item, gate)
        if npcs := reach.absent(item):
            return self._never_there(npcs)
        if isinstance(item, Line) and not reach.can_answer(item):
            return self._unanswered(item)
        if cause := self._closed_on_the_way(item):
            return cause
        if isinstance(item, Line) and (cause := self._unprompted(item) or self._outranked(item)):
            return cause
        if reach.prompts(item):
            return Cause(Reason.CONFLICT, *self._never_next(item), ("replies_to",))
        message = f"For the {self._who}, its conditions never hold together."
        return Cause(Reason.CONFLICT, message, "Loosen one of its prerequisites, or what it waits on.")

    def _conflict(self, item: LineOrEvent) -> Cause | None:
        return self._speakers.conflict(item) if isinstance(item, Line) else gates_conflict(item.gates)

    def _unknown(self, item: LineOrEvent, need: FactGate) -> Cause:
        is_for_all = all(is_for(item, each.character, self._project) for each in self._everyone)
        is_nobodys = is_for_all and not any(each.can_hold(need) for each in self._everyone)
        at: Pointer = ("prerequisites", "any_of")
        if need in item.gates:
            at = "prerequisites", "facts", item.needs.index(need), "fact_id"
        who = "no playthrough reaches" if is_nobodys else f"the {self._who} never reaches"
        return self._lacks(f"It needs {need}, which {who}{' yet' if self._later else ''}.", need, at)

    def _lacks(self, message: str, need: Need, at: Pointer) -> Cause:
        why, cure = self.explain(need)
        return Cause(self._out_of_reach, f"{message} {why}", f"{cure}.", at)

    def _blocked(self, item: LineOrEvent, gate: Gate) -> Cause:
        """Return why a `played`, an `any_of` or an `unless` never holds."""
        if not self._later and (cause := waits_on_itself(item)):
            return cause
        at: Pointer = ("prerequisites", gate.key)
        theirs = [each for each in self._everyone if is_for(item, each.character, self._project)]
        need = self.lacking(gate)
        if need is None:
            holding = list(dict.fromkeys(part for part in closers([gate]) if part.holds(self._reach.state)))
            if not holding:
                return Cause(Reason.CONFLICT, f"It needs {gate}, which is never so.", "Loosen that gate.", at)
            for name in (name for part in holding for name in part.variables if name in self._project.variables):
                why, cure = out_of_range(name, self._reach.state, self._reach.can_hold)
                message = f"An `unless` closes it from the start: {in_brief(holding, as_facts=True)}. {why}"
                return Cause(self._out_of_reach, message, f"{cure}.", at)
            known = in_brief(holding)
            return Cause(
                Reason.CONFLICT,
                f"An `unless` closes it from the start: the {self._who} starts with {known}, and starting "
                f"knowledge never fades.",
                f"Have the `unless` ask for more than that, or change the {self._who}'s `knows`.",
                at,
                certain=not any(each.can_hold(gate) for each in theirs),
            )
        never = "does not happen yet" if self._later else "never happens"
        whose = f" for the {self._who}" if any(each.can_hold(gate) for each in self._everyone) else ""
        message = f"It needs {gate}, which {never}{whose}."
        if gate.is_simple:
            return self._lacks(message, need, (*at, [each for each in item.gates if each.key == gate.key].index(gate)))
        return self._lacks(f"{message} One way in needs {need}.", need, at)

    def _never_there(self, npcs: list[Npc]) -> Cause:
        npc, never = npcs[0], "not there yet" if self._later else "never there"
        others = f" Nor is {listing((each.name for each in npcs[1:]), 'or', 3)}." if npcs[1:] else ""
        message = f"{npc.name} is {never} for the {self._who}: being there needs {in_brief(npc.gates)}.{others}"
        if need := next(filter(None, map(self.lacking, npc.gates)), None):
            return self._lacks(message, need, ("id",))
        cure = f"Loosen the `prerequisites` in {npc.short}'s registry entry."
        return Cause(self._out_of_reach, f"{message} That is never so.", cure)

    def _unprompted(self, line: Line) -> Cause | None:
        """Return why nothing that it replies to is ever said in an encounter with one of its speakers."""
        reach, prompts = self._reach, self._reach.prompts(line)
        names, verb = listing((each.id for each in prompts), "or", 4), "said" if line.when.by_player else "chosen"
        lead = f"It {'is offered only just after' if line.when.by_player else 'replies only to'} {names}"
        if reach.dead_prompts(line):
            never = f"cannot be {verb} yet" if self._later else f"can never be {verb}"
            message = f"{lead}, which {never} for the {self._who}."
            return self._lacks(message, PlayedGate(prompts[0].id), ("replies_to",))
        npcs = self._project.speakers_of(line)
        if prompts and not any(each.when.is_for(npc) for each in prompts for npc in npcs):
            return Cause(
                Reason.CONFLICT,
                f"{lead}, which is never {verb} in an encounter with {listing((x.name for x in npcs), 'or', 3)}.",
                "Give both lines the same `npc` or `role`.",
                ("replies_to",),
                certain=all(npc.declared for npc in npcs),
            )
        return None

    def _never_next(self, item: LineOrEvent) -> tuple[str, str]:
        names = listing((each.id for each in self._reach.prompts(item)), "or", 4)
        return (
            f"Its conditions never hold just after {names}, whose own grants and effects come first.",
            f"Loosen its `access`, `situation` or prerequisites, or change what {names} needs or does.",
        )

    def _npcs(self, line: Line) -> list[Npc]:
        return [self._project.npcs[npc] for npc in self._speakers.of(line).relationships]

    def _unanswered(self, line: Line) -> Cause:
        npcs = self._npcs(line)
        names = listing((npc.name for npc in npcs), "or", 3)
        if any(npc.secrets for npc in npcs) and (lie := self._uncaught_lie(npcs)):
            return Cause(self._out_of_reach, f"It answers a confrontation. {lie[0]}", f"{lie[1]}.", ("outcome",))
        grounds = (ground for npc in npcs for ground in possible_grounds(self._project, npc))
        if need := next(filter(None, map(self._reach.missing, grounds)), None):
            message = f"It answers a confrontation, and confronting {names} takes {need}, which is out of reach."
            return self._lacks(message, need, ("outcome",))
        return Cause(
            Reason.WAITS_ON_GREETING if self._later else Reason.CONFLICT,
            f"It answers a confrontation, but {names} has no `secrets`, is in no triangle, and cannot be "
            f"caught in a lie{' yet' if self._later else ''}.",
            "Give them a secret, a triangle or a lie that can be exposed, or remove the outcome.",
            ("outcome",),
            certain=False,  # a false rumour in their mouth could still expose them
        )

    def _uncaught_lie(self, npcs: list[Npc]) -> tuple[str, str] | None:
        """Return why no lie that one of the NPCs tells can be caught, and the cure; None if none tells one."""
        project, who = self._project, self._who
        for npc in npcs:
            for told in (fact for fact in project.contradictions if self._reach.says(npc, fact)):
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

    def _closed_on_the_way(self, item: LineOrEvent) -> Cause | None:
        task, can_hold_after = self._reach.task, self._reach.relaxed.can_hold_after
        needs = task.condition(tuple(gate for gate in item.gates if not closers([gate])))
        for gate in item.gates:
            if closers([gate]) and not can_hold_after(all_of(needs, task.gate(gate)), needs):
                closing = (part for part in closers([gate]) if not can_hold_after(~task.gate(part), needs))
                holding = in_brief(dict.fromkeys(closing) or closers([gate]), as_facts=True)
                message = (
                    f"By the time the {self._who} has what it needs, an `unless` has closed it for good: "
                    f"{holding}, on every way there.{by_itself(self._project, closers([gate]))}"
                )
                return Cause(Reason.CONFLICT, message, _LATER_UNLESS, ("prerequisites", gate.key))
        npcs = self._project.speakers_of(item) if isinstance(item, Line) and not item.when.is_reply else []
        can_meet = self._reach.can_meet
        if npcs and can_meet(item.gates) and not any(can_meet((*item.gates, *npc.gates)) for npc in npcs):
            return Cause(Reason.CONFLICT, *self._away("It", item, npcs[0]), ("prerequisites",))
        return None

    def _away(self, subject: str, item: LineOrEvent, npc: Npc) -> tuple[str, str]:
        return (
            f"{subject} needs {npc.name}, who is away whenever the rest holds: being there needs "
            f"{in_brief(npc.gates)}.{by_itself(self._project, closers(npc.gates))}",
            f"Loosen the `prerequisites` in {npc.short}'s registry entry, or give {item.id} to someone who is there.",
        )

    def _rivals(self, line: Line) -> Iterator[Line]:
        project = self._project
        if line.when.trigger:
            pool: Iterable[Line] = project.thoughts_on(line.when.trigger)
        else:
            states = {state for each in self._speakers.of(line).relationships.values() for state in each}
            lines = {each.origin: each for npc in self._npcs(line) for each in project.dialogue_of(npc)}.values()
            pool = (
                each
                for each in lines
                if not (each.when.by_player or each.when.replies_to or line.when.replies_to)
                and any(greeting_rank(each.when, TIERS[state]) == Rank.CLOSER_GREETING for state in states)
            )
        return (each for each in pool if can_outrank(each, line) and each.when.is_heard_by(self._who))

    def _outranked(self, line: Line) -> Cause | None:
        if higher := covering_rivals(self._reach, line):
            return _shadowed(line, higher)
        variables, relaxed = self._reach.task.variables, self._reach.relaxed
        own, needed, known = variables.is_ready(line), {need.fact for need in line.needs}, self._reach.state.fact_level

        def is_sure_of(need: FactGate) -> bool:
            if need.fact in needed or known(need.fact) >= need.level:
                return True
            return need.level == Level.SUSPECTS and not relaxed.can_hold_after(~variables.gate(need), own)

        def beats(rivals: list[Line]) -> bool:
            return not relaxed.can_hold_after(all_of(own, *(~variables.is_ready(each) for each in rivals)), own)

        rivals = [each for each in self._rivals(line) if all(map(is_sure_of, each.needs))]
        rivals = [each for each in rivals if not each.once] or rivals
        if line.is_monologue and (one := next((each for each in rivals if beats([each])), None)):
            rivals = [one]
        for rival in rivals[::-1] if line.is_monologue and 1 < len(rivals) <= _MOST_RIVALS else ():
            if beats(others := [each for each in rivals if each is not rival]):
                rivals = others
        if not rivals:
            return None
        if line.is_monologue:
            return _shadowed(line, rivals)
        return Cause(
            Reason.OUTRANKED,
            "Once greetings play, it still never will: it is reached only as public, and "
            f"{listing((rival.id for rival in rivals), 'or', 5)} always pushes it out.",
            "Give it the tier that it is meant for, such as peer or insider.",
            ("access",),
        )

    def from_search(self, item: LineOrEvent | None, core: Collection[Variable]) -> tuple[str, str]:
        """Return the reason and the cure, from the few variables on which a search has ruled something out."""
        task = self._reach.task

        def is_in_core(part: Gate) -> bool:
            return any(atom.variable in core for atom in task.gate(part).atoms())

        sources = [way.item for each in core if not each.setter for way in each.sources() if way.item]
        items = list({each.origin: each for each in (*filter(None, [item]), *sources)}.values())
        closing = {each.origin: [part for part in closers(each.gates) if is_in_core(part)] for each in items}

        def closes(one: LineOrEvent, other: LineOrEvent) -> bool:
            return any(one in sources_of(self._project, part) for part in closing[other.origin])

        for one, other in combinations([each for each in items if closing[each.origin]], 2):
            if closes(one, other) and closes(other, one):
                return (
                    f"It takes both {one.id} and {other.id}, and they close each other.",
                    "Take the `unless` off one of them, or ask for either with `any_of`.",
                )
        for each in items:
            subject = "it" if each is item else each.id
            lead = "In" if each is item else f"It waits on {each.id}. In"
            if isinstance(each, Line) and (winners := winning_rivals(self._reach, each)):
                names, cure = beaten_by(each, winners)
                return (
                    f"{lead} every playthrough that meets its gates, a line of a higher priority is eligible too, "
                    f"such as {names}.",
                    cure.replace("Give it", f"Give {subject}", 1),
                )
            lines = self._rivals(each) if isinstance(each, Line) else ()
            if rivals := [x.id for x in lines if all(is_in_core(part) for gate in x.gates for part, _ in gate.parts)]:
                assert isinstance(each, Line)
                cure = "a higher priority" if each.is_monologue else "a closer tier than public"
                return (
                    f"{lead} every playthrough that meets its gates, {listing(rivals, 'or', 5)} is eligible too, "
                    "and beats it.",
                    f"Give {subject} {cure}, or make the other line `once: true` or more tightly gated.",
                )
        asked = [
            (each, part)
            for each in items
            for gate in each.gates
            for part, helps in gate.parts
            if helps and is_in_core(part)
        ]
        for each, part in asked:
            if part.variables and not self._may_come(part):
                why, cure = out_of_range(part.variables[0], self._reach.state, self._may_come)
                return f"{_subject(each, item)} needs {part}, which never happens. {why}", f"{cure}."
        for each in (each for each in items if closing[each.origin]):
            whose = "its `unless`" if each is item else f"the `unless` of {each.id}"
            parts = listing(dict.fromkeys(closing[each.origin]), "and", 5)
            return (
                f"No playthrough meets the rest of its conditions without being closed by {whose}, which "
                f"turns on {parts}.{by_itself(self._project, closing[each.origin])}",
                _LATER_UNLESS,
            )
        if found := self._never_at_once(item, items, asked, is_in_core):
            return found
        names = listing(dict.fromkeys(each.id for each in sources), "and", 5)
        return (
            f"No playthrough has all that it needs at once{f', in any order of {names}' if names else ''}.",
            "Give what it needs a source that can play again, or ask for less.",
        )

    def _may_come(self, gate: Gate) -> bool:
        return not self._reach.solver.reach(Goal(self._reach.task.gate(gate))).is_ruled_out

    def _never_at_once(
        self,
        item: LineOrEvent | None,
        items: list[LineOrEvent],
        asked: list[tuple[LineOrEvent, Gate]],
        is_in_core: Callable[[Gate], bool],
    ) -> tuple[str, str] | None:
        """Return which speaker, window, value or cooldown is never there together with the rest."""
        project = self._project
        for each in items:
            for npc in project.speakers_of(each) if isinstance(each, Line) else ():
                if any(is_in_core(part) for gate in npc.gates for part, helps in gate.parts if _can_stop(part, helps)):
                    return self._away(_subject(each, item), each, npc)
        timed = {name for _, part in asked for name, _ in part.timers}  # their clocks matter anyway
        for each in (each for each in items if each.cooldown and each is not item and each.id not in timed):
            if is_in_core(cooldown_gate(each.id, each.cooldown)):
                return (
                    f"It needs {each.id} to play again within its cooldown of {plural(each.cooldown, 'minute')}.",
                    f"Shorten the `cooldown` of {each.id}, or allow more time.",
                )
        for each, part in asked:
            if _is_window(part):
                place = f" It happens only at {each.location}." if isinstance(each, Event) and each.location else ""
                return (
                    f"{_subject(each, item)} needs {part}, and that window is always missed: the rest never holds "
                    f"in time.{place}",
                    f"Raise the `under` of {each.id}, or let {part.items[0]} play again, or later.",
                )
        for each, part in asked:
            if part.variables:
                names = listing((prompt.id for prompt in self._reach.prompts(each)), "or", 4)
                when = f"just after {names}, whose effects come first" if names else "when the rest holds"
                return (
                    f"{_subject(each, item)} needs {part}, which is never so {when}. "
                    f"{changed_by(project, part.variables[0])}{by_itself(project, [part])}",
                    f"Ask for another value, or have {part.variables[0]} change at another time.",
                )
        return self._never_next(item) if item and self._reach.prompts(item) else None

    def lacking(self, gate: Gate | None) -> Need | None:
        """Return the first thing that would help the gate to hold, and is out of reach."""
        reach, later = self._reach, self._later
        for part, helps in gate.parts if gate else ():
            need = PlayedGate(part.items[0]) if part.items else part  # time passes for anything that has played
            if helps and isinstance(need, Need) and not reach.can_hold(need) and (not later or later.can_hold(need)):
                return need
        return None

    def explain(self, need: Need) -> tuple[str, str]:
        """Return what is wrong, and the cure."""
        root, why, cure = self._root(need)
        if isinstance(root, FactGate):
            cure += ". If game code grants it, mark the fact `external: true`"
            cure += " in the catalog that `sr init --adopt` writes" if "facts" in self._project.inferred else ""
        if root == need:
            return why, cure
        source = self._sources(need)[0]
        between = self._stopping(source)
        onward = "" if between == root else f", which in the end needs {root}"
        subject = f"It comes from {label(source)}, which" if not isinstance(need, PlayedGate) else "That in turn"
        npcs = [] if between in source.gates else self._reach.absent(source)
        there = f"{npcs[0].name} to be there, and so " if npcs else ""
        return f"{subject} needs {there}{between}{onward}. {why}", cure

    def _stopping(self, item: LineOrEvent) -> Gate | None:
        reach = self._reach
        if gate := reach.missing(item) or reach.blocked(item):
            return gate
        away = (gate for npc in reach.absent(item) for gate in npc.gates if not reach.can_hold(gate))
        return next(away, None) or next((PlayedGate(each.id) for each in reach.dead_prompts(item)), None)

    def _sources(self, need: Need) -> list[LineOrEvent]:
        """Return what grants it high enough, the nearest to playing first; or what has the id."""
        reach = self._reach
        if route := self._later and self._later.source(need):
            return [route]
        if isinstance(need, PlayedGate):
            return reach.project.items_named(need.item)
        if isinstance(need, VariableGate):
            return [item for item in moving_towards(need, reach.state) if not reach.can_play(item)]
        enough = [
            item
            for item in reach.project.granted_by.get(need.fact, ())
            if any(fact == need.fact and level >= need.level for fact, level in item.grants)
        ]
        return sorted(
            enough, key=lambda item: (not self._admits(item), not is_for(item, reach.character, reach.project))
        )

    def _admits(self, item: LineOrEvent) -> bool:
        """Return whether nothing but what it waits on keeps it from the character."""
        reach = self._reach
        if not is_for(item, self._who, self._project) or self._conflict(item):
            return False
        if isinstance(item, Line) and skipped_as_greeting(item.when, reach.profile):
            return False
        return bool(self._stopping(item)) or not reach.can_answer(item) or reach.can_play(item)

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
            onward = self.lacking(self._stopping(sources[0])) if sources and self._admits(sources[0]) else None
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
            level = self._reach.level(need.fact)
            if level and self._reach.source(FactGate(need.fact, level)):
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
        reach = self._reach
        items = [
            each for each in self._project.granted_by[fact] if (fact, level) in each.grants and reach.can_play(each)
        ]
        return label(max(reversed(items), key=lambda each: reach.relaxed.cost(reach.task.condition(each.gates))))

    def _never_played(self, item: LineOrEvent) -> tuple[str, str]:
        reach, name = self._reach, label(item)
        if not is_for(item, reach.character, reach.project):
            cure = f"Give the {reach.character} a way in too, with `any_of`, or name something that they do get"
            return f"The {reach.character} never gets {name}.", cure
        if isinstance(item, Line) and skipped_as_greeting(item.when, reach.profile):
            return f"The game skips greetings such as {name}, for now.", "Name a line that is not a greeting"
        if isinstance(item, Line) and self._admits(item) and not reach.can_answer(item):
            why, cure = self._unconfronted(item)
            return f"The line {name} is a reply to being confronted. {why}", cure
        if npcs := reach.absent(item):
            cure = f"Loosen the `prerequisites` in {npcs[0].short}'s registry entry"
            return f"{name} needs {npcs[0].name}, who is never there.", cure
        if isinstance(item, Line) and (rivals := covering_rivals(reach, item)):
            return f"{name} always loses to {beaten_by(item, rivals)[0]}.", f"Raise the `priority` of {name}"
        return f"The fault is in {name}, which can never play.", f"Mend {name}"

    def _unconfronted(self, reply: Line) -> tuple[str, str]:
        reach, npcs = self._reach, self._npcs(reply)
        names = listing((npc.name for npc in npcs), "or", 3)
        return self._uncaught_lie(npcs) or (
            f"The {reach.character} never has grounds to confront {names}.",
            f"`sr why {reply.id} --character {reach.character}` says what is missing",
        )

    def _dead_end(self, need: Need, sources: list[LineOrEvent]) -> tuple[str, str]:
        reach = self._reach
        if isinstance(need, PlayedGate):
            return self._never_played(sources[0])
        if isinstance(need, VariableGate):
            why, cure = out_of_range(need.variable, reach.state, reach.can_hold)
            if sources:
                fault, cure = self._never_played(sources[0])
                why = f"{why} {fault}"
            return why, cure
        if need.fact not in reach.project.granted_by:
            level = reach.level(need.fact)
            by = "Hearsay" if need.fact in reach.project.cached(tellers_by_fact) else "Starting knowledge"
            only = f" {by} takes it only to {level}." if level else ""
            tellers = reach.project.cached(tellers_by_fact).get(need.fact, ())
            if away := [npc.name for npc in tellers if not reach.can_meet(npc.gates)]:
                only += f" {listing(away, 'or', 3)} would share it, but is never there."
            return f"No line or event grants {need.fact}.{only}", "Grant it from one"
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
        if isinstance(source, Line) and self._admits(source) and not reach.can_answer(source):
            why, cure = self._unconfronted(source)
            return f"{only}, a reply to being confronted. {why}", cure
        if reach.absent(source) or (isinstance(source, Line) and covering_rivals(reach, source)):
            why, cure = self._never_played(source)
            return f"{only}. {why}", cure
        return f"{only}, which can never play.", f"Mend {label(source)}"

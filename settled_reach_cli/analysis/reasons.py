"""Why the solver has ruled something out, in a writer's words, and what to change. Nothing here decides that."""

from collections.abc import Callable, Collection, Iterable, Iterator
from heapq import merge
from itertools import combinations, product

from settled_reach_cli.analysis.reach import Reach, beaten_by, covering_rivals, fewest, winning_rivals
from settled_reach_cli.analysis.sources import (
    Need,
    UnmetNeeds,
    changed_by,
    out_of_range,
    sources_of,
    uncaught_lie,
    why_absent,
)
from settled_reach_cli.analysis.speakers import Cause, Reason, SpeakerIndex, waits_on_itself
from settled_reach_cli.engine.conditions import TIERS
from settled_reach_cli.engine.encounters import possible_grounds
from settled_reach_cli.engine.selection import SPENT, Rank, can_outrank, greeting_rank, is_spent
from settled_reach_cli.model.blocks import as_moment, closers, cooldown_gate
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, SinceGate
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.variables import Fault
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.solver.task import all_of
from settled_reach_cli.solver.translation.variables import remembered
from settled_reach_cli.solver.witness import Answer, Goal

_MOST_RIVALS = 40  # that are weighed against each other, to name few
_MOST_EVENTS = 3
_LATER_UNLESS = "Have the `unless` name something that comes later, or give what it needs an earlier source."


def _by_itself(project: Project, parts: Iterable[Gate]) -> str:
    """Return a sentence for each automatic event that these gates turn on."""
    events = {x.id: x for part in parts for x in sources_of(project, part) if isinstance(x, Event) and x.automatic}
    return "".join(
        f" The event {each.id} happens by itself{f', once the player is at {each.location}' if each.location else ''}."
        for each in list(events.values())[:_MOST_EVENTS]
    )


def shadowed(line: Line, rivals: list[Line]) -> Cause:
    names, cure = beaten_by(line, rivals)
    message = f"It never plays: whenever it is eligible at priority {line.priority}, so is {names}."
    return Cause(Reason.OUTRANKED, message, cure, ("priority",))


def _is_window(part: Gate) -> bool:
    """Return whether time closes the simple gate, where for others it only opens it."""
    return any(not part.implies(SinceGate(name, at_least=minutes)) for name, minutes in part.timers)


def _can_stop(part: Gate, helps: bool) -> bool:
    return not helps or bool(part.variables) or _is_window(part)


def subject_of(each: LineOrEvent, asked_about: LineOrEvent | None) -> str:
    return "It" if each is asked_about else f"It waits on {each.id}, which"


class Reasons:
    def __init__(
        self,
        reach: Reach,
        speakers: SpeakerIndex,
        everyone: Collection[Reach] = (),
        later: Reach | None = None,
        is_midway: bool = False,
    ) -> None:
        """For what is only dormant, `later` is the reach in which it plays. Midway, what is ruled out has been lost."""
        self._reach, self._speakers, self._everyone, self._later = reach, speakers, everyone, later
        self._project, self._who, self._is_midway = reach.project, reach.character, is_midway
        self._out_of_reach = Reason.WAITS_ON_GREETING if later else Reason.OUT_OF_REACH
        self._never = "cannot yet" if later else "can no longer" if is_midway else "can never"
        self.needs = UnmetNeeds(reach, speakers, later, self._own_cause)

    def cause(self, item: LineOrEvent) -> Cause:
        """Return why the relaxed pass rules the item out, back to the first thing that is wrong."""
        cause = self._own_cause(item)
        if not cause.need:
            return cause
        why, cure = self.needs.explain(cause.need)
        return cause._replace(message=f"{cause.message} {why}", help=cure, need=None)

    def _own_cause(self, item: LineOrEvent) -> Cause:
        reach = self._reach
        if self._is_midway and (lost := self._lost(item)):
            return lost
        if conflict := self._speakers.conflict(item):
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

    def _lost(self, item: LineOrEvent) -> Cause | None:
        """Return how the steps so far have used it up, or closed one of its gates."""
        state = self._reach.state
        if isinstance(item, Line) and is_spent(item, state):
            return Cause(Reason.CONFLICT, f"It {SPENT}.", "Take its `once` off.")
        if not (gate := self._reach.blocked(item)):
            return None
        if need := self.needs.lacking(gate):
            return self._lacks(f"It {gate.explain(state)}.", need, ("id",))
        end = "That window has closed for good." if gate.timers else "Nothing that can still happen changes that."
        return Cause(Reason.CONFLICT, f"It {gate.explain(state)}. {end}", "Loosen that gate.")

    def _unknown(self, item: LineOrEvent, need: FactGate) -> Cause:
        is_for_all = all(each.hears(item) for each in self._everyone)
        is_nobodys = is_for_all and not any(each.can_hold(need) for each in self._everyone)
        at: Pointer = ("prerequisites", "any_of")
        if need in item.gates:
            at = "prerequisites", "facts", item.needs.index(need), "fact_id"
        who = "no playthrough reaches" if is_nobodys else f"the {self._who} never reaches"
        return self._lacks(f"It needs {need}, which {who}{' yet' if self._later else ''}.", need, at)

    def _lacks(self, message: str, need: Need, at: Pointer) -> Cause:
        return Cause(self._out_of_reach, message, "", at, need=need)

    def _blocked(self, item: LineOrEvent, gate: Gate) -> Cause:
        """Return why a `played`, an `any_of` or an `unless` never holds."""
        if not self._later and (cause := waits_on_itself(item)):
            return cause
        at: Pointer = ("prerequisites", gate.key)
        need = self.needs.lacking(gate)
        if need is None:
            holding = list(dict.fromkeys(part for part in closers([gate]) if part.holds(self._reach.state)))
            if not holding:
                return Cause(Reason.CONFLICT, f"It needs {gate}, which is never so.", "Loosen that gate.", at)
            for name in (name for part in holding for name in part.variables if name in self._project.variables):
                why, cure = out_of_range(name, self._reach.state, self._reach.can_hold)
                message = f"An `unless` closes it from the start: {as_moment(holding)}. {why}"
                return Cause(self._out_of_reach, message, cure, at)
            return Cause(
                Reason.CONFLICT,
                f"An `unless` closes it from the start: the {self._who} starts with {listing(holding)}, and starting "
                "knowledge never fades.",
                f"Have the `unless` ask for more than that, or change the {self._who}'s `knows`.",
                at,
                certain=not any(each.hears(item) and each.can_hold(gate) for each in self._everyone),
            )
        never = "does not happen yet" if self._later else "never happens"
        whose = f" for the {self._who}" if any(each.can_hold(gate) for each in self._everyone) else ""
        message = f"It needs {gate}, which {never}{whose}."
        if gate.is_simple:
            return self._lacks(message, need, (*at, [each for each in item.gates if each.key == gate.key].index(gate)))
        return self._lacks(f"{message} One way in needs {need}.", need, at)

    def _never_there(self, npcs: list[Npc]) -> Cause:
        npc = npcs[0]
        others = f" Nor can {listing((each.name for each in npcs[1:]), 'or', 3)}." if npcs[1:] else ""
        message = f"{npc.name} {self._never} be there for the {self._who}: {why_absent(npc.gates)}.{others}"
        if need := next(filter(None, map(self.needs.lacking, npc.gates)), None):
            return self._lacks(message, need, ("id",))
        return Cause(self._out_of_reach, message, f"Loosen the `prerequisites` in {npc.short}'s registry entry.")

    def _unprompted(self, line: Line) -> Cause | None:
        """Return why nothing that it replies to is ever said in an encounter with one of its speakers."""
        reach, prompts = self._reach, self._reach.prompts(line)
        names, verb = listing((each.id for each in prompts), "or", 4), "said" if line.when.by_player else "chosen"
        lead = f"It {'is offered only just after' if line.when.by_player else 'replies only to'} {names}"
        if reach.dead_prompts(line):
            message = f"{lead}, which {self._never} be {verb} for the {self._who}."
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

    def _never_next(self, item: LineOrEvent) -> Fault:
        names = listing((each.id for each in self._reach.prompts(item)), "or", 4)
        return (
            f"Its conditions never hold just after {names}, whose own grants and effects come first.",
            f"Loosen its `access`, `situation` or prerequisites, or change what {names} needs or does.",
        )

    def _unanswered(self, line: Line) -> Cause:
        npcs = self._speakers.able(line)
        names = listing((npc.name for npc in npcs), "or", 3)
        if any(npc.secrets for npc in npcs) and (lie := uncaught_lie(self._reach, npcs)):
            return Cause(self._out_of_reach, f"It answers a confrontation. {lie[0]}", lie[1], ("outcome",))
        grounds = (ground for npc in npcs for ground in possible_grounds(self._project, npc))
        if need := next(filter(None, map(self._reach.missing, grounds)), None):
            message = f"It answers a confrontation, and confronting {names} takes {need}, which is out of reach."
            return self._lacks(message, need, ("outcome",))
        if self._is_midway:
            message = (
                f"It answers a confrontation, and nothing that can still happen gives grounds to confront {names}."
            )
            return Cause(Reason.CONFLICT, message, "Give their secret a source that can play again.")
        return Cause(
            Reason.WAITS_ON_GREETING if self._later else Reason.CONFLICT,
            f"It answers a confrontation, but {names} has no `secrets`, is in no triangle, and cannot be "
            f"caught in a lie{' yet' if self._later else ''}.",
            "Give them a secret, a triangle or a lie that can be exposed, or remove the outcome.",
            ("outcome",),
            certain=False,  # a false rumour in their mouth could still expose them
        )

    def _closed_on_the_way(self, item: LineOrEvent) -> Cause | None:
        task, can_hold_after = self._reach.task, self._reach.relaxed.can_hold_after
        needs = task.condition(tuple(gate for gate in item.gates if not closers([gate])))
        for gate in item.gates:
            if closers([gate]) and not can_hold_after(all_of(needs, task.gate(gate)), needs):
                closing = (part for part in closers([gate]) if not can_hold_after(~task.gate(part), needs))
                holding = as_moment(dict.fromkeys(closing) or closers([gate]))
                message = (
                    f"By the time the {self._who} has what it needs, an `unless` has closed it for good: "
                    f"{holding}, on every way there.{_by_itself(self._project, closers([gate]))}"
                )
                return Cause(Reason.CONFLICT, message, _LATER_UNLESS, ("prerequisites", gate.key))
        npcs = self._project.speakers_of(item) if isinstance(item, Line) and not item.when.is_reply else []
        can_meet = self._reach.can_meet
        if npcs and can_meet(item.gates) and not any(can_meet((*item.gates, *npc.gates)) for npc in npcs):
            return Cause(Reason.CONFLICT, *self._away("It", item, npcs[0]), ("prerequisites",))
        return None

    def _away(self, subject: str, item: LineOrEvent, npc: Npc) -> Fault:
        return (
            f"{subject} needs {npc.name}, who is away whenever the rest holds: "
            f"{why_absent(npc.gates)}.{_by_itself(self._project, closers(npc.gates))}",
            f"Loosen the `prerequisites` in {npc.short}'s registry entry, or give {item.id} to someone who is there.",
        )

    def _rivals(self, line: Line) -> Iterator[Line]:
        project = self._project
        if line.when.trigger:
            pool: Iterable[Line] = project.thoughts_on(line.when.trigger)
        else:
            states = {state for each in self._speakers.of(line).relationships.values() for state in each}
            lines = {
                each.origin: each for npc in self._speakers.able(line) for each in project.dialogue_of(npc)
            }.values()
            pool = (
                each
                for each in lines
                if not (each.when.by_player or each.when.replies_to or line.when.replies_to)
                and any(greeting_rank(each.when, TIERS[state]) == Rank.CLOSER_GREETING for state in states)
            )
        return (each for each in pool if can_outrank(each, line) and each.when.is_heard_by(self._who))

    def likely_rivals(self, thought: Line) -> Iterator[Line]:
        """Yield its rivals in their order, less most of those that need a fact which it does not."""
        thoughts = self._thoughts(thought.when.trigger or "")
        keys = product({None, thought.when.npc}, {None, *(need.fact for need in thought.needs)})
        for _, rival in merge(*[thoughts[key] for key in keys if key in thoughts]):
            if rival.priority <= thought.priority:
                return
            if can_outrank(rival, thought):
                yield rival

    @remembered
    def _thoughts(self, trigger: str) -> dict[tuple[str | None, str | None], list[tuple[int, Line]]]:
        """Return the character's thoughts with their places, by their NPC and a fact needed at a level that fades."""

        def fading(line: Line) -> str | None:
            known = self._reach.state.fact_level
            return next((x.fact for x in line.needs if x.level > max(Level.SUSPECTS, known(x.fact))), None)

        theirs = (each for each in self._project.thoughts_on(trigger) if each.when.is_heard_by(self._who))
        return grouped(enumerate(theirs), lambda placed: (placed[1].when.npc, fading(placed[1])))

    def _outranked(self, line: Line) -> Cause | None:
        if higher := covering_rivals(self._reach, line):
            return shadowed(line, higher)
        variables, relaxed = self._reach.task.variables, self._reach.relaxed
        own, needed, known = variables.is_ready(line), {need.fact for need in line.needs}, self._reach.state.fact_level

        def is_sure_of(need: FactGate) -> bool:
            if need.fact in needed or known(need.fact) >= need.level:
                return True
            return need.level == Level.SUSPECTS and not relaxed.can_hold_after(~variables.gate(need), own)

        def beats(rivals: list[Line]) -> bool:
            return not relaxed.can_hold_after(all_of(own, *(~variables.is_ready(each) for each in rivals)), own)

        candidates = self.likely_rivals(line) if line.is_monologue else self._rivals(line)
        rivals = []
        for rival in (each for each in candidates if all(map(is_sure_of, each.needs))):
            if line.is_monologue and not rival.once and beats([rival]):
                return shadowed(line, [rival])
            rivals.append(rival)
        rivals = [each for each in rivals if not each.once] or rivals
        if not rivals:
            return None
        if line.is_monologue:
            return shadowed(line, fewest(rivals, beats, _MOST_RIVALS))
        return Cause(
            Reason.OUTRANKED,
            "Once greetings play, it still never will: it is reached only as public, and "
            f"{listing((rival.id for rival in rivals), 'or', 5)} always pushes it out.",
            "Give it the tier that it is meant for, such as peer or insider.",
            ("access",),
        )

    def from_search(self, goal: Goal, ruled_out: Answer | None = None) -> Fault:
        """Return why a search rules the goal out, from the few variables that are enough for that."""
        task, solver, item = self._reach.task, self._reach.solver, goal.item
        core = solver.reason(goal, ruled_out or solver.reach(goal))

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
        for line in (each for each in items if isinstance(each, Line)):
            subject, waits = ("it", "") if line is item else (line.id, f"It waits on {line.id}. ")
            lead = f"{waits}In every playthrough that meets its gates,"
            if winners := winning_rivals(self._reach, line):
                names, cure = beaten_by(line, winners, subject)
                return f"{lead} a line of a higher priority is eligible too, such as {names}.", cure
            lines = self._rivals(line)
            if rivals := [x.id for x in lines if all(is_in_core(part) for gate in x.gates for part, _ in gate.parts)]:
                cure = "a higher priority" if line.is_monologue else "a closer tier than public"
                return (
                    f"{lead} {listing(rivals, 'or', 5)} is eligible too, and beats it.",
                    f"Give {subject} {cure}, or make the other line `once: true` or more tightly gated.",
                )
        helping = ((each, part) for each in items for gate in each.gates for part, helps in gate.parts if helps)
        asked = [(each, part) for each, part in helping if is_in_core(part)]
        for each, part in asked:
            if part.variables and not self._may_come(part):
                why, cure = out_of_range(part.variables[0], self._reach.state, self._may_come)
                return f"{subject_of(each, item)} needs {part}, which never happens. {why}", cure
        for each in (each for each in items if closing[each.origin]):
            whose = "its `unless`" if each is item else f"the `unless` of {each.id}"
            parts = listing(dict.fromkeys(closing[each.origin]), "and", 5)
            return (
                f"No playthrough meets the rest of its conditions without being closed by {whose}, which "
                f"turns on {parts}.{_by_itself(self._project, closing[each.origin])}",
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
        return not self._reach.ask(self._reach.task.gate(gate)).is_ruled_out

    def _never_at_once(
        self,
        item: LineOrEvent | None,
        items: list[LineOrEvent],
        asked: list[tuple[LineOrEvent, Gate]],
        is_in_core: Callable[[Gate], bool],
    ) -> Fault | None:
        """Return which speaker, window, value or cooldown is never there together with the rest."""
        project = self._project
        for each in items:
            for npc in self._reach.speakers(each):
                if any(is_in_core(part) for gate in npc.gates for part, helps in gate.parts if _can_stop(part, helps)):
                    return self._away(subject_of(each, item), each, npc)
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
                    f"{subject_of(each, item)} needs {part}, and that window is always missed: the rest never holds "
                    f"in time.{place}",
                    f"Raise the `under` of {each.id}, or let {part.items[0]} play again, or later.",
                )
        for each, part in asked:
            if part.variables:
                names = listing((prompt.id for prompt in self._reach.prompts(each)), "or", 4)
                when = f"just after {names}, whose effects come first" if names else "when the rest holds"
                return (
                    f"{subject_of(each, item)} needs {part}, which is never so {when}. "
                    f"{changed_by(project, part.variables[0])}{_by_itself(project, [part])}",
                    f"Ask for another value, or have {part.variables[0]} change at another time.",
                )
        return self._never_next(item) if item and self._reach.prompts(item) else None

"""The quick look at every line that lint, the graph and the proofs all start from."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

from settled_reach_cli.analysis.reachability.cause import Cause, Reason
from settled_reach_cli.analysis.reachability.conflicts import SpeakerIndex, gates_conflict, waits_on_itself
from settled_reach_cli.analysis.reachability.given import closable, closed_on_the_way, has_more_to_ask
from settled_reach_cli.analysis.reachability.learnable import (
    Reach,
    content_only_facts,
    doubtful_facts,
    is_for,
    providers,
)
from settled_reach_cli.analysis.reachability.missing_source import MissingSources, Need, uncaught_lie
from settled_reach_cli.analysis.reachability.outranked import outranked_greetings, outranked_thoughts
from settled_reach_cli.engine.conditions import skipped_as_greeting
from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line, LineOrEvent, When
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, in_brief
from settled_reach_cli.model.lowering import under
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Pointer
from settled_reach_cli.model.vocabulary import GREETING
from settled_reach_cli.model.wording import listing

SKIPPED = Cause(
    Reason.GREETING_SKIPPED,
    "The game skips every line tagged greeting, for now.",
    "It will play once the game supports greetings; `--engine intended` shows how.",
    ("situation",),
)
T = TypeVar("T")


def for_proofs(project: Project, profile: Profile | None) -> Profile:
    """Return the profile, or the project's own, without `fresh_first`: that only puts a line off."""
    return (project.config.engine if profile is None else profile)._replace(fresh_first=False)


class Survey:
    """Whatever it calls dead is dead. What it lets pass may still need a search to be sure of."""

    def __init__(
        self, project: Project, profile: Profile | None = None, earlier: "Survey | None" = None, strict: bool = False
    ) -> None:
        """`earlier` is from before an edit, and saves work. `strict` gives a typo no benefit of the doubt."""
        self.profile = for_proofs(project, profile)
        self.project = project = under(project, self.profile)
        self.speakers: SpeakerIndex = SpeakerIndex(project, earlier.speakers if earlier else None)
        content_only = content_only_facts(project)
        self.doubted = frozenset() if strict else content_only & doubtful_facts(project)
        self.content_only = content_only - self.doubted
        self.focus: str | None = None
        self.lines: Sequence[Line] = project.lines  # those to report on
        self._missing_sources: dict[tuple[Reach, bool], MissingSources] = {}
        self._cache: dict[Callable[[Survey], Any], Any] = {}
        self._causes: dict[When, Cause | None] = {}
        self.reach_intended = self._reaches(self.profile.with_greetings, ())
        thoughts = self._by_id(outranked_thoughts(project, self.reach_intended))
        greetings = self._by_id(outranked_greetings(project, self.reach_intended))
        outranked = thoughts | greetings
        if any(_opens_others(project, project.lines_by_id[line]) for line in outranked):
            self.reach_intended = self._reaches(self.profile.with_greetings, outranked)
        self._closed: dict[Origin, Cause] = {}
        self._closed_lines: set[str] = set()
        self.outranked = outranked if self.profile.greeting_first or not self.profile.greeting else thoughts
        if len(self.outranked) == len(outranked):  # or else the profile in use has ways that the intended one lacks
            self._find_closed(outranked)
        lines = (item for item in project.cached(providers) if isinstance(item, Line))
        greeting_opens = any(skipped_as_greeting(line.when, self.profile) for line in lines)
        self._same_knowledge = not greeting_opens and len(self.outranked) == len(outranked)

    def _find_closed(self, outranked: Collection[str]) -> None:
        """Find what is always closed too soon. Each such source leaves fewer ways to the rest, so it looks again."""
        project, is_stale = self.project, True
        while is_stale:
            is_stale = False
            for item in project.cached(closable):
                if item.origin not in self._closed and (cause := closed_on_the_way(item, self.reach_intended)):
                    self._closed[item.origin] = cause
                    if isinstance(item, Line):
                        self._closed_lines.add(item.id)
                        is_stale |= _opens_others(project, item)
            if is_stale:
                self.reach_intended = self._reaches(self.profile.with_greetings, {*outranked, *self._closed_lines})

    def cached(self, build: Callable[["Survey"], T]) -> T:
        """Return `build(self)`, worked out once."""
        if build not in self._cache:
            self._cache[build] = build(self)
        result: T = self._cache[build]
        return result

    def focused_on(self, path: str | None) -> "Survey":
        """Return the same survey, reporting on the lines of one file, or with None on all of them again."""
        other = copy(self)
        other.__dict__.pop("stopped", None)
        other.focus = path
        other.lines = [line for line in self.project.lines if line.origin.path == path] if path else self.project.lines
        return other

    @staticmethod
    def _by_id(pairs: Iterator[tuple[Line, list[Line]]]) -> dict[str, list[Line]]:
        return {line.id: rivals for line, rivals in pairs}

    def _reaches(self, profile: Profile, barred: Collection[str]) -> dict[str, Reach]:
        return {
            name: Reach(self.project, self.speakers, self.content_only, name, profile, barred)
            for name in self.project.characters
        }

    @cached_property
    def reach_in_use(self) -> dict[str, Reach]:
        """Return each character's reach under the profile in use."""
        if self.profile == self.profile.with_greetings:
            return self.reach_intended
        barred = {*self.outranked, *self._closed_lines}
        if self._same_knowledge:
            return {name: reach.under(self.profile, barred) for name, reach in self.reach_intended.items()}
        return self._reaches(self.profile, barred)

    @cached_property
    def stopped(self) -> dict[Reason, list[tuple[LineOrEvent, Cause]]]:
        """Return the lines and events that do not play, by the reason."""
        found: dict[Reason, list[tuple[LineOrEvent, Cause]]] = {}
        items: list[LineOrEvent] = [*self._suspects(), *self.project.events.values()]
        for item in items:
            if cause := self.cause(item):
                found.setdefault(cause.reason, []).append((item, cause))
        return found

    def _suspects(self) -> Iterator[Line]:
        """Yield the lines that something could stop. This leaves most out, cheaply."""
        levels = [reach.levels for reach in self.reach_in_use.values()]
        least = {fact: min([each.get(fact, 0) for each in levels]) for fact in self.content_only}
        conflict, outranked = self.speakers.conflict, self.outranked
        for line in self.lines:
            when = line.when
            if GREETING in when.situations or when.outcome or line.id in outranked or conflict(line):
                yield line
                continue
            if when.gates != when.needs and has_more_to_ask(when.gates):
                yield line
                continue
            for need in when.needs:
                if need.fact in least and least[need.fact] < need.level:
                    yield line
                    break

    def cause(self, item: LineOrEvent) -> Cause | None:
        """Return why it does not play under the profile in use, if that is plain without a search."""
        if self._closed and item.origin in self._closed:
            return self._closed[item.origin]
        if isinstance(item, Event):
            return gates_conflict(item.gates) or self._unmet_need(item)
        when = item.when
        if when not in self._causes:
            cause = self.speakers.conflict(item)
            if cause is None and (when.needs or when.outcome or has_more_to_ask(when.gates)):
                cause = self._unmet_need(item)
            dormant = cause is None or cause.is_dormant
            self._causes[when] = SKIPPED if dormant and skipped_as_greeting(when, self.profile) else cause
        cause = self._causes[when]
        if item.id in self.outranked and (cause is None or cause.is_dormant):
            return _outranked_by(item, self.outranked[item.id])
        return cause

    def rules_out(self, line: Line) -> bool:
        """Return whether it is plainly dead. A dormant line is not."""
        cause = self.cause(line)
        return cause is not None and not cause.is_dormant

    def cause_for(self, line: Line, character: str) -> Cause | None:
        """Return why this one character can never get what the line needs, under either profile."""
        reach = self.reach_intended[character]
        if need := reach.missing(line):
            message = f"It needs {need}, which the {character} never reaches."
            return self._out_of_reach(message, need, reach, False, ("prerequisites",))
        if gate := reach.blocked(line):
            return self._blocked(line, gate, reach, False, False)
        return None if reach.can_answer(line) else self._unconfronted(line, reach, False)

    def _needs_are_met(self, item: LineOrEvent, reaches: dict[str, Reach]) -> bool:
        for name, reach in reaches.items():
            is_open = not reach.missing(item) and (item.gates == item.needs or not reach.blocked(item))
            if is_open and is_for(item, name, self.project) and reach.can_answer(item):
                return True
        return False

    def _unmet_need(self, item: LineOrEvent) -> Cause | None:
        if self._needs_are_met(item, self.reach_in_use):
            return None
        dormant = self._needs_are_met(item, self.reach_intended)
        reaches = self.reach_in_use if dormant else self.reach_intended
        theirs = [
            reach
            for name, reach in reaches.items()
            if is_for(item, name, self.project)
            and (not dormant or self._needs_are_met(item, {name: self.reach_intended[name]}))
        ]
        # The character who comes closest is the one whom the writer most likely had in mind.
        reach = min(theirs, key=lambda each: sum(not each.can_hold(gate) for gate in item.gates))
        gate = reach.missing(item) or reach.blocked(item)
        if gate is None:
            assert isinstance(item, Line)
            return self._unconfronted(item, reach, dormant)
        if not isinstance(gate, FactGate):
            return self._blocked(item, gate, reach, dormant, not any(each.can_hold(gate) for each in reaches.values()))
        nobody = len(theirs) == len(reaches) and not any(each.can_hold(gate) for each in theirs)
        at: Pointer = ("prerequisites", "any_of")
        if gate in item.gates:
            at = "prerequisites", "facts", item.needs.index(gate), "fact_id"
        who = "no playthrough reaches" if nobody else f"the {reach.character} never reaches"
        return self._out_of_reach(f"It needs {gate}, which {who}{' yet' if dormant else ''}.", gate, reach, dormant, at)

    def _blocked(self, item: LineOrEvent, gate: Gate, reach: Reach, dormant: bool, for_all: bool) -> Cause:
        """Return why a `played`, an `any_of` or an `unless` never holds, for this character or for all of them."""
        if not dormant and (cause := waits_on_itself(item)):
            return cause
        at: Pointer = ("prerequisites", gate.key)
        need = self._sources(reach, dormant).lacking(gate)
        if need is None:
            known = in_brief(dict.fromkeys(part for part, _ in gate.parts if reach.truth(part)))
            return Cause(
                Reason.CONFLICT,
                f"An `unless` closes it from the start: the {reach.character} starts with {known}, and starting "
                f"knowledge never fades.",
                f"Have the `unless` ask for more than that, or change the {reach.character}'s `knows`.",
                at,
                certain=not any(each.can_hold(gate) for each in self._reaches_for(item)),
            )
        never = "does not happen yet" if dormant else "never happens"
        message = f"It needs {gate}, which {never}{'' if for_all else f' for the {reach.character}'}."
        if isinstance(gate, PlayedGate):
            at = *at, [each for each in item.gates if isinstance(each, PlayedGate)].index(gate)
        else:
            message += f" One way in needs {need}."
        return self._out_of_reach(message, need, reach, dormant, at)

    def _reaches_for(self, item: LineOrEvent) -> Iterator[Reach]:
        return (reach for name, reach in self.reach_intended.items() if is_for(item, name, self.project))

    def _sources(self, reach: Reach, dormant: bool) -> MissingSources:
        later = self.reach_intended[reach.character] if dormant else None
        return self._missing_sources.setdefault((reach, dormant), MissingSources(reach, later))

    def _out_of_reach(self, message: str, need: Need, reach: Reach, dormant: bool, at: Pointer) -> Cause:
        why, cure = self._sources(reach, dormant).explain(need)
        return Cause(Reason.WAITS_ON_GREETING if dormant else Reason.OUT_OF_REACH, f"{message} {why}", f"{cure}.", at)

    def _unconfronted(self, line: Line, reach: Reach, dormant: bool) -> Cause:
        npcs = [self.project.npcs[npc] for npc in self.speakers.of(line).relationships]
        names = listing((npc.name for npc in npcs), "or", 3)
        if any(npc.secrets for npc in npcs) and (lie := uncaught_lie(reach, npcs)):
            reason = Reason.WAITS_ON_GREETING if dormant else Reason.OUT_OF_REACH
            return Cause(reason, f"It answers a confrontation. {lie[0]}", f"{lie[1]}.", ("outcome",))
        grounds = (ground for npc in npcs for ground in possible_grounds(self.project, npc))
        if need := next(filter(None, map(reach.missing, grounds)), None):
            message = f"It answers a confrontation, and confronting {names} takes {need}, which is out of reach."
            return self._out_of_reach(message, need, reach, dormant, ("outcome",))
        return Cause(
            Reason.WAITS_ON_GREETING if dormant else Reason.CONFLICT,
            f"It answers a confrontation, but {names} has no `secrets`, is in no triangle, and cannot be "
            f"caught in a lie{' yet' if dormant else ''}.",
            "Give them a secret, a triangle or a lie that can be exposed, or remove the outcome.",
            ("outcome",),
            certain=False,  # a false rumour in their mouth could still expose them
        )


def _opens_others(project: Project, line: Line) -> bool:
    return bool(line.grants) or line.id in project.named_as_played


def _outranked_by(line: Line, rivals: list[Line]) -> Cause:
    if line.is_monologue:
        names = listing((f"{rival.id} (priority {rival.priority})" for rival in rivals), "or", 5)
        top = max(rival.priority for rival in rivals)
        return Cause(
            Reason.OUTRANKED,
            f"It never plays: whenever it is eligible at priority {line.priority}, so is {names}.",
            f"Give it `priority: {top + 1}`, or make the other {'line' if len(rivals) == 1 else 'lines'} "
            f"`once: true` or more tightly gated.",
            ("priority",),
        )
    names = listing((rival.id for rival in rivals), "or", 5)
    return Cause(
        Reason.OUTRANKED,
        f"Once greetings play, it still never will: it is reached only as public, and {names} always pushes it out.",
        "Give it the tier that it is meant for, such as peer or insider.",
        ("access",),
    )

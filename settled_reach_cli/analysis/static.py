"""Static analysis: what is plain about every line without a search, which lint, the graph and proofs start from."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.reasons import Reasons, shadowed
from settled_reach_cli.analysis.speakers import Cause, Reason, SpeakerIndex
from settled_reach_cli.engine.conditions import skipped_as_greeting
from settled_reach_cli.engine.state import before_start
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, LineOrEvent, When
from settled_reach_cli.model.features import under
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import GREETING
from settled_reach_cli.model.wording import nearest
from settled_reach_cli.solver.translation.indexes import (
    game_may_grant,
    is_contested,
    is_for,
    is_plain,
    leaves_a_mark,
    tellers_by_fact,
)
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import FOR_LINES, FOR_LINT, Rules

SKIPPED = Cause(
    Reason.GREETING_SKIPPED,
    "The game skips every line tagged greeting, for now.",
    "It will play once the game supports greetings; `--engine intended` shows how.",
    ("situation",),
)
WAITING = Cause(
    Reason.WAITS_ON_GREETING, "Every way to it passes through a greeting, which the game skips for now.", SKIPPED.help
)
T = TypeVar("T")


def for_proofs(project: Project, profile: Profile | None) -> Profile:
    """Return the profile, or the project's own, without `fresh_first`: that only puts a line off."""
    return (project.config.engine if profile is None else profile)._replace(fresh_first=False)


def unread_facts(project: Project) -> frozenset[str]:
    """Return the facts that something which cannot be read may grant."""
    if project.has_unopened_file:
        return frozenset(project.facts)
    return frozenset().union(*(each.gives for each in project.unread))


def misspelt_facts(project: Project) -> set[str]:
    """Return the facts that a grant with a slip in it may have been meant for."""
    known = (each.knows for group in (project.characters.values(), project.npcs.values()) for each in group)
    unknown = set(project.granted_by).union(*known) - project.facts.keys()
    return {fact for name in unknown for fact in nearest(name, project.facts, cutoff=85)}


def unsourced_facts(project: Project) -> list[str]:
    """Return the facts of the project's own catalog that have no source at all."""
    if "facts" in project.inferred:
        return []
    sourced = set(project.granted_by).union(
        project.cached(tellers_by_fact), *(each.knows for each in project.characters.values())
    )
    return [fact for fact in project.facts if fact not in sourced and not game_may_grant(project, fact)]


def _greets(project: Project) -> bool:
    return any(GREETING in line.when.situations for line in project.lines)


def _greeting_opens(project: Project) -> bool:
    """Return whether a greeting leaves a mark."""
    return any(leaves_a_mark(project, line) for line in project.lines if GREETING in line.when.situations)


class Analysis:
    """Whatever it calls dead is dead. What it lets pass may still need a search to be sure of.

    A fact whose source is misspelt or missing is one finding, and here kills no line. In `strict` it does.
    """

    def __init__(self, project: Project, profile: Profile | None = None, earlier: "Analysis | None" = None) -> None:
        """`earlier` is from before an edit, and saves work."""
        self.profile = for_proofs(project, profile)
        self.project = project = under(project, self.profile)
        self.speakers: SpeakerIndex = SpeakerIndex(project, earlier.speakers if earlier else None)
        self.doubted = unread_facts(project).union(misspelt_facts(project), project.cached(unsourced_facts))
        self.focus: str | None = None
        self.lines: Sequence[Line] = project.lines  # those to report on
        self._tasks: dict[tuple[str, Profile, Rules], Task] = {}
        self._reaches: dict[tuple[Profile, Rules, int | None], dict[str, Reach]] = {}
        self._reasons: dict[tuple[Reach, bool], Reasons] = {}
        self._cache: dict[Callable[[Analysis], Any], Any] = {}
        self._causes: dict[Origin | tuple[When, int], Cause | None] = {}

    @cached_property
    def strict(self) -> "Analysis":
        """Return the analysis that gives the benefit of the doubt only to what cannot be read. Proofs start from it."""
        if (doubted := unread_facts(self.project)) == self.doubted:
            return self
        other = self.focused_on(None)
        other.doubted, other._cache, other._causes = doubted, {}, {}
        other.__dict__["strict"] = other
        other.__dict__.pop("reach_in_use", None)
        return other

    def cached(self, build: Callable[["Analysis"], T]) -> T:
        """Return `build(self)`, worked out once."""
        if build not in self._cache:
            self._cache[build] = build(self)
        result: T = self._cache[build]
        return result

    def focused_on(self, path: str | None) -> "Analysis":
        """Return the same analysis, reporting on the lines of one file, or with None on all of them again."""
        other = copy(self)
        other.__dict__.pop("stopped", None)
        other.focus = path
        other.lines = [line for line in self.project.lines if line.origin.path == path] if path else self.project.lines
        return other

    def reaches(
        self, profile: Profile | None = None, rules: Rules = FOR_LINES, budget: int | None = None
    ) -> dict[str, Reach]:
        """Return each character's reach from the start."""
        key = profile, chosen, _ = profile or self.profile, rules._replace(doubted=self.doubted), budget
        if key not in self._reaches:
            self._reaches[key] = {}
            for name in self.project.characters:
                if (name, profile, chosen) not in self._tasks:
                    self._tasks[name, profile, chosen] = Task(before_start(self.project, name, profile), chosen)
                task = self._tasks[name, profile, chosen]
                self._reaches[key][name] = Reach(task.start, chosen, budget, task)
        return self._reaches[key]

    @cached_property
    def reach_in_use(self) -> dict[str, Reach]:
        """Return each character's reach, for its own quick methods. For its solver, see `reaches`."""
        return self.reaches(rules=FOR_LINT)

    @property
    def reach_intended(self) -> dict[str, Reach]:
        """Return each character's reach once greetings play, for what is no greeting."""
        return self.reaches(self.intended if self.project.cached(_greeting_opens) else self.profile, FOR_LINT)

    @property
    def intended(self) -> Profile:
        """Return the profile under which dormant lines play; or the one in use, if no line can be dormant."""
        return self.profile.with_greetings if self.project.cached(_greets) else self.profile

    @property
    def profiles(self) -> list[Profile]:
        """Return the profile in use, and then the intended one if that is another."""
        return list(dict.fromkeys([self.profile, self.intended]))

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
        lacking: set[FactGate] = set()
        gated = [line.when for line in self.lines if line.when.needs]
        for index, reach in enumerate(self.reach_in_use.values()):
            # A line for anyone that the first character can get needs no look from the others.
            theirs = (reach.character,) if index else (reach.character, None)
            needs = dict.fromkeys(need for when in gated if when.character in theirs for need in when.needs)
            reach.relaxed.explore(map(reach.task.gate, needs))
            lacking |= {need for need in needs if not reach.can_hold(need)}
        is_ordinary: dict[When, bool] = {}  # many lines share one
        for line in self.lines:
            when = line.when
            if when not in is_ordinary:
                is_varied = when.trigger or when.outcome or when.replies_to or not when.has_only_fact_gates
                is_stopped = is_varied or GREETING in when.situations or self.speakers.conflict(line)
                is_ordinary[when] = not is_stopped and (not lacking or lacking.isdisjoint(when.needs))
            if not is_ordinary[when] or is_contested(line, self.project):
                yield line

    def cause(self, item: LineOrEvent) -> Cause | None:
        """Return why it does not play under the profile in use, if that is plain without a search."""
        is_like_others = isinstance(item, Line) and not item.when.gates and not item.when.trigger and not item.once
        key = (item.when, item.priority) if isinstance(item, Line) and is_like_others else item.origin
        if key not in self._causes:
            self._causes[key] = self.cause_among(item, self.hearers(item))
        return self._causes[key]

    def hearers(self, item: LineOrEvent, character: str | None = None) -> list[str]:
        """Return the characters for whom it is meant: of all, or of this one."""
        names = [character] if character else self.project.characters
        return [name for name in names if is_for(item, name, self.project)]

    def cause_among(self, item: LineOrEvent, characters: Sequence[str]) -> Cause | None:
        """Return why it plays for none of these characters, if that is plain without a search."""
        in_use = self.reach_in_use
        if isinstance(item, Line) and len(characters) == 1 and self._waits_only_for_rivals(item, in_use[characters[0]]):
            # Most thoughts have no rival, or one that is always there. Neither takes a formula.
            rival = next(self.reasons(in_use[characters[0]]).likely_rivals(item), None)
            if not rival or not (rival.gates or rival.once or rival.cooldown or rival.when.lacks):
                return rival and shadowed(item, [rival])
        is_skipped = isinstance(item, Line) and skipped_as_greeting(item.when, self.profile)
        is_open = isinstance(item, Line) and is_plain(item, self.project) and not self.speakers.conflict(item)
        if is_open and any(in_use[name].can_meet(item.gates) for name in characters):
            return SKIPPED if is_skipped else None
        if not is_skipped and any(in_use[name].can_play(item) for name in characters):
            return None
        intended = self.reaches(self.intended, FOR_LINT) if is_skipped else self.reach_intended
        if waiting := [name for name in characters if intended[name].can_play(item)]:
            if is_skipped:
                return SKIPPED
            cause = self.reasons(self._closest(item, [in_use[name] for name in waiting]), is_dormant=True).cause(item)
            return cause if cause.is_dormant else WAITING
        theirs = [intended[name] for name in characters]
        return self.reasons(self._closest(item, theirs)).cause(item) if theirs else None

    def _waits_only_for_rivals(self, line: Line, reach: Reach) -> bool:
        """Return whether it is a thought that needs only facts, all of which the character can learn."""
        is_plain_thought = line.is_monologue and line.when.has_only_fact_gates and not line.when.lacks
        return is_plain_thought and all(map(reach.can_hold, line.needs)) and not self.speakers.conflict(line)

    @staticmethod
    def _closest(item: LineOrEvent, reaches: list[Reach]) -> Reach:
        """The character who comes closest is the one whom the writer most likely had in mind."""
        return min(reaches, key=lambda each: sum(not each.can_hold(gate) for gate in item.gates))

    def reasons(self, reach: Reach, is_dormant: bool = False) -> Reasons:
        if (reach, is_dormant) not in self._reasons:
            everyone = self.reaches(reach.profile, reach.rules).values()
            later = self.reach_intended[reach.character] if is_dormant else None
            self._reasons[reach, is_dormant] = Reasons(reach, self.speakers, everyone, later)
        return self._reasons[reach, is_dormant]

    def rules_out(self, line: Line) -> bool:
        """Return whether it is plainly dead. A dormant line is not."""
        cause = self.cause(line)
        return cause is not None and not cause.is_dormant

    def cause_for(self, line: Line, character: str) -> Cause | None:
        """Return why this one character can never get the line, under either profile."""
        cause = self.cause_among(line, [character]) if self.hearers(line, character) else None
        return None if cause is None or cause.is_dormant else cause

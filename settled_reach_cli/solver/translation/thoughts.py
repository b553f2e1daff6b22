"""Thoughts: raised by game code, or forced on the player at the end of another step."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from math import inf

from settled_reach_cli.engine.conditions import Cue as RaisedCue
from settled_reach_cli.engine.conditions import ThoughtMoment
from settled_reach_cli.engine.selection import is_eligible_thought
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line
from settled_reach_cli.scenarios.set_steps import short_name
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.task import FALSE, TRUE, Effect, Formula, Operator, Signal, Variable, all_of, any_of
from settled_reach_cli.solver.translation.outcome import About, Lies, Outcome, results_of
from settled_reach_cli.solver.translation.variables import Variables, leaves_a_mark, readiness, remembered

_CONTRADICTION = "knowledge_contradiction"


class Thoughts:
    """A thought that follows a step could have been had by raising its trigger next. So being forced to think one
    matters only if it leaves a mark, and only a search is told of that.
    """

    def __init__(self, variables: Variables, lies: Lies) -> None:
        self._variables, self._lies, self._project = variables, lies, variables.project

    @remembered
    def _pools(self, trigger: str) -> dict[str | None, list[Line]]:
        """Return the character's thoughts by whom they are about, the highest priority first."""
        found = defaultdict(list)
        for line in self._project.thoughts_on(trigger):
            if line.when.is_heard_by(self._variables.start.character) and not line.when.lacks:
                found[line.when.npc].append(line)
        return dict(found)

    def _lines(self, trigger: str) -> Iterator[Line]:
        return (line for pool in self._pools(trigger).values() for line in pool)

    @remembered
    def is_marking(self, trigger: str) -> bool:
        return any(leaves_a_mark(self._project, line) for line in self._lines(trigger))

    def is_eligible(self, line: Line) -> Formula:
        ready = self._variables.is_ready(line)
        return self._both(self._variables.at((line.when.location,)), ready) if line.when.location else ready

    @remembered
    def _ranks(self, trigger: str, npc: str | None) -> list[tuple[int, list[Line]]]:
        return [(key, list(group)) for key, group in groupby(self._pools(trigger).get(npc, ()), lambda x: x.priority)]

    @remembered
    def _none_at(self, trigger: str, npc: str | None, rank: int) -> Formula:
        lines = self._ranks(trigger, npc)[rank][1]
        alike = {(line.when.location, readiness(line)): line for line in lines}
        return all_of(*[~self.is_eligible(line) for line in alike.values()])

    @remembered
    def _none_above(self, trigger: str, npc: str | None, priority: float) -> Formula:
        ranks = (rank for rank, (each, _) in enumerate(self._ranks(trigger, npc)) if each > priority)
        return all_of(*[self._none_at(trigger, npc, rank) for rank in ranks])

    def _subjects(self, trigger: str, about: About) -> dict[str | None, Formula]:
        """Return the pools that a cue may draw on, each with when it does."""
        if isinstance(about, tuple):
            named = {npc: self._lies.is_blamed(npc, *about) for npc in self._pools(trigger) if npc}
            return {None: TRUE, **{npc: each for npc, each in named.items() if each is not FALSE}}
        return {None: TRUE, about: TRUE}

    @remembered
    def _unrivalled(self, trigger: str, about: About, priority: float) -> Formula:
        subjects = self._subjects(trigger, about).items()
        return all_of(*[any_of(~counts, self._none_above(trigger, npc, priority)) for npc, counts in subjects])

    def can_be_raised(self, line: Line) -> Formula:
        return self._both(
            self.is_eligible(line), self._unrivalled(line.when.trigger or "", line.when.npc, line.priority)
        )

    @remembered
    def _both(self, one: Formula, other: Formula) -> Formula:
        return all_of(one, other)

    @remembered
    def raised(self, line: Line) -> Operator:
        """Return the operator in which game code raises its trigger, about nobody else, and it plays."""
        trigger, npc = line.when.trigger or "", line.when.npc
        step = {"trigger": trigger, **({"npc": short_name(self._project, npc)} if npc else {}), "say": line.id}
        return Operator(
            self.can_be_raised(line),
            lambda: self._effects(line),
            lambda state: [step],
            results=results_of(self._variables, line),
            item=line,
        )

    def _effects(self, line: Line) -> list[Effect | Signal]:
        outcome = Outcome(self._variables, self._lies)
        outcome.play(line)
        return outcome.effects

    @remembered
    def _abouts(self, trigger: str) -> dict[About, int]:
        """Return the value that stands for each cue of the trigger that its thoughts can tell from the others."""
        named: list[About] = [npc for npc in self._pools(trigger) if npc]
        if named and trigger == _CONTRADICTION:
            named = [
                (one, other) for one, each in self._project.contradictions.items() for other in each if one < other
            ]
        return {about: value for value, about in enumerate([None, *named], 1)}

    def _pending(self, trigger: str) -> Variable:
        return self._variables.local(("pending", trigger), len(self._abouts(trigger)) + 1)

    def ending(self, outcome: Outcome) -> list[Effect | Signal]:
        """Return the step's effects, and then those that leave the first of its cues that has a thought pending."""
        cues = sorted(outcome.cues, key=lambda cue: cue.rank)
        while cues and not self.is_marking(cues[-1].trigger):
            cues.pop()
        is_free = TRUE
        for _, trigger, about, is_raised in cues:
            abouts = self._abouts(trigger)
            about = about if about in abouts else None
            if self.is_marking(trigger):
                pending = self._pending(trigger)
                outcome.change(pending, pending.set_to(abouts[about]), all_of(is_raised, is_free))
            is_free = all_of(is_free, any_of(~is_raised, self._unrivalled(trigger, about, -inf)))
        return outcome.effects

    def forced(self, line: Line) -> list[Operator]:
        """Return the operators in which it ends another step, and those in which a thought that it ties with does."""
        when = line.when
        return self._forced(when.trigger or "", when.npc, line.priority) if leaves_a_mark(self._project, line) else []

    @remembered
    def _forced(self, trigger: str, npc: str | None, priority: int) -> list[Operator]:
        tied = [line for line in self._lines(trigger) if line.priority == priority]
        if npc and trigger != _CONTRADICTION:  # any other cue is about one NPC at most
            tied = [line for line in tied if line.when.npc in (None, npc)]
        marking = [line for line in tied if leaves_a_mark(self._project, line)]
        operators = [self._as_forced(line) for line in marking]
        if idle := [line for line in tied if line not in marking]:

            def steps(state: State) -> list[Step]:
                now = ThoughtMoment(state, RaisedCue(trigger, tuple(filter(None, self._pools(trigger)))))
                able = sorted((each for each in idle if is_eligible_thought(each, now)), key=lambda x: bool(x.when.npc))
                return [{"thought": each.id} for each in able[:1]]

            operators.append(Operator(any_of(*map(self._wins, idle)), list, steps, is_forced=True))
        return operators

    @remembered
    def _as_forced(self, line: Line) -> Operator:
        effects = lambda: self._effects(line)  # noqa: E731
        return Operator(self._wins(line), effects, lambda state: [{"thought": line.id}], item=line, is_forced=True)

    def _wins(self, line: Line) -> Formula:
        return all_of(self.is_eligible(line), self._is_due(line.when.trigger or "", line.when.npc, line.priority))

    @remembered
    def _is_due(self, trigger: str, npc: str | None, priority: int) -> Formula:
        """Return that a cue is pending on which such a thought, if eligible, is among the highest."""
        pending = self._pending(trigger)
        cases = [
            all_of(pending.equals(value), counts, self._unrivalled(trigger, about, priority))
            for about, value in self._abouts(trigger).items()
            if (counts := self._subjects(trigger, about).get(npc))
        ]
        return all_of(pending.at_least(1), any_of(*cases))

"""What one step does: learning, catching a lie, an item's effects, the triggers that they raise, and its thought."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from math import inf
from typing import NamedTuple

from settled_reach_cli.engine.conditions import Cue as RaisedCue
from settled_reach_cli.engine.conditions import ThoughtMoment
from settled_reach_cli.engine.gossip import would_pass_on
from settled_reach_cli.engine.selection import is_eligible
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import PRESSURE, flag_for
from settled_reach_cli.model.content import NO_EFFECTS, Line, LineOrEvent
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.scenarios.steps import Step, short_name
from settled_reach_cli.solver.task import (
    FALSE,
    TRUE,
    Effect,
    Effects,
    Formula,
    Operator,
    Signal,
    Table,
    Variable,
    all_of,
    any_of,
)
from settled_reach_cli.solver.translation.indexes import leaves_a_mark, tellers_by_fact
from settled_reach_cli.solver.translation.variables import (
    LEVELS_ONLY,
    ON,
    Variables,
    learning,
    playing,
    readiness,
    remembered,
    told_of,
)

About = str | tuple[str, str] | None  # an NPC; or whoever is blamed over two facts; or nobody
_CONTRADICTION, _ACTION, _KNOWLEDGE = range(3)  # in this order, triggers have their chance
_ON_CONTRADICTION = "knowledge_contradiction"


class Cue(NamedTuple):
    rank: int
    trigger: str
    about: About
    is_raised: Formula


class Lies:
    """Nothing stores that someone was caught: it follows from who has told what, and what is proved."""

    def __init__(self, variables: Variables) -> None:
        self._variables, self._project = variables, variables.project

    @remembered
    def tellers(self, fact: str) -> dict[str, None]:
        """Return the NPCs who may come to be blamed for the fact."""
        project, start = self._project, self._variables.start
        lines = (each for each in project.granted_by.get(fact, ()) if isinstance(each, Line) and not each.is_players)
        found = [npc.id for line in lines for npc in project.speakers_of(line)]
        if fact in project.cached(tellers_by_fact) or (self._variables.is_midway and told_of(start, fact)):
            found += [npc.id for npc in project.npcs.values() if would_pass_on(npc, fact)]
        entry = start.mind().facts.get(fact)
        return dict.fromkeys([*found, *(each.teller for each in entry.sources if each.teller)] if entry else found)

    @remembered
    def of(self, npc: str) -> list[str]:
        """Return the facts over which the NPC may be caught."""
        return [fact for fact in self._project.contradictions if npc in self.tellers(fact)]

    @remembered
    def is_disproved(self, fact: str) -> Formula:
        return any_of(*(self._variables.proved(each).equals(1) for each in self._project.contradictions[fact]))

    @remembered
    def is_caught(self, npc: str) -> Formula:
        told = self._variables.told
        return any_of(*(all_of(told(npc, fact).equals(1), self.is_disproved(fact)) for fact in self.of(npc)))

    def is_blamed(self, npc: str, one: str, other: str) -> Formula:
        told, proved = self._variables.told, self._variables.proved
        pairs = [(fact, truth) for fact, truth in ((one, other), (other, one)) if npc in self.tellers(fact)]
        return any_of(*(all_of(told(npc, fact).equals(1), proved(truth).equals(1)) for fact, truth in pairs))

    def catching(self, npc: str, fact: str, is_new: Formula) -> list[Effect]:
        variables, flag = self._variables, flag_for(npc, fact)
        suspected = variables.relating(npc, Relationship.PERSON_OF_INTEREST)
        return [
            Effect(is_new, {variables.attribute(npc, flag.attribute, flag.value): ON}),
            Effect(all_of(is_new, ~variables.related(npc, [Relationship.HOSTILE])), suspected),
        ]


def results_of(variables: Variables, item: LineOrEvent) -> dict[Variable, Table]:
    """Return what its playing is sure to do, whoever says it."""
    results = {variables.played(item.id): ON}
    for fact, level in sorted(item.grants) if len(item.grants) > 1 else item.grants:
        results[variables.fact(fact)] = learning(variables.scale, level)
    if item.effects != NO_EFFECTS:
        for npc, state in item.effects.relationships:
            results |= variables.relating(npc, state)
        results |= {variables.attribute(*each): ON for each in item.effects.attributes}
        results |= {each: table for each, table in variables.counting(item).items() if not each.is_hidden}
    return results


class Outcome:
    """The effects of a step, gathered in the engine's order."""

    def __init__(self, variables: Variables, lies: Lies, *first: Effect | Signal) -> None:
        self._variables, self._lies, self._project = variables, lies, variables.project
        self.effects = list(first)
        self.cues: list[Cue] = []

    def change(self, variable: Variable, table: Table, condition: Formula = TRUE) -> None:
        self.effects.append(Effect(condition, {variable: table}))

    def raise_trigger(self, trigger: str, about: About = None) -> None:
        self._cue(_ACTION, trigger, about, TRUE)

    def _cue(self, rank: int, trigger: str, about: About, condition: Formula) -> None:
        if condition is FALSE or not self._project.thoughts_on(trigger):
            return
        if condition is not TRUE:  # the rest of the step may change what it reads
            flag = self._variables.local(len(self.cues))
            self.change(flag, ON, condition)
            condition = flag.equals(1)
        self.cues.append(Cue(rank, trigger, about, condition))

    def meet(self, npc: str, level: Level = Level.SUSPECTS) -> None:
        known = self._variables.confidence(npc)
        self._cue(_KNOWLEDGE, "new_entity", npc, known.equals(Level.NONE))
        self._cue(_KNOWLEDGE, "level_upgrade", npc, known.among(range(Level.SUSPECTS, level)))
        self.change(known, learning(LEVELS_ONLY, level))
        if level == Level.DIRECT:
            self.change(self._variables.seen(npc), ON)

    def learn(self, fact: str, level: int, teller: str | None = None, is_proof: bool = False) -> None:
        variables = self._variables
        is_known = variables.knows(fact)
        self._cue(_KNOWLEDGE, "fact_learned", teller, ~is_known)
        self._cue(_KNOWLEDGE, "level_upgrade", teller, all_of(is_known, ~variables.knows(fact, level)))
        if others := self._project.contradictions.get(fact):
            for other in others:
                is_new = all_of(~is_known, variables.knows(other))
                self._cue(_CONTRADICTION, _ON_CONTRADICTION, (min(fact, other), max(fact, other)), is_new)
            if teller:
                self._tell(teller, fact)
            if is_proof:
                self._prove(fact, others)
        self.change(variables.fact(fact), learning(variables.scale, level))

    def _tell(self, npc: str, fact: str) -> None:
        told = self._variables.told(npc, fact)
        self.effects += self._lies.catching(npc, fact, all_of(told.equals(0), self._lies.is_disproved(fact)))
        self.change(told, ON)

    def _prove(self, fact: str, others: Iterable[str]) -> None:
        for other in others:
            for npc in self._lies.tellers(other):
                is_new = all_of(self._variables.told(npc, other).equals(1), ~self._lies.is_disproved(other))
                self.effects += self._lies.catching(npc, other, is_new)
        self.change(self._variables.proved(fact), ON)

    def press(self, triangle: str, cause: str) -> None:
        if triangle in self._project.triangles:
            self.effects.append(self._variables.pressing(self._project.triangles[triangle], PRESSURE[cause]))

    def play(self, item: LineOrEvent, teller: str | None = None, is_proof: bool = False) -> None:
        """A mood only weighs the odds, so that effect is left out."""
        variables, effects = self._variables, item.effects
        self.change(variables.played(item.id), ON)
        self.effects.append(playing(item.id))
        for fact, level in item.grants:
            self.learn(fact, level, teller, is_proof)
        for npc, level in effects.entities:
            self.meet(npc, level)
        for npc, state in effects.relationships:
            self.effects.append(Effect(TRUE, variables.relating(npc, state)))
        for attribute in effects.attributes:
            self.change(variables.attribute(*attribute), ON)
        for triangle, cause in effects.pressure:
            self.press(triangle, cause)
        if effects.variables:
            self.effects.append(Effect(TRUE, variables.counting(item)))

    def say(self, line: Line, npc: str) -> None:
        if line.id in self._project.replies:
            self.change(self._variables.last(npc, line.id), ON)
        self.play(line, npc)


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
        effects, results = partial(self.bare_effects, line), results_of(self._variables, line)
        return Operator(self.can_be_raised(line), effects, lambda state: [step], results=results, item=line)

    def bare_effects(self, line: Line) -> Effects:
        """Return those of a line that no thought follows, and that do not turn on who says it."""
        outcome = Outcome(self._variables, self._lies)
        outcome.play(line)
        return outcome.effects

    @remembered
    def _abouts(self, trigger: str) -> dict[About, int]:
        """Return the value that stands for each cue of the trigger that its thoughts can tell from the others."""
        named: list[About] = [npc for npc in self._pools(trigger) if npc]
        if named and trigger == _ON_CONTRADICTION:
            named = [
                (one, other) for one, each in self._project.contradictions.items() for other in each if one < other
            ]
        return {about: value for value, about in enumerate([None, *named], 1)}

    def _pending(self, trigger: str) -> Variable:
        return self._variables.local(("pending", trigger), len(self._abouts(trigger)) + 1)

    def ending(self, outcome: Outcome) -> Effects:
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
        if npc and trigger != _ON_CONTRADICTION:  # any other cue is about one NPC at most
            tied = [line for line in tied if line.when.npc in (None, npc)]
        marking = [line for line in tied if leaves_a_mark(self._project, line)]
        operators = [self._as_forced(line) for line in marking]
        if idle := [line for line in tied if line not in marking]:

            def steps(state: State) -> list[Step]:
                now = ThoughtMoment(state, RaisedCue(trigger, tuple(filter(None, self._pools(trigger)))))
                able = sorted((each for each in idle if is_eligible(each, now)), key=lambda x: bool(x.when.npc))
                return [{"thought": each.id} for each in able[:1]]

            operators.append(Operator(any_of(*map(self._wins, idle)), (), steps, is_forced=True))
        return operators

    @remembered
    def _as_forced(self, line: Line) -> Operator:
        effects = partial(self.bare_effects, line)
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

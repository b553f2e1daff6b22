"""What one step does: learning, catching a lie, the effects of an item, and the triggers that all these raise."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.engine.gossip import would_pass_on, would_share
from settled_reach_cli.engine.knowledge import flag_for
from settled_reach_cli.engine.triangles import PRESSURE
from settled_reach_cli.model.content import NO_EFFECTS, Line, LineOrEvent, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.solver.task import FALSE, TRUE, Effect, Formula, Signal, Table, Variable, all_of, any_of
from settled_reach_cli.solver.translation.variables import (
    LEVELS_ONLY,
    ON,
    RELATIONSHIPS,
    Variables,
    learning,
    playing,
    remembered,
    told_of,
)

About = str | tuple[str, str] | None  # an NPC; or whoever is blamed over two facts; or nobody
_CONTRADICTION, _ACTION, _KNOWLEDGE = range(3)  # in this order, triggers have their chance


class Cue(NamedTuple):
    rank: int
    trigger: str
    about: About
    is_raised: Formula


def tellers_by_fact(project: Project) -> dict[str, list[Npc]]:
    """Return the NPCs who know each fact from the start, and would pass it on."""
    found = defaultdict(list)
    for npc in project.npcs.values():
        for fact in would_share(npc):
            found[fact].append(npc)
    return dict(found)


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

    def is_caught_over(self, npc: str, fact: str) -> Formula:
        return all_of(self._variables.told(npc, fact).equals(1), self.is_disproved(fact))

    @remembered
    def is_caught(self, npc: str) -> Formula:
        return any_of(*(self.is_caught_over(npc, fact) for fact in self.of(npc)))

    def is_blamed(self, npc: str, one: str, other: str) -> Formula:
        told, proved = self._variables.told, self._variables.proved
        pairs = [(fact, truth) for fact, truth in ((one, other), (other, one)) if npc in self.tellers(fact)]
        return any_of(*(all_of(told(npc, fact).equals(1), proved(truth).equals(1)) for fact, truth in pairs))

    def catching(self, npc: str, fact: str, is_new: Formula) -> list[Effect]:
        variables, flag = self._variables, flag_for(npc, fact)
        suspected = variables.relationship(npc).set_to(RELATIONSHIPS.index(Relationship.PERSON_OF_INTEREST))
        return [
            Effect(is_new, {variables.attribute(npc, flag.attribute, flag.value): ON}),
            Effect(all_of(is_new, ~variables.related(npc, [Relationship.HOSTILE])), variables.relating(npc, suspected)),
        ]


def results_of(variables: Variables, item: LineOrEvent) -> dict[Variable, Table]:
    """Return what its playing is sure to do, whoever says it."""
    results = {variables.played(item.id): ON}
    for fact, level in sorted(item.grants) if len(item.grants) > 1 else item.grants:
        results[variables.fact(fact)] = learning(variables.scale, level)
    if item.effects != NO_EFFECTS:
        for npc, state in item.effects.relationships:
            results |= variables.relating(npc, variables.relationship(npc).set_to(RELATIONSHIPS.index(state)))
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
                self._cue(_CONTRADICTION, "knowledge_contradiction", (min(fact, other), max(fact, other)), is_new)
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
            table = variables.relationship(npc).set_to(RELATIONSHIPS.index(state))
            self.effects.append(Effect(TRUE, variables.relating(npc, table)))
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

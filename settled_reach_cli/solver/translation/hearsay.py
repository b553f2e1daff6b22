"""Facts that reach the character from NPCs' own knowledge, and not through a line.

Whatever is volunteered or overheard could as well be told, so each sure operator here is a `tell`. Those two ways
matter only where they spare the character a thought, and an unsure operator stands for that.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from settled_reach_cli.engine.gossip import HEARSAY, WARY, would_pass_on, would_share
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.blocks import needs_of
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.vocabulary import PLAYER, Level
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.task import TRUE, Effect, Effects, Formula, Operator, all_of, any_of
from settled_reach_cli.solver.translation.indexes import leaves_a_mark, tellers_by_fact
from settled_reach_cli.solver.translation.outcome import Lies, Outcome, Thoughts
from settled_reach_cli.solver.translation.variables import ON, Variables, learning, remembered, told_of
from settled_reach_cli.solver.witness import Witness

_MOST_TELLERS = 4  # of one fact, who are told apart. One operator stands for the rest
_MOST_TRIED = 12  # steps that one hearing might share with something else
_LEVELS = (HEARSAY, Level.SUSPECTS)
_LEARNING = ("fact_learned", "level_upgrade", "new_entity", "knowledge_contradiction")
_COST = 15


def _tell(teller: str, listener: str, fact: str) -> Step:
    return {"tell": {"from": teller, "to": listener, "fact_id": fact}}


class Hearsay:
    def __init__(self, variables: Variables, lies: Lies, thoughts: Thoughts) -> None:
        self._variables, self._lies, self._thoughts, self._project = variables, lies, thoughts, variables.project

    def of(self, fact: str, is_complete: bool) -> list[Operator]:
        """Return the operators in which the character hears the fact."""
        operators = [self._told_back(fact, level, None) for level in _LEVELS] if self._has_rumour(fact) else []
        if not (knowers := self._project.cached(tellers_by_fact).get(fact)):
            return operators
        if not is_complete:
            best = max(knowers, key=lambda npc: would_share(npc)[fact])
            # The lower level counts too, or the higher would seem to lie on every way to the fact.
            for level in (each for each in _LEVELS if each <= would_share(best)[fact]):
                operators += [self._told(best.id, fact, level, True), self._from_anyone(fact, level)]
            return operators
        tellers = list(islice(self._paths(fact, Level.SUSPECTS), _MOST_TELLERS + 1))
        operators += [each for npc in tellers[:_MOST_TELLERS] for each in self.by(npc, fact, is_complete)]
        if len(tellers) > _MOST_TELLERS:
            operators += [self._from_anyone(fact, level) for level in _LEVELS if self._paths(fact, level)]
        return operators

    def by(self, npc: str, fact: str, is_complete: bool) -> list[Operator]:
        """Return those in which this NPC tells it."""
        levels = [level for level in _LEVELS if npc in self._paths(fact, level)]
        operators = [self._told(npc, fact, level, True) for level in levels]
        may_spare = any(map(self._thoughts.is_marking, _LEARNING)) and self._may_share_a_step(fact)
        may_have_gone = any(each.gates for level in levels for each in self._path(npc, fact, level)[:-1])
        if is_complete and (may_spare or may_have_gone):
            operators += [self._told(npc, fact, level, False) for level in levels]
        if self._has_rumour(fact) and npc in self._lies.tellers(fact) and self._variables.is_midway:
            operators.append(self._told_back(fact, Level.SUSPECTS, npc))
        return operators

    @remembered
    def _may_share_a_step(self, fact: str) -> bool:
        """Return whether hearing it may come with something else, which then gets the step's one thought."""
        project, variables = self._project, self._variables
        if variables.scale.minutes > 1 or variables.is_midway or project.thoughts_on("overhear"):
            return True
        return (
            any(line.when.npc for line in project.thoughts_on("new_entity"))
            or len(project.cached(tellers_by_fact)) > 1
            or any(
                line.effects.entities or any(each.fact != fact or each.level < HEARSAY for each in line.grants)
                for line in project.lines
                if not line.is_players
            )
        )

    @remembered
    def _paths(self, fact: str, level: Level) -> dict[str, tuple[Npc, ...]]:
        """Return, for each NPC who can come to know the fact so well and pass it on, whom it comes through."""
        knowers = self._project.cached(tellers_by_fact).get(fact, ())
        paths: dict[str, tuple[Npc, ...]] = {npc.id: (npc,) for npc in knowers if would_share(npc)[fact] >= level}
        found = list(paths.values())
        left = [npc for npc in self._project.npcs.values() if npc.id not in paths and would_pass_on(npc, fact)]
        for path in found if paths else ():
            for npc in left:
                if level == Level.SUSPECTS or npc.relationships.get(path[-1].id) not in WARY:
                    paths[npc.id] = (*path, npc)
                    found.append(paths[npc.id])
            if not (left := [npc for npc in left if npc.id not in paths]):
                break
        return paths

    def _path(self, npc: str, fact: str, level: Level) -> tuple[Npc, ...]:
        person = self._project.npcs[npc]
        return (person,) if would_share(person).get(fact, 0) >= level else self._paths(fact, level)[npc]

    def _are_present(self, npcs: Sequence[Npc]) -> Formula:
        return all_of(*[self._variables.is_present(each.id) for each in npcs])

    def _condition(self, path: Sequence[Npc], fact: str, level: Level) -> Formula:
        variables = self._variables
        known, is_wary = variables.npc_knows(path[0].id, fact), variables.related(path[-1].id, WARY)
        if level == HEARSAY:
            return all_of(known.at_least(level), ~is_wary)
        return all_of(known.at_least(level), any_of(known.equals(level), is_wary))

    def _steps(self, state: State, path: Sequence[Npc], fact: str) -> list[Step]:
        """Those on the way first forget it, since they may have it from the character, or know it too well."""
        forgotten: dict[str, Any] = {npc.short: {fact: "none"} for npc in path[1:] if state.npc_level(npc.id, fact)}
        names = [*(npc.short for npc in path), PLAYER]
        steps = [_tell(teller, listener, fact) for teller, listener in pairwise(names)]
        return [{"set": {"npc_knows": forgotten}}, *steps] if forgotten else steps

    def _steps_with_no_mark(self, state: State, path: Sequence[Npc], fact: str) -> list[Step]:
        """Return steps that teach the fact with no thought that leaves a mark, if the engine shows any."""
        *first, told = self._steps(state, path, fact)
        ready = Witness(state).then_all(first)
        for step in islice(self._shared_steps(state, path[-1], fact), _MOST_TRIED):
            after = ready and ready.then(step)
            thoughts = (
                (item for item, _ in after.played() if isinstance(item, Line) and item.when.trigger) if after else ()
            )
            if after and not any(leaves_a_mark(self._project, each) for each in thoughts):
                return [*first, step]
        return [*first, told]

    def _shared_steps(self, state: State, npc: Npc, fact: str) -> Iterator[Step]:
        """Yield steps in which it is overheard, alone or with another fact, or is volunteered after a reply."""
        if other := next((each for each in self._project.npcs.values() if each is not npc), None):
            yield {"tell": {"from": npc.short, "to": other.short, "fact_id": fact, "overheard": True}}
            for each in {**would_share(npc), **would_share(other)}:
                if each != fact and not state.fact_level(each):
                    yield {"converse": [npc.short, other.short], "overheard": True, "shares": [fact, each]}
        for line in self._project.lines:
            if line.grants and not line.is_players and npc in self._project.speakers_of(line):
                yield {"ask": npc.short, "say": line.id, "volunteers": fact}

    @remembered
    def _told(self, npc: str, fact: str, level: Level, is_sure: bool) -> Operator:
        """If it is not sure, the fact may have been passed along at any earlier time."""
        variables, path = self._variables, self._path(npc, fact, level)

        def effects() -> Effects:
            outcome = Outcome(variables, self._lies)
            for each in path[1:]:
                known = variables.npc_knows(each.id, fact)
                outcome.change(known, known.set_to(level))
            outcome.meet(npc)
            outcome.learn(fact, level, npc)
            outcome.change(variables.knows_that(npc, fact), ON)
            return self._thoughts.ending(outcome) if is_sure else outcome.effects

        presses = len(path) > 1 and bool(self._project.triangles_of(fact))  # by how much turns on who knew it before
        return Operator(
            all_of(self._condition(path, fact, level), self._are_present(path if is_sure else path[-1:])),
            effects,
            lambda state: (self._steps if is_sure else self._steps_with_no_mark)(state, path, fact),
            results={variables.fact(fact): learning(variables.scale, level)},
            cost=_COST * len(path) + (level < HEARSAY),
            is_sure=is_sure and not presses,
        )

    @remembered
    def _from_anyone(self, fact: str, level: Level) -> Operator:
        def steps(state: State) -> list[Step]:
            paths = sorted(self._paths(fact, level).values(), key=lambda each: not all(map(state.is_present, each)))
            path = next((each for each in paths if self._condition(each, fact, level).holds(state)), paths[0])
            return self._steps(state, path, fact)

        knowers = self._project.cached(tellers_by_fact)[fact]
        was_there = TRUE if not all(each.gates for each in knowers) else any_of(*map(self._was_present, knowers))
        return self._unsure(was_there, fact, level, None, steps)

    def _was_present(self, npc: Npc) -> Formula:
        """Return what still holds once the NPC has been there, whether or not they are now."""
        return all_of(*[self._variables.knows(need.fact) for need in needs_of(npc.gates)])

    def _unsure(self, condition: Formula, fact: str, level: Level, teller: str | None, steps: Any) -> Operator:
        def effects() -> Effects:
            outcome = Outcome(self._variables, self._lies)
            outcome.learn(fact, level, teller)
            return outcome.effects

        results = {self._variables.fact(fact): learning(self._variables.scale, level)}
        return Operator(condition, effects, steps, results=results, cost=4 * _COST, is_sure=False)

    @remembered
    def _has_rumour(self, fact: str) -> bool:
        """Return whether an NPC who was told the fact might come to know it better than the character.

        Not if it came from the character and fades each minute, since both then forget it in step.
        """
        variables = self._variables
        return variables.scale.minutes > 1 or (variables.is_midway and bool(told_of(variables.start, fact)))

    @remembered
    def _told_back(self, fact: str, level: Level, blamed: str | None) -> Operator:
        scale = self._variables.scale

        def steps(state: State) -> list[Step]:
            able = (npc for npc, entry in told_of(state, fact) if state.level_of(entry) >= level)
            names = [self._project.npcs[npc].short for npc in able]
            if blamed and (name := self._project.npcs[blamed].short) not in names:
                return [*(_tell(each, name, fact) for each in names[:1]), _tell(name, PLAYER, fact)]
            return [_tell(self._project.npcs[blamed].short if blamed else each, PLAYER, fact) for each in names[:1]]

        condition = self._variables.rumour(fact).at_least(scale.fresh(level - 1) + 1)
        return self._unsure(condition, fact, level, blamed, steps)

    @remembered
    def spreading(self, fact: str) -> list[Operator]:
        """Return the operators in which an NPC hears the fact afresh, from the character or from another."""
        variables, scale = self._variables, self._variables.scale
        rumour, npcs = variables.rumour(fact), [x.short for x in self._project.npcs.values() if would_pass_on(x, fact)]

        def tell_step(condition: Formula, level: int, steps: list[Step]) -> Operator:
            effects = [Effect(TRUE, {rumour: learning(scale, level)})]
            return Operator(condition, effects, lambda state: steps, cost=_COST, is_sure=False)

        if not npcs or scale.minutes == 1:
            return []
        operators = [tell_step(variables.knows(fact, each), each, [_tell(PLAYER, npcs[0], fact)]) for each in _LEVELS]
        if len(npcs) > 1:
            both_ways = [_tell(npcs[0], npcs[1], fact), _tell(npcs[1], npcs[0], fact)]
            operators.append(tell_step(rumour.at_least(1), Level.SUSPECTS, both_ways))
        return operators

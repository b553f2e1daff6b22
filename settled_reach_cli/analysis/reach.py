"""The solver for one character, asked in the model's own terms: what can play, what is missing, and what wins."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import inf
from typing import NamedTuple, TypeVar

from settled_reach_cli.engine.conditions import open_relationships, skipped_as_greeting
from settled_reach_cli.engine.encounters import Ground, possible_grounds
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.selection import higher_lines
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.blocks import closers
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import Block, FactGate, Gate
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import Fault
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.questions import Solver
from settled_reach_cli.solver.task import FALSE, TRUE, Formula, all_of, regressed
from settled_reach_cli.solver.translation.dialogue import Mode
from settled_reach_cli.solver.translation.indexes import is_for
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import Rules
from settled_reach_cli.solver.witness import Answer, Goal

T = TypeVar("T")


def plays_once(item: LineOrEvent) -> bool:
    return item.once if isinstance(item, Line) else item.automatic


def may_close_itself(item: LineOrEvent) -> bool:
    """Return False if its playing changes nothing that could stop it from playing again. That takes no solver."""
    if plays_once(item):
        return True
    left_as = {state for _, state in item.effects.relationships}
    if isinstance(item, Line) and item.when.outcome:
        left_as |= {Relationship.KNOWN, Relationship.PERSON_OF_INTEREST}
    if left_as and isinstance(item, Line) and not left_as.issubset(open_relationships(item.when)):
        return True
    if item.gates == item.needs:
        return False
    if any(change.variable in gate.variables for change in item.effects.variables for gate in item.gates):
        return True
    own = {item.id, *(grant.fact for grant in item.grants)}
    is_closer = any(part.npcs or not own.isdisjoint([*part.facts, *part.items]) for part in closers(item.gates))
    return is_closer or (bool(left_as) and any(gate.relationships for gate in item.gates))


class Reach:
    """For the playthroughs that go on from one state.

    Its `can_` methods ask the relaxed pass alone, so they are quick and err towards yes. `solver` decides the rest.
    """

    def __init__(self, state: State, rules: Rules, budget: int | None = None, task: Task | None = None) -> None:
        self.state, self.rules, self.budget = state, rules, budget
        self.project, self.character, self.profile = state.project, state.character, state.profile
        self.task = task or Task(state, rules)
        # A search teaches its solver what is dead. This one makes none, so its answers do not turn on their order.
        self._quick = Solver(state)
        self.relaxed = self._quick.relaxed

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.state, self.budget, self.rules.keeps_to_story)

    def later(self, state: State) -> "Reach":
        """Return the reach from a state that one of its own playthroughs has come to."""
        return Reach(state, self.rules, self.budget, self.task)

    def ask(self, formula: Formula, is_one_of_many: bool = False) -> Answer:
        """Return the solver's answer to whether the formula can come to hold. It may search."""
        return self.solver.reach(Goal(formula), is_one_of_many)

    def hears(self, item: LineOrEvent) -> bool:
        return is_for(item, self.character, self.project)

    def skips(self, item: LineOrEvent) -> bool:
        """Return whether it is a greeting, and the profile plays none."""
        return isinstance(item, Line) and skipped_as_greeting(item.when, self.profile)

    def speakers(self, item: LineOrEvent) -> list[Npc]:
        return self.project.speakers_of(item) if isinstance(item, Line) else []

    def can_play(self, item: LineOrEvent) -> bool:
        return any(map(self.relaxed.is_possible, self.task.conditions(item)))

    def closes_itself(self, item: LineOrEvent) -> bool:
        """Return True only if it can play at most once."""
        if not may_close_itself(item):
            return False
        if plays_once(item):
            return True
        operators, after = self.task.operators(item), self.relaxed.after
        return not any(
            after(one.condition, one).is_possible(other.condition) for one in operators for other in operators
        )

    def can_meet(self, block: Block) -> bool:
        return self.relaxed.is_possible(self.task.condition(block))

    def may_reach(self, goal: Goal) -> bool:
        return self._quick.may_reach(goal)

    def can_hold(self, gate: Gate) -> bool:
        return self.relaxed.can(self.task.gate(gate))

    def can_learn(self, fact: str, level: Level = Level.SUSPECTS) -> bool:
        return self.relaxed.can(self.task.knows(fact, level))

    def level(self, fact: str) -> Level:
        """Return the most that the character may come to know of it."""
        return max((level for level in Level if level and self.can_learn(fact, level)), default=Level.NONE)

    def missing(self, item: LineOrEvent | Ground) -> FactGate | None:
        """Return the first fact that the item needs and cannot get."""
        return next((need for need in item.needs if not self.can_hold(need)), None)

    def blocked(self, item: LineOrEvent) -> Gate | None:
        """Return the first of the item's gates that can never hold."""
        return next((gate for gate in item.gates if not self.can_hold(gate)), None)

    def prompts(self, item: LineOrEvent) -> list[Line]:
        """Return the lines that it replies to, without any of the wrong kind."""
        return list(filter(item.can_follow, self.project.questions_of(item))) if isinstance(item, Line) else []

    def dead_prompts(self, item: LineOrEvent) -> list[Line]:
        """Return the lines that it replies to, if none can play and none has just been said."""
        prompts, last = self.prompts(item), self.state.encounter and self.state.encounter.last
        return [] if any(each.id == last or self.can_play(each) for each in prompts) else prompts

    def absent(self, item: LineOrEvent) -> list[Npc]:
        """Return the NPCs in whose pool it stands, if none of them can be there."""
        npcs = self.speakers(item)
        return [] if any(self.can_meet(npc.gates) for npc in npcs) else npcs

    def source(self, gate: Gate) -> LineOrEvent | None:
        """Return the line or event that is the earliest way to a simple gate, if the earliest way is one."""
        ways = map(self.relaxed.best_way, self.task.gate(gate).atoms())
        return next((way.operator.item for way in ways if way), None)

    def grounds(self, npc: Npc) -> list[Ground]:
        """Return the grounds on which the NPC can come to be confronted."""
        every = possible_grounds(self.project, npc)
        return [each for each in every if self.relaxed.can(self.task.dialogue.ground(each, npc.id))]

    def can_answer(self, item: LineOrEvent) -> bool:
        """Return False for a reply to being confronted if none of its speakers can be."""
        if not isinstance(item, Line) or not item.when.outcome:
            return True
        npcs = self.project.speakers_of(item)
        return not npcs or any(not npc.declared or self.grounds(npc) for npc in npcs)

    def says(self, npc: Npc, fact: str) -> bool:
        """Return whether a line of the NPC's can grant this fact."""
        lines = (each for each in self.project.granted_by.get(fact, ()) if isinstance(each, Line))
        goals = (self.task.playing(line, npc.id) for line in lines if not line.is_players)
        return any(map(self.may_reach, goals))

    def exposures(self, npc: Npc) -> Iterator[tuple[str, str]]:
        """Yield each fact that the NPC can be blamed for, with one that can prove it false."""
        variables, can = self.task.variables, self.relaxed.can
        for told in (fact for fact in self.task.lies.of(npc.id) if can(variables.told(npc.id, fact).equals(1))):
            truths = self.project.contradictions[told]
            yield from ((told, truth) for truth in truths if can(variables.proved(truth).equals(1)))

    def own_lies(self, npc: Npc) -> list[str]:
        """Return the facts that the NPC can be caught out on, other than by repeating what someone told them."""
        told = dict.fromkeys(fact for fact, _ in self.exposures(npc))
        return [fact for fact in told if fact in would_share(npc) or self.says(npc, fact)]


class _Chance(NamedTuple):
    """One kind of step in which one NPC might say the line."""

    is_eligible: Formula
    rivals: list[tuple[Line, Formula]]  # each with when it is eligible there


def _chances(reach: Reach, line: LineOrEvent) -> Iterator[_Chance]:
    if not isinstance(line, Line) or line.is_players:
        return
    for npc in reach.speakers(line):
        if line.when.is_reply:
            options = (each for each in reach.prompts(line) if each.when.is_for(npc))
            yield from (_chance(reach, line, npc, Mode.CHOOSE, option) for option in options)
        else:
            modes = [Mode.CONFRONT] if line.when.outcome else [Mode.TALK, Mode.ASK]
            yield from (_chance(reach, line, npc, mode, None) for mode in modes)


def _chance(reach: Reach, line: Line, npc: Npc, mode: Mode, option: Line | None) -> _Chance:
    """A reply is tested once its option has had its effects."""
    dialogue = reach.task.dialogue
    effects = dialogue.outcome(option, npc.id, mode).effects if option else []

    def eligible(each: Line) -> Formula:
        formula = dialogue.is_eligible(each, npc.id, mode)
        return regressed(formula, effects) if option else formula

    rivals = [
        (each, eligible(each))
        for each in higher_lines(reach.project, npc, line.priority)
        if each.when.is_heard_by(reach.character) and not each.when.lacks
        if not option or option.id in each.when.replies_to
    ]
    is_chosen = dialogue.is_eligible(option, npc.id, mode) if option else TRUE
    return _Chance(all_of(is_chosen, eligible(line)), [each for each in rivals if each[1] is not FALSE])


def fewest(rivals: list[T], are_enough: Callable[[list[T]], bool], most: float = inf) -> list[T]:
    """Return one rival that is enough alone; or else, of up to `most`, those that cannot be done without."""
    if one := next((each for each in rivals if are_enough([each])), None):
        return [one]
    for rival in rivals[::-1] if 1 < len(rivals) <= most else ():
        if are_enough(others := [each for each in rivals if each is not rival]):
            rivals = others
    return rivals


def covering_rivals(reach: Reach, item: LineOrEvent) -> list[Line]:
    """Return few lines of which one is eligible whenever this is, if that is plain without a search."""
    relaxed = reach.relaxed

    def cover(own: Formula, rivals: list[tuple[Line, Formula]]) -> bool:
        unrivalled = all_of(own, *(~formula for _, formula in rivals))
        return not relaxed.can(unrivalled) or not relaxed.can_hold_after(unrivalled, own)

    found: dict[Origin, Line] = {}
    for own, rivals in _chances(reach, item):
        if not relaxed.is_possible(own):
            continue
        if not cover(own, rivals):
            return []
        if not cover(own, []):
            found |= {rival.origin: rival for rival, _ in fewest(rivals, partial(cover, own))}
    return list(found.values())


def winning_rivals(reach: Reach, item: LineOrEvent) -> list[Line]:
    """Return the lines that beat it in a playthrough in which it is eligible, if it can never play. It searches."""
    contested = [each for each in _chances(reach, item) if each.rivals]
    if not contested or not reach.solver.reach(reach.task.playing(item)).is_ruled_out:
        return []
    for own, rivals in contested:
        if witness := reach.ask(own).witness:
            state = next(look.state for look in witness.looks if own.holds(look.state))
            if winners := [rival for rival, formula in rivals if formula.holds(state)]:
                return winners
    return []


def beaten_by(item: LineOrEvent, rivals: list[Line], subject: str = "it") -> Fault:
    """Return the rivals in words, and the cure."""
    is_thought = isinstance(item, Line) and item.is_monologue  # it must beat them, where dialogue may tie
    return (
        listing((f"{rival.id} (priority {rival.priority})" for rival in rivals), "or", 5),
        f"Give {subject} `priority: {max(rival.priority for rival in rivals) + is_thought}`, or make the other "
        f"{'line' if len(rivals) == 1 else 'lines'} `once: true` or more tightly gated.",
    )

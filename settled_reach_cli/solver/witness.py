"""Goals, the answers to them, and playthroughs that the engine has played, with a way to shorten one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import chain, islice
from typing import Any, NamedTuple

from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import act, begin, finish
from settled_reach_cli.engine.turn import Played, Turn, moments, played_in
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.variables import as_tuple
from settled_reach_cli.scenarios.steps import Step, action_for, thoughts_in
from settled_reach_cli.solver.task import FALSE, TRUE, Formula, Operator, Variable


class Witness:
    """A state, and the steps that led to it. Witnesses share their beginnings."""

    def __init__(
        self, first_state: State, keeps_to_story: bool = False, last: "tuple[Witness, Step, Turn] | None" = None
    ) -> None:
        """`last` is its last step, with the witness before it and what the engine made of it."""
        self.first_state = first_state
        self.keeps_to_story = keeps_to_story  # no `set` step may then change a relationship that the story has set
        before, step, turn = last or (None, None, begin(first_state))
        self.before: Witness | None = before
        self.step: Step | None = step
        self.length: int = before.length + 1 if before else 0
        self.state, self.happened, self.looks = turn.state, turn.happened, turn.looks  # those of its last step

    def then(self, step: Step, merges: bool = True) -> "Witness | None":
        """Return the witness one step on, or None if the step cannot happen. It `merges` two `set` steps."""
        if merges and "set" in step and self.before and self.step and "set" in self.step and len(self.looks) == 1:
            return self.before.then(merged(self.step, step), merges=False)
        project = self.state.project
        try:
            action = action_for(project, step)
            related = action.relationships if self.keeps_to_story and isinstance(action, Set) else ()
            if any(self.state.standing(npc).set_by_story for npc in related):
                return None
            turn = finish(act(self.state, action, *thoughts_in(project, step)))
        except SrError:
            return None
        return Witness(self.first_state, self.keeps_to_story, (self, step, turn))

    def choosing(self, forced: Operator) -> "Witness | None":
        """Return the witness with its last step taken again, so that the forced operator happens in it."""
        if not self.before or not self.step or not forced.steps:
            return None
        earlier = as_tuple(self.step.get("thought"))
        for keys in (keys for look in self.looks for keys in forced.steps(look.state)):
            more = {"thought": [*earlier, keys["thought"]]} if earlier and "thought" in keys else keys
            if after := self.before.then({**self.step, **more}, merges=False):
                return after
        return None

    def state_before(self, item: LineOrEvent) -> State:
        """Return the state in which the item was chosen, in the last step."""
        states = [(self.before or self).state, *(look.state for look in self.looks)]
        looks = zip(states, moments(self.looks, self.happened), strict=False)
        return next((state for state, (_, played) in looks if any(x.id == item.id for x, _ in played)), states[0])

    def then_all(self, steps: Iterable[Step]) -> "Witness | None":
        witness: Witness | None = self
        for step in steps:
            if witness is None:
                break
            witness = witness.then(step, merges=False)
        return witness

    def backwards(self) -> Iterator["Witness"]:
        witness: Witness | None = self
        while witness:
            yield witness
            witness = witness.before

    def since(self, length: int = 0) -> list["Witness"]:
        """Return the witness after each step beyond that many, in order."""
        return list(islice(self.backwards(), max(0, self.length - length)))[::-1]

    def steps(self, since: int = 0) -> list[Step]:
        return [each.step for each in self.since(since) if each.step]

    def played(self) -> Played:
        """Yield the lines and events of its last step."""
        return played_in(self.state, self.happened)

    def as_scenario(self, name: str, expect: Step | None = None) -> dict[str, Any]:
        state, steps = self.first_state, self.steps() + ([{"expect": expect}] if expect else [])
        # A scenario must have a step.
        return {
            "scenario": name,
            "character": state.character,
            "engine": state.profile.as_setting(),
            **({"seed": state.seed} if state.seed else {}),
            "steps": steps or [{"wait": 0}],
        }

    def has_held(self, formula: Formula) -> bool:
        lasts = all(atom.is_rising and atom.is_permanent for atom in formula.atoms())
        return any(formula.holds(look.state) for each in ([self] if lasts else self.backwards()) for look in each.looks)


def merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    both = {key: merged(first[key], each) for key, each in second.items() if key in first and isinstance(each, dict)}
    return {**first, **second, **both}


class Goal(NamedTuple):
    """That an item plays, or else that a condition holds. It is looked at after each line, event and minute."""

    condition: Formula = TRUE
    item: LineOrEvent | None = None
    sources: Sequence[Operator] = ()  # those that play the item, as for `Variable.sources`
    writers: Callable[[], Sequence[Operator]] = tuple  # and as for `Variable.writers`
    by: str | None = None  # the NPC who must say it
    before: Formula = FALSE  # which must not have held yet
    after: Formula = TRUE  # which must have

    @property
    def needs(self) -> list[Formula]:
        """Return the formulas of which one must come to hold."""
        return [each.condition for each in self.sources] if self.item else [self.condition]

    def first_met(self, witness: Witness, since: int = 0) -> Witness | None:
        """Return the shortest part of the witness that meets the goal. It is known not to in `since` steps."""
        is_watching = self.before is not FALSE or self.after is not TRUE
        is_ready = False
        for state, played, part in _moments(witness, 0 if is_watching else since):
            if is_ready and self.item and any(x.id == self.item.id and self.by in (None, y.who) for x, y in played):
                return part
            if self.before.holds(state):
                return None
            is_ready = is_ready or self.after.holds(state)
            if is_ready and not self.item and self.condition.holds(state):
                return part
        return None


def _moments(witness: Witness, since: int) -> Iterator[tuple[State, Played, Witness]]:
    """Yield each state at which a goal is looked at, what has just played, and the witness so far."""
    parts = witness.since(since)
    first = parts[0].before if parts and parts[0].before else witness
    if first.before:
        yield first.state, iter(()), first
    for part in parts if first.before else (first, *parts):
        for state, played in moments(part.looks, part.happened):
            yield state, played, part


Judge = Callable[[Witness], Witness | None]  # returns the part of a witness that shows what it must, if any does


def shortened(witness: Witness, judge: Judge, since: int = 0) -> Witness:
    """Return a witness that the judge accepts, of whose steps beyond the first `since` none can be left out."""
    is_stale, tried = True, 0  # so many of the first steps have been tried since the last change
    while is_stale:
        is_stale, parts = False, witness.since(since)
        rest: deque[Step] = deque()
        for part in reversed(parts):
            assert part.before and part.step
            if part.length <= tried and not is_stale:
                break
            if shorter := _without(part.before, part.step, rest, judge):
                witness, is_stale, tried = shorter, True, part.before.length
                rest = deque(shorter.steps(tried))
            else:
                rest.appendleft(part.step)
    return witness


def _without(base: Witness, first: Step, rest: deque[Step], judge: Judge) -> Witness | None:
    """Return the witness that the judge accepts with less of the first step, if there is one."""
    for steps, replaced in _lessened(first, rest[0] if rest else {}):
        if (other := base.then_all(chain(steps, islice(rest, replaced, None)))) and (accepted := judge(other)):
            return accepted
    return None


def _lessened(first: Step, second: Step) -> Iterator[tuple[list[Step], int]]:
    """Yield what may stand for the first step, with 1 if it stands for the second too."""
    yield [], 0
    if "wait" in first and "wait" in second:
        yield [{"wait": first["wait"] + second["wait"]}], 1
    if "set" in first and "set" in second:
        yield [merged(first, second)], 1
    settings = first.get("set", {})
    for key, value in settings.items():
        others = {name: each for name, each in settings.items() if name != key}
        if isinstance(value, dict) and len(value) > 1:
            for left_out in value:
                yield [{"set": {**settings, key: {name: value[name] for name in value if name != left_out}}}], 0
        elif others:
            yield [{"set": others}], 0


class Doubt(Enum):
    """Why a question has no answer."""

    BUDGET = auto()
    MEMORY = auto()
    UNSURE = auto()  # it turns on something that the translation only bounds, or that could not be read


class Answer(NamedTuple):
    """A witness; or a doubt; or, with neither, that there is no such playthrough."""

    witness: Witness | None = None
    doubt: Doubt | None = None
    variables: Sequence[Variable] = ()  # those of the last slice, if it came to a search

    @property
    def is_ruled_out(self) -> bool:
        return not self.witness and not self.doubt

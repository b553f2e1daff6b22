"""Playthroughs under construction. The engine vouches for every step as it is added."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.occurrences import Occurrence
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import act, think
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.scenarios.steps import Step, action_for


class _Played(NamedTuple):
    state: State
    happened: list[Occurrence]
    before_thought: State  # once the action was done
    cues: list[Cue]


class Witness:
    """A state, and the steps that led to it. Witnesses share their beginnings.

    An imagined one leaves out the thoughts that nobody asked for, and may skip to a state. It can do all that a real
    one can and more, so it serves only to rule things out.
    """

    __slots__ = ("_played", "before", "first_state", "is_imagined", "length", "step")

    def __init__(self, state: State, is_imagined: bool = False) -> None:
        self._played: _Played | None = _Played(state, [], state, [])
        self.first_state, self.is_imagined = state, is_imagined
        self.before: Witness | None = None
        self.step: Step | None = None
        self.length = 0

    def then(self, step: Step) -> "Witness | None":
        """Return the witness one step on, or None if the step cannot happen."""
        after = self.then_surely(step)
        try:
            after._play()
        except SrError:
            return None
        return after

    def then_surely(self, step: Step) -> "Witness":
        """Return the witness one step on, for a step that the engine has said can happen. It is played when needed."""
        after = object.__new__(Witness)
        after._played, after.before, after.step, after.length = None, self, step, self.length + 1
        after.first_state, after.is_imagined = self.first_state, self.is_imagined
        return after

    def skipping_to(self, state: State) -> "Witness":
        assert self.is_imagined
        after = self.then_surely({})
        after._played = _Played(state, [], state, [])
        return after

    def _play(self) -> _Played:
        if self._played is None:
            assert self.before and self.step
            state, step = self.before.state, self.step
            turn = act(state, action_for(state.project, step))
            before_thought, cues, asked = turn.state, turn.cues, "trigger" in step
            if asked or (cues and not self.is_imagined):
                wanted = step.get("say" if asked else "thought")
                think(turn, state.project.line(wanted) if wanted else None)
            self._played = _Played(turn.state, turn.happened, before_thought, cues)
        return self._played

    @property
    def state(self) -> State:
        return (self._played or self._play()).state

    @property
    def happened(self) -> list[Occurrence]:
        return self._play().happened

    @property
    def before_thought(self) -> State:
        return self._play().before_thought

    @property
    def cues(self) -> list[Cue]:
        return self._play().cues

    def backwards(self) -> Iterator["Witness"]:
        witness: Witness | None = self
        while witness:
            yield witness
            witness = witness.before

    def since(self, earlier: "Witness") -> list["Witness"]:
        """Return the witness after each step that was taken since the earlier one, in order."""
        return [each for each, _ in zip(self.backwards(), range(self.length - earlier.length), strict=False)][::-1]

    def steps(self) -> list[Step]:
        return [each.step for each in self.backwards() if each.step][::-1]

    def just_played(self, line_id: str) -> bool:
        return any(each.line and each.line.id == line_id for each in self.happened)

    def up_to(self, line_id: str) -> "Witness | None":
        """Return the part that ends with this line, if it has just played, or has played and been spent."""
        recent = self.backwards() if line_id in self.state.spent else [self]
        return next((each for each in recent if each.just_played(line_id)), None)


class SearchResult(NamedTuple):
    """A witness that ends with the line; or else whether every possibility was tried."""

    witness: Witness | None
    exhausted: bool = False
    rivals: tuple[str, ...] = ()  # the lines that were seen to beat it

"""Playthroughs under construction. Every step is played by the engine as it is added."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.occurrences import Occurrence
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.scenarios.steps import Step, take


class Witness:
    """A state, and the steps that led to it. Witnesses share their beginnings."""

    __slots__ = ("before", "happened", "length", "state", "step")

    def __init__(self, state: State, before: "Witness | None" = None, step: Step | None = None) -> None:
        self.state, self.before, self.step = state, before, step
        self.length: int = before.length + 1 if before else 0
        self.happened: list[Occurrence] = []

    def then(self, step: Step) -> "Witness | None":
        """Return the witness one step on, or None if the step cannot happen."""
        try:
            state, happened = take(self.state, step)
        except SrError:
            return None
        witness = Witness(state, self, step)
        witness.happened = happened
        return witness

    def backwards(self) -> Iterator["Witness"]:
        witness: Witness | None = self
        while witness:
            yield witness
            witness = witness.before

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

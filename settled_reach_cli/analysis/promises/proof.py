"""A promise's verdict for one character, and its evidence."""

from enum import StrEnum
from typing import Any, NamedTuple

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.model.content import Promise


class PromiseVerdict(StrEnum):
    BROKEN = "broken"
    UNDECIDED = "undecided"
    KEPT = "kept"


class PromiseProof(NamedTuple):
    promise: Promise
    character: str
    verdict: PromiseVerdict
    reason: str
    help: str = ""
    witness: Witness | None = None  # of a broken one
    forbidden: str | None = None  # the line or event that the witness ends on, for a `never`
    note: str = ""
    rests_on: tuple[str, ...] = ()  # acts of the game, each in words that follow "the game"

    def as_scenario(self) -> dict[str, Any] | None:
        """Return a scenario that ends on the forbidden line, or on the step after which the goal is lost."""
        if self.witness is None:
            return None
        state, steps = self.witness.first_state, self.witness.steps()
        if self.forbidden and self.forbidden in state.project.lines_by_id:
            steps.append({"expect": {"line": self.forbidden}})
        return {
            "scenario": f"broken-{self.promise.id}-{self.character}",
            "character": self.character,
            "engine": state.profile.as_setting(),
            "steps": steps or [{"wait": 0}],  # lost from the start. A scenario must have a step
        }

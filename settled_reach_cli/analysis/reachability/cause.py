"""Why a line or an event does not play."""

from enum import Enum, auto
from typing import NamedTuple

from settled_reach_cli.model.source import Pointer


class Reason(Enum):
    CONFLICT = auto()  # its conditions exclude each other
    OUT_OF_REACH = auto()  # it needs a fact that cannot be learned
    OUTRANKED = auto()  # another line always beats it
    NOT_IN_GAME = auto()  # it needs a feature that the game does not read
    GREETING_SKIPPED = auto()  # the profile skips greetings
    WAITS_ON_GREETING = auto()  # it needs what only a skipped greeting leads to


class Cause(NamedTuple):
    reason: Reason
    message: str
    help: str
    at: Pointer = ("id",)  # the key at fault
    certain: bool = True  # False: it rests on something assumed or inferred

    @property
    def is_dormant(self) -> bool:
        """Return whether it will play once greetings do."""
        return self.reason in (Reason.GREETING_SKIPPED, Reason.WAITS_ON_GREETING)

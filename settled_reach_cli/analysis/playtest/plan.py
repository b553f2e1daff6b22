"""What a playtest is asked to do."""

from enum import StrEnum
from typing import NamedTuple

from settled_reach_cli.model.config import Profile

DEFAULT_RUNS = 200
DEFAULT_MINUTES = 60


class PlayerKind(StrEnum):
    WANDERER = "wanderer"
    SEEKER = "seeker"


class Plan(NamedTuple):
    characters: tuple[str, ...]
    profile: Profile
    player: PlayerKind
    runs: int
    minutes: int
    seed: int

    def character_of(self, run: int) -> str:
        """Return who is played in the run of this number. The characters take turns."""
        return self.characters[run % len(self.characters)]

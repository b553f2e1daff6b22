"""What a playtest is asked to do."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from settled_reach_cli.model.config import Profile

if TYPE_CHECKING:  # `sr --help` imports this module
    from settled_reach_cli.model.project import Project

DEFAULT_RUNS = 200
DEFAULT_MINUTES = 60


class PlayerKind(StrEnum):
    WANDERER = "wanderer"
    SEEKER = "seeker"


class Plan(NamedTuple):
    characters: tuple[str, ...]  # they take turns
    profile: Profile
    player: PlayerKind
    runs: int
    minutes: int
    seed: int


def plan_for(
    project: "Project",
    runs: int = DEFAULT_RUNS,
    minutes: int = DEFAULT_MINUTES,
    player: PlayerKind = PlayerKind.WANDERER,
    seed: int = 0,
    character: str | None = None,
    profile: Profile | None = None,
) -> Plan:
    """Return the plan, by default for each character in turn. Raises SrError if there is no such character."""
    chosen = project.character(character).id
    characters = (chosen,) if character else tuple(project.characters)
    return Plan(characters[:runs], profile or project.config.engine, player, runs, minutes, seed)

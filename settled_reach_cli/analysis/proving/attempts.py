"""The things that a proof can have happen, and one way to try each."""

from typing import NamedTuple

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.proving.world_setup import WorldSetup
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.scenarios.steps import Step


class GameGrant(NamedTuple):
    """The game grants a fact that the content does not govern."""

    fact: str
    level: Level


class Hearing(NamedTuple):
    """The character is told a fact, or overhears it."""

    fact: str
    level: Level
    teller: Npc | None = None  # None: anyone


class Overhearing(NamedTuple):
    """Several facts pass in one conversation, so that one thought follows them all."""

    first: Npc
    second: Npc
    hearings: tuple[Hearing, ...]


class Volunteering(NamedTuple):
    """An NPC answers an open question with a line, and adds a fact, so that one thought follows both."""

    line: Line
    hearing: Hearing


Move = LineOrEvent | GameGrant | Hearing | Overhearing | Volunteering


class Attempt(NamedTuple):
    """From `witness`, make the setup and take the step."""

    witness: Witness
    setup: WorldSetup
    step: Step
    meets: tuple[tuple[str, Level], ...] = ()  # the NPCs whom the step makes known, and how well
    hearings: tuple[Hearing, ...] = ()  # what it must teach: no setup may make a teller know more, or less

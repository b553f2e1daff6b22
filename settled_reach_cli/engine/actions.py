"""What can be done in a step. NPCs are named by their full id."""

from collections.abc import Mapping
from typing import NamedTuple

from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.variables import Value
from settled_reach_cli.model.vocabulary import Level, Phase, Relationship


class StepError(SrError):
    """The step cannot happen in this state. The message names the gate that stopped it."""


class Talk(NamedTuple):
    npc: Npc
    topics: tuple[str, ...] = ()
    say: Line | None = None


class Ask(NamedTuple):
    npc: Npc
    topics: tuple[str, ...] = ()
    about: Npc | None = None
    say: Line | None = None
    volunteers: str | None = None  # the fact that an open question draws out, in place of a draw


class Choose(NamedTuple):
    line: Line
    say: Line | None = None  # the NPC's reply


class Happen(NamedTuple):
    event: Event


class Observe(NamedTuple):
    npc: Npc


class Trigger(NamedTuple):
    trigger: str
    about: Npc | None = None
    say: Line | None = None


class Confront(NamedTuple):
    npc: Npc
    about: Npc | None = None
    say: Line | None = None


class WalkAway(NamedTuple):
    npc: Npc


class Leave(NamedTuple):
    npc: Npc


class Enter(NamedTuple):
    location: str


class Idle(NamedTuple):
    minutes: int


class Tell(NamedTuple):
    teller: str  # or "player"
    listener: str
    fact: str
    lie: bool = False
    overheard: bool = False
    seen: bool = False


class Converse(NamedTuple):
    first: Npc
    second: Npc
    overheard: bool = False
    seen: bool = False
    only: tuple[str, ...] | None = None  # follow just these facts. Each has its own draw, so its fate is the same
    shares: tuple[str, ...] | None = None  # the facts that pass, in this order, in place of the draws


class Press(NamedTuple):
    triangle: str
    cause: str


class Wait(NamedTuple):
    minutes: int


class Learn(NamedTuple):
    fact: str
    level: Level = Level.KNOWS_OF


class Set(NamedTuple):
    phase: Phase | None = None
    location: str | None = None  # "nowhere" leaves every place
    situations: frozenset[str] | None = None
    relationships: Mapping[str, Relationship] = {}
    moods: Mapping[str, str] = {}
    confidence: Mapping[str, Level] = {}
    attributes: Mapping[str, Mapping[str, frozenset[str]]] = {}
    counts: Mapping[str, int] = {}
    npc_knows: Mapping[str, Mapping[str, Level]] = {}
    knows_that: Mapping[str, frozenset[str]] = {}
    seen: tuple[str, ...] = ()  # NPCs to count as seen. No written step can do this
    played: Mapping[str, bool] = {}  # whether to count each line or event as played, this minute
    variables: Mapping[str, Value] = {}


Action = (
    Talk
    | Ask
    | Choose
    | Happen
    | Observe
    | Trigger
    | Confront
    | WalkAway
    | Leave
    | Enter
    | Idle
    | Tell
    | Converse
    | Press
    | Wait
    | Learn
    | Set
)

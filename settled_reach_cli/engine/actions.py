"""What can be done in a step, and what a step reports. NPCs are named by their full id."""

from collections.abc import Mapping
from enum import StrEnum, auto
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


class Kind(StrEnum):
    """Each value is public: it is the `kind` in JSON and in the API."""

    MOVED = auto()  # `value` is the new place, and `before` the old one
    SAID = auto()  # the NPC `who` says `line`; `subject` is the option that it answers, if any
    SILENCE = auto()  # the NPC `who` has no line
    CHOSE = auto()  # the player says `line` `to` an NPC
    THOUGHT = auto()  # the player thinks `line`; `why` is the trigger
    EVENT = auto()  # `subject` is its id; `why` is "automatic" or None
    OBSERVED = auto()  # the player watches the NPC `to`
    CONFRONTED = auto()  # the player confronts `to`; `value` is the outcome, and `why` the grounds
    WALKED_AWAY = auto()  # the player leaves `to`
    LEFT = auto()  # the player ends the encounter with `to` politely
    CONVERSED = auto()  # `who` talks with `to`; `why` is "overheard", "seen" or None
    TOLD = auto()  # `who` tells `to` the fact `subject`; `why` is "lie", "volunteered" or None
    LEARNED = auto()  # `who` learns `subject` at the level `value`; `to` is the teller, and `why` the source
    MET = auto()  # the player now knows `to` at the level `value`
    CONTRADICTION = auto()  # the fact `subject` contradicts the fact `value`
    CAUGHT = auto()  # `to` is caught lying about `subject`
    RELATIONSHIP = auto()  # the player's with `to` goes from `before` to `value`
    MOOD = auto()  # that of `who` goes from `before` to `value`
    ATTRIBUTE = auto()  # the key `subject` of the NPC `to` gains `value`
    KNOWS_THAT = auto()  # the player knows, at the level `value`, that `to` knows `subject`
    PRESSURE = auto()  # the triangle `subject` goes from `before` to `value`; `why` is the cause
    BOILED_OVER = auto()  # the triangle `subject` boils over in a talk with `who`
    WAITED = auto()  # `value` is the minutes. An automatic event cuts a wait in two
    VARIABLE = auto()  # the variable `subject` goes from `before` to `value`
    GONE = auto()  # the encounter with `who` ends, since they are away now


class Occurrence(NamedTuple):
    """One thing that happened in a step. Its kind says which fields it fills."""

    kind: Kind
    who: str | None = None
    to: str | None = None
    subject: str | None = None
    value: str | None = None
    before: str | None = None
    why: str | None = None
    line: Line | None = None

    @property
    def is_urgent(self) -> bool:
        """Return whether it is a thought that the game marks with its urgent chime."""
        return self.kind == Kind.THOUGHT and self.why == "knowledge_contradiction"

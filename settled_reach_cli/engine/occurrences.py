"""What a step reports."""

from enum import StrEnum, auto
from typing import NamedTuple

from settled_reach_cli.model.content import Line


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

"""The game's closed lists."""

import re
from enum import IntEnum, StrEnum

ANY_ROLE = "any"
FLAGGED = "contradiction_flagged"  # the attribute that catching a lie writes
PLAYER = "player"
NOWHERE = "nowhere"
NPC_PREFIX = "npc:"
ARRIVAL = "arrival"
GREETING = "greeting"
CONFRONTATION = "confrontation"
CATEGORIES = (
    "investigation",
    "awareness",
    "behavioral",
    "knowledge",
    "contraband",
    "location",
    "relationship",
    "social",
    "world",
)
RESERVED_CATEGORY = "progress"
FACT_TOPIC = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)*")  # what follows the category in a fact's id


class Level(IntEnum):
    NONE = 0
    SUSPECTS = 1
    KNOWS_OF = 2
    KNOWS_DETAILS = 3
    DIRECT = 4

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


LEVELS = {str(level): level for level in Level}


class Relationship(StrEnum):
    UNKNOWN = "unknown"
    KNOWN = "known"
    FRIENDLY = "friendly"
    PERSON_OF_INTEREST = "person_of_interest"
    HOSTILE = "hostile"


RELATIONSHIP_WORDS = {
    Relationship.UNKNOWN: "a stranger",
    Relationship.KNOWN: "an acquaintance",
    Relationship.FRIENDLY: "a friend",
    Relationship.PERSON_OF_INTEREST: "under suspicion",
    Relationship.HOSTILE: "an enemy",
}


class Phase(StrEnum):
    MORNING = "morning"
    AFTERNOON = "afternoon"
    EVENING = "evening"
    NIGHT = "night"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    def at_least(self, other: "Severity") -> bool:
        order = list(Severity)
        return order.index(self) <= order.index(other)

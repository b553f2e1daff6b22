"""The items that writers keep. Every NPC is named here by their full id."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.gates import FactGate, Gate
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import ANY_ROLE, NPC_PREFIX, Level, Relationship


class Grant(NamedTuple):
    fact: str
    level: Level


class Effects(NamedTuple):
    relationships: tuple[tuple[str, Relationship], ...] = ()
    moods: tuple[tuple[str, str], ...] = ()
    attributes: tuple[tuple[str, str, str], ...] = ()  # NPC, key, value
    entities: tuple[tuple[str, Level], ...] = ()
    pressure: tuple[tuple[str, str], ...] = ()  # triangle, cause


NO_EFFECTS = Effects()


class _Conditions(NamedTuple):
    npc: str | None
    role: str | None
    character: str | None
    location: str | None
    trigger: str | None
    access: tuple[str, ...]
    situations: tuple[str, ...]
    trust: str
    outcome: str | None
    by_player: bool
    gates: tuple[Gate, ...]
    needs: tuple[FactGate, ...]  # the fact gates among them


class When(_Conditions):
    """All that decides whether a line is eligible.

    A file's ungated lines with the same conditions share one, compared by identity, so they share one proof.
    """

    __slots__ = ()
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__

    def is_for(self, npc: "Npc") -> bool:
        """Whether the line stands in this NPC's pool."""
        return self.npc == npc.id if self.npc else self.role in (npc.role, ANY_ROLE)


class Line(NamedTuple):
    """A tuple rather than a dataclass, since a large project builds 100,000 of them on every run."""

    id: str
    text: str
    origin: Origin
    when: When
    moods: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    priority: int = 5
    grants: tuple[Grant, ...] = ()
    effects: Effects = NO_EFFECTS
    once: bool = False
    lie: bool = False
    notes: str | None = None

    @property
    def is_monologue(self) -> bool:
        return self.when.trigger is not None

    @property
    def gates(self) -> tuple[Gate, ...]:
        return self.when.gates

    @property
    def needs(self) -> tuple[FactGate, ...]:
        return self.when.needs


class Fact(NamedTuple):
    id: str
    description: str
    origin: Origin
    characters: tuple[str, ...] = ()  # none: everyone's
    typical: tuple[Level, ...] = ()
    contradicts: tuple[str, ...] = ()
    external: bool = False


class Npc(NamedTuple):
    id: str
    name: str
    role: str
    origin: Origin | None = None  # None: inferred from the lines
    aliases: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()  # none: anywhere
    tier: int = 2
    tolerance: str = "medium"
    gossip: str = "medium"
    secrets: tuple[str, ...] = ()
    knows: Mapping[str, Level] = {}
    relationships: Mapping[str, Relationship] = {}
    declared: bool = False  # their registry entry was read whole, so checks may rely on it

    @property
    def short(self) -> str:
        """What a writer types for them."""
        return self.aliases[0] if self.aliases else self.id.removeprefix(NPC_PREFIX)

    @property
    def home(self) -> str | None:
        return self.locations[0] if self.locations else None

    def goes_to(self, location: str | None) -> bool:
        return not self.locations or location in self.locations


class Character(NamedTuple):
    id: str
    origin: Origin | None = None  # None: bundled or inferred
    knows: Mapping[str, Level] = {}
    relationships: Mapping[str, Relationship] = {}
    interactions: Mapping[str, int] = {}
    guessed: bool = False  # neither declared nor bundled, but named by some line


class Event(NamedTuple):
    id: str
    origin: Origin
    description: str = ""
    source: str = "observation"
    characters: tuple[str, ...] = ()  # none: everyone
    trigger: str | None = None
    gates: tuple[Gate, ...] = ()
    needs: tuple[FactGate, ...] = ()
    grants: tuple[Grant, ...] = ()
    effects: Effects = NO_EFFECTS


LineOrEvent = Line | Event


class Triangle(NamedTuple):
    id: str
    origin: Origin
    members: tuple[str, ...]
    facts: tuple[str, ...] = ()
    threshold: int = 75


class Attribute(NamedTuple):
    key: str
    origin: Origin
    values: tuple[str, ...] = ()  # none: any


class Scenario(NamedTuple):
    """Its steps are as written, and fit the schema; the names in them are looked up as they run."""

    name: str
    origin: Origin
    character: str | None
    engine: Profile | None
    seed: int
    steps: tuple[Mapping[str, Any], ...]
    description: str = ""

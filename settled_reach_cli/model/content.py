"""The items that writers keep. Every NPC is named here by their full id."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.gates import Block, FactGate, Gate
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import Change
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
    variables: tuple[Change, ...] = ()


NO_EFFECTS = Effects()
DEFAULT_PRIORITY = 5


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
    replies_to: tuple[str, ...]
    # What `without_gates` leaves out starts here.
    gates: tuple[Gate, ...]
    needs: tuple[FactGate, ...]  # what the character must know for them to hold
    lacks: str | None = None  # in a lowered project: the unread feature without which it never plays


_FIRST_GATE_FIELD = _Conditions._fields.index("gates")


class When(_Conditions):
    """All that decides whether a line is eligible.

    A file's ungated lines with the same conditions share one, compared by identity, so they share one proof.
    """

    __slots__ = ()
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__

    @property
    def has_only_fact_gates(self) -> bool:
        return self.gates == self.needs

    @property
    def without_gates(self) -> tuple[object, ...]:
        """Return its other values, which compare by value."""
        return (*self[:_FIRST_GATE_FIELD], self.lacks)

    @property
    def is_reply(self) -> bool:
        """Return whether an NPC says it only in answer to an option."""
        return bool(self.replies_to) and not self.by_player

    def is_heard_by(self, character: str) -> bool:
        return self.character is None or self.character == character

    def is_for(self, npc: "Npc") -> bool:
        """Return whether the line stands in this NPC's pool."""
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
    priority: int = DEFAULT_PRIORITY
    grants: tuple[Grant, ...] = ()
    effects: Effects = NO_EFFECTS
    once: bool = False
    lie: bool = False
    notes: str | None = None
    weight: int | None = None
    cooldown: int = 0  # minutes
    ending: bool = False

    @property
    def is_monologue(self) -> bool:
        return self.when.trigger is not None

    @property
    def is_players(self) -> bool:
        """Return whether the player's character thinks it, or chooses to say it."""
        return self.is_monologue or self.when.by_player

    @property
    def gates(self) -> tuple[Gate, ...]:
        return self.when.gates

    @property
    def needs(self) -> tuple[FactGate, ...]:
        return self.when.needs

    def can_follow(self, prompt: "Line") -> bool:
        """An NPC's line replies only to an option, and an option only to an NPC's line."""
        return not prompt.is_players if self.when.by_player else prompt.when.by_player

    def by_key(self) -> dict[str, object]:
        """Return its values under the keys that a writer types, apart from `id` and `text`."""
        values = {**self.when._asdict(), **self._asdict()}
        return {key: values[field] for key, field in LINE_FIELDS.items()}


# Each key of a line, with the field of `Line` or `When` that holds it. A test holds this to the schema.
LINE_FIELDS = {
    "npc": "npc",
    "role": "role",
    "character": "character",
    "location": "location",
    "trigger": "trigger",
    "trust": "trust",
    "outcome": "outcome",
    "speaker": "by_player",
    "access": "access",
    "situation": "situations",
    "prerequisites": "gates",
    "mood": "moods",
    "topic": "topics",
    "grants": "grants",
    "tags": "tags",
    "priority": "priority",
    "effects": "effects",
    "once": "once",
    "lie": "lie",
    "notes": "notes",
    "replies_to": "replies_to",
    "weight": "weight",
    "cooldown": "cooldown",
    "ending": "ending",
}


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
    gates: Block = ()  # while they do not hold, the NPC is away
    is_alias_taken: bool = False  # their first alias means somebody else

    @property
    def short(self) -> str:
        """What a writer types for them. In a project, it means them and no other."""
        return self.aliases[0] if self.aliases and not self.is_alias_taken else self.id.removeprefix(NPC_PREFIX)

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
    location: str | None = None
    automatic: bool = False
    cooldown: int = 0  # minutes
    ending: bool = False

    def is_met_by(self, character: str) -> bool:
        return not self.characters or character in self.characters


LineOrEvent = Line | Event


class Promise(NamedTuple):
    """What every playthrough must keep to. It has one of `never`, `never_holds` and `can_always`."""

    id: str
    origin: Origin
    description: str = ""
    characters: tuple[str, ...] = ()  # none: each of them
    never: tuple[str, ...] = ()  # lines and events
    before: Block | None = None
    after: Block | None = None
    can_always: Block | None = None
    never_holds: Block | None = None  # a `never` that is a block
    by: str | None = None  # the NPC whose saying of `never` counts
    until: Block | None = None

    @property
    def blocks(self) -> dict[str, Block]:
        """Return its blocks, by the keys under which they stand."""
        keys = {key: getattr(self, key) for key in ("can_always", "until", "before", "after")}
        return {key: block for key, block in {"never": self.never_holds, **keys}.items() if block is not None}

    @property
    def gates(self) -> Block:
        """Return the gates of all its blocks. They need not hold together."""
        return tuple(gate for block in self.blocks.values() for gate in block)

    @property
    def moment(self) -> Block:
        """Return its `before` or its `after`."""
        return self.before or self.after or ()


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

"""The kinds of prerequisite. Loading, selection, reasons and proofs all ask them through `BaseGate`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_args

from settled_reach_cli.model.gate import ANY_RELATIONSHIP, BaseGate, Data, GateState, Names, NpcId
from settled_reach_cli.model.vocabulary import LEVELS, RELATIONSHIP_WORDS, Level, Relationship
from settled_reach_cli.model.wording import quoted, spaced

DEFAULT_MIN_CONFIDENCE = "suspects"
_KNOWS = {Level.SUSPECTS: "suspects", Level.KNOWS_DETAILS: "knows in detail", Level.DIRECT: "has just seen"}
_ACQUAINTED = {Level.SUSPECTS: "has heard of {}", Level.KNOWS_DETAILS: "knows {} well", Level.DIRECT: "can see {}"}


def _min_confidence(entry: Data) -> Level:
    return LEVELS[entry.get("min_confidence", DEFAULT_MIN_CONFIDENCE)]


def _how_well_known(level: Level) -> str:
    return f"it is only at {level}" if level else "it is not known"


@dataclass(frozen=True, slots=True)
class FactGate(BaseGate):
    fact: str
    level: Level
    key = "facts"
    is_settable = False

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "FactGate":
        return _shared_fact_gate(entry["fact_id"], entry.get("min_confidence", DEFAULT_MIN_CONFIDENCE))

    def as_written(self) -> Data:
        return {"fact_id": self.fact, "min_confidence": str(self.level)}

    def holds(self, state: GateState) -> bool:
        return state.fact_level(self.fact) >= self.level

    def __str__(self) -> str:
        return f"{self.fact} at {self.level}"

    def explain(self, state: GateState) -> str:
        return f"needs {self}; {_how_well_known(state.fact_level(self.fact))}"

    def in_words(self, names: Names) -> str:
        return f"The player {_KNOWS.get(self.level, 'knows')}: {quoted(names.description_of(self.fact))}"

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact,)

    @property
    def npcs(self) -> tuple[str, ...]:
        return ()

    @property
    def needs(self) -> "tuple[FactGate, ...]":
        return (self,)

    def implies(self, other: "Gate") -> bool:
        return isinstance(other, FactGate) and other.fact == self.fact and other.level <= self.level


@lru_cache(maxsize=65_536)
def _shared_fact_gate(fact: str, level: str) -> FactGate:
    """Many lines wait for the same thing, and can share the gate."""
    return FactGate(fact, LEVELS[level])


@dataclass(frozen=True, slots=True)
class _NpcGate(BaseGate):
    """A gate that is about one NPC."""

    npc: str

    @property
    def facts(self) -> tuple[str, ...]:
        return ()

    @property
    def npcs(self) -> tuple[str, ...]:
        return (self.npc,)


@dataclass(frozen=True, slots=True)
class RelationshipGate(_NpcGate):
    state: Relationship
    key = "relationship"
    is_only_relationships = True

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "RelationshipGate":
        return cls(npc_id(entry["target"]), Relationship(entry["state"]))

    def as_written(self) -> Data:
        return {"target": self.npc, "state": str(self.state)}

    def holds(self, state: GateState) -> bool:
        return state.relationship(self.npc) == self.state

    def __str__(self) -> str:
        return f"{self.npc} to be {self.state}"

    def explain(self, state: GateState) -> str:
        return f"needs {self}, not {state.relationship(self.npc)}"

    def in_words(self, names: Names) -> str:
        return f"{names.name_of(self.npc)} is {RELATIONSHIP_WORDS[self.state]}"

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        return {self.npc: frozenset([self.state])}


@dataclass(frozen=True, slots=True)
class AttributeGate(_NpcGate):
    attribute: str
    value: str
    key = "entity_attributes"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "AttributeGate":
        return cls(npc_id(entry["entity"]), entry["key"], entry["value"])

    def as_written(self) -> Data:
        return {"entity": self.npc, "key": self.attribute, "value": self.value}

    def holds(self, state: GateState) -> bool:
        return self.value in state.attribute(self.npc, self.attribute)

    def __str__(self) -> str:
        return f"{self.npc} to have {self.attribute} = {self.value}"

    def explain(self, state: GateState) -> str:
        values = ", ".join(sorted(state.attribute(self.npc, self.attribute)))
        return f"needs {self}; it {'holds ' + values if values else 'is not set'}"

    def in_words(self, names: Names) -> str:
        if self.attribute == "contradiction_flagged":
            return f"{names.name_of(self.npc)}'s story does not add up ({spaced(self.value)})"
        return f"Noted of {names.name_of(self.npc)}: {spaced(self.value)} ({spaced(self.attribute)})"


@dataclass(frozen=True, slots=True)
class EntityGate(_NpcGate):
    level: Level
    key = "entities"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "EntityGate | None":
        if "seen" in entry and "min_confidence" not in entry:
            return None
        return cls(npc_id(entry["entity"]), _min_confidence(entry))

    def as_written(self) -> Data:
        return {"entity": self.npc, "min_confidence": str(self.level)}

    def holds(self, state: GateState) -> bool:
        in_view = self.level == Level.DIRECT and state.in_view(self.npc)
        return in_view or state.entity_level(self.npc) >= self.level

    def __str__(self) -> str:
        return f"{self.npc} known at {self.level}"

    def explain(self, state: GateState) -> str:
        level = state.entity_level(self.npc)
        return f"needs {self}; they are {f'only known at {level}' if level else 'not met or heard of'}"

    def in_words(self, names: Names) -> str:
        return f"The player {_ACQUAINTED.get(self.level, 'knows of {}').format(names.name_of(self.npc))}"

    @property
    def watched(self) -> tuple[str, ...]:
        return (self.npc,)

    @property
    def needs_sight(self) -> bool:
        return self.level == Level.DIRECT

    def implies(self, other: "Gate") -> bool:
        if isinstance(other, SeenGate):
            return other.npc == self.npc and self.level == Level.DIRECT
        if self.level == Level.DIRECT:  # being in view satisfies it, however little is known
            return other == self
        return isinstance(other, EntityGate) and other.npc == self.npc and other.level <= self.level


@dataclass(frozen=True, slots=True)
class SeenGate(_NpcGate):
    key = "entities"
    is_settable = False

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "SeenGate | None":
        return cls(npc_id(entry["entity"])) if "seen" in entry else None

    def as_written(self) -> Data:
        return {"entity": self.npc, "seen": True}

    def holds(self, state: GateState) -> bool:
        return state.has_seen(self.npc)

    def __str__(self) -> str:
        return f"{self.npc} to have been seen"

    def explain(self, state: GateState) -> str:
        return f"needs {self}; they have not been"

    def in_words(self, names: Names) -> str:
        return f"The player has seen {names.name_of(self.npc)}"

    @property
    def watched(self) -> tuple[str, ...]:
        return (self.npc,)

    @property
    def needs_sight(self) -> bool:
        return True


@dataclass(frozen=True, slots=True)
class NpcKnowsGate(_NpcGate):
    fact: str
    level: Level
    key = "npc_knows"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "NpcKnowsGate":
        return cls(npc_id(entry["npc"]), entry["fact_id"], _min_confidence(entry))

    def as_written(self) -> Data:
        return {"npc": self.npc, "fact_id": self.fact, "min_confidence": str(self.level)}

    def holds(self, state: GateState) -> bool:
        return state.npc_level(self.npc, self.fact) >= self.level

    def __str__(self) -> str:
        return f"{self.npc} to know {self.fact} at {self.level}"

    def explain(self, state: GateState) -> str:
        return f"needs {self}; {_how_well_known(state.npc_level(self.npc, self.fact))} to them"

    def in_words(self, names: Names) -> str:
        return f"{names.name_of(self.npc)} {_KNOWS.get(self.level, 'knows')}: {quoted(names.description_of(self.fact))}"

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact,)

    def implies(self, other: "Gate") -> bool:
        return (
            isinstance(other, NpcKnowsGate)
            and (other.npc, other.fact) == (self.npc, self.fact)
            and other.level <= self.level
        )


@dataclass(frozen=True, slots=True)
class KnowsThatGate(_NpcGate):
    fact: str
    key = "knows_that"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "KnowsThatGate":
        return cls(npc_id(entry["npc"]), entry["fact_id"])

    def as_written(self) -> Data:
        return {"npc": self.npc, "fact_id": self.fact}

    def holds(self, state: GateState) -> bool:
        return state.knows_that(self.npc, self.fact)

    def __str__(self) -> str:
        return f"the character to know that {self.npc} knows {self.fact}"

    def explain(self, state: GateState) -> str:
        return f"needs {self}; they do not"

    def in_words(self, names: Names) -> str:
        return f"The player knows that {names.name_of(self.npc)} knows: {quoted(names.description_of(self.fact))}"

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact,)


# A line's gates are kept, and explained, in this order.
Gate = RelationshipGate | FactGate | AttributeGate | EntityGate | SeenGate | NpcKnowsGate | KnowsThatGate
KINDS: tuple[type[Gate], ...] = get_args(Gate)
KINDS_BY_KEY = {kind.key: [each for each in KINDS if each.key == kind.key] for kind in KINDS}
GAMES_PREREQUISITES = (RelationshipGate.key, FactGate.key, AttributeGate.key)  # the rest are additions


def as_prerequisites(gates: Iterable[Gate], entry_of: Callable[[Gate], Data] | None = None) -> dict[str, Any]:
    """Return the gates as a `prerequisites` block in the game's form: lists, but one `relationship` as a mapping."""
    block: dict[str, Any] = {}
    for gate in gates:
        block.setdefault(gate.key, []).append(entry_of(gate) if entry_of else gate.as_written())
    if len(block.get(RelationshipGate.key, ())) == 1:
        block[RelationshipGate.key] = block[RelationshipGate.key][0]
    return block


def decide_all(gates: Iterable[Gate], truth: Callable[[Gate], bool | None]) -> bool | None:
    """Return whether all the gates hold, or None if that rests on a part whose truth is not known."""
    result: bool | None = True
    for gate in gates:
        holds = gate.decide(truth)
        if holds is False:
            return False
        if holds is None:
            result = None
    return result


def needs_of(gates: Iterable[Gate]) -> tuple[FactGate, ...]:
    """Return what the character is sure to know whenever all the gates hold."""
    return tuple([need for gate in gates for need in gate.needs])


def allowed_relationships(gates: Iterable[Gate]) -> dict[str, frozenset[Relationship]]:
    """Return the relationships in which all the gates can hold, for each NPC with whom they rule some out."""
    allowed: dict[str, frozenset[Relationship]] = {}
    for gate in gates:
        for npc, states in gate.relationships.items():
            allowed[npc] = allowed.get(npc, ANY_RELATIONSHIP) & states
    return allowed

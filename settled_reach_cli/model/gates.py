"""The kinds of prerequisite. Loading, selection, reasons and proofs all ask them through `BaseGate`."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import Any, ClassVar, get_args

from settled_reach_cli.model.gate import ANY_RELATIONSHIP, BaseGate, Data, GateState, Names, NpcId
from settled_reach_cli.model.values import as_tuple
from settled_reach_cli.model.variables import Fault, StoryVariable, Value, as_value
from settled_reach_cli.model.vocabulary import FLAGGED, LEVELS, RELATIONSHIP_WORDS, Level, Relationship
from settled_reach_cli.model.wording import Words, did_you_mean, joined, listing, plural, term

DEFAULT_MIN_CONFIDENCE = "suspects"
_AS_FACTS = {" to have ": " has ", " to be ": " is ", " to know ": " knows "}
_KNOWS = {Level.SUSPECTS: "suspects", Level.KNOWS_DETAILS: "knows in detail", Level.DIRECT: "has just seen"}
_ACQUAINTED = {Level.SUSPECTS: "has heard of {}", Level.KNOWS_DETAILS: "knows {} well", Level.DIRECT: "can see {}"}


def _min_confidence(entry: Data) -> Level:
    return LEVELS[entry.get("min_confidence", DEFAULT_MIN_CONFIDENCE)]


def _never_so(gate: BaseGate) -> Fault:
    return f"It needs {gate}, which is never so.", "Put the lower bound below the upper."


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

    def in_words(self, names: Names) -> Words:
        return [f"the player {_KNOWS.get(self.level, 'knows')}: ", names.fact(self.fact)]

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact,)

    @property
    def npcs(self) -> tuple[str, ...]:
        return ()

    @property
    def fades(self) -> bool:
        return self.level > Level.SUSPECTS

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

    def in_words(self, names: Names) -> Words:
        return [f"{names.npc(self.npc)} is {RELATIONSHIP_WORDS[self.state]}"]

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        return {self.npc: frozenset([self.state])}


@dataclass(frozen=True, slots=True)
class AttributeGate(_NpcGate):
    attribute: str
    value: str
    key = "entity_attributes"

    @property
    def attribute_key(self) -> str:
        return self.attribute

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

    def in_words(self, names: Names) -> Words:
        if self.attribute == FLAGGED:
            return [f"{names.npc(self.npc)}'s story does not add up ({term(self.value)})"]
        return [f"the player has noted of {names.npc(self.npc)}: {term(self.value)} ({term(self.attribute)})"]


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

    def in_words(self, names: Names) -> Words:
        return [f"the player {_ACQUAINTED.get(self.level, 'knows of {}').format(names.npc(self.npc))}"]

    @property
    def watched(self) -> tuple[str, ...]:
        return (self.npc,)

    @property
    def fades(self) -> bool:
        return self.level > Level.SUSPECTS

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

    def in_words(self, names: Names) -> Words:
        return [f"the player has seen {names.npc(self.npc)}"]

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

    def in_words(self, names: Names) -> Words:
        return [f"{names.npc(self.npc)} {_KNOWS.get(self.level, 'knows')}: ", names.fact(self.fact)]

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact,)

    @property
    def fades(self) -> bool:
        return self.level > Level.SUSPECTS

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

    def in_words(self, names: Names) -> Words:
        return [f"the player knows that {names.npc(self.npc)} knows: ", names.fact(self.fact)]

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact,)


@dataclass(frozen=True, slots=True)
class PlayedGate(BaseGate):
    item: str  # a line or an event
    key = "played"
    is_settable = False

    @classmethod
    def read(cls, entry: str, npc_id: NpcId) -> "PlayedGate":
        return cls(entry)

    def as_written(self) -> str:
        return self.item

    def holds(self, state: GateState) -> bool:
        return state.has_played(self.item)

    def __str__(self) -> str:
        return f"{self.item} to have played"

    def explain(self, state: GateState) -> str:
        return f"needs {self}; it has not"

    def in_words(self, names: Names) -> Words:
        return ["this has played: ", names.item(self.item)]

    @property
    def facts(self) -> tuple[str, ...]:
        return ()

    @property
    def npcs(self) -> tuple[str, ...]:
        return ()

    @property
    def items(self) -> tuple[str, ...]:
        return (self.item,)


@dataclass(frozen=True, slots=True)
class VariableGate(BaseGate):
    variable: str
    at_least: int | None = None
    at_most: int | None = None
    among: tuple[Value, ...] = ()  # none: any
    key = "variables"
    is_settable = False
    facts: ClassVar[tuple[str, ...]] = ()
    npcs: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "VariableGate":
        least, most = (int(entry[key]) if key in entry else None for key in ("at_least", "at_most"))
        return cls(entry["variable"], least, most, tuple(map(as_value, as_tuple(entry.get("is")))))

    def as_written(self) -> Data:
        tests = {"at_least": self.at_least, "at_most": self.at_most, "is": list(self.among) or None}
        return {"variable": self.variable} | {key: each for key, each in tests.items() if each is not None}

    def admits(self, value: Value | None) -> bool:
        if value is None or (self.among and value not in self.among):
            return False
        if isinstance(value, str):
            return self.at_least is None and self.at_most is None
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)

    def holds(self, state: GateState) -> bool:
        return self.admits(state.variable(self.variable))

    @property
    def _wanted(self) -> str:
        ends = (
            f"at {end} {each}" for end, each in (("least", self.at_least), ("most", self.at_most)) if each is not None
        )
        return " and ".join(filter(None, [listing(self.among, "or"), *ends])) or "anything"

    def __str__(self) -> str:
        return f"{self.variable} to be {self._wanted}"

    def explain(self, state: GateState) -> str:
        value = state.variable(self.variable)
        return f"needs {self}; {'there is no such variable' if value is None else f'it is {value}'}"

    def in_words(self, names: Names) -> Words:
        among = tuple(term(each) if isinstance(each, str) else each for each in self.among)
        return ["the ", names.variable(self.variable), f" is {replace(self, among=among)._wanted}"]

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def compared_with(self) -> tuple[Value, ...]:
        return (*(each for each in (self.at_least, self.at_most) if each is not None), *self.among)

    def fault(self, declared: Mapping[str, StoryVariable]) -> Fault | None:
        if (variable := declared.get(self.variable)) is None:
            cure = did_you_mean(self.variable, declared, "Declare it under `variables:`.")
            return f"It names the variable {self.variable}, and there is none.", cure
        if not variable.numbers and self.compared_with != self.among:
            return f"It needs {self}, but {variable.id} has states, which have no order.", "Name the states with `is`."
        for message, cure in filter(None, map(variable.fault_in, self.compared_with)):
            return f"It needs {self}, but {message}", cure
        return _never_so(self) if self.excludes(self) else None

    def never_holds(self, declared: Mapping[str, StoryVariable]) -> bool:
        if (variable := declared.get(self.variable)) is None:
            return True
        ends = variable.values[0], variable.values[-1]
        return not any(map(self.admits, (*ends, *filter(variable.can_be, self.compared_with))))

    def _cases(self, other: "VariableGate") -> list[Value]:
        """Return those that it admits, of enough values to meet every way in which the two can differ."""
        named = (*self.compared_with, *other.compared_with)
        beside = (each + step for each in named if isinstance(each, int) for step in (-1, 1))
        return list(filter(self.admits, (*named, *beside, 0)))

    def implies(self, other: "Gate") -> bool:
        if not isinstance(other, VariableGate) or other.variable != self.variable:
            return False
        return all(map(other.admits, self._cases(other)))

    def excludes(self, other: "Gate") -> bool:
        if not isinstance(other, VariableGate) or other.variable != self.variable:
            return False
        return not any(map(other.admits, self._cases(other)))


@dataclass(frozen=True, slots=True)
class SinceGate(BaseGate):
    item: str  # a line or an event
    at_least: int = 0  # minutes
    under: int | None = None
    key = "since"
    is_settable = False
    facts: ClassVar[tuple[str, ...]] = ()
    npcs: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "SinceGate":
        return cls(entry["played"], int(entry.get("at_least", 0)), int(entry["under"]) if "under" in entry else None)

    def as_written(self) -> Data:
        return {"played": self.item, "at_least": self.at_least} | ({"under": self.under} if self.under else {})

    def holds(self, state: GateState) -> bool:
        minutes = state.minutes_since(self.item)
        return minutes is not None and self.at_least <= minutes < (self.under or inf)

    @property
    def _ago(self) -> str:
        ends = [(words, each) for words, each in (("at least", self.at_least), ("under", self.under)) if each]
        if not ends:
            return "at any time"
        *first, (words, last) = ends
        return "".join(f"{words} {each} and " for words, each in first) + f"{words} {plural(last, 'minute')} ago"

    def __str__(self) -> str:
        return f"{self.item} to have last played {self._ago}"

    def explain(self, state: GateState) -> str:
        minutes = state.minutes_since(self.item)
        if minutes is None:
            return f"needs {self}; it has not played"
        return f"needs {self}; it did {plural(minutes, 'minute')} ago"

    def in_words(self, names: Names) -> Words:
        return [f"this last played {self._ago}: ", names.item(self.item)]

    @property
    def items(self) -> tuple[str, ...]:
        return (self.item,)

    @property
    def timers(self) -> tuple[tuple[str, int], ...]:
        return tuple((self.item, each) for each in (self.at_least, self.under) if each)

    def fault(self, declared: Mapping[str, StoryVariable]) -> Fault | None:
        return _never_so(self) if self.excludes(self) else None

    def implies(self, other: "Gate") -> bool:
        if isinstance(other, SinceGate) and other.item == self.item:
            return other.at_least <= self.at_least and (self.under or inf) <= (other.under or inf)
        return other == PlayedGate(self.item)

    def excludes(self, other: "Gate") -> bool:
        if not isinstance(other, SinceGate) or other.item != self.item:
            return False
        return max(self.at_least, other.at_least) >= min(self.under or inf, other.under or inf)


class _NestedGate(BaseGate):
    """A gate that is made of blocks of others."""

    __slots__ = ()
    is_settable = False
    is_simple = False

    @property
    def _inner(self) -> "list[Gate]":
        return [gate for block in self.blocks for gate in block]

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(fact for gate in self._inner for fact in gate.facts))

    @property
    def npcs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(npc for gate in self._inner for npc in gate.npcs))

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for gate in self._inner for item in gate.items))

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for gate in self._inner for name in gate.variables))

    @property
    def watched(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(npc for gate in self._inner for npc in gate.watched))


@dataclass(frozen=True, slots=True)
class UnlessGate(_NestedGate):
    """It is closed while its whole block holds."""

    block: "Block"
    key = "unless"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "UnlessGate":
        return cls(read_block(entry, npc_id))

    def as_written(self) -> Data:
        return as_prerequisites(self.block)

    def holds(self, state: GateState) -> bool:
        return not all(gate.holds(state) for gate in self.block)

    def __str__(self) -> str:
        return f"not ({in_brief(self.block)})"

    def explain(self, state: GateState) -> str:
        return f"is closed by its `unless`: {in_brief(self.block, as_facts=True)}"

    def in_words(self, names: Names) -> Words:
        return ["not if ", *_block_in_words(self.block, names)]

    @property
    def blocks(self) -> "tuple[Block, ...]":
        return (self.block,)

    @property
    def parts(self) -> "tuple[tuple[Gate, bool], ...]":
        return tuple((part, not helps) for gate in self.block for part, helps in gate.parts)

    def decide(self, truth: "Callable[[Gate], bool | None]") -> bool | None:
        is_closed = decide_all(self.block, truth)
        return None if is_closed is None else not is_closed

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        if len(self.block) != 1 or not self.block[0].is_only_relationships:
            return {}
        return {npc: ANY_RELATIONSHIP - states for npc, states in self.block[0].relationships.items()}

    def stripped(self, strip: "Callable[[Block], Block]") -> "UnlessGate | None":
        """With a gate less it would close too soon, so it goes whole."""
        return self if strip(self.block) == self.block else None

    def implies(self, other: "Gate") -> bool:
        return isinstance(other, UnlessGate) and all(follows(gate, other.block) for gate in self.block)


@dataclass(frozen=True, slots=True)
class AnyOfGate(_NestedGate):
    branches: "tuple[Block, ...]"
    key = "any_of"

    @classmethod
    def entries(cls, value: Any) -> tuple[Any, ...]:
        return (as_tuple(value),)

    @classmethod
    def read(cls, entry: Iterable[Data], npc_id: NpcId) -> "AnyOfGate":
        return cls(tuple(read_block(each, npc_id) for each in entry))

    def as_written(self) -> list[Data]:
        return [as_prerequisites(each) for each in self.branches]

    def holds(self, state: GateState) -> bool:
        return any(all(gate.holds(state) for gate in branch) for branch in self.branches)

    def __str__(self) -> str:
        return f"one of ({'; '.join(map(in_brief, self.branches))})"

    def explain(self, state: GateState) -> str:
        return f"needs {self}; none holds"

    def in_words(self, names: Names) -> Words:
        branches = [_block_in_words(each, names) for each in self.branches]
        closed = (["(", *x, ")"] if len(block) > 1 else x for block, x in zip(self.branches, branches, strict=True))
        return ["either ", *joined(", or ", closed)] if len(branches) > 1 else joined("", branches)

    @property
    def blocks(self) -> "tuple[Block, ...]":
        return self.branches

    @property
    def alternatives(self) -> "tuple[Block, ...]":
        return self.branches

    @property
    def parts(self) -> "tuple[tuple[Gate, bool], ...]":
        return tuple(each for gate in self._inner for each in gate.parts)

    def decide(self, truth: "Callable[[Gate], bool | None]") -> bool | None:
        results = {decide_all(branch, truth) for branch in self.branches}
        if True in results:
            return True
        return None if None in results else False

    @property
    def needs(self) -> "tuple[FactGate, ...]":
        each = [needs_of(branch) for branch in self.branches]
        candidates = dict.fromkeys(need for needs in each for need in needs)
        return tuple(need for need in candidates if all(follows(need, needs) for needs in each))

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        each = [allowed_relationships(branch) for branch in self.branches]
        shared = (npc for npc in self.npcs if all(npc in allowed for allowed in each))
        return {npc: frozenset().union(*(allowed[npc] for allowed in each)) for npc in shared}

    def stripped(self, strip: "Callable[[Block], Block]") -> "AnyOfGate | None":
        """A branch with nothing left always holds, and then so does the whole."""
        branches = tuple(map(strip, self.branches))
        return AnyOfGate(branches) if all(branches) else None

    def implies(self, other: "Gate") -> bool:
        return other == self or all(follows(other, branch) for branch in self.branches)


def _block_in_words(block: "Block", names: Names) -> Words:
    """A gate made of others stands in brackets, to show where it ends."""

    def clause(gate: Gate) -> Words:
        if isinstance(gate, UnlessGate):
            return ["(it is not so that ", *_block_in_words(gate.block, names), ")"]
        return gate.in_words(names) if gate.is_simple else ["(", *gate.in_words(names), ")"]

    return joined(" and ", map(clause, block))


# A line's gates are kept, and explained, in this order.
Gate = (
    RelationshipGate
    | FactGate
    | AttributeGate
    | EntityGate
    | SeenGate
    | NpcKnowsGate
    | KnowsThatGate
    | PlayedGate
    | VariableGate
    | SinceGate
    | AnyOfGate
    | UnlessGate
)
Block = tuple[Gate, ...]  # what `prerequisites` holds: gates that must all hold
KINDS: tuple[type[Gate], ...] = get_args(Gate)
KINDS_BY_KEY = {kind.key: [each for each in KINDS if each.key == kind.key] for kind in KINDS}
GAMES_PREREQUISITES = (RelationshipGate.key, FactGate.key, AttributeGate.key)  # the rest are additions


def read_block(data: Data, npc_id: NpcId) -> Block:
    return tuple(
        gate
        for key, kinds in KINDS_BY_KEY.items()
        if key in data
        for entry in kinds[0].entries(data[key])
        for kind in kinds
        if (gate := kind.read(entry, npc_id))
    )


def cooldown_gate(item: str, minutes: int) -> Gate:
    """Return the gate that a `cooldown` stands for."""
    return UnlessGate((SinceGate(item, under=minutes),))


def closers(gates: Iterable[Gate]) -> list[Gate]:
    """Return the simple gates whose holding helps to close these."""
    return [part for gate in gates if not gate.is_simple for part, helps in gate.parts if not helps]


def in_brief(block: Iterable[Gate], as_facts: bool = False) -> str:
    """Return what the block needs; or with `as_facts`, that it holds."""
    words = listing(block)
    if as_facts:
        for wanted, holds in _AS_FACTS.items():
            words = words.replace(wanted, holds)
    return words


def follows(gate: Gate, given: Collection[Gate]) -> bool:
    """Return whether the gate is sure to hold whenever all the given ones do."""
    if any(each.implies(gate) for each in given):
        return True
    return not gate.is_simple and gate.decide(lambda part: truth_given(part, given)) is True


def truth_given(part: Gate, given: Collection[Gate]) -> bool | None:
    """Return whether a simple gate holds whenever all the given ones do: surely, surely not, or None for either."""
    if any(each.implies(part) for each in given):
        return True
    return False if any(each.excludes(part) or _closes(part, each) for each in given) else None


def _closes(part: Gate, gate: Gate) -> bool:
    return not gate.is_simple and gate.decide(lambda inner: part.implies(inner) or None) is False


def as_prerequisites(gates: Iterable[Gate], entry_of: Callable[[Gate], Any] | None = None) -> dict[str, Any]:
    """Return the gates as a `prerequisites` block in the game's form: lists, but one `relationship` as a mapping."""
    block: dict[str, Any] = {}
    for gate in gates:
        block.setdefault(gate.key, []).append(entry_of(gate) if entry_of else gate.as_written())
    if len(block.get(RelationshipGate.key, ())) == 1:
        block[RelationshipGate.key] = block[RelationshipGate.key][0]
    if AnyOfGate.key in block:  # its one entry is the list of its branches
        (block[AnyOfGate.key],) = block[AnyOfGate.key]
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

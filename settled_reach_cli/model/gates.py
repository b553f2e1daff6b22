"""The simple kinds of prerequisite. blocks.py has those that are made of others."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import Any, ClassVar, Protocol, Self

from settled_reach_cli.model.variables import Fault, StoryVariable, Value, as_tuple, as_value
from settled_reach_cli.model.vocabulary import FLAGGED, LEVELS, RELATIONSHIP_WORDS, Level, Relationship
from settled_reach_cli.model.wording import Link, Words, did_you_mean, listing, plural, term

Data = Mapping[str, Any]
NpcId = Callable[[str], str]  # from a name as typed, to the NPC's full id
ANY_RELATIONSHIP = frozenset(Relationship)
DEFAULT_MIN_CONFIDENCE = "suspects"
_KNOWS = {Level.SUSPECTS: "suspects", Level.KNOWS_DETAILS: "knows in detail", Level.DIRECT: "has just seen"}
_ACQUAINTED = {Level.SUSPECTS: "has heard of {}", Level.KNOWS_DETAILS: "knows {} well", Level.DIRECT: "can see {}"}


class GateState(Protocol):
    """What a gate may ask of a state."""

    def fact_level(self, fact: str) -> Level: ...
    def entity_level(self, npc: str) -> Level: ...
    def in_view(self, npc: str) -> bool: ...
    def has_seen(self, npc: str) -> bool: ...
    def relationship(self, npc: str) -> Relationship: ...
    def attribute(self, npc: str, key: str) -> frozenset[str]: ...
    def npc_level(self, npc: str, fact: str) -> Level: ...
    def knows_that(self, npc: str, fact: str) -> bool: ...
    def has_played(self, item: str) -> bool: ...
    def minutes_since(self, item: str) -> int | None: ...
    def variable(self, name: str) -> Value | None: ...


class Names(Protocol):
    """What a gate may ask, to put itself in plain words. No two things get the same words."""

    def npc(self, name: str) -> str: ...
    def fact(self, name: str) -> Link: ...
    def item(self, name: str) -> Link: ...
    def variable(self, name: str) -> Link: ...


class Gate:
    """What every kind of prerequisite answers, so that nothing else has to ask what kind it is.

    Each answer is about the gate as a whole, so a gate made of other gates can work its own out from theirs.
    That is why what it mentions (`facts`) is apart from what it requires (`needs`), and why it gives a set of
    relationships rather than one. The defaults claim nothing, so they never make a line look dead.

    A kind is a dataclass. What its fields `fact`, `npc`, `item` and `variable` hold is what it mentions.
    """

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]  # its fields
    key: ClassVar[str]  # under `prerequisites`
    entry_keys: ClassVar[tuple[str, ...]]  # what a writer types for each field
    is_simple: ClassVar[bool] = True  # it is its own only part
    is_only_relationships: ClassVar[bool] = False  # `relationships` is all that it asks

    @classmethod
    def read(cls, entry: Any, npc_id: NpcId) -> Self | None:
        """Return the gate that one entry under its key asks for, if it asks for one of this kind."""
        return cls(*[_value_of(entry, key, npc_id) for key in cls.entry_keys])

    def as_written(self) -> Any:
        """Return the entry that `read` takes for this gate, with nothing left to a default."""
        return {key: str(getattr(self, name)) for key, name in zip(self.entry_keys, self.__match_args__, strict=True)}

    @abstractmethod
    def holds(self, state: GateState) -> bool: ...

    @abstractmethod
    def __str__(self) -> str:
        """Return what it needs, in words that follow "needs"."""

    def as_it_stands(self, state: GateState) -> str:
        """Return what is so instead, where that says more than that it does not hold."""
        return ""

    def explain(self, state: GateState) -> str:
        """Return why it does not hold, in words that follow "it"."""
        return "; ".join(filter(None, [f"needs {self}", self.as_it_stands(state)]))

    @abstractmethod
    def in_words(self, names: Names) -> Words:
        """Return a clause for someone who does not know the format."""

    def mentions(self, field: str) -> tuple[str, ...]:
        """Return each name that stands in this field, of the gate or of any inside it."""
        return (getattr(self, field),) if field in self.__match_args__ else ()

    @property
    def facts(self) -> tuple[str, ...]:
        return self.mentions("fact")

    @property
    def npcs(self) -> tuple[str, ...]:
        return self.mentions("npc")

    @property
    def items(self) -> tuple[str, ...]:
        """Return every line and event that it mentions."""
        return self.mentions("item")

    @property
    def variables(self) -> tuple[str, ...]:
        return self.mentions("variable")

    @property
    def watched(self) -> tuple[str, ...]:
        """Return the NPCs of whom observing may make a simple gate hold."""
        return self.npcs if self.key == EntityGate.key else ()

    @property
    def fades(self) -> bool:
        """Return whether a simple gate may stop holding as knowledge fades."""
        return getattr(self, "level", Level.NONE) > Level.SUSPECTS

    @property
    def compared_with(self) -> tuple[Value, ...]:
        """Return the values that a simple gate on a variable names."""
        return ()

    @property
    def timers(self) -> tuple[tuple[str, int], ...]:
        """Return each item from which a simple gate counts minutes, with a count at which it opens or closes."""
        return ()

    @property
    def needs(self) -> "tuple[FactGate, ...]":
        """Return what the character is sure to know whenever it holds."""
        return ()

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        """Return the relationships in which it can hold, for each NPC with whom it rules some out."""
        return {}

    @property
    def parts(self) -> "tuple[tuple[Gate, bool], ...]":
        """Return the simple gates that it is made of, each with whether its holding helps this one to hold."""
        return ((self, True),)

    @property
    def blocks(self) -> "tuple[Block, ...]":
        """Return the blocks that stand directly inside it."""
        return ()

    @property
    def alternatives(self) -> "tuple[Block, ...]":
        """Return the blocks inside it of which any one is enough for it to hold."""
        return ()

    def decide(self, truth: "Callable[[Gate], bool | None]") -> bool | None:
        """Return whether it holds, given whether each of its parts does. None stands for not known."""
        return truth(self)

    def fault(self, declared: Mapping[str, StoryVariable]) -> Fault | None:
        """Return the mistake in a simple gate's own values, if it has one."""
        if self.excludes(self):
            return f"It needs {self}, which is never so.", "Put the lower bound below the upper."
        return None

    def never_holds(self, declared: Mapping[str, StoryVariable]) -> bool:
        """Return whether a simple gate holds in no state at all. One with a mistake in it may still hold."""
        return self.excludes(self)

    def implies(self, other: "Gate") -> bool:
        """Return whether `other` is sure to hold whenever this does."""
        return other == self

    def excludes(self, other: "Gate") -> bool:
        """Return whether the two can never hold at once."""
        theirs = other.relationships
        return any(mine.isdisjoint(theirs.get(npc, ANY_RELATIONSHIP)) for npc, mine in self.relationships.items())


Block = tuple[Gate, ...]  # what `prerequisites` holds: gates that must all hold


def _value_of(entry: Data, key: str, npc_id: NpcId) -> object:
    if key == "min_confidence":
        return LEVELS[entry.get(key, DEFAULT_MIN_CONFIDENCE)]
    if key == "state":
        return Relationship(entry[key])
    return npc_id(entry[key]) if key in ("npc", "entity", "target") else entry[key]


def _how_well_known(level: Level) -> str:
    return f"it is only at {level}" if level else "it is not known"


@dataclass(frozen=True, slots=True)
class FactGate(Gate):
    fact: str
    level: Level
    key = "facts"
    entry_keys = ("fact_id", "min_confidence")

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "FactGate":
        return _shared_fact_gate(entry["fact_id"], entry.get("min_confidence", DEFAULT_MIN_CONFIDENCE))

    def holds(self, state: GateState) -> bool:
        return state.fact_level(self.fact) >= self.level

    def __str__(self) -> str:
        return f"{self.fact} at {self.level}"

    def as_it_stands(self, state: GateState) -> str:
        return _how_well_known(state.fact_level(self.fact))

    def in_words(self, names: Names) -> Words:
        return [f"the player {_KNOWS.get(self.level, 'knows')}: ", names.fact(self.fact)]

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
class RelationshipGate(Gate):
    npc: str
    state: Relationship
    key = "relationship"
    entry_keys = ("target", "state")
    is_only_relationships = True

    def holds(self, state: GateState) -> bool:
        return state.relationship(self.npc) == self.state

    def __str__(self) -> str:
        return f"{self.npc} to be {self.state}"

    def as_it_stands(self, state: GateState) -> str:
        return f"they are {state.relationship(self.npc)}"

    def in_words(self, names: Names) -> Words:
        return [f"{names.npc(self.npc)} is {RELATIONSHIP_WORDS[self.state]}"]

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        return {self.npc: frozenset([self.state])}


@dataclass(frozen=True, slots=True)
class AttributeGate(Gate):
    npc: str
    attribute: str
    value: str
    key = "entity_attributes"
    entry_keys = ("entity", "key", "value")

    def holds(self, state: GateState) -> bool:
        return self.value in state.attribute(self.npc, self.attribute)

    def __str__(self) -> str:
        return f"{self.npc} to have {self.attribute} = {self.value}"

    def as_it_stands(self, state: GateState) -> str:
        values = ", ".join(sorted(state.attribute(self.npc, self.attribute)))
        return f"it {'holds ' + values if values else 'is not set'}"

    def in_words(self, names: Names) -> Words:
        if self.attribute == FLAGGED:
            return [f"{names.npc(self.npc)}'s story does not add up ({term(self.value)})"]
        return [f"the player has noted of {names.npc(self.npc)}: {term(self.value)} ({term(self.attribute)})"]


@dataclass(frozen=True, slots=True)
class EntityGate(Gate):
    npc: str
    level: Level
    key = "entities"
    entry_keys = ("entity", "min_confidence")

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> Self | None:
        is_only_seen = "seen" in entry and "min_confidence" not in entry
        return None if is_only_seen else super(EntityGate, cls).read(entry, npc_id)

    def holds(self, state: GateState) -> bool:
        in_view = self.level == Level.DIRECT and state.in_view(self.npc)
        return in_view or state.entity_level(self.npc) >= self.level

    def __str__(self) -> str:
        return f"{self.npc} known at {self.level}"

    def as_it_stands(self, state: GateState) -> str:
        level = state.entity_level(self.npc)
        return f"they are {f'only known at {level}' if level else 'not met or heard of'}"

    def in_words(self, names: Names) -> Words:
        return [f"the player {_ACQUAINTED.get(self.level, 'knows of {}').format(names.npc(self.npc))}"]

    def implies(self, other: "Gate") -> bool:
        if isinstance(other, SeenGate):
            return other.npc == self.npc and self.level == Level.DIRECT
        if self.level == Level.DIRECT:  # being in view satisfies it, however little is known
            return other == self
        return isinstance(other, EntityGate) and other.npc == self.npc and other.level <= self.level


@dataclass(frozen=True, slots=True)
class SeenGate(Gate):
    npc: str
    key = "entities"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "SeenGate | None":
        return cls(npc_id(entry["entity"])) if "seen" in entry else None

    def as_written(self) -> Data:
        return {"entity": self.npc, "seen": True}

    def holds(self, state: GateState) -> bool:
        return state.has_seen(self.npc)

    def __str__(self) -> str:
        return f"{self.npc} to have been seen"

    def in_words(self, names: Names) -> Words:
        return [f"the player has seen {names.npc(self.npc)}"]


@dataclass(frozen=True, slots=True)
class NpcKnowsGate(Gate):
    npc: str
    fact: str
    level: Level
    key = "npc_knows"
    entry_keys = ("npc", "fact_id", "min_confidence")

    def holds(self, state: GateState) -> bool:
        return state.npc_level(self.npc, self.fact) >= self.level

    def __str__(self) -> str:
        return f"{self.npc} to know {self.fact} at {self.level}"

    def as_it_stands(self, state: GateState) -> str:
        return f"{_how_well_known(state.npc_level(self.npc, self.fact))} to them"

    def in_words(self, names: Names) -> Words:
        return [f"{names.npc(self.npc)} {_KNOWS.get(self.level, 'knows')}: ", names.fact(self.fact)]

    def implies(self, other: "Gate") -> bool:
        return (
            isinstance(other, NpcKnowsGate)
            and (other.npc, other.fact) == (self.npc, self.fact)
            and other.level <= self.level
        )


@dataclass(frozen=True, slots=True)
class KnowsThatGate(Gate):
    npc: str
    fact: str
    key = "knows_that"
    entry_keys = ("npc", "fact_id")

    def holds(self, state: GateState) -> bool:
        return state.knows_that(self.npc, self.fact)

    def __str__(self) -> str:
        return f"the character to know that {self.npc} knows {self.fact}"

    def in_words(self, names: Names) -> Words:
        return [f"the player knows that {names.npc(self.npc)} knows: ", names.fact(self.fact)]


@dataclass(frozen=True, slots=True)
class PlayedGate(Gate):
    item: str  # a line or an event
    key = "played"

    @classmethod
    def read(cls, entry: str, npc_id: NpcId) -> "PlayedGate":
        return cls(entry)

    def as_written(self) -> str:
        return self.item

    def holds(self, state: GateState) -> bool:
        return state.has_played(self.item)

    def __str__(self) -> str:
        return f"{self.item} to have played"

    def in_words(self, names: Names) -> Words:
        return ["this has played: ", names.item(self.item)]


@dataclass(frozen=True, slots=True)
class VariableGate(Gate):
    variable: str
    at_least: int | None = None
    at_most: int | None = None
    among: tuple[Value, ...] = ()  # none: any
    key = "variables"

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

    def as_it_stands(self, state: GateState) -> str:
        value = state.variable(self.variable)
        return "there is no such variable" if value is None else f"it is {value}"

    def in_words(self, names: Names) -> Words:
        among = tuple(term(each) if isinstance(each, str) else each for each in self.among)
        return ["the ", names.variable(self.variable), f" is {replace(self, among=among)._wanted}"]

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
        return Gate.fault(self, declared)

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
class SinceGate(Gate):
    item: str  # a line or an event
    at_least: int = 0  # minutes
    under: int | None = None
    key = "since"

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

    def as_it_stands(self, state: GateState) -> str:
        minutes = state.minutes_since(self.item)
        return "it has not played" if minutes is None else f"it did {plural(minutes, 'minute')} ago"

    def in_words(self, names: Names) -> Words:
        return [f"this last played {self._ago}: ", names.item(self.item)]

    @property
    def timers(self) -> tuple[tuple[str, int], ...]:
        return tuple((self.item, each) for each in (self.at_least, self.under) if each)

    def implies(self, other: "Gate") -> bool:
        if isinstance(other, SinceGate) and other.item == self.item:
            return other.at_least <= self.at_least and (self.under or inf) <= (other.under or inf)
        return other == PlayedGate(self.item)

    def excludes(self, other: "Gate") -> bool:
        if not isinstance(other, SinceGate) or other.item != self.item:
            return False
        return max(self.at_least, other.at_least) >= min(self.under or inf, other.under or inf)

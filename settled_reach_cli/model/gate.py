"""What every kind of prerequisite answers, so that nothing else has to ask what kind it is."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, cast

from settled_reach_cli.model.values import as_tuple
from settled_reach_cli.model.variables import Fault, StoryVariable, Value
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.model.wording import Link, Words

if TYPE_CHECKING:
    from settled_reach_cli.model.gates import Block, FactGate, Gate

Data = Mapping[str, Any]
NpcId = Callable[[str], str]  # from a name as typed, to the NPC's full id
ANY_RELATIONSHIP = frozenset(Relationship)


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


class BaseGate:
    """Each answer is about the gate as a whole, so a gate made of other gates can work its own out from theirs.

    That is why what it mentions (`facts`) is apart from what it requires (`needs`), and why it gives a set of
    relationships rather than one. The defaults claim nothing, so they never make a line look dead.
    """

    __slots__ = ()
    key: ClassVar[str]  # under `prerequisites`

    @property
    def is_settable(self) -> bool:
        """Return whether game code may make it true or false at will."""
        return True

    @property
    def is_only_relationships(self) -> bool:
        """Return whether `relationships` is all that it asks."""
        return False

    @classmethod
    def entries(cls, value: Any) -> tuple[Any, ...]:
        """Return what stands under its key, as one entry for each gate."""
        return as_tuple(value)

    @classmethod
    @abstractmethod
    def read(cls, entry: Any, npc_id: NpcId) -> "Gate | None":
        """Return the gate that one entry under its key asks for, if it asks for one of this kind."""

    @abstractmethod
    def as_written(self) -> Any:
        """Return the entry that `read` takes for this gate, with nothing left to a default."""

    @abstractmethod
    def holds(self, state: GateState) -> bool: ...

    @abstractmethod
    def __str__(self) -> str:
        """Return what it needs, in words that follow "needs"."""

    @abstractmethod
    def explain(self, state: GateState) -> str:
        """Return why it does not hold, in words that follow "it"."""

    @abstractmethod
    def in_words(self, names: Names) -> Words:
        """Return a clause for someone who does not know the format."""

    @property
    @abstractmethod
    def facts(self) -> tuple[str, ...]:
        """Return every fact that it mentions."""

    @property
    @abstractmethod
    def npcs(self) -> tuple[str, ...]:
        """Return every NPC whom it mentions."""

    @property
    def items(self) -> tuple[str, ...]:
        """Return every line and event that it mentions."""
        return ()

    @property
    def variables(self) -> tuple[str, ...]:
        """Return every variable that it mentions."""
        return ()

    @property
    def compared_with(self) -> tuple[Value, ...]:
        """Return the values that a simple gate on a variable names."""
        return ()

    @property
    def timers(self) -> tuple[tuple[str, int], ...]:
        """Return each item from which a simple gate counts minutes, with a count at which it opens or closes."""
        return ()

    @property
    def fades(self) -> bool:
        """Return whether a simple gate may stop holding as knowledge fades."""
        return False

    @property
    def attribute_key(self) -> str | None:
        """Return the attribute that a simple gate reads, if it reads one."""
        return None

    @property
    def needs(self) -> "tuple[FactGate, ...]":
        """Return what the character is sure to know whenever it holds."""
        return ()

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        """Return the relationships in which it can hold, for each NPC with whom it rules some out."""
        return {}

    @property
    def watched(self) -> tuple[str, ...]:
        """Return the NPCs of whom observing may make it hold."""
        return ()

    @property
    def needs_sight(self) -> bool:
        """Return whether only seeing the `watched` NPCs makes it hold."""
        return False

    @property
    def is_simple(self) -> bool:
        """Return whether it is its own only part."""
        return True

    @property
    def parts(self) -> "tuple[tuple[Gate, bool], ...]":
        """Return the simple gates that it is made of, each with whether its holding helps this one to hold."""
        return ((cast("Gate", self), True),)

    def decide(self, truth: "Callable[[Gate], bool | None]") -> bool | None:
        """Return whether it holds, given whether each of its parts does. None stands for not known."""
        return truth(cast("Gate", self))

    @property
    def blocks(self) -> "tuple[Block, ...]":
        """Return the blocks that stand directly inside it."""
        return ()

    @property
    def alternatives(self) -> "tuple[Block, ...]":
        """Return the blocks inside it of which any one is enough for it to hold."""
        return ()

    def stripped(self, strip: "Callable[[Block], Block]") -> "Gate | None":
        """Return what is left of it when `strip` takes gates out of the blocks inside it, or None if nothing is."""
        return cast("Gate", self)

    def fault(self, declared: Mapping[str, StoryVariable]) -> Fault | None:
        """Return the mistake in a simple gate's own values, if it has one."""
        return None

    def never_holds(self, declared: Mapping[str, StoryVariable]) -> bool:
        """Return whether a simple gate holds in no state at all. One with a mistake in it may still hold."""
        return self.excludes(cast("Gate", self))

    def implies(self, other: "Gate") -> bool:
        """Return whether `other` is sure to hold whenever this does."""
        return other == self

    def excludes(self, other: "Gate") -> bool:
        """Return whether the two can never hold at once."""
        theirs = other.relationships
        return any(mine.isdisjoint(theirs.get(npc, ANY_RELATIONSHIP)) for npc, mine in self.relationships.items())

"""Blocks of prerequisites: `unless` and `any_of`, reading and writing a block, and what follows from one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from settled_reach_cli.model.gates import (
    ANY_RELATIONSHIP,
    AttributeGate,
    Block,
    Data,
    EntityGate,
    FactGate,
    Gate,
    GateState,
    KnowsThatGate,
    Names,
    NpcId,
    NpcKnowsGate,
    PlayedGate,
    RelationshipGate,
    SeenGate,
    SinceGate,
    VariableGate,
)
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.variables import as_tuple
from settled_reach_cli.model.vocabulary import Relationship
from settled_reach_cli.model.wording import Words, joined, listing

_AS_FACTS = {" to have ": " has ", " to be ": " is ", " to know ": " knows ", " known at ": " is known at "}


class _NestedGate(Gate):
    """A gate that is made of blocks of others."""

    __slots__ = ()
    is_simple = False

    def mentions(self, field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part, _ in self.parts for name in part.mentions(field)))


@dataclass(frozen=True, slots=True)
class UnlessGate(_NestedGate):
    """It is closed while its whole block holds."""

    block: Block
    key = "unless"

    @classmethod
    def read(cls, entry: Data, npc_id: NpcId) -> "UnlessGate":
        return cls(read_block(entry, npc_id))

    def as_written(self) -> Data:
        return as_prerequisites(self.block)

    def holds(self, state: GateState) -> bool:
        return not all(gate.holds(state) for gate in self.block)

    def __str__(self) -> str:
        return f"not ({listing(self.block)})"

    def explain(self, state: GateState) -> str:
        return f"is closed by its `unless`: {as_moment(self.block)}"

    def in_words(self, names: Names) -> Words:
        return ["not if ", *_block_in_words(self.block, names)]

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.block,)

    @property
    def parts(self) -> tuple[tuple[Gate, bool], ...]:
        return tuple((part, not helps) for gate in self.block for part, helps in gate.parts)

    def decide(self, truth: Callable[[Gate], bool | None]) -> bool | None:
        is_closed = decide_all(self.block, truth)
        return None if is_closed is None else not is_closed

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        if len(self.block) != 1 or not self.block[0].is_only_relationships:
            return {}
        return {npc: ANY_RELATIONSHIP - states for npc, states in self.block[0].relationships.items()}

    def implies(self, other: Gate) -> bool:
        return isinstance(other, UnlessGate) and all(follows(gate, other.block) for gate in self.block)


@dataclass(frozen=True, slots=True)
class AnyOfGate(_NestedGate):
    branches: tuple[Block, ...]
    key = "any_of"

    @classmethod
    def read(cls, entry: Iterable[Data], npc_id: NpcId) -> "AnyOfGate":
        return cls(tuple(read_block(each, npc_id) for each in entry))

    def as_written(self) -> list[Data]:
        return [as_prerequisites(each) for each in self.branches]

    def holds(self, state: GateState) -> bool:
        return any(all(gate.holds(state) for gate in branch) for branch in self.branches)

    def __str__(self) -> str:
        return f"one of ({'; '.join(map(listing, self.branches))})"

    def in_words(self, names: Names) -> Words:
        branches = [_block_in_words(each, names) for each in self.branches]
        closed = (["(", *x, ")"] if len(block) > 1 else x for block, x in zip(self.branches, branches, strict=True))
        return ["either ", *joined(", or ", closed)] if len(branches) > 1 else joined("", branches)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.branches

    @property
    def alternatives(self) -> tuple[Block, ...]:
        return self.branches

    @property
    def parts(self) -> tuple[tuple[Gate, bool], ...]:
        return tuple(each for branch in self.branches for gate in branch for each in gate.parts)

    def decide(self, truth: Callable[[Gate], bool | None]) -> bool | None:
        results = {decide_all(branch, truth) for branch in self.branches}
        if True in results:
            return True
        return None if None in results else False

    @property
    def needs(self) -> tuple[FactGate, ...]:
        each = [needs_of(branch) for branch in self.branches]
        candidates = dict.fromkeys(need for needs in each for need in needs)
        return tuple(need for need in candidates if all(follows(need, needs) for needs in each))

    @property
    def relationships(self) -> Mapping[str, frozenset[Relationship]]:
        each = [allowed_relationships(branch) for branch in self.branches]
        shared = (npc for npc in self.npcs if all(npc in allowed for allowed in each))
        return {npc: frozenset().union(*(allowed[npc] for allowed in each)) for npc in shared}

    def implies(self, other: Gate) -> bool:
        return other == self or all(follows(other, branch) for branch in self.branches)


def _block_in_words(block: Block, names: Names) -> Words:
    """A gate made of others stands in brackets, to show where it ends."""

    def clause(gate: Gate) -> Words:
        if isinstance(gate, UnlessGate):
            return ["(it is not so that ", *_block_in_words(gate.block, names), ")"]
        return gate.in_words(names) if gate.is_simple else ["(", *gate.in_words(names), ")"]

    return joined(" and ", map(clause, block))


# A line's gates are kept, and explained, in this order.
KINDS: tuple[type[Gate], ...] = (
    RelationshipGate,
    FactGate,
    AttributeGate,
    EntityGate,
    SeenGate,
    NpcKnowsGate,
    KnowsThatGate,
    PlayedGate,
    VariableGate,
    SinceGate,
    AnyOfGate,
    UnlessGate,
)
KINDS_BY_KEY = {kind.key: [each for each in KINDS if each.key == kind.key] for kind in KINDS}
GAMES_PREREQUISITES = (RelationshipGate.key, FactGate.key, AttributeGate.key)  # the rest are additions
KEYS_OF_BLOCKS = (UnlessGate.key, AnyOfGate.key)  # under these stand blocks, and not entries


def read_block(data: Data, npc_id: NpcId) -> Block:
    return tuple(
        gate
        for key, kinds in KINDS_BY_KEY.items()
        if key in data
        for entry in ([as_tuple(data[key])] if key == AnyOfGate.key else as_tuple(data[key]))
        for kind in kinds
        if (gate := kind.read(entry, npc_id))
    )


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


def cooldown_gate(item: str, minutes: int) -> Gate:
    """Return the gate that a `cooldown` stands for."""
    return UnlessGate((SinceGate(item, under=minutes),))


def as_moment(block: Iterable[Gate]) -> str:
    """Return that the block holds, in words that follow "before" or "once"."""
    return listing(map(_as_clause, block))


def _as_clause(gate: Gate) -> str:
    if isinstance(gate, FactGate):
        return f"the player has {gate}"
    if isinstance(gate, AnyOfGate):
        return "either " + " or ".join(map(as_moment, gate.branches))
    if isinstance(gate, UnlessGate):
        return f"it is not so that {as_moment(gate.block)}"
    words = str(gate)
    for wanted, holds in _AS_FACTS.items():
        words = words.replace(wanted, holds)
    return words


def why_closed(block: Block, state: GateState) -> list[str]:
    """Return why each gate that does not hold does not, in words that follow "it"."""
    return [gate.explain(state) for gate in block if not gate.holds(state)]


def closers(gates: Iterable[Gate]) -> list[Gate]:
    """Return the simple gates whose holding helps to close these."""
    return [part for gate in gates if not gate.is_simple for part, helps in gate.parts if not helps]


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


def follows(gate: Gate, holding: Collection[Gate]) -> bool:
    """Return whether the gate is sure to hold whenever all of `holding` do."""
    if any(each.implies(gate) for each in holding):
        return True
    return not gate.is_simple and gate.decide(lambda part: truth_given(part, holding)) is True


def truth_given(part: Gate, holding: Collection[Gate]) -> bool | None:
    """Return whether a simple gate holds whenever all of `holding` do: surely, surely not, or None for either."""
    if any(each.implies(part) for each in holding):
        return True
    return False if any(each.excludes(part) or _closes(part, each) for each in holding) else None


def _closes(part: Gate, gate: Gate) -> bool:
    return not gate.is_simple and gate.decide(lambda inner: part.implies(inner) or None) is False


class Placed(NamedTuple):
    gate: Gate
    holder: Pointer  # the way from the outermost block to the one that holds it
    number: int  # how many of its kind come before it there
    helps: bool  # its holding can only open what is gated; otherwise it can only close it


def placed(block: Block, holder: Pointer = (), helps: bool = True) -> Iterator[Placed]:
    """Yield each gate, and after it those inside it."""
    counts: Counter[type] = Counter()
    for gate in block:
        number = counts[type(gate)]
        counts[type(gate)] += 1
        yield Placed(gate, holder, number, helps)
        for index, inner in enumerate(gate.blocks, number):  # each `unless` has one block, and the one `any_of` all
            yield from placed(inner, (*holder, gate.key, index), helps != isinstance(gate, UnlessGate))


def placed_under(block: Block, key: str) -> Iterator[Placed]:
    """Yield each gate that is written under the key."""
    return (each for each in placed(block) if each.gate.key == key)


def stripped(block: Block, strip: Callable[[Block], Block]) -> Block:
    """Return what is left of the block when `strip` takes gates out of it, and out of each block inside it."""
    kept: list[Gate] = []
    for gate in strip(block):
        inner = tuple(stripped(each, strip) for each in gate.blocks)
        # A branch with nothing left always holds, and an `unless` with a gate less would close too soon: both go whole.
        if isinstance(gate, AnyOfGate):
            kept += [AnyOfGate(inner)] if all(inner) else []
        elif inner == gate.blocks:
            kept.append(gate)
    return tuple(kept)

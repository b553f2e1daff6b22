"""Where the gates of a block stand, at any depth."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.model.gates import AnyOfGate, Block, Gate, UnlessGate
from settled_reach_cli.model.source import Pointer

KEYS_OF_BLOCKS = (UnlessGate.key, AnyOfGate.key)  # under these stand blocks, and not entries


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

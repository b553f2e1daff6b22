"""Values of lines and facts that sr reads and the game's loader does not. The model keeps no trace of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from settled_reach_cli.model.blocks import GAMES_PREREQUISITES, KEYS_OF_BLOCKS, KINDS_BY_KEY
from settled_reach_cli.model.content import Fact, Line
from settled_reach_cli.model.source import Loose, Pointer
from settled_reach_cli.model.variables import as_tuple

_LINE_LISTS = ("access", "situation", "mood", "topic", "tags")
_GATES_WITH_A_LEVEL = ("facts", "entities", "npc_knows")
_NPC_KEYS = ("target", "entity", "npc")
_FACT_LISTS = ("characters", "typical_confidence")


def loose_values(
    documents: list[Any], lines: list[Line], facts: Iterable[Fact], npc_ids: Mapping[str, str]
) -> Iterator[Loose]:
    """Yield what is loose in one file's documents, of which these lines and facts were built."""
    # By document, key, the value typed, and the NPC: the lines that sr gives another value.
    unstated: dict[tuple[int, str, str | None, str | None], list[Line]] = defaultdict(list)
    number: Any = None
    for line in lines:
        pointer: Any = line.origin.pointer
        if pointer[0] != number:
            number = pointer[0]
            is_bare = isinstance(documents[number], list)
            items, beside = (documents[number], {}) if is_bare else (documents[number]["lines"], documents[number])
        data, when = items[pointer[-1]], line.when
        for key in _LINE_LISTS:
            if key in data and type(data[key]) is str:
                yield Loose("one item", (*pointer, key), line.id)
        if "prerequisites" in data:
            yield from _in_gates(data["prerequisites"], (*pointer, "prerequisites"), line.id, npc_ids)
        if when.npc and "npc" not in data:
            unstated[number, "npc", None, when.npc].append(line)
        elif when.npc and data["npc"] != when.npc:
            yield Loose("alias", (*pointer, "npc"), line.id, data["npc"], features=("npc",))
        if when.location and "location" not in data and "location" not in beside:
            unstated[number, "location", None, None].append(line)
        if when.trigger:
            if "character" not in data and "character" not in beside:
                unstated[number, "character", None, None].append(line)
        elif (role := data.get("role") or beside.get("role")) is None or when.npc:
            unstated[number, "role", role, when.npc].append(line)
    for (_, key, typed, _), group in unstated.items():
        yield Loose(
            key,
            group[0].origin.pointer,
            group[0].id,
            typed,
            tuple(each.origin for each in group),
            ("npc",) if key == "npc" else (),
        )
    for fact in facts:
        pointer = fact.origin.pointer
        data = documents[pointer[0]]["facts"][pointer[-1]]
        yield from (Loose("one item", (*pointer, key)) for key in _FACT_LISTS if type(data.get(key)) is str)
    for number, document in enumerate(documents):
        for key in ("lines", "facts"):
            if isinstance(document, dict) and key in document and document[key] is None:
                yield Loose("no list", (number, key))


def _in_gates(
    gates: dict[str, Any], at: Pointer, line_id: str, npc_ids: Mapping[str, str], within: tuple[str, ...] = ()
) -> Iterator[Loose]:
    """Yield what is loose in a block. `within` has the keys of the gates that it stands in."""
    for key, value in gates.items():
        if key not in KINDS_BY_KEY:
            continue
        features = within if key in GAMES_PREREQUISITES else (*within, key)
        if key in KEYS_OF_BLOCKS:
            for index, block in enumerate(as_tuple(value)):
                yield from _in_gates(block, (*at, key, index), line_id, npc_ids, features)
            continue
        if key == "relationship":
            if type(value) is list and len(value) < 2:  # a longer list is a feature
                yield Loose("relationship in a list", (*at, key), line_id, features=features)
        elif type(value) is not list and key != "since":  # which the feature takes alone or in a list
            yield Loose("one item", (*at, key), line_id, features=features)
        for index, gate in enumerate(as_tuple(value) if key != "played" else ()):
            if key in _GATES_WITH_A_LEVEL and "min_confidence" not in gate and "seen" not in gate:
                yield Loose("no level", (*at, key, index), line_id, features=features)
            for names in _NPC_KEYS if key != "facts" else ():
                if names in gate and npc_ids.get(gate[names], gate[names]) != gate[names]:
                    yield Loose("alias", (*at, key, index, names), line_id, gate[names], features=features)

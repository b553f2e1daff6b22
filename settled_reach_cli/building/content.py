"""The files that the game loads: the lines and the facts as YAML, and world.json.

The YAML is of a kind that serde_yaml, and any other reader of YAML 1.1 or 1.2, takes in one way only.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from settled_reach_cli.loading.positions import node_at, tree_of
from settled_reach_cli.loading.read.slow_path import plain_data
from settled_reach_cli.loading.schema import content_validator
from settled_reach_cli.loading.yaml.nodes import Node, as_list
from settled_reach_cli.loading.yaml.scalars import Verbatim, write_scalar
from settled_reach_cli.loading.yaml.writing import block_yaml, on_one_row, quoted
from settled_reach_cli.model.blocks import KEYS_OF_BLOCKS, KINDS_BY_KEY, as_prerequisites, read_block
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.content import DEFAULT_PRIORITY, NO_EFFECTS, Character, Event, Fact, Line, Npc
from settled_reach_cli.model.features import FEATURES, FRESH_FIRST
from settled_reach_cli.model.gates import Block, Data, Gate
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import StoryVariable
from settled_reach_cli.model.wording import listing

HEADER = "# Written by `sr build`. Edit the source, not this file.\n"
# Rust reads the three excepted words as numbers.
_NAME = re.compile(r"(?!(?i:nan|inf|infinity)\Z)[A-Za-z][A-Za-z0-9_.:-]*")
CONTENT = "content"
CATALOG = "fact-catalog"
FORMAT = 1


@lru_cache(maxsize=8192)
def _string(text: str, in_brackets: bool) -> str:
    is_name = _NAME.fullmatch(text) and not (in_brackets and ":" in text)
    return write_scalar(text) if is_name else quoted(text)


def _yaml_file(document: Mapping[str, Any] | list[Any]) -> bytes:
    return (HEADER + block_yaml(document, _string)).encode()


class ExtraKeys:
    """The game's own keys, which the model does not hold. They are taken from the source as typed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._keys = frozenset(project.config.extra_keys)
        self._schema = content_validator(project.config).root
        self.paths = {path for path, file in project.files.items() if any(key in file.text for key in self._keys)}

    def of_fact(self, fact: Fact) -> dict[str, Verbatim]:
        may_have_any = fact.origin.path in self.paths and "facts" not in self._project.inferred
        return self._of(node_at(self._project, fact.origin)) if may_have_any else {}

    def of_line(self, line: Line) -> dict[str, Any]:
        """Return the line's own keys, and its `prerequisites` with those that stand in them."""
        if line.origin.path not in self.paths:
            return {}
        node, gates = node_at(self._project, line.origin), {}
        if block := node.get("prerequisites"):
            gates = _with_keys(line.gates, dict(self._within(block))) | self._of(block)
        return _where_set(prerequisites=gates) | self._of(node)

    def notes(self, paths: set[str]) -> Iterator[str]:
        """Yield a note for each of these files with one of the keys beside `lines:`."""
        for path in sorted(paths & self.paths):
            if keys := sorted({key for each in tree_of(self._project, path).documents for key in self._of(each)}):
                yield (
                    f"{path} has {listing(keys)} beside `lines:`. A built file is a bare list, with no place for that: "
                    "put it on each line if the game needs it."
                )

    def _of(self, node: Node) -> dict[str, Verbatim]:
        return {key: on_one_row(value) for key, value in node.values.items() if key in self._keys}

    def _within(self, block: Node) -> Iterator[tuple[Gate | Block, Data]]:
        """Yield the keys that stand in the block's entries and in the blocks inside it, each with what holds them."""
        for key, kinds in KINDS_BY_KEY.items():
            for entry in as_list(block.get(key)):
                if key in KEYS_OF_BLOCKS:
                    yield from self._within(entry)
                if not (extra := self._of(entry)):
                    continue
                data = plain_data(entry, self._schema.at(("lines", "prerequisites", key)))
                if key in KEYS_OF_BLOCKS:
                    yield read_block(data, self._npc_id), extra
                else:
                    yield from ((gate, extra) for kind in kinds if (gate := kind.read(data, self._npc_id)))

    def _npc_id(self, name: str) -> str:
        return self._project.npc_ids.get(name, name)


def _with_keys(block: Block, found: dict[Gate | Block, Data]) -> dict[str, Any]:
    """Return the block as it is written, with the game's keys put back."""

    def entry_of(gate: Gate) -> Any:
        if gate.is_simple:
            entry: Any = gate.as_written()
            return {**found[gate], **entry} if gate in found else entry
        inner = [{**_with_keys(each, found), **found.get(each, {})} for each in gate.blocks]
        return inner if gate.alternatives else inner[0]

    return as_prerequisites(block, entry_of)


def content_files(
    project: Project, lines: Iterable[Line], sources: Iterable[str], extra: ExtraKeys
) -> dict[str, bytes]:
    """Return a file for each of the `sources`, even one whose lines were all left out."""
    names = {path: f"{CONTENT}/{_below_its_folder(path, project.config)}" for path in sources}
    files = grouped(lines, lambda line: names[line.origin.path])
    return {name: _yaml_file([_line(line, extra) for line in files.get(name, ())]) for name in names.values()}


def catalog_files(project: Project, extra: ExtraKeys) -> dict[str, bytes]:
    config = Config() if "facts" in project.inferred else project.config
    files = grouped(project.facts.values(), lambda fact: f"{CATALOG}/{_below_its_folder(fact.origin.path, config)}")
    return {name: _yaml_file({"facts": [_fact(each, extra) for each in facts]}) for name, facts in files.items()}


def _below_its_folder(path: str, config: Config) -> str:
    folders = [each for each in (config.content, config.fact_catalog) if path.startswith(f"{each}/")]
    return path.removeprefix(f"{max(folders, key=len)}/") if folders else path.rpartition("../")[2]


def _line(line: Line, extra: ExtraKeys) -> dict[str, Any]:
    when = line.when
    values = _where_set(
        id=line.id,
        character=when.character,
        role=when.role,
        npc=when.npc,
        text=quoted(line.text),
        location=when.location,
    )
    if when.trigger:
        values.update(trigger=when.trigger, priority=line.priority)
    else:
        values |= _where_set(
            replies_to=when.replies_to, access=when.access, trust=when.trust, situation=when.situations
        )
        if line.priority != DEFAULT_PRIORITY and not when.by_player:
            values["priority"] = line.priority
        values |= _where_set(
            mood=line.moods, topic=line.topics, outcome=when.outcome, speaker=when.by_player and "player"
        )
    gates = as_prerequisites(when.gates)
    values |= _where_set(
        prerequisites=gates, once=line.once, cooldown=line.cooldown, weight=line.weight, tags=line.tags
    )
    return values | extra.of_line(line)


def _fact(fact: Fact, extra: ExtraKeys) -> dict[str, Any]:
    lists = _where_set(characters=fact.characters, typical_confidence=tuple(map(str, fact.typical)))
    return {"id": fact.id, "description": quoted(fact.description), **lists, **extra.of_fact(fact)}


def world(project: Project, lines: Iterable[Line], is_draft: bool) -> dict[str, Any]:
    """Return what the content takes for granted that game code does."""
    return {
        "format": FORMAT,
        **_where_set(draft=is_draft),
        "reads": [name for name in FEATURES if name in project.config.game.reads - {FRESH_FIRST}],  # the lines' keys
        "base_weight": project.config.assumed.base_weight,
        "npcs": {npc.id: _npc(npc) for npc in project.npcs.values()},
        "characters": {each.id: _character(each) for each in project.characters.values()},
        "triangles": {
            each.id: {"members": each.members, "facts": each.facts, "threshold": each.threshold}
            for each in project.triangles.values()
        },
        **_where_set(variables={each.id: _variable(each) for each in project.variables.values()}),
        "events": {event.id: _event(event) for event in project.events.values()},
        "lines": {line.id: _results(line) for line in lines if line.grants or line.effects != NO_EFFECTS},
    }


def in_words(values: Mapping[str, object]) -> dict[str, str]:
    """Return the levels or relationships by name, sorted by key."""
    return {key: str(values[key]) for key in sorted(values)}


def _where_set(**values: object) -> dict[str, Any]:
    """A story that does without a key gives a game that has never heard of it nothing to refuse."""
    return {key: value for key, value in values.items() if value}


def _variable(variable: StoryVariable) -> dict[str, Any]:
    numbers = variable.numbers
    return {
        "description": variable.description,
        **({"range": [numbers[0], numbers[-1]]} if numbers else {"states": variable.values}),
        "start": variable.start,
        "external": variable.external,
    }


def _npc(npc: Npc) -> dict[str, Any]:
    return {
        "name": npc.name,
        "role": npc.role or None,
        "locations": npc.locations,
        "tier": npc.tier,
        "tolerance": npc.tolerance,
        "gossip": npc.gossip,
        "secrets": npc.secrets,
        "knows": in_words(npc.knows),
        "relationships": in_words(npc.relationships),
        **_where_set(prerequisites=as_prerequisites(npc.gates)),
    }


def _character(character: Character) -> dict[str, Any]:
    return {
        "knows": in_words(character.knows),
        "relationships": in_words(character.relationships),
        "interactions": dict(sorted(character.interactions.items())),
    }


def _event(event: Event) -> dict[str, Any]:
    return {
        "description": event.description,
        "source": event.source,
        "characters": event.characters,
        "trigger": event.trigger,
        "prerequisites": as_prerequisites(event.gates),
        **_where_set(location=event.location, automatic=event.automatic, cooldown=event.cooldown),
        **_results(event),
    }


def _results(item: Line | Event) -> dict[str, Any]:
    effects = item.effects
    kinds = {
        "relationship": [{"target": npc, "state": str(state)} for npc, state in effects.relationships],
        "mood": [{"target": npc, "mood": mood} for npc, mood in effects.moods],
        "entity_attributes": [{"entity": npc, "key": key, "value": value} for npc, key, value in effects.attributes],
        "entities": [{"entity": npc, "confidence": str(level)} for npc, level in effects.entities],
        "pressure": [{"triangle": triangle, "cause": cause} for triangle, cause in effects.pressure],
        "variables": [change.as_written() for change in effects.variables],
    }
    return {
        "grants": [{"fact_id": fact, "confidence": str(level)} for fact, level in item.grants],
        "effects": _where_set(**kinds),
    }

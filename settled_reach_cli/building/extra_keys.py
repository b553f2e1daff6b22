"""The game's own keys, which the model does not hold. They are taken from the source as typed."""

import re
from typing import Any

from ruamel.yaml import YAML

from settled_reach_cli.building.yaml_text import Verbatim, quoted
from settled_reach_cli.loading.positions import node_at, tree_of
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.content import Fact, Line
from settled_reach_cli.model.gate import Data
from settled_reach_cli.model.gate_places import KEYS_OF_BLOCKS
from settled_reach_cli.model.gates import KINDS_BY_KEY, Block, Gate, as_prerequisites, read_block
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing

# Whatever some reader may take for a number, a date, a boolean or null. It stays unquoted, so it means what it did.
_BARE_WORD = re.compile(r"(?!-\Z)[\w.+~-]+(?::[\w.+-]+)*")
_BOUNDS = ("at_least", "at_most", "under")


class ExtraKeys:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._keys = frozenset(project.config.extra_keys)
        self.paths = {path for path, file in project.files.items() if any(key in file.text for key in self._keys)}

    def add_to_fact(self, values: dict[str, Any], fact: Fact) -> None:
        if fact.origin.path in self.paths and "facts" not in self._project.inferred:
            values.update(self._of(node_at(self._project, fact.origin)))

    def add_to_line(self, values: dict[str, Any], line: Line) -> None:
        if line.origin.path not in self.paths:
            return
        node = node_at(self._project, line.origin)
        if block := node.get("prerequisites"):
            found: dict[Gate | Block, Data] = {}
            self._gather(block, found)
            if written := _with_keys(line.gates, found) | self._of(block):
                values["prerequisites"] = written
        values.update(self._of(node))

    def notes(self, paths: set[str]) -> list[str]:
        """Return a note for each of these files with one of the keys beside `lines:`."""
        notes = []
        for path in sorted(paths & self.paths):
            documents = tree_of(self._project, path).documents
            if keys := sorted({key for each in documents for key in self._of(each)}):
                notes.append(
                    f"{path} has {listing(keys)} beside `lines:`. A built file is a bare list, with no place for that: "
                    "put it on each line if the game needs it."
                )
        return notes

    def _of(self, node: Node) -> dict[str, Verbatim]:
        pairs = (node.pairs or {}).items()
        return {key: Verbatim(_flow(value)) for key, (_, value) in pairs if key in self._keys}

    def _gather(self, block: Node, found: dict[Gate | Block, Data]) -> None:
        """Add the keys that stand in the block's entries and in the blocks inside it, each under what holds them."""
        for key in KINDS_BY_KEY:
            held = block.get(key)
            for entry in (held.items if held.items is not None else [held]) if held else ():
                if key in KEYS_OF_BLOCKS:
                    self._gather(entry, found)
                    if extra := self._of(entry):
                        found[read_block(_texts(entry), self._npc_id)] = extra
                elif extra := self._of(entry):
                    gates = (kind.read(_texts(entry), self._npc_id) for kind in KINDS_BY_KEY[key])
                    found.update((gate, extra) for gate in gates if gate)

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


def _texts(node: Node) -> Any:
    if node.pairs is not None:
        texts = {key: _texts(value) for key, (_, value) in node.pairs.items()}
        # A whole number may be typed as 5.0 or 0x10.
        return texts | {key: YAML(typ="safe").load(texts[key]) for key in _BOUNDS if isinstance(texts.get(key), str)}
    return node.text if node.items is None else [_texts(each) for each in node.items]


def _flow(node: Node, in_brackets: bool = False) -> str:
    """Return the node on one row, with its aliases and merges written out."""
    text = node.text or ""
    if node.pairs is not None:
        pairs = (f"{_flow(key, True)}: {_flow(value, True)}" for key, value in node.pairs.values())
        text = f"{{{', '.join(pairs)}}}"
    elif node.items is not None:
        text = f"[{', '.join(_flow(each, True) for each in node.items)}]"
    elif not (text or node.style or node.tag):
        text = "null"
    elif node.style or not _BARE_WORD.fullmatch(text) or (in_brackets and ":" in text):
        text = quoted(text)
    if node.tag and node.tag != "!":
        tag = node.tag.replace("tag:yaml.org,2002:", "!!")
        return f"{tag if tag.startswith('!') else f'!<{tag}>'} {text}"
    return text

"""Files that may be broken, read with positions, so that each fault is explained and costs only its own item.

Where a file's items can be read apart, only the doubtful ones come this way.
"""

import json
import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import yaml_rs

from settled_reach_cli.loading.read.legacy_syntax import legacy_in, workshop_knowledge
from settled_reach_cli.loading.read.ownership import (
    holds_only_anchors,
    is_ours,
    may_be_ours,
    meant_section,
    profile_in,
    section_of,
)
from settled_reach_cli.loading.read.parse import parse
from settled_reach_cli.loading.read.parts import Layout, Parts, Sound, keep_parts
from settled_reach_cli.loading.read.placeholders import unread_item, unread_text
from settled_reach_cli.loading.read.prose import misread
from settled_reach_cli.loading.read.recovery import duplicate_keys
from settled_reach_cli.loading.read.schema_errors import Explainer, guessed_section, unknown_key
from settled_reach_cli.loading.schema import (
    DEFAULT_KEYS,
    PROSE_KEYS,
    SECTIONS,
    VARIABLES,
    SchemaNode,
    Validator,
)
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node, Pair, find, span_in
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import Edit, Problem, Unread, apply_edits
from settled_reach_cli.model.source import DAMAGE, Origin, Pointer, SourceFile, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import near_miss, shown

_NULLS = ("", "~", "null", "Null", "NULL")


class Reader:
    def __init__(self, file: SourceFile, config: Config, validator: Validator) -> None:
        self.file, self.path, self.config, self.validator = file, file.path, config, validator
        self.parsed = parse(file, config.limits)
        self.tree, self.text = self.parsed.tree, self.parsed.text
        self.explainer = Explainer(file.path, self.text, self.tree, validator)
        self.problems: list[Problem] = []
        self.unread: list[Unread] = []
        self.broken: set[Pointer] = set()
        # Faults found in the raw text, until the item that holds each one claims it.
        tags = map(self._strange_tag, self.tree.tagged)
        self.text_faults = sorted([*self.parsed.problems, *duplicate_keys(file, self.tree), *tags], key=span_in)
        self.text_fault_starts = [span_in(each).start for each in self.text_faults]
        self.claimed: set[int] = set()

        self.documents: list[Any] = []
        self.sound: Sound = {}  # these items are taken as they are
        self.profiles: tuple[Npc, ...] = ()
        self._ours: set[Node] = set()
        self.is_foreign = False  # the whole file is someone else's
        self._in_catalog = config.fact_catalog != config.content and self.path.startswith(config.fact_catalog + "/")

    def read(self) -> "Reader":
        written = [node for node in self.tree.documents if node.text not in _NULLS]
        self._ours = {node for node in written if self._is_ours(node)}
        self.profiles = tuple(npc for node in written if node not in self._ours and (npc := profile_in(node)))
        if not self._ours and (self._is_broken_and_foreign() if self.parsed.problems else written):
            self.is_foreign = True
            self._pass_over(written[0].start if written else 0, "This file")
            return self
        self.documents = [self._document(number, node) for number, node in enumerate(self.tree.documents)]
        self.problems += [each for index, each in enumerate(self.text_faults) if index not in self.claimed]
        for span, key in self.parsed.skipped.items():
            self.unread += unread_text(self.file, span, key)
        # A mistake under an anchor is met again by each item that merges it.
        self.problems = list({(each.place, each.message): each for each in reversed(self.problems)}.values())[::-1]
        return self

    def _is_ours(self, node: Node) -> bool:
        if self.path == CONFIG_FILE or workshop_knowledge(self.path, node):
            return True
        if self._in_catalog and (node.get("facts") or any(map(section_of, [node, *node.values.values()]))):
            return True
        return is_ours(node, self.validator.root)

    def _is_broken_and_foreign(self) -> bool:
        """Return whether a file with faults is plainly another's. One past a limit was not read, so nobody knows."""
        is_over_limit = any(each.rule == "over-limit" for each in self.parsed.problems)
        if self.path == CONFIG_FILE or self._in_catalog or is_over_limit:
            return False
        return not may_be_ours(self.file.text, self.validator.root)

    def _pass_over(self, start: int, what: str) -> None:
        glob = self.path if re.fullmatch(r"[\w /.-]+", self.path) else json.dumps(self.path, ensure_ascii=False)
        message = f"{what} holds nothing in sr's format, such as `lines` or `facts`, so it is skipped."
        if self.is_foreign and self.parsed.skipped:
            message += " It is not valid YAML either."
        cure = f"If the file is not for sr, add it to `exclude` in sr.yaml: `exclude: [{glob}]`."
        place = Span(self.path, start, start + 1)
        self.problems.append(Problem("unrecognised-file", place, message, cure, subject="exclude"))

    def _document(self, number: int, node: Node) -> Any:
        if node.text in _NULLS:
            return None
        if self.path == CONFIG_FILE:
            if node.pairs is not None:
                return self._mapping(number, node)
            cure = "Write each setting as `key: value`, such as `engine: current`."
            self._refuse(node, "", "sr.yaml does not hold settings.", cure)
        elif node not in self._ours:
            self._not_ours(node)
        elif node.items is not None:
            section = section_of(node) or "lines"
            if section == "lines":
                return self._items("lines", (number,), node)
            self._refuse(node, section, "This list has no heading.", f"Put `{section}:` on a line above it.")
        elif node.get("text") and not any(map(node.get, SECTIONS)):
            cure = "Put `- ` before its first key, and indent the rest to match."
            self._refuse(node, "lines", "This line is not in a list.", cure)
        elif not any(map(node.get, SECTIONS)) and (problem := workshop_knowledge(self.path, node)):
            self.problems.append(problem)
        else:
            return self._mapping(number, node)
        return None

    def _not_ours(self, node: Node) -> None:
        if self.parsed.problems:
            self.unread += unread_text(self.file, node.span(self.path), "")
        else:
            self._pass_over(node.start, "This part of the file")
            self._claim(node.start, node.end)  # another tool's tags are its own business

    def _refuse(self, node: Node, section: str, message: str, cure: str) -> None:
        if not self.parsed.skipped:
            self.problems.append(Problem("schema", Span(self.path, node.start, node.start + 1), message, cure))
        self.unread += unread_text(self.file, node.span(self.path), section)

    def _mapping(self, number: int, node: Node) -> dict[str, Any]:
        data: dict[str, Any] = {}
        allowed = self.validator.root.properties
        for name, (key, value) in (node.pairs or {}).items():
            if name == VARIABLES and holds_only_anchors(value, name):
                continue
            if name in SECTIONS and name in allowed and value.items is not None:
                data[name] = self._items(name, (number, name), value)
            elif name in allowed and not (name in DEFAULT_KEYS and meant_section(name, value)):
                data[name] = plain_data(value, allowed[name])
                found = self._faults(key.start, value.end, {name: (key, value)}, self.validator.root)
                found += self._unreported(self.explainer.errors_in_key(name, data[name], (number,)), found)
                self.problems += found
                if _has_errors(found) or self._is_damaged(key.start, value.end):
                    data[name] = None if name in DEFAULT_KEYS else _undamaged(data[name])
                    self._mark_unread(number, (key, value), name)
            elif not holds_only_anchors(value):
                meant = meant_section(name, value) or near_miss(name, allowed) or ""
                self.problems += self._unreported([self._unknown(node, key, meant)], [])
                self._mark_unread(number, (key, value), meant)
        for key, value in node.repeats:
            self.unread += unread_text(self.file, self._extent((key, value)), key.text or "")
        return data

    def _unknown(self, document: Node, key: Node, meant: str) -> Problem:
        allowed, present = self.validator.root.properties, document.pairs or {}
        if key.text == "knowledge" and (problem := workshop_knowledge(self.path, document)):
            return problem
        where = ""
        if meant in SECTIONS and meant in present:
            where = f"Move its items under `{meant}:`."
        elif meant in SECTIONS:
            where = f"These stand under `{meant}:`. Rename it."
        elif "lines" in allowed and key.text in allowed["lines"].properties:
            where = "It belongs to a line. Indent it under one."
        elif "lines" in allowed:
            where = guessed_section(key.text or "")
        return unknown_key(self.path, self.text, key, list(allowed), present, where)

    def _mark_unread(self, number: int, pair: Pair, key: str) -> None:
        self.broken.add((number, pair[0].text or ""))
        self.unread += unread_text(self.file, self._extent(pair), key)

    def _extent(self, pair: Pair) -> Span:
        key, value = pair
        return Span(self.path, key.start, max(key.end, value.end))

    def _items(self, section: str, pointer: Pointer, holder: Node) -> list[Any]:
        nodes = holder.items or []
        sound = self.sound.get(pointer) or [None] * len(nodes)
        return [data or self._item(section, (*pointer, index), nodes[index]) for index, data in enumerate(sound)]

    def _item(self, section: str, pointer: Pointer, node: Node) -> Any:
        schema_node = self.validator.root.properties[section]
        data = [None] if node.items else plain_data(node, schema_node)
        found = self._faults(node.start, node.end, node.pairs or {}, schema_node)
        has_repeats = any(each.rule == "duplicate-key" for each in found)
        legacy = legacy_in(self.path, self.file.text, node, section == "lines", self.config.extra_keys)
        if legacy:
            found = legacy
        elif not has_repeats and not (_has_errors(found) and self.explainer.is_spent):
            found += self._unreported(self.explainer.errors_in_item(section, data, pointer), found)
        is_damaged = self._is_damaged(node.start, node.end)
        name = data.get("id") if section == "lines" and isinstance(data, dict) else None
        self.problems += [each._replace(line_id=name if isinstance(name, str) else None) for each in found]
        if is_damaged or _has_errors(found) or pointer in self.explainer.unexplained:
            self.broken.add(pointer)
            self._restore_prose(node, data)
            raw = self.file.text[node.start : node.end]
            self.unread += unread_item(Origin(self.path, pointer), section, data, raw, has_repeats)
        if legacy and section == "lines":
            return None
        return _undamaged(data) if is_damaged else data

    def _faults(self, start: int, end: int, pairs: dict[str, Pair], schema_node: SchemaNode) -> list[Problem]:
        """Return what is wrong with the text itself, whatever the schema says."""
        found = self._claim(start, end)
        for name in PROSE_KEYS:
            takes_prose = name in pairs and name in schema_node.properties and schema_node.properties[name].types
            if takes_prose and (problem := misread(self.path, self.text, self.tree, *pairs[name])):
                found = [problem, *self._unreported(found, [problem])]
        return found

    def _claim(self, start: int, end: int) -> list[Problem]:
        """Return the text's faults between two offsets, and mark them as reported with their item."""
        inside = range(bisect_left(self.text_fault_starts, start), bisect_left(self.text_fault_starts, end))
        self.claimed.update(inside)
        return [self.text_faults[index] for index in inside]

    def _unreported(self, problems: list[Problem], known: list[Problem]) -> list[Problem]:
        """Return the problems that are not on something already reported, or on the key just before it."""

        def touch(span: Span, other: Span) -> bool:
            is_its_key = 0 <= other.start - span.end < 80 and self.text[span.end : other.start].strip() == ":"
            return is_its_key or (span.start < other.end and other.start < span.end)

        return [
            each
            for each in problems
            if not any(touch(span_in(each), span_in(other)) for other in known[:50])
            and not self._is_damaged(span_in(each).start, span_in(each).end)
        ]

    def _is_damaged(self, start: int, end: int) -> bool:
        """Return whether the run holds an unreadable character. A U+FFFD that a writer typed is not one."""
        original = self.file.text.count(DAMAGE, start, end) if self.file.encoding else 0
        return self.text.count(DAMAGE, start, end) > original

    def _restore_prose(self, node: Node, data: Any) -> None:
        """Put the writer's words back in place of their stand-in, since a broken fact is still listed."""
        for name in PROSE_KEYS:
            value = node.get(name)
            if value and (original := self.file.text[value.start : value.end]) != self.text[value.start : value.end]:
                data[name] = " ".join(original.split())

    def _strange_tag(self, node: Node) -> Problem:
        label = self.text[node.start : node.start + 80].split()[0]
        return Problem(
            "yaml-syntax",
            Span(self.path, node.start, node.start + len(label)),
            f"YAML takes {shown(label)} for a label, not for a value.",
            "Remove it, or quote the value. A `!` does not mean `not`: a value has no negation. "
            "To close a line, use `unless`.",
        )


def _has_errors(problems: list[Problem]) -> bool:
    return any(each.severity != Severity.WARNING for each in problems)


def plain_data(node: Node, schema_node: SchemaNode | None) -> Any:
    """Return Python values, as deep as the schema goes. It decides what a bare word is: `id: 010` stays as typed."""
    if schema_node is None:
        return None
    if node.pairs is not None:
        return {key: plain_data(value, schema_node.child(key)) for key, value in node.values.items()}
    if node.items is not None:
        return [[None] if each.items else plain_data(each, schema_node) for each in node.items]
    word = node.text or ""
    if node.style or (node.tag or "").endswith(":str"):
        return word
    is_words = schema_node.types == {"string"} and not schema_node.kind
    if word in _NULLS and not (word and is_words):
        return None
    if schema_node.is_text or not patterns.NUMBER_OR_BOOLEAN.fullmatch(word):
        return word
    value = _resolved(word)
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    return word if schema_node.types == {"integer", "string"} and not is_whole else value  # a state may be `true`


def _undamaged(data: Any) -> Any:
    """Return the data without the names that hold an unreadable character, which would be reported again as unknown."""
    if isinstance(data, dict):
        return {key: _undamaged(value) for key, value in data.items() if DAMAGE not in key}
    if isinstance(data, list):
        return [_undamaged(each) for each in data]
    return None if isinstance(data, str) and DAMAGE in data else data


def _resolved(word: str) -> Any:
    """Return the number or boolean that a word is, by the fast path's parser, so that both paths agree on `0x10`."""
    try:
        value: Any = yaml_rs.loads(word, parse_datetime=False)
    except ValueError:
        return word
    return value if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)) else word


def read_by_item(file: SourceFile, layout: Layout, sound: Sound, config: Config, validator: Validator) -> Reader | None:
    """Read the file with its sound items left out. Return None if the others cannot be read apart from them."""
    runs = {holder: list(_runs(items)) for holder, items in sound.items()}
    blanks = [
        _stand_in(file.text, layout.lists[holder][run.start], layout.lists[holder][run.stop])
        for holder in runs
        for run, is_left_out in runs[holder]
        if is_left_out
    ]
    if not blanks:
        return None
    reader = Reader(replace(file, text=apply_edits(file.text, blanks)), config, validator)
    if reader.parsed.skipped or reader.tree.aliased or len(reader.tree.documents) != 1:
        return None
    nodes: dict[Pointer, Node] = {}
    for holder, items in sound.items():
        listed, bounds = find(reader.tree, holder)[0], layout.lists[holder]
        if len(listed.items or ()) != len(runs[holder]):
            return None
        pairs = list(zip(listed.children, runs[holder], strict=True))
        if not all(bounds[run.start] <= node.start <= node.end <= bounds[run.stop] for node, (run, _) in pairs):
            return None
        # The list gets a node for each item, so that pointers hold. The first sound item stands for those left out.
        example = next((node for node, (run, _) in pairs if items[run.start]), listed)
        listed.items = [each for node, (run, left_out) in pairs for each in [example if left_out else node] * len(run)]
        nodes |= {(*holder, run.start): node for node, (run, _) in pairs if not items[run.start]}
    reader.sound = sound
    documents = reader.read().documents
    if not documents or not documents[0] or not layout.describes(documents[0]):
        return None
    keep_parts(file, Parts(file.text, documents[0], layout, nodes, reader.parsed))
    return reader


def _runs(items: list[Any]) -> Iterator[tuple[range, bool]]:
    """Yield the index of each item to parse, or those of each run to leave out, and whether it is left out.

    The first sound item is parsed too, since it shows whose file this is.
    """
    example = next((index for index, data in enumerate(items) if data), None)
    parsed = [index for index, data in enumerate(items) if not data or index == example]
    for last, index in pairwise([-1, *parsed, len(items)]):
        if index > last + 1:
            yield range(last + 1, index), True
        if index < len(items):
            yield range(index, index + 1), False


def _stand_in(text: str, start: int, end: int) -> Edit:
    """Return an edit that turns a run of items into one empty item, of as many characters and rows."""
    opening, rows = text[start : text.index("-", start)] + "- {}", text.count("\n", start, end)
    return Edit(start, end, opening.ljust(end - start - rows) + "\n" * rows)

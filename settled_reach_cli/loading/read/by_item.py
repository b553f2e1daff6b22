"""A file in which a few items need the careful path. The others stay on the fast one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from settled_reach_cli.loading.read.fast_path import quick_read
from settled_reach_cli.loading.read.parts import Layout, Parts, items_at, keep_parts, layout_of, section_at
from settled_reach_cli.loading.read.slow_path import CarefulReader
from settled_reach_cli.loading.recovery.parse import Parsed
from settled_reach_cli.loading.schema.keys import PROMISES
from settled_reach_cli.loading.schema.validator import Validator
from settled_reach_cli.loading.yaml.nodes import Node, find
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.problems import Edit, apply_edits
from settled_reach_cli.model.source import Pointer, SourceFile

Sound = dict[Pointer, list[Any]]  # for each list: an item's data if it is well formed, and None if not


class _Reader(CarefulReader):
    """Checks only the items that are not known to be sound."""

    sound: Sound

    def _items(self, section: str, pointer: Pointer, holder: Node) -> list[Any]:
        if pointer not in self.sound:
            return super()._items(section, pointer, holder)
        schema_node, nodes = self.validator.root.properties[section], holder.items or []
        return [
            data or self._item(section, (*pointer, index), nodes[index], schema_node)
            for index, data in enumerate(self.sound[pointer])
        ]


def read_by_item(
    file: SourceFile, documents: list[Any] | None, config: Config, validator: Validator
) -> tuple[CarefulReader, list[Any]] | None:
    """Return the reader and its documents, or None if the file's items cannot be read apart.

    `documents` is what the fast path made of the whole file, if anything.
    """
    layout = layout_of(file.text)
    if not layout or (documents and not layout.describes(documents[0])):
        return None
    sound: Sound = {}
    for holder in layout.lists:
        items = items_at(documents[0], holder) if documents else _each_alone(file, layout, holder, config)
        section = section_at(holder)
        # Any one promise may be what shows that they are ours, so each is parsed.
        sound[holder] = [each if section != PROMISES and validator.fits({section: [each]}) else None for each in items]
    runs = {holder: list(_runs(items)) for holder, items in sound.items()}
    blanks = [
        _stand_in(file.text, layout.lists[holder][run.start], layout.lists[holder][run.stop])
        for holder in runs
        for run, is_left_out in runs[holder]
        if is_left_out
    ]
    if not blanks:
        return None
    rest = replace(file, text=apply_edits(file.text, blanks))
    reader = _Reader(rest, config, validator)
    if not _is_as_laid_out(reader.parsed, layout, runs):
        return None
    nodes: dict[Pointer, Node] = {}
    for holder, items in sound.items():
        listed = _restore_indexes(find(reader.tree, holder)[0], runs[holder], items)
        nodes |= {(*holder, index): listed[index] for index, data in enumerate(items) if not data}
    reader.sound = sound
    read = reader.read()
    if not read or not read[0] or not layout.describes(read[0]):
        return None
    keep_parts(file, Parts(file.text, read[0], layout, nodes, reader.parsed))
    return reader, read


def _each_alone(file: SourceFile, layout: Layout, holder: Pointer, config: Config) -> Iterator[Any]:
    """Yield each item as the fast path reads it by itself, or None where it will not."""
    heading = f"{holder[1]}:\n" if holder[1:] else ""
    for start, end in pairwise(layout.lists[holder]):
        alone = SourceFile(file.path, heading + file.text[start:end])
        documents = quick_read(alone, config.limits, bool(config.extra_keys))
        items = items_at(documents[0], holder) if documents else None
        yield items[0] if isinstance(items, list) and len(items) == 1 else None


def _runs(items: list[Any]) -> Iterator[tuple[range, bool]]:
    """Yield the indexes of each item to parse, or of each run to leave out, and whether it is left out.

    The first sound item is parsed too, since it shows whose file this is.
    """
    example = next((index for index, data in enumerate(items) if data), None)
    left_out = [bool(data) for data in items]
    if example is not None:
        left_out[example] = False
    start = 0
    for is_left_out, group in groupby(left_out):
        stop = start + len(list(group))
        if is_left_out:
            yield range(start, stop), True
        else:
            yield from ((range(index, index + 1), False) for index in range(start, stop))
        start = stop


def _stand_in(text: str, start: int, end: int) -> Edit:
    """Return an edit that turns a run of items into one empty item, of as many characters and rows."""
    opening, rows = text[start : text.index("-", start)] + "- {}", text.count("\n", start, end)
    return Edit(start, end, opening.ljust(end - start - rows) + "\n" * rows)


def _is_as_laid_out(parsed: Parsed, layout: Layout, runs: dict[Pointer, list[tuple[range, bool]]]) -> bool:
    """Return whether each item parsed within its own rows, and owes nothing to another."""
    tree = parsed.tree
    if parsed.skipped or tree.aliased or len(tree.documents) != 1:
        return False
    for holder, bounds in layout.lists.items():
        nodes = find(tree, holder)[0].items or []
        if len(nodes) != len(runs[holder]):
            return False
        for node, (run, _) in zip(nodes, runs[holder], strict=True):
            if not bounds[run.start] <= node.start <= node.end <= bounds[run.stop]:
                return False
    return True


def _restore_indexes(holder: Node, runs: list[tuple[range, bool]], items: list[Any]) -> list[Node]:
    """Give the list a node for each item, so that pointers hold. The first sound item stands for those left out."""
    pairs = list(zip(holder.items or (), runs, strict=True))
    example = next((node for node, (run, _) in pairs if items[run.start]), holder)
    holder.items = [each for node, (run, left_out) in pairs for each in [example if left_out else node] * len(run)]
    return holder.items

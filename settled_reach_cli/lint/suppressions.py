"""Comments that silence a rule for one item: `# sr: ignore[rule, rule]`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from settled_reach_cli.loading.positions import position_of, recently_used, tree_of
from settled_reach_cli.loading.read.parse import Parsed, parse
from settled_reach_cli.loading.yaml.cached_file import cached
from settled_reach_cli.loading.yaml.nodes import Node, Tree, nodes_in
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Pointer, SourceFile, Span, indent_of, row_end

UNUSED = "unused-suppression"
_DIRECTIVE = re.compile(r"#[ \t]*sr:[ \t]*ignore\b(?:[ \t]*\[(?P<names>[^\]\r\n]*)\])?")
_NAME = re.compile(r"[^\s,]+")


class Item(NamedTuple):
    """A line, fact, step or the like; or else a top-level key, which has no pointer."""

    first: int  # rows, from 1
    last: int
    indent: int
    pointer: Pointer | None


class Suppression(NamedTuple):
    rule: str  # empty if the comment names none
    name: Span
    comment: Span
    item: Item | None


def suppressions_of(project: Project) -> list[Suppression]:
    """Return every suppression comment. Only a file that may hold one is parsed."""
    everything = []
    for file in project.files.values():
        if "sr:" in file.text and _DIRECTIVE.search(file.text):
            everything += cached(recently_used(project, file.path), _suppressions_in, project.config.limits)
    return everything


def _suppressions_in(file: SourceFile, limits: Limits) -> list[Suppression]:
    return list(_read(file, parse(file, limits)))


def _read(file: SourceFile, parsed: Parsed) -> Iterator[Suppression]:
    # A `#` starts no comment in quotes or in a block of text, though one may follow a block's sign.
    styled = (node for node in nodes_in(*parsed.tree.documents) if node.style)
    texts = sorted((row_end(file.text, each.start) if each.is_block_text else each.start, each.end) for each in styled)
    items = sorted(_items(file, parsed.tree), key=lambda item: item[:3])
    # The parsed text has stand-ins for what could not be read, where a comment cannot be told from prose.
    for match in _DIRECTIVE.finditer(parsed.text if parsed.tree.documents or not parsed.skipped else ""):
        row, column = file.position(match.start())
        before = file.line_text(row)[: column - 1]
        nearest = bisect_right(texts, match.start(), key=lambda text: text[0])
        in_text = nearest and match.start() < texts[nearest - 1][1]
        commented_out = before.lstrip().startswith("#")
        if in_text or commented_out or before[-1:].strip():
            continue
        item = _item_for(file, items, row, column - 1)
        if item is None and parsed.skipped:
            continue  # its item may be the one that could not be read
        comment = Span(file.path, *match.span())
        names = list(_NAME.finditer(file.text, *match.span("names"))) if match["names"] else []
        for name in names:
            yield Suppression(name.group(), Span(file.path, *name.span()), comment, item)
        if not names:
            yield Suppression("", comment, comment, item)


def _items(file: SourceFile, tree: Tree) -> Iterator[Item]:
    def item(start: int, end: int, pointer: Pointer | None) -> Item:
        first = file.position(start)[0]
        if pointer and first > 1 and file.line_text(first - 1).partition("#")[0].strip() == "-":
            first -= 1
        last = file.position(start + len(file.text[start:end].rstrip()))[0]
        return Item(first, last, indent_of(file.line_text(first)), pointer)

    def listed(holder: Node, pointer: Pointer) -> Iterator[Item]:
        return (item(node.start, node.end, (*pointer, index)) for index, node in enumerate(holder.items or ()))

    for number, document in enumerate(tree.documents):
        yield from listed(document, (number,))
        for name, (key, value) in (document.pairs or {}).items():
            holds_items = any(each.pairs for each in value.items or ())
            yield item(key.start, key.end if holds_items else max(key.end, value.end), None)
            if holds_items:
                yield from listed(value, (number, name))


def _item_for(file: SourceFile, items: list[Item], row: int, column: int) -> Item | None:
    def only_comments(first: int, last: int) -> bool:
        return all(file.line_text(each).lstrip().startswith("#") for each in range(first, last + 1))

    index = bisect_right(items, row, key=lambda item: item.first)
    above, below = items[index - 1] if index else None, items[index] if index < len(items) else None
    if above and row <= above.last:
        return above
    leads = below is not None and only_comments(row, below.first - 1)
    # Under an item's last key, and indented like it, a comment is still a line of that item.
    trails = above is not None and column > above.indent and only_comments(above.last + 1, row)
    if leads and below and not (trails and above and above.pointer and column > below.indent):
        return below
    return above if trails else None


class Silencer:
    """Lets through the problems that no comment silences, and remembers the comments that did."""

    def __init__(self, project: Project, suppressions: Iterable[Suppression]) -> None:
        self.project = project
        self.used: set[Suppression] = set()
        self.silenced: list[Problem] = []
        self._by_pointer: dict[tuple[str, str, Pointer | None], list[Suppression]] = defaultdict(list)
        self._by_file: dict[tuple[str, str], list[Suppression]] = defaultdict(list)
        for each in suppressions:
            if each.item:
                self._by_pointer[each.rule, each.name.path, each.item.pointer].append(each)
                self._by_file[each.rule, each.name.path].append(each)

    def sift(self, problems: list[Problem]) -> list[Problem]:
        """Return the problems that no comment silences."""
        if not self._by_file:
            return problems
        kept = []
        for problem in problems:
            rule, place = problem.rule, problem.silenced_at or problem.place
            if (rule, place.path) in self._by_file and (covering := self._covering(rule, place)):
                self.used.update(covering)
                self.silenced.append(problem)
            else:
                kept.append(problem)
        return kept

    def _covering(self, rule: str, place: Origin | Span) -> list[Suppression]:
        if isinstance(place, Origin):
            for depth in (2, 3):
                if own := self._by_pointer.get((rule, place.path, place.pointer[:depth])):
                    return own
        # A value that comes from an anchor or from the file's defaults is reported, and silenced, where it stands.
        row = position_of(self.project, place)[0]
        return [
            each for each in self._by_file[rule, place.path] if each.item and each.item.first <= row <= each.item.last
        ]


def silencing(project: Project, path: str, row: int, rule: str) -> Edit | None:
    """Return the edit that puts a comment above the item on this row."""
    file = project.files[path]
    for item in _items(file, tree_of(project, path)):
        if item.first <= row <= item.last:
            start = file.line_starts[item.first - 1]
            return Edit(start, start, f"{' ' * item.indent}# sr: ignore[{rule}]\n")
    return None

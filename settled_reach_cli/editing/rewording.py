"""New `text` and `notes` for lines, leaving every other value as it was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from settled_reach_cli.editing.writing import edited, edited_text
from settled_reach_cli.loading.read.file import read_text
from settled_reach_cli.loading.read.parse import parse
from settled_reach_cli.loading.yaml.edits import is_written_out, own_pair, removed, set_value, value_start
from settled_reach_cli.loading.yaml.nodes import Node, Tree, find
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Edit, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Pointer

FIELDS = ("text", "notes")
_ROUNDS = 8  # each follows a borrowed value one step further


class Rewording(NamedTuple):
    line: Line
    field: str
    words: str | None  # None takes the notes away


class CannotReword(SrError):
    def __init__(self, rewording: Rewording, why: str, cure: str) -> None:
        super().__init__(f"The {rewording.field} of {rewording.line.id} cannot be changed from here: {why}.", cure)
        self.rewording = rewording


def reworded(project: Project, rewordings: Iterable[Rewording]) -> dict[str, bytes]:
    """Return the new bytes of each file, which have been read back and found to differ in these words alone."""
    by_path = grouped(rewordings, lambda each: each.line.origin.path)
    return {path: _File(project, path, asked).reworded() for path, asked in by_path.items()}


class _File:
    def __init__(self, project: Project, path: str, asked: Sequence[Rewording]) -> None:
        self.config, self.file, self.asked = project.config, project.files[path], asked
        self.before = read_text(self.file, self.config)
        self.tree = tree = parse(self.file, self.config.limits).tree
        # Every line is held to its words, since any of them may borrow from one that changes.
        self.wanted = {(pointer, field): words for pointer, _, field, words in _values(tree)}
        for line, field, words in asked:
            node = find(tree, line.origin.pointer)[0].get(field)
            if words and node and node.is_block_text and not words.endswith("\n"):
                old = node.text or ""
                words += old[len(old.rstrip("\n")) :]  # the block's own ending, which nobody typed
            self.wanted[line.origin.pointer, field] = words

    def reworded(self) -> bytes:
        if self.file.encoding is None:
            raise CannotReword(self.asked[0], f"{self.file.path} is not UTF-8", "Mend what `sr lint` reports first.")
        for _ in range(_ROUNDS):
            if not (edits := self._next_edits()):
                break
            self.file = replace(self.file, text=edited_text(self.file, edits))
        self._check()
        return edited(self.file, [])

    def _next_edits(self) -> list[Edit]:
        """Return the next round's edits. Written-out values go first, so that a line can go on borrowing one."""
        text, tree = self.file.text, parse(self.file, self.config.limits).tree
        wrong = [(at, item, field) for at, item, field, words in _values(tree) if words != self.wanted.get((at, field))]
        wrong = [each for each in wrong if is_written_out(text, *each[1:])] or wrong
        edits = []
        for pointer, item, field in wrong:
            words, node = self.wanted.get((pointer, field)), item.get(field)
            lent = node and node.start in tree.aliased and is_written_out(text, item, field)
            if words is not None:
                edits.append(set_value(text, item, field, words))
            elif not lent and (pair := own_pair(item, field)):
                edits += removed(text, item, pair)
            else:
                raise CannotReword(
                    self._asked_for(pointer, field),
                    "they are shared with another line, through `&`, `*` or `<<`",
                    f"Change them in {self.file.path} itself.",
                )
        return edits or list(self._idle_anchors(tree))

    def _idle_anchors(self, tree: Tree) -> Iterator[Edit]:
        """Yield an edit to drop each `&name` which lost its last user, and would look like the first unquoted word."""
        for pointer, item, field, _ in _values(tree) if self.tree.aliased else ():
            node, was = item.get(field), find(self.tree, (*pointer, field))[0]
            idle = node and node.anchor and node.start not in tree.aliased and was.start in self.tree.aliased
            if node and idle and not node.style:
                yield Edit(node.start, value_start(self.file.text, node), "")

    def _asked_for(self, pointer: Pointer, field: str) -> Rewording:
        """Return the request for this value, or else the nearest above, which is the likeliest to have lent it."""
        earlier = [each for each in self.asked if each.field == field and each.line.origin.pointer <= pointer]
        return max(earlier, key=lambda each: each.line.origin.pointer) if earlier else self.asked[0]

    def _check(self) -> None:
        after = read_text(self.file, self.config)
        meant = dict(_leaves(self.before.documents, ()))
        for line, field, _ in self.asked:
            meant[(*line.origin.pointer, field)] = self.wanted[line.origin.pointer, field]
        found = dict(_leaves(after.documents, ()))
        differing = [pointer for pointer in meant | found if meant.get(pointer) != found.get(pointer)]
        if differing or len(after.problems) > len(self.before.problems):
            by_pointer = {(*each.line.origin.pointer, each.field): each for each in self.asked}
            anchored = (each for pointer, each in by_pointer.items() if find(self.tree, pointer)[0].anchor)
            culprit = next((by_pointer[each] for each in differing if each in by_pointer), None)
            raise CannotReword(
                culprit or next(anchored, self.asked[0]),
                f"{self.file.path} would not read back as meant, or something else in it would change too",
                "Make this change in the file itself.",
            )


def _values(tree: Tree) -> Iterator[tuple[Pointer, Node, str, str | None]]:
    """Yield each line's pointer and node, with each of the two fields and its words."""
    for number, document in enumerate(tree.documents):
        holder = document.get("lines")
        base: Pointer = (number, "lines") if holder else (number,)
        for (index, item), field in product(enumerate((holder or document).items or ()), FIELDS):
            yield (*base, index), item, field, node.text if (node := item.get(field)) else None


def _leaves(value: Any, pointer: Pointer) -> Iterator[tuple[Pointer, Any]]:
    if isinstance(value, dict | list):
        for step, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(each, (*pointer, step))
    else:
        yield pointer, value

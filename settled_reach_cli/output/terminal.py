"""Printing for people. Everything printed is text, never markup, and control characters are shown, not sent."""

import io
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

from settled_reach_cli.model.prose import width
from settled_reach_cli.model.vocabulary import Relationship
from settled_reach_cli.model.wording import listing

if TYPE_CHECKING:
    from rich.console import Console
    from rich.status import Status
    from rich.text import Text

Part = str | tuple[str, str]  # text, or text and a rich style
Cell = Part | list[Part]
ShownPath = Callable[[str], str]  # a path in the project, to the path that the reader is shown

RELATIONSHIP_STYLES = {
    Relationship.UNKNOWN: "",
    Relationship.KNOWN: "cyan",
    Relationship.FRIENDLY: "green",
    Relationship.PERSON_OF_INTEREST: "color(214)",
    Relationship.HOSTILE: "red",
}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def place(shown_path: ShownPath, path: str, *position: int | None) -> str:
    """Return `path:line:column`, as far as it is known: `place(shown_path, finding.path, finding.line)`."""
    return ":".join([shown_path(path), *(str(each) for each in position if each)])


def printed(show: Callable[["Printer"], object]) -> str:
    """Return as plain text what `show` prints: `printed(lambda out: print_tree(out, graph))`."""
    text = io.StringIO()
    show(Printer(text))
    return text.getvalue()


def _pieces(cell: Cell) -> list[tuple[str, str]]:
    parts = cell if isinstance(cell, list) else [cell]
    return [(visible(part), "") if isinstance(part, str) else (visible(part[0]), part[1]) for part in parts]


def _plain(cell: Cell) -> str:
    return "".join(text for text, _ in _pieces(cell))


class Printer:
    """On a terminal, rich colours and wraps. Elsewhere rows stay whole and plain, and rich is never imported."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream = stream or sys.stdout
        self.is_terminal = self.stream.isatty()
        self.is_unicode = "utf" in (getattr(self.stream, "encoding", None) or "utf").lower()

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        colours = None if os.environ.get("NO_COLOR") else "auto"
        return Console(file=self.stream, color_system=colours, markup=False, highlight=False, emoji=False)  # type: ignore[arg-type]

    def _text(self, cell: Cell) -> "Text":
        from rich.text import Text

        return Text.assemble(*_pieces(cell), overflow="fold")

    def write(self, text: str) -> None:
        """As it is. If the reader has gone, the rest is dropped and the exit code stays true."""
        try:
            self.stream.write(text)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())

    def line(self, *parts: Part, indent: int = 0, wrap: bool = True) -> None:
        if not self.is_terminal or not parts:
            self.write((" " * indent + _plain(list(parts))).rstrip() + "\n")
            return
        text = self._text(list(parts))
        for row in text.wrap(self._console, max(20, self._console.width - indent)) if wrap else [text]:
            row.rstrip()
            row.pad_left(indent)
            self._console.print(row, soft_wrap=True)

    def heading(self, text: str) -> None:
        self.line()
        self.line((text, "bold"))

    def dim(self, *texts: str | None, indent: int = 0) -> None:
        """A dim row for each text that is not empty: `out.dim(hint, "`sr why` says why.")`."""
        for text in filter(None, texts):
            self.line((text, "dim"), indent=indent)

    def help(self, cure: str) -> None:
        """`help: ` and the cure, if there is one."""
        if cure:
            self.line(("help: ", "cyan"), cure, indent=2)

    def note(self, text: str, indent: int = 2) -> None:
        """`note: ` and the text, if there is one."""
        if text:
            self.line(("note: ", "yellow"), text, indent=indent)

    def more(self, total: int, most: int | None, ending: str = " (--all)") -> None:
        """End a list that was cut to `items[:most]`, if it lost any: `out.more(7, 5)` says "and 2 more (--all)"."""
        if most is not None and total > most:
            self.dim(f"and {total - most:,} more{ending}", indent=2)

    def summary(self, groups: Mapping[str, Sequence[str]], how: str) -> None:
        """In place of a long list: each group's size and first names, and `how` to see more."""
        rows: list[list[Cell]] = [
            [f"{len(names):,}", (label, "bold"), listing(names, most=2)] for label, names in groups.items() if names
        ]
        self.table(rows, indent=0, right=[0])
        self.line()
        self.dim(how, "To list everything, add `| more` to the command.")

    def section(
        self, title: str, rows: Iterable[Sequence[Cell]], columns: Sequence[str] = (), right: Sequence[int] = ()
    ) -> None:
        """A blank row, the title if any, and a table under dim column names; or nothing, if there are no rows.

        For example, `out.section("Goals", rows, ["", "reached", "in minute"], right=[1])`.
        """
        if cells := list(rows):
            self.line()
            if title:
                self.line((title, "bold"))
            self.table([[(name, "dim") for name in columns], *cells] if columns else cells, right=right)

    def table(self, rows: Iterable[Sequence[Cell]], indent: int = 2, right: Sequence[int] = ()) -> None:
        """Columns without rules. On a terminal the last column wraps under itself. `right` columns align right."""
        cells = list(rows)
        widths = [max(width(_plain(cell)) for cell in column) for column in zip(*cells, strict=True)]
        for row in cells:
            parts: list[Part] = []
            for index, cell in enumerate(row):
                gap = " " * (widths[index] - width(_plain(cell)))
                parts += [gap, *_pieces(cell), "  "] if index in right else [*_pieces(cell), gap + "  "]
            lead = indent + sum(widths[:-1]) + 2 * (len(widths) - 1)
            if not self.is_terminal or lead + width(_plain(row[-1])) <= self._console.width or len(row) - 1 in right:
                self.line(*parts[:-1], indent=indent, wrap=False)
                continue
            head = parts[: -len(_pieces(row[-1])) - 1]
            if self._console.width - lead < 30:
                self.line(*head, indent=indent, wrap=False)
                self.line(*_pieces(row[-1]), indent=indent + 4)
                continue
            for number, rest in enumerate(self._text(row[-1]).wrap(self._console, self._console.width - lead)):
                rest.rstrip()
                self._console.print(
                    self._text([" " * lead] if number else [" " * indent, *head]) + rest, soft_wrap=True
                )


class Progress:
    def __init__(self, label: str) -> None:
        self.label = label
        self.status: Status | None = None

    def update(self, label: str) -> None:
        self.label = label
        if self.status:
            self.status.update(self._text())

    def _text(self) -> "Text":
        from rich.text import Text

        return Text(visible(self.label), overflow="ellipsis", no_wrap=True)

    def show(self) -> None:
        from rich.console import Console

        status = Console(stderr=True).status(self._text(), spinner="line")
        status.start()
        self.status = status


@contextmanager
def working(label: str) -> Iterator[Progress]:
    """Shows a spinner on standard error, if that is a terminal and the work takes long enough to wonder."""
    progress = Progress(label)
    if not sys.stderr.isatty():
        yield progress
        return
    timer = threading.Timer(0.7, progress.show)
    timer.start()
    try:
        yield progress
    finally:
        timer.cancel()
        timer.join()
        if progress.status:
            progress.status.stop()

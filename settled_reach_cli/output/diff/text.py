"""An outline in the terminal, and as Markdown, where nothing that a writer typed is read as markup."""

import re
from collections.abc import Iterator, Sequence

from settled_reach_cli.analysis.diff.compare import Changes
from settled_reach_cli.output.diff.outline import ASIDE, NAME, SAID, Entry, Section, compared, conclusion, outline
from settled_reach_cli.output.terminal import Part, Printer, ShownPath, visible

_ENTRIES_SHOWN = 40  # in one section
MOST_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters
_FRAME_BYTES = 200  # a section's title, and its last row
_LONGEST_PART = 600
# What is markup anywhere; an underscore that is not inside a word; and what would start a list or a rule.
_PUNCTUATION = re.compile(r"[\\`*\[\]<>&~|$#]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)[-+]|(?<=\d)[.)](?!\S)")
# GitHub finds mentions, issue numbers, addresses and emoji after escapes are gone, so those need a joiner too.
_LINKED = re.compile(r"(?<=[@#])(?=\S)|(?<=:)(?=//|[\w+-]+:)|(?<=www)(?=\.)|(?<=GH)(?=-\d)", re.I)
_JOINER = "\u2060"


def print_changes(out: Printer, changes: Changes, base: str | None, shown_path: ShownPath, everything: bool) -> None:
    sections = outline(changes, shown_path, everything)
    out.line((compared(changes, base), ASIDE))
    out.line()
    for section in sections:
        out.line((f"{section.title} ({section.size:,})", f"bold underline {section.style}"))
        shown = section.size if everything else min(section.size, _ENTRIES_SHOWN)
        for _, (heading, *details) in zip(range(shown), section.entries, strict=False):
            out.line(*heading, indent=2)
            for detail in details:
                out.line(*detail, indent=4)
        if shown < section.size:
            out.line((f"and {section.size - shown:,} more (--all)", ASIDE), indent=2)
        out.line()
    style = "yellow" if any(each.is_urgent for each in sections) else "green"
    out.line((conclusion(changes, sections), f"bold {'red' if changes.fails else style}"))


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " * (len(fence) > 1)
    return f"{fence}{pad}{text}{pad}{fence}" if text else ""


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", _LINKED.sub(_JOINER, text)).replace(_JOINER, "&#8288;")


def _prose(text: str) -> str:
    """Return one of our messages as Markdown. What it puts between backticks stays code."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", visible(text))
    return "".join(_code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces))


def _part(part: Part) -> str:
    text, style = (part, "") if isinstance(part, str) else part
    text = text if len(text) <= _LONGEST_PART else text[:_LONGEST_PART] + "..."
    if style == SAID:
        return f'"{_escaped(visible(text))}"'
    return _code(visible(text)) if style == NAME else _prose(text)


def _item(entry: Entry) -> str:
    rows = ("".join(map(_part, row)).strip() for row in entry)
    return "- " + "<br>".join(rows) + "\n"


def _section(section: Section, room: int) -> Iterator[str]:
    title = f"{section.title} ({section.size:,})"
    yield f"\n### {title}\n\n" if section.is_urgent else f"\n<details><summary>{title}</summary>\n\n"
    for shown, entry in enumerate(section.entries):
        item = _item(entry)
        if (room := room - len(item.encode())) < 0:
            yield f"- and {section.size - shown:,} more, which `sr diff` lists with `--all`\n"
            break
        yield item
    if not section.is_urgent:
        yield "\n</details>\n"


def changes_markdown(changes: Changes, base: str | None, shown_path: ShownPath, notes: Sequence[str]) -> str:
    sections = outline(changes, shown_path)
    text = f"## What this does to the story\n\n**{conclusion(changes, sections)}** {_part(compared(changes, base))}\n"
    text += "".join(f"\n> {_part(note)}\n" for note in notes)
    for index, section in enumerate(sections):
        waiting = len(sections) - index
        left = MOST_BYTES - len(text.encode()) - _FRAME_BYTES * waiting
        # An urgent section may take half of what is left; the others share it.
        text += "".join(_section(section, left // min(waiting, 2) if section.is_urgent else left // waiting))
    return text

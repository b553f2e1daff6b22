"""A comparison in the terminal."""

from settled_reach_cli.analysis.diff.compare import Changes
from settled_reach_cli.output.diff.entries import ASIDE
from settled_reach_cli.output.diff.outline import compared, conclusion, outline
from settled_reach_cli.output.terminal import Printer, ShownPath

_ENTRIES_SHOWN = 40  # in one section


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

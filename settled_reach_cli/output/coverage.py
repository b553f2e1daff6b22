"""Coverage and word counts, as text and as JSON."""

import math
from collections.abc import Iterator, Sequence

from settled_reach_cli.analysis.coverage.grid import (
    OPENING_TRIGGERS,
    Check,
    Coverage,
    Grid,
    Mark,
    Share,
    Square,
    in_file_order,
)
from settled_reach_cli.analysis.coverage.word_counts import Tally, WordCounts
from settled_reach_cli.analysis.verdicts import Verdict
from settled_reach_cli.model.config import INTENDED
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Phase, Relationship
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.production import print_languages, progress_json
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Cell, Part, Printer
from settled_reach_cli.output.why import VERDICT_STYLES
from settled_reach_cli.translation import Progress

_GRIDS, _ROWS = 2, 10  # how many NPCs fit a screen as grids, and as a row each
_NAMED = 8  # lines out of reach, for each character
# A mark's sign, style and meaning. The signs carry it where there is no colour.
MARKS = {
    "silent": ("!", "bold red", "silence"),
    "runs_out": ("x", "yellow", "every line plays once, then silence"),
    "lone": ("*", "yellow", "only one line repeats"),
    "gated": ("?", "cyan", "every line has prerequisites"),
    "not_owed": ("-", "dim", "silence, which is fine below tier 1, or while they are away"),
}
CHECKS = {
    "plays": ("[x]", "green", "plays"),
    "dormant": ("[~]", "yellow", "dormant"),
    "dead": ("[!]", "bold red", "can never play"),
    "missing": ("[ ]", "bold red", "missing"),
    "not_owed": ("[-]", "dim", "optional"),
}


def percent(share: Share) -> str:
    """Return the share rounded down, so that 100% means every line."""
    if not share.total:
        return "n/a"
    return f"{math.floor(1000 * share.counts[Verdict.REACHABLE] / share.total) / 10:g}%"


def shortfall(share: Share) -> str:
    others = (each for each in Verdict if each != Verdict.REACHABLE and share.counts[each])
    # What one character cannot reach may play for another, so "dead" would mislead.
    words = {Verdict.DEAD: "out of reach"} if share.character else {}
    return ", ".join(f"{share.counts[each]:,} {words.get(each, each)}" for each in others)


def _share_json(share: Share) -> dict[str, object]:
    counts = {str(verdict): share.counts[verdict] for verdict in Verdict}
    return fields(share, "character engine", lines=share.total) | counts | fields(share, "percent out_of_reach")


def _grid_json(grid: Grid) -> dict[str, object]:
    return {
        "npc": grid.pool.npc.id,
        "name": grid.pool.label,
        "tier": grid.pool.npc.tier,
        "cells": [
            {
                "relationship": relationship,
                "phase": phase,
                "count": square.size,
                "mark": square.mark,
                "lines": in_file_order(group.heard for group in square.groups),
            }
            for (relationship, phase), square in grid.squares.items()
        ],
        "greetings": [{"name": each.greeting.name, **fields(each, "status lines")} for each in grid.checklist],
    }


def coverage_json(result: Coverage, least: float | None, failure: str | None) -> dict[str, object]:
    return {
        **fields(result.share, "engine character percent"),
        "fail_under": least,
        "passed": failure is None,
        "shares": [_share_json(each) for each in result.shares],
        "grids": [_grid_json(each) for each in result.grids],
        "openings": [{"character": name, "lines": lines} for name, lines in result.openings.items()],
    }


def gate_failure(result: Coverage, least: float | None) -> str | None:
    """Return why the gate fails, if it does."""
    share = result.share
    if least is None:
        return None
    if (share.percent or 0) < least:
        whose = f" for the {share.character}" if share.character else ""
        cure = (
            f" `--engine {INTENDED.name}` counts dormant lines as reachable." if share.counts[Verdict.DORMANT] else ""
        )
        return (
            f"{percent(share)} of lines are reachable{whose}, which is under {least:g}% ({shortfall(share)}). "
            f"`sr why --all` gives each line's verdict.{cure}"
        )
    if result.unread:
        return (
            f"Part of {listing(result.unread, most=3)} could not be read, so the true share is not known. "
            f"`sr lint` says why."
        )
    return None


def _square(square: Square) -> Part:
    if square.mark is None:
        return f"{square.size} "
    sign, style, _ = MARKS[square.mark]
    return ("- " if square.mark == "not_owed" else f"{square.size}{sign}"), style


def _check(check: Check) -> list[Part]:
    box, style, _ = CHECKS[check.status]
    return [(box, style), f" {check.greeting.name.replace('_', ' ')}"]


def _grid_rows(grid: Grid) -> Iterator[list[Cell]]:
    checks: Iterator[Cell] = (_check(check) for check in grid.checklist if grid.has_greetings)
    yield ["", *((phase, "dim") for phase in Phase), ("greetings" if grid.has_greetings else "", "dim")]
    for relationship in Relationship:
        squares = (_square(grid.squares[relationship, phase]) for phase in Phase)
        yield [(str(relationship), RELATIONSHIP_STYLES[relationship]), *squares, next(checks, "")]


def _print_grid(out: Printer, grid: Grid) -> None:
    npc = grid.pool.npc
    about = [f"tier {npc.tier}"] if npc.declared else []
    about += [f"{plural(len(grid.unheard), 'line')} dormant or dead, and not counted"] if grid.unheard else []
    out.line((grid.pool.label, "bold"), (f"  ({'; '.join(about)})" if about else "", "dim"))
    out.table(_grid_rows(grid), right=range(1, len(Phase) + 1))
    out.line()


def _print_openings(out: Printer, openings: dict[str, list[Line]]) -> None:
    if not openings:
        return
    out.line(("Thoughts that can open the game", "bold"))
    none: Cell = (f"none: write one on {listing(OPENING_TRIGGERS, 'or')}, with no prerequisites", "yellow")
    out.table([name, listing((line.id for line in lines), most=2) or none] for name, lines in openings.items())
    out.line()


def _print_out_of_reach(out: Printer, result: Coverage) -> None:
    for share in result.shares:
        if share.engine == result.share.engine and share.out_of_reach:
            label = f"Out of the {share.character}'s reach: " if share.character else "Dead: "
            flag = f" --character {share.character}" if share.character else ""
            out.line((label, "bold"), listing(share.out_of_reach, most=_NAMED), ".")
            out.dim(f"`sr why --all{flag}` says why.", indent=2)
            out.line()


def _share_rows(result: Coverage) -> Iterator[list[Cell]]:
    """Engines that give the same figures share a row."""
    for alike in grouped(result.shares, lambda each: (each.character, each.total, shortfall(each))).values():
        share, engines = alike[0], ", ".join(each.engine for each in alike)
        figure = percent(share), "bold" if result.share in alike else ""
        count = f"{share.counts[Verdict.REACHABLE]:,} of {share.total:,}"
        yield [(engines, "dim"), share.character or "anyone", figure, count, (shortfall(share), "dim")]


def _grid_in_brief(grid: Grid) -> list[Cell]:
    """Return the NPC's worst mark with the relationships that have it, and the greetings that do not play."""
    sizes = [square.size for square in grid.squares.values()]
    faults: list[Part] = []
    if mark := next((each for each in Mark if each != Mark.NOT_OWED and grid.marked(each)), None):
        _, style, meaning = MARKS[mark]
        faults.append((f"{meaning} when {listing(dict.fromkeys(x for x, _ in grid.marked(mark)), 'or')}. ", style))
    for status, checks in grouped(grid.checklist, lambda each: each.status).items():
        if status not in ("plays", "not_owed"):
            faults.append((f"{plural(len(checks), 'greeting')} {status}. ", CHECKS[status][1]))
    return [(grid.pool.label, "bold"), f"{min(sizes)} to {max(sizes)}", faults]


def _print_grids(out: Printer, grids: Sequence[Grid]) -> None:
    if out.is_terminal and len(grids) > _GRIDS:
        worst = sorted(grids, key=lambda grid: [-len(grid.marked(mark)) for mark in Mark])
        out.line(("Lines that can play at one time", "bold"), ("  (--npc NAME draws the grid)", "dim"))
        out.table(map(_grid_in_brief, worst[:_ROWS]))
        out.more(len(grids), _ROWS, ", none of them worse")
    else:
        for grid in grids:
            _print_grid(out, grid)
        out.line("Each number is how many lines can play there, given the right place and knowledge.")
        used = {square.mark for grid in grids for square in grid.squares.values()}
        statuses = {check.status for grid in grids if grid.has_greetings for check in grid.checklist}
        legend = [each for mark, each in MARKS.items() if mark in used]
        legend += [(box, style, f"greeting: {note}") for key, (box, style, note) in CHECKS.items() if key in statuses]
        out.table([(sign, style), meaning] for sign, style, meaning in legend)
    out.line()


def print_coverage(out: Printer, result: Coverage, least: float | None, failure: str | None) -> None:
    if least is not None:
        passed = f"{percent(result.share)} of lines are reachable, and {least:g}% is required."
        out.line(("Failed: ", "bold red") if failure else ("Passed: ", "bold green"), failure or passed)
        out.line()
    if silent := [grid.pool.label for grid in result.grids if grid.marked(Mark.SILENT)]:
        out.line(("Falls silent somewhere: ", "bold red"), listing(silent, most=8), ".")
        out.line()
    _print_out_of_reach(out, result)
    if result.grids:
        _print_grids(out, result.grids)
    _print_openings(out, result.openings)
    out.line(("Lines that can be reached, by engine and character", "bold"))
    out.table(_share_rows(result), right=(2, 3))


def _tally_json(tally: Tally) -> dict[str, object]:
    return {
        "lines": tally.lines.total(),
        "words": tally.words.total(),
        "shared": tally.shared,
        "verdicts": {str(each): {"lines": tally.lines[each], "words": tally.words[each]} for each in Verdict},
    }


def stats_json(project: Project, result: WordCounts, engine: str, languages: Sequence[Progress]) -> dict[str, object]:
    return {
        "engine": engine,
        "written": _tally_json(result.written),
        "recorded": _tally_json(result.recorded),
        "npcs": [
            {"id": name, "name": project.name_of(name), **_tally_json(each)} for name, each in result.npcs.items()
        ],
        "characters": [{"id": name, **_tally_json(each)} for name, each in result.characters.items()],
        "languages": [progress_json(each) for each in languages],
    }


def _stats_rows(project: Project, result: WordCounts) -> Iterator[list[Cell]]:
    verdicts = [each for each in Verdict if result.written.lines[each] and each != Verdict.REACHABLE]

    def heading(title: str) -> list[Cell]:
        return [(title, "bold"), *((str(each), "dim") for each in ("lines", "words", "shared", *verdicts))]

    def row(name: str, tally: Tally) -> list[Cell]:
        counts = (tally.shared, *(tally.lines[each] for each in verdicts))
        totals = (f"{tally.lines.total():,}", f"{tally.words.total():,}")
        return [f"  {name}", *totals, *(f"{count:,}" if count else ("-", "dim") for count in counts)]

    blank: list[Cell] = [""] * len(heading(""))
    yield heading("NPCs")
    yield from (row(project.name_of(name), tally) for name, tally in result.npcs.items())
    yield blank
    yield heading("Characters' own voices")
    yield from (row(name, tally) for name, tally in result.characters.items())
    yield blank
    yield [*heading("Verdicts")[:3], *blank[3:]]
    for each in (Verdict.REACHABLE, *verdicts):
        counts = (f"{result.written.lines[each]:,}", f"{result.written.words[each]:,}")
        yield [(f"  {each}", VERDICT_STYLES[each]), *counts, *blank[3:]]


def print_stats(out: Printer, project: Project, result: WordCounts, languages: Sequence[Progress]) -> None:
    def size(tally: Tally) -> str:
        return f"{plural(tally.lines.total(), 'line')}, {plural(tally.words.total(), 'word')}"

    rows = list(_stats_rows(project, result))
    out.table(rows, indent=0, right=range(1, len(rows[0])))
    out.line()
    if languages:
        print_languages(out, languages)
        out.line()
    out.line(("Written: ", "bold"), size(result.written), ".")
    again = ", since each voice records the lines that it shares" if result.written.shared else ""
    out.line(("To record: ", "bold"), size(result.recorded), again, ".")
    if dead := result.recorded.lines[Verdict.DEAD]:
        words = plural(result.recorded.words[Verdict.DEAD], "word")
        out.line(f"Of that, {plural(dead, 'line')} ({words}) can never play. `sr why --all` says why.")

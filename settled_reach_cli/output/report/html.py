"""The report: one HTML page that needs nothing else."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from settled_reach_cli import __version__
from settled_reach_cli.analysis.coverage.grid import Grid, Mark, coverage
from settled_reach_cli.analysis.coverage.pools import Cell, cells_in_words
from settled_reach_cli.analysis.coverage.word_counts import word_counts
from settled_reach_cli.analysis.graph import node_id
from settled_reach_cli.analysis.playtest.figures import Playtest
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.loading.positions import where
from settled_reach_cli.model.vocabulary import Phase, Relationship, Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.coverage import CHECKS, MARKS, percent, shortfall
from settled_reach_cli.output.playtest import with_margin, with_range
from settled_reach_cli.output.report.data import report_data
from settled_reach_cli.output.report.endings import Endings
from settled_reach_cli.output.report.playtest import pictures
from settled_reach_cli.output.report.promises import PromiseVerdicts, named_in

_SCRIPTS = ("common.js", "findings.js", "grids.js", "graph.js", "witness.js", "lines.js", "main.js")


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _allowed(source: str) -> str:
    """Return the hash by which the page's security policy lets only this script run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _running_out(grid: Grid) -> list[Cell]:
    return [cell for cell, square in grid.squares.items() if square.mark == Mark.RUNS_OUT]


def _notes(notes: Sequence[str], verdicts: Verdicts) -> list[str]:
    """Return the notes, less the one on unreadable lines if the page counts them all among the dead."""
    counted = f"{plural(len(verdicts.unreadable), 'line')} could not be read"
    return [note for note in notes if not note.startswith(counted)]


def report_page(
    title: str,
    report: Report,
    verdicts: Verdicts,
    notes: Sequence[str],
    promises: PromiseVerdicts,
    endings: Endings,
    playtest: Playtest | str,
) -> str:
    """Return the page. In place of a playtest, it takes the reason that there is none."""
    covered = coverage(verdicts)
    shown = report_data(report, verdicts, covered, [*(each.witness for each in promises.proofs), *endings.witnesses])
    # With no `<` in it, nothing in the data can end its element.
    data = json.dumps(shown, separators=(",", ":")).replace("<", "\\u003c")
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    pages = Environment(
        loader=FunctionLoader(_asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters.update(
        node_id=node_id,
        where=lambda place: where(report.project, place),
        named_in=named_in,
        plural=plural,
        listing=listing,
        percent=percent,
        with_margin=with_margin,
        with_range=with_range,
        shortfall=shortfall,
        running_out=_running_out,
        in_words=cells_in_words,
        number="{:,}".format,
        spaced=lambda name: name.replace("_", " "),
    )
    return pages.get_template("report.html").render(
        title=title,
        version=__version__,
        notes=_notes(notes, verdicts),
        unreadable=len(verdicts.unreadable),
        left_to_the_game=shown["left_to_the_game"],
        findings=shown["findings"],
        silent=[grid for grid in covered.grids if grid.silent or _running_out(grid)],
        project=verdicts.project,
        promises=promises,
        endings=endings,
        playtest=playtest if isinstance(playtest, str) else pictures(playtest),
        coverage=covered,
        budget=word_counts(verdicts, report.project),
        counts={severity: report.count(severity) for severity in Severity},
        marks=MARKS,
        checks=CHECKS,
        verdicts=list(Verdict),
        relationships=list(Relationship),
        phases=list(Phase),
        data=Markup(data),
        style=Markup(_asset("report.css")),
        script=Markup(script),
        script_hash=_allowed(script),
    )

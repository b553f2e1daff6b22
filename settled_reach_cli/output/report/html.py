"""The report: one HTML page that needs nothing else."""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from settled_reach_cli import __version__
from settled_reach_cli.analysis.coverage.grid import Mark, coverage
from settled_reach_cli.analysis.coverage.pools import cells_in_words
from settled_reach_cli.analysis.coverage.word_counts import word_counts
from settled_reach_cli.analysis.graph import node_id
from settled_reach_cli.analysis.playtest.figures import LineFigures, Playtest, TalkFigures, playtest
from settled_reach_cli.analysis.playtest.plan import PlayerKind, plan_for
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.loading.positions import where
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Phase, Relationship, Severity
from settled_reach_cli.model.wording import listing, plural, spaced
from settled_reach_cli.output.coverage import CHECKS, MARKS, percent, shortfall
from settled_reach_cli.output.playtest import assumed_in_words, plan_in_words, seeker_hint, with_margin, with_range
from settled_reach_cli.output.report.checks import Endings, PromiseVerdicts, named_in
from settled_reach_cli.output.report.data import Steps, report_data

_MOST_RUNS = 30
_FEWEST_RUNS = 10  # fewer would show little but chance
_WORK = 15_000  # runs times lines
_MOST_CELLS = 120  # for one voice and one character
_EXCHANGES = range(2, 13)  # the last stands for any later one too


class Strip(NamedTuple):
    """One voice's lines for one character, the most heard first."""

    cells: list[LineFigures]
    heard: int
    total: int
    every: int  # the cells are one line in so many


def short_playtest(
    analysis: Analysis, profile: Profile | None, runs: int | None, player: PlayerKind, progress: Callable[[str], None]
) -> Playtest | str:
    """Return a playtest, by default one that adds little to the report's time; or the reason that there is none."""
    project = analysis.project.as_written
    if not project.lines or not project.characters:
        return "There is nothing to play yet."
    if runs is None:
        runs = min(_MOST_RUNS, _WORK // len(project.lines))
        if runs < _FEWEST_RUNS:
            return (
                f"With {plural(len(project.lines), 'line')}, a playtest would hold the report up, so it was left out. "
                "`sr report --runs 100` puts one in, and `sr playtest` prints the figures."
            )
    if not runs:
        return "The playtest was left out, by `--runs 0`."
    plan = plan_for(project, runs, player=player, profile=profile)
    return playtest(project, plan, None, lambda done: progress(f"Played {done:,} of {runs:,} runs"), analysis)


def _playtest_command(test: Playtest) -> str:
    plan = test.plan
    engine = "" if plan.profile == test.project.config.engine else f" --engine {plan.profile.name}"
    return f"sr playtest --runs {plan.runs} --player {plan.player}{engine}"


def _voice(project: Project, line: Line) -> str:
    if line.is_monologue:
        return "Thoughts"
    return "Options" if line.when.by_player else project.speaker_name(line)


def _strips(test: Playtest) -> dict[str, dict[str, Strip]]:
    """Return them by voice, then character."""
    by_voice = grouped(test.lines, lambda each: _voice(test.project, each.line))
    largest_first = sorted(by_voice.items(), key=lambda pair: -len(pair[1]))
    return {voice: {name: _strip(lines, name) for name in test.plan.characters} for voice, lines in largest_first}


def _strip(lines: list[LineFigures], character: str) -> Strip:
    theirs = [each for each in lines if character in each.by_character]
    theirs.sort(key=lambda each: (-each.by_character[character].value, bool(each.why_not)))
    every = ceil(len(theirs) / _MOST_CELLS) or 1
    return Strip(theirs[::every], sum(each.by_character[character].value > 0 for each in theirs), len(theirs), every)


def _first_repeats(npc: TalkFigures) -> list[float]:
    """Return the share of first repeats that come at each exchange."""
    counts = Counter(min(exchange, _EXCHANGES[-1]) for exchange in npc.first_repeats)
    return [counts[exchange] / (counts.total() or 1) for exchange in _EXCHANGES]


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _allowed(source: str) -> str:
    """Return the hash by which the page's security policy lets only this script run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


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
    covered, steps = coverage(verdicts), Steps()
    script = '"use strict";\n' + _asset("views.js") + _asset("page.js")
    pages = Environment(
        loader=FunctionLoader(_asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.filters.update(
        witness_node=steps.add,
        node_id=node_id,
        where=lambda place: where(report.project, place),
        named_in=named_in,
        plural=plural,
        listing=listing,
        percent=percent,
        with_margin=with_margin,
        with_range=with_range,
        shortfall=shortfall,
        plan_in_words=plan_in_words,
        assumed_in_words=assumed_in_words,
        seeker_hint=seeker_hint,
        command=_playtest_command,
        strips=_strips,
        first_repeats=_first_repeats,
        in_words=cells_in_words,
        number="{:,}".format,
        spaced=spaced,
    )
    return pages.get_template("report.html").render(
        title=title,
        version=__version__,
        notes=_notes(notes, verdicts),
        unreadable=len(verdicts.unreadable),
        silent=[grid for grid in covered.grids if grid.marked(Mark.SILENT) or grid.marked(Mark.RUNS_OUT)],
        project=verdicts.project,
        promises=promises,
        endings=endings,
        playtest=playtest,
        exchanges=_EXCHANGES,
        coverage=covered,
        budget=word_counts(verdicts, report.project),
        counts={severity: report.count(severity) for severity in Severity},
        marks=MARKS,
        checks=CHECKS,
        verdicts=list(Verdict),
        relationships=list(Relationship),
        phases=list(Phase),
        data=report_data(report, verdicts, covered, steps),
        style=Markup(_asset("report.css")),
        script=Markup(script),
        script_hash=_allowed(script),
    )

"""The report's short playtest, and its pictures: who hears what, and when the repeats begin."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from settled_reach_cli.analysis.playtest.figures import LineFigures, NpcFigures, Playtest, playtest
from settled_reach_cli.analysis.playtest.plan import PlayerKind, plan_for
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.playtest import assumed_in_words, plan_in_words, seeker_hint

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


class Pictures(NamedTuple):
    test: Playtest
    heading: str
    command: str
    hint: str
    assumed: str
    voices: dict[str, dict[str, Strip]]  # by voice, then character
    exchanges: range
    repeats: list[tuple[NpcFigures, list[float]]]  # the share of first repeats that come at each exchange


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


def pictures(test: Playtest) -> Pictures:
    plan = test.plan
    engine = "" if plan.profile == test.project.config.engine else f" --engine {plan.profile.name}"
    return Pictures(
        test,
        plan_in_words(test),
        f"sr playtest --runs {plan.runs} --player {plan.player}{engine}",
        seeker_hint(test),
        assumed_in_words(test.project.config.assumed),
        _voices(test),
        _EXCHANGES,
        [(each, _first_repeats(each)) for each in test.npcs],
    )


def _voice(project: Project, line: Line) -> str:
    if line.is_monologue:
        return "Thoughts"
    return "Options" if line.when.by_player else project.speaker_name(line)


def _voices(test: Playtest) -> dict[str, dict[str, Strip]]:
    by_voice = defaultdict(list)
    for each in test.lines:
        by_voice[_voice(test.project, each.line)].append(each)
    largest_first = sorted(by_voice.items(), key=lambda pair: -len(pair[1]))
    return {voice: {name: _strip(lines, name) for name in test.plan.characters} for voice, lines in largest_first}


def _strip(lines: list[LineFigures], character: str) -> Strip:
    theirs = [each for each in lines if character in each.by_character]
    theirs.sort(key=lambda each: (-each.by_character[character].value, bool(each.why_not)))
    every = ceil(len(theirs) / _MOST_CELLS) or 1
    return Strip(theirs[::every], sum(each.by_character[character].value > 0 for each in theirs), len(theirs), every)


def _first_repeats(npc: NpcFigures) -> list[float]:
    counts = Counter(min(exchange, _EXCHANGES[-1]) for exchange in npc.first_repeats)
    return [counts[exchange] / (counts.total() or 1) for exchange in _EXCHANGES]

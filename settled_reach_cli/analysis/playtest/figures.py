"""A playtest: its runs added up, and those worth keeping as scenarios."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from settled_reach_cli.analysis.playtest.margins import Median, Share, median, rate, share
from settled_reach_cli.analysis.playtest.plan import Plan
from settled_reach_cli.analysis.playtest.players import Cast
from settled_reach_cli.analysis.playtest.run import Mark, Record, Run, Talks, play_runs
from settled_reach_cli.analysis.playtest.unheard import Unheard
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.engine.state import before_start
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ARRIVAL, CONFRONTATION
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.translation.indexes import is_for

_PLAYERS_SITUATIONS = {*DERIVED, ARRIVAL, CONFRONTATION}
_PLAYERS_TRIGGERS = {*RAISED, "enter_location", "time_idle", "post_conversation"}
_WORST_NPCS = 3  # of whom a run is saved


class LineFigures(NamedTuple):
    line: Line
    heard: Share  # of the runs whose character it is for
    by_character: Mapping[str, Share]
    why_not: str  # words that follow "it", where no run could have heard it
    missed: str = ""  # likewise, where one could have, and none did


class TalkFigures(NamedTuple):
    """What one NPC said, or what was thought on one trigger."""

    id: str
    exchanges: int
    runs: int  # that had any
    first_repeats: list[int]  # one for each run that had a repeat
    repeat_rate: Share
    silent_rate: Share

    @property
    def first_repeat(self) -> Median | None:
        return median(self.first_repeats)


class GoalFigures(NamedTuple):
    id: str  # of a `can_always`, or of an ending
    character: str
    reached: Share
    minutes: Median | None


class BrokenFigures(NamedTuple):
    id: str
    character: str
    broken: Share
    soonest: Mark
    record: Record  # of that run


class Playtest(NamedTuple):
    """Each list of figures has the worst first."""

    project: Project
    plan: Plan
    records: list[Record]
    lines: list[LineFigures]
    npcs: list[TalkFigures]
    thoughts: list[TalkFigures]
    goals: list[GoalFigures]
    endings: list[GoalFigures]
    broken: list[BrokenFigures]


def playtest(
    project: Project,
    plan: Plan,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    analysis: Analysis | None = None,
) -> Playtest:
    """Play the runs, and return their figures. `progress` is told how many are done. `analysis` saves making one."""
    records = []
    for record in play_runs(project, plan, jobs):
        records.append(record)
        if progress:
            progress(len(records))
    analysis = analysis or Analysis(project, plan.profile)
    by_character = grouped(records, lambda record: record.character)
    npcs = (_talks(name, (each.talks for each in records)) for name in analysis.project.cached(Cast).speakers)
    triggers = {name for each in records for name in each.thoughts}
    thoughts = (_talks(name, (each.thoughts for each in records)) for name in triggers)
    return Playtest(
        project,
        plan,
        records,
        sorted(_lines(analysis, plan, by_character), key=lambda each: (not each.heard.of, each.heard.value)),
        sorted(npcs, key=lambda each: (-each.silent_rate.value, -each.repeat_rate.value)),
        sorted(thoughts, key=lambda each: (-each.repeat_rate.value, each.id)),
        sorted(_goals(project, by_character), key=lambda each: each.reached.value),
        sorted(_endings(analysis.project, by_character), key=lambda each: each.reached.value),
        sorted(_broken(project, by_character), key=lambda each: -each.broken.value),
    )


def _lines(analysis: Analysis, plan: Plan, runs: Mapping[str, list[Record]]) -> Iterator[LineFigures]:
    @cache
    def unheard(*characters: str) -> Unheard:
        records = [each for name in characters for each in runs[name]]
        starts = [before_start(analysis.project.as_written, name, plan.profile) for name in characters]
        return Unheard(starts, {x for each in records for x in each.played}, {x for each in records for x in each.done})

    counts = {name: Counter(line for record in records for line in record.heard) for name, records in runs.items()}
    for line in analysis.project.lines:
        if analysis.project.lines_by_id[line.id] is not line:
            continue
        hits = {name: counts[name][line.id] for name in runs if line.when.is_heard_by(name)}
        heard = share(sum(hits.values()), sum(len(runs[name]) for name in hits))
        why_not = ""
        if not hits:
            why_not = f"is only for the {line.when.character}, whom no run played"
        elif not heard.value:
            why_not = _why_unheard(analysis, line)
        missed = "" if heard.value or why_not else unheard(*hits).reason(line)
        by_character = {name: share(count, len(runs[name])) for name, count in hits.items()}
        yield LineFigures(line, heard, by_character, why_not, missed)


def _talks(name: str, by_run: Iterable[Mapping[str, Talks]]) -> TalkFigures:
    runs = [each[name] for each in by_run if name in each]
    return TalkFigures(
        name,
        sum(each.exchanges for each in runs),
        len(runs),
        [each.first_repeat for each in runs if each.first_repeat],
        rate([(each.repeats, max(0, each.exchanges - each.silences - 1)) for each in runs]),
        rate([(each.silences, each.exchanges) for each in runs]),
    )


def _endings(project: Project, runs: Mapping[str, list[Record]]) -> Iterator[GoalFigures]:
    for ending, (character, records) in product(project.endings, runs.items()):
        if is_for(ending, character, project):
            minutes = [each.ended[ending.id] for each in records if ending.id in each.ended]
            yield GoalFigures(ending.id, character, share(len(minutes), len(records)), median(minutes))


def _goals(project: Project, runs: Mapping[str, list[Record]]) -> Iterator[GoalFigures]:
    for promise, (character, records) in product(project.promises.values(), runs.items()):
        if promise.can_always is not None and character in (promise.characters or runs):
            minutes = [each.reached[promise.id].minute for each in records if promise.id in each.reached]
            yield GoalFigures(promise.id, character, share(len(minutes), len(records)), median(minutes))


def _broken(project: Project, runs: Mapping[str, list[Record]]) -> Iterator[BrokenFigures]:
    for name, (character, records) in product(project.promises, runs.items()):
        marks = [(each.broken[name], each) for each in records if name in each.broken]
        if soonest := _soonest(marks):
            yield BrokenFigures(name, character, share(len(marks), len(records)), *soonest)


def _soonest(marks: Iterable[tuple[Mark | None, Record]]) -> tuple[Mark, Record] | None:
    return min(((mark, record) for mark, record in marks if mark), key=lambda pair: pair[0].steps, default=None)


def _why_unheard(analysis: Analysis, line: Line) -> str:
    """Return words that follow "it", or nothing if more runs or another player might hear it."""
    when = line.when
    if cause := analysis.cause(line):
        return "is dormant until greetings play" if cause.is_dormant else "is dead; `sr why` gives the cause"
    if when.trigger:
        if when.trigger not in analysis.cached(_triggers_raised):
            return f"needs the trigger {when.trigger}, which only the game raises"
    elif when.situations and _PLAYERS_SITUATIONS.isdisjoint(when.situations):
        return f"needs the situation {listing(when.situations, 'or')}, which only the game adds"
    return ""


def _triggers_raised(analysis: Analysis) -> set[str | None]:
    return {*_PLAYERS_TRIGGERS, *(event.trigger for event in analysis.project.events.values())}


class _Notable(NamedTuple):
    name: str
    description: str
    end: Mark | None  # the step that it is kept for. None: the whole run
    record: Record
    expect: Step | None = None


def runs_to_save(test: Playtest) -> dict[str, dict[str, Any]]:
    """Return the notable runs as scenarios, by names that are safe to name files with."""
    scenarios: dict[str, dict[str, Any]] = {}
    for label, description, end, record, expect in _notable_runs(test):
        name = re.sub(r"[^\w-]+", "-", label.casefold())[:100]
        while name in scenarios:
            name += "-again"
        run = Run(test.project, test.plan, record.number)
        run.play()
        steps = run.steps[: end.steps] if end else run.steps
        if end and end.item in test.project.lines_by_id:
            expect = {"line": end.item}
        scenarios[name] = {
            "scenario": name,
            "description": description,
            "character": record.character,
            "engine": test.plan.profile.as_setting(),
            "seed": run.state.seed,
            "steps": [*steps, {"expect": expect}] if expect else steps or [{"wait": 0}],
        }
    return scenarios


def _notable_runs(test: Playtest) -> Iterator[_Notable]:
    by_character, npcs = grouped(test.records, lambda record: record.character), test.project.npcs
    for promise, character, _, mark, record in test.broken:
        words = f"{f'{mark.item} plays' if mark.item else 'Its block holds'}, which breaks the promise {promise}."
        yield _Notable(f"broken-{promise}-{character}", words, mark, record)
    for goal, character, _, _ in test.goals:
        quickest = _soonest((each.reached.get(goal), each) for each in by_character[character])
        if quickest and quickest[0].steps:  # a goal that holds from the start has no run to show
            yield _Notable(f"reached-{goal}-{character}", f"The quickest run to the goal of {goal}.", *quickest)
        if missing := next((each for each in by_character[character] if goal not in each.reached), None):
            yield _Notable(f"missed-{goal}-{character}", f"A run that never gets to the goal of {goal}.", None, missing)
    for npc in (npcs[each.id] for each in test.npcs[:_WORST_NPCS]):
        if soonest := _soonest((each.talks[npc.id].silent_at, each) for each in test.records if npc.id in each.talks):
            yield _Notable(f"silence-{npc.short}", f"{npc.name} has nothing to say.", *soonest, {"silence": True})
    most_repetitive = sorted(test.npcs, key=lambda each: -each.repeat_rate.value)
    for npc in (npcs[each.id] for each in most_repetitive[:_WORST_NPCS]):
        if soonest := _soonest((each.talks[npc.id].repeated_at, each) for each in test.records if npc.id in each.talks):
            yield _Notable(f"repeat-{npc.short}", f"{npc.name} says a line again.", *soonest)
    for character, records in by_character.items():
        fullest = max(records, key=lambda each: len(each.heard))
        yield _Notable(f"fullest-{character}", f"The {character}'s run that hears the most lines.", None, fullest)

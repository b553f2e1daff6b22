"""A playtest: its runs, added up. Each list has the worst first."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from settled_reach_cli.analysis.playtest.margins import Median, Share, median, rate, share
from settled_reach_cli.analysis.playtest.plan import Plan
from settled_reach_cli.analysis.playtest.players import Cast
from settled_reach_cli.analysis.playtest.run import Mark, Record, Run, Talks, play_runs, useful_jobs
from settled_reach_cli.analysis.playtest.unheard import Unheard
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.engine.state import before_start
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.content import Line, LineOrEvent, Npc, Promise
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ARRIVAL, CONFRONTATION
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.translation.indexes import is_for

_PLAYERS_SITUATIONS = {*DERIVED, ARRIVAL, CONFRONTATION}
_PLAYERS_TRIGGERS = {*RAISED, "enter_location", "time_idle", "post_conversation"}


class LineFigures(NamedTuple):
    line: Line
    heard: Share  # of the runs whose character it is for
    by_character: Mapping[str, Share]
    why_not: str  # words that follow "it", where no run could have heard it
    missed: str = ""  # likewise, where one could have, and none did


class NpcFigures(NamedTuple):
    npc: Npc
    exchanges: int
    runs: int  # in which they were spoken to
    first_repeats: list[int]  # one for each run that had a repeat
    repeat_rate: Share
    silent_rate: Share

    @property
    def first_repeat(self) -> Median | None:
        return median(self.first_repeats)


class ThoughtFigures(NamedTuple):
    trigger: str
    thoughts: int
    runs: int  # in which it brought any
    first_repeat: Median | None
    repeat_rate: Share


class EndingFigures(NamedTuple):
    ending: LineOrEvent
    character: str
    reached: Share
    minutes: Median | None


class GoalFigures(NamedTuple):
    promise: Promise
    character: str
    reached: Share
    minutes: Median | None


class BrokenFigures(NamedTuple):
    promise: Promise
    character: str
    broken: Share
    soonest: Record


class Playtest(NamedTuple):
    project: Project
    plan: Plan
    records: list[Record]
    lines: list[LineFigures]
    npcs: list[NpcFigures]
    goals: list[GoalFigures]
    broken: list[BrokenFigures]
    thoughts: list[ThoughtFigures]
    endings: list[EndingFigures]


def playtest(
    project: Project,
    plan: Plan,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    analysis: Analysis | None = None,
) -> Playtest:
    """Play the runs, and return their figures. `progress` is told how many are done. `analysis` saves making one."""
    records = []
    for record in play_runs(project, plan, jobs or useful_jobs(plan)):
        records.append(record)
        if progress:
            progress(len(records))
    by_character = defaultdict(list)
    for record in records:
        by_character[record.character].append(record)
    analysis = analysis or Analysis(project, plan.profile)
    return Playtest(
        project,
        plan,
        records,
        sorted(_lines(analysis, plan, by_character), key=lambda each: (not each.heard.of, each.heard.value)),
        sorted(_npcs(analysis.project, records), key=lambda each: (-each.silent_rate.value, -each.repeat_rate.value)),
        sorted(_goals(project, by_character), key=lambda each: each.reached.value),
        sorted(_broken(project, by_character), key=lambda each: -each.broken.value),
        sorted(_thoughts(records), key=lambda each: (-each.repeat_rate.value, each.trigger)),
        sorted(_endings(analysis.project, by_character), key=lambda each: each.reached.value),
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


def _npcs(project: Project, records: list[Record]) -> Iterator[NpcFigures]:
    by_npc: dict[str, list[Talks]] = defaultdict(list)
    for record in records:
        for name, talks in record.talks.items():
            by_npc[name].append(talks)
    for npc in project.cached(Cast).speakers.values():
        runs = by_npc[npc.id]
        yield NpcFigures(
            npc,
            sum(each.exchanges for each in runs),
            len(runs),
            [each.first_repeat for each in runs if each.first_repeat],
            _repeat_rate(runs),
            rate([(each.silences, each.exchanges) for each in runs]),
        )


def _repeat_rate(runs: list[Talks]) -> Share:
    return rate([(each.repeats, max(0, each.exchanges - each.silences - 1)) for each in runs])


def _thoughts(records: list[Record]) -> Iterator[ThoughtFigures]:
    for trigger in {name for record in records for name in record.thoughts}:
        runs = [each.thoughts[trigger] for each in records if trigger in each.thoughts]
        first = median([each.first_repeat for each in runs if each.first_repeat])
        yield ThoughtFigures(trigger, sum(each.exchanges for each in runs), len(runs), first, _repeat_rate(runs))


def _endings(project: Project, runs: Mapping[str, list[Record]]) -> Iterator[EndingFigures]:
    for ending in project.endings:
        for character, records in runs.items():
            if is_for(ending, character, project):
                minutes = [each.ended[ending.id] for each in records if ending.id in each.ended]
                yield EndingFigures(ending, character, share(len(minutes), len(records)), median(minutes))


def _goals(project: Project, runs: Mapping[str, list[Record]]) -> Iterator[GoalFigures]:
    for promise in project.promises.values():
        for character, records in runs.items():
            if promise.can_always is not None and character in (promise.characters or runs):
                minutes = [each.reached[promise.id].minute for each in records if promise.id in each.reached]
                yield GoalFigures(promise, character, share(len(minutes), len(records)), median(minutes))


def _broken(project: Project, runs: Mapping[str, list[Record]]) -> Iterator[BrokenFigures]:
    for name, promise in project.promises.items():
        for character, records in runs.items():
            if breaking := {each.broken[name].steps: each for each in reversed(records) if name in each.broken}:
                count = sum(name in each.broken for each in records)
                yield BrokenFigures(promise, character, share(count, len(records)), breaking[min(breaking)])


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


_WORST_NPCS = 3


class _Kept(NamedTuple):
    name: str
    description: str
    record: Record
    end: Mark | None = None
    expect: Step | None = None


def runs_to_save(test: Playtest) -> dict[str, dict[str, Any]]:
    """Return the scenarios by their names, which are safe to name files with."""
    scenarios: dict[str, dict[str, Any]] = {}
    for each in (*_of_promises(test), *_of_npcs(test), *_fullest(test)):
        name = re.sub(r"[^\w-]+", "-", each.name.casefold())[:100]
        while name in scenarios:
            name += "-again"
        scenarios[name] = _scenario(test, name, each)
    return scenarios


def _scenario(test: Playtest, name: str, kept: _Kept) -> dict[str, Any]:
    run = Run(test.project, test.plan, kept.record.number)
    run.play()
    steps = run.steps[: kept.end.steps] if kept.end else run.steps
    expect = kept.expect
    if kept.end and kept.end.item in test.project.lines_by_id:
        expect = {"line": kept.end.item}
    return {
        "scenario": name,
        "description": kept.description,
        "character": run.state.character,
        "engine": test.plan.profile.as_setting(),
        "seed": run.state.seed,
        "steps": [*steps, {"expect": expect}] if expect else steps or [{"wait": 0}],
    }


def _of_promises(test: Playtest) -> Iterator[_Kept]:
    for promise, character, _, record in test.broken:
        mark = record.broken[promise.id]
        words = f"{f'{mark.item} plays' if mark.item else 'Its block holds'}, which breaks the promise {promise.id}."
        yield _Kept(f"broken-{promise.id}-{character}", words, record, mark)
    for promise, character, _, _ in test.goals:
        theirs = [each for each in test.records if each.character == character]
        quickest = _soonest([(each.reached.get(promise.id), each) for each in theirs])
        if quickest and quickest[0].steps:  # a goal that holds from the start has no run to show
            words = f"The quickest run to the goal of {promise.id}."
            yield _Kept(f"reached-{promise.id}-{character}", words, quickest[1], quickest[0])
        if missing := next((each for each in theirs if promise.id not in each.reached), None):
            words = f"A run that never gets to the goal of {promise.id}."
            yield _Kept(f"missed-{promise.id}-{character}", words, missing)


def _of_npcs(test: Playtest) -> Iterator[_Kept]:
    most_repetitive = sorted(test.npcs, key=lambda each: -each.repeat_rate.value)
    for npc, *_ in test.npcs[:_WORST_NPCS]:
        marks = [(talks.silent_at, each) for each in test.records if (talks := each.talks.get(npc.id))]
        if soonest := _soonest(marks):
            words = f"{npc.name} has nothing to say."
            yield _Kept(f"silence-{npc.short}", words, soonest[1], soonest[0], {"silence": True})
    for npc, *_ in most_repetitive[:_WORST_NPCS]:
        marks = [(talks.repeated_at, each) for each in test.records if (talks := each.talks.get(npc.id))]
        if soonest := _soonest(marks):
            yield _Kept(f"repeat-{npc.short}", f"{npc.name} says a line again.", soonest[1], soonest[0])


def _soonest(marks: list[tuple[Mark | None, Record]]) -> tuple[Mark, Record] | None:
    return min(((mark, record) for mark, record in marks if mark), key=lambda pair: pair[0].steps, default=None)


def _fullest(test: Playtest) -> Iterator[_Kept]:
    for character in test.plan.characters:
        theirs = (each for each in test.records if each.character == character)
        if record := max(theirs, key=lambda each: len(each.heard), default=None):
            yield _Kept(f"fullest-{character}", f"The {character}'s run that hears the most lines.", record)

"""The runs worth keeping, as scenarios. Each stops at the step that it is kept for."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from settled_reach_cli.analysis.playtest.figures import Playtest
from settled_reach_cli.analysis.playtest.run import Mark, Record, Run
from settled_reach_cli.scenarios.steps import Step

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

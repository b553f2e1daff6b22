"""A whole build, as a mapping of paths to bytes."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from settled_reach_cli.building.content import catalog_files, content_files
from settled_reach_cli.building.extra_keys import ExtraKeys
from settled_reach_cli.building.plan import Plan
from settled_reach_cli.building.strings import strings, strings_files
from settled_reach_cli.building.world import world
from settled_reach_cli.model.features import User
from settled_reach_cli.model.wording import listing

WORLD = "world.json"
CASES = "cases.jsonl"


class Build(NamedTuple):
    files: dict[str, bytes]
    lines: int
    facts: int
    cases: int | None  # None: not asked for
    notes: list[str]
    translated: dict[str, int]  # how many of the lines, by language


def build(plan: Plan, with_cases: bool, is_draft: bool = False) -> Build:
    project = plan.project
    sources = {line.origin.path for line in plan.lines} | {use.origin.path for use in plan.uses if use.left_out}
    extra = ExtraKeys(project)
    files = content_files(project, plan.lines, sorted(sources), extra) | catalog_files(project, extra)
    files[WORLD] = _a_row_an_entry(world(project, plan.lines, is_draft)).encode()
    by_language = strings(plan.source, plan.lines)
    files |= strings_files(by_language)
    count = None
    if with_cases:
        from settled_reach_cli.building.cases.choosing import cases

        rows = dict.fromkeys(json.dumps(row) + "\n" for row in cases(project, plan.lines))
        files[CASES], count = "".join(rows).encode(), len(rows)
    notes = [*extra.notes(sources), *_left_waiting(plan)]
    translated = {language: sum(line.id in words for line in plan.lines) for language, words in by_language.items()}
    return Build(files, len(plan.lines), len(project.facts), count, notes, translated)


def _left_waiting(plan: Plan) -> Iterator[str]:
    """Yield a note if something that is built waits for a line that is left out, or replies to one."""
    project = plan.project
    gone = {use.user.id for use in plan.uses if use.left_out}.difference(project.events)
    if not gone:
        return
    gated: list[User] = [*plan.lines, *project.events.values(), *project.npcs.values()]
    asked = [(each.id, name) for each in gated for gate in each.gates for name in gate.items]
    answered = [(line.id, name) for line in plan.lines for name in line.when.replies_to]
    for named, loss in ((asked, "a `played` will never hold"), (answered, "a `replies_to` will never be met")):
        if lost := [(item, name) for item, name in named if name in gone]:
            missing = listing(sorted({name for _, name in lost}), most=5)
            yield f"The build leaves out {missing}, so {loss} in {listing(dict(lost), most=5)}."


def _a_row_an_entry(document: dict[str, Any]) -> str:
    """Return JSON that compares well row by row. json's own indentation is far slower."""
    sections = []
    for key, value in document.items():
        if isinstance(value, dict) and value:
            rows = ",\n".join(f"    {json.dumps(name)}: {json.dumps(entry)}" for name, entry in value.items())
            sections.append(f'  "{key}": {{\n{rows}\n  }}')
        else:
            sections.append(f'  "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(sections) + "\n}\n"

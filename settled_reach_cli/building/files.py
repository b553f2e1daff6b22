"""A whole build, as a mapping of paths to bytes."""

import json
from typing import Any, NamedTuple

from settled_reach_cli.building.content import catalog_files, content_files
from settled_reach_cli.building.extra_keys import ExtraKeys
from settled_reach_cli.building.plan import Plan
from settled_reach_cli.building.strings import strings, strings_files
from settled_reach_cli.building.world import world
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
    sources = {line.origin.path for line in (*plan.lines, *(use.line for use in plan.uses))}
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
    translated = {language: len(words) for language, words in by_language.items()}
    return Build(files, len(plan.lines), len(project.facts), count, notes, translated)


def _left_waiting(plan: Plan) -> list[str]:
    """Return a note if a line that is built asks whether one that is left out has played."""
    gone = {use.line.id for use in plan.uses if use.left_out}.difference(plan.project.events)
    lines = plan.lines if gone else ()
    named = {line.id: gone.intersection(name for gate in line.gates for name in gate.items) for line in lines}
    asking = {line_id: names for line_id, names in named.items() if names}
    if not asking:
        return []
    missing = listing(sorted(set().union(*asking.values())), most=5)
    return [f"The build leaves out {missing}, so a `played` will never hold in {listing(asking, most=5)}."]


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

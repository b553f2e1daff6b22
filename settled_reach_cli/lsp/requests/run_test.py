"""sr/runTest: one scenario as `sr play` plays it, or one promise or the story checks as `sr prove` has them."""

import asyncio
import io

from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.lint.reading_errors import reading_errors
from settled_reach_cli.lint.story_checks import CheckFinding, check_story
from settled_reach_cli.lsp.requests.params import Json, required
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.lsp.requests.tests import CHECKS, PROMISE, promise_places, scenarios_by_id
from settled_reach_cli.model.project import pick
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.prove import print_check
from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.promise_check import check_promises
from settled_reach_cli.scenarios.discovery import played
from settled_reach_cli.scenarios.to_yaml import scenario_yaml

EMPTY: Json = {"passed": False, "message": "", "place": None, "findings": []}


async def answer(source: Source, params: Json) -> Json:
    test = required(params, "id", str)
    if test == CHECKS:
        return await _checks(source)
    return _promise(source, test.removeprefix(PROMISE)) if test.startswith(PROMISE) else _scenario(source, test)


async def _checks(source: Source) -> Json:
    project = source.project
    if reading_errors(project):
        return {"message": "The content has errors, so the checks were not run. Mend the errors first."}
    has_errors = source.folder.report.count(Severity.ERROR)
    checks = await asyncio.to_thread(lambda: check_story(Survey(project)))  # so that typing goes on
    alike = checks.folded()
    rows = [f"{plural(len(alike), 'finding')} from {listing(checks.rules) or 'no check: all are off'}."]
    if not project.endings:
        rows.append("No dead end was looked for. Mark each line or event that ends the story with `ending: true`.")
    elif checks.cannot_end:
        rows.append(f"No ending can play for the {listing(checks.cannot_end)}.")
    if has_errors:
        rows.append("The content has errors, so this may be wrong or incomplete. Mend the errors first.")
    if is_stale := source.project is not project:
        rows.append("The text changed while they ran, so run them again.")
    passed = not (is_stale or has_errors or checks.findings)
    return {"passed": passed, "message": "\n".join(rows), "findings": [_finding(source, *each) for each in alike]}


def _finding(source: Source, finding: CheckFinding, characters: list[str]) -> Json:
    (problem, found), scenario = finding, finding.as_scenario()
    item = source.project.lines_by_id.get(found.item.id) or source.project.events.get(found.item.id)  # as it is now
    return {
        "rule": problem.rule,
        "severity": problem.severity,
        "characters": characters,
        "message": f"{problem.message}\n{problem.help}",
        "place": source.place(item.origin.at("id")) if item else None,
        "scenario": scenario_yaml(scenario) if scenario else None,
    }


def _scenario(source: Source, test: str) -> Json:
    run = played(source.project, pick("test", test, scenarios_by_id(source)), None, None, None)
    if not run.failures:
        return {"passed": True, "message": f"{plural(len(run.played), 'step')} played."}
    message = "\n".join(f"{each.message} {each.help}".strip() for each in run.failures)
    return {"message": message, "place": source.place(run.failures[0].origin)}


def _promise(source: Source, name: str) -> Json:
    place = pick("promise", name, promise_places(source.project))
    check, text = check_promises(source.project, [name]), io.StringIO()
    print_check(Printer(text), source.project, check, str, in_full=True)
    return {"passed": check.passes(), "message": text.getvalue().strip(), "place": source.place(place)}

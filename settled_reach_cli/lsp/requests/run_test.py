"""sr/runTest: one scenario as `sr play` plays it, or one promise or the story checks as `sr prove` has them."""

import io
from functools import partial

from settled_reach_cli.analysis.promises import PromiseVerdict
from settled_reach_cli.lint.prove import check_promises
from settled_reach_cli.lsp.requests.params import Json, required
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.lsp.requests.tests import CHECKS, PROMISE, promise_places, revision, scenarios_by_id
from settled_reach_cli.lsp.story_findings import StoryFinding, story_findings
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.prove import print_check
from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.scenarios.discovery import played

EMPTY: Json = {"passed": False, "waits": False, "message": "", "place": None, "findings": [], "revision": ""}


async def answer(source: Source, params: Json) -> Json:
    test, began = required(params, "id", str), revision(source.project)
    if test == CHECKS:
        result = await _checks(source)
    elif test.startswith(PROMISE):
        result = await _promise(source, test.removeprefix(PROMISE))
    else:
        result = _scenario(source, test)
    if revision(source.project) != began:
        result |= {"passed": False, "message": f"{result['message']}\nThe text changed meanwhile, so run it again."}
    return result | {"revision": began}


async def _checks(source: Source) -> Json:
    has_errors = source.folder.report.count(Severity.ERROR)
    checks = await source.server.prove(source.folder, "Story checks", story_findings)
    if not checks:
        return {"waits": True, "message": "The content has errors, so the checks were not run. Mend the errors first."}
    rows = [f"{plural(len(checks.findings), 'finding')} from {listing(checks.rules) or 'no check: all are off'}."]
    if not source.project.endings:
        rows.append("No dead end was looked for. Mark each line or event that ends the story with `ending: true`.")
    elif checks.note:
        rows.append(checks.note)
    if has_errors:
        rows.append("The content has errors, so this may be wrong or incomplete. Mend the errors first.")
    findings = [_finding(source, each) for each in checks.findings]
    return {"passed": not (has_errors or findings), "message": "\n".join(rows), "findings": findings}


def _finding(source: Source, finding: StoryFinding) -> Json:
    problem, placed = finding.problem, finding.placed(source.project)
    return {
        "rule": problem.rule,
        "severity": problem.severity,
        "characters": finding.characters,
        "message": f"{problem.message}\n{problem.help}",
        "place": source.place(placed.place) if placed else None,
        "scenario": finding.scenario,
    }


def _scenario(source: Source, test: str) -> Json:
    run = played(source.project, pick("test", test, scenarios_by_id(source)), None, None, None)
    if not run.failures:
        return {"passed": True, "message": f"{plural(len(run.played), 'step')} played."}
    message = "\n".join(f"{each.message} {each.help}".strip() for each in run.failures)
    return {"message": message, "place": source.place(run.failures[0].origin)}


async def _promise(source: Source, name: str) -> Json:
    pick("promise", name, promise_places(source.project))
    result = await source.server.prove(source.folder, f"Proving {name}", partial(_proved, name))
    place = promise_places(source.project).get(name)  # as it is now
    return result | {"place": source.place(place) if place else None}


def _proved(name: str, project: Project) -> Json:
    check, text = check_promises(project, [name]), io.StringIO()
    print_check(Printer(text), project, check, str, in_full=True)
    waits = check.is_in_doubt and all(each.verdict != PromiseVerdict.BROKEN for each in check.proofs)
    return {"passed": check.passes(), "waits": waits, "message": text.getvalue().strip()}

"""sr/tests and sr/runTest: scenarios as `sr play` plays them, and promises and story checks as `sr prove` has them."""

from collections import Counter
from contextlib import suppress
from functools import partial
from hashlib import sha256

from settled_reach_cli.analysis.promises import PromiseVerdict
from settled_reach_cli.lint.prove import check_promises
from settled_reach_cli.lsp.requests.request import Json, Request, Source, required
from settled_reach_cli.lsp.story_findings import StoryFinding, story_findings
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.prove import print_check
from settled_reach_cli.output.terminal import printed
from settled_reach_cli.scenarios.discovery import ScenarioFinder, played
from settled_reach_cli.scenarios.playthrough import Run

PROMISE = "promise:"
CHECKS = "checks"


def _scenarios_by_id(source: Source) -> dict[str, Scenario | Run]:
    """Return what `sr play` finds in the content, and the scenarios of files that were never saved.

    An id is a file and a number, not a name, so that it lasts while the file is half-typed.
    """
    project, root = source.project, source.folder.root
    found: list[Scenario | Run] = []
    with suppress(SrError):  # there are none
        found = ScenarioFinder(root, project, [root / project.config.content]).find()
    listed = {_scenario(each).origin.path for each in found}
    found += [each for each in project.scenarios if each.origin.path not in listed]
    counts: Counter[str] = Counter()
    by_id = {}
    for each in found:
        if (path := _scenario(each).origin.path) in project.files:
            counts[path] += 1
            by_id[f"scenario:{path}#{counts[path]}"] = each
    return by_id


def _promise_places(project: Project) -> dict[str, Origin | Span]:
    """Return where each promise stands, with those that could not be read."""
    unread = {each.id: each.place for each in project.unread if each.section == "promises" and each.id}
    return {**unread, **{name: promise.origin for name, promise in project.promises.items()}}


def _revision(project: Project) -> str:
    """Return a name for the project's text, which an edit changes, and saving or opening a file does not."""
    texts = [(path, file.text.splitlines()) for path, file in sorted(project.files.items())]
    return sha256(ascii(texts).encode()).hexdigest()


def _scenario(found: Scenario | Run) -> Scenario:
    return found.scenario if isinstance(found, Run) else found


def _tests(source: Source, params: Json) -> Json:
    tests = []
    for key, found in _scenarios_by_id(source).items():
        name, origin = _scenario(found).name, _scenario(found).origin
        place = Span(origin.path, 0, 0) if isinstance(found, Run) else origin.at("scenario")
        tests.append({"id": key, "kind": "scenario", "name": name, "place": source.place(place)})
    for name, place in _promise_places(source.project).items():
        tests.append({"id": PROMISE + name, "kind": "promise", "name": name, "place": source.place(place)})
    if paths := source.project.files:  # they belong to no one file
        place = Span(CONFIG_FILE if CONFIG_FILE in paths else min(paths), 0, 0)
        tests.append({"id": CHECKS, "kind": "check", "name": "Story checks", "place": source.place(place)})
    return {"tests": tests, "revision": _revision(source.project)}


async def _run_test(source: Source, params: Json) -> Json:
    test, began = required(params, "id", str), _revision(source.project)
    if test == CHECKS:
        result = await _checks(source)
    elif test.startswith(PROMISE):
        result = await _promise(source, test.removeprefix(PROMISE))
    else:
        result = _played(source, test)
    if _revision(source.project) != began:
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


def _played(source: Source, test: str) -> Json:
    run = played(source.project, pick("test", test, _scenarios_by_id(source)), None, None, None)
    if not run.failures:
        return {"passed": True, "message": f"{plural(len(run.played), 'step')} played."}
    message = "\n".join(f"{each.message} {each.help}".strip() for each in run.failures)
    return {"message": message, "place": source.place(run.failures[0].origin)}


async def _promise(source: Source, name: str) -> Json:
    pick("promise", name, _promise_places(source.project))
    result = await source.server.prove(source.folder, f"Proving {name}", partial(_proved, name))
    place = _promise_places(source.project).get(name)  # as it is now
    return result | {"place": source.place(place) if place else None}


def _proved(name: str, project: Project) -> Json:
    check = check_promises(project, [name])
    text = printed(lambda out: print_check(out, project, check, str, in_full=True))
    waits = check.is_in_doubt and all(each.verdict != PromiseVerdict.BROKEN for each in check.proofs)
    return {"passed": check.passes(), "waits": waits, "message": text.strip()}


TESTS = Request("sr/tests", _tests, {"tests": [], "revision": ""})

RUN_TEST = Request(
    "sr/runTest",
    _run_test,
    {"passed": False, "waits": False, "message": "", "place": None, "findings": [], "revision": ""},
)

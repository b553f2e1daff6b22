"""sr/tests: the project's scenarios and promises, and the story checks."""

from collections import Counter
from contextlib import suppress
from hashlib import sha256

from settled_reach_cli.lsp.requests.params import Json
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.scenarios.discovery import ScenarioFinder
from settled_reach_cli.scenarios.playthrough import Run

EMPTY: Json = {"tests": [], "revision": ""}
PROMISE = "promise:"
CHECKS = "checks"


def scenarios_by_id(source: Source) -> dict[str, Scenario | Run]:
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


def promise_places(project: Project) -> dict[str, Origin | Span]:
    """Return where each promise stands, with those that could not be read."""
    unread = {each.id: each.place for each in project.unread if each.section == "promises" and each.id}
    return {**unread, **{name: promise.origin for name, promise in project.promises.items()}}


def revision(project: Project) -> str:
    """Return a name for the project's text, which an edit changes, and saving or opening a file does not."""
    texts = [(path, file.text.splitlines()) for path, file in sorted(project.files.items())]
    return sha256(ascii(texts).encode()).hexdigest()


def _scenario(found: Scenario | Run) -> Scenario:
    return found.scenario if isinstance(found, Run) else found


def answer(source: Source, params: Json) -> Json:
    tests = []
    for key, found in scenarios_by_id(source).items():
        name, origin = _scenario(found).name, _scenario(found).origin
        place = Span(origin.path, 0, 0) if isinstance(found, Run) else origin.at("scenario")
        tests.append({"id": key, "kind": "scenario", "name": name, "place": source.place(place)})
    for name, place in promise_places(source.project).items():
        tests.append({"id": PROMISE + name, "kind": "promise", "name": name, "place": source.place(place)})
    if paths := source.project.files:  # they belong to no one file
        place = Span(CONFIG_FILE if CONFIG_FILE in paths else min(paths), 0, 0)
        tests.append({"id": CHECKS, "kind": "check", "name": "Story checks", "place": source.place(place)})
    return {"tests": tests, "revision": revision(source.project)}

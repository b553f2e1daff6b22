"""sr/runTest: one scenario as `sr play` plays it, or one promise as `sr prove` proves it."""

import io

from settled_reach_cli.lsp.requests.params import Json, required
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.lsp.requests.tests import PROMISE, promise_places, scenarios_by_id
from settled_reach_cli.model.project import pick
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.prove import print_check
from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.promise_check import check_promises
from settled_reach_cli.scenarios.discovery import played

EMPTY: Json = {"passed": False, "message": "", "place": None}


def answer(source: Source, params: Json) -> Json:
    test = required(params, "id", str)
    return _promise(source, test.removeprefix(PROMISE)) if test.startswith(PROMISE) else _scenario(source, test)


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

"""Which function answers each request, and what every answer has in common."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any

from lsprotocol import types

from settled_reach_cli.lsp.requests import make_play, playthrough, run_test, tests, what_plays
from settled_reach_cli.lsp.requests.params import Json, error_words, required
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.lsp.workspace import Workspace
from settled_reach_cli.model.problems import SrError

Answer = Callable[[Source, Json], Any]  # gives Json, or is a coroutine that does
# Each with the fields that its answer has when there is nothing to say.
REQUESTS: dict[str, tuple[Answer, Json]] = {
    "sr/whatPlays": (what_plays.answer, what_plays.EMPTY),
    "sr/makePlay": (make_play.answer, make_play.EMPTY),
    "sr/playthrough": (playthrough.answer, playthrough.EMPTY),
    "sr/tests": (tests.answer, tests.EMPTY),
    "sr/runTest": (run_test.answer, run_test.EMPTY),
}


@dataclass
class _Request:
    """Keeps the parameters as JSON. pygls would make named tuples of them, and lose keys such as `from` or `a.b`."""

    id: Any
    method: str
    jsonrpc: str
    params: Any = None


def _source(server: Workspace, params: Json) -> Source:
    uri = required(params, "uri", str)
    try:
        place = server.place(uri)
    except (ValueError, OSError):  # not a path that this system can have
        place = None
    if place is None:
        raise SrError("This file is not in a project.", "Open one that is, or run `sr init` in its folder.")
    server.look_at_disk()
    return Source(server, *place)


@contextmanager
def _answering(empty: Json) -> Iterator[Json]:
    result: Json = {**empty, "outOfDate": False, "unfinished": [], "error": None}
    try:
        yield result
    except SrError as error:
        result["error"] = error_words(error)


def _handler(server: Workspace, answer: Answer, empty: Json) -> Callable[[Any], Json | Awaitable[Json]]:
    def ask(params: Any, result: Json) -> Any:
        given = params if isinstance(params, dict) else {}
        source = _source(server, given)
        result.update(outOfDate=source.is_half_typed, unfinished=source.unfinished())
        return answer(source, given)

    def handle(params: Any) -> Json:
        with _answering(empty) as result:
            result.update(ask(params, result))
        return result

    async def handle_later(params: Any) -> Json:
        with _answering(empty) as result:
            result.update(await ask(params, result))
        return result

    return handle_later if iscoroutinefunction(answer) else handle


def register_requests(server: Workspace) -> None:
    """Have the server answer sr's own requests."""
    message_types: dict[str, Any] = types.METHOD_TO_TYPES  # where pygls looks up how to read a message
    for method, (answer, empty) in REQUESTS.items():
        message_types[method] = (_Request, None, None, None)
        server.feature(method)(_handler(server, answer, empty))

"""What sr's own requests have in common: their parameters, the project that they are about, and their answers' form."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from lsprotocol import types

from settled_reach_cli.loading.positions import span_of
from settled_reach_cli.loading.read.parts import parts_of
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.requests.renames import Renames
from settled_reach_cli.lsp.workspace import Workspace, error_words
from settled_reach_cli.model.config import PROFILES, Profile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.source import Origin, Span

T = TypeVar("T")
Json = dict[str, Any]
_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "an object", bool: "true or false"}
_MOST_UNFINISHED = 5
_RENAMES: WeakKeyDictionary[Folder, Renames] = WeakKeyDictionary()


def _wrong(what: str) -> SrError:
    return SrError(f"In the editor's request, {what}.", "Check that sr and the editor's extension are up to date.")


def optional(params: Mapping[str, Any], key: str, kind: type[T]) -> T | None:
    """Return the parameter, where null counts as left out. Raises SrError if it is of another kind."""
    value = params.get(key)
    if value is not None and type(value) is not kind:
        raise _wrong(f"`{key}` must be {_KINDS[kind]}")
    return value


def required(params: Mapping[str, Any], key: str, kind: type[T]) -> T:
    value = optional(params, key, kind)
    if value is None:
        raise _wrong(f"`{key}` is missing")
    return value


def texts(params: Mapping[str, Any], key: str) -> list[str]:
    values = optional(params, key, list) or []
    if not all(isinstance(each, str) for each in values):
        raise _wrong(f"`{key}` must be a list of text")
    return values


def position_in(params: Mapping[str, Any]) -> types.Position:
    given = required(params, "position", dict)
    try:
        return types.Position(required(given, "line", int), required(given, "character", int))
    except ValueError:
        raise _wrong("`position` is out of range") from None


def profiles(project: Project) -> dict[str, Profile]:
    """Return the built-in profiles and the one in sr.yaml, by name."""
    return {**PROFILES, project.config.engine.name: project.config.engine}


def profile_in(project: Project, params: Mapping[str, Any]) -> Profile:
    """Return the profile named, or the project's own. A dormant line's witness names one with greetings added."""
    name = optional(params, "profile", str) or project.config.engine.name
    usual = profiles(project)
    with_greetings = {each.with_greetings.name: each.with_greetings for each in usual.values()}
    return with_greetings.get(name) or pick("profile", name, usual)


class Source(NamedTuple):
    server: Workspace
    folder: Folder
    path: str  # of the file that the request named

    @property
    def project(self) -> Project:
        return self.folder.project

    @property
    def renames(self) -> Renames:
        renames = _RENAMES.setdefault(self.folder, Renames(self.project))
        renames.catch_up(self.project)
        return renames

    @property
    def is_half_typed(self) -> bool:
        return bool(self.project.unread) or any(each.rule == "yaml-syntax" for each in self.project.problems)

    def unfinished(self) -> list[Json]:
        """Return the name and place of the first few items that cannot be read, or else of their files."""
        parts = [(each.id, each.place) for each in self.project.unread]
        paths = {place.path for _, place in parts}
        slips = (each.place for each in self.project.problems if each.rule == "yaml-syntax")
        parts += [(None, place) for place in slips if place.path not in paths]
        named = {name or place.path: place for name, place in parts}
        return [{"name": name, "place": self.place(place)} for name, place in list(named.items())[:_MOST_UNFINISHED]]

    def place(self, where: Origin | Span) -> types.Location:
        path, start, end = self._span(where)
        end = start + len(self.project.files[path].text[start:end].rstrip())
        return self.folder.location(Span(path, start, end))

    def _span(self, where: Origin | Span) -> Span:
        """Return the characters of a value. Those of a whole item are known without parsing it."""
        parts = parts_of(self.project.files[where.path])
        layout = parts.layout if parts else None
        if isinstance(where, Origin) and layout and layout.item_holding(where.pointer) == where.pointer:
            return Span(where.path, *layout.item(where.pointer))
        return span_of(self.project, where)

    def line_at(self, position: types.Position) -> Line | None:
        """Return the line that the position is in, or failing that, one that starts or ends on its row."""
        lines = [line for line in self.project.lines if line.origin.path == self.path]
        if not lines:
            return None
        offset = self.folder.ranges(self.path).offset(position)
        after = bisect_right(lines, offset, key=lambda line: self._span(line.origin).start)
        near = [(line, self.place(line.origin).range) for line in lines[max(after - 1, 0) : after + 1]]
        inside = [line for line, at in near if at.start <= position <= at.end]
        on_its_row = [line for line, at in near if at.start.line <= position.line <= at.end.line]
        return next(iter(inside or on_its_row), None)


@dataclass
class _Message:
    """Keeps the parameters as JSON. pygls would make named tuples of them, and lose keys such as `from` or `a.b`."""

    id: Any
    method: str
    jsonrpc: str
    params: Any = None


class Request(NamedTuple):
    method: str
    answer: Callable[[Source, Json], Any]  # gives Json, or is a coroutine that does
    empty: Json  # the answer's fields when there is nothing to say

    def register(self, server: Workspace) -> None:
        def ask(params: Any, result: Json) -> Any:
            given = params if isinstance(params, dict) else {}
            source = _source(server, required(given, "uri", str))
            server.look_at_disk()
            result.update(outOfDate=source.is_half_typed, unfinished=source.unfinished())
            return self.answer(source, given)

        def handle(params: Any) -> Json:
            with self._answering() as result:
                result.update(ask(params, result))
            return result

        async def handle_later(params: Any) -> Json:
            with self._answering() as result:
                result.update(await ask(params, result))
            return result

        message_types: dict[str, Any] = types.METHOD_TO_TYPES  # where pygls looks up how to read a message
        message_types[self.method] = (_Message, None, None, None)
        server.feature(self.method)(handle_later if iscoroutinefunction(self.answer) else handle)

    @contextmanager
    def _answering(self) -> Iterator[Json]:
        result: Json = {**self.empty, "outOfDate": False, "unfinished": [], "error": None}
        try:
            yield result
        except SrError as error:
            result["error"] = error_words(error)


def _source(server: Workspace, uri: str) -> Source:
    with suppress(ValueError, OSError):  # not a path that this system can have
        if place := server.place(uri):
            return Source(server, *place)
    raise SrError("This file is not in a project.", "Open one that is, or run `sr init` in its folder.")

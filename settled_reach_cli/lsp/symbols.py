"""A file's outline, and the search for a line, fact, NPC, event, variable or promise by its id."""

from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from settled_reach_cli.loading.positions import span_of
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin

_MOST = 100  # placing each costs a parse, and the editor asks again as the query grows
_KINDS = {
    "lines": types.SymbolKind.String,
    "facts": types.SymbolKind.Constant,
    "npcs": types.SymbolKind.Class,
    "events": types.SymbolKind.Event,
    "promises": types.SymbolKind.Interface,
    "variables": types.SymbolKind.Variable,
}


class Symbol(NamedTuple):
    name: str
    section: str
    detail: str
    origin: Origin


def _symbols(project: Project) -> Iterator[Symbol]:
    """Yield all that the project's own files declare, with what cannot be read yet, so that a slip hides nothing."""
    yield from (Symbol(each.id, "lines", each.text, each.origin) for each in project.lines)
    if "facts" not in project.inferred:
        yield from (Symbol(each.id, "facts", each.description, each.origin) for each in project.facts.values())
    yield from (Symbol(each.id, "npcs", each.name, each.origin) for each in project.npcs.values() if each.origin)
    yield from (Symbol(each.id, "events", each.description, each.origin) for each in project.events.values())
    yield from (Symbol(each.id, "promises", each.description, each.origin) for each in project.promises.values())
    yield from (Symbol(each.id, "variables", each.description, each.origin) for each in project.variables.values())
    for each in project.unread:
        if each.id and each.section in _KINDS and isinstance(each.place, Origin):
            yield Symbol(each.id, each.section, "", each.place)


def outline(project: Project, ranges: Ranges) -> list[types.DocumentSymbol]:
    found: dict[int, types.DocumentSymbol] = {}
    for each in _symbols(project):
        if each.origin.path == ranges.file.path and each.name.strip():  # VS Code refuses a blank name
            _, start, end = span_of(project, each.origin)
            name = span_of(project, each.origin.at("id"))
            whole = ranges.range(start, end)
            chosen = ranges.range(name.start, name.end) if start <= name.start and name.end <= end else whole
            detail = " ".join(each.detail.split())
            found.setdefault(start, types.DocumentSymbol(each.name, _KINDS[each.section], whole, chosen, detail))
    return [found[start] for start in sorted(found)]


def search(folder: Folder, query: str, codec: PositionCodec) -> Iterator[types.WorkspaceSymbol]:
    """Yield those whose ids have the query's letters in order: first any that hold it whole, the shortest first."""
    project, wanted = folder.project, "".join(query.casefold().split())
    named = {each.origin: each for each in _symbols(project) if _has_in_order(each.name.casefold(), wanted)}
    own = (each for each in named.values() if each.origin.path in project.files and each.name.strip())
    for each in nsmallest(_MOST, own, key=lambda each: (wanted not in each.name.casefold(), len(each.name))):
        path, start, end = span_of(project, each.origin.at("id"))
        where = types.Location(folder.uri(path), Ranges(project.files[path], codec).range(start, end))
        yield types.WorkspaceSymbol(location=where, name=each.name, kind=_KINDS[each.section])


def _has_in_order(name: str, letters: str) -> bool:
    rest = iter(name)
    return all(letter in rest for letter in letters)

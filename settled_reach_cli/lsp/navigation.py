"""Where a name is given and where it is used, a file's outline, and the search for an id."""

from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from lsprotocol import types

from settled_reach_cli.loading.positions import mentions_anywhere, span_of
from settled_reach_cli.lsp.folders import Folder, Ranges
from settled_reach_cli.model.content import Character, Line, Npc, Triangle
from settled_reach_cli.model.project import ITEMS, Item, Project
from settled_reach_cli.model.source import Origin, Span

RENAMEABLE = ("fact", "npc", "line", "event", "character", "variable", "item")
_MOST = 100  # placing each costs a parse, and the editor asks again as the query grows
_KINDS = {
    "lines": types.SymbolKind.String,
    "facts": types.SymbolKind.Constant,
    "npcs": types.SymbolKind.Class,
    "events": types.SymbolKind.Event,
    "promises": types.SymbolKind.Interface,
    "variables": types.SymbolKind.Variable,
}


def words_of(item: Item) -> str:
    """Return what a writer knows the item by, other than its id."""
    if isinstance(item, Line):
        return item.text
    if isinstance(item, Npc):
        return item.name if item.origin else item.role  # an inferred NPC's name is made from their id
    return "" if isinstance(item, Character | Triangle) else item.description


def kind_meant(project: Project, kind: str | None, name: str) -> str | None:
    """Return the kind of name; but for an item, which of a line and an event it is."""
    if kind != "item":
        return kind
    return "event" if name in project.events and name not in project.lines_by_id else "line"


def _name_span(project: Project, origin: Origin, name: str) -> Span:
    """Return where the name stands, inside its quotes and after any anchor."""
    span = span_of(project, origin)
    start = project.files[span.path].text.rfind(name, span.start, span.end)
    return Span(span.path, start, start + len(name)) if start >= 0 else span


def definitions(project: Project, kind: str, name: str) -> list[Span]:
    """Return where the name is given: nowhere, if it is bundled or inferred."""
    if kind == "role":
        return [span_of(project, npc.origin.at("role")) for npc in project.roles.get(name, ()) if npc.origin]
    if kind == "attribute_key":
        attribute = project.attributes.get(name)
        return [_name_span(project, attribute.origin.at("key"), name)] if attribute else []
    if kind not in ITEMS or (kind == "fact" and "facts" in project.inferred):
        return []
    item = ITEMS[kind](project).get(project.npc_ids.get(name, name) if kind == "npc" else name)
    return [_name_span(project, item.origin.at("id"), item.id)] if item and item.origin else []


def references(project: Project, kind: str, name: str, with_definition: bool) -> list[Span]:
    meant = project.npc_ids.get(name) if kind == "npc" else None
    spellings = {name, *(each for each, npc in project.npc_ids.items() if npc == meant)}
    found = mentions_anywhere(project, kind_meant(project, kind, name) or kind, spellings)
    wanted = (each for each in found if with_definition or not each.declares or each.origin.on_key)
    return sorted({_name_span(project, each.origin, each.name) for each in wanted})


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


def search(folder: Folder, query: str) -> Iterator[types.WorkspaceSymbol]:
    """Yield those whose ids have the query's letters in order: first any that hold it whole, the shortest first."""
    project, wanted = folder.project, "".join(query.casefold().split())
    named = {each.origin: each for each in _symbols(project) if _has_in_order(each.name.casefold(), wanted)}
    own = (each for each in named.values() if each.origin.path in project.files and each.name.strip())
    for each in nsmallest(_MOST, own, key=lambda each: (wanted not in each.name.casefold(), len(each.name))):
        where = folder.location(span_of(project, each.origin.at("id")))
        yield types.WorkspaceSymbol(location=where, name=each.name, kind=_KINDS[each.section])


def _has_in_order(name: str, letters: str) -> bool:
    rest = iter(name)
    return all(letter in rest for letter in letters)

"""Where a name is given, and where it is used."""

from collections.abc import Iterator, Mapping

from settled_reach_cli.loading.positions import mentions, span_of
from settled_reach_cli.loading.schema.mentions import kinds_naming
from settled_reach_cli.model.content import Attribute, Character, Event, Fact, Line, Npc, Triangle
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.variables import StoryVariable

RENAMEABLE = ("fact", "npc", "line", "event", "character", "variable", "item")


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
    registries: dict[
        str, Mapping[str, Fact | Npc | Line | Event | Character | Triangle | Attribute | StoryVariable]
    ] = {
        "fact": {} if "facts" in project.inferred else project.facts,
        "npc": project.npcs,
        "line": project.lines_by_id,
        "event": project.events,
        "character": project.characters,
        "triangle": project.triangles,
        "variable": project.variables,
        "attribute_key": project.attributes,
    }
    registry = registries.get(kind_meant(project, kind, name) or kind, {})
    item = registry.get(project.npc_ids.get(name, name) if kind == "npc" else name)
    if not item or not item.origin:
        return []
    return [_name_span(project, item.origin.at("key" if kind == "attribute_key" else "id"), item[0])]


def references(project: Project, kind: str, name: str, with_definition: bool) -> list[Span]:
    meant = project.npc_ids.get(name) if kind == "npc" else None
    spellings = {name, *(each for each, npc in project.npc_ids.items() if npc == meant)}
    kinds = kinds_naming(kind_meant(project, kind, name) or kind)
    places = (place for each in kinds for place in _places(project, each, spellings))
    return sorted({span for span, declares in places if with_definition or not declares})


def _places(project: Project, kind: str, names: set[str]) -> Iterator[tuple[Span, bool]]:
    for path in project.paths_naming(kind, names):
        for each in mentions(project, path):
            if each.kind == kind and each.name in names:
                yield _name_span(project, each.origin, each.name), each.declares and not each.origin.on_key

"""Where things stand in a file. Worked out on request, and from one item where the file allows it."""

from collections.abc import Collection, Iterator

from settled_reach_cli.loading.mentions import Mention, mentions_in
from settled_reach_cli.loading.read.file import read_text, validator_for
from settled_reach_cli.loading.read.parse import forget_parse, parse
from settled_reach_cli.loading.read.parts import Layout, parts_of
from settled_reach_cli.loading.schema import DEFAULT_KEYS
from settled_reach_cli.loading.yaml.cached_file import cached, forget
from settled_reach_cli.loading.yaml.nodes import Node, Tree, find
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, SourceFile, Span

_FILES_KEPT = 64  # a tree takes many times the memory of its text


class _RecentFiles:
    """Lets only the files that were asked about last keep their trees and mentions."""

    def __init__(self, project: Project) -> None:
        self._files = project.files
        self._paths: dict[str, None] = {}  # the latest last

    def use(self, path: str) -> SourceFile:
        self._paths.pop(path, None)
        self._paths[path] = None
        if len(self._paths) > _FILES_KEPT:
            oldest = next(iter(self._paths))
            del self._paths[oldest]
            forget_parse(self._files[oldest])
            forget(self._files[oldest], _mentions)
        return self._files[path]


def recently_used(project: Project, path: str) -> SourceFile:
    """Return a file that is about to be parsed, having made room for its tree."""
    return project.cached(_RecentFiles).use(path)


def tree_of(project: Project, path: str) -> Tree:
    return parse(recently_used(project, path), project.config.limits).tree


def _layout(project: Project, path: str) -> Layout | None:
    parts = parts_of(project.files[path])
    return parts.layout if parts else None


def _find(project: Project, origin: Origin) -> tuple[Node, bool]:
    """Return the node at or nearest to the origin, and whether it is the very one."""
    parts = parts_of(project.files[origin.path])
    found = parts.find(origin, project.config.limits) if parts else None
    return found or find(tree_of(project, origin.path), origin.pointer, origin.on_key)


def exact_node(project: Project, origin: Origin) -> Node | None:
    """Return the value's own node, or None if it has none."""
    node, is_exact = _find(project, origin)
    return node if is_exact else None


def node_at(project: Project, origin: Origin) -> Node:
    """Return the value's node; or, for a key that a line takes from its file's defaults, the default's node."""
    parts = parts_of(project.files[origin.path])
    is_default = origin.pointer[-1] in DEFAULT_KEYS
    if is_default and parts and parts.lacks_key(origin.pointer) and (default := _default(project, origin)):
        return default
    node, is_exact = _find(project, origin)
    if is_exact:
        return node
    return (_default(project, origin) if is_default else None) or node.get("id") or node


def _default(project: Project, origin: Origin) -> Node | None:
    """Return the node of the file's default for the origin's last key, if it has one."""
    number, key, layout = origin.pointer[0], origin.pointer[-1], _layout(project, origin.path)
    return None if layout and key not in layout.keys else exact_node(project, Origin(origin.path, (number, key)))


def span_of(project: Project, place: Origin | Span) -> Span:
    return place if isinstance(place, Span) else node_at(project, place).span(place.path)


def may_stand_at(project: Project, origin: Origin, spans: Collection[Span]) -> bool:
    """Return False only if the value, which its item states, is at none of these spans. Nothing is parsed for it."""
    layout = _layout(project, origin.path)
    if not layout or not (item := layout.item_holding(origin.pointer)):
        return True
    start, end = layout.item(item)
    return any(start <= span.start <= end for span in spans)


def has_aliases(project: Project, path: str) -> bool:
    file = project.files[path]
    return "&" in file.text and not parts_of(file) and bool(tree_of(project, path).aliased)


def has_syntax_faults(project: Project, path: str) -> bool:
    if parts := parts_of(project.files[path]):
        return parts.has_syntax_faults
    parsed = parse(recently_used(project, path), project.config.limits)
    return bool(parsed.skipped or parsed.problems)


def position_of(project: Project, place: Origin | Span) -> tuple[int, int]:
    """Return the line and column, both from 1."""
    return project.files[place.path].position(span_of(project, place).start)


def where(project: Project, place: Origin | Span) -> str:
    """Return `path:line`. An item's own row is known without parsing it."""
    file, layout = project.files[place.path], _layout(project, place.path)
    if isinstance(place, Origin) and layout and layout.item_holding(place.pointer) == place.pointer:
        return f"{place.path}:{file.position(layout.item(place.pointer)[0])[0]}"
    return f"{place.path}:{position_of(project, place)[0]}"


def mentions(project: Project, path: str) -> list[Mention]:
    """Return every name in the file, with where it stands. `SourceFile.names` says cheaply which files to ask."""
    return cached(recently_used(project, path), _mentions, project.config)


def mentions_named(project: Project, path: str, kind: str, names: Collection[str]) -> list[Mention]:
    """Return where these names stand in the file. Where it can, it parses only the items that hold them."""
    file = project.files[path]
    here = {name for name in file.names.get(kind, ()) if name in names}
    parts = parts_of(file)
    found = parts.mentions(path, kind, here, validator_for(path, project.config).root) if parts else None
    if found is None:
        found = mentions(project, path)
    return [each for each in found if each.kind == kind and each.name in here]


def mentions_anywhere(project: Project, kind: str, names: Collection[str]) -> Iterator[Mention]:
    """Yield where these names stand in any file. A line or an event may also be named as an item."""
    for each in (kind, "item") if kind in ("line", "event") else (kind,):
        for path in project.paths_naming(each, names):
            yield from mentions_named(project, path, each, names)


def _mentions(file: SourceFile, config: Config) -> list[Mention]:
    documents = read_text(file, config).documents
    return list(mentions_in(file.path, documents, validator_for(file.path, config).root))

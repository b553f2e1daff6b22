"""Where things stand in a file. Worked out on request, since most runs need few positions."""

from settled_reach_cli.loading.read.file import read_text, validator_for
from settled_reach_cli.loading.recovery.parse import forget_parse, parse
from settled_reach_cli.loading.schema.keys import DEFAULT_KEYS
from settled_reach_cli.loading.schema.mentions import Mention, mentions_in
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


def node_at(project: Project, origin: Origin) -> Node:
    """Return the value's node; or, for a key that a line takes from its file's defaults, the default's node."""
    tree = tree_of(project, origin.path)
    node, exact = find(tree, origin.pointer, origin.on_key)
    if exact:
        return node
    last = origin.pointer[-1]
    default = tree.documents[int(origin.pointer[0])].get(str(last)) if last in DEFAULT_KEYS and tree.documents else None
    return default or node.get("id") or node


def span_of(project: Project, place: Origin | Span) -> Span:
    if isinstance(place, Span):
        return place
    node = node_at(project, place)
    return Span(place.path, node.start, node.end)


def position_of(project: Project, place: Origin | Span) -> tuple[int, int]:
    """Return the line and column, both from 1."""
    return project.files[place.path].position(span_of(project, place).start)


def where(project: Project, place: Origin | Span) -> str:
    return f"{place.path}:{position_of(project, place)[0]}"


def mentions(project: Project, path: str) -> list[Mention]:
    """Return every name in the file, with where it stands. `SourceFile.names` says cheaply which files to ask."""
    return cached(recently_used(project, path), _mentions, project.config)


def _mentions(file: SourceFile, config: Config) -> list[Mention]:
    documents = read_text(file, config).documents
    return list(mentions_in(file.path, documents, validator_for(file.path, config).root))

"""Where things stand in a file. Worked out on request, since most runs need few positions."""

from functools import lru_cache

from settled_reach_cli.loading.read.file import read_text, validator_for
from settled_reach_cli.loading.recovery.parse import parse
from settled_reach_cli.loading.schema.mentions import Mention, mentions_in
from settled_reach_cli.loading.schema.validator import DEFAULT_KEYS
from settled_reach_cli.loading.yaml.nodes import Node, Tree, find
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span


def tree_of(project: Project, path: str) -> Tree:
    return parse(project.files[path], project.config.limits).tree


def node_at(project: Project, origin: Origin) -> Node:
    """The value's node. For a key that a line takes from its file's defaults, the default's node."""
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
    """The line and column, both from 1."""
    return project.files[place.path].position(span_of(project, place).start)


def where(project: Project, place: Origin | Span) -> str:
    return f"{place.path}:{position_of(project, place)[0]}"


@lru_cache(maxsize=8)
def mentions(project: Project, path: str) -> list[Mention]:
    """Every name in the file, with where it stands. `SourceFile.names` says cheaply which files to ask."""
    documents = read_text(project.files[path], project.config).documents
    return list(mentions_in(path, documents, validator_for(path, project.config).shape))

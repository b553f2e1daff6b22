"""What `sr new` added, as text and as JSON. The project is the one after the addition."""

from collections.abc import Mapping

from settled_reach_cli.editing.adding import Addition
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Fact, Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.output.terminal import Printer, ShownPath


def _places(project: Project, addition: Addition, kind: str) -> list[tuple[str, str, int]]:
    """Return the id, path and line number of each new fact or line."""
    items: Mapping[str, Fact | Line] = project.facts if kind == "fact" else project.lines_by_id
    return [(name, items[name].origin.path, position_of(project, items[name].origin)[0]) for name in addition.ids]


def addition_json(project: Project, addition: Addition, kind: str) -> dict[str, object]:
    places = _places(project, addition, kind)
    added = [{"kind": kind, "id": name, "path": path, "line": number} for name, path, number in places]
    return {"added": added, "files": sorted(addition.changed)}


def print_addition(out: Printer, project: Project, addition: Addition, kind: str, shown_path: ShownPath) -> None:
    places = _places(project, addition, kind)
    out.table([f"{shown_path(path)}:{number}", (name, "bold")] for name, path, number in places)

"""The parts that an outline is made of."""

from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.output.terminal import Part, ShownPath

# Styles, which also tell Markdown what a part is.
NAME, SAID, ASIDE = "bold", "italic", "dim"
WAS, NOW, HELP = ("was: ", "red"), ("now: ", "green"), ("help: ", "cyan")

Entry = list[list[Part]]  # a heading, then its details


def said(text: str) -> Part:
    return " ".join(text.split()), SAID


def place_of(project: Project, place: Origin | Span, shown_path: ShownPath) -> str:
    return f"{shown_path(place.path)}:{position_of(project, place)[0]}"

"""Flags that several commands share, and shell completion of the project's own names."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from settled_reach_cli.model.config import PROFILES

if TYPE_CHECKING:
    from settled_reach_cli.model.project import Project


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class FindingsFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"


ENGINES = PROFILES | {f"{name}+fresh_first": each._replace(fresh_first=True) for name, each in PROFILES.items()}

if TYPE_CHECKING:
    Engine = StrEnum  # mypy cannot follow an enum that is made from a table
else:
    Engine = StrEnum("Engine", {name.upper(): name for name in ENGINES})


def flag(name: str, help: str) -> Any:
    """Return an option that is on or off."""
    return typer.Option(name, help=help)


def value(metavar: str, help: str, completion: Callable[..., list[str]] | None = None, **more: Any) -> Any:
    """Return an option that takes a value, and is named after its parameter."""
    return typer.Option(metavar=metavar, help=help, autocompletion=completion, **more)


def argument(metavar: str | None, help: str, completion: Callable[..., list[str]] | None = None, **more: Any) -> Any:
    return typer.Argument(metavar=metavar, help=help, autocompletion=completion, **more)


def output(metavar: str, help: str) -> Any:
    return typer.Option("--output", "-o", metavar=metavar, help=help)


def npc(help: str) -> Any:
    return value("NAME", help, NPCS)


def language(help: str) -> Any:
    return value("LANG", help, LANGUAGES)


def completing(names: Callable[["Project"], Iterable[str]]) -> Callable[[typer.Context, str], list[str]]:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        from settled_reach_cli.loading.disk import find_root, read_folder
        from settled_reach_cli.loading.loader import load_project
        from settled_reach_cli.loading.schema import bundled_root

        root = ctx.params.get("project") or find_root(Path()) or bundled_root()
        return sorted(name for name in set(names(load_project(read_folder(Path(root))))) if name.startswith(incomplete))

    return complete


def known(kind: str) -> Callable[[typer.Context, str], list[str]]:
    return completing(lambda project: project.known[kind])


def _languages(project: "Project") -> Iterable[str]:
    from settled_reach_cli.loading.translations import languages

    return languages(project)


def rule_names(incomplete: str) -> list[str]:
    from settled_reach_cli.lint.rule import all_rules

    return [name for name in all_rules() if name.startswith(incomplete)]


NPCS = completing(lambda project: (npc.short for npc in project.npcs.values()))
FACTS = completing(lambda project: project.facts)
LINES_AND_FACTS = completing(lambda project: [*project.lines_by_id, *project.facts])
CHARACTERS = completing(lambda project: project.characters)
IDS = completing(lambda project: [*project.facts, *project.lines_by_id, *project.events])
NAMES = completing(
    lambda project: [*project.facts, *project.npc_ids, *project.lines_by_id, *project.events, *project.variables]
)
LINES = completing(lambda project: project.lines_by_id)
LINES_AND_EVENTS = completing(lambda project: [*project.lines_by_id, *project.events])
OPTIONS = completing(lambda project: (line.id for line in project.lines if line.when.by_player))
PROMISES = completing(lambda project: project.promises)
ROLES = completing(lambda project: project.roles)
TAGS = completing(lambda project: (tag for line in project.lines for tag in line.tags))
VARIABLES = completing(lambda project: (f"{name}=" for name in project.variables))
LANGUAGES = completing(_languages)


ProjectOption = Annotated[Path | None, value("DIR", "The project's folder. By default it is found from where you are.")]
FormatOption = Annotated[Format, typer.Option("--format", help="Text for people, or JSON for programs.")]
FindingsFormatOption = Annotated[
    FindingsFormat,
    typer.Option("--format", help="github writes annotations for a workflow; sarif is for code scanning."),
]
ForceOption = Annotated[bool, flag("--force", "Replace a file that sr would otherwise leave alone.")]
EngineOption = Annotated[
    Engine | None,
    typer.Option(
        "--engine",
        metavar="PROFILE",
        help="shipped (the default): only what the game reads. current: as written. intended: with greetings too. "
        "Add +fresh_first to put off repeats.",
    ),
]
BudgetOption = Annotated[int | None, value("N", "How many tries a search gets before it says undecided.", min=1)]
CharacterOption = Annotated[str | None, typer.Option(help="The player character.", autocompletion=CHARACTERS)]
LanguageOption = Annotated[
    str | None, language("Show the lines in this translation, marking what is missing or stale.")
]
DryRunOption = Annotated[bool, flag("--dry-run", "Show what would change, and write nothing.")]
JunitOption = Annotated[Path | None, value("FILE", "Also write the results as JUnit XML.")]
MinutesOption = Annotated[int, value("N", "Game minutes in each run.", min=1)]
SeedOption = Annotated[int, value("N", "Another seed gives other runs.")]

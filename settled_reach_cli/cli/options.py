"""Flags that several commands share, and shell completion of the project's own names."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from settled_reach_cli.model.config import PROFILES, Profile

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


_ENGINES = PROFILES | {f"{name}+fresh_first": each._replace(fresh_first=True) for name, each in PROFILES.items()}

if TYPE_CHECKING:
    Engine = StrEnum  # mypy cannot follow an enum that is made from a table
else:
    Engine = StrEnum("Engine", {name.upper(): name for name in _ENGINES})


def profile_of(engine: Engine | None) -> Profile | None:
    return _ENGINES[engine] if engine else None


def completing(names: Callable[["Project"], Iterable[str]]) -> Callable[[typer.Context, str], list[str]]:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        from settled_reach_cli.loading.bundled import bundled_root
        from settled_reach_cli.loading.loader import load_project
        from settled_reach_cli.loading.sources.disk import find_root, read_folder

        root = ctx.params.get("project") or find_root(Path()) or bundled_root()
        return sorted(name for name in set(names(load_project(read_folder(Path(root))))) if name.startswith(incomplete))

    return complete


def _languages(project: "Project") -> Iterable[str]:
    from settled_reach_cli.loading.production.translations import languages

    return languages(project)


def _rule_names(incomplete: str) -> list[str]:
    from settled_reach_cli.lint.rule import all_rules

    return [name for name in all_rules() if name.startswith(incomplete)]


NPCS = completing(lambda project: (npc.short for npc in project.npcs.values()))
FACTS = completing(lambda project: project.facts)
LINES_AND_FACTS = completing(lambda project: [*project.lines_by_id, *project.facts])
CHARACTERS = completing(lambda project: project.characters)
IDS = completing(lambda project: [*project.facts, *project.lines_by_id, *project.events])
LANGUAGES = completing(_languages)
RULES = _rule_names


def npc_option(help: str) -> Any:
    return typer.Option(metavar="NAME", help=help, autocompletion=NPCS)


ProjectOption = Annotated[
    Path | None,
    typer.Option("--project", metavar="DIR", help="The project's folder. By default it is found from where you are."),
]
FormatOption = Annotated[Format, typer.Option("--format", help="Text for people, or JSON for programs.")]
FindingsFormatOption = Annotated[
    FindingsFormat,
    typer.Option("--format", help="github writes annotations for a workflow; sarif is for code scanning."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that sr would otherwise leave alone.")]
EngineOption = Annotated[
    Engine | None,
    typer.Option(
        "--engine",
        metavar="PROFILE",
        help="shipped (the default): only what the game reads. current: as written. intended: with greetings too. "
        "Add +fresh_first to put off repeats.",
    ),
]
BudgetOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="How many tries a search gets before it says undecided.")
]
CharacterOption = Annotated[
    str | None, typer.Option("--character", help="The player character.", autocompletion=CHARACTERS)
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--language",
        metavar="LANG",
        help="Show the lines in this translation, marking what is missing or stale.",
        autocompletion=LANGUAGES,
    ),
]

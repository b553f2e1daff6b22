from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import Session, open_session, turn_to_edit
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer, working

if TYPE_CHECKING:
    from settled_reach_cli.editing.adding import Addition

app = typer.Typer(
    help="Add missing greetings or a fact, ready to write.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="markdown",
)


@app.command()
@shows_result
def greetings(
    npc: Annotated[str, options.npc("Whose greetings.")],
    project: options.ProjectOption = None,
) -> Result:
    """Add whichever of an NPC's four greetings are missing."""
    from settled_reach_cli.editing.adding import new_greetings
    from settled_reach_cli.editing.renaming import check_file_names, names_of

    with turn_to_edit(f"sr new greetings --npc {npc}", project):
        session = open_session(project, npcs=[npc], or_sample=False)
        speaker = session.project.speaker(npc)
        with working("Adding greetings"):
            addition = new_greetings(session.project, session.files, speaker)
        check_file_names(addition.ids, names_of(session.project, "line"))
        summary = (
            f"Added {plural(len(addition.ids), 'greeting')} for {speaker.name}. Lint warns until each TODO is written."
            if addition.ids
            else f"{speaker.name} already has all four greetings."
        )
        return _add(session, addition, "line", summary)


@app.command()
@shows_result
def fact(
    name: Annotated[str, options.argument("ID", "As category.snake_case, such as world.gate_shut.")],
    description: Annotated[str | None, options.value("WORDS", "Describe it now, not later.")] = None,
    project: options.ProjectOption = None,
) -> Result:
    """Add a fact to the catalog."""
    from settled_reach_cli.editing.adding import new_fact

    with turn_to_edit(f"sr new fact {name}", project):
        session = open_session(project, or_sample=False, quiet=True)
        with working("Adding the fact"):
            addition = new_fact(session.project, session.files, name, description)
        summary = (
            "Added the fact."
            if description and description.strip()
            else "Added the fact. Lint warns until its TODO is written."
        )
        if "facts" in session.project.inferred:
            summary = f"Copied the bundled catalog into {session.project.config.fact_catalog}/. {summary}"
        return _add(session, addition, "fact", summary)


def _add(session: Session, addition: "Addition", kind: str, summary: str) -> Result:
    from settled_reach_cli.editing.writing import commit
    from settled_reach_cli.loading.loader import load_project
    from settled_reach_cli.loading.positions import position_of

    with working("Writing"):
        after = load_project({**session.files, **addition.changed})
        commit(session.root, session.files, addition.changed)
    origins = {name: (after.facts[name] if kind == "fact" else after.lines_by_id[name]).origin for name in addition.ids}
    places = [(name, origin.path, position_of(after, origin)[0]) for name, origin in origins.items()]
    added = [{"kind": kind, "id": name, "path": path, "line": number} for name, path, number in places]

    def show(out: Printer) -> None:
        out.table([f"{session.shown_path(path)}:{number}", (name, "bold")] for name, path, number in places)
        out.line(summary)

    return Result(session, json=lambda: {"added": added, "files": sorted(addition.changed)}, text=show)

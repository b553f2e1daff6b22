from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import Format, profile_of
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.wording import did_you_mean
from settled_reach_cli.output.terminal import working


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="Each must stand in the id or the description.", autocompletion=options.FACTS),
    ] = None,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    output_format: options.FormatOption = Format.TEXT,
    project: options.ProjectOption = None,
) -> None:
    """Search the catalog, and see who grants and needs each fact."""
    from settled_reach_cli.analysis.lookup import find_facts
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.output.lookup import facts_json, print_facts

    session = open_session(project)
    content = session.project
    with working("Searching"):
        analysis = Analysis(content, profile_of(engine))
        entries = find_facts(analysis, words or (), character and content.character(character).id)
        body = facts_json(content, entries) if output_format == Format.JSON else None
    session.note_stripping(analysis.profile)
    if words and not entries:
        session.note(f"No fact matches. {did_you_mean('_'.join(words), content.facts, 'Try fewer words.')}")
    if body:
        session.print_json(body)
    else:
        print_facts(session.out, content, entries)

from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import profile_of
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.wording import did_you_mean
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="Each must stand in the id or the description.", autocompletion=options.FACTS),
    ] = None,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Search the catalog, and see who grants and needs each fact."""
    from settled_reach_cli.analysis.lookup import find_facts
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.output.lookup import facts_json, print_facts

    session = open_session(project)
    content = session.project
    with working("Searching"):
        analysis = Analysis(content, profile_of(engine))
        entries = find_facts(analysis, words or (), character and content.character(character).id)
    session.note_stripping(analysis.profile)
    if words and not entries:
        session.note(f"No fact matches. {did_you_mean('_'.join(words), content.facts, 'Try fewer words.')}")
    return Result(
        session, json=lambda: facts_json(content, entries), text=lambda out: print_facts(out, content, entries)
    )

from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.wording import did_you_mean
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    words: Annotated[
        list[str] | None, options.argument(None, "Each must stand in the id or the description.", options.FACTS)
    ] = None,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Search the catalog, and see who grants and needs each fact."""
    from settled_reach_cli.analysis.lookup import find_facts
    from settled_reach_cli.output.lookup import facts_json, print_facts

    session = open_session(project, engine=engine)
    content, character = session.project, session.character(character)
    with working("Searching"):
        entries = find_facts(session.analysis(), words or (), character)
    if words and not entries:
        session.note(f"No fact matches. {did_you_mean('_'.join(words), content.facts, 'Try fewer words.')}")
    return Result(
        session, json=lambda: facts_json(content, entries), text=lambda out: print_facts(out, content, entries)
    )

from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import completing, profile_of
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.wording import did_you_mean
from settled_reach_cli.output.terminal import working

_TAGS = completing(lambda project: (tag for line in project.lines for tag in line.tags))


@shows_result
def command(
    words: Annotated[
        list[str] | None, typer.Argument(help="Each must stand in the text, id, notes, tags or topics.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="TAG", help="Only lines with this tag. Repeatable.", autocompletion=_TAGS),
    ] = None,
    npc: Annotated[str | None, options.npc_option("Only talk with this NPC, and thoughts about them.")] = None,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """List lines in the order that their gates open."""
    from settled_reach_cli.analysis.lookup import find_lines
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.output.lookup import lines_json, print_lines

    session = open_session(project, npcs=[npc])
    content = session.project
    character = character and content.character(character).id
    with working("Searching"):
        analysis = Analysis(content, profile_of(engine))
        found = find_lines(analysis, words or (), tag or (), content.npc(npc) if npc else None, character)
        proved = Verdicts(analysis, character)
        verdicts = {line.origin: proved.verdict(line) for line, _ in found}
    session.note_stripping(analysis.profile)
    if words and not found:
        filtered = tag or npc or character
        hint = "Try fewer words or flags."
        session.note(
            f"No line matches. {hint if filtered else did_you_mean('_'.join(words), content.lines_by_id, hint)}"
        )
    return Result(
        session,
        json=lambda: lines_json(content, found, verdicts),
        text=lambda out: print_lines(out, content, found, verdicts, session.shown_path),
    )

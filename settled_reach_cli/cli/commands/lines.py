from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.wording import did_you_mean
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    words: Annotated[
        list[str] | None, options.argument(None, "Each must stand in the text, id, notes, tags or topics.")
    ] = None,
    tag: Annotated[
        list[str] | None, options.value("TAG", "Only lines with this tag. Repeatable.", options.TAGS)
    ] = None,
    npc: Annotated[str | None, options.npc("Only talk with this NPC, and thoughts about them.")] = None,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """List lines in the order that their gates open."""
    from settled_reach_cli.analysis.lookup import find_lines
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.output.lookup import lines_json, print_lines

    session = open_session(project, engine=engine, npcs=[npc])
    content, character = session.project, session.character(character)
    with working("Searching"):
        analysis = session.analysis()
        found = find_lines(analysis, words or (), tag or (), content.npc(npc) if npc else None, character)
        proved = Verdicts(analysis, character)
        verdicts = {line.origin: proved.verdict(line) for line, _ in found}
    if words and not found:
        hint = "Try fewer words or flags."
        if not (tag or npc or character):
            hint = did_you_mean("_".join(words), content.lines_by_id, hint)
        session.note(f"No line matches. {hint}")
    return Result(
        session,
        json=lambda: lines_json(content, found, verdicts),
        text=lambda out: print_lines(out, content, found, verdicts, session.shown_path),
    )

from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli.options import CHARACTERS, NPCS, Format, FormatOption, ProjectOption
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import plural


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The sheet to write: .csv or .xlsx.")],
    npc: Annotated[
        str | None, typer.Option(metavar="NAME", help="One actor's script: what this NPC says.", autocompletion=NPCS)
    ] = None,
    character: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A player character's thoughts and choices.", autocompletion=CHARACTERS),
    ] = None,
    output_format: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Write the lines as a spreadsheet, for an editor or an actor."""
    from settled_reach_cli.cli.session import open_session, print_note
    from settled_reach_cli.editing.atomic_write import editing
    from settled_reach_cli.output.plain_words import when_it_plays
    from settled_reach_cli.output.terminal import working
    from settled_reach_cli.sheets.exporting import rows_for, script_of, words_in, write_sheet

    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise SrError(f"{output} does not end in .csv or .xlsx.", "The ending picks the format. Try `-o script.xlsx`.")
    session = open_session(project, npcs=[npc])
    content = session.project
    actor = content.speaker(npc) if npc else None
    script = script_of(content, actor, character and content.character(character).id, session.note)
    title = actor.name if actor else character
    if not script:
        raise SrError(f"There are no lines to export{f' for {title}' if title else ''}.", "`sr lines` lists them.")
    home = output.parent if session.is_sample else session.root
    with editing(home, f"sr export -o {output}", [output], print_note), working(f"Writing {output}"):
        kept = write_sheet(content, output, rows_for(content, script, actor, when_it_plays), title or "Script")
    if kept:
        session.note(f"{output} held something that was never imported, so the old sheet is kept as {kept}.")
    words = words_in(script)
    if output_format == Format.JSON:
        session.print_json({"file": str(output), "lines": len(script), "words": words, "kept": kept and str(kept)})
    else:
        session.out.line(f"Wrote {plural(len(script), 'line')} ({plural(words, 'word')}) to {output}.")
        session.out.line((f"Edit `text` and `notes` there, and `sr import {output}` brings them back.", "dim"))

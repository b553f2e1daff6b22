from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli.cli.options import CHARACTERS, NPCS, Format, FormatOption, ProjectOption
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import listing, plural

if TYPE_CHECKING:
    from settled_reach_cli.model.project import Project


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
    from settled_reach_cli.cli.session import open_session
    from settled_reach_cli.editing.atomic_write import write_all
    from settled_reach_cli.lint.rules.unwritten import is_unwritten
    from settled_reach_cli.output.terminal import working
    from settled_reach_cli.sheets.csv_file import write_csv
    from settled_reach_cli.sheets.exporting import repeated_ids, rows_for, script_of
    from settled_reach_cli.sheets.xlsx_file import write_xlsx

    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise SrError(f"{output} does not end in .csv or .xlsx.", "The ending picks the format. Try `-o script.xlsx`.")
    session = open_session(project, npcs=[npc])
    content = session.project
    actor = content.speaker(npc) if npc else None
    script = script_of(content, actor, character and content.character(character).id)
    if repeated := repeated_ids(content) & {line.id for line in script}:
        script = [line for line in script if line.id not in repeated]
        session.note(f"Left out, because several lines have the id: {listing(sorted(repeated), most=5)}.")
    title = actor.name if actor else character
    if not script:
        raise SrError(f"There are no lines to export{f' for {title}' if title else ''}.", "`sr lines` lists them.")
    if unwritten := [line.id for line in script if is_unwritten(line.text)]:
        session.note(f"Not written yet, but in the sheet: {listing(unwritten, most=5)}.")
    with working(f"Writing {output}"):
        rows = rows_for(content, script, actor)
        data = write_csv(rows) if output.suffix.lower() == ".csv" else write_xlsx(rows, title or "Script")
        kept = next(_spare_names(output)) if _holds_edits(content, output) else None
        write_all(({kept: output.read_bytes()} if kept else {}) | {output: data})
    if kept:
        session.note(f"{output} held something that was never imported, so the old sheet is kept as {kept}.")
    words = sum(len(line.text.split()) for line in script)
    if output_format == Format.JSON:
        session.print_json({"file": str(output), "lines": len(script), "words": words, "kept": kept and str(kept)})
    else:
        session.out.line(f"Wrote {plural(len(script), 'line')} ({plural(words, 'word')}) to {output}.")
        session.out.line((f"Edit `text` and `notes` there, and `sr import {output}` brings them back.", "dim"))


def _holds_edits(project: "Project", path: Path) -> bool:
    """Whether replacing the file would lose someone's work."""
    from settled_reach_cli.sheets.importing import compare, read_sheet

    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        sheet = read_sheet(path)
        found = compare(project, sheet)
    except SrError:
        return True
    return bool(sheet.has_more or found.changes or found.conflicts or any(each.is_edited for each in found.refusals))


def _spare_names(path: Path) -> Iterator[Path]:
    names = (path.with_stem(f"{path.stem}-old{f'-{number}' if number > 1 else ''}") for number in count(1))
    return (name for name in names if not name.exists())

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import Session, open_session, print_note
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer, working


class Order(StrEnum):
    FILES = "files"
    STORY = "story"


@shows_result
def command(
    output: Annotated[Path, options.output("FILE", "The sheet to write: .xlsx or .csv.")],
    npc: Annotated[str | None, options.npc("One actor's script: what this NPC says.")] = None,
    character: Annotated[
        str | None, options.value("NAME", "A player character's thoughts and choices.", options.CHARACTERS)
    ] = None,
    language: Annotated[
        str | None, options.language("A translator's sheet. With --order story or --pickups, a dub's script.")
    ] = None,
    order: Annotated[
        Order, typer.Option(help="story: an actor's script, in scenes, with each take's file name and its cue.")
    ] = Order.FILES,
    pickups: Annotated[
        Path | None, options.value("DIR", "An actor's script of only what this folder of takes still needs.")
    ] = None,
    force: options.ForceOption = False,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Write the lines as a spreadsheet, for an editor, a translator or an actor."""
    from settled_reach_cli.analysis.coverage.word_counts import word_count
    from settled_reach_cli.editing.replacing import SHEET, check_replaceable
    from settled_reach_cli.editing.writing import editing
    from settled_reach_cli.model.translation import Name
    from settled_reach_cli.sheets.exporting import Script, script_of, write_sheet
    from settled_reach_cli.sheets.table import TRANSLATION

    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise SrError(f"{output} does not end in .csv or .xlsx.", "The ending picks the format. Try `-o script.xlsx`.")
    check_replaceable(output, SHEET, force)
    session = open_session(project, engine=engine, npcs=[npc])
    content = session.project
    actor = content.speaker(npc) if npc else None
    character = session.character(character)
    title, is_for_studio = actor.name if actor else character, bool(pickups) or order == Order.STORY
    if language or is_for_studio:
        from settled_reach_cli.sheets.exporting import Request, production_script

        profile = session.production_profile()
        asked = Request(actor, character, language, is_for_studio, pickups)
        with working("Finding what can play"):
            script = production_script(content, profile, asked, session.note)
    else:
        script = Script(script_of(content, actor, character, session.note))
    lines = [line for line in script.lines if not isinstance(line, Name)]
    if pickups and not lines:
        return _nothing_is_due(session, output, pickups, len(script.untranslated))
    if not lines:
        cure = f"`sr translate {language}` says what is left to translate." if language else "`sr lines` lists them."
        raise SrError(f"There are no lines to export{f' for {title}' if title else ''}.", cure)
    title = " ".join(filter(None, (title or "Script", language, "pick-ups" if pickups else None)))
    home = output.parent if session.is_sample else session.root
    with editing(home, f"sr export -o {output}", [output], print_note), working(f"Writing {output}"):
        kept = write_sheet(content, output, script, actor, title)
    if kept:
        session.note(f"{output} held something that was never imported, so the old sheet is kept as {kept}.")
    is_dub = bool(language) and is_for_studio
    words = sum(
        map(word_count, [cells[TRANSLATION] for cells in script.cells] if is_dub else [line.text for line in lines])
    )
    counts = {"lines": len(lines), "words": words, "untranslated": len(script.untranslated)}
    names = f" and {plural(count, 'name')}" if (count := len(script.lines) - len(lines)) else ""
    advice = f"Edit `text` and `notes` there, and `sr import {output}` brings them back."
    if is_dub:
        advice = f"If the words change in the booth, edit `translation` there, and `sr import {output}` brings it back."
    elif language:
        advice = (
            f"Fill in `translation` there, and `sr import {output}` brings it back. If a stale one still fits, "
            "type ok as its status."
        )

    def show(out: Printer) -> None:
        out.line(f"Wrote {plural(len(lines), 'line')} ({plural(words, 'word')}){names} to {output}.")
        out.dim(advice)

    return Result(session, json=lambda: {"file": str(output), **counts, "kept": kept and str(kept)}, text=show)


def _nothing_is_due(session: Session, output: Path, pickups: Path, untranslated: int) -> Result:
    if output.exists():
        session.note(f"{output} is from an earlier export, and was left as it is.")
    line = "translated line" if untranslated else "line"
    return Result(
        session,
        json=lambda: {"file": None, "lines": 0, "words": 0, "untranslated": untranslated, "kept": None},
        text=lambda out: out.line(f"Every {line} has a take in {pickups} that is ok or new, so no sheet was written."),
    )

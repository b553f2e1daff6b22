import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session, turn_to_edit
from settled_reach_cli.output.terminal import Printer, working


class Side(StrEnum):
    SHEET = "sheet"
    FILES = "files"


@shows_result
def command(
    file: Annotated[Path, options.argument("FILE", "A sheet that `sr export` made: .xlsx or .csv.")],
    dry_run: options.DryRunOption = False,
    prefer: Annotated[Side | None, typer.Option(help="Settle every conflict in favour of this side.")] = None,
    language: Annotated[
        str | None, options.language("The language of its `translation` column. Another is refused.")
    ] = None,
    encoding: Annotated[
        str | None, options.value("NAME", "How a CSV that is not UTF-8 was saved, such as windows-1252 or macintosh.")
    ] = None,
    rewrite: Annotated[
        bool, options.flag("--rewrite", "Accept a sheet that replaces the words of most of its lines.")
    ] = False,
    project: options.ProjectOption = None,
) -> Result:
    """Bring edited text and notes, or a translation, back from a spreadsheet."""
    from settled_reach_cli.output.edits import import_json, import_notes, print_import, print_refusals
    from settled_reach_cli.sheets.importing import ImportOptions, import_sheet

    asked = ImportOptions(prefer, dry_run, language, encoding, rewrite)
    with turn_to_edit(f"sr import {file}", project, writes=not dry_run):
        session = open_session(project, or_sample=False, quiet=True)
        with working(f"Reading {file}"):
            result = import_sheet(session.root, session.files, session.project, file, asked)
    session.note(*import_notes(result, prefer))
    refusals = result.found.refusals
    return Result(
        session,
        json=lambda: import_json(session.project, result),
        text=lambda out: print_import(out, session.project, result, session.shown_path),
        passed=not result.found.conflicts,
        error=(lambda: print_refusals(Printer(sys.stderr), file, refusals)) if refusals else None,
    )

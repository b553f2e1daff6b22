import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli.cli.options import Format, FormatOption, ProjectOption
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import plural

if TYPE_CHECKING:
    from settled_reach_cli.cli.session import Session
    from settled_reach_cli.sheets.importing import Change, Comparison

_MOST_REFUSALS = 30


class Side(StrEnum):
    SHEET = "sheet"
    FILES = "files"


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A sheet that `sr export` made: .csv or .xlsx.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")] = False,
    prefer: Annotated[Side | None, typer.Option(help="Settle every conflict in favour of this side.")] = None,
    output_format: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Bring edited text and notes back from a spreadsheet."""
    from settled_reach_cli.cli.session import open_session
    from settled_reach_cli.editing.commit import commit
    from settled_reach_cli.editing.rewording import CannotReword, reworded
    from settled_reach_cli.output.terminal import working
    from settled_reach_cli.sheets.importing import Refusal, compare, read_sheet

    session = open_session(project, or_sample=False, quiet=True)
    with working(f"Reading {file}"):
        sheet = read_sheet(file)
        if not sheet.rows:
            raise SrError(f"{file} has no rows under its header.", "Check that this is the sheet that was edited.")
        found = compare(session.project, sheet)
        settled = len(found.conflicts) if prefer else 0
        if prefer:
            found.changes += found.conflicts if prefer == Side.SHEET else []
            found.conflicts = []
        try:
            changed = reworded(session.project, (each.rewording for each in found.changes))
        except CannotReword as error:
            row = next(each.row for each in found.changes if each.rewording == error.rewording)
            found.refusals.append(Refusal(row, error.message, error.help))
            changed = {}
        written = bool(changed) and not (dry_run or found.refusals or found.conflicts)
        if written:
            commit(session.root, session.files, changed)
    for note in sheet.notes:
        session.note(note)
    if not any("notes" in row.cells for row in sheet.rows):
        session.note("The sheet has no `notes` column, so notes were left as they are.")
    if found.garbled:
        session.note(f"Left alone: {plural(found.garbled, 'cell')} that only lost characters when the sheet was saved.")
    if found.behind:
        session.note(f"Left alone: {plural(found.behind, 'cell')} that changed in the files but not in the sheet.")
    if settled:
        session.note(f"Settled {plural(settled, 'conflict')} in favour of the {prefer}.")
    if output_format == Format.JSON:
        session.print_json({"written": written, "rows": len(sheet.rows), **_as_json(session, found)})
    elif found.conflicts:
        _print_conflicts(session, found.conflicts)
    elif not found.refusals:
        _print_changes(session, found.changes, written, len(sheet.rows))
    _refuse(file, found)
    raise typer.Exit(1 if found.conflicts else 0)


def _line_number(session: "Session", change: "Change") -> int:
    from settled_reach_cli.loading.positions import position_of

    return position_of(session.project, change.line.origin.at(change.field))[0]


def _as_json(session: "Session", found: "Comparison") -> dict[str, object]:
    def described(each: "Change") -> dict[str, object]:
        place = {"path": each.line.origin.path, "line": _line_number(session, each)}
        words = {"field": each.field, "old": each.old, "new": each.new}
        return {"row": each.row.number, "tab": each.row.tab or None, "id": each.line.id, **place, **words}

    return {
        "changes": [described(each) for each in found.changes],
        "conflicts": [described(each) for each in found.conflicts],
        "refused": [
            {"row": row.number, "tab": row.tab or None, "id": row.cells["id"], "message": message, "help": cure}
            for row, message, cure, _ in found.refusals
        ],
    }


def _print_each(session: "Session", changes: "list[Change]", labels: tuple[str, str]) -> None:
    from settled_reach_cli.output.word_diff import contrasted

    for each in changes:
        place = f"{session.shown_path(each.line.origin.path)}:{_line_number(session, each)}"
        session.out.line((each.line.id, "bold"), f" {each.field}", (f"  {each.row.label}, {place}", "dim"))
        versions = zip(labels, contrasted(each.old, each.new), strict=True)
        session.out.table([(label, "dim"), words] for label, words in versions)
    session.out.line()


def _print_changes(session: "Session", changes: "list[Change]", written: bool, rows: int) -> None:
    if not changes:
        session.out.line(f"Nothing to change: there are no new edits in the sheet's {plural(rows, 'row')}.")
        return
    _print_each(session, changes, ("was", "now"))
    lines, paths = {each.line.id for each in changes}, {each.line.origin.path for each in changes}
    total = f"{plural(len(lines), 'line')} in {plural(len(paths), 'file')}"
    session.out.line(f"Changed {total}." if written else f"Would change {total}. Nothing was written.")


def _print_conflicts(session: "Session", conflicts: "list[Change]") -> None:
    _print_each(session, conflicts, ("in the file", "in the sheet"))
    why = "changed both in the files and in the sheet"
    if not all(each.has_fingerprint for each in conflicts):
        why = "with no fingerprint in the row, there is no telling which side is newer"
    session.out.line((plural(len(conflicts), "conflict"), "bold red"), f": {why}. Nothing was written.")
    session.out.line(
        "Give both sides the same words, or delete those rows, and import again. "
        "`--prefer sheet` or `--prefer files` settles them all one way."
    )


def _refuse(file: Path, found: "Comparison") -> None:
    from settled_reach_cli.output.terminal import Printer

    if not found.refusals:
        return
    out = Printer(sys.stderr)
    for row, message, cure, _ in found.refusals[:_MOST_REFUSALS]:
        out.line((f"{file}, {row.label}: ", "bold"), message)
        out.line(("help: ", "cyan"), cure, indent=2)
    more = " `--format json` lists them all." if len(found.refusals) > _MOST_REFUSALS else ""
    raise SrError(f"{plural(len(found.refusals), 'row')} cannot be imported, so nothing was written.{more}")

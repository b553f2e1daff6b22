"""What `sr import` changed or refused, as text and as JSON."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer, ShownPath
from settled_reach_cli.output.word_diff import contrasted
from settled_reach_cli.sheets.importing import Change, ImportResult, Refusal

_MOST_REFUSALS = 30


def import_notes(result: ImportResult, prefer: str | None) -> Iterator[str]:
    sheet, found = result.sheet, result.found
    yield from sheet.notes
    if not any("notes" in row.cells for row in sheet.rows):
        yield "The sheet has no `notes` column, so notes were left as they are."
    if found.garbled:
        yield f"Left alone: {plural(found.garbled, 'cell')} that only lost characters when the sheet was saved."
    if found.behind:
        yield f"Left alone: {plural(found.behind, 'cell')} that changed in the files but not in the sheet."
    if result.settled:
        yield f"Settled {plural(result.settled, 'conflict')} in favour of the {prefer}."


def _line_number(project: Project, change: Change) -> int:
    return position_of(project, change.line.origin.at(change.field))[0]


def import_json(project: Project, result: ImportResult) -> dict[str, object]:
    def change_json(each: Change) -> dict[str, object]:
        place = {"path": each.line.origin.path, "line": _line_number(project, each)}
        words = {"field": each.field, "old": each.old, "new": each.new}
        return {"row": each.row.number, "tab": each.row.tab or None, "id": each.line.id, **place, **words}

    return {
        "written": result.written,
        "rows": len(result.sheet.rows),
        "changes": [change_json(each) for each in result.found.changes],
        "conflicts": [change_json(each) for each in result.found.conflicts],
        "refused": [
            {"row": row.number, "tab": row.tab or None, "id": row.cells["id"], "message": message, "help": cure}
            for row, message, cure, _ in result.found.refusals
        ],
    }


def print_import(out: Printer, project: Project, result: ImportResult, shown_path: ShownPath) -> None:
    """Print the conflicts; or else, if no row was refused, the changes."""
    found = result.found
    if found.conflicts:
        _print_cells(out, project, found.conflicts, ("in the file", "in the sheet"), shown_path)
        _print_conflict_summary(out, found.conflicts)
    elif found.refusals:
        return
    elif found.changes:
        _print_cells(out, project, found.changes, ("was", "now"), shown_path)
        lines, paths = {each.line.id for each in found.changes}, {each.line.origin.path for each in found.changes}
        total = f"{plural(len(lines), 'line')} in {plural(len(paths), 'file')}"
        out.line(f"Changed {total}." if result.written else f"Would change {total}. Nothing was written.")
    else:
        out.line(f"Nothing to change: there are no new edits in the sheet's {plural(len(result.sheet.rows), 'row')}.")


def _print_cells(
    out: Printer, project: Project, changes: Sequence[Change], labels: tuple[str, str], shown_path: ShownPath
) -> None:
    for each in changes:
        place = f"{shown_path(each.line.origin.path)}:{_line_number(project, each)}"
        out.line((each.line.id, "bold"), f" {each.field}", (f"  {each.row.label}, {place}", "dim"))
        versions = zip(labels, contrasted(each.old, each.new), strict=True)
        out.table([(label, "dim"), words] for label, words in versions)
    out.line()


def _print_conflict_summary(out: Printer, conflicts: Sequence[Change]) -> None:
    why = "changed both in the files and in the sheet"
    if not all(each.has_fingerprint for each in conflicts):
        why = "with no fingerprint in the row, there is no telling which side is newer"
    out.line((plural(len(conflicts), "conflict"), "bold red"), f": {why}. Nothing was written.")
    out.line(
        "Give both sides the same words, or delete those rows, and import again. "
        "`--prefer sheet` or `--prefer files` settles them all one way."
    )


def print_refusals(out: Printer, file: Path, refusals: Sequence[Refusal]) -> None:
    for row, message, cure, _ in refusals[:_MOST_REFUSALS]:
        out.line((f"{file}, {row.label}: ", "bold"), message)
        out.line(("help: ", "cyan"), cure, indent=2)


def refusal_summary(refusals: Sequence[Refusal]) -> str:
    more = " `--format json` lists them all." if len(refusals) > _MOST_REFUSALS else ""
    return f"{plural(len(refusals), 'row')} cannot be imported, so nothing was written.{more}"

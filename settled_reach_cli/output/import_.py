"""What `sr import` changed or refused, as text and as JSON."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Name
from settled_reach_cli.model.wording import listing, plural, shown
from settled_reach_cli.output.terminal import Printer, ShownPath
from settled_reach_cli.output.word_diff import contrasted
from settled_reach_cli.sheets.comparing import Change, Refusal
from settled_reach_cli.sheets.importing import ImportResult
from settled_reach_cli.sheets.table import TRANSLATION

_MOST_REFUSALS = 30


def import_notes(result: ImportResult, prefer: str | None) -> Iterator[str]:
    sheet, found = result.sheet, result.found
    yield from sheet.notes
    if result.ignored:
        cure = " If that is a translation, head it `translation` and give `--language LANG`." if not result.po else ""
        columns = (
            f"column{'s' if len(result.ignored) > 1 else ''} {listing(shown(each, 30) for each in result.ignored)}"
        )
        yield f"Not imported: the {columns}.{cure}"
    yield from found.unimported
    yield from found.remarks
    if result.fuzzy:
        yield (
            f"Made from older English, so marked fuzzy for a translator to revise: {listing(result.fuzzy, most=10)}."
        )
    if not result.po and not any("notes" in row.cells for row in sheet.rows):
        yield "The sheet has no `notes` column, so notes were left as they are."
    if found.garbled:
        yield f"Left alone: {plural(found.garbled, 'cell')} that only lost characters when the sheet was saved."
    if found.behind:
        yield f"Left alone: {plural(found.behind, 'cell')} that changed in the files but not in the sheet."
    if result.settled:
        yield f"Settled {plural(result.settled, 'conflict')} in favour of the {prefer}."


def _line_number(project: Project, change: Change) -> int:
    english = "name" if isinstance(change.line, Name) else "text"
    return position_of(project, change.line.origin.at(english if change.field == TRANSLATION else change.field))[0]


def import_json(project: Project, result: ImportResult) -> dict[str, object]:
    def change_json(each: Change) -> dict[str, object]:
        place = {"path": each.line.origin.path, "line": _line_number(project, each)}
        words = {"field": each.field, "old": each.old, "new": each.new}
        return {"row": each.row.number, "tab": each.row.tab or None, "id": each.line.id, **place, **words}

    return {
        "written": result.written,
        "rows": len(result.sheet.rows),
        "language": result.po and result.po.language,
        "fuzzy": result.fuzzy,
        "ignored": result.ignored,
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
    elif found.changes and result.po:
        _print_translated(out, project, result, shown_path(result.po.file.path), shown_path)
    elif found.changes:
        _print_cells(out, project, found.changes, ("was", "now"), shown_path)
        lines, paths = {each.line.id for each in found.changes}, {each.line.origin.path for each in found.changes}
        total = f"{plural(len(lines), 'line')} in {plural(len(paths), 'file')}"
        out.line(f"Changed {total}." if result.written else f"Would change {total}. Nothing was written.")
    else:
        out.line(f"Nothing to change: there are no new edits in the sheet's {plural(len(result.sheet.rows), 'row')}.")


def _print_translated(out: Printer, project: Project, result: ImportResult, path: str, shown_path: ShownPath) -> None:
    """Print what is replaced. First translations come by the hundred, and are only counted."""
    changes = result.found.changes
    revised = [each for each in changes if each.old and each.old != each.new]
    if revised:
        _print_cells(out, project, revised, ("was", "now"), shown_path)
    new = sum(not each.old for each in changes)
    counts = {"new": new, "revised": len(revised), "confirmed": len(changes) - len(revised) - new}
    total = (
        f"{plural(len(changes), 'translation')} to {path}: {listing(f'{n:,} {how}' for how, n in counts.items() if n)}"
    )
    out.line(f"Wrote {total}." if result.written else f"Would write {total}. Nothing was written.")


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

"""What `sr rename` and `sr import` changed or refused, as text and as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING

from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Name
from settled_reach_cli.model.wording import listing, plural, shown
from settled_reach_cli.output.terminal import Cell, Part, Printer, ShownPath
from settled_reach_cli.sheets.table import TRANSLATION

if TYPE_CHECKING:  # each command loads only its own
    from settled_reach_cli.editing.renaming import Rename
    from settled_reach_cli.sheets.comparing import Change, Refusal
    from settled_reach_cli.sheets.importing import ImportResult

_MOST_REFUSALS = 30


def rename_notes(project: Project, rename: Rename) -> Iterator[str]:
    target, files = rename.target, project.files
    if target.note:
        yield target.note
    if VOICE_LOCK in rename.edits:
        yield "Its takes keep their status, but their files are not renamed. `sr voice` says what to call them."
    if rename.flags:
        flag = rename.flags[0]
        yield f"A caught lie about it is now flagged `{flag.new}`, not `{flag.old}`, so that value changes too."
    if left := [f"{span.path}:{files[span.path].position(span.start)[0]}" for span in rename.left()]:
        places = listing(dict.fromkeys(left), most=5)
        yield f"Left as it is where it is not a reference, as in prose, comments and topics: {places}."
    spellings = target.spellings if target.kind == "npc" else {}
    if topics := sorted({topic for line in project.lines for topic in line.topics} & spellings.keys()):
        yield (
            f"Asking about an NPC favours lines with their name as a topic. Change `topic: {topics[0]}` by "
            f"hand to keep that."
        )


def rename_json(project: Project, rename: Rename, dry_run: bool) -> dict[str, object]:
    target = rename.target
    edits = [
        dict(zip(("line", "column"), project.file(path).position(edit.start), strict=True))
        | {"path": path, "old": project.file(path).text[edit.start : edit.end], "new": edit.text}
        for path, in_file in rename.edits.items()
        for edit in in_file
    ]
    names = {"kind": target.kind, "old": target.old, "new": target.new}
    return {**names, "written": not dry_run, "files": list(rename.edits), "edits": edits}


def print_rename(out: Printer, project: Project, rename: Rename, dry_run: bool, shown_path: ShownPath) -> None:
    target = rename.target
    if dry_run:
        for path, edits in rename.edits.items():
            file = project.file(path)
            for edit in edits:
                number, column = file.position(edit.start)
                row = file.line_text(number)
                before, after = row[: column - 1].lstrip(), row[column - 1 + edit.end - edit.start :]
                place = f"{shown_path(path)}:{number}: "
                out.line((place, "dim"), before[-80:], (edit.text, "bold green"), after[:80], wrap=False)
    else:
        out.table([[shown_path(path), str(len(edits))] for path, edits in rename.edits.items()], right=[1])
    places = f"{plural(sum(map(len, rename.edits.values())), 'place')} in {plural(len(rename.edits), 'file')}"
    what = f"the {'NPC' if target.kind == 'npc' else target.kind} {target.old} to {target.new}: {places}."
    out.line(f"Would rename {what} Nothing was written." if dry_run else f"Renamed {what}")


def contrasted(old: str | None, new: str | None) -> tuple[Cell, Cell]:
    """Return each version, with the words that the other lacks picked out."""
    first, second = (re.findall(r"\w+|\W", (words or "").rstrip("\n")) for words in (old, new))
    was: list[Part] = []
    now: list[Part] = []
    for what, start, end, other_start, other_end in SequenceMatcher(None, first, second).get_opcodes():
        was.append(("".join(first[start:end]), "" if what == "equal" else "bold red"))
        now.append(("".join(second[other_start:other_end]), "" if what == "equal" else "bold green"))
    return was if old else ("(none)", "dim"), now if new else ("(none)", "dim")


def import_notes(result: ImportResult, prefer: str | None) -> Iterator[str]:
    sheet, found = result.found.sheet, result.found
    if sheet.unread_tabs:
        yield f"Not read, for want of `id` and `text` columns: the tab {listing(map(shown, sheet.unread_tabs))}."
    if ignored := [shown(each, 30) for each in found.ignored]:
        cure = " If that is a translation, head it `translation` and give `--language LANG`." if not result.po else ""
        yield f"Not imported: the column{'s' if len(ignored) > 1 else ''} {listing(ignored)}.{cure}"
    yield from found.unimported
    yield from found.remarks
    if result.fuzzy:
        yield f"Made from older English, so marked fuzzy for a translator to revise: {listing(result.fuzzy, most=10)}."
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
        "rows": len(result.found.sheet.rows),
        "language": result.po and result.po.language,
        "fuzzy": result.fuzzy,
        "ignored": result.found.ignored,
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
        out.line(f"Nothing to change: there are no new edits in the sheet's {plural(len(found.sheet.rows), 'row')}.")


def _print_translated(out: Printer, project: Project, result: ImportResult, path: str, shown_path: ShownPath) -> None:
    """Print what is replaced. First translations come by the hundred, and are only counted."""
    changes = result.found.changes
    revised = [each for each in changes if each.old and each.old != each.new]
    if revised:
        _print_cells(out, project, revised, ("was", "now"), shown_path)
    new = sum(not each.old for each in changes)
    counts = {"new": new, "revised": len(revised), "confirmed": len(changes) - len(revised) - new}
    kinds = listing(f"{count:,} {how}" for how, count in counts.items() if count)
    total = f"{plural(len(changes), 'translation')} to {path}: {kinds}"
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


def print_refusals(out: Printer, file: Path, refusals: Sequence[Refusal]) -> SrError:
    """Print them, and return the error that the command ends with."""
    for row, message, cure, _ in refusals[:_MOST_REFUSALS]:
        out.line((f"{file}, {row.label}: ", "bold"), message)
        out.help(cure)
    more = " `--format json` lists them all." if len(refusals) > _MOST_REFUSALS else ""
    return SrError(f"{plural(len(refusals), 'row')} cannot be imported, so nothing was written.{more}")

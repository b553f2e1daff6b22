"""What a sheet asks for: each cell against the files as they are now, and as they were when it was made."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.editing.commit import commit
from settled_reach_cli.editing.rewording import FIELDS, CannotReword, Rewording, reworded
from settled_reach_cli.loading.loader import Files
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import did_you_mean, shown
from settled_reach_cli.sheets.cells import CellDigest, as_cell, fingerprint, normalised, read_fingerprint
from settled_reach_cli.sheets.csv_file import needs_guard, read_csv, unguarded
from settled_reach_cli.sheets.garbling import damage_in, may_have_narrowed, only_garbled
from settled_reach_cli.sheets.table import Converted, Row, Sheet
from settled_reach_cli.sheets.xlsx_file import read_xlsx

_SHIFTED_ROWS = 3  # rows that took another edited row's words; two may be a swap
_MOST_HINTS = 50  # each is a search of every id


class Change(NamedTuple):
    row: Row
    line: Line
    field: str
    new: str | None
    has_fingerprint: bool = True

    @property
    def old(self) -> str | None:
        return self.line.text if self.field == "text" else self.line.notes

    @property
    def rewording(self) -> Rewording:
        return Rewording(self.line, self.field, self.new)


class Refusal(NamedTuple):
    row: Row
    message: str
    help: str
    is_edited: bool = True


@dataclass
class Comparison:
    changes: list[Change] = field(default_factory=list)
    conflicts: list[Change] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    behind: int = 0  # cells that only the files have changed
    garbled: int = 0  # cells that differ only by what saving did to them


class ImportResult(NamedTuple):
    sheet: Sheet
    found: Comparison
    written: bool
    settled: int  # conflicts that `prefer` decided


def import_sheet(
    root: Path, files: Files, project: Project, path: Path, prefer: str | None, dry_run: bool
) -> ImportResult:
    """Write the sheet's edits to the files, unless a row is refused or in conflict. `prefer` is "sheet" or "files"."""
    sheet = read_sheet(path)
    if not sheet.rows:
        raise SrError(f"{path} has no rows under its header.", "Check that this is the sheet that was edited.")
    found = compare(project, sheet)
    settled = len(found.conflicts) if prefer else 0
    if prefer == "sheet":
        found.changes += found.conflicts
    if prefer:
        found.conflicts = []
    try:
        changed = reworded(project, (each.rewording for each in found.changes))
    except CannotReword as error:
        row = next(each.row for each in found.changes if each.rewording == error.rewording)
        found.refusals.append(Refusal(row, error.message, error.help))
        changed = {}
    written = bool(changed) and not (dry_run or found.refusals or found.conflicts)
    if written:
        commit(root, files, changed)
    return ImportResult(sheet, found, written, settled)


def repeated_ids(project: Project) -> set[str]:
    return {name for name, count in Counter(line.id for line in project.lines).items() if count > 1}


def read_sheet(path: Path) -> Sheet:
    """Return the sheet. What the file holds decides how it is read, not its name."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SrError(
            f"Cannot read {path}: {error.strerror or error}.", "Give the .csv or .xlsx file that `sr export` made."
        ) from error
    return read_xlsx(data, str(path)) if data.startswith(b"PK\x03\x04") else read_csv(data, str(path))


def compare(project: Project, sheet: Sheet) -> Comparison:
    return _Comparer(project, sheet).run()


class _Comparer:
    def __init__(self, project: Project, sheet: Sheet) -> None:
        self.project, self.sheet = project, sheet
        self.found = Comparison()
        self.seen: dict[str, Row] = {}
        self.repeated = repeated_ids(project)
        self.unread = dict(project.unread_lines)

    def run(self) -> Comparison:
        for row in self.sheet.rows:
            try:
                self._row(row)
            except SrError as error:
                self.found.refusals.append(Refusal(row, error.message, error.help, self._is_edited(row)))
        self._refuse_shifted_columns()
        for group in (self.found.changes, self.found.conflicts):
            group.sort(key=lambda each: each.line.origin)
        return self.found

    def _refuse_shifted_columns(self) -> None:
        """Deleting or inserting one cell, or sorting one column, gives each line a neighbour's words."""
        for name in FIELDS:
            changes = [each for each in self.found.changes if each.field == name]
            left = {normalised(each.old): each.line.id for each in changes if normalised(each.old)}
            moved = [each for each in changes if normalised(each.new) in left]
            for each in moved if len(moved) >= _SHIFTED_ROWS else ():
                message = (
                    f"The {name} of {each.line.id} is now that of {left[normalised(each.new)]}. The column seems to "
                    f"have slid against the ids."
                )
                cure = (
                    "Undo the move in the sheet. If it is meant, clear these rows' fingerprints, and give "
                    "`--prefer sheet`."
                )
                self.found.refusals.append(Refusal(each.row, message, cure))

    def _readings(self, cell: str, was: str = "") -> Iterator[str]:
        """Yield what the cell may mean, the likelier first. Some spreadsheets take our apostrophe off."""
        if not isinstance(cell, Converted):
            cell = re.sub(r"\r\n?|\v", "\n", cell)  # \v is Word's line break
            # A CSV may come back as a workbook, apostrophes and all.
            if self.sheet.encoding or (needs_guard(was) and not was.startswith("'")):
                yield unguarded(cell, was)
        yield cell
        yield unguarded(cell, was)

    def _is_edited(self, row: Row) -> bool:
        digests = read_fingerprint(row.cells.get("fingerprint", ""))
        return not digests or not all(
            any(map(digests[each].matches, self._readings(row.cells[each]))) for each in FIELDS if each in row.cells
        )

    def _id(self, row: Row) -> str:
        names = [each.strip() for each in self._readings(row.cells["id"])]
        names += [unicodedata.normalize("NFC", names[0])]
        name = next((each for each in names if each in self.project.lines_by_id), names[0])
        if not name:
            raise SrError("It has no id.", "Put its id back, or delete the row. New lines are added in the files.")
        first = self.seen.setdefault(name, row)
        if first is not row:
            raise SrError(f"{shown(name)} is also on {first.label}.", "Delete one of the two rows.")
        return name

    def _row(self, row: Row) -> None:
        name, stamp = self._id(row), row.cells.get("fingerprint", "").strip()
        digests = read_fingerprint(stamp)
        if name in self.repeated or (name in self.unread and name not in self.project.lines_by_id):
            if not self._is_edited(row):
                return
            why = "is the id of several lines" if name in self.repeated else "cannot be read in its file"
            raise SrError(f"{shown(name)} {why}.", "Mend what `sr lint` reports first.")
        if name not in self.project.lines_by_id:
            raise SrError(f"There is no line {shown(name)}.", self._hint(name, stamp))
        if stamp and not digests:
            raise SrError(
                f"The fingerprint of {name} is damaged: {shown(stamp, 40)}.",
                "Check that the row's cells have not slipped sideways, and undo any change to that cell.",
            )
        for each in filter(row.cells.__contains__, FIELDS):
            self._cell(row, self.project.lines_by_id[name], each, digests[each] if digests else None)

    @cached_property
    def _by_fingerprint(self) -> dict[str, str]:
        return {fingerprint(line): line.id for line in self.project.lines}

    def _hint(self, name: str, stamp: str) -> str:
        cure = "Correct the id, or delete the row. New lines are added in the files."
        if stamp in self._by_fingerprint:
            return (
                f"Its words are those of `{self._by_fingerprint[stamp]}`. If it is that line, put that id in the row."
            )
        return did_you_mean(name, self.project.lines_by_id, cure) if len(self.found.refusals) < _MOST_HINTS else cure

    def _cell(self, row: Row, line: Line, field: str, exported: CellDigest | None) -> None:
        now, encoding = getattr(line, field) or "", self.sheet.encoding
        readings = list(self._readings(row.cells[field], as_cell(now)))
        cell = readings[0]
        if normalised(now) in map(normalised, readings):
            return
        if exported and any(map(exported.matches, readings)):
            self.found.behind += 1
            return
        files_unchanged = exported is not None and exported.matches(now)
        if any(only_garbled(each, now, encoding) for each in readings):
            self.found.garbled += 1
            return
        if (
            exported
            and not files_unchanged
            and may_have_narrowed(cell, "", encoding)
            and exported.matches_narrowed(cell)
        ):
            self.found.behind += 1
            return
        if field == "text" and not cell.strip():
            raise SrError(
                f"The text of {line.id} is empty.", "Put its words back. To cut the line, delete it from its file."
            )
        if cell.strip() and (damage := damage_in(cell, now, encoding)):
            raise SrError(f"The {field} cell of {line.id} {damage[0]}.", damage[1])
        change = Change(row, line, field, cell if cell.strip() else None, exported is not None)
        (self.found.changes if files_unchanged else self.found.conflicts).append(change)

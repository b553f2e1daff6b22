"""What a sheet asks for: each cell against the files as they are now, and as they were when it was made."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from settled_reach_cli.editing.rewording import FIELDS, Rewording
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import normalised, storable
from settled_reach_cli.model.prose_faults import differences, faults_in
from settled_reach_cli.model.wording import did_you_mean, listing, shown
from settled_reach_cli.sheets.cells import (
    EMPTY_CELL,
    CellDigest,
    damage_in,
    fingerprint,
    may_have_narrowed,
    needs_guard,
    only_garbled,
    read_fingerprint,
    unguarded,
)
from settled_reach_cli.sheets.read_only import edited_columns, unchecked_columns
from settled_reach_cli.sheets.table import Converted, Row, Sheet

_SHIFTED_ROWS = 3  # rows that took another edited row's words; two may be a swap
_MOST_ROWS = 20  # named in one sentence
_MOST_HINTS = 50  # each is a search of every id


class Change(NamedTuple):
    row: Row
    line: Line
    field: str
    old: str | None
    new: str | None
    has_fingerprint: bool = True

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
    unimported: list[str] = field(default_factory=list)  # sentences on edits that only the sheet will hold
    remarks: list[str] = field(default_factory=list)  # and on those that are made


class Comparer:
    """Compares the English. A translation's sheet has other `fields`."""

    fields: tuple[str, ...] = FIELDS

    def __init__(self, project: Project, sheet: Sheet) -> None:
        self.project, self.sheet = project, sheet
        self.lines: Mapping[str, Line] = project.lines_by_id
        self.found = Comparison()
        self.seen: dict[str, Row] = {}
        self.repeated = project.repeated_ids
        self.unread = dict(project.unread_lines)
        self._left: dict[str, list[str]] = {}  # rows, by the sentence that says why

    def run(self) -> Comparison:
        for row in self.sheet.rows:
            try:
                self._row(row)
            except SrError as error:
                self.found.refusals.append(Refusal(row, error.message, error.help, self._is_edited(row)))
        self._refuse_shifted_columns()
        self._name_read_only_edits()
        self.found.unimported += [words.format(listing(rows, most=_MOST_ROWS)) for words, rows in self._left.items()]
        for group in (self.found.changes, self.found.conflicts):
            group.sort(key=lambda each: each.line.origin)
        return self.found

    def _leave(self, row: Row, why: str) -> None:
        self._left.setdefault(why, []).append(row.label)

    def _name_read_only_edits(self) -> None:
        for row in self.sheet.rows:
            for column in edited_columns(row, self.sheet.encoding):
                self._leave(row, f"Not imported, as `{column}` does not come back: the edit on {{}}.")
        if unchecked := dict.fromkeys(f"`{each}`" for row in self.sheet.rows for each in unchecked_columns(row)):
            self.found.remarks.append(
                f"Edits to {listing(unchecked)} do not come back. They cannot be named in rows that an earlier sr "
                "exported, or that have no fingerprint."
            )

    def _refuse_shifted_columns(self) -> None:
        """Deleting or inserting one cell, or sorting one column, gives each line a neighbour's words."""
        for name in self.fields:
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
        return not digests or any(self._differs(row, each, digests) for each in self.fields if each in row.cells)

    def _differs(self, row: Row, field: str, digests: Mapping[str, CellDigest]) -> bool:
        """Return whether the cell is other than it was exported. One that the export did not have was empty."""
        return not any(map(digests.get(field, EMPTY_CELL).matches, self._readings(row.cells[field])))

    def _id(self, row: Row) -> str:
        names = [each.strip() for each in self._readings(row.cells["id"])]
        names += [unicodedata.normalize("NFC", names[0])]
        name = next((each for each in names if each in self.lines), names[0])
        if not name:
            raise SrError("It has no id.", "Put its id back, or delete the row. New lines are added in the files.")
        first = self.seen.setdefault(name, row)
        if first is not row:
            raise SrError(f"{shown(name)} is also on {first.label}.", "Delete one of the two rows.")
        return name

    def _row(self, row: Row) -> None:
        name, stamp = self._id(row), row.cells.get("fingerprint", "").strip()
        digests = read_fingerprint(stamp)
        if name in self.repeated or (name in self.unread and name not in self.lines):
            if not self._is_edited(row):
                return None
            why = "is the id of several lines" if name in self.repeated else "cannot be read in its file"
            raise SrError(f"{shown(name)} {why}.", "Mend what `sr lint` reports first.")
        if name not in self.lines:
            return self._unknown(row, name, stamp)
        if stamp and not digests:
            raise SrError(
                f"The fingerprint of {name} is damaged: {shown(stamp, 40)}.",
                "Check that the row's cells have not slipped sideways, and undo any change to that cell.",
            )
        return self._cells(row, self.lines[name], digests)

    def _unknown(self, row: Row, name: str, stamp: str) -> None:
        raise SrError(f"There is no line {shown(name)}.", self._hint(name, stamp))

    def _cells(self, row: Row, line: Line, digests: Mapping[str, CellDigest] | None) -> None:
        for each in filter(row.cells.__contains__, FIELDS):
            self._cell(row, line, each, getattr(line, each), digests[each] if digests else None)

    @cached_property
    def _by_fingerprint(self) -> dict[str, str]:
        return {fingerprint(line): line.id for line in self.lines.values()}

    def _line_with(self, stamp: str) -> str | None:
        return self._by_fingerprint.get(re.split(r"-x|\.", stamp)[0])

    def _hint(self, name: str, stamp: str) -> str:
        cure = "Correct the id, or delete the row. New lines are added in the files."
        if twin := self._line_with(stamp):
            return f"Its words are those of `{twin}`. If it is that line, put that id in the row."
        return did_you_mean(name, self.lines, cure) if len(self.found.refusals) < _MOST_HINTS else cure

    def _cell(self, row: Row, line: Line, field: str, old: str | None, exported: CellDigest | None) -> None:
        now, encoding = old or "", self.sheet.encoding
        readings = list(self._readings(row.cells[field], storable(now)))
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
        if cell.strip() and (damage := self._damage(cell, now)):
            raise SrError(f"The {field} cell of {line.id} {damage[0]}.", damage[1])
        change = Change(row, line, field, old, cell if cell.strip() else None, exported is not None)
        self._take(change, self.found.changes if files_unchanged else self.found.conflicts)

    def _damage(self, cell: str, now: str) -> tuple[str, str] | None:
        return damage_in(cell, now, self.sheet.encoding)

    def _take(self, change: Change, group: list[Change]) -> None:
        if change.field == "text":
            self._check_prose(change.row, change.line, change.new or "")
        group.append(change)

    def _check_prose(self, row: Row, line: Line, new: str) -> None:
        """Name an edit that breaks or drops a placeholder or a tag. With `placeholders` listed, refuse a break."""
        known = faults_in(self.project, line.text)
        faults = [each for each in faults_in(self.project, new) if each not in known]
        if faults and self.project.config.vocabulary.placeholders is not None:
            raise SrError(f"In the new text of {line.id}: {faults[0].message}", faults[0].help)
        lost, gained = (listing(map(shown, each)) for each in differences(line.text, new))
        if faults or lost:
            what = f"It has {gained} in place of {lost}." if gained else f"It no longer has {lost}."
            self.found.remarks.append(f"Check {line.id}, on {row.label}: {faults[0].message if faults else what}")

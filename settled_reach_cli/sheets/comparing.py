"""What a sheet asks for: each cell against the files as they are now, and as they were when it was made."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from settled_reach_cli.editing.rewording import FIELDS, Rewording
from settled_reach_cli.loading.po_file import PoFile, base_language
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import differences, fault_in_translation, faults_in, normalised, storable
from settled_reach_cli.model.translation import Entry, Status, translatable
from settled_reach_cli.model.wording import did_you_mean, folded, listing, shown
from settled_reach_cli.sheets.cells import (
    EMPTY_CELL,
    CellDigest,
    damage_in,
    edited_columns,
    fingerprint,
    is_narrow,
    language_in,
    may_have_narrowed,
    needs_guard,
    only_garbled,
    read_fingerprint,
    unchecked_columns,
    unguarded,
)
from settled_reach_cli.sheets.table import LANGUAGE, STATUS, TRANSLATION, WINDOWS, Converted, Row, Sheet
from settled_reach_cli.translation import Updater, for_english, settled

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


CONFIRMED = "ok"  # typed as a stale row's status, it says that the words still fit
_FIT_WINDOWS = "af ca da de en es et eu fi fo fr ga gl id is it ms nb nl nn no pt sq sv sw".split()
_LOST_LETTER = re.compile(r"\?[a-z]")
_LOST_LETTERS = re.compile(r"\?[\w?]")  # may be punctuation, too


def _languages_of(row: Row, is_asked: bool) -> list[str]:
    """Return the languages that the row names. In a sheet of the English, a `language` column is somebody's own."""
    stamp = row.cells.get("fingerprint", "")
    exported_for = language_in(stamp)
    is_ours = TRANSLATION in row.cells and (is_asked or exported_for or not read_fingerprint(stamp))
    return [each for each in (exported_for, row.cells.get(LANGUAGE, "").strip() if is_ours else "") if each]


def sheet_language(sheet: Sheet, name: str, asked: str | None) -> str | None:
    """Return the language that the sheet is a translation into, or None if it is the English script."""
    named = [(row, each) for row in sheet.rows for each in _languages_of(row, bool(asked))]
    language = asked or next((each for _, each in named), None)
    if language is None:
        return None
    for row, other in named:
        if folded(other) != folded(language):
            cure = f"Each language has a sheet of its own, from `sr export --language {language}`."
            if all(folded(each) == folded(other) for _, each in named):
                cure = f"Check that this is the right sheet. If so, import it with `--language {other}`."
            message = f"{name}, {row.label}: this is for {shown(other)}, not {shown(language)}. Nothing was written."
            raise SrError(message, cure)
    if not any(TRANSLATION in row.cells for row in sheet.rows) or TRANSLATION in map(folded, sheet.unread_columns):
        raise SrError(
            f"{name} needs one column headed `{TRANSLATION}`, for its {language}. Nothing was written.",
            f"Put `{TRANSLATION}` at the head of the translator's column, and of no other.",
        )
    return language


class TranslationComparer(Comparer):
    fields = (TRANSLATION,)

    def __init__(self, project: Project, sheet: Sheet, po: PoFile) -> None:
        super().__init__(project, sheet)
        self.lines = translatable(project)
        self.po, self._updater = po, Updater(project, po)
        self._entries: dict[str, Entry] = {}  # what each changed row's entry would become

    def entries(self, changes: Iterable[Change]) -> list[Entry]:
        return [self._entries[each.line.id] for each in changes]

    def whole_file(self, changes: Iterable[Change]) -> list[Entry]:
        return self._updater.with_entries(self.entries(changes))

    def _unknown(self, row: Row, name: str, stamp: str) -> None:
        """Lines are cut and renamed while a sheet is away, and that should not hold up the rest."""
        words = normalised(row.cells.get(TRANSLATION))
        if not words or not self._is_edited(row) or self._has_arrived(words, self._line_with(stamp) or name):
            return
        if not read_fingerprint(stamp) or self._line_with(stamp):
            super()._unknown(row, name, stamp)
        self._leave(row, "Not imported, as no line has that id now: {}. If one was renamed, put its new id in the row.")

    def _has_arrived(self, words: str, line_id: str) -> bool:
        return any(normalised(each.words) == words for each in self.po.by_id.get(line_id, ()))

    def _cells(self, row: Row, line: Line, digests: Mapping[str, CellDigest] | None) -> None:
        for name in FIELDS:
            if name in row.cells and digests and self._is_typed_over(row, line, name, digests):
                self._leave(row, f"Not imported, as a translation's sheet never changes the English: `{name}` on {{}}.")
        if TRANSLATION not in row.cells:
            return
        entry = self._updater.entry_for(line)
        self._cell(row, line, TRANSLATION, entry.words or None, (digests or {}).get(TRANSLATION, EMPTY_CELL))
        is_same = any(normalised(each) == normalised(entry.words) for each in self._readings(row.cells[TRANSLATION]))
        status = row.cells.get(STATUS, "").strip()
        if status and folded(status) not in (CONFIRMED, *Status):
            self._leave(row, f"Not imported, as only `{CONFIRMED}` means anything there: `{STATUS}` on {{}}.")
        is_confirmed = folded(status) == CONFIRMED
        if is_confirmed and is_same and entry.has_words and entry.is_fuzzy and self._english_of(row, line) == line.text:
            self._take(Change(row, line, TRANSLATION, entry.words, entry.words), self.found.changes)

    def _is_typed_over(self, row: Row, line: Line, name: str, digests: Mapping[str, CellDigest]) -> bool:
        cell = row.cells[name]
        is_garbled = digests[name].matches_narrowed(cell) or only_garbled(
            cell, getattr(line, name) or "", self.sheet.encoding
        )
        return self._differs(row, name, digests) and not is_garbled

    def _english_of(self, row: Row, line: Line) -> str | None:
        """Return the English that the translator was given, or None if it is older and the row no longer has it."""
        digests = read_fingerprint(row.cells.get("fingerprint", ""))
        readings = list(self._readings(row.cells["text"]))
        if not digests:
            return line.text if normalised(line.text) in map(normalised, readings) else readings[0].strip() or None
        return next((each for each in (line.text, *readings) if digests["text"].matches(each)), None)

    def _damage(self, cell: str, now: str) -> tuple[str, str] | None:
        encoding = self.sheet.encoding
        fits = base_language(self.po.language) in _FIT_WINDOWS
        if encoding == WINDOWS:
            is_lost = not fits and (not cell.isascii() or bool(_LOST_LETTERS.search(cell)))
        else:
            is_lost = is_narrow(encoding) and bool((_LOST_LETTER if fits else _LOST_LETTERS).search(cell))
        if is_lost:
            cure = "In the spreadsheet that it was typed in, save it again as .xlsx or as CSV UTF-8."
            return f"was not saved as UTF-8, so it may have lost letters that {self.po.language} needs", cure
        return super()._damage(cell, now)

    def _take(self, change: Change, group: list[Change]) -> None:
        row, line, words = change.row, change.line, normalised(change.new)
        if not words:
            self._leave(row, "An emptied cell removes no translation: {}. To remove one, empty it in the .po file.")
            return
        english = self._english_of(row, line)
        if english and (fault := fault_in_translation(self.project, english, words)):
            raise SrError(f"In the translation of {line.id}: {fault.message}", fault.help)
        now = self._updater.entry_for(line)
        if english != line.text and now.has_words and not now.is_fuzzy:
            group = self.found.conflicts  # the file's is current, and this would be stale
        entry = settled(now)._replace(words=words)
        if english:
            self._entries[line.id] = for_english(entry._replace(english=normalised(english)), line.text)
        else:
            self._entries[line.id] = entry.with_fuzzy(True)
        group.append(change._replace(new=words))

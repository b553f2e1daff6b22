"""What a sheet asks for: each cell against the files as they are now, and as they were when it was made."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, Self

from settled_reach_cli.editing.rewording import FIELDS
from settled_reach_cli.loading.po_file import PoFile, base_language
from settled_reach_cli.loading.translations import translation
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import differences, fault_in_translation, faults_in, normalised, storable
from settled_reach_cli.model.translation import Entry, Status, translatable
from settled_reach_cli.model.wording import did_you_mean, folded, listing, shown
from settled_reach_cli.sheets import cells
from settled_reach_cli.sheets.cells import CellDigest
from settled_reach_cli.sheets.table import (
    LANGUAGE,
    READ_IN_TRANSLATION,
    STATUS,
    TRANSLATION,
    WINDOWS,
    Converted,
    Row,
    Sheet,
)
from settled_reach_cli.translation import Updater, for_english, settled

_SHIFTED_ROWS = 3  # rows that took another edited row's words; two may be a swap
_MOST_ROWS = 20  # named in one sentence
_MOST_HINTS = 50  # each is a search of every id
CONFIRMED = "ok"  # typed as a stale row's status, it says that the words still fit
_FIT_WINDOWS = "af ca da de en es et eu fi fo fr ga gl id is it ms nb nl nn no pt sq sv sw".split()
_LOST_LETTER = re.compile(r"\?[a-z]")
_LOST_LETTERS = re.compile(r"\?[\w?]")  # may be punctuation, too

Digests = Mapping[str, CellDigest]  # of a row's cells as they were exported


class Change(NamedTuple):
    row: Row
    line: Line
    field: str
    old: str | None
    new: str | None
    has_fingerprint: bool = True


class Refusal(NamedTuple):
    row: Row
    message: str
    help: str
    is_edited: bool = True


class Comparison:
    """A sheet of the English against the files, which `compare` fills in. A translation's sheet has other `fields`."""

    fields: tuple[str, ...] = FIELDS
    unused_columns: tuple[str, ...] = READ_IN_TRANSLATION

    def __init__(self, project: Project, sheet: Sheet) -> None:
        self.project, self.sheet = project, sheet
        self.lines: Mapping[str, Line] = project.lines_by_id
        self.changes: list[Change] = []
        self.conflicts: list[Change] = []
        self.refusals: list[Refusal] = []
        self.behind = 0  # cells that only the files have changed
        self.garbled = 0  # cells that differ only by what saving did to them
        self.remarks: list[str] = []  # sentences on edits that are made
        self._left: dict[str, list[str]] = {}  # rows, by the sentence that says why
        self._seen: dict[str, Row] = {}
        self._repeated, self._unread = project.repeated_ids, dict(project.unread_lines)

    @property
    def unimported(self) -> list[str]:
        """Return sentences on the edits that only the sheet will hold."""
        return [words.format(listing(rows, most=_MOST_ROWS)) for words, rows in self._left.items()]

    @property
    def ignored(self) -> list[str]:
        """Return the filled columns that were not read."""
        rows = self.sheet.rows
        filled = (name for name in self.unused_columns if any(row.cells.get(name, "").strip() for row in rows))
        return [*filled, *self.sheet.unread_columns]

    def run(self) -> Self:
        for row in self.sheet.rows:
            try:
                self._row(row)
            except SrError as error:
                self.refusals.append(Refusal(row, error.message, error.help, self._is_edited(row)))
        self._refuse_shifted_columns()
        self._name_read_only_edits()
        for group in (self.changes, self.conflicts):
            group.sort(key=lambda each: each.line.origin)
        return self

    def _leave(self, row: Row, why: str) -> None:
        self._left.setdefault(why, []).append(row.label)

    def _name_read_only_edits(self) -> None:
        for row in self.sheet.rows:
            for column in cells.edited_columns(row, self.sheet.encoding):
                self._leave(row, f"Not imported, as `{column}` does not come back: the edit on {{}}.")
        if unchecked := dict.fromkeys(f"`{each}`" for row in self.sheet.rows for each in cells.unchecked_columns(row)):
            self.remarks.append(
                f"Edits to {listing(unchecked)} do not come back. They cannot be named in rows that an earlier sr "
                "exported, or that have no fingerprint."
            )

    def _refuse_shifted_columns(self) -> None:
        """Deleting or inserting one cell, or sorting one column, gives each line a neighbour's words."""
        for name in self.fields:
            changes = [each for each in self.changes if each.field == name]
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
                self.refusals.append(Refusal(each.row, message, cure))

    def _readings(self, cell: str, was: str = "") -> Iterator[str]:
        """Yield what the cell may mean, the likelier first. Some spreadsheets take our apostrophe off."""
        if not isinstance(cell, Converted):
            cell = re.sub(r"\r\n?|\v", "\n", cell)  # \v is Word's line break
            # A CSV may come back as a workbook, apostrophes and all.
            if self.sheet.encoding or (cells.needs_guard(was) and not was.startswith("'")):
                yield cells.unguarded(cell, was)
        yield cell
        yield cells.unguarded(cell, was)

    def _is_edited(self, row: Row) -> bool:
        digests = cells.read_fingerprint(row.cells.get("fingerprint", ""))
        return not digests or any(self._differs(row, each, digests) for each in self.fields if each in row.cells)

    def _differs(self, row: Row, field: str, digests: Digests) -> bool:
        """Return whether the cell is other than it was exported. One that the export did not have was empty."""
        return not any(map(digests.get(field, cells.EMPTY_CELL).matches, self._readings(row.cells[field])))

    def _id(self, row: Row) -> str:
        names = [each.strip() for each in self._readings(row.cells["id"])]
        names += [unicodedata.normalize("NFC", names[0])]
        name = next((each for each in names if each in self.lines), names[0])
        if not name:
            raise SrError("It has no id.", "Put its id back, or delete the row. New lines are added in the files.")
        first = self._seen.setdefault(name, row)
        if first is not row:
            raise SrError(f"{shown(name)} is also on {first.label}.", "Delete one of the two rows.")
        return name

    def _row(self, row: Row) -> None:
        name, stamp = self._id(row), row.cells.get("fingerprint", "").strip()
        digests = cells.read_fingerprint(stamp)
        if name in self._repeated or (name in self._unread and name not in self.lines):
            if not self._is_edited(row):
                return None
            why = "is the id of several lines" if name in self._repeated else "cannot be read in its file"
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
        cure = "Correct the id, or delete the row. New lines are added in the files."
        if twin := self._line_with(stamp):
            cure = f"Its words are those of `{twin}`. If it is that line, put that id in the row."
        elif len(self.refusals) < _MOST_HINTS:
            cure = did_you_mean(name, self.lines, cure)
        raise SrError(f"There is no line {shown(name)}.", cure)

    def _cells(self, row: Row, line: Line, digests: Digests | None) -> None:
        for each in filter(row.cells.__contains__, FIELDS):
            self._cell(row, line, each, getattr(line, each), digests[each] if digests else None)

    @cached_property
    def _by_fingerprint(self) -> dict[str, str]:
        return {cells.fingerprint(line): line.id for line in self.lines.values()}

    def _line_with(self, stamp: str) -> str | None:
        return self._by_fingerprint.get(re.split(r"-x|\.", stamp)[0])

    def _cell(self, row: Row, line: Line, field: str, old: str | None, exported: CellDigest | None) -> None:
        now, encoding = old or "", self.sheet.encoding
        readings = list(self._readings(row.cells[field], storable(now)))
        cell = readings[0]
        if normalised(now) in map(normalised, readings):
            return
        if exported and any(map(exported.matches, readings)):
            self.behind += 1
            return
        files_unchanged = exported is not None and exported.matches(now)
        if any(cells.only_garbled(each, now, encoding) for each in readings):
            self.garbled += 1
            return
        may_be_narrowed = not files_unchanged and cells.may_have_narrowed(cell, "", encoding)
        if exported and may_be_narrowed and exported.matches_narrowed(cell):
            self.behind += 1
            return
        if field == "text" and not cell.strip():
            raise SrError(
                f"The text of {line.id} is empty.", "Put its words back. To cut the line, delete it from its file."
            )
        if cell.strip() and (damage := self._damage(cell, now)):
            raise SrError(f"The {field} cell of {line.id} {damage[0]}.", damage[1])
        change = Change(row, line, field, old, cell if cell.strip() else None, exported is not None)
        self._take(change, self.changes if files_unchanged else self.conflicts)

    def _damage(self, cell: str, now: str) -> tuple[str, str] | None:
        return cells.damage_in(cell, now, self.sheet.encoding)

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
            self.remarks.append(f"Check {line.id}, on {row.label}: {faults[0].message if faults else what}")


class TranslationComparison(Comparison):
    """A translator's sheet: its `translation` column against the .po file. It never changes the English."""

    fields = (TRANSLATION,)
    unused_columns = ()

    def __init__(self, project: Project, sheet: Sheet, po: PoFile) -> None:
        super().__init__(project, sheet)
        self.lines = translatable(project)
        self.po, self.updater = po, Updater(project, po)
        self.entries: dict[str, Entry] = {}  # what each changed row's entry would become

    def _unknown(self, row: Row, name: str, stamp: str) -> None:
        """Lines are cut and renamed while a sheet is away, and that should not hold up the rest."""
        words = normalised(row.cells.get(TRANSLATION))
        arrived = (normalised(each.words) for each in self.po.by_id.get(self._line_with(stamp) or name, ()))
        if not words or not self._is_edited(row) or words in arrived:
            return
        if not cells.read_fingerprint(stamp) or self._line_with(stamp):
            super()._unknown(row, name, stamp)
        self._leave(row, "Not imported, as no line has that id now: {}. If one was renamed, put its new id in the row.")

    def _cells(self, row: Row, line: Line, digests: Digests | None) -> None:
        for name in FIELDS:
            if name in row.cells and digests and self._is_typed_over(row, line, name, digests):
                self._leave(row, f"Not imported, as a translation's sheet never changes the English: `{name}` on {{}}.")
        if TRANSLATION not in row.cells:
            return
        entry = self.updater.entry_for(line)
        self._cell(row, line, TRANSLATION, entry.words or None, (digests or {}).get(TRANSLATION, cells.EMPTY_CELL))
        is_same = any(normalised(each) == normalised(entry.words) for each in self._readings(row.cells[TRANSLATION]))
        status = row.cells.get(STATUS, "").strip()
        if status and folded(status) not in (CONFIRMED, *Status):
            self._leave(row, f"Not imported, as only `{CONFIRMED}` means anything there: `{STATUS}` on {{}}.")
        is_confirmed = folded(status) == CONFIRMED
        if is_confirmed and is_same and entry.has_words and entry.is_fuzzy and self._english_of(row, line) == line.text:
            self._take(Change(row, line, TRANSLATION, entry.words, entry.words), self.changes)

    def _is_typed_over(self, row: Row, line: Line, name: str, digests: Digests) -> bool:
        cell, now = row.cells[name], getattr(line, name) or ""
        is_garbled = digests[name].matches_narrowed(cell) or cells.only_garbled(cell, now, self.sheet.encoding)
        return self._differs(row, name, digests) and not is_garbled

    def _english_of(self, row: Row, line: Line) -> str | None:
        """Return the English that the translator was given, or None if it is older and the row no longer has it."""
        digests = cells.read_fingerprint(row.cells.get("fingerprint", ""))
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
            is_lost = cells.is_narrow(encoding) and bool((_LOST_LETTER if fits else _LOST_LETTERS).search(cell))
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
        now = self.updater.entry_for(line)
        if english != line.text and now.has_words and not now.is_fuzzy:
            group = self.conflicts  # the file's is current, and this would be stale
        entry = settled(now)._replace(words=words)
        if english:
            self.entries[line.id] = for_english(entry._replace(english=normalised(english)), line.text)
        else:
            self.entries[line.id] = entry.with_fuzzy(True)
        group.append(change._replace(new=words))


def compare(project: Project, sheet: Sheet, name: str, asked: str | None = None) -> Comparison:
    """Return what the sheet asks for. `asked` is the language that it was said to be a translation into."""
    if language := _sheet_language(sheet, name, asked):
        return TranslationComparison(project, sheet, translation(project, language, may_be_new=True)).run()
    return Comparison(project, sheet).run()


def _languages_of(row: Row, is_asked: bool) -> list[str]:
    """Return the languages that the row names. In a sheet of the English, a `language` column is somebody's own."""
    stamp = row.cells.get("fingerprint", "")
    exported_for = cells.language_in(stamp)
    is_ours = TRANSLATION in row.cells and (is_asked or exported_for or not cells.read_fingerprint(stamp))
    return [each for each in (exported_for, row.cells.get(LANGUAGE, "").strip() if is_ours else "") if each]


def _sheet_language(sheet: Sheet, name: str, asked: str | None) -> str | None:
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

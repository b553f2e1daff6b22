"""A translator's sheet: its `translation` column against the .po file. The English is never changed from one."""

import re
from collections.abc import Iterable, Mapping

from settled_reach_cli.editing.rewording import FIELDS
from settled_reach_cli.loading.production.po_file import PoFile, base_language
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import normalised
from settled_reach_cli.model.prose_faults import fault_in_translation
from settled_reach_cli.model.translation import Entry, Status, translatable
from settled_reach_cli.model.wording import folded, shown
from settled_reach_cli.sheets.cells import (
    EMPTY_CELL,
    CellDigest,
    is_narrow,
    language_in,
    only_garbled,
    read_fingerprint,
)
from settled_reach_cli.sheets.comparing import Change, Comparer
from settled_reach_cli.sheets.table import LANGUAGE, STATUS, TRANSLATION, WINDOWS, Row, Sheet
from settled_reach_cli.translation.updating import Updater, for_english, settled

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

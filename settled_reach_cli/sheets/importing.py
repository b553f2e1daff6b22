"""Reading a sheet, and writing what it asks for: all of it or none."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from settled_reach_cli.editing.rewording import CannotReword, reworded
from settled_reach_cli.editing.writing import commit
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.loading.loader import Files
from settled_reach_cli.loading.po_file import PoFile
from settled_reach_cli.loading.translations import translation
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.model.words import WORD, prose_only
from settled_reach_cli.sheets.comparing import (
    Change,
    Comparer,
    Comparison,
    Refusal,
    TranslationComparer,
    sheet_language,
)
from settled_reach_cli.sheets.csv_file import encoding_named, read_csv
from settled_reach_cli.sheets.table import READ_IN_TRANSLATION, Row, Sheet, too_large
from settled_reach_cli.sheets.xlsx_file import read_xlsx
from settled_reach_cli.translation import save

_FEWEST_ROWS = 3  # an editor may well rewrite two lines of three
_RESPELT = 70  # per cent of letters in common. A line and its translation seldom have so many


class ImportOptions(NamedTuple):
    prefer: str | None  # "sheet" or "files"
    dry_run: bool
    language: str | None
    encoding: str | None
    rewrite: bool


class ImportResult(NamedTuple):
    sheet: Sheet
    found: Comparison
    written: bool
    settled: int  # conflicts that `prefer` decided
    ignored: list[str]  # the filled columns that were not read
    po: PoFile | None = None  # as it was, if the sheet is a translation
    fuzzy: tuple[str, ...] = ()  # the lines whose translation was made from older English


def import_sheet(root: Path, files: Files, project: Project, path: Path, asked: ImportOptions) -> ImportResult:
    """Write the sheet's edits to the files, unless a row is refused or in conflict."""
    sheet, prefer = read_sheet(path, project.config.limits, asked.encoding), asked.prefer
    if not sheet.rows:
        raise SrError(f"{path} has no rows under its header.", "Check that this is the sheet that was edited.")
    comparer = comparer_for(project, sheet, path, asked.language)
    found = comparer.run()
    settled = len(found.conflicts) if prefer else 0
    if prefer == "sheet":
        found.changes += found.conflicts
    if prefer:
        found.conflicts = []
    result = ImportResult(sheet, found, False, settled, ignored_columns(comparer))

    def may_write() -> bool:
        return not (asked.dry_run or found.refusals or found.conflicts)

    if isinstance(comparer, TranslationComparer):
        written = (
            bool(found.changes) and may_write() and save(root, files, comparer.po, comparer.whole_file(found.changes))
        )
        fuzzy = tuple(each.id or "" for each in comparer.entries(found.changes) if each.is_fuzzy)
        return result._replace(written=written, po=comparer.po, fuzzy=fuzzy)
    if not (asked.rewrite or found.refusals):
        _refuse_wholesale(path, sheet, found)
    changed = _reworded(project, found)
    if written := bool(changed) and may_write():
        commit(root, files, changed)
    return result._replace(written=written)


def _refuse_wholesale(path: Path, sheet: Sheet, found: Comparison) -> None:
    if rows := replaced_rows([*found.changes, *found.conflicts], len(sheet.rows)):
        labels = (row.label for row in sorted(rows, key=lambda row: (row.tab, row.number)))
        raise SrError(
            f"{path} has quite other words as the `text` of {len(rows):,} of its {len(sheet.rows):,} rows: "
            f"{listing(labels, most=3)}. Nothing was written.",
            "If they are a translation, put them in a column headed `translation`, restore `text`, and import with "
            "`--language LANG`. If they are meant to replace the lines, give `--rewrite`.",
        )


def _reworded(project: Project, found: Comparison) -> dict[str, bytes]:
    """Return the changed files; or none, with a refusal added, if some change cannot be made."""
    try:
        return reworded(project, (each.rewording for each in found.changes))
    except CannotReword as error:
        row = next(each.row for each in found.changes if each.rewording == error.rewording)
        found.refusals.append(Refusal(row, error.message, error.help))
        return {}


def comparer_for(project: Project, sheet: Sheet, path: Path, asked: str | None = None) -> Comparer:
    if language := sheet_language(sheet, str(path), asked):
        return TranslationComparer(project, sheet, translation(project, language, may_be_new=True))
    return Comparer(project, sheet)


def ignored_columns(comparer: Comparer) -> list[str]:
    sheet = comparer.sheet
    unused = () if isinstance(comparer, TranslationComparer) else READ_IN_TRANSLATION
    filled = (name for name in unused if any(row.cells.get(name, "").strip() for row in sheet.rows))
    return [*filled, *sheet.unread_columns]


def read_sheet(path: Path, limits: Limits, encoding: str | None = None) -> Sheet:
    """Return the sheet. What the file holds decides how it is read, not its name."""
    told = None if encoding is None else encoding_named(encoding)
    try:
        data = _bytes_within(path, limits)
    except OSError as error:
        raise SrError(
            f"Cannot read {path}: {error.strerror or error}.", "Give the .csv or .xlsx file that `sr export` made."
        ) from error
    return read_xlsx(data, str(path), limits) if data.startswith(b"PK\x03\x04") else read_csv(data, str(path), told)


def _bytes_within(path: Path, limits: Limits) -> bytes:
    size, held = path.stat().st_size, io.BytesIO()
    with path.open("rb") as stream:  # a piece at a time, since a pipe states no size
        while max(size, held.tell()) <= limits.data_bytes:
            if not held.write(stream.read(1 << 20)):
                return held.getvalue()
    raise too_large(str(path), "data_bytes", limits)


def replaced_rows(changes: Iterable[Change], rows: int) -> list[Row]:
    """Return the rows whose text was typed over, as by a translator, if they are most of the sheet's."""
    found = [each.row for each in changes if each.field == "text" and _is_replaced(each.old or "", each.new or "")]
    return found if len(found) >= _FEWEST_ROWS and 2 * len(found) > rows else []


def _words(text: str) -> list[str]:
    return WORD.findall(prose_only(text).casefold())


def _is_replaced(old: str, new: str) -> bool:
    """A line that is cut short, added to, respelt or written for the first time is not."""
    before, after = _words(old), _words(new)
    shorter, longer = sorted(({*before}, {*after}), key=len)
    keeps_words = 2 * len(shorter & longer) >= len(shorter)
    return not (is_unwritten(old) or keeps_words or ratio(" ".join(before), " ".join(after)) >= _RESPELT)

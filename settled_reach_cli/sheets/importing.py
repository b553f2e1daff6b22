"""Writing what a sheet asks for: all of it or none."""

from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from settled_reach_cli.editing.rewording import CannotReword, Rewording, reworded
from settled_reach_cli.editing.writing import commit
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.loading.loader import Files
from settled_reach_cli.loading.po_file import PoFile
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.model.words import WORD, prose_only
from settled_reach_cli.sheets.comparing import Change, Comparison, Refusal, TranslationComparison, compare
from settled_reach_cli.sheets.reading import read_sheet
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
    found: Comparison
    written: bool
    settled: int  # conflicts that `prefer` decided
    po: PoFile | None = None  # as it was, if the sheet is a translation
    fuzzy: tuple[str, ...] = ()  # the lines whose translation was made from older English


def import_sheet(root: Path, files: Files, project: Project, path: Path, asked: ImportOptions) -> ImportResult:
    """Write the sheet's edits to the files, unless a row is refused or in conflict."""
    sheet = read_sheet(path, project.config.limits, asked.encoding)
    if not sheet.rows:
        raise SrError(f"{path} has no rows under its header.", "Check that this is the sheet that was edited.")
    found = compare(project, sheet, str(path), asked.language)
    settled = len(found.conflicts) if asked.prefer else 0
    if asked.prefer == "sheet":
        found.changes += found.conflicts
    if asked.prefer:
        found.conflicts = []
    writes = bool(found.changes) and not (asked.dry_run or found.refusals or found.conflicts)
    if isinstance(found, TranslationComparison):
        entries = [found.entries[each.line.id] for each in found.changes]
        written = writes and save(root, files, found.po, found.updater.with_entries(entries))
        fuzzy = tuple(each.id or "" for each in entries if each.is_fuzzy)
        return ImportResult(found, written, settled, found.po, fuzzy)
    if not (asked.rewrite or found.refusals):
        _refuse_wholesale(path, found)
    rows = {Rewording(each.line, each.field, each.new): each.row for each in found.changes}
    try:
        changed = reworded(project, rows)
    except CannotReword as error:
        found.refusals.append(Refusal(rows[error.rewording], error.message, error.help))
        return ImportResult(found, False, settled)
    if writes:
        commit(root, files, changed)
    return ImportResult(found, writes, settled)


def _refuse_wholesale(path: Path, found: Comparison) -> None:
    """Raise SrError if the text of most rows was typed over, as by a translator."""
    rows, total = [each.row for each in (*found.changes, *found.conflicts) if _is_replaced(each)], len(found.sheet.rows)
    if len(rows) >= _FEWEST_ROWS and 2 * len(rows) > total:
        labels = (row.label for row in sorted(rows, key=lambda row: (row.tab, row.number)))
        raise SrError(
            f"{path} has quite other words as the `text` of {len(rows):,} of its {total:,} rows: "
            f"{listing(labels, most=3)}. Nothing was written.",
            "If they are a translation, put them in a column headed `translation`, restore `text`, and import with "
            "`--language LANG`. If they are meant to replace the lines, give `--rewrite`.",
        )


def _is_replaced(change: Change) -> bool:
    """A line that is cut short, added to, respelt or written for the first time is not."""
    if change.field != "text" or is_unwritten(change.line.text):
        return False
    before, after = (WORD.findall(prose_only(text or "").casefold()) for text in (change.old, change.new))
    shorter, longer = sorted(({*before}, {*after}), key=len)
    return 2 * len(shorter & longer) < len(shorter) and ratio(" ".join(before), " ".join(after)) < _RESPELT

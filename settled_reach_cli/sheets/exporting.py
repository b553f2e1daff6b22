"""Choosing the lines of a script, and writing them as a sheet."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from settled_reach_cli.analysis.coverage.word_counts import word_count
from settled_reach_cli.editing.atomic_write import write_all
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE
from settled_reach_cli.model.wording import listing
from settled_reach_cli.sheets.cells import as_cell, fingerprint
from settled_reach_cli.sheets.csv_file import write_csv
from settled_reach_cli.sheets.importing import compare, read_sheet, repeated_ids
from settled_reach_cli.sheets.xlsx_file import write_xlsx


def script_of(project: Project, npc: Npc | None, character: str | None, note: Callable[[str], None]) -> list[Line]:
    """Return the lines to export. `note` is told of those that are left out, or not written yet."""
    script = _lines_of(project, npc, character)
    if repeated := repeated_ids(project) & {line.id for line in script}:
        script = [line for line in script if line.id not in repeated]
        note(f"Left out, because several lines have the id: {listing(sorted(repeated), most=5)}.")
    if unwritten := [line.id for line in script if is_unwritten(line.text)]:
        note(f"Not written yet, but in the sheet: {listing(unwritten, most=5)}.")
    return script


def words_in(script: Sequence[Line]) -> int:
    return sum(word_count(line.text) for line in script)


def _lines_of(project: Project, npc: Npc | None, character: str | None) -> list[Line]:
    """Return what one actor records, in the order of the files. With both, what the NPC can say to that character."""
    lines = [line for line in project.lines if not character or line.when.character in (None, character)]
    if npc:
        spoken = [line for line in lines if not (line.is_monologue or line.when.by_player) and line.when.is_for(npc)]
        # With no registry, a role's lines that are named after someone else are that actor's.
        return [line for line in spoken if npc.id in (npc.role, project.owners.get(line.id, npc.id))]
    return [line for line in lines if not character or line.is_monologue or line.when.by_player]


def rows_for(
    project: Project, lines: Sequence[Line], npc: Npc | None, when_it_plays: Callable[[Project, Line], str]
) -> list[list[str]]:
    """Return a row for each line, with a cell for each of `COLUMNS`."""

    def speaker(line: Line) -> str:
        name = npc.name if npc and npc.id != npc.role else project.speaker_name(line)
        return "anyone" if name == ANY_ROLE else name

    return [
        [
            *map(as_cell, (line.id, speaker(line), line.text, line.notes, when_it_plays(project, line))),
            fingerprint(line),
        ]
        for line in lines
    ]


def write_sheet(project: Project, path: Path, rows: Sequence[Sequence[str]], title: str) -> Path | None:
    """Write the sheet. Return where the old one is kept, if it held work that was never imported."""
    data = write_csv(rows) if path.suffix.lower() == ".csv" else write_xlsx(rows, title)
    kept = _spare_name(path) if _holds_edits(project, path) else None
    write_all(({kept: path.read_bytes()} if kept else {}) | {path: data})
    return kept


def _holds_edits(project: Project, path: Path) -> bool:
    """Return whether replacing the file would lose someone's work."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        sheet = read_sheet(path)
        found = compare(project, sheet)
    except SrError:
        return True
    return bool(sheet.has_more or found.changes or found.conflicts or any(each.is_edited for each in found.refusals))


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-old{f'-{number}' if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not name.exists())

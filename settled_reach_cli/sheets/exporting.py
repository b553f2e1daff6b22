"""Choosing the lines of a script, and writing them as a sheet."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, groupby, repeat
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.script.plain_words import when_it_plays
from settled_reach_cli.analysis.script.prompts import with_answers
from settled_reach_cli.editing.atomic_write import write_all
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import storable
from settled_reach_cli.model.wording import left_out_as_repeated, listing
from settled_reach_cli.sheets.cells import fingerprint
from settled_reach_cli.sheets.csv_file import write_csv
from settled_reach_cli.sheets.importing import comparer_for, ignored_columns, read_sheet
from settled_reach_cli.sheets.table import FOR_EDITING, FOR_RECORDING, SCENE, TAKE, Table
from settled_reach_cli.sheets.xlsx_file import write_xlsx


class Script(NamedTuple):
    lines: Sequence[Line]  # a translator's has names too
    cells: Sequence[Mapping[str, str]] = ()  # for each, by column, where a plain sheet has none or others
    untranslated: Sequence[str] = ()  # the lines that a dub leaves out


def script_of(project: Project, npc: Npc | None, character: str | None, note: Callable[[str], None]) -> list[Line]:
    """Return the lines to export. `note` is told of those that are left out, or not written yet."""
    script = _lines_of(project, npc, character)
    if repeated := project.repeated_ids & {line.id for line in script}:
        script = [line for line in script if line.id not in repeated]
        note(left_out_as_repeated(repeated))
    if unwritten := [line.id for line in script if is_unwritten(line.text)]:
        note(f"Not written yet, but in the sheet: {listing(unwritten, most=5)}.")
    return script


def _lines_of(project: Project, npc: Npc | None, character: str | None) -> list[Line]:
    """Return what one actor records, in the order of a script. With both, what the NPC can say to that character."""
    lines = [
        line
        for line in with_answers(project, project.lines)
        if not character or line.when.character in (None, character)
    ]
    if npc:
        spoken = [line for line in lines if not line.is_players and line.when.is_for(npc)]
        spoken = [line for line in spoken if "npcs" in project.inferred or project.can_be_asked(npc, line)]
        # With no registry, a role's lines that are named after someone else are that actor's.
        return [line for line in spoken if npc.id in (npc.role, project.owners.get(line.id, npc.id))]
    return [line for line in lines if not character or line.is_players]


def table_of(project: Project, script: Script, npc: Npc | None) -> Table:
    """Return a row for each line and each scene."""
    rows = [
        {
            "id": line.id,
            "speaker": npc.name if npc and npc.id != npc.role else project.voice_name(line),
            "text": line.text,
            "notes": line.notes or "",
            "when": when_it_plays(project, line),
            "fingerprint": fingerprint(line),
        }
        | dict(cells)
        for line, cells in zip(script.lines, script.cells or repeat({}), strict=False)
    ]
    filled = {column for row in rows for column in row}
    columns = tuple(column for column in (FOR_RECORDING if TAKE in filled else FOR_EDITING) if column in filled)
    table = Table(columns, [])
    for scene, group in groupby(rows, lambda row: row.get(SCENE)):
        for row in (*([{TAKE: scene}] if scene else []), *group):
            table.rows.append([storable(row.get(column, "")) for column in columns])
    return table


def write_sheet(project: Project, path: Path, table: Table, title: str) -> Path | None:
    """Write the sheet. Return where the old one is kept, if it held work that was never imported."""
    data = write_csv(table) if path.suffix.lower() == ".csv" else write_xlsx(table, title)
    kept = _spare_name(path) if _holds_edits(project, path) else None
    write_all(({kept: path.read_bytes()} if kept else {}) | {path: data})
    return kept


def _holds_edits(project: Project, path: Path) -> bool:
    """Return whether replacing the file would lose someone's work."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        sheet = read_sheet(path, project.config.limits)
        comparer = comparer_for(project, sheet, path)
        found = comparer.run()
    except SrError:
        return True
    if sheet.has_more or ignored_columns(comparer):
        return True
    return bool(found.changes or found.conflicts or found.unimported or any(each.is_edited for each in found.refusals))


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-old{f'-{number}' if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not name.exists())

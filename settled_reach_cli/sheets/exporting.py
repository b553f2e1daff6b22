"""Choosing the lines of a script for an editor, a translator or an actor, and writing them as a sheet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.lookup import find_lines
from settled_reach_cli.analysis.plain_words import when_it_plays
from settled_reach_cli.analysis.script import in_scenes, live_lines, what_prompts, with_answers
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.editing.writing import write_all
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.loading.po_file import PoFile
from settled_reach_cli.loading.translations import PO_NAME, translation
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import box_for, storable
from settled_reach_cli.model.translation import Name, Status, names_of, status_of
from settled_reach_cli.model.wording import left_out_as_repeated, listing, numbered, plural
from settled_reach_cli.sheets import table
from settled_reach_cli.sheets.cells import fingerprint, read_only_codes, translation_fingerprint
from settled_reach_cli.sheets.comparing import compare
from settled_reach_cli.sheets.reading import read_sheet
from settled_reach_cli.sheets.writing import write_csv, write_xlsx
from settled_reach_cli.translation import Updater, current_words
from settled_reach_cli.voice.audio import ENDINGS
from settled_reach_cli.voice.takes import Part, Review, Take, parts_of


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


def _rows(project: Project, script: Script, npc: Npc | None) -> Iterator[dict[str, str]]:
    """Yield the cells of each line. A scene's heading fills only `take file`, so import passes over it."""
    scene = None
    for line, own in zip(script.lines, script.cells or repeat({}), strict=False):
        if own.get(table.SCENE) != scene:
            scene = own[table.SCENE]
            yield {table.TAKE: storable(scene)}
        usual = {
            "id": line.id,
            "speaker": npc.name if npc and npc.id != npc.role else project.voice_name(line),
            "text": line.text,
            "notes": line.notes or "",
            "when": when_it_plays(project, line),
            "fingerprint": fingerprint(line),
        }
        cells = {column: storable(words) for column, words in {**usual, **own}.items()}
        yield cells | {"fingerprint": cells["fingerprint"] + read_only_codes(cells)}


def write_sheet(project: Project, path: Path, script: Script, npc: Npc | None, title: str) -> Path | None:
    """Write the sheet. Return where the old one is kept, if it held work that was never imported."""
    rows = list(_rows(project, script, npc))
    filled = {column for row in rows for column in row}
    columns = [
        column for column in (table.FOR_RECORDING if table.TAKE in filled else table.FOR_EDITING) if column in filled
    ]
    grid = [[row.get(column, "") for column in columns] for row in rows]
    data = write_csv(columns, grid) if path.suffix.lower() == ".csv" else write_xlsx(columns, grid, title)
    spares = map(path.with_stem, numbered(f"{path.stem}-old"))
    kept = next(each for each in spares if not each.exists()) if _holds_edits(project, path) else None
    write_all(({kept: path.read_bytes()} if kept else {}) | {path: data})
    return kept


def _holds_edits(project: Project, path: Path) -> bool:
    """Return whether replacing the file would lose someone's work."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        found = compare(project, read_sheet(path, project.config.limits), str(path))
    except SrError:
        return True
    is_edited = found.changes or found.conflicts or any(each.is_edited for each in found.refusals)
    return bool(is_edited or found.unimported or found.ignored or found.sheet.has_more)


class Request(NamedTuple):
    npc: Npc | None
    character: str | None
    language: str | None
    is_for_studio: bool
    pickups: Path | None


def production_script(project: Project, profile: Profile | None, asked: Request, note: Callable[[str], None]) -> Script:
    """`note` is told of the lines that are left out."""
    po = translation(project, asked.language, may_be_new=not asked.is_for_studio) if asked.language else None
    verdicts = Verdicts(Analysis(project, profile or project.config.engine.as_written))
    # Under `shipped`, an NPC may say a colleague's lines too.
    live = live_lines(verdicts, script_of(verdicts.project, asked.npc, asked.character, note))
    for each in live.notes():
        note(each)
    if not (lines := live.lines):
        raise SrError("There are no lines to export that can play.", "`sr lines` lists them, each with its verdict.")
    if po and not asked.is_for_studio:
        is_whole = not (asked.npc or asked.character)
        lines = [*lines, *(each for each in names_of(project) if is_whole or (asked.npc and each.id == asked.npc.id))]
        return Script(lines, list(_translators_cells(project, lines, po)))
    script = _for_recording(verdicts, lines, asked, po)
    if left := script.untranslated:
        note(
            f"Left out: {plural(len(left), 'line')} with no current translation, which cannot be recorded yet "
            f"({listing(left, most=5)}). `sr export --language {asked.language}` makes the translator's sheet."
        )
    return script


def _for_recording(verdicts: Verdicts, lines: Sequence[Line], asked: Request, po: PoFile | None) -> Script:
    project = verdicts.project.as_written
    dubbed = current_words(project, po, project.lines) if po else {}
    wanted = [part for part in parts_of(verdicts, lines) if _is_asked_for(project, part, asked)]
    untranslated = dict.fromkeys(part.line.id for part in wanted if po and part.line.id not in dubbed)
    due = Review(verdicts, asked.pickups, asked.npc, asked.language).to_record() if asked.pickups else None
    to_record = (part for part in wanted if part.line.id not in untranslated and (due is None or part.key in due))
    parts = grouped(to_record, lambda part: part.line.id)
    script, cells = [], []
    for scene, played in in_scenes(verdicts.project, find_lines(verdicts.analysis, character=asked.character)).items():
        for line in (project.lines_by_id[each.id] for each in played if each.id in parts):
            row = {
                table.SCENE: scene,
                table.TAKE: "\n".join(part.name + ENDINGS[0] for part in parts[line.id]),
                table.PROMPT: what_prompts(project, line, lambda cue: dubbed.get(cue.id, cue.text)),
            }
            if due:
                row[table.PICKUP] = "\n".join(dict.fromkeys(_why_due(due[part.key]) for part in parts[line.id]))
            script.append(line)
            cells.append(row | _in_language(line, dubbed[line.id], po) if po else row)
    return Script(script, cells, list(untranslated))


def _is_asked_for(project: Project, part: Part, asked: Request) -> bool:
    return part.is_by(project, asked.npc) if asked.npc else asked.character in (None, part.voice)


def _why_due(take: Take) -> str:
    return f"{take.status.capitalize()}. {take.why}" if take.why else take.status.capitalize()


def _in_language(line: Line, words: str, po: PoFile) -> dict[str, str]:
    stamp = translation_fingerprint(line, words, po.language)
    return {table.TRANSLATION: words, table.LANGUAGE: po.language, "fingerprint": stamp}


def _translators_cells(project: Project, lines: Sequence[Line], po: PoFile) -> Iterator[dict[str, str]]:
    updater = Updater(project, po)
    for line in lines:
        entry = updater.entry_for(line)
        status = status_of(project, line, entry)
        cells = {table.STATUS: "" if status == Status.TRANSLATED else status, table.EARLIER: entry.previous or ""}
        if isinstance(line, Name):
            cells |= {"speaker": "", "when": PO_NAME}
        elif box := box_for(project.config, line):
            cells[table.BOX] = box.size
        yield cells | _in_language(line, entry.words, po)

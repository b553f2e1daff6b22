"""Scripts that leave out what cannot play: a translator's, and the studio's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.lookup import find_lines
from settled_reach_cli.analysis.script.live_lines import live_lines
from settled_reach_cli.analysis.script.prompts import in_scenes, what_prompts
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.loading.checks.ownership import PO_NAME
from settled_reach_cli.loading.production.po_file import PoFile
from settled_reach_cli.loading.production.translations import translation
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Name, Status, names_of, status_of
from settled_reach_cli.model.width import box_for
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.sheets.cells import translation_fingerprint
from settled_reach_cli.sheets.exporting import Script, script_of
from settled_reach_cli.sheets.table import BOX, EARLIER, LANGUAGE, PICKUP, PROMPT, SCENE, STATUS, TAKE, TRANSLATION
from settled_reach_cli.translation.progress import current_words
from settled_reach_cli.translation.updating import Updater
from settled_reach_cli.voice.audio import ENDINGS
from settled_reach_cli.voice.review import Review
from settled_reach_cli.voice.takes import Part, Take, parts_of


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
    parts = defaultdict(list)
    for part in wanted:
        if part.line.id not in untranslated and (due is None or part.key in due):
            parts[part.line.id].append(part)
    script, cells = [], []
    for scene, played in in_scenes(verdicts.project, find_lines(verdicts.analysis, character=asked.character)).items():
        for line in (project.lines_by_id[each.id] for each in played if each.id in parts):
            row = {
                SCENE: scene,
                TAKE: "\n".join(part.name + ENDINGS[0] for part in parts[line.id]),
                PROMPT: what_prompts(project, line, lambda cue: dubbed.get(cue.id, cue.text)),
            }
            if due:
                row[PICKUP] = "\n".join(dict.fromkeys(_why_due(due[part.key]) for part in parts[line.id]))
            script.append(line)
            cells.append(row | _in_language(line, dubbed[line.id], po) if po else row)
    return Script(script, cells, list(untranslated))


def _is_asked_for(project: Project, part: Part, asked: Request) -> bool:
    return part.is_by(project, asked.npc) if asked.npc else asked.character in (None, part.voice)


def _why_due(take: Take) -> str:
    return f"{take.status.capitalize()}. {take.why}" if take.why else take.status.capitalize()


def _in_language(line: Line, words: str, po: PoFile) -> dict[str, str]:
    return {TRANSLATION: words, LANGUAGE: po.language, "fingerprint": translation_fingerprint(line, words, po.language)}


def _translators_cells(project: Project, lines: Sequence[Line], po: PoFile) -> Iterator[dict[str, str]]:
    updater = Updater(project, po)
    for line in lines:
        entry = updater.entry_for(line)
        status = status_of(project, line, entry)
        cells = {STATUS: "" if status == Status.TRANSLATED else status, EARLIER: entry.previous or ""}
        if isinstance(line, Name):
            cells |= {"speaker": "", "when": PO_NAME}
        elif box := box_for(project.config, line):
            cells[BOX] = box.size
        yield cells | _in_language(line, entry.words, po)

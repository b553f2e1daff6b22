"""Scripts that leave out what cannot play: a translator's, and the studio's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.lookup import find_lines
from settled_reach_cli.analysis.script.live_lines import live_lines
from settled_reach_cli.analysis.script.prompts import what_prompts, with_answers
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.loading.production.po_file import PoFile
from settled_reach_cli.loading.production.translations import translation
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Status, status_of
from settled_reach_cli.model.wording import quoted
from settled_reach_cli.sheets.cells import translation_fingerprint
from settled_reach_cli.sheets.exporting import script_of
from settled_reach_cli.sheets.table import EARLIER, LANGUAGE, PICKUP, PROMPT, STATUS, TAKE, TRANSLATION, Cells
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


def production_script(
    project: Project, profile: Profile | None, asked: Request, note: Callable[[str], None]
) -> tuple[list[Line], list[Cells]]:
    """Return the lines, and the cells that their rows gain. `note` is told of those that are left out."""
    po = translation(project, asked.language, may_be_new=True) if asked.language else None
    verdicts = Verdicts(Survey(project, profile or project.config.engine.as_written))
    # Under `shipped`, an NPC may say a colleague's lines too.
    live = live_lines(verdicts, script_of(verdicts.project, asked.npc, asked.character, note))
    for each in live.notes():
        note(each)
    if not (lines := live.lines):
        raise SrError("There are no lines to export that can play.", "`sr lines` lists them, each with its verdict.")
    more: list[Cells] = []
    if asked.is_for_studio:
        due = Review(verdicts, asked.pickups, asked.npc).to_record() if asked.pickups else None
        parts = defaultdict(list)
        for part in parts_of(verdicts, lines):
            if _is_asked_for(project, part, asked) and (due is None or part.key in due):
                parts[part.line.id].append(part)
        in_order = [each.line for each in find_lines(verdicts.survey, character=asked.character)]
        lines = [project.lines_by_id[each.id] for each in with_answers(verdicts.project, in_order) if each.id in parts]
        more.append(_recording_cells(project, line, parts[line.id], due) for line in lines)
    if po:
        more.append(_translation_cells(project, lines, po))
    return lines, more


def _is_asked_for(project: Project, part: Part, asked: Request) -> bool:
    return part.is_by(project, asked.npc) if asked.npc else asked.character in (None, part.voice)


def _recording_cells(
    project: Project, line: Line, parts: Sequence[Part], due: Mapping[tuple[str, str], Take] | None
) -> dict[str, str]:
    cells = {TAKE: "\n".join(part.name + ENDINGS[0] for part in parts), PROMPT: what_prompts(project, line)}
    if due is not None:
        cells[PICKUP] = "\n".join(dict.fromkeys(_why_due(due[part.key]) for part in parts))
    return cells


def _why_due(take: Take) -> str:
    if not (take.part and take.accepted):
        return "Missing"
    if take.accepted.words == take.part.words:
        return "Stale. It was recorded for someone else."
    return f"Stale. The take says {quoted(take.accepted.words)}"


def _translation_cells(project: Project, lines: Sequence[Line], po: PoFile) -> Iterator[dict[str, str]]:
    updater = Updater(project, po)
    for line in lines:
        entry = updater.entry_for(line)
        status = status_of(project, line, entry)
        yield {
            TRANSLATION: entry.words,
            STATUS: "" if status == Status.TRANSLATED else status,
            EARLIER: entry.previous or "",
            LANGUAGE: po.language,
            "fingerprint": translation_fingerprint(line, entry.words, po.language),
        }

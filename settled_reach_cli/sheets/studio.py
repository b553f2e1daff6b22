"""Scripts that leave out what cannot play: a translator's, and the studio's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.lookup import find_lines
from settled_reach_cli.analysis.proving.verdicts import Verdicts
from settled_reach_cli.analysis.script.live_lines import live_lines
from settled_reach_cli.analysis.script.prompts import what_prompts
from settled_reach_cli.loading.production.po_file import PoFile
from settled_reach_cli.loading.production.voice_lock import read_lock
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Status, status_of
from settled_reach_cli.model.wording import quoted
from settled_reach_cli.sheets.cells import translation_fingerprint
from settled_reach_cli.sheets.table import EARLIER, LANGUAGE, PICKUP, PROMPT, STATUS, TAKE, TRANSLATION
from settled_reach_cli.translation.updating import Updater
from settled_reach_cli.voice.folder import ENDINGS, sound_files
from settled_reach_cli.voice.parts import Part, parts_of
from settled_reach_cli.voice.takes import Matcher, Take, to_record


class Recording(NamedTuple):
    """A script for the studio."""

    lines: list[Line]  # in story order
    parts: list[Part]
    due: Mapping[tuple[str, str], Take] | None  # None: it is not only pick-ups


def playable(verdicts: Verdicts, script: Sequence[Line], note: Callable[[str], None]) -> list[Line]:
    live = live_lines(verdicts, script)
    for each in live.notes():
        note(each)
    return live.lines


def recording(
    verdicts: Verdicts, script: Sequence[Line], npc: Npc | None, character: str | None, pickups: Path | None
) -> Recording:
    """Return these lines' parts for the NPC, or else the character, or else everyone. The lines can all play."""
    project = verdicts.project.as_written
    parts = [
        each
        for each in parts_of(verdicts, script)
        if (each.is_by(project, npc) if npc else character in (None, each.voice))
    ]
    due = None
    if pickups:
        everyones = parts_of(verdicts, live_lines(verdicts).lines)  # a file's name may once have been another line's
        due = to_record(Matcher(project, everyones, read_lock(project)).takes(sound_files(pickups)))
        parts = [each for each in parts if each.key in due]
    wanted = {each.line.id: each.line for each in parts}
    in_order = (each.line.id for each in find_lines(verdicts.survey, character=character))
    return Recording([wanted[name] for name in in_order if name in wanted], parts, due)


def recording_cells(project: Project, script: Recording) -> Iterator[dict[str, str]]:
    parts = defaultdict(list)
    for part in script.parts:
        parts[part.line.id].append(part)
    for line in script.lines:
        own = parts[line.id]
        cells = {TAKE: "\n".join(part.name + ENDINGS[0] for part in own), PROMPT: what_prompts(project, line)}
        if script.due is not None:
            cells[PICKUP] = "\n".join(dict.fromkeys(_why_due(script.due[part.key]) for part in own))
        yield cells


def _why_due(take: Take) -> str:
    if not (take.part and take.accepted):
        return "Missing"
    if take.accepted.words == take.part.words:
        return "Stale. It was recorded for someone else."
    return f"Stale. The take says {quoted(take.accepted.words)}"


def translation_cells(project: Project, lines: Sequence[Line], po: PoFile) -> Iterator[dict[str, str]]:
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

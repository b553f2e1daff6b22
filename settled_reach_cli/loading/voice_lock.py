"""voice.lock: which takes were accepted, and for which words."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.loading.po_file import PoFile
from settled_reach_cli.loading.translations import translations
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import normalised, without_markup
from settled_reach_cli.model.source import DAMAGE
from settled_reach_cli.model.translation import Status, status_of
from settled_reach_cli.model.vocabulary import ANY_ROLE, NPC_PREFIX

_MARK, _VERSION = "sr_voice", 2


class Accepted(NamedTuple):
    id: str
    voice: str  # an NPC's id, or a character's
    name: str  # of the take's file, less its ending. It stays when the line is renamed
    words: str
    sha256: str  # of the file's bytes
    language: str | None = None  # None: the story's own
    # Version 1 has none of these, and a take accepted as a Git LFS pointer has only its notes. None is not known.
    notes: str | None = None
    samples: str | None = None  # their digest
    seconds: float | None = None

    def fits(self, line: Line, words: str | None) -> bool:
        """Return whether it was accepted for these words, and for the line's direction."""
        return self.words == words and self.notes in (None, direction_of(line))


_TYPES = tuple((Accepted.__annotations__ | {"seconds": float | int | None}).values())  # JSON tools write 2.0 as 2


def words_to_say(project: Project, line: Line, po: PoFile | None) -> str | None:
    """Return None if the line has no current translation. Markup and the breaks between rows are not heard."""
    entry = po.in_use_for(line) if po else None
    if po and status_of(project, line, entry) != Status.TRANSLATED:
        return None
    return " ".join(normalised(without_markup(entry.words if entry else line.text)).split())


def direction_of(line: Line) -> str:
    return " ".join(normalised(line.notes).split()) if line.notes else ""


def current_records(project: Project) -> list[Accepted]:
    """Return the records, in every language, that still fit a line. Raises SrError if the lock is damaged."""
    records, project = read_lock(project) if has_lock(project) else [], project.as_written
    files: dict[str | None, PoFile | None] = {po.language: po for po in translations(project)} if records else {}
    files[None] = None
    return [
        each
        for each in records
        if (line := project.lines_by_id.get(each.id))
        and each.language in files
        and each.fits(line, words_to_say(project, line, files[each.language]))
        and _may_say(project, each.voice, line)
    ]


def _may_say(project: Project, voice: str, line: Line) -> bool:
    when = line.when
    if line.is_players:
        return voice in ([when.character] if when.character else project.characters)
    if "npcs" in project.inferred and voice == (when.npc or project.owners.get(line.id) or when.role or ANY_ROLE):
        return True
    known_as = voice, project.npc_ids.get(voice.removeprefix(NPC_PREFIX))
    return any(npc.id in known_as or npc.role == voice for npc in project.speakers_of(line))


def has_lock(project: Project) -> bool:
    """Return False for a file of that name that some other tool keeps."""
    return VOICE_LOCK in project.production and _MARK in project.production[VOICE_LOCK].text


def read_lock(project: Project) -> list[Accepted]:
    """Return the records, or none if there is no file. Raises SrError if it is damaged."""
    cure = "Restore it from version control. After a merge, keep the rows of both sides, with a comma between rows."
    project.check_was_read(VOICE_LOCK)
    if VOICE_LOCK not in project.production:
        return []
    file = project.production[VOICE_LOCK]
    if not file.encoding:
        row = file.position(max(0, file.text.find(DAMAGE)))[0]
        raise SrError(f"{VOICE_LOCK}:{row}: This is not UTF-8. Nothing was written.", f"Save it as UTF-8. Or: {cure}")
    if not has_lock(project):
        cure = "If it was sr's, restore it from version control. If it is another tool's, move it."
        raise SrError(f"{VOICE_LOCK} is not one that sr wrote. Nothing was written.", cure)
    try:
        document = json.loads(file.text)
        if document[_MARK] > _VERSION:
            raise SrError(f"{VOICE_LOCK} was written by a later sr.", "Upgrade sr.")
        records = [Accepted(**each) for each in document["takes"]]
    except json.JSONDecodeError as error:
        raise SrError(f"{VOICE_LOCK}:{error.lineno}: This is not as sr wrote it. Nothing was written.", cure) from None
    except (LookupError, TypeError, ValueError, RecursionError):
        records = None
    if records is None or not all(map(_is_well_formed, records)):
        raise SrError(f"{VOICE_LOCK} is not as sr wrote it. Nothing was written.", cure)
    return records


def _is_well_formed(record: Accepted) -> bool:
    is_typed = all(map(isinstance, record, _TYPES))
    return is_typed and 0 <= (record.seconds or 0) < 1e6


def lock_bytes(records: Iterable[Accepted]) -> bytes:
    """Return the file, sorted and with a record to a row, so that it merges well."""
    known = ({key: value for key, value in each._asdict().items() if value is not None} for each in records)
    rows = ",\n".join(sorted({f"    {json.dumps(each, ensure_ascii=False)}" for each in known}))
    return f'{{\n  "{_MARK}": {_VERSION},\n  "takes": [\n{rows}\n  ]\n}}\n'.encode()

"""voice.lock: which takes were accepted, and for which words."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.text import DAMAGE

_MARK, _VERSION = "sr_voice", 1


class Accepted(NamedTuple):
    id: str
    voice: str  # an NPC's id, or a character's
    name: str  # of the take's file, less its ending. It stays when the line is renamed
    words: str
    sha256: str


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
    except (LookupError, TypeError, RecursionError):
        records = None
    if records is None or not all(isinstance(value, str) for each in records for value in each):
        raise SrError(f"{VOICE_LOCK} is not as sr wrote it. Nothing was written.", cure)
    return records


def lock_bytes(records: Iterable[Accepted]) -> bytes:
    """Return the file, sorted and with a record to a row, so that it merges well."""
    rows = ",\n".join(f"    {json.dumps(each._asdict(), ensure_ascii=False)}" for each in sorted(set(records)))
    return f'{{\n  "{_MARK}": {_VERSION},\n  "takes": [\n{rows}\n  ]\n}}\n'.encode()

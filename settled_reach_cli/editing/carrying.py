"""The edits that let translations and accepted takes follow a rename."""

import json
import re
from collections.abc import Iterator

from settled_reach_cli.editing.rename_target import Target
from settled_reach_cli.loading.production.translations import translations, whole
from settled_reach_cli.loading.production.voice_lock import has_lock, read_lock
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.problems import Edit
from settled_reach_cli.model.project import Project

_LOCK_KEYS = {"line": "id", "npc": "voice", "character": "voice"}


def carried(project: Project, target: Target) -> dict[str, list[Edit]]:
    """Return each file's edits. Raises SrError if one cannot be read, since the rename would be left half done."""
    found = dict(_in_translations(project, target)) if target.kind == "line" else {}
    if target.kind in _LOCK_KEYS and has_lock(project) and read_lock(project):
        found[VOICE_LOCK] = _in_lock(project.production[VOICE_LOCK].text, _LOCK_KEYS[target.kind], target)
    return {path: edits for path, edits in found.items() if edits}


def _in_translations(project: Project, target: Target) -> Iterator[tuple[str, list[Edit]]]:
    # A line that was removed may have had the new id. Its entries take the old one, so that the two never mix.
    names = {target.old: target.new, target.new: target.old}
    for po in map(whole, translations(project)):
        entries = (entry for entry in po.entries if entry.id in names)
        yield po.file.path, [Edit(*po.span_of(each, "id")[1:], _quoted(names[each.id or ""])) for each in entries]


def _in_lock(text: str, key: str, target: Target) -> list[Edit]:
    values = re.finditer(rf'"{key}"\s*:\s*("(?:[^"\\]|\\.)*")', text)
    named = ((match, json.loads(match[1])) for match in values)
    return [Edit(*match.span(1), _quoted(target.spellings[name])) for match, name in named if name in target.spellings]


def _quoted(name: str) -> str:
    """Return the name as JSON has it, which for an id is as a .po file has it too."""
    return json.dumps(name, ensure_ascii=False)

"""From edits to bytes, and from bytes to the disk. Every command that changes a writer's file comes through here."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from settled_reach_cli.editing.atomic_write import editing, saved_meanwhile, write_all
from settled_reach_cli.loading.loader import Files, load_project
from settled_reach_cli.loading.sources.disk import read_folder
from settled_reach_cli.model.problems import Edit, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.text import apply_edits, line_end
from settled_reach_cli.model.wording import listing

Check = Callable[[Project], None]
_BARE_NEWLINE = re.compile(r"(?<!\r)\n")


def edited_text(file: SourceFile, edits: Iterable[Edit]) -> str:
    """Return the file's new text. An edit given twice is made once, and a newline in one becomes the file's own."""
    text, checked, done = file.text, [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda each: (each.start, each.end)):
        if not done <= edit.start <= edit.end <= len(text):
            row = file.position(max(0, min(edit.start, len(text))))[0]
            raise SrError(
                f"Two changes overlap at {file.path}:{row}, so nothing was written.", "Make this change by hand."
            )
        new = _BARE_NEWLINE.sub(line_end(text, edit.start), edit.text) if "\n" in edit.text else edit.text
        checked.append(edit._replace(text=new))
        done = edit.end
    return apply_edits(text, checked)


def edited(file: SourceFile, edits: Iterable[Edit]) -> bytes:
    """Return the file's new bytes, in the encoding that it has, with its byte-order mark."""
    if file.encoding is None:
        raise SrError(
            f"{file.path} could not be read as it is saved, so it cannot be changed safely. Nothing was written.",
            "`sr lint` says what is wrong with it.",
        )
    return file.bom + edited_text(file, edits).encode(file.encoding)


def preview(before: Files, changed: Mapping[str, bytes], check: Check | None = None) -> Project:
    """Return the project as it would be. `check` raises SrError if that is not what was meant."""
    after = load_project({**before, **changed})
    if check:
        check(after)
    return after


def commit(root: Path, before: Files, changed: Mapping[str, bytes], check: Check | None = None) -> Project:
    """Write all of `changed` or none, and return the new project. `before` is the folder as `read_folder` gave it."""
    after = preview(before, changed, check)
    write_files(root, before, changed)
    return after


def write_files(root: Path, before: Files, changed: Mapping[str, bytes]) -> None:
    """Write all of `changed` or none, provided that the folder is still as `before` has it."""

    def still_as_read() -> None:
        # Any file counts, since one that is not being written may have gained a use of an old name.
        now = read_folder(root)
        moved = {path for path in now.keys() | before.keys() if now.get(path) != before.get(path)}
        if moved:
            raise saved_meanwhile(sorted(moved))
        if taken := [path for path in changed if path not in before and os.path.lexists(root / path)]:
            raise SrError(
                f"Nothing was written, because {listing(taken, most=3)} would be replaced, and sr does not read it.",
                "Move it out of the way, or take it out of `exclude` in sr.yaml.",
            )

    if files := {root / path: data for path, data in changed.items() if data != before.get(path)}:
        was = {root / path: data for path in changed if isinstance(data := before.get(path), bytes | None)}
        with editing(root):
            write_all(files, still_as_read, was)

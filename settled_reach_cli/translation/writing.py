"""Entries to the bytes of a .po file. One that has not changed stays as it was typed and wrapped."""

import os
from collections.abc import Sequence
from pathlib import Path

import polib

from settled_reach_cli.editing.commit import write_files
from settled_reach_cli.loading.checks.ownership import PO_MARK
from settled_reach_cli.loading.loader import Files
from settled_reach_cli.loading.production.po_file import PoFile
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.text import LINE_END
from settled_reach_cli.model.translation import Entry

_UTF8 = {"MIME-Version": "1.0", "Content-Type": "text/plain; charset=UTF-8", "Content-Transfer-Encoding": "8bit"}
_FOR_THE_TRANSLATOR = ("PO-Revision-Date", "Last-Translator", "Language-Team")  # msgfmt warns if they are absent


def save(root: Path, files: Files, po: PoFile, entries: Sequence[Entry]) -> bool:
    """Write the file, unless it has these entries already. Return whether it was written."""
    entries = sorted(entries, key=lambda each: each.is_obsolete)
    if po.header and entries == list(po.entries):
        return False
    if not Path(os.path.realpath(root / po.file.path)).is_relative_to(os.path.realpath(root)):
        raise SrError(
            f"{po.file.path} is reached through a link that leads out of the project, so sr would not read it.",
            "Put the folder itself in the project.",
        )
    write_files(root, files, {po.file.path: _po_bytes(po, entries)})
    return True


def _po_bytes(po: PoFile, entries: Sequence[Entry]) -> bytes:
    """Return UTF-8 with no byte-order mark, which gettext refuses."""
    text = po.file.text
    last = po.places[-1] if po.places else po.header
    parts = [_header(po), *(_entry(po, each) for each in entries), text[last.end() if last else 0 :]]
    joined = "\n\n".join(filter(None, (each.strip(" \t\r\n") for each in parts))) + "\n"
    return LINE_END.sub("\r\n" if "\r\n" in text else "\n", joined).encode()  # to gettext, a lone CR ends no row


def _header(po: PoFile) -> str:
    if po.header and po.metadata.get("Content-Type", "").lower().endswith("charset=utf-8"):
        return po.file.text[slice(*po.header.span())]
    new = polib.POFile(wrapwidth=0)
    blank = {"Project-Id-Version": "Settled Reach", "Language": po.language, **dict.fromkeys(_FOR_THE_TRANSLATOR, "")}
    new.metadata = {**blank, **po.metadata, **_UTF8, PO_MARK: "1"}
    comments = po.file.text[slice(*po.header.span("comments"))] if po.header else ""
    return comments + new.metadata_as_entry().__unicode__(0)


def _entry(po: PoFile, entry: Entry) -> str:
    if place := po.place_of(entry):
        return po.file.text[slice(*place.span())]
    fields = polib.POEntry(
        msgctxt=entry.id,
        msgid=entry.english,
        msgstr=entry.words,
        flags=list(entry.flags),
        previous_msgid=entry.previous,
        obsolete=entry.is_obsolete,
    )
    # polib would leave an obsolete entry without the rows of `about`.
    comments = [f"# {row}".rstrip() for row in entry.comment.split("\n")] if entry.comment else []
    return "\n".join([*comments, *(f"#. {row}" for row in entry.about), fields.__unicode__(0)])

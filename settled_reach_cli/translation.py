"""How far each translation has got, and bringing a .po file in step with the lines without dropping any words."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import polib

from settled_reach_cli.analysis.coverage.word_counts import word_count
from settled_reach_cli.analysis.plain_words import when_it_plays
from settled_reach_cli.editing.journal import real_path
from settled_reach_cli.editing.writing import commit
from settled_reach_cli.loading.loader import Files
from settled_reach_cli.loading.po_file import PoFile
from settled_reach_cli.loading.translations import PO_MARK, PO_NAME, PO_SPEAKER
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import box_for, normalised
from settled_reach_cli.model.source import LINE_END
from settled_reach_cli.model.translation import Entry, Name, Status, best_for, names_of, status_of, translatable
from settled_reach_cli.model.wording import listing, spaced

_REWORDED = re.compile(r"Reworded\ssince\sit\swas\stranslated\s\([0-9a-f]{8}\)\.")
_UTF8 = {"MIME-Version": "1.0", "Content-Type": "text/plain; charset=UTF-8", "Content-Transfer-Encoding": "8bit"}
_FOR_THE_TRANSLATOR = ("PO-Revision-Date", "Last-Translator", "Language-Team")  # msgfmt warns if they are absent


class Progress(NamedTuple):
    language: str
    lines: dict[Status, list[Line]]
    names: dict[Status, list[Line]]

    @property
    def stale(self) -> list[Line]:
        return [*self.names[Status.STALE], *self.lines[Status.STALE]]

    def words(self, status: Status) -> int:
        """Return how many words of English have this status."""
        return sum(word_count(line.text) for line in self.lines[status])


def progress(project: Project, language: str, pairs: Iterable[tuple[Line, Entry | None]]) -> Progress:
    found = Progress(language, {status: [] for status in Status}, {status: [] for status in Status})
    for line, entry in pairs:
        (found.names if isinstance(line, Name) else found.lines)[status_of(project, line, entry)].append(line)
    return found


def progress_of(project: Project, po: PoFile, lines: Sequence[Line]) -> Progress:
    """Return the status of these lines, and of every name."""
    return progress(project, po.language, ((each, po.in_use_for(each)) for each in (*names_of(project), *lines)))


def current_words(project: Project, po: PoFile, lines: Iterable[Line]) -> dict[str, str]:
    """Return, by id, the translations that are neither missing nor stale."""
    return {
        line.id: entry.words
        for line in lines
        if (entry := po.in_use_for(line)) and status_of(project, line, entry) == Status.TRANSLATED
    }


def in_language(project: Project, po: PoFile) -> Project:
    """Return the project in a translation. A line that is missing or stale says so, and such a name stays English."""

    def shown(line: Line) -> Line:
        entry = po.in_use_for(line)
        status = status_of(project, line, entry)
        mark = "" if status == Status.TRANSLATED else f"[{po.language} {status}] "
        return line._replace(text=mark + (entry.words if entry else line.text))

    names = current_words(project, po, names_of(project))
    npcs = {key: npc._replace(name=names.get(key, npc.name)) for key, npc in project.npcs.items()}
    return replace(project, lines=tuple(map(shown, project.lines)), npcs=npcs)


def _reworded_row(english: str, words: str) -> str:
    """Return a row whose code shows, if that English comes back, that the words are still those written for it."""
    code = hashlib.sha256(f"{normalised(english)}\0{words}".encode()).hexdigest()[:8]
    return f"Reworded since it was translated ({code})."


def _rewording_in(entry: Entry) -> list[str]:
    return _REWORDED.findall(" ".join(entry.about))  # some editors wrap comments


def for_english(entry: Entry, english: str) -> Entry:
    """Return the entry under this English: fuzzy, unless its words were written for it."""
    if entry.is_for(english):
        return entry if entry.is_fuzzy else settled(entry)
    now = entry._replace(english=normalised(english))
    if not entry.has_words or (entry.is_fuzzy and _reworded_row(english, entry.words) in _rewording_in(entry)):
        return settled(now)
    if entry.is_fuzzy:
        previous = entry.previous or entry.english
        return now._replace(previous=None if previous == now.english else previous)
    about = (*settled(entry).about, _reworded_row(entry.english, entry.words))
    return now._replace(previous=entry.english, about=about).with_fuzzy(True)


def settled(entry: Entry) -> Entry:
    """Return the entry with no sign of a rewording."""
    about = entry.about
    if _rewording_in(entry):
        about = tuple(filter(None, (row.strip() for row in _REWORDED.sub("", "\n".join(about)).split("\n"))))
    return entry._replace(previous=None, about=about).with_fuzzy(False)


def _speaker(project: Project, line: Line) -> str:
    """Return who says it. A role's NPCs are named, since many languages need to know who is speaking."""
    name = project.voice_name(line)
    npcs = project.roles.get(name, []) if name == line.when.role and "npcs" not in project.inferred else []
    return f"any {spaced(name)}: {listing((npc.name for npc in npcs), 'or', 5)}" if len(npcs) > 1 else name


def _about(project: Project, line: Line) -> list[str]:
    if isinstance(line, Name):
        return [PO_NAME]
    rows = [f"{PO_SPEAKER}{_speaker(project, line)}", f"When: {when_it_plays(project, line)}"]
    if box := box_for(project.config, line):
        rows.append(f"Must fit: {box.size}.")
    if line.notes:
        rows.append(f"Notes: {line.notes}")
    # To gettext, a backslash at the end of a comment joins the next row to it.
    return [" ".join(normalised(row).split()) + ("." if row.rstrip().endswith("\\") else "") for row in rows]


class Updater:
    def __init__(self, project: Project, po: PoFile) -> None:
        self.project, self.po = project, po

    def entry_for(self, line: Line) -> Entry:
        """Return the line's entry as an update leaves it."""
        own = self.po.by_id.get(line.id, [])
        best = best_for(own, line.text)
        entry = for_english(best or Entry(line.id, normalised(line.text)), line.text)
        comments = [each.comment for each in own if each is best or not each.has_words]
        if not entry.has_words and (twin := self._of_lost_ids.get(normalised(line.text))):
            # Most likely the id was changed by hand. It may be another speaker, so a translator must look.
            entry = entry._replace(words=twin.words).with_fuzzy(True)
            comments.append(twin.comment)
        about = (*_about(self.project, line), *_rewording_in(entry))
        return entry._replace(
            comment="\n".join(filter(None, comments)),
            about=entry.about if " ".join(entry.about) == " ".join(about) else about,
            is_obsolete=False,
        )

    @cached_property
    def _of_lost_ids(self) -> dict[str, Entry]:
        """Return, by their English, the translations whose line has gone since the last update."""
        known = translatable(self.project)
        gone = (each for each in self.po.entries if each.id and not each.is_obsolete and each.id not in known)
        return {normalised(each.english): each for each in gone if each.has_words}

    def updated(self, live: Sequence[Line]) -> list[Entry]:
        """Return an entry for each of the names and lines, in their order, and then the rest as obsolete."""
        rest = self._others({line.id: line for line in live})
        kept = (each if not each.id or self.project.is_in_doubt(each.id) else _retired(each) for each in rest)
        return [*map(self.entry_for, live), *filter(None, kept)]

    def with_entries(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return the file's entries, with these in place of their lines' own."""
        new = {each.id: each for each in entries}
        lines = {name: translatable(self.project)[name] for name in new if name}
        rest = [each._replace(is_obsolete=True) if each.id in new else each for each in self._others(lines)]
        order = {name: number for number, name in enumerate(self.po.by_id)}
        return sorted([*new.values(), *rest], key=lambda each: order.get(each.id, len(order)))

    def _others(self, lines: dict[str, Line]) -> list[Entry]:
        """Return the entries that `entry_for` does not take up for one of these lines."""
        by_id = self.po.by_id
        taken = {id(best_for(by_id[name], line.text)) for name, line in lines.items() if name in by_id}
        return [each for each in self.po.entries if id(each) not in taken and (each.has_words or each.id not in lines)]


def _retired(entry: Entry) -> Entry | None:
    """Return it as obsolete, or None if the translator has put nothing in it."""
    return entry._replace(is_obsolete=True) if entry.has_words or entry.comment else None


def _kept_apart(entries: Iterable[Entry]) -> Iterator[Entry]:
    """gettext refuses two entries with one id and English. A space at its end tells them apart, and is no rewording."""
    seen = set()
    for entry in entries:
        while entry[:2] in seen:
            entry = entry._replace(english=entry.english + " ")
        seen.add(entry[:2])
        yield entry


def save(root: Path, files: Files, po: PoFile, entries: Sequence[Entry]) -> bool:
    """Write the file, unless it has these entries already. Return whether it was written."""
    entries = list(_kept_apart(sorted(entries, key=lambda each: each.is_obsolete)))
    if po.header and entries == list(po.entries):
        return False
    if not real_path(root / po.file.path).is_relative_to(real_path(root)):
        raise SrError(
            f"{po.file.path} is reached through a link that leads out of the project, so sr would not read it.",
            "Put the folder itself in the project.",
        )
    commit(root, files, {po.file.path: _po_bytes(po, entries)})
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
    """An entry that has not changed stays as it was typed and wrapped."""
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

"""Reading a .po file, with polib."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from settled_reach_cli.loading.loader import gc_paused
from settled_reach_cli.loading.production.po_syntax import RULE, entries_in
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.translation import Entry, best_for
from settled_reach_cli.model.wording import shown

if TYPE_CHECKING:
    import polib

_ABOUT = re.compile(r"^[ \t]*+#\.[ \t]*+(.*\S)", re.M)
_ONLY_ABOUT = re.compile(r"(?:#[.:].*+\s*+)*+")
_JOIN = re.compile(r'"[ \t]*+\n\s*+"')
_UNREAD_ROW = re.compile(r"\n[ \t]*+(?:#[.:].*|#~|#,)?[ \t]*+(?=\n)")
_OBSOLETE_PREVIOUS = re.compile(r"\n[ \t]*+#~\|")  # polib would skip it
_TIGHT_COMMENT = re.compile(r"\n[ \t]*+#[,|~]?+(?=\S)")  # and refuse this


class _Rows(str):
    """polib splits with `splitlines`, which would also split a text at U+2028."""

    def splitlines(self, keepends: object = False) -> list[str]:
        return self.split("\n")


@dataclass(frozen=True, eq=False)
class PoFile:
    language: str
    file: SourceFile
    header: re.Match[str] | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    entries: Sequence[Entry] = ()
    places: Sequence[re.Match[str]] = ()  # of each entry
    problem: Problem | None = None  # with one, there are no entries

    @cached_property
    def by_id(self) -> dict[str | None, list[Entry]]:
        found = defaultdict(list)
        for entry in self.entries:
            found[entry.id].append(entry)
        return dict(found)

    @cached_property
    def _places(self) -> dict[Entry, re.Match[str]]:
        return dict(zip(self.entries, self.places, strict=True))

    def place_of(self, entry: Entry) -> re.Match[str] | None:
        """Return where the entry stands, if it is in the file exactly so."""
        return self._places.get(entry)

    def span_of(self, entry: Entry, part: str) -> Span:
        return Span(self.file.path, *self._places[entry].span(part))

    def in_use_for(self, line: Line) -> Entry | None:
        """Return the line's translation, stale or not. An obsolete one waits for `sr translate` to bring it back."""
        entry = best_for(self.by_id.get(line.id, ()), line.text)
        return entry if entry and entry.has_words and not entry.is_obsolete else None


def read_po(file: SourceFile, language: str) -> PoFile:
    with gc_paused():
        places = entries_in(file)
        if isinstance(places, Problem):
            return PoFile(language, file, problem=places)
        header = places.pop(0) if places and _is_header(places[0]) else None
        if late := next(filter(_is_header, places), None):
            message, cure = (
                "This is a header, and only the first entry may be one.",
                "Delete it, or move it to the top.",
            )
            return PoFile(language, file, problem=Problem(RULE, Span(file.path, *late.span("english")), message, cure))
        metadata, entries = _parsed(header, places)
    read = PoFile(language, file, header, metadata, entries, places)
    problem = _other_language(read) or _repeat(read)
    return PoFile(language, file, problem=problem) if problem else read


def _is_header(match: re.Match[str]) -> bool:
    return match["id"] is None and match["english"] == '""' and match["obsolete"] is None


def _parsed(header: re.Match[str] | None, places: list[re.Match[str]]) -> tuple[dict[str, str], list[Entry]]:
    """Return the header's fields, and the entries. Most are three strings and no more, and take a quicker way."""
    import polib

    def words(typed: str) -> str:
        joined = _JOIN.sub("", typed)[1:-1] if "\n" in typed else typed[1:-1]
        return polib.unescape(joined) if "\\" in joined else joined

    is_plain = [
        bool(each["id"] and each["obsolete"] is None and _ONLY_ABOUT.fullmatch(each["comments"])) for each in places
    ]
    # Without a header, polib would take the first entry's comments for one.
    parts = [header[0] if header else 'msgid ""\nmsgstr ""\n']
    parts += (each[0] for each, plain in zip(places, is_plain, strict=True) if not plain)
    parsed = polib.pofile(_Rows(_for_polib("\n".join(["", *parts]))), encoding="utf-8")
    others = iter(parsed)
    entries = []
    for place, plain in zip(places, is_plain, strict=True):
        about = tuple(_ABOUT.findall(place["comments"]))
        if plain:
            entries.append(Entry(words(place["id"]), words(place["english"]), words(place["words"]), about=about))
        else:
            entries.append(_entry(next(others), about))
    return parsed.metadata, entries


def _for_polib(text: str) -> str:
    """Return the entries without the rows that it need not read, and with those that it would misread mended."""
    return _TIGHT_COMMENT.sub(r"\g<0> ", _OBSOLETE_PREVIOUS.sub("\n#|", _UNREAD_ROW.sub("", text)))


def _entry(read: "polib.POEntry", about: tuple[str, ...]) -> Entry:
    flags, is_obsolete = tuple(filter(None, read.flags)), bool(read.obsolete)
    return Entry(read.msgctxt, read.msgid, read.msgstr, flags, read.previous_msgid, read.tcomment, about, is_obsolete)


def _other_language(po: PoFile) -> Problem | None:
    said = po.metadata.get("Language", "")
    if not (po.header and said) or base_language(said) == base_language(po.language):
        return None
    start = max(po.header.start(), po.file.text.find('"Language:', *po.header.span()))
    return Problem(
        RULE,
        Span(po.file.path, start, start + len('"Language:')),
        f"The file is named for {shown(po.language)}, but its header says that it is in {shown(said)}.",
        "Give the file its own language's name, or correct the header.",
    )


def base_language(language: str) -> str:
    """Return `pt` for `pt_BR`."""
    return re.split("[_@.-]", language.lower())[0]


def _repeat(po: PoFile) -> Problem | None:
    first: dict[tuple[str | None, str], re.Match[str]] = {}
    for entry, place in zip(po.entries, po.places, strict=True):
        if (earlier := first.setdefault(entry[:2], place)) is not place:
            row = po.file.position(earlier.start("english"))[0]
            message = f"{shown(entry.id or entry.english)} already has an entry for this English, on line {row}."
            return Problem(RULE, Span(po.file.path, *place.span("english")), message, "Keep one of the two.")
    return None

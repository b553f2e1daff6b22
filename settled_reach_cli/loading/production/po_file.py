"""Reading a .po file, with polib.

polib takes the ends off a string without looking, so a missing quotation mark would cost a letter. Nothing reaches it
that has not passed `entries_in`.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from settled_reach_cli.loading.loader import gc_paused
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.text import DAMAGE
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
RULE = "broken-translation"
_STRING = r'"[^"\\\n]*+(?:\\[\\"nrtvbf][^"\\\n]*+)*+"'
_END = r"[ \t]*+\n[ \t\n]*+"
_PREVIOUS = r"#~?\|[ \t]*+"
_OBSOLETE = r"#~[ \t]*+"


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


def _field(prefix: str, keyword: str, group: str = "?:") -> str:
    return rf"{prefix}{keyword}[ \t]++({group}{_STRING}(?:{_END}{prefix}{_STRING})*+){_END}"


_COMMENT = rf"(?:#(?![~|])[^\n]*+|#~){_END}|{_field(_PREVIOUS, '(?:msgctxt|msgid)')}"
_COMMENTS = re.compile(rf"(?P<comments>(?:{_COMMENT})*+)")
_SAME = rf"(?(obsolete){_OBSOLETE})"
_ENTRY = re.compile(
    rf"{_COMMENTS.pattern}(?P<obsolete>(?=#~))?+(?:{_field(_SAME, 'msgctxt', '?P<id>')})?"
    rf"{_field(_SAME, 'msgid', '?P<english>')}{_field(_SAME, 'msgstr', '?P<words>')}"
)
_PREFIX = r"[ \t]*+(?:#~?\||#~)?+[ \t]*+"
_KEYWORD = r"(?:(?:msgctxt|msgid|msgstr)[ \t]++)?+"
_BAD_ROW = re.compile(rf"^(?![ \t]*+(?:#(?![~|]).*|#~)?[ \t]*$|{_PREFIX}{_KEYWORD}{_STRING}[ \t]*$).+", re.M)
_ROW_FAULTS = (
    (
        "version https://git-lfs",
        "This is Git LFS's pointer to the file.",
        "Run `git lfs pull`, or list it under `exclude`.",
    ),
    (r"(?:<{7}|={7}|>{7}|\|{7})", "A merge left its markers here.", "Keep one side's entries, and delete the markers."),
    (
        rf"{_PREFIX}(?:msgid_plural|msgstr\[)",
        "This entry has plural forms, which no line has.",
        "Give it one `msgid` and one `msgstr`.",
    ),
    (
        rf'{_PREFIX}{_KEYWORD}"(?:[^"\\]|\\.)*+"[ \t]*$',
        'A backslash here is not followed by `n`, `t`, `"` or another backslash.',
        "Type a backslash twice, and any other character as it is.",
    ),
    (
        rf"{_PREFIX}{_KEYWORD}{_STRING}",
        "Something follows the closing quotation mark.",
        'Inside the words, type a quotation mark as \\", or use curly ones.',
    ),
    (rf'{_PREFIX}{_KEYWORD}"', "This quotation mark is never closed.", 'End the row with a straight ".'),
    (
        rf"{_PREFIX}(?:msgctxt|msgid|msgstr)\b",
        "The words here are not in straight quotation marks, after a space.",
        'Write it as `msgstr "the words"`.',
    ),
    (
        "",
        "This row is no part of an entry.",
        "A row starts with `msgctxt`, `msgid`, `msgstr` or a quotation mark. A comment starts with `#`.",
    ),
)


def with_plain_rows(text: str) -> str:
    """Return the text with each row ending in LF, and every character where it was."""
    return text.replace("\r\n", " \n").replace("\r", "\n") + "\n"


def entries_in(file: SourceFile) -> list[re.Match[str]] | Problem:
    """Return a match for each entry, with the groups `comments`, `id`, `english` and `words`; or the first fault."""
    if not file.encoding:
        at = max(0, file.text.find(DAMAGE))
        cure = f"Save it as UTF-8. `msgconv --to-code=UTF-8 -o {file.path} {file.path}` does that."
        return Problem(RULE, Span(file.path, at, at + bool(file.text)), "This file is not UTF-8.", cure)
    text = with_plain_rows(file.text)
    found, at = [], len(text) - len(text.lstrip(" \t\n"))
    while match := _ENTRY.match(text, at):
        found.append(match)
        at = match.end()
    comments = _COMMENTS.match(text, at)
    assert comments
    return found if comments.end() == len(text) else _fault(file.path, text, comments.end())


def _fault(path: str, text: str, at: int) -> Problem:
    if row := _BAD_ROW.search(text, text.rfind("\n", 0, at) + 1):
        message, cure = next(rest for pattern, *rest in _ROW_FAULTS if re.match(pattern, row[0]))
        return Problem(RULE, Span(path, row.start(), row.start() + len(row[0].rstrip())), message, cure)
    return Problem(
        RULE,
        Span(path, at, at + len(text[at : text.index("\n", at)].rstrip())),
        "The entry that starts here is not whole, or is out of order.",
        "An entry is its comments, and then one each of `msgctxt`, `msgid` and `msgstr`.",
    )

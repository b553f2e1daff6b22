"""Reading a .po file.

Not with polib, which reads no octal escapes, gives no entry's place, and takes the ends off a string without looking,
so that a missing quotation mark would cost a letter.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from settled_reach_cli.loading.read.file import gc_paused
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import DAMAGE, SourceFile, Span
from settled_reach_cli.model.translation import Entry, best_for
from settled_reach_cli.model.wording import shown

RULE = "broken-translation"
_ABOUT = re.compile(r"^[ \t]*+#\.[ \t]*+(.*\S)", re.M)
_FLAGS = re.compile(r"^[ \t]*+#,(.*)", re.M)
_REMARK = re.compile(r"^[ \t]*+#(?![.:,~|])#*+ ?(.*\S)?", re.M)
_ESCAPE = r'\\(?:[\\"abfnrtv]|[0-7]{1,3}|x[0-9a-fA-F]+)'
_STRING = rf'"[^"\\\n]*+(?:{_ESCAPE}[^"\\\n]*+)*+"'
_STRINGS, _ESCAPES = re.compile(_STRING), re.compile(_ESCAPE.encode())
_LETTERS = dict(zip(b'\\"abfnrtv', b'\\"\a\b\f\n\r\t\v', strict=True))
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}  # as gettext spells them, after `@`
_END = r"[ \t]*+\n[ \t\n]*+"
_PREVIOUS = r"#~?\|[ \t]*+"
_OBSOLETE = r"#~[ \t]*+"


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


class _Broken(Exception):
    """Its arguments are the fault's start and end, its message and its cure."""


def read_po(file: SourceFile, language: str) -> PoFile:
    """Return the file's entries, or none and its first fault."""
    try:
        with gc_paused():
            places = _entries_in(file)
            header = places.pop(0) if places and _is_header(places[0]) else None
            if late := next(filter(_is_header, places), None):
                message = "This is a header, and only the first entry may be one."
                raise _Broken(late.span("english"), message, "Delete it, or move it to the top.")
            rows = (row.partition(":") for row in _text_at(header, "words").split("\n")) if header else ()
            metadata = {key.strip(): value.strip() for key, colon, value in rows if colon}
            po = PoFile(language, file, header, metadata, list(map(_entry, places)), places)
        _check_language(po)
        _check_repeats(po)
    except _Broken as error:
        span, message, cure = error.args
        return PoFile(language, file, problem=Problem(RULE, Span(file.path, *span), message, cure))
    return po


def _is_header(match: re.Match[str]) -> bool:
    return match["id"] is None and match["english"] == '""' and match["obsolete"] is None


def _byte(escape: re.Match[bytes]) -> bytes:
    code = escape[0][1:]
    value = _LETTERS.get(code[0]) or (int(code[1:], 16) if code.startswith(b"x") else int(code, 8))
    return bytes([value % 256])


def _text_at(place: re.Match[str], part: str) -> str:
    """Return a field's text. An escape is a byte, and one character's bytes may stand on two rows."""
    typed = place[part]
    rows = [each[1:-1] for each in _STRINGS.findall(typed)] if "\n" in typed else [typed[1:-1]]
    if "\\" not in typed:
        return "".join(rows)
    try:
        return b"".join(_ESCAPES.sub(_byte, row.encode()) for row in rows).decode()
    except UnicodeError:
        message = "The escapes here, such as `\\344`, do not spell characters in UTF-8."
        raise _Broken(place.span(part), message, "Type the characters themselves.") from None


def _entry(place: re.Match[str]) -> Entry:
    comments = place["comments"]
    previous = _PREVIOUS_ENGLISH.search(place.string, *place.span("comments")) if "|" in comments else None
    return Entry(
        id=place["id"] and _text_at(place, "id"),
        english=_text_at(place, "english"),
        words=_text_at(place, "words"),
        flags=tuple(filter(None, map(str.strip, ",".join(_FLAGS.findall(comments)).split(",")))),
        previous=_text_at(previous, "english") if previous else None,
        comment="\n".join(_REMARK.findall(comments)).strip("\n"),
        about=tuple(_ABOUT.findall(comments)),
        is_obsolete=place["obsolete"] is not None,
    )


def _check_language(po: PoFile) -> None:
    said = po.metadata.get("Language", "")
    if po.header and said and said != po.language and not _is_same_language(said, po.language):
        start = max(po.header.start(), po.file.text.find('"Language:', *po.header.span()))
        message = f"The file is named for {shown(po.language)}, but its header says that it is in {shown(said)}."
        cure = "Give the file its own language's name, or correct the header."
        raise _Broken((start, start + len('"Language:')), message, cure)


def _is_same_language(said: str, named: str) -> bool:
    """Return whether a header's code agrees with a file's name. Either may leave out what the other gives."""
    from babel.core import get_global, parse_locale  # here, as it is slow to load and seldom needed

    likely, parents = get_global("likely_subtags"), get_global("parent_exceptions")

    def parts(code: str) -> tuple[str, str | None, str | None]:
        try:
            language, region, script = parse_locale(code.replace("-", "_"))[:3]
        except ValueError:  # a project's own, such as de_formal
            language, region, script = base_language(code), None, None
        language = base_language(get_global("language_aliases").get(language, language))
        usual = likely.get(f"{language}_{region}") or likely.get(language)
        script = script or _SCRIPTS.get(code.partition("@")[2]) or (usual and parse_locale(usual)[2])
        return language, region, script

    def are_kin(one: str, other: str) -> bool:
        return one == other or parents.get(one) == other or parents.get(other) == one

    (language, region, script), (own_language, own_region, own_script) = parts(said), parts(named)
    return (
        are_kin(language, own_language)
        and (script == own_script or said.isalpha())
        and (not (region and own_region) or are_kin(f"{language}_{region}", f"{language}_{own_region}"))
    )


def base_language(language: str) -> str:
    """Return `pt` for `pt_BR`."""
    return re.split("[_@.-]", language.lower())[0]


def _check_repeats(po: PoFile) -> None:
    first: dict[tuple[str | None, str], re.Match[str]] = {}
    for entry, place in zip(po.entries, po.places, strict=True):
        if (earlier := first.setdefault(entry[:2], place)) is not place:
            row = po.file.position(earlier.start("english"))[0]
            message = f"{shown(entry.id or entry.english)} already has an entry for this English, on line {row}."
            raise _Broken(place.span("english"), message, "Keep one of the two.")


def _field(prefix: str, keyword: str, group: str = "?:") -> str:
    return rf"{prefix}{keyword}[ \t]++({group}{_STRING}(?:{_END}{prefix}{_STRING})*+){_END}"


_COMMENT = rf"(?:#(?![~|])[^\n]*+|#~){_END}|{_field(_PREVIOUS, '(?:msgctxt|msgid)')}"
_COMMENTS = re.compile(rf"(?P<comments>(?:{_COMMENT})*+)")
_SAME = rf"(?(obsolete){_OBSOLETE})"
_ENTRY = re.compile(
    rf"{_COMMENTS.pattern}(?P<obsolete>(?=#~))?+(?:{_field(_SAME, 'msgctxt', '?P<id>')})?"
    rf"{_field(_SAME, 'msgid', '?P<english>')}{_field(_SAME, 'msgstr', '?P<words>')}"
)
_PREVIOUS_ENGLISH = re.compile(rf"^[ \t]*+{_field(_PREVIOUS, 'msgid', '?P<english>')}", re.M)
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


def _entries_in(file: SourceFile) -> list[re.Match[str]]:
    """Return a match for each entry, with the groups `comments`, `id`, `english` and `words`. Raises _Broken."""
    if not file.encoding:
        at = max(0, file.text.find(DAMAGE))
        cure = f"Save it as UTF-8. `msgconv --to-code=UTF-8 -o {file.path} {file.path}` does that."
        raise _Broken((at, at + bool(file.text)), "This file is not UTF-8.", cure)
    text = file.text.replace("\r\n", " \n").replace("\r", "\n") + "\n"  # each character stays where it was
    found, at = [], len(text) - len(text.lstrip(" \t\n"))
    while match := _ENTRY.match(text, at):
        found.append(match)
        at = match.end()
    comments = _COMMENTS.match(text, at)
    assert comments
    if comments.end() < len(text):
        raise _fault(text, comments.end())
    return found


def _fault(text: str, at: int) -> _Broken:
    if row := _BAD_ROW.search(text, text.rfind("\n", 0, at) + 1):
        message, cure = next(rest for pattern, *rest in _ROW_FAULTS if re.match(pattern, row[0]))
        return _Broken((row.start(), row.start() + len(row[0].rstrip())), message, cure)
    message = "The entry that starts here is not whole, or is out of order."
    cure = "An entry is its comments, and then one each of `msgctxt`, `msgid` and `msgstr`."
    return _Broken((at, at + len(text[at : text.index("\n", at)].rstrip())), message, cure)

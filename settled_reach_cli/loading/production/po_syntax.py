"""Where a .po file's entries stand, or what keeps it from being one.

polib takes the ends off a string without looking, so a missing quotation mark would cost a letter. Nothing reaches it
that has not passed here.
"""

import re

from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.text import DAMAGE

RULE = "broken-translation"
_STRING = r'"[^"\\\n]*+(?:\\[\\"nrtvbf][^"\\\n]*+)*+"'
_END = r"[ \t]*+\n[ \t\n]*+"
_PREVIOUS = r"#~?\|[ \t]*+"
_OBSOLETE = r"#~[ \t]*+"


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

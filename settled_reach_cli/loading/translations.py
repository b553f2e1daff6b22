"""A project's translations, each read when it is first asked for."""

import re
from typing import TYPE_CHECKING

from settled_reach_cli.loading.config import language_of, translation_path
from settled_reach_cli.loading.yaml.cached_file import cached
from settled_reach_cli.model.config import LANGUAGE
from settled_reach_cli.model.problems import Problem, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.translation import Entry, translatable, with_english
from settled_reach_cli.model.wording import folded, listing, plural, shown

if TYPE_CHECKING:
    from settled_reach_cli.loading.po_file import PoFile

PO_MARK = "X-Sr-Format"  # in the header of each .po file that sr starts
PO_SPEAKER = "Speaker: "  # and at the start of each line's entry
PO_NAME = "A person's name, as the game shows it. If it stays the same, copy it."  # or of each name's
_CONTEXT = re.compile(r'msgctxt\s+"(.*)"')
_MESSAGE = re.compile(r'^msgid\s+(?:""\s+)?"(.+(?:"\s+".*)*)"', re.M)
_NO_WORDS = re.compile(r'(?<!\\)"\s+"|\\(?=")')

_ELSEWHERE = "Move that file, or give the story a folder of its own with `paths: {translations: FOLDER}` in sr.yaml."


def languages(project: Project) -> dict[str, SourceFile]:
    """Return the file of each language. The folder may also hold other people's, such as the game's menus."""
    named = ((language_of(path, project.config), file) for path, file in project.production.items())
    return {language: file for language, file in named if language and _may_be_ours(project, file.text)}


def _may_be_ours(project: Project, text: str) -> bool:
    """Return True also for a file that is still empty, or too broken to tell."""
    return "msgstr" not in text or is_our_translation(text, project) or not _MESSAGE.search(text)


def is_our_translation(text: str, project: Project) -> bool:
    """Return whether sr started the .po file, or at least half of its messages are the story's, by id or by English."""
    if PO_MARK in text or f"#. {PO_SPEAKER}" in text:
        return True
    messages, ids = _MESSAGE.findall(text), _CONTEXT.findall(text)
    half = max(1, len(messages) / 2)
    mistyped = project.used_names("line") | project.unread_words()  # a line with a slip in it is still the story's
    if sum(each in translatable(project) or each in mistyped for each in ids) >= half:
        return True
    shared = [english for each in messages if with_english(project, english := _NO_WORDS.sub("", each))]
    return len(ids) <= half <= len(shared) and not all(map(_may_be_a_menus, shared))


def _may_be_a_menus(english: str) -> bool:
    """Return whether it is a single word such as "Yes", which is no sign of being the story's."""
    return english.isalnum()


def _read(project: Project, file: SourceFile, language: str) -> "PoFile":
    from settled_reach_cli.loading.po_file import RULE, PoFile, read_po  # here, as most lints have none

    po = cached(file, read_po, language)
    lost = [each for each in po.by_id.get(None, ()) if _has_lost_its_id(project, po, each)]
    if not lost:
        return po
    message = f"{plural(len(lost), 'entry has', 'entries have')} this story's English but no `msgctxt`, the line's id."
    lines = with_english(project, lost[0].english)
    rows = listing((f'`msgctxt "{line.id}"`' for line in lines), "or", 3) or "its `msgctxt`"
    cure = f"Get the file again from a tool that keeps contexts, or put each back: here, {rows} above `msgid`."
    return PoFile(language, file, problem=Problem(RULE, po.span_of(lost[0], "english"), message, cure))


def _has_lost_its_id(project: Project, po: "PoFile", entry: Entry) -> bool:
    """Return False for one that was added for a menu, or whose line has been translated again."""
    lines = with_english(project, entry.english)
    if entry.is_obsolete or (lines and all(map(po.in_use_for, lines))):
        return False
    is_from_sr = " ".join(entry.about).startswith((PO_SPEAKER, PO_NAME))
    return is_from_sr or (bool(lines) and not _may_be_a_menus(entry.english))


def translations(project: Project) -> "list[PoFile]":
    """Return each language's file as read, whether or not it is broken."""
    return [_read(project, file, language) for language, file in languages(project).items()]


def translation(project: Project, name: str, may_be_new: bool = False) -> "PoFile":
    """Return one language's file, or an empty one. Raises SrError if it is broken."""
    from settled_reach_cli.loading.po_file import PoFile

    known = languages(project)
    language = name if name in known else next((each for each in known if folded(each) == folded(name)), None)
    if language:
        return whole(_read(project, known[language], language))
    if not LANGUAGE.fullmatch(name):
        raise SrError(f"{shown(name)} is not a language's code.", "Give one such as de, ja or pt_BR.")
    name = re.sub("^[A-Za-z]+", lambda match: match[0].lower(), name)
    path = translation_path(name, project.config)
    if path in project.production:
        raise SrError(f"{path} translates something else: most of its entries are for no line.", _ELSEWHERE)
    project.check_was_read(path)
    if not may_be_new:
        others = f"There is {listing(known)}. " if known else ""
        raise SrError(f"There is no translation into {shown(name)}.", f"{others}`sr translate {name}` starts one.")
    if not language_of(path, project.config):
        raise SrError(f"{path} would never be read.", "Take it out of `exclude` in sr.yaml.")
    return PoFile(name, SourceFile(path, ""))


def whole(po: "PoFile") -> "PoFile":
    """Return the file, or raise SrError with the place at which it is broken."""
    if po.problem:
        assert isinstance(po.problem.place, Span)
        row = po.file.position(po.problem.place.start)[0]
        raise SrError(f"{po.file.path}:{row}: {po.problem.message} Nothing was written.", po.problem.help)
    return po

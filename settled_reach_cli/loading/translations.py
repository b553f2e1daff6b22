"""A project's translations, each read when it is first asked for."""

import re
from typing import TYPE_CHECKING

from settled_reach_cli.loading.config import language_of, translation_path
from settled_reach_cli.loading.read.ownership import (
    PO_MESSAGE,
    PO_NAME,
    PO_SPEAKER,
    is_our_translation,
    may_be_a_menus,
)
from settled_reach_cli.loading.yaml.cached_file import cached
from settled_reach_cli.model.config import LANGUAGE
from settled_reach_cli.model.problems import Problem, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.translation import Entry, with_english
from settled_reach_cli.model.wording import folded, listing, plural, shown

if TYPE_CHECKING:
    from settled_reach_cli.loading.po_file import PoFile

_ELSEWHERE = "Move that file, or give the story a folder of its own with `paths: {translations: FOLDER}` in sr.yaml."


def languages(project: Project) -> dict[str, SourceFile]:
    """Return the file of each language. The folder may also hold other people's, such as the game's menus."""
    named = ((language_of(path, project.config), file) for path, file in project.production.items())
    return {language: file for language, file in named if language and _is_ours(project, file.text)}


def _is_ours(project: Project, text: str) -> bool:
    """One that is still empty, or too broken to tell, is ours."""
    return "msgstr" not in text or is_our_translation(text, project) or not PO_MESSAGE.search(text)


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
    return is_from_sr or (bool(lines) and not may_be_a_menus(entry.english))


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

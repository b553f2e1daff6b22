"""What a change does to the translations and the accepted takes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.loading.config import is_production_file, language_of
from settled_reach_cli.loading.translations import translations
from settled_reach_cli.loading.voice_lock import Accepted, current_records, has_lock, read_lock, words_to_say
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import normalised
from settled_reach_cli.model.source import Span
from settled_reach_cli.model.translation import Entry, Name, Status, best_for, status_of, translatable

if TYPE_CHECKING:
    from settled_reach_cli.loading.po_file import PoFile


class NotCompared(NamedTuple):
    side: str  # `before` or `after`
    path: str
    message: str
    help: str


class Stale(NamedTuple):
    """A translation or a take that was current, and no longer is."""

    language: str | None  # None: the story's own
    id: str
    reason: str
    voice: str | None = None  # of a take


class TranslationEdit(NamedTuple):
    language: str
    id: str
    change: str  # `edited`, `removed`, `added` or `confirmed`
    before: str | None
    after: str | None


class ProductionChanges(NamedTuple):
    not_compared: list[NotCompared]
    stale_translations: list[Stale]
    translation_edits: list[TranslationEdit]
    stale_takes: list[Stale]


def _unreadable(project: Project, side: str) -> Iterator[NotCompared]:
    problems = (each for each in project.problems if is_production_file(each.place.path, project.config))
    yield from (NotCompared(side, each.place.path, each.message, each.help) for each in problems)
    for po in translations(project):
        if po.problem and isinstance(place := po.problem.place, Span):
            message = f"Line {po.file.position(place.start)[0]}: {po.problem.message}"
            yield NotCompared(side, place.path, message, po.problem.help)
    try:
        if has_lock(project):
            read_lock(project)
    except SrError as error:
        yield NotCompared(side, VOICE_LOCK, error.message.removesuffix(" Nothing was written."), error.help)


def _earlier_selves(old: Project, new: Project, was: "PoFile", now: "PoFile") -> Iterator[tuple[Line | None, Line]]:
    """Yield each line and name as it was, and as it is. A renamed one is known by its English and its entry."""

    def marks(po: "PoFile", line: Line) -> list[tuple[str, ...]]:
        entry = best_for(po.by_id.get(line.id, ()), line.text)
        english, words = normalised(line.text), entry.words if entry else ""
        return [(english, words), (english,), *([("", words)] if words else [])]

    earlier, later = translatable(old), translatable(new)
    gone = {mark: line for line in earlier.values() if line.id not in later for mark in marks(was, line)}
    for _, line in sorted(later.items()):
        yield earlier.get(line.id) or next(filter(None, map(gone.get, marks(now, line))), None), line


def _why_stale(project: Project, line: Line, old_line: Line, entry: Entry) -> str:
    if normalised(line.text) != normalised(old_line.text) and not entry.is_up_to_date(line.text):
        return "The English was reworded."
    if not entry.is_up_to_date(line.text):
        return "It is marked fuzzy." if entry.is_fuzzy else "Its `msgid` is not the English."
    return "The game would show it wrongly; `sr lint` says why."


def _in_language(old: Project, after: Verdicts, was: "PoFile", now: "PoFile") -> Iterator[Stale | TranslationEdit]:
    new = after.project.as_written
    known = {each.words for each in was.entries}
    for old_line, line in _earlier_selves(old, new, was, now):
        first, last = was.in_use_for(old_line) if old_line else None, now.in_use_for(line)
        edit = partial(TranslationEdit, now.language, line.id)
        if old_line and first and last:
            if first.words != last.words:
                yield edit("edited", first.words, last.words)
            statuses = status_of(old, old_line, first), status_of(new, line, last)
            if statuses == (Status.TRANSLATED, Status.STALE) and not _is_dead(after, line):
                yield Stale(now.language, line.id, _why_stale(new, line, old_line, last))
            elif statuses == (Status.STALE, Status.TRANSLATED) and first.words == last.words:
                yield edit("confirmed", first.words, last.words)
        elif first:
            # `sr translate` sets a dead line's entry aside.
            if not (_has_words(now, line, first.words) and _is_dead(after, line)):
                yield edit("removed", first.words, None)
        # It also brings one back, and offers as fuzzy that of an id which has gone.
        elif last and not _has_words(was, line, last.words) and not (last.is_fuzzy and last.words in known):
            yield edit("added", None, last.words)


def _has_words(po: "PoFile", line: Line, words: str) -> bool:
    return any(each.words == words for each in po.by_id.get(line.id, ()))


def _is_dead(side: Verdicts, line: Line) -> bool:
    return not isinstance(line, Name) and side.verdict(side.project.lines_by_id[line.id]) == Verdict.DEAD


def _translation_changes(old: Project, after: Verdicts, skipped: set[str]) -> Iterator[Stale | TranslationEdit]:
    was, now = ({po.language: po for po in translations(side)} for side in (old, after.project.as_written))
    for language in sorted({*was, *now} - skipped):
        either = was.get(language) or now[language]
        empty = replace(either, entries=(), places=())
        yield from _in_language(old, after, was.get(language, empty), now.get(language, empty))


def _not_current(project: Project, current: set[Accepted]) -> list[Accepted]:
    return [each for each in read_lock(project) if each not in current] if has_lock(project) else []


def _why_take_is_stale(project: Project, record: Accepted, line: Line, po: "PoFile | None") -> str:
    words = words_to_say(project, line, po)
    if record.language and (po is None or words is None):
        return "The translation is missing or stale."
    if words != record.words:
        return "The translation changed." if po else "The words changed."
    return "The line is no longer this actor's." if record.fits(line, words) else "The notes changed."


def _stale_takes(old: Project, after: Verdicts, skipped: set[str]) -> Iterator[Stale]:
    """Yield those not stale before, nor recorded again. A take is known by its file, which outlasts a rename."""
    new = after.project.as_written
    current = set(current_records(new))
    stale_before = {(each.language, each.name, each.sha256) for each in _not_current(old, set(current_records(old)))}
    voices = {(each.language, each.id, each.voice) for each in current}
    names = {(each.language, each.id, each.name) for each in current}
    files: dict[str | None, PoFile] = {po.language: po for po in translations(new)}
    for take in _not_current(new, current):
        line, language = new.lines_by_id.get(take.id), take.language
        if not line or language in skipped or (language, take.name, take.sha256) in stale_before:
            continue
        is_replaced = (language, line.id, take.voice) in voices or (language, line.id, take.name) in names
        if not is_replaced and not _is_dead(after, line):
            yield Stale(language, line.id, _why_take_is_stale(new, take, line, files.get(language)), take.voice)


def compare_production(before: Verdicts, after: Verdicts) -> ProductionChanges:
    """Return the changes, less those that rest on a file which one side cannot read."""
    old, new = before.project.as_written, after.project.as_written
    unreadable = [*_unreadable(old, "before"), *_unreadable(new, "after")]
    configs = {"before": old.config, "after": new.config}
    skipped = {language for each in unreadable if (language := language_of(each.path, configs[each.side]))}
    found = list(_translation_changes(old, after, skipped))
    takes = () if any(each.path == VOICE_LOCK for each in unreadable) else _stale_takes(old, after, skipped)
    return ProductionChanges(
        unreadable,
        [each for each in found if isinstance(each, Stale)],
        [each for each in found if isinstance(each, TranslationEdit)],
        list({(each.language, each.id, each.voice): each for each in takes}.values()),  # one for each part
    )

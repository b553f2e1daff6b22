"""A comparison as an outline, which the terminal and Markdown both print."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from settled_reach_cli.analysis.coverage.pools import cells_in_words
from settled_reach_cli.analysis.diff.compare import Changes, SilenceChange, VerdictChange
from settled_reach_cli.analysis.promises.proof import PromiseVerdict
from settled_reach_cli.analysis.proving.prover import Verdict
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.diff.edits import edited_entry, other_entry
from settled_reach_cli.output.diff.entries import ASIDE, HELP, NAME, NOW, WAS, Entry, place_of, said
from settled_reach_cli.output.diff.odds import odds_entry, odds_groups
from settled_reach_cli.output.diff.story import lost_source_entry, promise_entry, shortcut_entry, shortcut_groups
from settled_reach_cli.output.terminal import ShownPath

T = TypeVar("T")


class Section(NamedTuple):
    title: str
    style: str
    size: int
    entries: Iterator[Entry]  # worked out only as far as they are shown
    is_urgent: bool


def _line_entry(project: Project, name: str) -> Entry:
    line = project.lines_by_id.get(name)
    return [[(name, NAME), *([f"  {project.speaker_name(line)}: ", said(line.text)] if line else [])]]


def _unchanged_files(old: Project, new: Project) -> set[str]:
    """Return the paths whose text is the same but for line ends; none where only the profile differs."""
    both = old.files.keys() & new.files.keys() if old is not new else ()
    return {path for path in both if old.files[path].text.splitlines() == new.files[path].text.splitlines()}


def _verdict_entry(project: Project, unchanged: set[str], shown_path: ShownPath, change: VerdictChange) -> Entry:
    path = change.place.path
    about = [f"was {change.before}" if change.before else "new"]
    about += [f"now {change.after} for the {change.character}"] if change.character else []
    about += ["file unchanged"] if path in unchanged else []
    place = place_of(project, change.place, shown_path)
    entry: Entry = [[(change.id, NAME), (f"  {place} ({'; '.join(about)})", ASIDE)]]
    if change.line:
        entry.append([f"{project.speaker_name(change.line)}: ", said(change.line.text)])
    if change.after != Verdict.REACHABLE:
        entry.append([change.reason])
    if change.help:
        entry.append([HELP, change.help])
    return entry


def _rewording_entry(changes: Changes, name: str) -> Entry:
    old, new = (side.project.lines_by_id[name].text for side in (changes.before, changes.after))
    return [[(name, NAME)], [WAS, said(old)], [NOW, said(new)]]


def outline(changes: Changes, shown_path: ShownPath, everything: bool = False) -> list[Section]:
    """Return the sections that have something in them, the worst first. With `everything`, nothing is folded."""
    old, new = changes.before.project, changes.after.project
    verdict_entry = partial(_verdict_entry, new, _unchanged_files(old.as_written, new.as_written), shown_path)

    def silence_entry(silence: SilenceChange) -> Entry:
        return [[f"{silence.label}, {cells_in_words(silence.cells)}"]]

    def error_entry(error: Problem) -> Entry:
        return [[(place_of(new, error.place, shown_path), NAME)], [error.message], [HELP, error.help]]

    def section(title: str, style: str, items: list[T], entry: Callable[[T], Entry], urgent: bool = False) -> Section:
        return Section(title, style, len(items), map(entry, items), urgent)

    def promises(title: str, style: str, verdict: PromiseVerdict) -> Section:
        found = list(changes.promises_newly(verdict).values())
        return section(title, style, found, partial(promise_entry, new, shown_path), urgent=True)

    lost_source = partial(lost_source_entry, new, shown_path)
    shortcut = partial(shortcut_entry, new, shown_path, everything)
    odds = partial(odds_entry, new, changes.odds.touched, everything)
    sections = [
        section("Not understood", "red", list(changes.errors), error_entry, urgent=True),
        promises("Broken promises", "red", PromiseVerdict.BROKEN),
        section("Facts that lost their last source", "red", changes.lost_sources, lost_source, urgent=True),
        section("Newly dead", "red", changes.newly(Verdict.DEAD), verdict_entry, urgent=True),
        section("Newly dormant", "yellow", changes.newly(Verdict.DORMANT), verdict_entry, urgent=True),
        section("Shortcuts", "yellow", shortcut_groups(changes.shortcuts.found), shortcut, urgent=True),
        promises("Promises now undecided", "magenta", PromiseVerdict.UNDECIDED),
        section("Gone silent", "yellow", changes.gone_silent, silence_entry, urgent=True),
        section("Lost to one character", "yellow", changes.narrowed, verdict_entry, urgent=True),
        section("Changed, other than lines", "", changes.others, partial(other_entry, changes)),
        section("Newly undecided", "magenta", changes.newly(Verdict.UNDECIDED), verdict_entry),
        section("Newly reachable", "green", changes.newly(Verdict.REACHABLE), verdict_entry),
        section("Dormant, but no longer dead", "green", changes.revived, verdict_entry),
        section("No longer silent", "green", changes.no_longer_silent, silence_entry),
        section("Added", "", changes.added, partial(_line_entry, new)),
        section("Removed", "", changes.removed, partial(_line_entry, old)),
        section("Reworded", "", changes.reworded, partial(_rewording_entry, changes)),
        section("Otherwise edited", "", list(changes.edited), partial(edited_entry, changes)),
        section("Odds that moved", "", odds_groups(changes.odds, everything), odds),
    ]
    return [each for each in sections if each.size]


def conclusion(changes: Changes, sections: list[Section]) -> str:
    if not sections:
        return "No line, verdict, silence or odds differ."
    counts = [
        (len(changes.errors), "error leaves", "errors leave", "part of the project unread"),
        (len(changes.promises_newly(PromiseVerdict.BROKEN)), "promise is", "promises are", "newly broken"),
        (len(changes.lost_sources), "needed fact has", "needed facts have", "no source left"),
        (len(changes.newly(Verdict.DEAD)), "line is", "lines are", "newly dead"),
        (len(changes.newly(Verdict.DORMANT)), "line is", "lines are", "newly dormant"),
        (len(changes.promises_newly(PromiseVerdict.UNDECIDED)), "promise is", "promises are", "newly undecided"),
        (len({each.line.id for each in changes.shortcuts.found}), "line has", "lines have", "a new shortcut"),
    ]
    worse = [f"{plural(count, one, many)} {what}" for count, one, many, what in counts if count]
    return f"{listing(worse)}." if worse else "No line is newly dead or dormant."


def limits_met(changes: Changes) -> Iterator[str]:
    """Yield a note for each part of the comparison that was cut short."""
    if not changes.shortcuts.complete:
        yield "The change is too large to check every shortcut, so there may be more."
    if not changes.odds.complete:
        yield "The change is too large to compare the odds in every state, so more may have moved."


def compared(changes: Changes, base: str | None) -> str:
    before, after = changes.before.survey.profile.name, changes.after.survey.profile.name
    profiles = f"under the {after} engine" if before == after else f"from the {before} engine to the {after} one"
    return f"Compared with {base}, {profiles}." if base else f"The same files, {profiles}."

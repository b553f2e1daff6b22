"""A comparison, as JSON and as an outline that the terminal and Markdown both print."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from settled_reach_cli.analysis.coverage.pools import cells_in_words
from settled_reach_cli.analysis.diff.compare import Changes, SilenceChange, VerdictChange
from settled_reach_cli.analysis.diff.odds import OddsChange, Probe
from settled_reach_cli.analysis.proving.prover import Verdict
from settled_reach_cli.engine.state import DEFAULT_MOOD
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Part, Printer, ShownPath

T = TypeVar("T")
# Styles, which also tell Markdown what a part is.
NAME, SAID, ASIDE = "bold", "italic", "dim"
_ODDS_SHOWN = 6  # lines in one state
_ENTRIES_SHOWN = 40  # in one section of text
INCOMPLETE_ODDS = "The change is too large to compare the odds in every state, so more may have moved."

Entry = list[list[Part]]  # a heading, then its details


class Section(NamedTuple):
    title: str
    style: str
    size: int
    entries: Iterator[Entry]  # worked out only as far as they are shown
    is_urgent: bool


def _verdict_change_json(project: Project, change: VerdictChange) -> dict[str, object]:
    return {
        "id": change.id,
        **({"character": change.character} if change.character else {}),
        "before": change.before,
        "after": change.after,
        "reason": change.reason,
        "help": change.help,
        "path": change.place.path,
        "line": position_of(project, change.place)[0],
    }


def _silences_json(silences: list[SilenceChange]) -> list[dict[str, str]]:
    return [
        {"npc": silence.npc, "name": silence.label, "relationship": relationship, "phase": phase}
        for silence in silences
        for relationship, phase in silence.cells
    ]


def _odds_json(change: OddsChange) -> dict[str, object]:
    probe = change.probe
    return {
        "state": {
            **probe._asdict(),
            "known_at": str(probe.known_at) if probe.known_at else None,
            "given": [str(gate) for gate in probe.given],
        },
        "lines": [{"id": name, "before": before, "after": after} for name, (before, after) in change.lines.items()],
    }


def changes_json(changes: Changes, base: str | None) -> dict[str, object]:
    project = changes.after.project
    return {
        "base": base,
        "engine": {"before": changes.before.survey.profile.name, "after": changes.after.survey.profile.name},
        "passed": not changes.fails,
        "added": changes.added,
        "removed": changes.removed,
        "reworded": changes.reworded,
        **{f"newly_{verdict}": [change.id for change in changes.newly(verdict)] for verdict in Verdict},
        "revived": [change.id for change in changes.revived],
        "edited": [{"id": name, "keys": keys} for name, keys in changes.edited.items()],
        "verdicts": [
            _verdict_change_json(project, change)
            for change in changes.verdict_changes
            if change.before or change.after == Verdict.DEAD
        ],
        "lost_to_character": [_verdict_change_json(project, change) for change in changes.narrowed],
        "gone_silent": _silences_json(changes.gone_silent),
        "no_longer_silent": _silences_json(changes.no_longer_silent),
        "odds": [_odds_json(change) for odds_changes in changes.odds.by_subject.values() for change in odds_changes],
        "odds_complete": changes.odds.complete,
    }


def _said(text: str) -> Part:
    return " ".join(text.split()), SAID


def _line_entry(project: Project, name: str) -> Entry:
    line = project.lines_by_id.get(name)
    return [[(name, NAME), *([f"  {project.speaker_name(line)}: ", _said(line.text)] if line else [])]]


def _unchanged_files(old: Project, new: Project) -> set[str]:
    """Return the paths whose text is the same but for line ends; none where only the profile differs."""
    both = old.files.keys() & new.files.keys() if old is not new else ()
    return {path for path in both if old.files[path].text.splitlines() == new.files[path].text.splitlines()}


def _verdict_entry(project: Project, unchanged: set[str], shown_path: ShownPath, change: VerdictChange) -> Entry:
    path = change.place.path
    about = [f"was {change.before}" if change.before else "new"]
    about += [f"now {change.after} for the {change.character}"] if change.character else []
    about += ["file unchanged"] if path in unchanged else []
    place = f"{shown_path(path)}:{position_of(project, change.place)[0]}"
    entry: Entry = [[(change.id, NAME), (f"  {place} ({'; '.join(about)})", ASIDE)]]
    if change.line:
        entry.append([f"{project.speaker_name(change.line)}: ", _said(change.line.text)])
    if change.after != Verdict.REACHABLE:
        entry.append([change.reason])
    if change.help:
        entry.append([("help: ", "cyan"), change.help])
    return entry


def _rewording_entry(changes: Changes, name: str) -> Entry:
    old, new = (side.project.lines_by_id[name].text for side in (changes.before, changes.after))
    return [[(name, NAME)], [("was: ", "red"), _said(old)], [("now: ", "green"), _said(new)]]


def _state_in_words(project: Project, probe: Probe) -> str:
    parts = [
        f"as the {probe.character}",
        probe.trigger and probe.npc and f"about {project.name_of(probe.npc)}",
        probe.relationship,
        probe.phase,
        probe.location and f"at {probe.location}",
        probe.mood != DEFAULT_MOOD and f"mood {probe.mood}",
        probe.topic and f"asked about {probe.topic}",
        probe.situation and f"situation {probe.situation}",
        probe.confronted and "confronted",
        probe.known_at and f"known at {probe.known_at}",
        probe.given and f"given {listing(probe.given)}",
    ]
    return ", ".join(str(part) for part in parts if part)


def _chance(value: float) -> str:
    if value in (0, 1) or 0.1 <= value <= 0.99:
        return f"{value:.0%}"
    return f"{value:.1%}" if 0.01 <= value < 0.1 else f"{value:.2%}"


def _odds_entry(project: Project, change: OddsChange) -> Entry:
    probe = change.probe
    who = f"Thoughts on {probe.trigger}" if probe.trigger else project.name_of(probe.npc or "")
    entry: Entry = [[who, (f"  ({_state_in_words(project, probe)})", ASIDE)]]
    for name, (before, after) in list(change.lines.items())[:_ODDS_SHOWN]:
        entry.append(
            [(f"{_chance(before):>5} to {_chance(after):>5}  ", "green" if after > before else "red"), (name, NAME)]
        )
    if len(change.lines) > _ODDS_SHOWN:
        entry.append([(f"and {len(change.lines) - _ODDS_SHOWN:,} more", ASIDE)])
    return entry


def outline(changes: Changes, shown_path: ShownPath) -> list[Section]:
    """Return the sections that have something in them, the worst first."""
    old, new = changes.before.project, changes.after.project
    verdict_entry = partial(_verdict_entry, new, _unchanged_files(old, new), shown_path)

    def silence_entry(silence: SilenceChange) -> Entry:
        return [[f"{silence.label}, {cells_in_words(silence.cells)}"]]

    def edited(name: str) -> Entry:
        return [[(name, NAME), f"  {listing(changes.edited[name])}"]]

    def section(title: str, style: str, items: list[T], entry: Callable[[T], Entry], urgent: bool = False) -> Section:
        return Section(title, style, len(items), map(entry, items), urgent)

    odds_changes = [change for each in changes.odds.by_subject.values() for change in each]
    sections = [
        section("Newly dead", "red", changes.newly(Verdict.DEAD), verdict_entry, urgent=True),
        section("Newly dormant", "yellow", changes.newly(Verdict.DORMANT), verdict_entry, urgent=True),
        section("Gone silent", "yellow", changes.gone_silent, silence_entry, urgent=True),
        section("Lost to one character", "yellow", changes.narrowed, verdict_entry, urgent=True),
        section("Newly undecided", "magenta", changes.newly(Verdict.UNDECIDED), verdict_entry),
        section("Newly reachable", "green", changes.newly(Verdict.REACHABLE), verdict_entry),
        section("Dormant, but no longer dead", "green", changes.revived, verdict_entry),
        section("No longer silent", "green", changes.no_longer_silent, silence_entry),
        section("Added", "", changes.added, partial(_line_entry, new)),
        section("Removed", "", changes.removed, partial(_line_entry, old)),
        section("Reworded", "", changes.reworded, partial(_rewording_entry, changes)),
        section("Otherwise edited", "", list(changes.edited), edited),
        section("Odds that moved", "", odds_changes, partial(_odds_entry, new)),
    ]
    return [each for each in sections if each.size]


def conclusion(changes: Changes, sections: list[Section]) -> str:
    if not sections:
        return "No line, verdict, silence or odds differ."
    counts = [(len(changes.newly(verdict)), verdict) for verdict in (Verdict.DEAD, Verdict.DORMANT)]
    worse = [f"{plural(count, 'line is', 'lines are')} newly {verdict}" for count, verdict in counts if count]
    return f"{listing(worse)}." if worse else "No line is newly dead or dormant."


def compared(changes: Changes, base: str | None) -> str:
    before, after = changes.before.survey.profile.name, changes.after.survey.profile.name
    profiles = f"under the {after} engine" if before == after else f"from the {before} engine to the {after} one"
    return f"Compared with {base}, {profiles}." if base else f"The same files, {profiles}."


def print_changes(out: Printer, changes: Changes, base: str | None, shown_path: ShownPath, everything: bool) -> None:
    sections = outline(changes, shown_path)
    out.line((compared(changes, base), ASIDE))
    out.line()
    # The worst comes last, so that it is what is left on the screen.
    for section in reversed(sections):
        out.line((f"{section.title} ({section.size:,})", f"bold underline {section.style}"))
        shown = section.size if everything else min(section.size, _ENTRIES_SHOWN)
        for _, (heading, *details) in zip(range(shown), section.entries, strict=False):
            out.line(*heading, indent=2)
            for detail in details:
                out.line(*detail, indent=4)
        if shown < section.size:
            out.line((f"and {section.size - shown:,} more (--all)", ASIDE), indent=2)
        out.line()
    out.line((conclusion(changes, sections), "bold red" if changes.fails else "bold green"))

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
from settled_reach_cli.output.terminal import Part, Printer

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


def _turn_json(project: Project, turn: VerdictChange) -> dict[str, object]:
    return {
        "id": turn.id,
        **({"character": turn.character} if turn.character else {}),
        "before": turn.before,
        "after": turn.after,
        "reason": turn.reason,
        "help": turn.help,
        "path": turn.place.path,
        "line": position_of(project, turn.place)[0],
    }


def _hushes_json(hushes: list[SilenceChange]) -> list[dict[str, str]]:
    return [
        {"npc": hush.npc, "name": hush.label, "relationship": relationship, "phase": phase}
        for hush in hushes
        for relationship, phase in hush.cells
    ]


def _move_json(move: OddsChange) -> dict[str, object]:
    probe = move.probe
    return {
        "state": {
            **probe._asdict(),
            "known_at": str(probe.known_at) if probe.known_at else None,
            "given": [str(gate) for gate in probe.given],
        },
        "lines": [{"id": name, "before": before, "after": after} for name, (before, after) in move.lines.items()],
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
        **{f"newly_{verdict}": [turn.id for turn in changes.newly(verdict)] for verdict in Verdict},
        "revived": [turn.id for turn in changes.revived],
        "edited": [{"id": name, "keys": keys} for name, keys in changes.edited.items()],
        "verdicts": [
            _turn_json(project, turn) for turn in changes.verdict_changes if turn.before or turn.after == Verdict.DEAD
        ],
        "lost_to_character": [_turn_json(project, turn) for turn in changes.narrowed],
        "gone_silent": _hushes_json(changes.gone_silent),
        "no_longer_silent": _hushes_json(changes.no_longer_silent),
        "odds": [_move_json(move) for moves in changes.odds.by_subject.values() for move in moves],
        "odds_complete": changes.odds.complete,
    }


def _said(text: str) -> Part:
    return " ".join(text.split()), SAID


def _line_entry(project: Project, name: str) -> Entry:
    line = project.lines_by_id.get(name)
    return [[(name, NAME), *([f"  {project.speaker_name(line)}: ", _said(line.text)] if line else [])]]


def _unchanged_files(old: Project, new: Project) -> set[str]:
    """Line ends aside, since git may convert them. Of no interest where only the profile differs."""
    both = old.files.keys() & new.files.keys() if old is not new else ()
    return {path for path in both if old.files[path].text.splitlines() == new.files[path].text.splitlines()}


def _turn_entry(project: Project, unchanged: set[str], shown_path: Callable[[str], str], turn: VerdictChange) -> Entry:
    path = turn.place.path
    about = [f"was {turn.before}" if turn.before else "new"]
    about += [f"now {turn.after} for the {turn.character}"] if turn.character else []
    about += ["file unchanged"] if path in unchanged else []
    place = f"{shown_path(path)}:{position_of(project, turn.place)[0]}"
    entry: Entry = [[(turn.id, NAME), (f"  {place} ({'; '.join(about)})", ASIDE)]]
    if turn.line:
        entry.append([f"{project.speaker_name(turn.line)}: ", _said(turn.line.text)])
    if turn.after != Verdict.REACHABLE:
        entry.append([turn.reason])
    if turn.help:
        entry.append([("help: ", "cyan"), turn.help])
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
    digits = 0 if value in (0, 1) or 0.1 <= value <= 0.99 else 1 if 0.01 <= value < 0.1 else 2
    return f"{value:.{digits}%}"


def _move_entry(project: Project, move: OddsChange) -> Entry:
    probe = move.probe
    who = f"Thoughts on {probe.trigger}" if probe.trigger else project.name_of(probe.npc or "")
    entry: Entry = [[who, (f"  ({_state_in_words(project, probe)})", ASIDE)]]
    for name, (before, after) in list(move.lines.items())[:_ODDS_SHOWN]:
        entry.append(
            [(f"{_chance(before):>5} to {_chance(after):>5}  ", "green" if after > before else "red"), (name, NAME)]
        )
    if len(move.lines) > _ODDS_SHOWN:
        entry.append([(f"and {len(move.lines) - _ODDS_SHOWN:,} more", ASIDE)])
    return entry


def outline(changes: Changes, shown_path: Callable[[str], str]) -> list[Section]:
    """The sections that have something in them, the worst first."""
    old, new = changes.before.project, changes.after.project
    turned = partial(_turn_entry, new, _unchanged_files(old, new), shown_path)

    def hushed(hush: SilenceChange) -> Entry:
        return [[f"{hush.label}, {cells_in_words(hush.cells)}"]]

    def edited(name: str) -> Entry:
        return [[(name, NAME), f"  {listing(changes.edited[name])}"]]

    def section(title: str, style: str, items: list[T], entry: Callable[[T], Entry], urgent: bool = False) -> Section:
        return Section(title, style, len(items), map(entry, items), urgent)

    moves = [move for each in changes.odds.by_subject.values() for move in each]
    sections = [
        section("Newly dead", "red", changes.newly(Verdict.DEAD), turned, urgent=True),
        section("Newly dormant", "yellow", changes.newly(Verdict.DORMANT), turned, urgent=True),
        section("Gone silent", "yellow", changes.gone_silent, hushed, urgent=True),
        section("Lost to one character", "yellow", changes.narrowed, turned, urgent=True),
        section("Newly undecided", "magenta", changes.newly(Verdict.UNDECIDED), turned),
        section("Newly reachable", "green", changes.newly(Verdict.REACHABLE), turned),
        section("Dormant, but no longer dead", "green", changes.revived, turned),
        section("No longer silent", "green", changes.no_longer_silent, hushed),
        section("Added", "", changes.added, partial(_line_entry, new)),
        section("Removed", "", changes.removed, partial(_line_entry, old)),
        section("Reworded", "", changes.reworded, partial(_rewording_entry, changes)),
        section("Otherwise edited", "", list(changes.edited), edited),
        section("Odds that moved", "", moves, partial(_move_entry, new)),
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


def print_changes(
    out: Printer, changes: Changes, base: str | None, shown_path: Callable[[str], str], everything: bool
) -> None:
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

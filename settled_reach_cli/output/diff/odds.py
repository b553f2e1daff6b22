"""Odds that moved, with the bystanders folded: the lines and NPCs that a change only brushes."""

from collections import defaultdict
from collections.abc import Collection

from settled_reach_cli.analysis.diff.odds import OddsChange, OddsChanges, Probe
from settled_reach_cli.engine.state import DEFAULT_MOOD
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.output.diff.entries import ASIDE, NAME, Entry
from settled_reach_cli.output.terminal import Part

_ODDS_SHOWN = 6  # lines in one state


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


def _row(before: float, after: float, *about: Part) -> list[Part]:
    return [(f"{_chance(before):>5} to {_chance(after):>5}  ", "green" if after > before else "red"), *about]


def _who(project: Project, probe: Probe) -> str:
    return f"Thoughts on {probe.trigger}" if probe.trigger else project.name_of(probe.npc or "")


def odds_groups(odds: OddsChanges, everything: bool) -> list[list[OddsChange]]:
    """Return the moves, the greatest first. Those that the same changed lines cause for other NPCs go with it."""
    groups: dict[object, list[OddsChange]] = defaultdict(list)
    for index, change in enumerate(each for changes in odds.by_subject.values() for each in changes):
        causes = frozenset(name for name in change.lines if name in odds.touched)
        groups[causes if causes and not everything else index].append(change)
    return list(groups.values())


def odds_entry(project: Project, touched: Collection[str], everything: bool, group: list[OddsChange]) -> Entry:
    (probe, lines), *others = group
    entry: Entry = [[_who(project, probe), (f"  ({_state_in_words(project, probe)})", ASIDE)]]
    bystanders = [name for name in lines if name not in touched]
    if everything or len(bystanders) in (1, len(lines)):
        bystanders = []
    folded = set(bystanders)
    named = [name for name in lines if name not in folded]
    most = len(named) if everything else _ODDS_SHOWN
    entry += [_row(*lines[name], (name, NAME)) for name in named[:most]]
    if len(named) > most:
        entry.append([(f"and {len(named) - most:,} more", ASIDE)])
    if bystanders:
        before, after = (round(sum(lines[name][side] for name in bystanders), 9) for side in (0, 1))
        entry.append(_row(before, after, (f"{len(bystanders):,} unchanged lines together", ASIDE)))
    if others:
        names = listing((_who(project, each.probe) for each in others), most=5)
        entry.append([(f"The same lines move the odds of {names}.", ASIDE)])
    return entry

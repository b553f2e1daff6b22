"""What a change does to the story as a whole: promises, sources of facts, and shortcuts."""

from collections import defaultdict

from settled_reach_cli.analysis.diff.promises import PromiseChange
from settled_reach_cli.analysis.diff.shortcuts import Shortcut
from settled_reach_cli.analysis.diff.sources import LostSource
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.output.diff.entries import ASIDE, HELP, NAME, Entry, place_of, said
from settled_reach_cli.output.terminal import Part, ShownPath

_NAMES_SHOWN = 6


def promise_entry(project: Project, shown_path: ShownPath, changes: list[PromiseChange]) -> Entry:
    promise = changes[0].proof.promise
    entry: Entry = [[(promise.id, NAME), (f"  {place_of(project, promise.origin, shown_path)}", ASIDE)]]
    if promise.description:
        entry.append([said(promise.description)])
    alike = defaultdict(list)
    for proof, before in changes:
        alike[before, proof.reason, f"{proof.help} {proof.note}".strip()].append(f"the {proof.character}")
    for (before, reason, cure), characters in alike.items():
        entry.append([(f"For {listing(characters)} ({f'was {before}' if before else 'new'}): ", ASIDE), reason])
        if cure:
            entry.append([HELP, cure])
    return entry


def lost_source_entry(project: Project, shown_path: ShownPath, lost: LostSource) -> Entry:
    fact = lost.fact
    came_from, needed_by = (listing(names, most=_NAMES_SHOWN) for names in (lost.came_from, lost.needed_by))
    cure = "Grant it from a line or event, or mark it `external: true` if game code does."
    if project.has_unopened_file or any(fact.id in each.gives for each in project.unread):
        cure = "Its source may be in what cannot be read. Run `sr lint` to see why."
    return [
        [(fact.id, NAME), (f"  {place_of(project, fact.origin, shown_path)}", ASIDE)],
        [f"It came from {came_from}, and now nothing gives it. It is needed by {needed_by}."],
        [HELP, cure],
    ]


def shortcut_groups(shortcuts: list[Shortcut]) -> list[list[Shortcut]]:
    """Return them in order, with those together of which the same is to be said, for the same characters."""
    by_line = defaultdict(list)
    for each in shortcuts:
        by_line[each.line.id, each.follows, *each.no_longer_needs].append(each)
    groups: dict[object, list[Shortcut]] = defaultdict(list)
    for key, alike in by_line.items():
        groups[(key[1:], *(each.character for each in alike)) if alike[0].follows else key] += alike
    return list(groups.values())


def shortcut_entry(project: Project, shown_path: ShownPath, everything: bool, group: list[Shortcut]) -> Entry:
    line, _, facts, causes, follows = group[0]
    most = None if everything else _NAMES_SHOWN
    who = listing(dict.fromkeys(f"the {each.character}" for each in group))
    names = list(dict.fromkeys(each.line.id for each in group))
    subject = "it no longer needs" if len(names) == 1 else "they no longer need"
    claim = f"For {who}, {subject} {listing(facts, 'or', most)}."
    if follows:
        return [[f"By way of {follows}: {listing(names, most=most)}"], [claim]]
    heading: list[Part] = [(line.id, NAME), (f"  {place_of(project, line.origin, shown_path)}", ASIDE)]
    entry: Entry = [heading, [f"{project.speaker_name(line)}: ", said(line.text)], [claim]]
    if causes:
        entry.append([f"Changed on the way to it: {listing(causes, most=most)}."])
    return entry

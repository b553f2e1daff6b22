"""A comparison as JSON."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar, cast

from settled_reach_cli.analysis.coverage.pools import cells_in_words
from settled_reach_cli.analysis.diff.compare import (
    Changes,
    LostSource,
    NewCheck,
    PromiseChange,
    SilenceChange,
    VerdictChange,
    sides_of_edits,
)
from settled_reach_cli.analysis.diff.edits import OtherChange, Values
from settled_reach_cli.analysis.diff.odds import OddsChange, OddsChanges, Probe
from settled_reach_cli.analysis.diff.production import NotCompared, Stale, TranslationEdit
from settled_reach_cli.analysis.diff.shortcuts import Shortcut
from settled_reach_cli.analysis.graph import values_in_words
from settled_reach_cli.analysis.plain_words import Naming, capitalised, changes_in_words
from settled_reach_cli.analysis.promises import PromiseVerdict
from settled_reach_cli.analysis.verdicts import Verdict
from settled_reach_cli.engine.state import DEFAULT_MOOD
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.blocks import in_brief
from settled_reach_cli.model.content import Effects, Grant
from settled_reach_cli.model.gates import Block, Gate
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.wording import Words, as_text, joined, listing, plural
from settled_reach_cli.output.terminal import Part, Printer, ShownPath, visible

# Styles, which also tell Markdown what a part is.
NAME, SAID, ASIDE = "bold", "italic", "dim"
WAS, NOW, HELP = ("was: ", "red"), ("now: ", "green"), ("help: ", "cyan")

Entry = list[list[Part]]  # a heading, then its details
_NAMES_SHOWN = 6
_BLOCKS = ("prerequisites", "before", "after", "can_always", "until")
_KINDS = {"npc": "NPC", "repeated_line": "a later line with the id"}
_ODDS_SHOWN = 6  # lines in one state
T = TypeVar("T")


def _said(text: str) -> Part:
    return " ".join(text.split()), SAID


def _place_of(project: Project, place: Origin | Span, shown_path: ShownPath) -> str:
    return f"{shown_path(place.path)}:{position_of(project, place)[0]}"


def _promise_entry(project: Project, shown_path: ShownPath, changes: list[PromiseChange]) -> Entry:
    promise = changes[0].proof.promise
    entry: Entry = [[(promise.id, NAME), (f"  {_place_of(project, promise.origin, shown_path)}", ASIDE)]]
    if promise.description:
        entry.append([_said(promise.description)])
    alike = defaultdict(list)
    for proof, before in changes:
        alike[before, proof.reason, f"{proof.help} {proof.note}".strip()].append(f"the {proof.character}")
    for (before, reason, cure), characters in alike.items():
        entry.append([(f"For {listing(characters)} ({f'was {before}' if before else 'new'}): ", ASIDE), reason])
        if cure:
            entry.append([HELP, cure])
    return entry


def _check_groups(changes: Changes) -> list[list[NewCheck]]:
    """Return the new findings, with those together that say the same of several characters."""
    groups = defaultdict(list)
    for each in changes.new_checks:
        groups[each.problem.rule, each.found.item.id, each.problem.message, *each.also_lost].append(each)
    return list(groups.values())


def _check_entry(project: Project, shown_path: ShownPath, alike: list[NewCheck]) -> Entry:
    problem, found, also_lost = alike[0]
    who = listing(dict.fromkeys(f"the {each.found.character}" for each in alike))
    about = f"  {_place_of(project, problem.place, shown_path)} ({problem.rule}, for {who})"
    entry: Entry = [[(found.item.id, NAME), (about, ASIDE)], [problem.message]]
    if also_lost:
        entry.append([f"It was there before, and now also loses {listing(also_lost, most=_NAMES_SHOWN)}."])
    return [*entry, [HELP, problem.help]]


def _lost_source_entry(project: Project, shown_path: ShownPath, lost: LostSource) -> Entry:
    fact = lost.fact
    came_from, needed_by = (listing(names, most=_NAMES_SHOWN) for names in (lost.came_from, lost.needed_by))
    cure = "Grant it from a line or event, or mark it `external: true` if game code does."
    if project.has_unopened_file or any(fact.id in each.gives for each in project.unread):
        cure = "Its source may be in what cannot be read. Run `sr lint` to see why."
    return [
        [(fact.id, NAME), (f"  {_place_of(project, fact.origin, shown_path)}", ASIDE)],
        [f"It came from {came_from}, and now nothing gives it. It is needed by {needed_by}."],
        [HELP, cure],
    ]


def _shortcut_groups(shortcuts: list[Shortcut]) -> list[list[Shortcut]]:
    """Return them in order, with those together of which the same is to be _said, for the same characters."""
    by_line = defaultdict(list)
    for each in shortcuts:
        by_line[each.line.id, each.follows, *each.no_longer_needs].append(each)
    groups: dict[object, list[Shortcut]] = defaultdict(list)
    for key, alike in by_line.items():
        groups[(key[1:], *(each.character for each in alike)) if alike[0].follows else key] += alike
    return list(groups.values())


def _shortcut_entry(project: Project, shown_path: ShownPath, everything: bool, group: list[Shortcut]) -> Entry:
    line, _, facts, causes, follows = group[0]
    most = None if everything else _NAMES_SHOWN
    who = listing(dict.fromkeys(f"the {each.character}" for each in group))
    names = list(dict.fromkeys(each.line.id for each in group))
    subject = "it no longer needs" if len(names) == 1 else "they no longer need"
    claim = f"For {who}, {subject} {listing(facts, 'or', most)}."
    if follows:
        return [[f"By way of {follows}: {listing(names, most=most)}"], [claim]]
    heading: list[Part] = [(line.id, NAME), (f"  {_place_of(project, line.origin, shown_path)}", ASIDE)]
    entry: Entry = [heading, [f"{project.speaker_name(line)}: ", _said(line.text)], [claim]]
    if causes:
        entry.append([f"Changed on the way to it: {listing(causes, most=most)}."])
    return entry


def _edited_entry(changes: Changes, name: str) -> Entry:
    keys = changes.edited[name]
    was, now = (side.lines_by_id[name].by_key() for side in sides_of_edits(changes.before, changes.after))
    return [[(name, NAME), f"  {listing(keys)}"], *_details(changes, keys, was, now)]


def _other_entry(changes: Changes, change: OtherChange) -> Entry:
    heading: list[Part] = [f"{_KINDS.get(change.kind, change.kind)} ", (change.id, NAME)]
    if change.was is None:
        return [[*heading, "  added"]]
    if change.now is None:
        is_unread = any(each.id == change.id and not each.is_line for each in changes.after.project.unread)
        return [[*heading, "  cannot be read; `sr lint` says why" if is_unread else "  removed"]]
    return [[*heading, f"  {listing(change.keys)}"], *_details(changes, change.keys, change.was, change.now)]


def _details(changes: Changes, keys: list[str], was: Values, now: Values) -> Iterator[list[Part]]:
    for key in (each for each in keys if each in was):
        old, new = _in_words(changes.before.project, key, was[key]), _in_words(changes.after.project, key, now[key])
        if key in _BLOCKS and old == new:  # two facts have one description
            old, new = (in_brief(cast(Block, side[key] or ())) for side in (was, now))
        if old and new:
            label = f"{key} " if len(keys) > 1 else ""
            yield [label, WAS, old]
            yield [label, NOW, new]


def _in_words(project: Project, key: str, value: object) -> str | None:
    """Return the value in words, if it is a block, grants, effects, a single value or a list."""
    if key in _BLOCKS or (key == "never" and any(isinstance(each, Gate) for each in cast(Block, value))):
        return _clauses(gate.in_words(project.cached(Naming)) for gate in cast(Block, value or ()))
    if key == "grants":
        return _clauses(changes_in_words(project, cast(tuple[Grant, ...], value), Effects()))
    if isinstance(value, Effects):
        return _clauses(changes_in_words(project, (), value))
    if isinstance(value, range):
        return values_in_words(value)
    if key == "speaker":
        return "player" if value else "npc"
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, str | int | float):
        return "nothing" if value in (None, "") else " ".join(str(value).split())
    if type(value) is tuple:
        return listing(value) or "nothing"
    return None


def _clauses(clauses: Iterable[Words]) -> str:
    return as_text(capitalised(joined("; ", clauses))) or "nothing"


def _state_in_words(project: Project, probe: Probe) -> str:
    parts = [
        f"as the {probe.character}",
        probe.trigger and probe.npc and f"about {project.name_of(probe.npc)}",
        probe.relationship,
        probe.phase,
        probe.location and f"at {probe.location}",
        probe.mood != DEFAULT_MOOD and f"mood {probe.mood}",
        probe.topic and f"asked about {probe.topic}",
        probe.replying_to and f"in reply to {probe.replying_to}",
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


def _odds_groups(odds: OddsChanges, everything: bool) -> list[list[OddsChange]]:
    """Return the moves, the greatest first. Those that the same changed lines cause for other NPCs go with it."""
    groups: dict[object, list[OddsChange]] = defaultdict(list)
    for index, change in enumerate(each for changes in odds.by_subject.values() for each in changes):
        causes = frozenset(name for name in change.lines if name in odds.touched)
        groups[causes if causes and not everything else index].append(change)
    return list(groups.values())


def _odds_entry(project: Project, touched: Collection[str], everything: bool, group: list[OddsChange]) -> Entry:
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


class Section(NamedTuple):
    title: str
    style: str
    size: int
    entries: Iterator[Entry]  # worked out only as far as they are shown
    is_urgent: bool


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
    place = _place_of(project, change.place, shown_path)
    entry: Entry = [[(change.id, NAME), (f"  {place} ({'; '.join(about)})", ASIDE)]]
    if change.line:
        entry.append([f"{project.speaker_name(change.line)}: ", _said(change.line.text)])
    if change.after != Verdict.REACHABLE:
        entry.append([change.reason])
    if change.help:
        entry.append([HELP, change.help])
    return entry


def _rewording_entry(changes: Changes, name: str) -> Entry:
    old, new = (side.project.lines_by_id[name].text for side in (changes.before, changes.after))
    return [[(name, NAME)], [WAS, _said(old)], [NOW, _said(new)]]


def _stale_groups(stale: Sequence[Stale]) -> list[list[Stale]]:
    """Return them by language, actor and reason."""
    groups = defaultdict(list)
    for each in stale:
        groups[each.language or "", each.voice or "", each.reason].append(each)
    return [groups[key] for key in sorted(groups)]


def _stale_entry(project: Project, everything: bool, group: list[Stale]) -> Entry:
    language, _, reason, voice = group[0]
    whose = ", ".join(filter(None, (language, voice and project.name_of(voice))))
    names = listing((each.id for each in group), most=None if everything else _NAMES_SHOWN)
    return [[(whose, NAME), f"  {plural(len(group), 'take' if voice else 'translation')}: {names}"], [reason]]


def _translation_entry(edit: TranslationEdit) -> Entry:
    heading: list[Part] = [(edit.id, NAME)]
    if edit.change == "edited":
        return [heading, [WAS, _said(edit.before or "")], [NOW, _said(edit.after or "")]]
    return [[*heading, "  ", _said(edit.after or edit.before or "")]]


def outline(changes: Changes, shown_path: ShownPath, everything: bool = False) -> list[Section]:
    """Return the sections that have something in them, the worst first. With `everything`, nothing is folded."""
    old, new, production = changes.before.project, changes.after.project, changes.production
    verdict_entry = partial(_verdict_entry, new, _unchanged_files(old.as_written, new.as_written), shown_path)

    def silence_entry(silence: SilenceChange) -> Entry:
        return [[f"{silence.label}, {cells_in_words(silence.cells)}"]]

    def error_entry(error: Problem) -> Entry:
        return [[(_place_of(new, error.place, shown_path), NAME)], [error.message], [HELP, error.help]]

    def file_entry(file: NotCompared) -> Entry:
        when = "  as it was" if file.side == "before" else "  as it is now"
        return [[(shown_path(file.path), NAME), (when, ASIDE)], [file.message], [HELP, file.help]]

    def section(title: str, style: str, items: list[T], entry: Callable[[T], Entry], urgent: bool = False) -> Section:
        return Section(title, style, len(items), map(entry, items), urgent)

    def promises(title: str, style: str, verdict: PromiseVerdict) -> Section:
        found = list(changes.promises_newly(verdict).values())
        return section(title, style, found, partial(_promise_entry, new, shown_path), urgent=True)

    def translations(change: str, style: str = "") -> Iterator[Section]:
        edits = (each for each in production.translation_edits if each.change == change)
        for language, group in groupby(edits, lambda each: each.language):
            yield section(f"Translations {change} in {language}", style, list(group), _translation_entry)

    stale = partial(_stale_entry, new, everything)
    check = partial(_check_entry, new, shown_path)
    lost_source = partial(_lost_source_entry, new, shown_path)
    shortcut = partial(_shortcut_entry, new, shown_path, everything)
    odds = partial(_odds_entry, new, changes.odds.touched, everything)
    sections = [
        section("Not understood", "red", list(changes.errors), error_entry, urgent=True),
        promises("Broken promises", "red", PromiseVerdict.BROKEN),
        section("New findings of the story checks", "red", _check_groups(changes), check, urgent=True),
        section("Facts that lost their last source", "red", changes.lost_sources, lost_source, urgent=True),
        section("Newly dead", "red", changes.newly(Verdict.DEAD), verdict_entry, urgent=True),
        section("Newly dormant", "yellow", changes.newly(Verdict.DORMANT), verdict_entry, urgent=True),
        section("Shortcuts", "yellow", _shortcut_groups(changes.shortcuts.found), shortcut, urgent=True),
        promises("Promises now undecided", "magenta", PromiseVerdict.UNDECIDED),
        section("Gone silent", "yellow", changes.gone_silent, silence_entry, urgent=True),
        section("Lost to one character", "yellow", changes.narrowed, verdict_entry, urgent=True),
        section("Not compared", "yellow", list(production.not_compared), file_entry, urgent=True),
        section("Takes made stale", "yellow", _stale_groups(production.stale_takes), stale, urgent=True),
        section("Translations made stale", "yellow", _stale_groups(production.stale_translations), stale, urgent=True),
        *translations("removed", "yellow"),
        section("Changed, other than lines", "", changes.others, partial(_other_entry, changes)),
        section("Newly undecided", "magenta", changes.newly(Verdict.UNDECIDED), verdict_entry),
        section("Newly reachable", "green", changes.newly(Verdict.REACHABLE), verdict_entry),
        section("Dormant, but no longer dead", "green", changes.revived, verdict_entry),
        section("No longer silent", "green", changes.no_longer_silent, silence_entry),
        section("Added", "", changes.added, partial(_line_entry, new)),
        section("Removed", "", changes.removed, partial(_line_entry, old)),
        section("Reworded", "", changes.reworded, partial(_rewording_entry, changes)),
        section("Otherwise edited", "", list(changes.edited), partial(_edited_entry, changes)),
        *translations("edited"),
        *translations("added"),
        *translations("confirmed", "green"),
        section("Odds that moved", "", _odds_groups(changes.odds, everything), odds),
    ]
    return [each for each in sections if each.size]


def conclusion(changes: Changes, sections: list[Section]) -> str:
    if not sections:
        return "No line, verdict, silence or odds differ."
    counts = [
        (len(changes.errors), "error leaves", "errors leave", "part of the project unread"),
        (len(changes.promises_newly(PromiseVerdict.BROKEN)), "promise is", "promises are", "newly broken"),
        (len(_check_groups(changes)), "finding of the story checks is", "findings of the story checks are", "new"),
        (len(changes.lost_sources), "needed fact has", "needed facts have", "no source left"),
        (len(changes.newly(Verdict.DEAD)), "line is", "lines are", "newly dead"),
        (len(changes.newly(Verdict.DORMANT)), "line is", "lines are", "newly dormant"),
        (len(changes.promises_newly(PromiseVerdict.UNDECIDED)), "promise is", "promises are", "newly undecided"),
        (len({each.line.id for each in changes.shortcuts.found}), "line has", "lines have", "a new shortcut"),
        (len({each.path for each in changes.production.not_compared}), "file was", "files were", "not compared"),
        (len(changes.production.stale_takes), "take is", "takes are", "newly stale"),
        (len(changes.production.stale_translations), "translation is", "translations are", "newly stale"),
    ]
    worse = [f"{plural(count, one, many)} {what}" for count, one, many, what in counts if count]
    return f"{listing(worse)}." if worse else "No line is newly dead or dormant."


def limits_met(changes: Changes) -> Iterator[str]:
    """Yield a note for each part of the comparison that was cut short."""
    if changes.errors:
        yield "The story checks were not run, since part of the project could not be read."
    if not changes.shortcuts.complete:
        yield "Not every shortcut could be checked, so there may be more."
    if not changes.odds.complete:
        yield "The change is too large to compare the odds in every state, so more may have moved."


def compared(changes: Changes, base: str | None) -> str:
    before, after = changes.before.analysis.profile.name, changes.after.analysis.profile.name
    profiles = f"under the {after} engine" if before == after else f"from the {before} engine to the {after} one"
    return f"Compared with {base}, {profiles}." if base else f"The same files, {profiles}."


_ENTRIES_SHOWN = 40  # in one section
MOST_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters
_FRAME_BYTES = 200  # a section's title, and its last row
_LONGEST_PART = 600
# What is markup anywhere; an underscore that is not inside a word; and what would start a list or a rule.
_PUNCTUATION = re.compile(r"[\\`*\[\]<>&~|$#]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)[-+]|(?<=\d)[.)](?!\S)")
# GitHub finds mentions, issue numbers, addresses and emoji after escapes are gone, so those need a joiner too.
_LINKED = re.compile(r"(?<=[@#])(?=\S)|(?<=:)(?=//|[\w+-]+:)|(?<=www)(?=\.)|(?<=GH)(?=-\d)", re.I)
_JOINER = "\u2060"


def print_changes(out: Printer, changes: Changes, base: str | None, shown_path: ShownPath, everything: bool) -> None:
    sections = outline(changes, shown_path, everything)
    out.line((compared(changes, base), ASIDE))
    out.line()
    for section in sections:
        out.line((f"{section.title} ({section.size:,})", f"bold underline {section.style}"))
        shown = section.size if everything else min(section.size, _ENTRIES_SHOWN)
        for _, (heading, *details) in zip(range(shown), section.entries, strict=False):
            out.line(*heading, indent=2)
            for detail in details:
                out.line(*detail, indent=4)
        if shown < section.size:
            out.line((f"and {section.size - shown:,} more (--all)", ASIDE), indent=2)
        out.line()
    style = "yellow" if any(each.is_urgent for each in sections) else "green"
    out.line((conclusion(changes, sections), f"bold {'red' if changes.fails else style}"))


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " * (len(fence) > 1)
    return f"{fence}{pad}{text}{pad}{fence}" if text else ""


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", _LINKED.sub(_JOINER, text)).replace(_JOINER, "&#8288;")


def _prose(text: str) -> str:
    """Return one of our messages as Markdown. What it puts between backticks stays code."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", visible(text))
    return "".join(_code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces))


def _part(part: Part) -> str:
    text, style = (part, "") if isinstance(part, str) else part
    text = text if len(text) <= _LONGEST_PART else text[:_LONGEST_PART] + "..."
    if style == SAID:
        return f'"{_escaped(visible(text))}"'
    return _code(visible(text)) if style == NAME else _prose(text)


def _item(entry: Entry) -> str:
    rows = ("".join(map(_part, row)).strip() for row in entry)
    return "- " + "<br>".join(rows) + "\n"


def _section(section: Section, room: int) -> Iterator[str]:
    title = f"{section.title} ({section.size:,})"
    yield f"\n### {title}\n\n" if section.is_urgent else f"\n<details><summary>{title}</summary>\n\n"
    for shown, entry in enumerate(section.entries):
        item = _item(entry)
        if (room := room - len(item.encode())) < 0:
            yield f"- and {section.size - shown:,} more, which `sr diff` lists with `--all`\n"
            break
        yield item
    if not section.is_urgent:
        yield "\n</details>\n"


def changes_markdown(changes: Changes, base: str | None, shown_path: ShownPath, notes: Sequence[str]) -> str:
    sections = outline(changes, shown_path)
    text = f"## What this does to the story\n\n**{conclusion(changes, sections)}** {_part(compared(changes, base))}\n"
    text += "".join(f"\n> {_part(note)}\n" for note in notes)
    for index, section in enumerate(sections):
        waiting = len(sections) - index
        left = MOST_BYTES - len(text.encode()) - _FRAME_BYTES * waiting
        # An urgent section may take half of what is left; the others share it.
        text += "".join(_section(section, left // min(waiting, 2) if section.is_urgent else left // waiting))
    return text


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


def _error_json(project: Project, error: Problem) -> dict[str, object]:
    place = {"path": error.place.path, "line": position_of(project, error.place)[0]}
    return {"rule": error.rule, "message": error.message, "help": error.help, **place}


def _check_json(project: Project, check: NewCheck) -> dict[str, object]:
    problem, found, also_lost = check
    return _error_json(project, problem) | {
        "severity": problem.severity,
        "id": found.item.id,
        "character": found.character,
        "lost": list(found.lost),
        "also_lost": also_lost,
        "witness": found.as_scenario(problem.rule),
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


def _promise_json(change: PromiseChange) -> dict[str, object]:
    proof = change.proof
    return {
        "id": proof.promise.id,
        "character": proof.character,
        "before": change.before,
        "after": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "witness": proof.as_scenario(),
    }


def _other_json(change: OtherChange) -> dict[str, object]:
    found: dict[str, object] = {"kind": change.kind, "id": change.id, "keys": change.keys}
    if not change.keys:
        found["change"] = "added" if change.was is None else "removed"
    return found


def changes_json(changes: Changes, base: str | None) -> dict[str, object]:
    project, production = changes.after.project, changes.production
    return {
        "base": base,
        "engine": {"before": changes.before.analysis.profile.name, "after": changes.after.analysis.profile.name},
        "passed": not changes.fails,
        "errors": [_error_json(project, error) for error in changes.errors],
        "broken_promises": list(changes.promises_newly(PromiseVerdict.BROKEN)),
        "undecided_promises": list(changes.promises_newly(PromiseVerdict.UNDECIDED)),
        "promises": [_promise_json(change) for change in changes.promises],
        "new_checks": [_check_json(project, check) for check in changes.new_checks],
        "lost_sources": [each.fact.id for each in changes.lost_sources],
        "shortcuts": [
            {"id": each.line.id, "character": each.character, "no_longer_needs": each.no_longer_needs}
            for each in changes.shortcuts.found
        ],
        "shortcuts_complete": changes.shortcuts.complete,
        "other_changes": [_other_json(change) for change in changes.others],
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
        "not_compared": [each._asdict() for each in production.not_compared],
        "stale_translations": [
            {"language": each.language, "id": each.id, "reason": each.reason} for each in production.stale_translations
        ],
        "translation_edits": [each._asdict() for each in production.translation_edits],
        "stale_takes": [each._asdict() for each in production.stale_takes],
    }

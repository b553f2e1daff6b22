"""A comparison of two versions: as an outline, which the terminal and Markdown both print, and as JSON."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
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
from settled_reach_cli.model.content import Effects, Grant
from settled_reach_cli.model.gates import Block, Gate
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.wording import Words, as_text, joined, listing, plural
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.terminal import Part, Printer, ShownPath, visible

# Styles, which also tell Markdown what a part is.
NAME, SAID, ASIDE = "bold", "italic", "dim"
WAS, NOW, HELP = ("was: ", "red"), ("now: ", "green"), ("help: ", "cyan")

Entry = Iterable[list[Part]]  # a heading, then its details
_NAMES_SHOWN = 6
_BLOCKS = ("prerequisites", "before", "after", "can_always", "until")
_KINDS = {"npc": "NPC", "repeated_line": "a later line with the id"}
_ODDS_SHOWN = 6  # lines in one state
_ENTRIES_SHOWN = 40  # in one section
MOST_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters
_FRAME_BYTES = 200  # a section's title, and its last row
_LONGEST_PART = 600
# What is markup anywhere; an underscore that is not inside a word; and what would start a list or a rule.
_PUNCTUATION = re.compile(r"[\\`*\[\]<>&~|$#]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)[-+]|(?<=\d)[.)](?!\S)")
# GitHub finds mentions, issue numbers, addresses and emoji after escapes are gone, so those need a joiner too.
_LINKED = re.compile(r"(?<=[@#])(?=\S)|(?<=:)(?=//|[\w+-]+:)|(?<=www)(?=\.)|(?<=GH)(?=-\d)", re.I)
_JOINER = "\u2060"
T = TypeVar("T")


class Section(NamedTuple):
    title: str
    style: str
    size: int
    entries: Iterator[Entry]  # worked out only as far as they are shown
    is_urgent: bool = False


def _said(text: str) -> Part:
    return " ".join(text.split()), SAID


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


def _unchanged_files(old: Project, new: Project) -> set[str]:
    """Return the paths whose text is the same but for line ends; none where only the profile differs."""
    both = old.files.keys() & new.files.keys() if old is not new else ()
    return {path for path in both if old.files[path].text.splitlines() == new.files[path].text.splitlines()}


def _check_groups(changes: Changes) -> list[list[NewCheck]]:
    """Return the new findings, with those together that say the same of several characters."""
    groups = grouped(changes.new_checks, lambda x: (x.problem.rule, x.found.item.id, x.problem.message, *x.also_lost))
    return list(groups.values())


def _shortcut_groups(shortcuts: list[Shortcut]) -> list[list[Shortcut]]:
    """Return them in order, with those together of which the same is to be said, for the same characters."""
    groups: dict[object, list[Shortcut]] = defaultdict(list)
    for key, alike in grouped(shortcuts, lambda each: (each.line.id, each.follows, *each.no_longer_needs)).items():
        groups[(key[1:], *(each.character for each in alike)) if alike[0].follows else key] += alike
    return list(groups.values())


def _odds_groups(odds: OddsChanges, everything: bool) -> list[list[OddsChange]]:
    """Return the moves, the greatest first. Those that the same changed lines cause for other NPCs go with it."""
    groups: dict[object, list[OddsChange]] = defaultdict(list)
    for index, change in enumerate(odds.found):
        causes = frozenset(name for name in change.lines if name in odds.touched)
        groups[causes if causes and not everything else index].append(change)
    return list(groups.values())


def _stale_groups(stale: Sequence[Stale]) -> list[list[Stale]]:
    groups = grouped(stale, lambda each: (each.language or "", each.voice or "", each.reason))
    return [groups[key] for key in sorted(groups)]


def _section(title: str, style: str, items: Collection[T], entry: Callable[[T], Entry]) -> Section:
    return Section(title, style, len(items), map(entry, items))


def _line(project: Project, name: str) -> Entry:
    line = project.lines_by_id.get(name)
    yield [(name, NAME), *([f"  {project.speaker_name(line)}: ", _said(line.text)] if line else [])]


def _silence(silence: SilenceChange) -> Entry:
    yield [f"{silence.label}, {cells_in_words(silence.cells)}"]


def _rewording(name: str, old: str, new: str) -> Entry:
    return [[(name, NAME)], [WAS, _said(old)], [NOW, _said(new)]]


def _translation(edit: TranslationEdit) -> Entry:
    if edit.change == "edited":
        return _rewording(edit.id, edit.before or "", edit.after or "")
    return [[(edit.id, NAME), "  ", _said(edit.after or edit.before or "")]]


class _Outline:
    """Words each kind of change as an entry. With `everything`, nothing is folded."""

    def __init__(self, changes: Changes, shown_path: ShownPath, everything: bool = False) -> None:
        self._changes, self._shown_path, self._everything = changes, shown_path, everything
        self._old, self._new = changes.before.project, changes.after.project
        self._unchanged = _unchanged_files(self._old.as_written, self._new.as_written)
        self._most = None if everything else _NAMES_SHOWN

    def sections(self) -> list[Section]:
        """Return those that have something in them, the worst first."""
        changes, production = self._changes, self._changes.production
        broken, undecided = map(changes.promises_newly, (PromiseVerdict.BROKEN, PromiseVerdict.UNDECIDED))
        urgent = [
            _section("Not understood", "red", changes.errors, self._error),
            _section("Broken promises", "red", broken.values(), self._promise),
            _section("New findings of the story checks", "red", _check_groups(changes), self._check),
            _section("Facts that lost their last source", "red", changes.lost_sources, self._lost_source),
            _section("Newly dead", "red", changes.newly(Verdict.DEAD), self._verdict),
            _section("Newly dormant", "yellow", changes.newly(Verdict.DORMANT), self._verdict),
            _section("Shortcuts", "yellow", _shortcut_groups(changes.shortcuts.found), self._shortcut),
            _section("Promises now undecided", "magenta", undecided.values(), self._promise),
            _section("Gone silent", "yellow", changes.gone_silent, _silence),
            _section("Lost to one character", "yellow", changes.narrowed, self._verdict),
            _section("Not compared", "yellow", production.not_compared, self._file),
            _section("Takes made stale", "yellow", _stale_groups(production.stale_takes), self._stale),
            _section("Translations made stale", "yellow", _stale_groups(production.stale_translations), self._stale),
        ]
        rest = [
            *self._translations("removed", "yellow"),
            _section("Changed, other than lines", "", changes.other_changes, self._other),
            _section("Newly undecided", "magenta", changes.newly(Verdict.UNDECIDED), self._verdict),
            _section("Newly reachable", "green", changes.newly(Verdict.REACHABLE), self._verdict),
            _section("Dormant, but no longer dead", "green", changes.revived, self._verdict),
            _section("No longer silent", "green", changes.no_longer_silent, _silence),
            _section("Added", "", changes.added, partial(_line, self._new)),
            _section("Removed", "", changes.removed, partial(_line, self._old)),
            _section("Reworded", "", changes.reworded, self._reworded),
            _section("Otherwise edited", "", changes.edited, self._edited),
            *self._translations("edited"),
            *self._translations("added"),
            *self._translations("confirmed", "green"),
            _section("Odds that moved", "", _odds_groups(changes.odds, self._everything), self._odds),
        ]
        return [each._replace(is_urgent=True) for each in urgent if each.size] + [each for each in rest if each.size]

    def _translations(self, change: str, style: str = "") -> Iterator[Section]:
        edits = (each for each in self._changes.production.translation_edits if each.change == change)
        for language, group in grouped(edits, lambda each: each.language).items():
            yield _section(f"Translations {change} in {language}", style, group, _translation)

    def _place(self, place: Origin | Span) -> str:
        return f"{self._shown_path(place.path)}:{position_of(self._new, place)[0]}"

    def _heading(self, name: str, place: Origin | Span, about: str = "") -> list[Part]:
        return [(name, NAME), (f"  {self._place(place)}{about and f' ({about})'}", ASIDE)]

    def _error(self, error: Problem) -> Entry:
        return [[(self._place(error.place), NAME)], [error.message], [HELP, error.help]]

    def _file(self, file: NotCompared) -> Entry:
        when = "  as it was" if file.side == "before" else "  as it is now"
        return [[(self._shown_path(file.path), NAME), (when, ASIDE)], [file.message], [HELP, file.help]]

    def _promise(self, changes: list[PromiseChange]) -> Entry:
        promise = changes[0].proof.promise
        yield self._heading(promise.id, promise.origin)
        if promise.description:
            yield [_said(promise.description)]
        groups = grouped(changes, lambda x: (x.before, x.proof.reason, f"{x.proof.help} {x.proof.note}".strip()))
        for (before, reason, cure), alike in groups.items():
            who = listing(f"the {each.proof.character}" for each in alike)
            yield [(f"For {who} ({f'was {before}' if before else 'new'}): ", ASIDE), reason]
            if cure:
                yield [HELP, cure]

    def _check(self, alike: list[NewCheck]) -> Entry:
        problem, found, also_lost = alike[0]
        who = listing(dict.fromkeys(f"the {each.found.character}" for each in alike))
        yield self._heading(found.item.id, problem.place, f"{problem.rule}, for {who}")
        yield [problem.message]
        if also_lost:
            yield [f"It was there before, and now also loses {listing(also_lost, most=_NAMES_SHOWN)}."]
        yield [HELP, problem.help]

    def _lost_source(self, lost: LostSource) -> Entry:
        came_from, needed_by = (listing(names, most=_NAMES_SHOWN) for names in (lost.came_from, lost.needed_by))
        yield self._heading(lost.fact.id, lost.fact.origin)
        yield [f"It came from {came_from}, and now nothing gives it. It is needed by {needed_by}."]
        if self._new.has_unopened_file or any(lost.fact.id in each.gives for each in self._new.unread):
            yield [HELP, "Its source may be in what cannot be read. Run `sr lint` to see why."]
        else:
            yield [HELP, "Grant it from a line or event, or mark it `external: true` if game code does."]

    def _verdict(self, change: VerdictChange) -> Entry:
        about = [f"was {change.before}" if change.before else "new"]
        about += [f"now {change.after} for the {change.character}"] if change.character else []
        about += ["file unchanged"] if change.place.path in self._unchanged else []
        yield self._heading(change.id, change.place, "; ".join(about))
        if change.line:
            yield [f"{self._new.speaker_name(change.line)}: ", _said(change.line.text)]
        if change.after != Verdict.REACHABLE:
            yield [change.reason]
        if change.help:
            yield [HELP, change.help]

    def _shortcut(self, group: list[Shortcut]) -> Entry:
        line, _, facts, causes, follows = group[0]
        who = listing(dict.fromkeys(f"the {each.character}" for each in group))
        names = list(dict.fromkeys(each.line.id for each in group))
        subject = "it no longer needs" if len(names) == 1 else "they no longer need"
        if follows:
            yield [f"By way of {follows}: {listing(names, most=self._most)}"]
        else:
            yield self._heading(line.id, line.origin)
            yield [f"{self._new.speaker_name(line)}: ", _said(line.text)]
        yield [f"For {who}, {subject} {listing(facts, 'or', self._most)}."]
        if causes and not follows:
            yield [f"Changed on the way to it: {listing(causes, most=self._most)}."]

    def _stale(self, group: list[Stale]) -> Entry:
        language, _, reason, voice = group[0]
        whose = ", ".join(filter(None, (language, voice and self._new.name_of(voice))))
        names = listing((each.id for each in group), most=self._most)
        return [[(whose, NAME), f"  {plural(len(group), 'take' if voice else 'translation')}: {names}"], [reason]]

    def _reworded(self, name: str) -> Entry:
        return _rewording(name, self._old.lines_by_id[name].text, self._new.lines_by_id[name].text)

    def _edited(self, name: str) -> Entry:
        was, now = (x.lines_by_id[name].by_key() for x in sides_of_edits(self._changes.before, self._changes.after))
        return self._keys([(name, NAME)], self._changes.edited[name], was, now)

    def _other(self, change: OtherChange) -> Entry:
        heading: list[Part] = [f"{_KINDS.get(change.kind, change.kind)} ", (change.id, NAME)]
        if change.was is None:
            return [[*heading, "  added"]]
        if change.now is None:
            is_unread = any(each.id == change.id and not each.is_line for each in self._new.unread)
            return [[*heading, "  cannot be read; `sr lint` says why" if is_unread else "  removed"]]
        return self._keys(heading, change.keys, change.was, change.now)

    def _keys(self, heading: list[Part], keys: list[str], was: Values, now: Values) -> Entry:
        yield [*heading, f"  {listing(keys)}"]
        for key in (each for each in keys if each in was):
            old, new = _in_words(self._old, key, was[key]), _in_words(self._new, key, now[key])
            if key in _BLOCKS and old == new:  # two facts have one description
                old, new = (listing(cast(Block, side[key] or ())) for side in (was, now))
            if old and new and old != new:
                label = f"{key} " if len(keys) > 1 else ""
                yield [label, WAS, old]
                yield [label, NOW, new]

    def _odds(self, group: list[OddsChange]) -> Entry:
        (probe, lines), *others = group
        yield [_who(self._new, probe), (f"  ({_state_in_words(self._new, probe)})", ASIDE)]
        bystanders = {name: odds for name, odds in lines.items() if name not in self._changes.odds.touched}
        if self._everything or len(bystanders) in (1, len(lines)):
            bystanders = {}
        named = [name for name in lines if name not in bystanders]
        most = len(named) if self._everything else _ODDS_SHOWN
        yield from (_row(*lines[name], (name, NAME)) for name in named[:most])
        if len(named) > most:
            yield [(f"and {len(named) - most:,} more", ASIDE)]
        if bystanders:
            before, after = (round(sum(side), 9) for side in zip(*bystanders.values(), strict=True))
            yield _row(before, after, (f"{len(bystanders):,} unchanged lines together", ASIDE))
        if others:
            names = listing((_who(self._new, each.probe) for each in others), most=5)
            yield [(f"The same lines move the odds of {names}.", ASIDE)]


def _conclusion(changes: Changes, sections: list[Section]) -> str:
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


def _compared(changes: Changes, base: str | None) -> str:
    before, after = changes.before.analysis.profile.name, changes.after.analysis.profile.name
    profiles = f"under the {after} engine" if before == after else f"from the {before} engine to the {after} one"
    return f"Compared with {base}, {profiles}." if base else f"The same files, {profiles}."


def print_changes(out: Printer, changes: Changes, base: str | None, shown_path: ShownPath, everything: bool) -> None:
    sections = _Outline(changes, shown_path, everything).sections()
    most = None if everything else _ENTRIES_SHOWN
    out.dim(_compared(changes, base))
    out.line()
    for section in sections:
        out.line((f"{section.title} ({section.size:,})", f"bold underline {section.style}"))
        for heading, *details in islice(section.entries, most):
            out.line(*heading, indent=2)
            for detail in details:
                out.line(*detail, indent=4)
        out.more(section.size, most)
        out.line()
    style = "yellow" if any(each.is_urgent for each in sections) else "green"
    out.line((_conclusion(changes, sections), f"bold {'red' if changes.fails else style}"))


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


def _markdown_section(section: Section, room: int) -> Iterator[str]:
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
    sections = _Outline(changes, shown_path).sections()
    text = f"## What this does to the story\n\n**{_conclusion(changes, sections)}** {_part(_compared(changes, base))}\n"
    text += "".join(f"\n> {_part(note)}\n" for note in notes)
    for index, section in enumerate(sections):
        waiting = len(sections) - index
        left = MOST_BYTES - len(text.encode()) - _FRAME_BYTES * waiting
        # An urgent section may take half of what is left; the others share it.
        text += "".join(_markdown_section(section, left // (min(waiting, 2) if section.is_urgent else waiting)))
    return text


def _place_json(project: Project, place: Origin | Span) -> dict[str, object]:
    return {"path": place.path, "line": position_of(project, place)[0]}


def _verdict_json(project: Project, change: VerdictChange) -> dict[str, object]:
    whose = fields(change, "id character" if change.character else "id")
    return whose | fields(change, "before after reason help") | _place_json(project, change.place)


def _error_json(project: Project, error: Problem) -> dict[str, object]:
    return fields(error, "rule message help") | _place_json(project, error.place)


def _check_json(project: Project, check: NewCheck) -> dict[str, object]:
    problem, found, also_lost = check
    return {
        **_error_json(project, problem),
        "severity": problem.severity,
        "id": found.item,
        **fields(found, "character lost", also_lost=also_lost, witness=found.as_scenario(problem.rule)),
    }


def _silences_json(silences: list[SilenceChange]) -> list[dict[str, str]]:
    return [
        {"npc": silence.npc, "name": silence.label, "relationship": relationship, "phase": phase}
        for silence in silences
        for relationship, phase in silence.cells
    ]


def _odds_json(change: OddsChange) -> dict[str, object]:
    probe, lines = change
    return {
        "state": probe._asdict() | {"known_at": probe.known_at or None, "given": map(str, probe.given)},
        "lines": [{"id": name, "before": before, "after": after} for name, (before, after) in lines.items()],
    }


def _promise_json(change: PromiseChange) -> dict[str, object]:
    proof, before = change
    verdicts = {"id": proof.promise, "character": proof.character, "before": before, "after": proof.verdict}
    return verdicts | fields(proof, "reason help", witness=proof.as_scenario())


def _other_json(change: OtherChange) -> dict[str, object]:
    how = {} if change.keys else {"change": "added" if change.was is None else "removed"}
    return fields(change, "kind id keys", **how)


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
        "lost_sources": [each.fact for each in changes.lost_sources],
        "shortcuts": [{"id": x.line, **fields(x, "character no_longer_needs")} for x in changes.shortcuts.found],
        "shortcuts_complete": changes.shortcuts.complete,
        "other_changes": [_other_json(change) for change in changes.other_changes],
        **fields(changes, "added removed reworded"),
        **{f"newly_{verdict}": [change.id for change in changes.newly(verdict)] for verdict in Verdict},
        "revived": [change.id for change in changes.revived],
        "edited": [{"id": name, "keys": keys} for name, keys in changes.edited.items()],
        "verdicts": [_verdict_json(project, x) for x in changes.verdict_changes if x.before or x.after == Verdict.DEAD],
        "lost_to_character": [_verdict_json(project, change) for change in changes.narrowed],
        "gone_silent": _silences_json(changes.gone_silent),
        "no_longer_silent": _silences_json(changes.no_longer_silent),
        "odds": [_odds_json(change) for change in changes.odds.found],
        "odds_complete": changes.odds.complete,
        "not_compared": production.not_compared,
        "stale_translations": [fields(each, "language id reason") for each in production.stale_translations],
        **fields(production, "translation_edits stale_takes"),
    }

"""What a change does to the player: two versions of a story, compared."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.checks.found import Found
from settled_reach_cli.analysis.coverage.grid import CELLS, Groups, files_with_nameless_lines
from settled_reach_cli.analysis.coverage.pools import Cell, pools
from settled_reach_cli.analysis.diff.edits import (
    NOT_FOR_THE_ENGINE,
    OtherChange,
    edited_keys,
    is_same,
    one_sided_names,
    other_changes,
)
from settled_reach_cli.analysis.diff.odds import OddsChanges, odds_moved
from settled_reach_cli.analysis.diff.production import ProductionChanges
from settled_reach_cli.analysis.diff.shortcuts import Shortcuts, shortcuts
from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict, prove_promises
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts, unreadable
from settled_reach_cli.model.content import Fact, Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.solver.translation.indexes import tellers_by_fact


class VerdictChange(NamedTuple):
    """A line whose verdict changed."""

    id: str
    before: Verdict | None  # None: it is new
    after: Verdict
    reason: str
    help: str
    line: Line | None  # None: it cannot be read
    place: Origin | Span
    character: str | None = None  # it changed for this character alone


class SilenceChange(NamedTuple):
    """States in which an NPC fell silent, or stopped being so."""

    npc: str
    label: str
    cells: list[Cell]


class PromiseChange(NamedTuple):
    proof: PromiseProof  # as it is now
    before: PromiseVerdict | None  # None: it was not made for this character


class NewCheck(NamedTuple):
    """A finding of the story checks that the change brings."""

    problem: Problem
    found: Found
    also_lost: list[str]  # if it was there before: the old lines and events that it did not lose then

    @property
    def fails(self) -> bool:
        return self.problem.rule in ("dead-end", "lost-line")


class LostSource(NamedTuple):
    fact: Fact
    came_from: list[str]  # ids of lines, events, characters and NPCs
    needed_by: list[str]  # ids of lines, events, NPCs and promises


class Changes(NamedTuple):
    before: Verdicts
    after: Verdicts
    added: list[str]
    removed: list[str]
    reworded: list[str]
    edited: dict[str, list[str]]  # the keys that differ, other than the text
    verdict_changes: list[VerdictChange]
    narrowed: list[VerdictChange]
    gone_silent: list[SilenceChange]
    no_longer_silent: list[SilenceChange]
    odds: OddsChanges
    promises: list[PromiseChange]
    lost_sources: list[LostSource]
    shortcuts: Shortcuts
    others: list[OtherChange]
    plays_alike: bool  # nothing that bears on play has changed
    production: ProductionChanges = ProductionChanges()
    new_checks: Sequence[NewCheck] = ()
    errors: Sequence[Problem] = ()  # what could not be read on the new side, and so was not compared

    def promises_newly(self, verdict: PromiseVerdict) -> dict[str, list[PromiseChange]]:
        """Return the promises that came to this verdict, by id, with a change for each character."""
        found: dict[str, list[PromiseChange]] = {}
        for each in self.promises:
            if each.proof.verdict == verdict:
                found.setdefault(each.proof.promise.id, []).append(each)
        return found

    def newly(self, verdict: Verdict) -> list[VerdictChange]:
        """Return the lines that came to this verdict. Dead includes new ones; dead to dormant is `revived` instead."""
        found = [
            each for each in self.verdict_changes if each.after == verdict and (each.before or verdict == Verdict.DEAD)
        ]
        return [each for each in found if (each.before, verdict) != (Verdict.DEAD, Verdict.DORMANT)]

    @property
    def revived(self) -> list[VerdictChange]:
        return [each for each in self.verdict_changes if (each.before, each.after) == (Verdict.DEAD, Verdict.DORMANT)]

    @property
    def fails(self) -> bool:
        broken = self.promises_newly(PromiseVerdict.BROKEN)
        lost = self.lost_sources or self.newly(Verdict.DEAD) or self.newly(Verdict.DORMANT)
        return bool(self.errors or broken or lost) or any(each.fails for each in self.new_checks)


def _ids(side: Verdicts) -> dict[str, None]:
    """Return the ids of its lines in order, with those that cannot be read."""
    return dict.fromkeys([*(line.id for line in side.project.lines), *(each.line_id for each in side.unreadable)])


def _verdict(side: Verdicts, name: str) -> Verdict:
    line = side.project.lines_by_id.get(name)
    return side.verdict(line) if line else Verdict.DEAD


def _lost_in_reading(before: Verdicts, after: Verdicts, gone: Collection[str]) -> dict[str, Origin | Span]:
    """Return the lines that only seem removed, because their file cannot be read."""
    broken = set(files_with_nameless_lines(after.project))
    places = {each.place.path: each.place for each in after.project.unread if each.place.path in broken}
    return {
        name: places[line.origin.path]
        for name, line in before.project.lines_by_id.items()
        if name in gone and line.origin.path in broken
    }


def _verdict_changes(before: Verdicts, after: Verdicts, lost: dict[str, Origin | Span]) -> Iterator[VerdictChange]:
    lines, earlier = after.project.lines_by_id, _ids(before)
    unread = {each.id: each.place for each in after.project.unread}
    for name in _ids(after):
        was, now, line = _verdict(before, name) if name in earlier else None, _verdict(after, name), lines.get(name)
        if was == now:
            continue
        reason, cure = "", ""
        if was or now == Verdict.DEAD:  # any other new line is only listed as added, and a proof is dear
            proof = after.proof_for(line, after.character) if line else unreadable(name)
            reason, cure = proof.reason, proof.help
        yield VerdictChange(name, was, now, reason, cure, line, line.origin if line else unread[name])
    for name, place in lost.items():
        if (was := _verdict(before, name)) != Verdict.DEAD:
            yield VerdictChange(
                name, was, Verdict.DEAD, "Its file cannot be read.", "Run `sr lint` to see why.", None, place
            )


def _narrowed(before: Verdicts, after: Verdicts, kept: list[tuple[Line, Line]]) -> Iterator[VerdictChange]:
    """Yield the lines that still play, but no longer for one of the characters."""
    if len(after.project.characters) < 2:
        return
    characters = [name for name in after.project.characters if name in before.project.characters]
    playing = [(old, new) for old, new in kept if after.verdict(new) == Verdict.REACHABLE]
    for old, new in playing:
        for name in (each for each in characters if old.when.is_heard_by(each)):
            lost = after.verdict_for(new, name) in (Verdict.DEAD, Verdict.DORMANT)
            if lost and before.verdict_for(old, name) == Verdict.REACHABLE:
                proof = after.proof_for(new, name)
                yield VerdictChange(
                    new.id, Verdict.REACHABLE, proof.verdict, proof.reason, proof.help, new, new.origin, name
                )


class _Speech(NamedTuple):
    label: str
    has_line: dict[Cell, bool]


def _speech(side: Verdicts) -> dict[tuple[str, str], _Speech]:
    """Return the grids, by NPC. A role has one for each location, told apart by its label."""
    found, groups = {}, Groups(side)
    for pool in pools(side.project):
        spoken = groups.spoken_cells(pool)
        speech = _Speech(pool.label, {cell: cell in spoken for cell in CELLS})
        found[pool.npc.id, pool.label if pool.npc.id == pool.npc.role else ""] = speech
    return found


def _silences(before: Verdicts, after: Verdicts) -> tuple[list[SilenceChange], list[SilenceChange]]:
    """Return where NPCs fell silent, and where they stopped being so."""
    was, now = _speech(before), _speech(after)
    if "npcs" in after.project.inferred:  # with no registry, a pool goes when its last line does
        now = {key: _Speech(old.label, dict.fromkeys(old.has_line, False)) for key, old in was.items()} | now
        if "npcs" not in before.project.inferred:
            now = {key: each for key, each in now.items() if key[0] in after.project.npcs}

    def changed_to(wanted: bool) -> Iterator[SilenceChange]:
        for key in (each for each in now if each in was):
            old, new = was[key].has_line, now[key].has_line
            if cells := [cell for cell, has_line in new.items() if has_line == wanted and old[cell] != wanted]:
                yield SilenceChange(key[0], now[key].label, cells)

    return list(changed_to(False)), list(changed_to(True))


def _promise_changes(before: Analysis, after: Analysis) -> list[PromiseChange]:
    """Return each promise that is newly broken or undecided for a character. Only those are proved on the old side."""
    if not after.project.promises:
        return []
    unkept = [each for each in prove_promises(after) if each.verdict != PromiseVerdict.KEPT]
    old, again = before.project, []
    for proof in unkept:
        promise = old.promises.get(proof.promise.id)
        if promise and proof.character in old.characters and proof.character in (promise.characters or old.characters):
            again.append(promise._replace(characters=(proof.character,)))
    earlier = prove_promises(before, again) if again else ()
    was = {(each.promise.id, each.character): each.verdict for each in earlier}
    changes = (PromiseChange(each, was.get((each.promise.id, each.character))) for each in unkept)
    return [each for each in changes if each.before != each.proof.verdict]


def _sources(project: Project) -> dict[str, list[str]]:
    found = defaultdict(list, {fact: [item.id for item in items] for fact, items in project.granted_by.items()})
    for character in project.characters.values():
        for fact in character.knows:
            found[fact].append(character.id)
    for fact, npcs in project.cached(tellers_by_fact).items():
        found[fact] += [npc.id for npc in npcs]
    return found


def _lost_sources(old: Project, new: Project) -> list[LostSource]:
    """Return the facts that are still asked for, and whose last source was cut. What dies of it is a verdict."""
    had, has = _sources(old), _sources(new)
    lost = [fact for name, fact in new.facts.items() if name in had and name not in has and not fact.external]
    if not lost:
        return []
    users: dict[str, dict[str, None]] = defaultdict(dict)
    blocks = [
        (each.id, each.gates) for group in (new.gated, new.npcs.values(), new.promises.values()) for each in group
    ]
    for name, block in blocks:
        for need in (need for gate in block for part, helps in gate.parts if helps for need in part.needs):
            users[need.fact][name] = None
    for reply in (line for line in new.lines if line.when.outcome):
        for secret in (secret for npc in new.speakers_of(reply) for secret in npc.secrets):
            users[secret][reply.id] = None
    return [LostSource(fact, had[fact.id], list(users[fact.id])) for fact in lost if fact.id in users]


def sides_of_edits(before: Verdicts, after: Verdicts) -> tuple[Project, Project]:
    """Return the lines as written, unless one side alone is `shipped`: what that strips is then the question."""
    if before.analysis.profile.shipped == after.analysis.profile.shipped:
        return before.project.as_written, after.project.as_written
    return before.project, after.project


def _edits(before: Verdicts, after: Verdicts, ids: Iterable[str], names: Mapping[str, str]) -> dict[str, list[str]]:
    old, new = sides_of_edits(before, after)
    found = {}
    for name in ids:
        was, now = old.lines_by_id[name], new.lines_by_id[name]
        keys = [] if is_same(was, now) else edited_keys(was, now, names)
        # A line whose `npc` is stripped is filed under that NPC's role, which is no second change.
        if "role" in keys and len({side.as_written.lines_by_id[name].when.role for side in (old, new)}) == 1:
            keys.remove("role")
        if keys:
            found[name] = keys
    return found


def compare(before: Verdicts, after: Verdicts) -> Changes:
    old_lines, new_lines = before.project.lines_by_id, after.project.lines_by_id
    old_ids, new_ids = _ids(before), _ids(after)
    kept = [(old_lines[name], new_lines[name]) for name in new_ids if name in old_lines and name in new_lines]
    lost = _lost_in_reading(before, after, old_ids.keys() - new_ids.keys())
    removed = [name for name in old_ids if name not in new_ids and name not in lost]
    unlike = [(old, new) for old, new in kept if not is_same(old, new)]
    names = one_sided_names(before.project, after.project)
    retuned = {new.id for old, new in unlike if not NOT_FOR_THE_ENGINE.issuperset(edited_keys(old, new, names))}
    changed = {new.id for old, new in unlike if not is_same(old._replace(tags=new.tags, notes=new.notes), new)}
    changed |= (old_ids.keys() ^ new_ids.keys()) | (old_lines.keys() ^ new_lines.keys())
    for side in (before, after):  # of lines that share an id, only the first was compared
        changed.update(line.id for line in side.project.lines if side.project.lines_by_id[line.id] is not line)
    verdict_changes = list(_verdict_changes(before, after, lost))
    moved = {each.id for each in verdict_changes}
    written = before.project.as_written, after.project.as_written
    others = other_changes(*written, names)
    events = {each.id for each in others if each.kind == "event" and each.keys != ["description"]}
    settings = [(side.analysis.profile, side.project.inferred, side.project.unread) for side in (before, after)]
    plays_alike = not (changed or others) and settings[0] == settings[1]
    return Changes(
        before,
        after,
        [name for name in new_ids if name not in old_ids],
        removed,
        [new.id for old, new in kept if old.text != new.text],
        _edits(before, after, [new.id for _, new in kept], names),
        verdict_changes,
        list(_narrowed(before, after, kept)),
        *_silences(before, after),
        odds_moved(before, after, {*removed, *retuned, *moved}),
        [] if plays_alike else _promise_changes(before.analysis, after.analysis),
        _lost_sources(*written),
        shortcuts(before, after, [] if plays_alike else kept, changed | events),
        others,
        plays_alike,
    )

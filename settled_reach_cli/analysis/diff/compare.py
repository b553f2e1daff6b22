"""What a change does to the player: two versions of a story, compared."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.grid import CELLS, files_with_nameless_lines
from settled_reach_cli.analysis.coverage.groups import Groups
from settled_reach_cli.analysis.coverage.pools import Cell, pool_key, pool_keys, pools
from settled_reach_cli.analysis.diff.affected import UntouchedWitnesses, affected_lines
from settled_reach_cli.analysis.diff.edits import NOT_FOR_THE_ENGINE, edited_keys, is_same, one_sided_names
from settled_reach_cli.analysis.diff.odds import OddsChanges, odds_moved
from settled_reach_cli.analysis.diff.others import OtherChange, other_changes
from settled_reach_cli.analysis.diff.promises import PromiseChange, promise_changes
from settled_reach_cli.analysis.diff.shortcuts import Shortcuts, shortcuts
from settled_reach_cli.analysis.diff.sources import LostSource, lost_sources
from settled_reach_cli.analysis.promises import PromiseVerdict
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts, unreadable
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span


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
        return bool(self.errors or broken or lost)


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


def _still_in_doubt(before: Verdicts, after: Verdicts, affected: Collection[str], changed: Collection[str]) -> set[str]:
    """Return the affected ids, less those of the lines that one witness shows to be reachable on both sides."""
    lines = [line for line in after.project.lines if line.id in affected]
    after.settle(lines, after.character)
    untouched = UntouchedWitnesses(before.survey, after.survey, changed)
    proofs = (after.proof_for(line, after.character) for line in lines if line.id not in changed)
    shown = (
        each for each in proofs if each.verdict == Verdict.REACHABLE and each.witness and each.witness in untouched
    )
    return set(affected).difference(each.line_id for each in shown)


def _verdict_changes(
    before: Verdicts, after: Verdicts, affected: Collection[str], lost: dict[str, Origin | Span]
) -> Iterator[VerdictChange]:
    for side in (before, after):
        side.settle([line for line in side.project.lines if line.id in affected], side.character)
    lines, earlier = after.project.lines_by_id, _ids(before)
    unread = {each.id: each.place for each in after.project.unread}
    for name in _ids(after):
        if name not in affected:
            continue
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
    for name in characters:
        after.settle([new for old, new in playing if old.when.is_heard_by(name)], name)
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


def _speech(side: Verdicts, keys: set[tuple[str, str]]) -> dict[tuple[str, str], _Speech]:
    """Return the grids that draw on these pools, by NPC. A role has one for each location, told apart by its label."""
    found, groups = {}, Groups(side)
    for pool in pools(side.project):
        if not keys.isdisjoint(pool_keys(pool.npc)):
            spoken = groups.spoken_cells(pool)
            speech = _Speech(pool.label, {cell: cell in spoken for cell in CELLS})
            found[pool.npc.id, pool.label if pool.npc.id == pool.npc.role else ""] = speech
    return found


def _rules_of_speech(side: Verdicts) -> tuple[object, ...]:
    """Return what decides the squares in which a line is said, beside the line itself."""
    npcs = {name: npc._replace(origin=None) for name, npc in side.project.npcs.items()}
    return side.survey.profile, side.project.inferred, list(side.project.characters), npcs


def _silences(
    before: Verdicts, after: Verdicts, affected: Collection[str]
) -> tuple[list[SilenceChange], list[SilenceChange]]:
    """Return where NPCs fell silent, and where they stopped being so."""
    lines = (line for side in (before, after) for line in side.project.lines)
    keys = {pool_key(line) for line in lines if line.id in affected and not line.is_monologue}
    for name, npc in after.project.npcs.items():
        if name not in before.project.npcs or before.project.npcs[name].role != npc.role:
            keys.add(("npc", name))
    was, now = _speech(before, keys), _speech(after, keys)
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


def sides_of_edits(before: Verdicts, after: Verdicts) -> tuple[Project, Project]:
    """Return the lines as written, unless one side alone is `shipped`: what that strips is then the question."""
    if before.survey.profile.shipped == after.survey.profile.shipped:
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


def compare(before: Verdicts, after: Verdicts, prove_all: bool = False) -> Changes:
    """Return what differs. `prove_all` proves even the lines that the change cannot reach, and gives the same."""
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
    affected = {*old_ids, *new_ids} if prove_all else changed | affected_lines(before.survey, after.survey, changed)
    in_doubt = affected if prove_all else _still_in_doubt(before, after, affected, changed)
    verdict_changes = list(_verdict_changes(before, after, in_doubt, lost))
    moved = {each.id for each in verdict_changes}
    recast = _rules_of_speech(before) != _rules_of_speech(after)
    reached = [(old, new) for old, new in kept if new.id in affected]
    written = before.project.as_written, after.project.as_written
    others = other_changes(*written, names)
    events = {each.id for each in others if each.kind == "event" and each.keys != ["description"]}
    plays_alike = not (affected or others) and before.survey.profile == after.survey.profile
    return Changes(
        before,
        after,
        [name for name in new_ids if name not in old_ids],
        removed,
        [new.id for old, new in kept if old.text != new.text],
        _edits(before, after, [new.id for _, new in kept], names),
        verdict_changes,
        list(_narrowed(before, after, reached)),
        *_silences(before, after, affected if prove_all or recast else changed | moved),
        odds_moved(before, after, {*removed, *retuned, *moved}),
        [] if plays_alike else promise_changes(before.survey, after.survey),
        lost_sources(*written),
        shortcuts(before, after, reached, changed | events),
        others,
    )

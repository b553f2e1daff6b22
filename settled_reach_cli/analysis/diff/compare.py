"""What a change does to the player: two versions of a story, compared."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.grid import files_with_nameless_lines, grid_of
from settled_reach_cli.analysis.coverage.pools import Cell, pools
from settled_reach_cli.analysis.diff.odds import OddsChanges, odds_moved
from settled_reach_cli.analysis.proving.prover import Verdict
from settled_reach_cli.analysis.proving.verdicts import Verdicts
from settled_reach_cli.model.content import Line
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
        return bool(self.newly(Verdict.DEAD) or self.newly(Verdict.DORMANT))


def _comparable(line: Line) -> dict[str, object]:
    """Return its values by key. The order within a list changes nothing."""
    return {key: frozenset(value) if type(value) is tuple else value for key, value in line.by_key().items()}


_NOT_FOR_THE_ENGINE = {"tags", "notes", "lie"}


def _edited_keys(old: Line, new: Line) -> list[str]:
    was = _comparable(old)
    return [key for key, value in _comparable(new).items() if was[key] != value]


def _lost_in_reading(before: Verdicts, after: Verdicts) -> dict[str, Origin | Span]:
    """Return the lines that only seem removed, because their file cannot be read."""
    broken = set(files_with_nameless_lines(after.project))
    places = {each.place.path: each.place for each in after.project.unread if each.place.path in broken}
    return {
        name: places[line.origin.path]
        for name, line in before.project.lines_by_id.items()
        if name not in after.by_id and line.origin.path in broken
    }


def _verdict_changes(before: Verdicts, after: Verdicts, lost: dict[str, Origin | Span]) -> Iterator[VerdictChange]:
    lines = after.project.lines_by_id
    unread = {each.id: each.place for each in after.project.unread}
    for name in _ids(after):
        proof, old, line = after.by_id[name], before.by_id.get(name), lines.get(name)
        if old is None or old.verdict != proof.verdict:
            place = line.origin if line else unread[name]
            yield VerdictChange(
                name, old.verdict if old else None, proof.verdict, proof.reason, proof.help, line, place
            )
    for name, place in lost.items():
        if (was := before.by_id[name].verdict) != Verdict.DEAD:
            yield VerdictChange(
                name, was, Verdict.DEAD, "Its file cannot be read.", "Run `sr lint` to see why.", None, place
            )


def _ids(side: Verdicts) -> list[str]:
    return list(dict.fromkeys([*(line.id for line in side.project.lines), *(each.line_id for each in side.unreadable)]))


def _narrowed(before: Verdicts, after: Verdicts, kept: list[tuple[Line, Line]]) -> Iterator[VerdictChange]:
    """Yield the lines that still play, but no longer for one of the characters."""
    characters = [name for name in after.project.characters if name in before.project.characters]
    for old, new in kept:
        if before.verdict(old) == after.verdict(new) == Verdict.REACHABLE and len(after.project.characters) > 1:
            for name in (each for each in characters if old.when.is_heard_by(each)):
                proof = after.proof_for(new, name)
                lost = proof.verdict in (Verdict.DEAD, Verdict.DORMANT)
                if lost and before.proof_for(old, name).verdict == Verdict.REACHABLE:
                    yield VerdictChange(
                        new.id, Verdict.REACHABLE, proof.verdict, proof.reason, proof.help, new, new.origin, name
                    )


class _Speech(NamedTuple):
    label: str
    has_line: dict[Cell, bool]


def _speech(side: Verdicts) -> dict[tuple[str, str], _Speech]:
    """Return each grid by its NPC. A role has one for each location, told apart by its label."""
    found = {}
    for pool in pools(side.project):
        has_line = {cell: bool(square.lines) for cell, square in grid_of(side, pool).squares.items()}
        found[pool.npc.id, pool.label if pool.npc.id == pool.npc.role else ""] = _Speech(pool.label, has_line)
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


def compare(before: Verdicts, after: Verdicts) -> Changes:
    old_lines, new_lines = before.project.lines_by_id, after.project.lines_by_id
    kept = [(old_lines[name], new_lines[name]) for name in _ids(after) if name in old_lines and name in new_lines]
    lost = _lost_in_reading(before, after)
    added = [name for name in _ids(after) if name not in before.by_id]
    removed = [name for name in _ids(before) if name not in after.by_id and name not in lost]
    edited = {new.id: keys for old, new in kept if (keys := _edited_keys(old, new))}
    verdict_changes = list(_verdict_changes(before, after, lost))
    retuned = (name for name, keys in edited.items() if not _NOT_FOR_THE_ENGINE.issuperset(keys))
    touched = {*removed, *retuned, *(each.id for each in verdict_changes)}
    return Changes(
        before,
        after,
        added,
        removed,
        [new.id for old, new in kept if old.text != new.text],
        edited,
        verdict_changes,
        list(_narrowed(before, after, kept)),
        *_silences(before, after),
        odds_moved(before.survey, after.survey, touched),
    )

"""What a change does to the player: two versions of a story, compared."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.checks.found import Found
from settled_reach_cli.analysis.coverage.grid import Groups, files_with_nameless_lines
from settled_reach_cli.analysis.coverage.pools import CELLS, Cell, pools
from settled_reach_cli.analysis.diff.edits import (
    NOT_FOR_THE_ENGINE,
    edited_keys,
    is_same,
    one_sided_names,
    other_changes,
    renamed_ids,
)
from settled_reach_cli.analysis.diff.odds import odds_moved
from settled_reach_cli.analysis.diff.production import compare_production
from settled_reach_cli.analysis.diff.shortcuts import shortcuts
from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict, prove_promises
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts, unreadable
from settled_reach_cli.model.content import Fact, Line
from settled_reach_cli.model.grouping import grouped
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


class Changes:
    """Everything that differs. `errors` are what could not be read on the new side, and so was not compared."""

    def __init__(self, before: Verdicts, after: Verdicts, errors: Sequence[Problem]) -> None:
        self.before, self.after, self.errors = before, after, errors
        old_lines, new_lines = before.project.lines_by_id, after.project.lines_by_id
        old_ids, new_ids = _ids(before), _ids(after)
        written = before.project.as_written, after.project.as_written
        names = one_sided_names(before.project, after.project)
        kept = [(old_lines[name], new_lines[name]) for name in new_ids if name in old_lines and name in new_lines]
        lost = _lost_in_reading(before, after, old_ids.keys() - new_ids.keys())

        self.added = [name for name in new_ids if name not in old_ids]
        self.removed = [name for name in old_ids if name not in new_ids and name not in lost]
        self.reworded = [new.id for old, new in kept if old.text != new.text]
        self.edited = _edits(before, after, [new.id for _, new in kept], names)
        self.other_changes = other_changes(*written, names)
        self.verdict_changes = list(_verdict_changes(before, after, lost))
        self.narrowed = list(_narrowed(before, after, kept))
        self.gone_silent, self.no_longer_silent = _silences(before, after)
        self.lost_sources = _lost_sources(*written)

        unlike = [(old, new) for old, new in kept if not is_same(old, new)]
        retuned = {new.id for old, new in unlike if not NOT_FOR_THE_ENGINE.issuperset(edited_keys(old, new, names))}
        touched = {*self.removed, *retuned, *(each.id for each in self.verdict_changes)}
        renamed = renamed_ids(before.project, after.project)
        self.odds = odds_moved(before, after, touched, renamed)

        changed = {new.id for old, new in unlike if not is_same(old._replace(tags=new.tags, notes=new.notes), new)}
        changed |= (old_ids.keys() ^ new_ids.keys()) | (old_lines.keys() ^ new_lines.keys())
        changed |= before.project.repeated_ids | after.project.repeated_ids  # only the first of each was compared
        events = {each.id for each in self.other_changes if each.kind == "event" and each.keys != ["description"]}
        settings = [(side.analysis.profile, side.project.inferred, side.project.unread) for side in (before, after)]
        self.plays_alike = not (changed or self.other_changes) and settings[0] == settings[1]
        self.promises = [] if self.plays_alike else _promise_changes(before.analysis, after.analysis)
        self.shortcuts = shortcuts(before, after, [] if self.plays_alike else kept, changed | events, renamed)
        self.production = compare_production(before, after)
        self.new_checks: Sequence[NewCheck] = ()  # lint runs the story checks, so the caller fills these in

    def promises_newly(self, verdict: PromiseVerdict) -> dict[str, list[PromiseChange]]:
        """Return the promises that came to this verdict, by id, with a change for each character."""
        return grouped((x for x in self.promises if x.proof.verdict == verdict), lambda x: x.proof.promise.id)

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


def _speech(side: Verdicts) -> dict[tuple[str, str], tuple[str, set[Cell]]]:
    """Return each NPC's label, and where they have a line. A role has a pool for each location, told apart by label."""
    groups = Groups(side)
    return {
        (pool.npc.id, pool.label if pool.npc.id == pool.npc.role else ""): (pool.label, groups.spoken_cells(pool))
        for pool in pools(side.project)
    }


def _silences(before: Verdicts, after: Verdicts) -> tuple[list[SilenceChange], list[SilenceChange]]:
    """Return where NPCs fell silent, and where they stopped being so."""
    was, now = _speech(before), _speech(after)
    if "npcs" in after.project.inferred:  # with no registry, a pool goes when its last line does
        now = {key: (label, set()) for key, (label, _) in was.items()} | now
        if "npcs" not in before.project.inferred:
            now = {key: each for key, each in now.items() if key[0] in after.project.npcs}
    fell_silent, speak_again = [], []
    for key in (each for each in now if each in was):
        (_, old), (label, new) = was[key], now[key]
        fell_silent.append(SilenceChange(key[0], label, sorted(old - new, key=CELLS.index)))
        speak_again.append(SilenceChange(key[0], label, sorted(new - old, key=CELLS.index)))
    return [each for each in fell_silent if each.cells], [each for each in speak_again if each.cells]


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
    """Return the keys of each line that differ, other than the text."""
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

"""Where each NPC has something to say, and how much of the story each character can reach."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.pools import (
    GREETINGS,
    Cell,
    Greeting,
    Pool,
    cells_of,
    owed_relationships,
    pools,
)
from settled_reach_cli.analysis.proving.prover import Proof, Prover, Verdict
from settled_reach_cli.analysis.reachability.learnable import is_for
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.config import PROFILES
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Phase, Relationship

CELLS = [(relationship, phase) for relationship in Relationship for phase in Phase]
# An undecided line may play, so it is never grounds for calling a state silent.
MAY_PLAY = (Verdict.REACHABLE, Verdict.UNDECIDED)


class Judged:
    """Every line's verdict under one profile, for one character or for anyone."""

    def __init__(self, survey: Survey, character: str | None = None) -> None:
        self.survey, self.character, self.project = survey, character, survey.project
        self._prover = Prover(survey)
        proofs = self._prover.prove_all(character)
        self.proofs = {line.origin: proof for line, proof in zip(self.project.lines, proofs, strict=False)}
        self.unreadable = proofs[len(self.project.lines) :]

    def verdict(self, line: Line) -> Verdict:
        return self.proofs[line.origin].verdict

    def proof_for(self, line: Line, character: str | None) -> Proof:
        """Proves it again only if the proof in hand does not settle it for this character."""
        proof = self.proofs[line.origin]
        if character == self.character or proof.verdict == Verdict.DEAD:
            return proof
        is_theirs = proof.trail and proof.trail.state.character == character
        return proof if is_theirs else self._prover.prove(line, character)

    @cached_property
    def by_id(self) -> dict[str, Proof]:
        """Of two lines with one id, the first."""
        return {proof.line_id: proof for proof in reversed([*self.proofs.values(), *self.unreadable])}


class Square(NamedTuple):
    lines: list[Line]
    owed: bool

    @property
    def mark(self) -> str | None:
        """The worst that can be said of it: silent, not_owed, runs_out, lone or gated."""
        if not self.lines:
            return "silent" if self.owed else "not_owed"
        repeating = sum(not line.once for line in self.lines)
        if repeating < 2:
            return "lone" if repeating else "runs_out"
        return "gated" if all(line.gates for line in self.lines) else None


class Check(NamedTuple):
    """One row of the greeting checklist."""

    greeting: Greeting
    status: str  # plays, dormant, dead, missing or not_owed
    lines: list[Line]


class Grid(NamedTuple):
    pool: Pool
    squares: dict[Cell, Square]
    checklist: list[Check]
    unheard: list[Line]  # theirs, but dormant or dead

    @property
    def has_greetings(self) -> bool:
        """Whether any is owed or written."""
        return any(check.status != "not_owed" for check in self.checklist)

    @property
    def silent(self) -> list[Cell]:
        return [cell for cell, square in self.squares.items() if square.mark == "silent"]


def pools_of(project: Project, npc: Npc | None = None) -> list[Pool]:
    """With no registry, an NPC speaks from their role's pools."""
    found = list(pools(project))
    if npc is None:
        return found
    return [pool for pool in found if pool.npc.id == npc.id] or [pool for pool in found if pool.npc.id == npc.role]


def grid_of(judged: Judged, pool: Pool) -> Grid:
    survey, owed = judged.survey, owed_relationships(pool.npc)
    squares = {cell: Square([], cell[0] in owed) for cell in CELLS}
    theirs = [line for line in pool.lines if _may_be_theirs(judged, line, pool.npc)]
    for line in theirs:
        if judged.verdict(line) in MAY_PLAY:
            for cell in cells_of(survey.fits.of(line), pool.npc, survey.profile):
                squares[cell].lines.append(line)
    checklist = [_check(judged, greeting, theirs, pool.npc) for greeting in GREETINGS]
    return Grid(pool, squares, checklist, [line for line in theirs if judged.verdict(line) not in MAY_PLAY])


def _may_be_theirs(judged: Judged, line: Line, npc: Npc) -> bool:
    """Not another character's line, nor a shared one that only other NPCs are placed to say."""
    fit = judged.survey.fits.of(line)
    return _is_meant(line, judged) and (npc.id in fit.speakers or fit.clash is not None)


def _is_meant(line: Line, judged: Judged) -> bool:
    return judged.character is None or is_for(line, judged.character, judged.project)


def _check(judged: Judged, greeting: Greeting, lines: list[Line], npc: Npc) -> Check:
    written = [line for line in lines if greeting.met_by(line)]
    for status, verdicts in (("plays", MAY_PLAY), ("dormant", [Verdict.DORMANT]), ("dead", [Verdict.DEAD])):
        if found := [line for line in written if judged.verdict(line) in verdicts]:
            return Check(greeting, status, found)
    return Check(greeting, "missing" if npc.tier == 1 else "not_owed", [])


class Share(NamedTuple):
    character: str | None  # None: anyone
    engine: str
    counts: Counter[Verdict]

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def percent(self) -> float | None:
        return 100 * self.counts[Verdict.REACHABLE] / self.total if self.total else None


class Coverage(NamedTuple):
    grids: list[Grid]
    shares: list[Share]
    share: Share  # of the character and profile in use: the one that a gate reads
    unread: list[str]  # files that may hold lines which no share counts


def coverage(judged: Judged, npc: Npc | None = None) -> Coverage:
    project = judged.project
    chosen = pools_of(project, npc)
    scope = list(project.lines)
    if npc:
        theirs: dict[Origin, Line] = {line.origin: line for pool in chosen for line in pool.lines}
        scope = [line for line in theirs.values() if _may_be_theirs(judged, line, chosen[0].npc)]
    # Nothing says whose an unreadable line is, so it counts against everyone.
    shares = list(_shares(judged, scope, len(judged.unreadable)))
    own = next(each for each in shares if each[:2] == (judged.character, judged.survey.profile.name))
    return Coverage([grid_of(judged, pool) for pool in chosen], shares, own, files_with_nameless_lines(project))


def files_with_nameless_lines(project: Project) -> list[str]:
    """Files with an unreadable part that may hold lines, and in which not even an id could be made out."""
    return sorted({each.place.path for each in project.unread if each.section in ("lines", "") and not each.id})


def _shares(judged: Judged, lines: Sequence[Line], unreadable: int) -> Iterator[Share]:
    project, in_use = judged.project, judged.survey.profile
    characters = [judged.character] if judged.character else [None, *project.characters]
    for profile in dict.fromkeys([*PROFILES.values(), in_use]):
        side = judged if profile == in_use else Judged(Survey(project, profile), judged.character)
        for name in characters:
            meant = (line for line in lines if name is None or is_for(line, name, project))
            counts = Counter(side.proof_for(line, name).verdict for line in meant)
            counts[Verdict.DEAD] += unreadable
            yield Share(name, profile.name, counts)

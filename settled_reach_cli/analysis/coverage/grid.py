"""Where each NPC has something to say, and how much of the story each character can reach."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
from settled_reach_cli.analysis.proving.prover import Verdict
from settled_reach_cli.analysis.proving.verdicts import Verdicts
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


def grid_of(verdicts: Verdicts, pool: Pool) -> Grid:
    survey, owed = verdicts.survey, owed_relationships(pool.npc)
    squares = {cell: Square([], cell[0] in owed) for cell in CELLS}
    theirs = [line for line in pool.lines if _may_be_theirs(verdicts, line, pool.npc)]
    for line in theirs:
        if verdicts.verdict(line) in MAY_PLAY:
            for cell in cells_of(survey.speakers.of(line), pool.npc, survey.profile):
                squares[cell].lines.append(line)
    checklist = [_check(verdicts, greeting, theirs, pool.npc) for greeting in GREETINGS]
    return Grid(pool, squares, checklist, [line for line in theirs if verdicts.verdict(line) not in MAY_PLAY])


def _may_be_theirs(verdicts: Verdicts, line: Line, npc: Npc) -> bool:
    """Not another character's line, nor a shared one that only other NPCs are placed to say."""
    fit = verdicts.survey.speakers.of(line)
    return _is_meant(line, verdicts) and (npc.id in fit.speakers or fit.clash is not None)


def _is_meant(line: Line, verdicts: Verdicts) -> bool:
    return verdicts.character is None or is_for(line, verdicts.character, verdicts.project)


def _check(verdicts: Verdicts, greeting: Greeting, lines: list[Line], npc: Npc) -> Check:
    written = [line for line in lines if greeting.met_by(line)]
    for status, wanted in (("plays", MAY_PLAY), ("dormant", [Verdict.DORMANT]), ("dead", [Verdict.DEAD])):
        if found := [line for line in written if verdicts.verdict(line) in wanted]:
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


def coverage(verdicts: Verdicts, npc: Npc | None = None) -> Coverage:
    project = verdicts.project
    chosen = pools_of(project, npc)
    scope = list(project.lines)
    if npc:
        theirs: dict[Origin, Line] = {line.origin: line for pool in chosen for line in pool.lines}
        scope = [line for line in theirs.values() if _may_be_theirs(verdicts, line, chosen[0].npc)]
    # Nothing says whose an unreadable line is, so it counts against everyone.
    shares = list(_shares(verdicts, scope, len(verdicts.unreadable)))
    own = next(each for each in shares if each[:2] == (verdicts.character, verdicts.survey.profile.name))
    return Coverage([grid_of(verdicts, pool) for pool in chosen], shares, own, files_with_nameless_lines(project))


def files_with_nameless_lines(project: Project) -> list[str]:
    """Files with an unreadable part that may hold lines, and in which not even an id could be made out."""
    return sorted({each.place.path for each in project.unread if each.section in ("lines", "") and not each.id})


def _shares(verdicts: Verdicts, lines: Sequence[Line], unreadable: int) -> Iterator[Share]:
    project, in_use = verdicts.project, verdicts.survey.profile
    characters = [verdicts.character] if verdicts.character else [None, *project.characters]
    for profile in dict.fromkeys([*PROFILES.values(), in_use]):
        side = verdicts if profile == in_use else Verdicts(Survey(project, profile), verdicts.character)
        for name in characters:
            meant = (line for line in lines if name is None or is_for(line, name, project))
            counts = Counter(side.proof_for(line, name).verdict for line in meant)
            counts[Verdict.DEAD] += unreadable
            yield Share(name, profile.name, counts)

"""Where each NPC has something to say, and how much of the story each character can reach."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.greetings import GREETINGS, Greeting
from settled_reach_cli.analysis.coverage.openings import opening_thoughts
from settled_reach_cli.analysis.coverage.pools import (
    Cell,
    Pool,
    cells_of,
    owed_relationships,
    pools,
)
from settled_reach_cli.analysis.proving.prover import Verdict
from settled_reach_cli.analysis.proving.verdicts import Verdicts
from settled_reach_cli.analysis.reachability.learnable import is_for
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.config import CURRENT, INTENDED
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Phase, Relationship

CELLS = [(relationship, phase) for relationship in Relationship for phase in Phase]
# An undecided line may play, so it is never grounds for calling a state silent.
MAY_PLAY = (Verdict.REACHABLE, Verdict.UNDECIDED)


class Mark(StrEnum):
    """The worst that can be said of a square."""

    SILENT = auto()
    NOT_OWED = auto()  # silent, which this NPC may be
    RUNS_OUT = auto()  # every line plays once
    LONE = auto()  # only one line repeats
    GATED = auto()  # every line has prerequisites


class GreetingStatus(StrEnum):
    PLAYS = auto()
    DORMANT = auto()
    DEAD = auto()
    MISSING = auto()
    NOT_OWED = auto()


_STATUSES = {
    GreetingStatus.PLAYS: MAY_PLAY,
    GreetingStatus.DORMANT: (Verdict.DORMANT,),
    GreetingStatus.DEAD: (Verdict.DEAD,),
}


class Check(NamedTuple):
    """One row of the greeting checklist."""

    greeting: Greeting
    status: GreetingStatus
    lines: list[Line]


class Square(NamedTuple):
    lines: list[Line]
    owed: bool

    @property
    def mark(self) -> Mark | None:
        if not self.lines:
            return Mark.SILENT if self.owed else Mark.NOT_OWED
        repeating = sum(not line.once for line in self.lines)
        if repeating < 2:
            return Mark.LONE if repeating else Mark.RUNS_OUT
        return Mark.GATED if all(line.gates for line in self.lines) else None


class Grid(NamedTuple):
    pool: Pool
    squares: dict[Cell, Square]
    checklist: list[Check]
    unheard: list[Line]  # theirs, but dormant or dead

    @property
    def has_greetings(self) -> bool:
        """Return whether any is owed or written."""
        return any(check.status != GreetingStatus.NOT_OWED for check in self.checklist)

    @property
    def silent(self) -> list[Cell]:
        return [cell for cell, square in self.squares.items() if square.mark == Mark.SILENT]


def pools_of(project: Project, npc: Npc | None = None) -> list[Pool]:
    """Return every pool, or the NPC's. With no registry, an NPC speaks from their role's."""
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
    """Return False for another character's line, and for a shared one that only other NPCs are placed to say."""
    speaking = verdicts.survey.speakers.of(line)
    return _is_meant(line, verdicts) and (npc.id in speaking.relationships or speaking.conflict is not None)


def _is_meant(line: Line, verdicts: Verdicts) -> bool:
    return verdicts.character is None or is_for(line, verdicts.character, verdicts.project)


def _check(verdicts: Verdicts, greeting: Greeting, lines: list[Line], npc: Npc) -> Check:
    written = [line for line in lines if greeting.met_by(line)]
    for status, wanted in _STATUSES.items():
        if found := [line for line in written if verdicts.verdict(line) in wanted]:
            return Check(greeting, status, found)
    return Check(greeting, GreetingStatus.MISSING if npc.tier == 1 else GreetingStatus.NOT_OWED, [])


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
    openings: dict[str, list[Line]]  # by character, the thoughts that can open the game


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
    characters = [name for name in project.characters if npc is None and verdicts.character in (None, name)]
    openings = {name: opening_thoughts(verdicts.survey, name) for name in characters}
    grids = [grid_of(verdicts, pool) for pool in chosen]
    return Coverage(grids, shares, own, files_with_nameless_lines(project), openings)


def files_with_nameless_lines(project: Project) -> list[str]:
    """Return the files with an unreadable part that may hold lines, in which not even an id could be made out."""
    return sorted({each.place.path for each in project.unread if each.section in ("lines", "") and not each.id})


def _shares(verdicts: Verdicts, lines: Sequence[Line], unreadable: int) -> Iterator[Share]:
    project, in_use = verdicts.project, verdicts.survey.profile
    characters = [verdicts.character] if verdicts.character else [None, *project.characters]
    for profile in dict.fromkeys([CURRENT, INTENDED, in_use]):
        side = verdicts if profile == in_use else Verdicts(Survey(project, profile), verdicts.character)
        for name in characters:
            meant = (line for line in lines if name is None or is_for(line, name, project))
            counts = Counter(side.proof_for(line, name).verdict for line in meant)
            counts[Verdict.DEAD] += unreadable
            yield Share(name, profile.name, counts)

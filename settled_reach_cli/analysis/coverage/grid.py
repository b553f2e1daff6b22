"""Where each NPC has something to say, and how much of the story each character can reach."""

from collections import defaultdict
from enum import StrEnum, auto
from itertools import chain
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.greetings import GREETINGS, Greeting
from settled_reach_cli.analysis.coverage.groups import MAY_PLAY, Group, Groups, in_file_order
from settled_reach_cli.analysis.coverage.openings import opening_thoughts
from settled_reach_cli.analysis.coverage.pools import Cell, Pool, owed_relationships, pools
from settled_reach_cli.analysis.coverage.shares import Share, shares_of
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Phase, Relationship

CELLS = [(relationship, phase) for relationship in Relationship for phase in Phase]


class Mark(StrEnum):
    """The worst that can be said of a square."""

    SILENT = auto()
    NOT_OWED = auto()  # silent, which this NPC may be; or away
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
    groups: list[Group]
    size: int  # how many lines can play there
    mark: Mark | None

    @property
    def lines(self) -> list[Line]:
        """Return them in no particular order."""
        return list(chain.from_iterable(group.heard.values() for group in self.groups))


def _unbeaten(groups: list[Group], cell: Cell) -> list[Group]:
    lowest = min((group.priority for group in groups), default=0)
    rivals = [group for group in groups if group.priority > lowest]
    return [group for group in groups if not any(rival.shuts_out(group, cell) for rival in rivals)]


def _square(groups: list[Group], owed: bool) -> Square:
    repeating = sum(group.repeating for group in groups)
    mark = None
    if not groups:
        mark = Mark.SILENT if owed else Mark.NOT_OWED
    elif repeating < 2:
        mark = Mark.LONE if repeating else Mark.RUNS_OUT
    elif all(group.all_gated for group in groups):
        mark = Mark.GATED
    return Square(groups, sum(len(group.heard) for group in groups), mark)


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


def grid_of(groups: Groups, pool: Pool) -> Grid:
    theirs = list(groups.of(pool))
    owed = owed_relationships(groups.verdicts.analysis, pool.npc, groups.verdicts.character)
    by_cell = defaultdict(list)
    for group in theirs:
        for cell in groups.cells(group, pool) if group.heard else ():
            by_cell[cell].append(group)
    squares = {cell: _square(_unbeaten(by_cell[cell], cell), cell[0] in owed) for cell in CELLS}
    greeters = [group for group in theirs if group.greetings]
    checklist = [_check(greeting, greeters, pool.npc) for greeting in GREETINGS]
    return Grid(pool, squares, checklist, [line for group in theirs for line in group.unheard])


def _check(greeting: Greeting, groups: list[Group], npc: Npc) -> Check:
    for status, wanted in _STATUSES.items():
        if found := in_file_order(group.greetings.get((greeting, each), {}) for group in groups for each in wanted):
            return Check(greeting, status, found)
    return Check(greeting, GreetingStatus.MISSING if npc.tier == 1 else GreetingStatus.NOT_OWED, [])


class Coverage(NamedTuple):
    grids: list[Grid]
    shares: list[Share]
    share: Share  # of the character and profile in use: the one that a gate reads
    unread: list[str]  # files that may hold lines which no share counts
    openings: dict[str, list[Line]]  # by character, the thoughts that can open the game
    groups: Groups


def coverage(verdicts: Verdicts, npc: Npc | None = None) -> Coverage:
    project = verdicts.project
    chosen = pools_of(project, npc)
    groups = Groups(verdicts)
    scope = in_file_order(group.lines for pool in chosen for group in groups.of(pool)) if npc else project.lines
    shares = list(shares_of(verdicts, scope))
    own = next(each for each in shares if each[:2] == (verdicts.character, verdicts.analysis.profile.name))
    characters = [name for name in project.characters if npc is None and verdicts.character in (None, name)]
    openings = {name: opening_thoughts(verdicts.analysis, name) for name in characters}
    grids = [grid_of(groups, pool) for pool in chosen]
    return Coverage(grids, shares, own, files_with_nameless_lines(project), openings, groups)


def files_with_nameless_lines(project: Project) -> list[str]:
    """Return the files with an unreadable part that may hold lines, in which not even an id could be made out."""
    return sorted({each.place.path for each in project.unread if each.section in ("lines", "") and not each.id})

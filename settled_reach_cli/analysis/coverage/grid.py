"""Where each NPC has something to say, and how much of the story each character can reach."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum, auto
from functools import cache, cached_property
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.pools import (
    CELLS,
    GREETINGS,
    Cell,
    Greeting,
    Pool,
    cells_of,
    owed_relationships,
    pools,
)
from settled_reach_cli.analysis.speakers import Speakers
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.engine.conditions import Cue, derived_situations
from settled_reach_cli.engine.selection import why_not_thought
from settled_reach_cli.engine.state import REPEATED_VISIT
from settled_reach_cli.engine.step import start
from settled_reach_cli.model.config import CURRENT, INTENDED, Profile
from settled_reach_cli.model.content import Line, Npc, When
from settled_reach_cli.model.features import under
from settled_reach_cli.model.grouping import indexed
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import GREETING
from settled_reach_cli.solver.translation.indexes import is_for

# An undecided line may play, so it is never grounds for calling a state silent.
MAY_PLAY = (Verdict.REACHABLE, Verdict.UNDECIDED)
OPENING_TRIGGERS = ("enter_location", "time_idle")

Numbered = dict[int, Line]  # by their place among the project's lines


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


class Group:
    """Lines that the same NPCs can say in the same states, at one priority.

    NPCs who share a pool share the work of counting it, and verdicts are asked for only when needed.
    """

    def __init__(self, verdicts: Verdicts, speaking: Speakers, priority: int) -> None:
        self._verdicts, self.speaking, self.priority = verdicts, speaking, priority
        self.lines: Numbered = {}

    @cached_property
    def may_play(self) -> bool:
        """Return whether any of them may. It stops at the first."""
        return any(self._verdicts.verdict(line) in MAY_PLAY for line in self.lines.values())

    @cached_property
    def heard(self) -> Numbered:
        return {number: line for number, line in self.lines.items() if self._verdicts.verdict(line) in MAY_PLAY}

    @cached_property
    def unheard(self) -> list[Line]:
        return [line for number, line in self.lines.items() if number not in self.heard]

    @cached_property
    def repeating(self) -> int:
        return sum(not line.once for line in self.heard.values())

    @cached_property
    def all_gated(self) -> bool:
        return all(line.gates for line in self.heard.values())

    @cached_property
    def _is_always_ready(self) -> bool:
        return any(not (line.gates or line.once or line.cooldown) for line in self.heard.values())

    def shuts_out(self, other: "Group", cell: Cell) -> bool:
        """Return whether one of its lines beats all of the other's, whenever those are eligible in this cell."""
        mine, theirs = self.speaking.when, other.speaking.when
        if self.priority <= other.priority or GREETING in theirs.situations or not self._is_always_ready:
            return False
        relationship, phase = cell
        moments = (set(derived_situations(phase, relationship, count)) for count in range(REPEATED_VISIT + 1))
        return (
            mine.trust in ("surface", theirs.trust)
            and mine.location in (None, theirs.location)
            and mine.character in (None, theirs.character, self._verdicts.character)
            and all(active.isdisjoint(theirs.situations) or active.intersection(mine.situations) for active in moments)
        )

    @cached_property
    def greetings(self) -> dict[tuple[Greeting, GreetingStatus], Numbered]:
        """Return the lines that serve as each owed greeting, by whether they play."""
        found: dict[tuple[Greeting, GreetingStatus], Numbered] = defaultdict(dict)
        for number, line in self.lines.items() if GREETING in self.speaking.when.situations else ():
            status = GreetingStatus.PLAYS if number in self.heard else GreetingStatus(self._verdicts.verdict(line))
            for greeting in GREETINGS:
                if greeting.met_by(line):
                    found[greeting, status][number] = line
        return dict(found)


def in_file_order(parts: Iterable[Numbered]) -> list[Line]:
    whole: Numbered = {}
    for part in parts:
        whole |= part
    return [whole[number] for number in sorted(whole)]


class Groups:
    """The dialogue of a project, for one character or for anyone."""

    def __init__(self, verdicts: Verdicts) -> None:
        self.verdicts = verdicts
        self._by_key: dict[tuple[str, str], list[Group]] = {}
        self._numbers = {id(line): number for number, line in enumerate(verdicts.project.lines)}

    def of(self, pool: Pool) -> Iterator[Group]:
        """Yield the pool's groups, less the shared ones that only other NPCs are placed to say."""
        for key in self.verdicts.project.pools_of(pool.npc):
            if key not in self._by_key:
                self._by_key[key] = self._grouped(self.verdicts.project.pools.get(key, ()))
            for group in self._by_key[key]:
                speaking = group.speaking
                if (speaking.conflict or pool.npc.id in speaking.relationships) and pool.is_at(speaking.when.location):
                    yield group

    def cells(self, group: Group, pool: Pool) -> frozenset[Cell]:
        return cells_of(group.speaking, pool.npc, self.verdicts.analysis.profile)

    def spoken_cells(self, pool: Pool) -> set[Cell]:
        """Return where the NPC has a line, having asked for as few verdicts as will tell."""
        found: set[Cell] = set()
        for group in self.of(pool):
            cells = self.cells(group, pool)
            if not cells <= found and group.may_play:
                found |= cells
        return found

    def _grouped(self, lines: Iterable[Line]) -> list[Group]:
        verdicts = self.verdicts
        groups: dict[tuple[When, int], Group] = {}
        for line in lines:
            if verdicts.character is None or is_for(line, verdicts.character, verdicts.project):
                speaking = verdicts.analysis.speakers.of(line)
                key = speaking.when, line.priority
                if key not in groups:
                    groups[key] = Group(verdicts, speaking, line.priority)
                groups[key].lines[self._numbers[id(line)]] = line
        return list(groups.values())


class Share(NamedTuple):
    character: str | None  # None: anyone
    engine: str
    counts: Counter[Verdict]
    out_of_reach: list[str]  # the ids of those counted as dead

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def percent(self) -> float | None:
        return 100 * self.counts[Verdict.REACHABLE] / self.total if self.total else None


def _shares_of(verdicts: Verdicts, lines: Sequence[Line]) -> Iterator[Share]:
    """Yield each character's share of the lines, under `current`, `intended` and the profile in use."""
    project, in_use = verdicts.project, verdicts.analysis.profile
    # Nothing says whose an unreadable line is, so it counts against everyone.
    unreadable = [proof.line_id for proof in verdicts.unreadable]

    @cache
    def side(profile: Profile) -> Verdicts:
        is_same = profile._replace(shipped=in_use.shipped) == in_use and under(project, profile) is project
        return verdicts if is_same else Verdicts(Analysis(project, profile), verdicts.character)

    for profile in dict.fromkeys([CURRENT, INTENDED, in_use]):
        for name in [verdicts.character] if verdicts.character else [None, *project.characters]:
            meant = [line for line in lines if name is None or is_for(line, name, project)]
            if profile == INTENDED != in_use:
                found = _with_greetings(side, meant, name)
            else:
                found = _verdicts(side(profile), meant, name)
            dead = [line.id for line, verdict in zip(meant, found, strict=True) if verdict == Verdict.DEAD]
            counts = Counter(found)
            counts[Verdict.DEAD] += len(unreadable)
            yield Share(name, profile.name, counts, dead + unreadable)


def _verdicts(side: Verdicts, lines: list[Line], character: str | None) -> list[Verdict]:
    own = side.project.lines_by_origin  # `shipped` plays other forms of the same lines
    return [side.verdict_for(own[line.origin], character) for line in lines]


def _with_greetings(side: Callable[[Profile], Verdicts], lines: list[Line], character: str | None) -> list[Verdict]:
    """Return the verdicts under `intended`. They follow from those under `current`, unless one is undecided."""
    found = _verdicts(side(CURRENT), lines, character)
    for index, line in enumerate(lines):
        if found[index] == Verdict.UNDECIDED:
            [found[index]] = _verdicts(side(INTENDED), [line], character)
    return [Verdict.REACHABLE if verdict == Verdict.DORMANT else verdict for verdict in found]


def _opening_thoughts(analysis: Analysis, character: str) -> list[Line]:
    """Return the thoughts that can play on arriving or idling, on the character's starting knowledge alone."""
    state = start(analysis.project, character, analysis.profile)
    return [
        line
        for trigger in OPENING_TRIGGERS
        for line in analysis.project.thoughts_on(trigger)
        if line.when.character == character
        and not why_not_thought(line, state.moved_to(line.when.location), Cue(trigger))
    ]


class Check(NamedTuple):
    """One row of the greeting checklist."""

    greeting: Greeting
    status: GreetingStatus
    lines: list[Line]


class Square(NamedTuple):
    groups: list[Group]
    size: int  # how many lines can play there
    mark: Mark | None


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

    def marked(self, mark: Mark) -> list[Cell]:
        return [cell for cell, square in self.squares.items() if square.mark == mark]


def _pools_of(project: Project, npc: Npc | None) -> list[Pool]:
    """Return every pool, or the NPC's. With no registry, an NPC speaks from their role's."""
    found = list(pools(project))
    if npc is None:
        return found
    return [pool for pool in found if pool.npc.id == npc.id] or [pool for pool in found if pool.npc.id == npc.role]


def _grid_of(groups: Groups, pool: Pool) -> Grid:
    theirs = list(groups.of(pool))
    owed = owed_relationships(groups.verdicts.analysis, pool.npc, groups.verdicts.character)
    by_cell = indexed((group for group in theirs if group.heard), lambda group: groups.cells(group, pool))
    squares = {cell: _square(_unbeaten(by_cell.get(cell, []), cell), cell[0] in owed) for cell in CELLS}
    greeters = [group for group in theirs if group.greetings]
    checklist = [_check(greeting, greeters, pool.npc) for greeting in GREETINGS]
    return Grid(pool, squares, checklist, [line for group in theirs for line in group.unheard])


def _check(greeting: Greeting, groups: list[Group], npc: Npc) -> Check:
    for status in (GreetingStatus.PLAYS, GreetingStatus.DORMANT, GreetingStatus.DEAD):
        if found := in_file_order(group.greetings.get((greeting, status), {}) for group in groups):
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
    chosen = _pools_of(project, npc)
    groups = Groups(verdicts)
    scope = in_file_order(group.lines for pool in chosen for group in groups.of(pool)) if npc else project.lines
    shares = list(_shares_of(verdicts, scope))
    own = next(each for each in shares if each[:2] == (verdicts.character, verdicts.analysis.profile.name))
    characters = [name for name in project.characters if npc is None and verdicts.character in (None, name)]
    openings = {name: _opening_thoughts(verdicts.analysis, name) for name in characters}
    grids = [_grid_of(groups, pool) for pool in chosen]
    return Coverage(grids, shares, own, files_with_nameless_lines(project), openings, groups)


def files_with_nameless_lines(project: Project) -> list[str]:
    """Return the files with an unreadable part that may hold lines, in which not even an id could be made out."""
    return sorted({each.place.path for each in project.unread if each.section in ("lines", "") and not each.id})

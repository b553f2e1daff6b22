"""Dialogue in groups that play alike, so that NPCs who share a pool share the work of counting it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from settled_reach_cli.analysis.coverage.greetings import GREETINGS, Greeting
from settled_reach_cli.analysis.coverage.pools import Cell, Pool, cells_of, pool_keys
from settled_reach_cli.analysis.speakers import Speakers
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.engine.conditions import derived_situations
from settled_reach_cli.engine.state import REPEATED_VISIT
from settled_reach_cli.model.content import Line, When
from settled_reach_cli.model.vocabulary import GREETING
from settled_reach_cli.solver.translation.story import is_for

# An undecided line may play, so it is never grounds for calling a state silent.
MAY_PLAY = (Verdict.REACHABLE, Verdict.UNDECIDED)

Numbered = dict[int, Line]  # by their place among the project's lines


class Group:
    """Lines that the same NPCs can say in the same states, at one priority. Verdicts are asked for only when needed."""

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
    def greetings(self) -> dict[tuple[Greeting, Verdict], Numbered]:
        """Return the lines that serve as each owed greeting, by their verdict."""
        found: dict[tuple[Greeting, Verdict], Numbered] = defaultdict(dict)
        for number, line in self.lines.items() if GREETING in self.speaking.when.situations else ():
            for greeting in GREETINGS:
                if greeting.met_by(line):
                    found[greeting, self._verdicts.verdict(line)][number] = line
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
        for key in pool_keys(pool.npc):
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

"""Lines that can now be reached without facts that every route used to need.

The old need is a landmark, and the new way round it is a witness.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from settled_reach_cli.analysis.diff.edits import Ids
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.solver.task import any_of, mask_of, values_in
from settled_reach_cli.solver.translation.indexes import is_plain
from settled_reach_cli.solver.witness import Witness

# Both are for one character. Cutting a long chain frees every line after the cut from every fact before it.
MOST_FACTS = 50_000
MOST_STEPS = 1_000_000  # of the ways round that are asked for, where a line's own witness takes the old way
_SEARCH = 20_000  # the budget of one search, and what it counts for in steps if it finds no way


class Shortcut(NamedTuple):
    line: Line
    character: str
    no_longer_needs: list[str]  # each can be done without, though perhaps not all at once
    causes: list[str]  # the changed lines and events that bear on its old routes
    follows: str | None  # the line with a shortcut that its new route goes through. None: it is a root cause


class Shortcuts(NamedTuple):
    found: list[Shortcut]  # the root causes first
    complete: bool


def shortcuts(
    before: Verdicts, after: Verdicts, kept: list[tuple[Line, Line]], changed: Collection[str], renamed: Ids
) -> Shortcuts:
    """Return the shortcuts to these lines, each given as it was and is. `changed` names lines and events."""
    gated = [(old, new) for old, new in kept if old.gates or _waits_otherwise(old, before.project)]
    found: list[Shortcut] = []
    complete = True
    for character in after.project.characters:
        if gated and character in before.project.characters:
            finder = _Finder(before, after, character, changed, renamed)
            found += finder.find(gated)
            complete &= finder.complete
    return Shortcuts(sorted(found, key=lambda each: each.follows is not None), complete)


def _waits_otherwise(line: Line, project: Project) -> bool:
    """Return whether it waits for more than its own gates: grounds, a question, or an NPC to be there."""
    if line.when.outcome or line.when.replies_to:
        return True
    speakers = project.speakers_of(line)
    return bool(speakers) and all(npc.gates for npc in speakers)


class _Landmarks:
    """What comes before a line on one side, as bits: one for each of the facts, and then one for each of the items."""

    def __init__(
        self, side: Verdicts, character: str, facts: Sequence[str], items: Sequence[str], only_needs: bool = False
    ) -> None:
        self._reach = reach = side.analysis.reaches()[character]
        variables = [*map(reach.task.variables.fact, facts), *map(reach.task.variables.played, items)]
        not_zero = {each: [each.everything - 1] for each in variables}  # known at all, or played
        self._landmarks = reach.solver.landmarks(lambda variable: not_zero.get(variable, ()), only_needs)
        self._landmarks.number(variables)

    def of(self, line: Line) -> int:
        """The line must be reachable."""
        task = self._reach.task
        ways = (
            [task.condition(line.gates)]
            if is_plain(line, task.project) and not _waits_otherwise(line, task.project)
            else [each.condition for each in task.operators(line)]
        )
        return reduce(and_, map(self._landmarks.bits, filter(self._reach.solver.relaxed.can, ways)))


class _Finder:
    def __init__(
        self, before: Verdicts, after: Verdicts, character: str, changed: Collection[str], renamed: Ids
    ) -> None:
        self._before, self._after, self._character = before, after, character
        old = list(before.project.facts)
        self._facts, self._changed = [renamed.get(("fact", name), name) for name in old], sorted(changed)
        self._needed = _Landmarks(before, character, old, [], only_needs=True)
        self._was = _Landmarks(before, character, old, self._changed)
        self._now = _Landmarks(after, character, self._facts, self._changed)
        self._reach = after.analysis.reaches(budget=_SEARCH)[character]
        self._steps = 0
        self.complete = True

    def find(self, kept: list[tuple[Line, Line]]) -> Iterator[Shortcut]:
        """Yield each shortcut after any that it follows from."""
        proved = []
        for old, new, facts in self._candidates(kept):
            if routes := self._routes_without(new, facts):
                proved.append((old, new, sorted(routes), min(routes.values(), key=lambda route: route.length)))
        bearing = self._bearing() if proved else {}
        touched = mask_of(bearing)
        roots: dict[str, None] = {}
        for old, new, freed, route in sorted(proved, key=lambda each: each[3].length):
            follows = next(filter(route.state.has_played, roots), None) if old.gates == new.gates else None
            if follows is None:
                roots[new.id] = None
            marks = (self._was.of(old) | self._now.of(new)) & touched
            causes = {new.id}.intersection(self._changed).union(*(bearing[bit] for bit in values_in(marks)))
            yield Shortcut(new, self._character, freed, sorted(causes), follows)

    def _candidates(self, kept: list[tuple[Line, Line]]) -> Iterator[tuple[Line, Line, set[str]]]:
        """Yield each line with the facts that its landmarks have lost, the nearest to the start first."""
        found = []
        for old, new in kept:
            verdicts = {self._before.verdict_for(old, self._character), self._after.verdict_for(new, self._character)}
            if verdicts == {Verdict.REACHABLE} and (freed := self._needed.of(old) & ~self._now.of(new)):
                found.append((old, new, freed))
        left = MOST_FACTS
        for old, new, freed in sorted(found, key=lambda each: self._now.of(each[1]).bit_count()):
            if left < 0:
                self.complete = False
                return
            left -= freed.bit_count()
            yield old, new, {self._facts[bit] for bit in values_in(freed)}

    def _bearing(self) -> dict[int, set[str]]:
        """Return the changed items that bear on each landmark, by its bit: the item itself, or what now grants it."""
        changed, givers = set(self._changed), self._after.project.granted_by
        names = [changed.intersection(item.id for item in givers.get(fact, ())) for fact in self._facts]
        return {bit: each for bit, each in enumerate([*names, *({name} for name in self._changed)]) if each}

    def _routes_without(self, line: Line, facts: set[str]) -> dict[str, Witness]:
        """Return a playthrough for each of the facts that the line can be reached without."""
        found = _unknown(self._after.proof_for(line, self._character).witness, line, facts)
        left = facts - found.keys()
        for avoided in dict.fromkeys([frozenset(left), *(frozenset([fact]) for fact in sorted(left))]):
            if avoided & left:
                found |= _unknown(self._way_round(line, avoided), line, left)
                left -= found.keys()
        return found

    def _way_round(self, line: Line, avoided: frozenset[str]) -> Witness | None:
        if self._steps >= MOST_STEPS:
            self.complete = False
            return None
        task = self._reach.task
        goal = task.playing(line)._replace(before=any_of(*map(task.knows, sorted(avoided))))
        witness, doubt, _ = self._reach.solver.reach(goal, is_one_of_many=True)
        self._steps += witness.length if witness else _SEARCH
        self.complete &= not doubt or len(avoided) > 1  # each of several is then asked about alone
        return witness


def _unknown(witness: Witness | None, line: Line, facts: Collection[str]) -> dict[str, Witness]:
    """Return the witness by each fact that is not known as the line is chosen. It never was: none fades away."""
    if witness is None or witness.before is None:
        return {}
    state = witness.state_before(line)
    return {fact: witness for fact in sorted(facts) if not state.fact_level(fact)}

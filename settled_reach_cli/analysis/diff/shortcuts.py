"""Lines that can now be reached without facts that every route used to need.

The old need is a landmark, and the new way round it is a playthrough that the engine has played.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.diff.landmarks import Bits, Landmarks
from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.model.content import Line
from settled_reach_cli.solver.budget import Budget, OutOfBudgetError
from settled_reach_cli.solver.witness import Witness

# For one character. Cutting a long chain frees every line after the cut from every fact before it.
MOST_FACTS = 50_000
_TRIES = 60_000  # in looking for ways round, where the first witness took the old way
_GIVERS_A_TRY = 10  # setting up a way round costs about a try for this many lines and events


class Shortcut(NamedTuple):
    line: Line
    character: str
    no_longer_needs: list[str]  # each can be done without, though perhaps not all at once
    causes: list[str]  # the changed lines and events that bear on its old routes
    follows: str | None  # the line with a shortcut that its new route goes through. None: it is a root cause


class Shortcuts(NamedTuple):
    found: list[Shortcut]  # the root causes first
    complete: bool


class _Candidate(NamedTuple):
    old: Line
    new: Line
    was: int  # its landmarks
    now: int


def shortcuts(before: Verdicts, after: Verdicts, kept: list[tuple[Line, Line]], changed: Collection[str]) -> Shortcuts:
    """Return the shortcuts to these lines, each given as it was and is. `changed` names lines and events."""
    gated = [(old, new) for old, new in kept if old.gates or old.when.outcome]
    found: list[Shortcut] = []
    complete = True
    for character in after.project.characters:
        if gated and character in before.project.characters:
            finder = _Finder(before, after, character)
            found += finder.find(gated, changed)
            complete &= finder.complete
    return Shortcuts(sorted(found, key=lambda each: each.follows is not None), complete)


class _Finder:
    def __init__(self, before: Verdicts, after: Verdicts, character: str) -> None:
        self._before, self._after, self._character = before, after, character
        self._old_reach, self._reach = (side.survey.reach_in_use[character] for side in (before, after))
        self._bits, self._budget = Bits(), Budget(_TRIES)
        self._planners: dict[frozenset[str], Planner] = {}
        self.complete = True

    def find(self, kept: list[tuple[Line, Line]], changed: Collection[str]) -> Iterator[Shortcut]:
        """Yield each shortcut after any that it follows from."""
        candidates, bits, character = self._candidates(kept), self._bits, self._character
        if not candidates:
            return
        self._before.settle([each.old for each in candidates], character)
        self._after.settle([each.new for each in candidates], character)
        proved = []
        for each in candidates:
            if self._before.verdict_for(each.old, character) == Verdict.REACHABLE:
                routes = self._routes_without(each.new, set(bits.names(each.was & ~each.now & bits.facts)))
                if routes:
                    proved.append((each, sorted(routes), min(routes.values(), key=lambda route: route.length)))
        bearing = self._bearing(changed)
        touched = sum(bearing)
        roots: dict[str, None] = {}
        for (old, new, was, now), facts, route in sorted(proved, key=lambda each: each[2].length):
            follows = None
            if old.gates == new.gates:
                follows = next((name for name in roots if route.state.has_played(name)), None)
            if follows is None:
                roots[new.id] = None
            marks = (was | now | bits.of_item(new.id)) & touched
            causes = sorted({name for bit, names in bearing.items() if bit & marks for name in names})
            yield Shortcut(new, character, facts, causes, follows)

    def _candidates(self, kept: list[tuple[Line, Line]]) -> list[_Candidate]:
        """Return the lines that have lost a fact from their landmarks, the nearest to the start first."""
        playing = [(old, new) for old, new in kept if self._old_reach.can_play(old) and self._reach.can_play(new)]
        was = Landmarks(self._old_reach, (old for old, _ in playing), self._bits)
        now = Landmarks(self._reach, (new for _, new in playing), self._bits)
        every = (_Candidate(old, new, was.of(old), now.of(new)) for old, new in playing)
        freed = [each for each in every if min(each.was, each.now) >= 0 and each.was & ~each.now & self._bits.facts]
        freed.sort(key=lambda each: each.now.bit_count())
        left = MOST_FACTS
        for index, each in enumerate(freed):
            if left < 0:
                self.complete = False
                return freed[:index]
            left -= (each.was & ~each.now & self._bits.facts).bit_count()
        return freed

    def _bearing(self, changed: Collection[str]) -> dict[int, set[str]]:
        """Return the changed items that bear on each landmark, by its bit: the item itself, or what now grants it."""
        found = defaultdict(set)
        for name in changed:
            found[self._bits.of_item(name)].add(name)
            for item in self._after.project.items_named(name):
                for grant in item.grants:
                    found[self._bits.of_fact(grant.fact)].add(name)
        return found

    def _routes_without(self, line: Line, facts: set[str]) -> dict[str, Witness]:
        """Return a playthrough for each of the facts that the line can be reached without."""
        proof = self._after.proof_for(line, self._character)
        if proof.verdict != Verdict.REACHABLE:
            return {}
        found = _unknown(proof.witness, line, facts)
        left = facts - found.keys()
        try:
            for avoided in (frozenset(left), *(frozenset([fact]) for fact in sorted(left))):
                if avoided & left:
                    found |= _unknown(self._way_round(line, avoided), line, left)
                    left -= found.keys()
        except OutOfBudgetError:
            self.complete = False
        return found

    def _way_round(self, line: Line, avoided: frozenset[str]) -> Witness | None:
        """Return a witness by sources that neither need nor grant these facts. Raises OutOfBudgetError."""
        self._budget.spend()
        if avoided not in self._planners:
            whole = self._reach
            self._budget.spend(len(whole.played) // _GIVERS_A_TRY)
            givers = [item for item in whole.played if avoided.isdisjoint(each.fact for each in item.grants)]
            # With no source left, even a fact that the game may grant is out of reach.
            content_only = whole.content_only | avoided
            reach = Reach(whole.project, whole.speakers, content_only, whole.character, whole.profile, (), None, givers)
            self._planners[avoided] = Planner(reach, self._budget)
        planner = self._planners[avoided]
        near = planner.approach(line) if planner.reach.can_play(line) else None
        return near and planner.finish(near, line)


def _unknown(witness: Witness | None, line: Line, facts: set[str]) -> dict[str, Witness]:
    """Return the witness by each fact that is not known as the line is chosen. It never was: none fades away."""
    if witness is None or witness.before is None:
        return {}
    state = witness.before_thought if line.is_monologue else witness.before.state
    return {fact: witness for fact in sorted(facts) if not state.fact_level(fact)}

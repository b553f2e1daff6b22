"""Many lines' demands share a case. A row names all that a pool plays, so a row for each gate would be quadratic."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from settled_reach_cli.building.cases.demands import Check, Demands, checks_of, meeting, names_in
from settled_reach_cli.building.cases.scenes import Scene, ThoughtScene
from settled_reach_cli.engine.conditions import ThoughtMoment
from settled_reach_cli.engine.selection import is_eligible_thought
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line

_CASES_TRIED = 12  # of a scene's latest, before another is begun
_RETRIES = 200  # in the search for a way to stop every rival of a thought


@dataclass
class Case:
    scene: Scene
    state: State
    topics: set[str] = field(default_factory=set)
    demands: dict[Check, bool] = field(default_factory=dict)
    by_name: dict[str, list[Check]] = field(default_factory=lambda: defaultdict(list))

    def is_kept_in(self, state: State, names: Iterable[str]) -> bool:
        """Return whether a state that differs in these names still shows all that the case did."""
        touched = (check for name in names for check in self.by_name.get(name, ()))
        return self.scene.is_kept_in(state) and all(check.holds(state) == self.demands[check] for check in touched)

    def take(self, state: State, demands: Demands) -> None:
        self.state = state
        for check in demands.keys() - self.demands.keys():
            self.demands[check] = demands[check]
            for name in names_in(check):
                self.by_name[name].append(check)


class Packer:
    def __init__(self, blank: State) -> None:
        self._blank = blank
        self._cases: dict[Scene, list[Case]] = defaultdict(list)
        self._rivals_at_first: dict[Scene, list[Line]] = {}
        self._thoughts: dict[tuple[str | None, str], list[Line]] = defaultdict(list)  # by trigger and name
        for line in blank.project.lines:
            if line.is_monologue:
                for name in _names(checks_of(line)):
                    self._thoughts[line.when.trigger, name].append(line)

    def __iter__(self) -> Iterator[Case]:
        return chain.from_iterable(self._cases.values())

    def place(self, scene: Scene, demands: Demands) -> Case | None:
        """Return a case of this scene that meets the demands from now on, or None if none is found."""
        cases = self._cases[scene]
        for case in cases[-_CASES_TRIED:]:
            if self._add(case, demands, []):
                return case
        case = Case(scene, scene.set_in(self._blank))
        if scene not in self._rivals_at_first:
            pool = case.state.project.thoughts_on(scene.asked.trigger) if isinstance(scene, ThoughtScene) else []
            # One that nothing can stop comes first, and ends the search at once.
            rivals = sorted(_rivals(scene, case.state, pool), key=lambda line: len(checks_of(line)))
            self._rivals_at_first[scene] = rivals
        if not self._add(case, demands, self._rivals_at_first[scene]):
            return None
        cases.append(case)
        return case

    def _add(self, case: Case, demands: Demands, known_rivals: list[Line]) -> bool:
        if any(case.demands.get(check, wanted) != wanted for check, wanted in demands.items()):
            return False
        if case.demands and demands.keys() <= case.demands.keys():
            return True
        waiting, retries = [(case.state, demands, demands)], _RETRIES
        while waiting and retries:
            before, latest, wanted = waiting.pop()
            state = _meeting_in(case, before, latest, wanted)
            if state is None:
                retries -= 1
                continue
            rival = next(_rivals(case.scene, state, chain(known_rivals, self._naming(case.scene, wanted))), None)
            if rival is None:
                case.take(state, wanted)
                return True
            ways = [check for check in checks_of(rival) if check not in wanted and check not in case.demands]
            waiting += [(state, {check: False}, {**wanted, check: False}) for check in reversed(ways)]
            retries -= not ways
        return False

    def _naming(self, scene: Scene, demands: Demands) -> Iterator[Line]:
        if isinstance(scene, ThoughtScene):
            for name in _names(demands):
                yield from self._thoughts.get((scene.asked.trigger, name), ())


def _meeting_in(case: Case, state: State, latest: Demands, wanted: Demands) -> State | None:
    names = _names(latest)

    def is_allowed(each: State) -> bool:
        return case.is_kept_in(each, names) and all(check.holds(each) == value for check, value in wanted.items())

    return meeting(state, latest, is_allowed)


def _names(checks: Iterable[Check]) -> list[str]:
    return list(dict.fromkeys(name for check in checks for name in names_in(check)))


def _rivals(scene: Scene, state: State, lines: Iterable[Line]) -> Iterator[Line]:
    if isinstance(scene, ThoughtScene) and scene.ceiling is not None:
        now = ThoughtMoment(state, scene.asked)
        yield from (line for line in lines if line.priority > scene.ceiling and is_eligible_thought(line, now))

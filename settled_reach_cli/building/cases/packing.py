"""Many lines' values share a case. A row names all that a pool plays, so a row for each gate would be quadratic."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from settled_reach_cli.building.cases.gate_values import checks_of, meeting, names_in
from settled_reach_cli.building.cases.scenes import Scene, ThoughtScene
from settled_reach_cli.engine.selection import by_priority
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.solver.arrange import GateValues

_CASES_TRIED = 12  # of a scene's latest, before another is begun
_RETRIES = 200  # in the search for a way to stop every rival of a line or an event


@dataclass
class Case:
    scene: Scene
    state: State
    topics: set[str] = field(default_factory=set)
    values: dict[Gate, bool] = field(default_factory=dict)
    by_name: dict[str, list[Gate]] = field(default_factory=lambda: defaultdict(list))

    def kept(self, names: Iterable[str]) -> GateValues:
        """Return what the case shows already, that a change to these names could undo."""
        return {**self.scene.kept, **{gate: self.values[gate] for name in names for gate in self.by_name.get(name, ())}}

    def take(self, state: State, values: GateValues) -> None:
        self.state = state
        for check in values.keys() - self.values.keys():
            self.values[check] = values[check]
            for name in names_in(check):
                self.by_name[name].append(check)


class Packer:
    def __init__(self, blank: State) -> None:
        self._blank = blank
        self._cases: dict[Scene, list[Case]] = defaultdict(list)
        self._rivals_at_first: dict[Scene, list[Line]] = {}
        self._naming_lines: dict[tuple[str | None, str], list[Line]] = defaultdict(list)  # by trigger, if any, and name
        has_priorities = bool(blank.project.cached(by_priority))
        for line in blank.project.lines:
            if line.is_monologue or (has_priorities and not line.when.by_player):
                for name in _names(checks_of(line)):
                    self._naming_lines[line.when.trigger, name].append(line)

    def __iter__(self) -> Iterator[Case]:
        return chain.from_iterable(self._cases.values())

    def place(self, scene: Scene, values: GateValues) -> Case | None:
        """Return a case of this scene that meets the values from now on, or None if none is found."""
        cases = self._cases[scene]
        for case in cases[-_CASES_TRIED:]:
            if self._add(case, values, []):
                return case
        case = Case(scene, scene.set_in(self._blank))
        if scene not in self._rivals_at_first:
            rivals = (
                each for each in scene.rivals(case.state, scene.pool(case.state.project)) if isinstance(each, Line)
            )
            # One that nothing can stop comes first, and ends the search at once.
            self._rivals_at_first[scene] = sorted(rivals, key=lambda line: len(checks_of(line)))
        if not self._add(case, values, self._rivals_at_first[scene]):
            return None
        cases.append(case)
        return case

    def _add(self, case: Case, values: GateValues, known_rivals: list[Line]) -> bool:
        if any(case.values.get(check, wanted) != wanted for check, wanted in values.items()):
            return False
        if case.values and values.keys() <= case.values.keys():
            return True
        waiting, retries = [(case.state, values, values)], _RETRIES
        while waiting and retries:
            before, latest, wanted = waiting.pop()
            earlier = {gate: value for gate, value in wanted.items() if gate not in latest}
            state = meeting(before, latest, {**case.kept(_names(latest)), **earlier})
            if state is None:
                retries -= 1
                continue
            lines = chain(known_rivals, self._naming(case.scene, wanted))
            rival: LineOrEvent | None = next(case.scene.rivals(state, lines), None)
            if rival is None:
                case.take(state, wanted)
                return True
            ways = [check for check in checks_of(rival) if check not in wanted and check not in case.values]
            waiting += [(state, {check: False}, {**wanted, check: False}) for check in reversed(ways)]
            retries -= not ways
        return False

    def _naming(self, scene: Scene, values: GateValues) -> Iterator[Line]:
        trigger = scene.asked.trigger if isinstance(scene, ThoughtScene) else None
        for name in _names(values):
            yield from self._naming_lines.get((trigger, name), ())


def _names(checks: Iterable[Gate]) -> list[str]:
    return list(dict.fromkeys(name for check in checks for name in names_in(check)))

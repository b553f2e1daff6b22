"""A story's variables and its clocks, as numbered values."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Change, StoryVariable, Value
from settled_reach_cli.model.wording import nearest
from settled_reach_cli.solver.task import Table

MOST_VALUES = 1_500  # of a counter or a clock that a search follows. A day has 1,440 minutes
_MOST_SET = 128  # values of an `external` variable that are told apart whether or not a gate does
_MOST_IN_A_STEP = 4  # additions to an `external` variable that are followed, before game code may set it again


class Numbering(NamedTuple):
    """Each number stands for one value; or in a long range, for the values from there to the next."""

    declared: StoryVariable
    values: Sequence[Value]

    def number(self, value: Value | None) -> int:
        if isinstance(value, int) and self.declared.numbers:
            return bisect_right(self.values, value) - 1
        return self.values.index(value)

    def table(self, changes: Sequence[Change]) -> Table:
        values = self.values
        for change in changes:
            values = [change.applied(self.declared, each) for each in values]
        return tuple(map(self.number, values))

    @property
    def is_followed(self) -> bool:
        """Return whether the numbers say all that matters. Game code can put an `external` one where it likes."""
        return self.declared.external or self.values is self.declared.values


def numbering(project: Project, name: str) -> Numbering:
    declared = project.variables[name]
    numbers = declared.numbers
    if not numbers or numbers[-1] - numbers[0] < (_MOST_SET if declared.external else MOST_VALUES):
        return Numbering(declared, declared.values)
    parts = (part for gate in project.varied_gates for part, _ in gate.parts if name in part.variables)
    cuts = {each + step for part in parts for each in part.compared_with if isinstance(each, int) for step in (0, 1)}
    items: list[LineOrEvent] = [*project.lines, *project.events.values()]
    added = {change.add for item in items for change in item.effects.variables if change.variable == name}
    for _ in range(_MOST_IN_A_STEP if declared.external else 0):
        if len(cuts) * len(added) <= MOST_VALUES:
            cuts |= {cut - each for cut in cuts for each in added}
    return Numbering(declared, sorted({numbers[0], *(each for each in cuts if each in numbers)}))


def doubted_variables(project: Project) -> set[str]:
    """Return the variables that a change with a mistake in it, or one that cannot be read, may be meant for."""
    found = {name for each in project.unread for name in each.gives}
    found.update(name for section, name, _, _ in project.repeats if section == "variables")
    items: list[LineOrEvent] = [*project.lines, *project.events.values()]
    for change in {change for item in items for change in item.effects.variables}:
        declared = project.variables.get(change.variable)
        if not declared or not (declared.numbers if change.to is None else declared.can_be(change.to)):
            found.update([change.variable] if declared else nearest(change.variable, project.variables))
    return found


def timers(project: Project) -> dict[str, frozenset[int]]:
    """Return, by a line or an event, each count of minutes since it at which something opens or closes."""
    found = defaultdict(set)
    items: list[LineOrEvent] = [*project.lines, *project.events.values()]
    cooldowns = [(item.id, item.cooldown) for item in items if item.cooldown]
    for name, minutes in cooldowns + [
        x for gate in project.varied_gates for part, _ in gate.parts for x in part.timers
    ]:
        found[name].add(minutes)
    return {name: frozenset(each) for name, each in found.items()}


def clock_values(lengths: frozenset[int]) -> Sequence[int]:
    """Return the minutes that a clock tells apart. It stops at the last, and stands there until its item plays."""
    return range(max(lengths) + 1) if max(lengths) <= MOST_VALUES else sorted({0, *lengths})

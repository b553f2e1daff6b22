"""The player who prefers what is new."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from settled_reach_cli.analysis.playtest.dice import Dice
from settled_reach_cli.analysis.playtest.routes import Links, Routes
from settled_reach_cli.analysis.playtest.wanderer import Wanderer
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.scenarios.steps import Step

_PATIENCE = 12  # steps spent on one aim before another gets a turn
_TURNS = 6  # how often in a run it takes up the same aim
_LOOKS = 8  # how many unheard items it considers before it takes a step at random
_NEWS = 40  # how many of the items that one change may have opened it keeps in mind
_IN_AN_ENCOUNTER = ("ask", "choose", "confront")


def _everything(project: Project) -> list[LineOrEvent]:
    return [*project.lines, *project.events.values()]


class Seeker(Wanderer):
    """It goes after what has just opened, before that fades; then after anything unheard. It knows of no promise."""

    def __init__(self, state: State, dice: Dice) -> None:
        super().__init__(state, dice)
        self._project = project = state.project
        self._routes, self._opened_by = Routes(project, dice), project.cached(Links).opened_by
        self._aims: list[LineOrEvent] = []  # the most pressing last
        self._steps_spent: Counter[str] = Counter()
        self._others: Iterator[LineOrEvent] = iter(())
        self._noticed: set[tuple[str | None, ...]] = set()

    def notice(self, happened: Sequence[Occurrence]) -> None:
        for each in happened:
            name = each.line.id if each.line else _changed(each)
            if name is None or (name, each.kind, each.value) in self._noticed:
                continue
            self._noticed.add((name, each.kind, each.value))
            if name in self._project.npcs:
                self._aims += self.dice.shuffled(self._project.dialogue_of(self._project.npcs[name]), _NEWS)
            self._aims += self.dice.shuffled(self._opened_by.get(name, ()), _NEWS)

    def next_step(self, state: State) -> Step:
        step = self._for_an_aim(state)
        for _ in range(_LOOKS):
            if step:
                break
            self._aims += self._another(state)
            step = self._for_an_aim(state)
        if step is None:
            return super().next_step(state)
        if state.encounter and not any(kind in step for kind in _IN_AN_ENCOUNTER):
            return self.leave(state, self._project.npcs[state.encounter.npc])
        return step

    def _for_an_aim(self, state: State) -> Step | None:
        while self._aims:
            aim = self._aims[-1]
            if self._is_wanted(aim, state) and (step := self._routes.towards(aim, state)):
                self._steps_spent[aim.id] += 1
                if self._steps_spent[aim.id] % _PATIENCE == 0:
                    self._aims.pop()
                return step
            self._aims.pop()
        return None

    def _is_wanted(self, item: LineOrEvent, state: State) -> bool:
        return not state.has_played(item.id) and self._steps_spent[item.id] < _PATIENCE * _TURNS

    def _another(self, state: State) -> Iterable[LineOrEvent]:
        """Return the next unheard item, if the round of them all is not over."""
        for item in self._others:
            if self._is_wanted(item, state):
                return (item,)
        self._others = self.dice.shuffled(self._project.cached(_everything))
        return ()


def _changed(occurrence: Occurrence) -> str | None:
    """Return the fact, event or NPC that something new may turn on."""
    if occurrence.kind == Kind.EVENT or (occurrence.kind == Kind.LEARNED and occurrence.who == PLAYER):
        return occurrence.subject
    if occurrence.kind in (Kind.RELATIONSHIP, Kind.MET, Kind.ATTRIBUTE, Kind.CAUGHT):
        return occurrence.to
    return None

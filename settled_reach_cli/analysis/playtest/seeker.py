"""The player who prefers what is new."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from settled_reach_cli.analysis.playtest.dice import Dice
from settled_reach_cli.analysis.playtest.wanderer import Wanderer
from settled_reach_cli.engine.encounters import follow_up_moment
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.selection import is_eligible, topics_on_offer
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.scenarios.offers import options_on_offer
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.relaxed import Relaxed
from settled_reach_cli.solver.satisfy import GaveUpError, satisfy
from settled_reach_cli.solver.task import Atom, Formula, Operator, Variable, Way
from settled_reach_cli.solver.translation.story import Task
from settled_reach_cli.solver.translation.variables import FOR_PROMISES

_PATIENCE = 12  # steps spent on one aim before another gets a turn
_TURNS = 6  # how often in a run it takes up the same aim
_LOOKS = 8  # how many unheard items it considers before it takes a step at random
_NEWS = 40  # how many of the items that one change may have opened it keeps in mind
_IN_AN_ENCOUNTER = ("ask", "choose", "confront")
_PAUSE: Step = {"idle": 0}  # a minute's idling would let what the thought needs fade
_AT_WILL = ("location", "seen", "confidence", "encounter")  # variables that a player sets, in the order to do so


def _everything(project: Project) -> list[LineOrEvent]:
    return [*project.lines, *project.events.values()]


def _opened_by(project: Project) -> dict[str, list[LineOrEvent]]:
    """Return the items whose gates ask for each fact, NPC, line, event or variable."""
    found = defaultdict(list)
    for item in project.gated:
        parts = (part for gate in item.gates for part, helps in gate.parts if helps)
        names = (name for part in parts for name in (*part.facts, *part.npcs, *part.items, *part.variables))
        for name in dict.fromkeys(names):
            found[name].append(item)
    return dict(found)


def _tasks(project: Project) -> dict[tuple[str, Profile], Task]:
    """Return where runs share each character's task."""
    return {}


def _as_player(state: State) -> Relaxed:
    """Return the pass in which a player does again what they have done. A new source is an aim in its own right."""

    def ways(atom: Atom) -> list[Way]:
        return [way for way in atom.ways if (item := way.operator.item) and state.has_played(item.id)]

    return Relaxed(state, lambda atom: atom.variable.key[0] in _AT_WILL or atom.holds(state), ways)


class Seeker(Wanderer):
    """It goes after what has just opened, before that fades; then after anything unheard. It knows of no promise."""

    def __init__(self, state: State, dice: Dice) -> None:
        super().__init__(state, dice)
        self._project = project = state.project
        self._opened_by, tasks, key = (
            project.cached(_opened_by),
            project.cached(_tasks),
            (state.character, state.profile),
        )
        self._task = tasks.get(key) or tasks.setdefault(key, Task(state, FOR_PROMISES))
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
        if unsaid := [line for line in self._answers(state) if not state.has_played(line.id)]:
            return {"choose": self.dice.pick(unsaid).id}
        relaxed = _as_player(state)
        step = self._for_an_aim(relaxed)
        for _ in range(_LOOKS):
            if step:
                break
            self._aims += self._another(state)
            step = self._for_an_aim(relaxed)
        if step is None:
            return super().next_step(state)
        if state.encounter and not any(kind in step for kind in _IN_AN_ENCOUNTER):
            return self.leave(state, self._project.npcs[state.encounter.npc])
        return step

    def _for_an_aim(self, relaxed: Relaxed) -> Step | None:
        while self._aims:
            aim = self._aims[-1]
            if self._is_wanted(aim, relaxed.state) and (step := self._towards(aim, relaxed)):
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

    def _towards(self, item: LineOrEvent, relaxed: Relaxed) -> Step | None:
        """Return a step that brings the item nearer. All but those of an encounter wait until it is left."""
        able = (each for each in reversed(self._task.operators(item)) if each.steps and relaxed.can(each.condition))
        operator = next(able, None)
        if operator is None:
            return None
        need = operator.condition
        while earlier := list(relaxed.needs(need)):
            way = relaxed.best_way(self.dice.pick(earlier))
            assert way
            operator, need = way
        return self._taking(operator, need, relaxed)

    def _taking(self, operator: Operator, need: Formula, relaxed: Relaxed) -> Step | None:
        """Return the next step of an operator that lacks only what the player sets at will."""
        state = relaxed.state
        try:
            choice = satisfy(
                need, lambda each: each.read(state), lambda atom: relaxed.cost(atom) + 1 - atom.holds(state)
            )
        except GaveUpError:
            return None
        if choice is None or operator.steps is None:
            return None
        unmet = [each for each, mask in choice.items() if not each.within(mask).holds(state)]
        if any(each.key[0] not in _AT_WILL for each in unmet):
            return None
        if unmet:
            first = min(unmet, key=lambda each: _AT_WILL.index(str(each.key[0])))
            return self._setting(first, choice[first], state)
        item = operator.item
        if isinstance(item, Event):
            return self._attend(item, state)
        if item is None or item.is_monologue:
            return item and self._thinking(item, state)
        step = operator.steps(state)[0]
        if "choose" not in step:
            return self._hearing(item, step, state)
        # A player cannot say which reply is to come.
        offered = (line.id for line in options_on_offer(state) if self.cast.can_be_named(line))
        return {"choose": step["choose"]} if step["choose"] in offered else None

    def _setting(self, variable: Variable, mask: int, state: State) -> Step | None:
        match variable.key:
            case ("location",):
                places, wanted = self.dice.shuffled(self.cast.places), variable.within(mask)
                return next(({"enter": each} for each in places if wanted.holds(state.moved_to(each))), None)
            case (kind, str(name)) if npc := self._project.npcs.get(name):
                if kind != "encounter":
                    return self._visit("observe", npc, state)
                return self._confront(state, npc) if _is_with(state, npc) else self._visit("talk", npc, state)
        return None

    def _visit(self, kind: str, npc: Npc, state: State) -> Step | None:
        if not state.is_present(npc):
            return None
        if not npc.goes_to(state.location):
            return {"enter": self.dice.pick(npc.locations)}
        return {kind: self.cast.names[npc.id]} if kind == "observe" or npc.id in self.cast.speakers else None

    def _hearing(self, line: Line, step: Step, state: State) -> Step | None:
        """A player cannot say which line is to come, only ask about its topic."""
        npc = self._project.npc(step.get("confront") or step.get("ask") or step["talk"])
        if not _is_with(state, npc):
            return self._visit("talk", npc, state)
        if not is_eligible(line, now := follow_up_moment(state, npc)):
            return self._visit("confront" if "confront" in step else "talk", npc, state)
        offered = topics_on_offer(now) if any(each in self._project.npc_ids for each in line.topics) else line.topics
        ask = {"ask": self.cast.names[npc.id]}
        return next(({**ask, "topic": each} for each in line.topics if each in offered), ask)

    def _thinking(self, line: Line, state: State) -> Step | None:
        """Return the player's step that raises the thought's trigger."""
        when = line.when
        if when.trigger == "enter_location":
            return self._go(state)
        if when.trigger == "time_idle":
            return _PAUSE
        if when.trigger in ("observe_npc", "post_conversation"):
            anyone = self.dice.shuffled(self.cast.at(state.location, state))
            npc = self._project.npcs.get(when.npc) if when.npc else next(anyone, None)
            return self._visit("observe" if when.trigger == "observe_npc" else "talk", npc, state) if npc else None
        raising = (each for each in self.cast.events[state.character] if each.trigger == when.trigger)
        return next((step for each in raising if (step := self._attend(each, state))), None)


def _is_with(state: State, npc: Npc) -> bool:
    return state.encounter is not None and state.encounter.npc == npc.id


def _changed(occurrence: Occurrence) -> str | None:
    """Return the fact, event, variable or NPC that something new may turn on."""
    if occurrence.kind in (Kind.EVENT, Kind.VARIABLE) or (occurrence.kind == Kind.LEARNED and occurrence.who == PLAYER):
        return occurrence.subject
    if occurrence.kind in (Kind.RELATIONSHIP, Kind.MET, Kind.ATTRIBUTE, Kind.CAUGHT):
        return occurrence.to
    return None

"""The player who acts at random."""

from collections.abc import Callable, Sequence

from settled_reach_cli.analysis.playtest.cast import Cast
from settled_reach_cli.analysis.playtest.dice import Dice
from settled_reach_cli.engine.confrontation import grounds
from settled_reach_cli.engine.encounters import follow_up_moment
from settled_reach_cli.engine.occurrences import Occurrence
from settled_reach_cli.engine.selection import topics_on_offer
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.scenarios.offers import can_meet, options_on_offer
from settled_reach_cli.scenarios.steps import Step


class Wanderer:
    """Each kind of step that can be taken is as likely as any other, and so is each step of that kind.

    But it always answers a line that has options of its own.
    """

    def __init__(self, state: State, dice: Dice) -> None:
        self.cast, self.dice = state.project.cached(Cast), dice
        self._outside: list[Callable[[State], Step | None]] = [
            self._go,
            self._talk,
            self._observe,
            self._meet_event,
            lambda state: {"idle": 1},
        ]
        self._inside: list[Callable[[State, Npc], Step | None]] = [self._ask, self._choose, self._confront, self.leave]
        self._questions = [self._ask_openly, self._ask_topic, self._ask_about]

    def next_step(self, state: State) -> Step:
        if answers := self._answers(state):
            return {"choose": self.dice.pick(answers).id}
        if state.encounter:
            npc = state.project.npcs[state.encounter.npc]
            return next(step for kind in self.dice.shuffled(self._inside) if (step := kind(state, npc)))
        return next(step for kind in self.dice.shuffled(self._outside) if (step := kind(state)))

    def notice(self, happened: Sequence[Occurrence]) -> None:
        """It remembers nothing."""

    def leave(self, state: State, npc: Npc) -> Step:
        return {"leave": self.cast.names[npc.id]}

    def _answers(self, state: State) -> list[Line]:
        """Return the options that follow up the line just said."""
        if not (state.encounter and state.encounter.last in state.project.replies):
            return []
        return [line for line in options_on_offer(state) if line.when.replies_to and self.cast.can_be_named(line)]

    def _go(self, state: State) -> Step | None:
        places = self.dice.shuffled(self.cast.places)
        return next(({"enter": place} for place in places if place != state.location), None)

    def _talk(self, state: State) -> Step | None:
        here = self.dice.shuffled(self.cast.at(state.location, state))
        return next(({"talk": self.cast.names[npc.id]} for npc in here if npc.id in self.cast.speakers), None)

    def _observe(self, state: State) -> Step | None:
        here = self.cast.at(state.location, state)
        return {"observe": self.cast.names[self.dice.pick(here).id]} if here else None

    def _meet_event(self, state: State) -> Step | None:
        events = self.dice.shuffled(self.cast.events[state.character])
        return next((step for event in events if (step := self._attend(event, state))), None)

    def _attend(self, event: Event, state: State) -> Step | None:
        """Return the step that meets the event, or first goes to its place."""
        if not (all(gate.holds(state) for gate in event.gates) and can_meet(state, event)):
            return None
        return {"event": event.id} if event.location in (None, state.location) else {"enter": event.location}

    def _ask(self, state: State, npc: Npc) -> Step:
        return next(step for kind in self.dice.shuffled(self._questions) if (step := kind(state, npc)))

    def _ask_openly(self, state: State, npc: Npc) -> Step | None:
        return {"ask": self.cast.names[npc.id]}

    def _ask_topic(self, state: State, npc: Npc) -> Step | None:
        topics = topics_on_offer(follow_up_moment(state, npc))
        return {"ask": self.cast.names[npc.id], "topic": self.dice.pick(topics)} if topics else None

    def _ask_about(self, state: State, npc: Npc) -> Step | None:
        for other in self.dice.shuffled(self.cast.npcs):
            if other is not npc and state.has_heard_of(other.id):
                return {"ask": self.cast.names[npc.id], "about": self.cast.names[other.id]}
        return None

    def _choose(self, state: State, npc: Npc) -> Step | None:
        offered = [line for line in options_on_offer(state) if self.cast.can_be_named(line)]
        return {"choose": self.dice.pick(offered).id} if offered else None

    def _confront(self, state: State, npc: Npc) -> Step | None:
        has_just_confronted = state.encounter and state.encounter.outcome
        return {"confront": self.cast.names[npc.id]} if not has_just_confronted and grounds(state, npc) else None

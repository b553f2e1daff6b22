"""Events: met by the player, or automatic. And the steps that move the character on their way."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.model.content import Event, Line
from settled_reach_cli.solver.task import TRUE, Effect, Formula, Operator, Signal, all_of, any_of, regressed
from settled_reach_cli.solver.translation.outcome import Lies, Outcome, results_of
from settled_reach_cli.solver.translation.thoughts import Thoughts
from settled_reach_cli.solver.translation.variables import NEW_SCENE, Variables, remembered


class Events:
    def __init__(self, variables: Variables, lies: Lies, thoughts: Thoughts) -> None:
        self._variables, self._lies, self._thoughts, self._project = variables, lies, thoughts, variables.project

    def operator(self, event: Event, is_complete: bool) -> Operator:
        if not event.automatic:
            return self._met(event)
        return self._forced(event) if is_complete else self._awaited(event)

    def _can_happen(self, event: Event) -> Formula:
        return all_of(self._variables.is_ready(event), self._variables.at((event.location,) if event.location else ()))

    def _effects(self, event: Event) -> Sequence[Effect | Signal]:
        outcome = Outcome(self._variables, self._lies)
        outcome.play(event, is_proof=event.source in PROOF)
        if event.trigger:
            outcome.raise_trigger(event.trigger)
        return self._thoughts.ending(outcome)

    @remembered
    def _met(self, event: Event) -> Operator:
        return Operator(
            self._can_happen(event),
            lambda: self._effects(event),
            lambda state: [{"event": event.id}],
            results=results_of(self._variables, event),
            item=event,
            places=(event.location,) if event.location else (),
        )

    @remembered
    def _awaited(self, event: Event) -> Operator:
        """By the time that a witness has brought its prerequisites about, it has happened."""
        return Operator(
            any_of(self._can_happen(event), self._variables.played(event.id).equals(1)),
            lambda: self._effects(event),
            lambda state: [],
            results=results_of(self._variables, event),
            item=event,
            is_sure=False,
        )

    @remembered
    def _forced(self, event: Event) -> Operator:
        variables = self._variables
        return Operator(
            variables.at_end_of_step(all_of(self._can_happen(event), variables.played(event.id).equals(0))),
            lambda: self._effects(event),
            lambda state: [],
            item=event,
            is_forced=True,
            rank=self._ranks[event.id],
        )

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {event.id: rank for rank, event in enumerate(self._project.automatic_events, 1)}

    @cached_property
    def _places(self) -> list[str]:
        """Return where an automatic event waits."""
        return sorted({each.location for each in self._project.automatic_events if each.location})

    def with_arrivals(self, operators: Iterable[Operator]) -> Iterator[Operator]:
        """Yield them, and each again as the step that goes to its place, if an automatic event waits there.

        Anywhere else, that is no different from going there first.
        """
        for operator in operators:
            yield operator
            if operator.places and operator.places[0] in self._places:
                yield self._arriving(operator, operator.places, False)
            elif isinstance(item := operator.item, Line) and item.when.trigger == "enter_location":
                is_raised = not operator.is_forced and not item.when.npc
                yield from (self._arriving(operator, (place,), True) for place in self._places if is_raised)

    @remembered
    def _arriving(self, operator: Operator, places: tuple[str, ...], is_entering: bool) -> Operator:
        move: list[Effect | Signal] = [NEW_SCENE, Effect(TRUE, self._variables.moving_to(places[0]))]
        entering = [{"enter": places[0], "thought": operator.item.id}] if is_entering and operator.item else []
        return Operator(
            all_of(~self._variables.at(places), regressed(operator.condition, move)),
            lambda: [*move, *operator.effects],
            (lambda state: entering) if entering else operator.steps,
            results=operator.results,
            item=operator.item,
            is_sure=operator.is_sure,
        )

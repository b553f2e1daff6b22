"""What the game does while the player plays, by the settings under `assumed`.

It keeps within what the proofs allow a playthrough, so a run can never break a promise that they call kept.
"""

from collections.abc import Callable, Iterator

from settled_reach_cli.analysis.playtest.cast import Cast
from settled_reach_cli.analysis.playtest.dice import Dice
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.vocabulary import Phase, Relationship
from settled_reach_cli.scenarios.steps import Step

_PHASES = list(Phase)


class World:
    def __init__(self, now: Callable[[], State], dice: Dice) -> None:
        """`now` gives the run's state, which each step that is yielded may change."""
        self._now, state = now, now()
        self._cast, self._assumed = state.project.cached(Cast), state.project.config.assumed
        self._dice, self._first_phase = dice, _PHASES.index(state.phase)

    def minutes_in(self, seconds: int) -> int:
        """Return how many whole minutes pass in that long: the right number on average.

        The engine's clock has no seconds. If it ticked on every sixth step, what was learned on the fifth would fade
        at once. By chance, a fact lasts as long on average whenever it is learned.
        """
        minutes, rest = divmod(seconds, 60)
        return minutes + self._dice.happens(rest / 60)

    def after_encounter(self, npc: str) -> Iterator[Step]:
        """Yield the step by which a relationship grows, if enough talks have been had and the story has not set it."""
        standing = self._now().standing(npc)
        if standing.set_by_story:
            return
        for before, after, talks in (
            (Relationship.UNKNOWN, Relationship.KNOWN, self._assumed.talks_to_known),
            (Relationship.KNOWN, Relationship.FRIENDLY, self._assumed.talks_to_friendly),
        ):
            if standing.relationship == before and 0 < talks <= standing.interactions:
                yield {"set": {"relationship": {self._cast.names[npc]: str(after)}}}

    def at_minute(self, minute: int) -> Iterator[Step]:
        """Yield what happens as this minute begins."""
        assumed = self._assumed
        if assumed.phase_minutes and minute % assumed.phase_minutes == 0:
            phase = _PHASES[(self._first_phase + minute // assumed.phase_minutes) % len(_PHASES)]
            yield {"set": {"phase": str(phase)}}
        for npc in self._cast.npcs:
            if self._once_in(assumed.converse_minutes):
                yield from self._conversation(self._now(), npc)
        if self._cast.game_values and self._once_in(assumed.game_grant_minutes):
            yield {"set": {"variables": dict([self._dice.pick(self._cast.game_values)])}}
        if self._once_in(assumed.game_grant_minutes):
            state = self._now()
            for fact, level in self._dice.shuffled(self._cast.game_grants.get(state.character, ())):
                if state.fact_level(fact) < level:
                    yield {"learn": {"fact_id": fact, "confidence": str(level)}}
                    break

    def _once_in(self, minutes: int) -> bool:
        return minutes > 0 and self._dice.happens(1 / minutes)

    def _conversation(self, state: State, npc: Npc) -> Iterator[Step]:
        cast, dice = self._cast, self._dice
        place = dice.pick(npc.locations or cast.places or [None])
        other = next((each for each in dice.shuffled(cast.at(place, state)) if each is not npc), None)
        if other is None or not state.is_present(npc):
            return
        step: dict[str, object] = {"converse": [cast.names[npc.id], cast.names[other.id]]}
        if place == state.location:
            step["overheard" if dice.happens(self._assumed.overhear) else "seen"] = True
        yield step

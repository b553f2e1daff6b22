"""What the player could do now. Asking changes nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.conditions import Moment
from settled_reach_cli.engine.encounters import approached, follow_up_moment, grounds, options_moment
from settled_reach_cli.engine.selection import Odds, odds_at, options, topics_on_offer
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import act, finish, why_not_happen
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NOWHERE
from settled_reach_cli.scenarios.steps import Step, action_for, places_named, take, thoughts_in


class Draw(NamedTuple):
    """A point in a step at which a line is drawn."""

    line: Line  # the one that played
    odds: Odds
    step: Step  # with all before this point settled, and nothing after it
    thoughts: tuple[str, ...] | None  # those that played before it, if it is a thought

    def picking(self, state: State, line: Line) -> Step:
        """Return the step with this line in the place of the one that played. `state` is that before the step."""
        if self.thoughts is not None:
            return {**self.step, "thought": [*self.thoughts, line.id] if self.thoughts else line.id}
        step = {**self.step, "say": line.id}
        if "volunteers" in step:
            try:
                take(state, step)
            except SrError:  # after this line the NPC has no such news
                del step["volunteers"]
        return step


def without_picks(step: Step) -> Step:
    return {key: value for key, value in step.items() if key not in ("say", "thought")}


def draws_in(state: State, step: Step) -> Iterator[Draw]:
    """Yield the draws in a step taken from this state. Raises SrError if it cannot be taken."""
    turn = finish(act(state, action_for(state.project, step), *thoughts_in(state.project, step)))
    # Naming the reply would close an open question, unless its news is named too.
    fact = next((each.subject for each in turn.happened if each.why == "volunteered"), None)
    news = {"volunteers": fact} if fact else {}
    said = {"say": step["say"]} if "say" in step and "trigger" not in step else {}
    thoughts: tuple[str, ...] = ()
    for line, now in turn.drawn:
        if isinstance(now, Moment):
            yield Draw(line, odds_at(now), {**without_picks(step), **news}, None)
        else:
            yield Draw(line, odds_at(now), {**without_picks(step), **said}, thoughts)
            thoughts += (line.id,)


def options_on_offer(state: State) -> list[Line]:
    """Return the options, with those that follow up the last line first."""
    now = options_moment(state)
    return sorted(options(now), key=lambda line: not line.when.replies_to) if now else []


def topics_for(state: State, name: str) -> list[str]:
    if name not in state.project.npc_ids:
        return []
    npc = state.project.npc(name)
    return topics_on_offer(follow_up_moment(approached(state, npc), npc))


def events_on_offer(state: State) -> list[Event]:
    return [event for event in state.project.events.values() if can_meet(state, event)]


def can_meet(state: State, event: Event) -> bool:
    """Return whether an `event` step could name it now. That step goes to its place."""
    if event.automatic:
        return False
    return not why_not_happen(event, state.moved_to(event.location) if event.location else state)


def present(state: State) -> list[Npc]:
    return [npc for npc in state.project.npcs.values() if state.is_present(npc)]


def confrontable(state: State) -> list[Npc]:
    return [npc for npc in present(state) if grounds(state, npc)]


def places(project: Project) -> list[str]:
    return [*project.cached(places_named), NOWHERE]

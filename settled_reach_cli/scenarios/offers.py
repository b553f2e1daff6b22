"""What the player could do now. Asking changes nothing."""

from settled_reach_cli.engine.confrontation import grounds
from settled_reach_cli.engine.encounters import approached, follow_up_moment, options_moment
from settled_reach_cli.engine.selection import options, topics_on_offer
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import why_not_happen
from settled_reach_cli.model.content import Event, Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NOWHERE
from settled_reach_cli.scenarios.steps import places_named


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

"""What game code does in a playthrough, in words."""

from collections.abc import Iterator

from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import action_for


def game_acts(witness: Witness | None) -> tuple[str, ...]:
    """Return the acts that the witness rests on, each in words that follow "the game". Time and place are left out."""
    if witness is None:
        return ()
    project = witness.first_state.project
    return tuple(dict.fromkeys(act for step in witness.steps() for act in _acts(action_for(project, step), project)))


def _acts(action: actions.Action, project: Project) -> Iterator[str]:
    name = project.name_of
    if isinstance(action, actions.Learn):
        yield f"grants {action.fact} at {action.level}"
    elif isinstance(action, actions.Trigger) and action.trigger not in RAISED:
        yield f"raises {action.trigger}"
    elif isinstance(action, actions.Set):
        yield from (f"makes {name(npc)} {state}" for npc, state in action.relationships.items())
        yield from (f"has {name(npc)} known at {level}" for npc, level in action.confidence.items())
        yield from (f"adds the situation {each}" for each in sorted(action.situations or ()))
        for npc, keys in action.attributes.items():
            yield from (f"sets {name(npc)}'s {key} to {listing(sorted(keys[key])) or 'nothing'}" for key in keys)
        for npc, facts in action.npc_knows.items():
            yield from (f"has {name(npc)} know {fact} at {level}" for fact, level in facts.items())
        yield from (f"sets what {name(npc)} is known to know" for npc in action.knows_that)

"""What the player hears in place of a dormant greeting."""

from collections.abc import Callable
from functools import cache

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import moment
from settled_reach_cli.engine.selection import dialogue_odds
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import start, step
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.model.wording import plural, shortened


def heard_instead(analysis: Analysis, line: Line) -> str:
    """Return a sentence on what plays on an ordinary afternoon, in the first relationship that the greeting is for."""
    project, speakers = analysis.project, analysis.speakers.of(line).relationships
    if not speakers or line.when.replies_to:
        return ""
    owner = project.owners.get(line.id, "")
    npc = owner if owner in speakers else next(iter(speakers))
    character = line.when.character if line.when.character in project.characters else None
    location = line.when.location or project.npcs[npc].home
    return analysis.cached(_Fallbacks).heard(character, npc, speakers[npc][0], location)


class _Fallbacks:
    """Many greetings share one answer."""

    def __init__(self, analysis: Analysis) -> None:
        starts = cache(lambda character: start(analysis.project, character, analysis.profile))
        self.heard: Callable[[str | None, str, Relationship, str | None], str] = cache(
            lambda character, *setting: _heard(starts(character), *setting)
        )


def _heard(state: State, name: str, relationship: Relationship, location: str | None) -> str:
    npc = state.project.npcs[name]
    known = Level.NONE if relationship == Relationship.UNKNOWN else Level.KNOWS_OF
    state, _ = step(state, Set(location=location, relationships={name: relationship}, confidence={name: known}))
    if not state.is_present(npc):
        return ""
    odds = dialogue_odds(moment(state, npc)).weighted
    setting = f"With {npc.name} {relationship}, in the afternoon, the player hears"
    if not odds:
        return f"{setting} nothing at all instead."
    likeliest = max(odds, key=lambda pair: pair[1])[0]
    text = shortened(likeliest.text, 60)
    others = ""
    if len(odds) > 2:
        others = f" or one of {plural(len(odds) - 1, 'other line')}"
    elif len(odds) == 2:
        others = " or one other line"
    return f'{setting} {likeliest.id} ("{text}"){others} instead.'

"""Why no run could hear a line, where that is plain."""

from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.vocabulary import ARRIVAL, CONFRONTATION
from settled_reach_cli.model.wording import listing

_PLAYERS_SITUATIONS = {*DERIVED, ARRIVAL, CONFRONTATION}
_PLAYERS_TRIGGERS = {*RAISED, "enter_location", "time_idle", "post_conversation"}


def why_unheard(survey: Survey, line: Line) -> str:
    """Return words that follow "it", or nothing if more runs or another player might hear it."""
    when = line.when
    if cause := survey.cause(line):
        return "is dormant until greetings play" if cause.is_dormant else "is dead; `sr why` gives the cause"
    if when.trigger:
        if when.trigger not in survey.cached(_triggers_raised):
            return f"needs the trigger {when.trigger}, which only the game raises"
    elif _PLAYERS_SITUATIONS.isdisjoint(when.situations):
        return f"needs the situation {listing(when.situations, 'or')}, which only the game adds"
    return ""


def _triggers_raised(survey: Survey) -> set[str | None]:
    return {*_PLAYERS_TRIGGERS, *(event.trigger for event in survey.project.events.values())}

"""What each character can think as the game opens."""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.selection import why_not_thought
from settled_reach_cli.engine.step import start
from settled_reach_cli.model.content import Line

OPENING_TRIGGERS = ("enter_location", "time_idle")


def opening_thoughts(analysis: Analysis, character: str) -> list[Line]:
    """Return the thoughts that can play on arriving or idling, on the character's starting knowledge alone."""
    state = start(analysis.project, character, analysis.profile)
    return [
        line
        for trigger in OPENING_TRIGGERS
        for line in analysis.project.thoughts_on(trigger)
        if line.when.character == character
        and not why_not_thought(line, state.moved_to(line.when.location), Cue(trigger))
    ]

"""A line or event is marked `ending: true`, but can never play for anyone.

The story cannot end there, whatever the cause: even one that is otherwise only a warning, or a greeting that the game
skips for now.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Problems, Rule, line_id
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.solver.task import TRUE
from settled_reach_cli.solver.translation.indexes import is_for
from settled_reach_cli.solver.witness import Answer, Goal

if TYPE_CHECKING:
    from settled_reach_cli.analysis.checks.found import Found

BAD = """\
role: pilot
lines:
  - id: pilot_casts_off
    text: "Away we go."
    ending: true
    access: [public]
    situation: [greeting]
"""
GOOD = BAD.replace("greeting", "routine")


def _words(analysis: Analysis, item: LineOrEvent) -> tuple[str, str]:
    message, cause = f"{item.id} is an ending, but it can never play.", analysis.cause(item)
    if cause and not cause.is_dormant:
        return f"{message} {cause.message}", cause.help
    cure = (
        f"Open a way to it, or take `ending` off it. `sr why {item.id}` says what stops it; or shows a way "
        "in which game code undoes what the story has set, which does not count."
    )
    return f"{message} {cause.message}" if cause else message, cure


def check(analysis: Analysis) -> Problems:
    for item in filter(analysis.cause, analysis.project.endings):
        yield RULE.problem(item.origin.at("ending"), *_words(analysis, item), line_id(item))


def search(analysis: Analysis, reach: Reach) -> Iterator["Found"]:
    """Yield what `sr prove` finds. A witness has no steps, since the ending is out of reach from the start."""
    from settled_reach_cli.analysis.checks.found import Found, endings_of, undecided

    for item in endings_of(reach):
        answer = _for_anyone(analysis, reach, item)
        if answer.is_ruled_out:
            start = reach.solver.reach(Goal(TRUE)).witness
            yield Found(item, reach.character, *_words(analysis.strict, item), start, (item.id,))
        elif not answer.witness:
            yield undecided(item, reach, f"the ending {item.id} can play", answer)


def _for_anyone(analysis: Analysis, reach: Reach, item: LineOrEvent) -> Answer:
    """Ask the reach at hand first, which settles nearly all; and then everyone's."""
    answer = reach.solver.reach(reach.task.playing(item))
    if answer.witness:
        return answer
    everyone = analysis.reaches(None, reach.rules, reach.budget).values()
    hearers = (x for x in everyone if is_for(item, x.character, analysis.project))
    answers = [each.solver.reach(each.task.playing(item)) for each in hearers]
    return min(answers, key=lambda each: (not each.witness, each.is_ruled_out))


RULE = Rule("unplayable-ending", Severity.ERROR, __doc__, BAD, GOOD, check, takes_search=True)

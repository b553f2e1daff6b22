from settled_reach_cli.analysis.checks.speech import unanswered_options
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.vocabulary import Severity

_STORY = """\
role: pilot
lines:
  - id: pilot_waits
    text: "Tide's turning."
    access: [public]
    situation: [routine]
  - id: ask_the_fare
    text: "How much?"
    speaker: player
    access: [public]
    situation: [routine]
  - id: pilot_fare
    text: "Two bits."
    replies_to: ask_the_fare
    once: true
"""
BAD = _STORY
GOOD = f"""{_STORY}\
  - id: pilot_fare_again
    text: "Same as it was."
    replies_to: ask_the_fare
    priority: 4
"""

RULE = Rule(
    name="unanswered-option",
    severity=Severity.WARNING,
    summary="An option that has replies can be chosen when none of them can play.",
    explanation=("The NPC then says nothing. Replies are picked after the option's own effects, so those count too."),
    bad=BAD,
    good=GOOD,
    search=unanswered_options,
)

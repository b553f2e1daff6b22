from settled_reach_cli.analysis.checks.losses import lost_lines
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.vocabulary import Severity

_STORY = """\
role: pilot
lines:
  - id: pilot_waits
    text: "Tide's turning."
    access: [public]
    situation: [routine]
events:
  - id: buy_a_ticket
    prerequisites:
      unless: {played: [spend_the_fare]}
  - id: board_the_ferry
    prerequisites:
      played: [buy_a_ticket]
  - id: spend_the_fare
"""
BAD = _STORY
GOOD = f"""{_STORY}\
    prerequisites:
      played: [buy_a_ticket]
"""

RULE = Rule(
    name="lost-line",
    severity=Severity.WARNING,
    summary="One step loses lines for good, because it closes something that they wait on.",
    explanation=(
        "An item waits on what it names in `played`, `since` or `replies_to`, and on the sources of the facts and "
        "values that it needs. There is one finding for each cause. It does not name what the writer has plainly "
        "chosen: a line closed by its own conditions, a reply, the other side of a fork whose taken side leads "
        "somewhere, what follows a lie that its teller has retired, or a loss after an ending. A deadline is such a "
        "fork if its own `unless` names what would have called it off."
    ),
    bad=BAD,
    good=GOOD,
    search=lost_lines,
)

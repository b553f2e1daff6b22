from settled_reach_cli.analysis.checks.losses import dead_ends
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
    ending: true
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
    name="dead-end",
    severity=Severity.ERROR,
    summary="The player can come to where no ending has played, and none can.",
    explanation=(
        "Mark each line or event at which the story may end with `ending: true`. The finding stands on the step "
        "that loses the last of them. A character who can reach no ending from the start is not checked, and is "
        "named."
    ),
    bad=BAD,
    good=GOOD,
    search=dead_ends,
)

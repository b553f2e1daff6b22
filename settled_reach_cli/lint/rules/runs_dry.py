from settled_reach_cli.analysis.checks.speech import dry_npcs
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.vocabulary import Severity

_STORY = """\
role: pilot
lines:
  - id: pilot_waits
    text: "Tide's turning."
    access: [public]
    situation: [routine]
    once: true
"""
BAD = _STORY
GOOD = f"""{_STORY}\
  - id: pilot_still_waits
    text: "Still turning."
    access: [public]
    situation: [routine]
"""

RULE = Rule(
    name="runs-dry",
    severity=Severity.WARNING,
    summary="An NPC who is there, and is no enemy, can be left with nothing to say ever again.",
    explanation=(
        "It fires when every line of theirs, replies included, can be used up or closed for good. It is quiet once "
        "an ending has played."
    ),
    bad=BAD,
    good=GOOD,
    search=dry_npcs,
)

from settled_reach_cli.lint.rule import Rule, from_loading
from settled_reach_cli.model.vocabulary import Severity

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    moods: [warm]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    mood: [warm]
"""


RULE = Rule(
    name="unknown-key",
    severity=Severity.ERROR,
    summary="A key is not part of the format.",
    explanation=(
        "The game ignores keys that it does not know, so a misspelt `prerequisites` leaves a line "
        "ungated. List the game's own keys under `extra_keys` in sr.yaml, and sr passes over them. "
        "A key that sr has anywhere in its format cannot be listed."
    ),
    bad=BAD,
    good=GOOD,
    check=from_loading("unknown-key"),
)

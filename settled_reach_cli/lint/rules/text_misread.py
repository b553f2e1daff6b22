from settled_reach_cli.lint.rule import Rule, from_loading
from settled_reach_cli.model.vocabulary import Severity

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: Wait at gate #2 for me.
    access: [public]
    situation: [routine]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Wait at gate #2 for me."
    access: [public]
    situation: [routine]
"""


RULE = Rule(
    name="text-misread",
    severity=Severity.ERROR,
    summary="YAML reads a text as something other than what was typed.",
    explanation=(
        "Unquoted, a ` #` starts a comment, a `[` starts a list, and `*`, `&` or `!` take the first word."
        " A text that starts and ends with an apostrophe loses both. The player would get a cut line, or none. "
        "Double quotes keep every character but a backslash, which is typed twice there. Where YAML's reading "
        "may be the one meant, as with a ` # ` that could start a real comment, it is only a warning."
    ),
    bad=BAD,
    good=GOOD,
    check=from_loading("text-misread"),
)

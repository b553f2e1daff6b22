from settled_reach_cli.lint.rule import Rule, from_loading
from settled_reach_cli.model.vocabulary import Severity

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    tags: [[[[[[[[deep]]]]]]]]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    tags: [shallow]
"""


RULE = Rule(
    name="over-limit",
    severity=Severity.ERROR,
    summary="The file is too large, too deeply nested, or expands too much.",
    explanation=(
        "Such a file could stall the check, so it is not read. The limits are 20 MB for YAML, 200 MB for a "
        "translation or voice.lock, 64 levels, and "
        "aliases that expand a file a hundredfold. Raise them under `limits` in sr.yaml."
    ),
    bad=BAD,
    good=GOOD,
    check=from_loading("over-limit"),
    settings="limits: {depth: 8}\n",
)

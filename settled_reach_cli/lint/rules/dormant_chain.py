from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.lint.rule import Rule, from_analysis
from settled_reach_cli.model.vocabulary import Severity

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [greeting]
    grants: [{fact_id: world.gate_shut, confidence: knows_of}]
  - id: pilot_gate
    text: "So you heard."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    grants: [{fact_id: world.gate_shut, confidence: knows_of}]
  - id: pilot_gate
    text: "So you heard."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""


RULE = Rule(
    name="dormant-chain",
    severity=Severity.WARNING,
    summary="A line needs a fact that only dormant lines grant.",
    explanation=("Greetings do not play in the game yet, so neither does anything that waits for what they teach."),
    bad=BAD,
    good=GOOD,
    check=from_analysis("dormant-chain", Reason.WAITS_ON_GREETING),
)

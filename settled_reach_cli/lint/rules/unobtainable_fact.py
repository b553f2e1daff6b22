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
    situation: [routine]
    grants: [{fact_id: world.gate_shut, confidence: suspects}]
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
    name="unobtainable-fact",
    severity=Severity.ERROR,
    summary="A line or event needs a fact at a level that no playthrough reaches.",
    explanation=(
        "Once any line or event grants a fact, that fact comes only from grants, starting knowledge, and "
        "NPCs who would share it. The finding names the broken link: a grant too low, a cycle, or a "
        "source that is dead or another character's. Mark a fact `external: true` if game code grants it "
        "too. It also fires for a `played`, an `any_of` or a variable's value that is out of reach, for a reply to a "
        "line that never plays, and for a speaker who is never there."
    ),
    bad=BAD,
    good=GOOD,
    check=from_analysis("unobtainable-fact", Reason.OUT_OF_REACH),
)

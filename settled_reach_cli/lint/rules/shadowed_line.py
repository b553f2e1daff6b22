from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.lint.rule import Rule, from_analysis
from settled_reach_cli.model.vocabulary import Severity

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
character: detective
lines:
  - id: idle
    text: "Quiet night."
    trigger: time_idle
    priority: 6
  - id: idle_gate
    text: "Quiet, with the gate shut."
    trigger: time_idle
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
character: detective
lines:
  - id: idle
    text: "Quiet night."
    trigger: time_idle
    priority: 4
  - id: idle_gate
    text: "Quiet, with the gate shut."
    trigger: time_idle
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""


RULE = Rule(
    name="shadowed-line",
    severity=Severity.WARNING,
    summary="Whenever this line is eligible, another beats it.",
    explanation=(
        "A thought loses to any eligible thought of higher `priority`, as does an NPC's line to another of theirs, "
        "and a reply to another reply to the same option. A public greeting loses to a closer one. "
        "Several lines may cover it between them. Starting knowledge counts, as does any fact that "
        "must be learned on the way, since it stays suspected for good. A line with `once` or a `cooldown` "
        "shadows nothing."
    ),
    bad=BAD,
    good=GOOD,
    check=from_analysis("shadowed-line", Reason.OUTRANKED),
)

from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.outranked import tied_reveals
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.problems import Problem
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
  - id: idle_gate
    text: "Quiet, with the gate shut."
    trigger: time_idle
    priority: 5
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
  - id: idle_gate
    text: "Quiet, with the gate shut."
    trigger: time_idle
    priority: 6
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""


def check(survey: Survey) -> Iterator[Problem]:
    for line, looser in tied_reveals(survey.project, survey.focus):
        if not survey.cause(line):
            message = (
                f"It needs more than {looser.id} does, but ties with it at priority {line.priority}, so it plays "
                f"only by chance."
            )
            yield Problem(
                "tied-reveal", line.origin.at("priority"), message, f"Give it `priority: {line.priority + 1}`.", line.id
            )


RULE = Rule(
    name="tied-reveal",
    severity=Severity.INFO,
    summary="A later reveal ties in priority with an earlier thought.",
    explanation=("Both are eligible once the player knows more, so the reveal plays only by chance."),
    bad=BAD,
    good=GOOD,
    check=check,
)

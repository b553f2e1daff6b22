from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, mentions_of
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import is_reserved
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import shown

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "The gate is shut, then."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: progress.act_two, min_confidence: knows_of}]
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "The gate is shut, then."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    for mention in mentions_of(project, "fact", set(filter(is_reserved, project.used_names("fact")))):
        if mention.declares:
            yield Problem(
                "reserved-fact",
                mention.origin,
                f"{shown(mention.name)} is a progress flag. It may be catalogued, but not gated on or granted.",
                "Leave it to the game's own code.",
                severity=Severity.INFO,
            )
            continue
        yield Problem(
            "reserved-fact",
            mention.origin,
            f"{shown(mention.name)} is a progress flag, and the game does not gate on those.",
            "Use the fact that the player finds at this point, or a relationship.",
            mention.line_id,
        )


RULE = Rule(
    name="reserved-fact",
    severity=Severity.ERROR,
    summary="A progress.* fact is gated on or granted.",
    explanation=(
        "The game keeps that category out of prerequisites. Mark the story's progress with relationships,"
        " and with the facts that the player has found. To list one in the catalog is only an info."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)

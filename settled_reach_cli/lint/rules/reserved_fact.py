from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.rule import Rule, mentions_of
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import RESERVED_CATEGORY, Severity
from settled_reach_cli.model.wording import shown

BAD = """\
facts:
  - id: progress.act_two
    description: The gate is shut.
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
"""


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project
    reserved = {name for name in project.used_names("fact") if name.startswith(RESERVED_CATEGORY + ".")}
    for mention in mentions_of(project, "fact", reserved):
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
    summary="A progress.* fact is declared or used.",
    explanation=(
        "The game keeps that category out of prerequisites. Mark the story's progress with relationships,"
        " and with the facts that the player has found."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)

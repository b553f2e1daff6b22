from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.rule import Rule, mentions_of
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import did_you_mean, shown

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
scenario: hello
steps:
  - talk: pilot
    say: pilot_helo
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
scenario: hello
steps:
  - talk: pilot
    say: pilot_hello
"""


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project
    if project.has_unopened_file:
        return
    for kind, known in (
        ("line", project.lines_by_id.keys()),
        ("event", project.events.keys()),
        ("triangle", project.triangles.keys()),
    ):
        unknown = (
            project.used_names(kind) - known - project.unread_words(kind + "s") - {each.id for each in project.unread}
        )
        for mention in mentions_of(project, kind, unknown):
            if not mention.declares:
                cure = did_you_mean(mention.name, known, f"Correct the name, or add the {kind}.")
                yield Problem(
                    "unknown-id", mention.origin, f"There is no {kind} {shown(mention.name)}.", cure, mention.line_id
                )


RULE = Rule(
    name="unknown-id",
    severity=Severity.ERROR,
    summary="A line, event or triangle is named that does not exist.",
    explanation=(
        "Scenarios name lines, events and triangles, and effects name triangles. This finds a stale name "
        "without playing anything."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)

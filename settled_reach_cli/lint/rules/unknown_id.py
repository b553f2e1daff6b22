from collections.abc import Iterator

from settled_reach_cli.analysis.survey import Survey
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
    for kind, nouns, registries in (
        ("line", ("line",), [project.lines_by_id]),
        ("event", ("event",), [project.events]),
        ("item", ("line", "event"), [project.lines_by_id, project.events]),
        ("triangle", ("triangle",), [project.triangles]),
    ):
        unknown = project.used_names(kind).difference(*registries)
        if not unknown:
            continue
        unknown -= project.unread_words(*(noun + "s" for noun in nouns))
        unknown -= {each.id for each in project.unread if each.section != "promises"}
        known, what = [name for registry in registries for name in registry], " or ".join(nouns)
        for mention in mentions_of(project, kind, unknown):
            if not mention.declares:
                cure = did_you_mean(mention.name, known, f"Correct the name, or add the {what}.")
                if kind == "item" and mention.name in project.facts:
                    cure = f"That is a fact. A block asks for one with `facts: [{{fact_id: {mention.name}}}]`."
                yield Problem(
                    "unknown-id", mention.origin, f"There is no {what} {shown(mention.name)}.", cure, mention.line_id
                )


RULE = Rule(
    name="unknown-id",
    severity=Severity.ERROR,
    summary="A line, event or triangle is named that does not exist.",
    explanation=(
        "Scenarios name lines, events and triangles; `played` and a promise's `never` name lines and events; and "
        "effects name triangles. This finds a stale name without playing anything."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)

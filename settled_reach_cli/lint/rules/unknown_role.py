from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, mentions_of
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import ANY_ROLE, Severity
from settled_reach_cli.model.wording import did_you_mean, listing, shown

BAD = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
role: pilots
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""
GOOD = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    if project.has_unopened_file:
        return
    unknown = project.used_names("role") - project.roles.keys() - {ANY_ROLE} - project.unread_words("npcs")
    seen = set()
    for mention in mentions_of(project, "role", unknown):
        if (mention.name, mention.origin.path) not in seen:
            seen.add((mention.name, mention.origin.path))
            cure = did_you_mean(mention.name, project.roles, f"The roles are {listing(project.roles, most=10)}.")
            message = f"No NPC has the role {shown(mention.name)}, so nobody says its lines."
            yield Problem("unknown-role", mention.origin, message, f"{cure} Or give an NPC this role.", mention.line_id)


RULE = Rule(
    name="unknown-role",
    severity=Severity.WARNING,
    summary="No registered NPC has this role.",
    explanation=("Nobody can say the role's lines. It is reported once in each file that uses the role."),
    bad=BAD,
    good=GOOD,
    check=check,
    needs_registry=True,
)

"""No registered NPC has this role.

Nobody can say the role's lines. It is reported once in each file that uses the role.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import ADA, HELLO
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of
from settled_reach_cli.model.vocabulary import ANY_ROLE, Severity
from settled_reach_cli.model.wording import did_you_mean, listing, shown

BAD = ADA + HELLO.replace("role: pilot", "role: pilots")
GOOD = ADA + HELLO


def check(analysis: Analysis) -> Problems:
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
            yield RULE.problem(mention.origin, message, f"{cure} Or give an NPC this role.", mention.line_id)


RULE = Rule("unknown-role", Severity.WARNING, __doc__, BAD, GOOD, check, needs_registry=True)

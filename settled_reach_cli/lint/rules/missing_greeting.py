from collections.abc import Iterator

from settled_reach_cli.analysis.coverage.pools import may_have_unread_lines, missing_greetings, pools
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

BAD = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
    tier: 1
role: pilot
lines:
  - id: ada_new
    text: "Ticket?"
    access: [public]
    situation: [greeting]
  - id: ada_friend
    text: "Your usual seat."
    access: [peer, insider]
    situation: [greeting]
  - id: ada_official
    text: "Officer."
    access: [authority]
    situation: [greeting]
"""
GOOD = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
    tier: 1
role: pilot
lines:
  - id: ada_new
    text: "Ticket?"
    access: [public]
    situation: [greeting]
  - id: ada_friend
    text: "Your usual seat."
    access: [peer, insider]
    situation: [greeting]
  - id: ada_official
    text: "Officer."
    access: [authority]
    situation: [greeting]
  - id: ada_cross
    text: "You have a nerve."
    access: [peer, insider]
    situation: [greeting]
    mood: [frustrated]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    for pool in pools(project):
        missing = missing_greetings(pool.lines) if pool.npc.tier == 1 else []
        if missing and pool.npc.declared and not may_have_unread_lines(project, pool.npc):
            kinds = (
                f"{each.purpose} (access: "
                f"[{', '.join(each.access)}]{', mood: [' + ', '.join(each.moods) + ']' if each.accepts else ''})"
                for each in missing
            )
            message = f"{pool.label} is tier 1, and has no greeting for {listing(kinds, 'or')}."
            cure = f"`sr new greetings --npc {pool.npc.short}` adds them, ready to write."
            yield Problem("missing-greeting", pool.origin, message, cure, subject=pool.label, also_in=pool.paths)


RULE = Rule(
    name="missing-greeting",
    severity=Severity.WARNING,
    summary="A tier 1 NPC lacks one of the four greetings.",
    explanation=(
        "They owe one for a first meeting (public), a familiar face (peer or insider; warm, content or no"
        " mood), someone investigating them (authority), and after a confrontation (peer or insider; "
        "frustrated)."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    needs_registry=True,
)

"""A tier 1 NPC lacks one of the four greetings.

They owe one for a first meeting (public), a familiar face (peer or insider; warm, content or no mood), someone
investigating them (authority), and after a confrontation (peer or insider; frustrated).
"""

from settled_reach_cli.analysis.coverage.pools import may_have_unread_lines, missing_greetings, pools
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import ADA, PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

BAD = (
    f"{ADA}    tier: 1\n{PILOT}"
    + says("ada_new", "Ticket?", "public", "greeting")
    + says("ada_friend", "Your usual seat.", "peer, insider", "greeting")
    + says("ada_official", "Officer.", "authority", "greeting")
)
GOOD = BAD + says("ada_cross", "You have a nerve.", "peer, insider", "greeting") + "    mood: [frustrated]\n"


def check(analysis: Analysis) -> Problems:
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
            yield RULE.problem(pool.origin, message, cure, subject=pool.label, also_in=pool.paths)


RULE = Rule("missing-greeting", Severity.WARNING, __doc__, BAD, GOOD, check, needs_registry=True)

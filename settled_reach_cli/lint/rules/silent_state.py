"""An NPC has nothing to say in some relationship and time of day.

The player talks to them and gets silence, whatever is known and wherever they are. Hostile counts only for tier 1 NPCs.
With no registry, each role is checked at each of its locations.
"""

from settled_reach_cli.analysis.coverage.pools import cells_in_words, may_have_unread_lines, pools, silent_cells
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import ADA, HELLO
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.vocabulary import Relationship, Severity

BAD = ADA + HELLO.replace("[public]", "[peer]")
GOOD = ADA + HELLO


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    for pool in pools(project):
        silent = silent_cells(analysis, pool)
        if not silent or (pool.npc.origin and not pool.npc.declared) or may_have_unread_lines(project, pool.npc):
            continue
        tiers = dict.fromkeys("hostile" if each == Relationship.HOSTILE else "public" for each, _ in silent)
        access = " and one with ".join(f"`access: [{tier}]`" for tier in tiers)
        message = f"{pool.label} has nothing to say {cells_in_words(silent)}."
        cure = f"Add a line with {access}, in `situation: [routine]`."
        yield RULE.problem(pool.origin, message, cure, subject=pool.label, also_in=pool.paths)


RULE = Rule("silent-state", Severity.WARNING, __doc__, BAD, GOOD, check)

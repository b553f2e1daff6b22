"""A line's conditions exclude each other, or its NPC's.

No relationship satisfies all of its access, trust, situation and prerequisites; or its NPC never goes to its location,
or never gives its outcome; or its `unless` holds whenever the rest does; or it needs itself to have played. It is only
a warning where the proof rests on something assumed, or on a guess at who speaks.
"""

from settled_reach_cli.analysis.speakers import Reason, conflict_with
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule, from_analysis
from settled_reach_cli.loading.infer_npcs import is_surely
from settled_reach_cli.model.vocabulary import Severity

BAD = HELLO.replace("[public]", "[authority]") + "    trust: secret\n"
GOOD = BAD.replace("[authority]", "[insider]")


def check(analysis: Analysis) -> Problems:
    yield from from_analysis("impossible-gate", Reason.CONFLICT)(analysis)
    project = analysis.project
    # With no registry, someone else of the role might say it; but it is hardly what the writer meant.
    for line in project.lines if project.owners else ():
        if not line.when.has_only_fact_gates and line.id in project.owners and not analysis.speakers.of(line).conflict:
            npc = project.npcs[project.owners[line.id]]
            if is_surely(npc, line) and (cause := conflict_with(line.when, npc)):
                message = f"This seems to be {npc.name}'s line, and they can never say it. {cause.message}"
                yield RULE.problem(line.origin.at(*cause.at), message, cause.help, line.id, Severity.WARNING)


RULE = Rule("impossible-gate", Severity.ERROR, __doc__, BAD, GOOD, check)

"""A progress.* fact is gated on or granted.

The game keeps that category out of prerequisites. Mark the story's progress with relationships, and with the facts that
the player has found. To list one in the catalog is only an info.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import GATE_SHUT, PILOT, needing, says
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of
from settled_reach_cli.model.project import is_reserved
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import shown

BAD = PILOT + says("pilot_hello", "The gate is shut, then.") + needing("knows_of", "progress.act_two")
GOOD = GATE_SHUT + BAD.replace("progress.act_two", "world.gate_shut")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    for mention in mentions_of(project, "fact", set(filter(is_reserved, project.used_names("fact")))):
        if mention.declares:
            message = f"{shown(mention.name)} is a progress flag. It may be catalogued, but not gated on or granted."
            yield RULE.problem(mention.origin, message, "Leave it to the game's own code.", severity=Severity.INFO)
        else:
            message = f"{shown(mention.name)} is a progress flag, and the game does not gate on those."
            cure = "Use the fact that the player finds at this point, or a relationship."
            yield RULE.problem(mention.origin, message, cure, mention.line_id)


RULE = Rule("reserved-fact", Severity.ERROR, __doc__, BAD, GOOD, check)

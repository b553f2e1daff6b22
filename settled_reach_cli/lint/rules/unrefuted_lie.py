"""A lie can never be found out.

A line marked `lie` should grant a fact that something obtainable contradicts. Otherwise the player believes it for
good.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import CONTRADICTS, GATE_OPEN, GATE_SHUT, PILOT, granting, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

_LIE = says("pilot_hello", "Gate's shut. Go home.") + "    lie: true\n" + granting("knows_of")
BAD = GATE_SHUT + GATE_OPEN + PILOT + _LIE
GOOD = GATE_SHUT + GATE_OPEN + CONTRADICTS + "    external: true\n" + PILOT + _LIE


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    unsure = project.unread_words("facts")
    for line in [each for each in project.lines if each.lie]:
        told = [grant.fact for grant in line.grants]
        hearers = [reach for reach in analysis.reach_intended.values() if reach.can_play(line)]
        truths = sorted({other for fact in told for other in project.contradictions.get(fact, ())})
        if not hearers or any(fact in unsure or fact not in project.facts for fact in told):
            continue
        if any(reach.can_learn(fact) for reach in hearers for fact in truths):
            continue
        if not told:
            message = "This lie grants nothing, so nothing can contradict it."
            cure = "Add `grants:` with the false fact, or remove `lie`."
        elif truths:
            message = f"Only {listing(truths)} contradicts this lie, and nobody who hears it can learn that."
            cure = "Give the truth a source that they can reach."
        else:
            message = f"Nothing contradicts {listing(told, 'or')}, so this lie is never found out."
            cure = f"In the catalog, give the true fact `contradicts: [{told[0]}]`."
        yield RULE.problem(line.origin.at("lie"), message, cure, line.id)


RULE = Rule("unrefuted-lie", Severity.WARNING, __doc__, BAD, GOOD, check)

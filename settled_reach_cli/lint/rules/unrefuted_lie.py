from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
  - id: world.gate_open
    description: The gate is open.
role: pilot
lines:
  - id: pilot_hello
    text: "Gate's shut. Go home."
    access: [public]
    situation: [routine]
    lie: true
    grants: [{fact_id: world.gate_shut, confidence: knows_of}]
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
  - id: world.gate_open
    description: The gate is open.
    contradicts: [world.gate_shut]
    external: true
role: pilot
lines:
  - id: pilot_hello
    text: "Gate's shut. Go home."
    access: [public]
    situation: [routine]
    lie: true
    grants: [{fact_id: world.gate_shut, confidence: knows_of}]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    unsure = project.unread_words("facts")
    for line in project.lines:
        if not line.lie:
            continue
        told = [grant.fact for grant in line.grants]
        hearers = [reach for reach in analysis.reach_intended.values() if reach.can_play(line)]
        truths = sorted({other for fact in told for other in project.contradictions.get(fact, ())})
        if not hearers or any(fact in unsure or fact not in project.facts for fact in told):
            continue
        if any(reach.can_learn(fact) for reach in hearers for fact in truths):
            continue
        if not told:
            message, cure = (
                "This lie grants nothing, so nothing can contradict it.",
                "Add `grants:` with the false fact, or remove `lie`.",
            )
        elif truths:
            message = f"Only {listing(truths)} contradicts this lie, and nobody who hears it can learn that."
            cure = "Give the truth a source that they can reach."
        else:
            message = f"Nothing contradicts {listing(told, 'or')}, so this lie is never found out."
            cure = f"In the catalog, give the true fact `contradicts: [{told[0]}]`."
        yield Problem("unrefuted-lie", line.origin.at("lie"), message, cure, line.id)


RULE = Rule(
    name="unrefuted-lie",
    severity=Severity.WARNING,
    summary="A lie can never be found out.",
    explanation=(
        "A line marked `lie` should grant a fact that something obtainable contradicts. Otherwise the "
        "player believes it for good."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)

import re
from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, from_loading
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    prerequisites:
      knows: world.gate_shut
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    for problem in from_loading("legacy-syntax")(analysis):
        facts = _nearest_facts(analysis.project, problem.subject)
        more = f" No fact has the workshop's name; the nearest are {listing(facts)}." if facts else ""
        yield problem._replace(help=problem.help + more, subject="")


def _nearest_facts(project: Project, words: str) -> list[str]:
    """Those that share the most word stems with it, in their id or else their description."""

    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())}

    wanted = stems(words)
    scores = {
        fact.id: 2 * len(wanted & stems(fact.id.partition(".")[2])) + len(wanted & stems(fact.description))
        for fact in (project.facts.values() if wanted else ())
    }
    return [fact for fact in sorted(scores, key=lambda fact: -scores[fact])[:3] if scores[fact]]


RULE = Rule(
    name="legacy-syntax",
    severity=Severity.ERROR,
    summary="A workshop form or planning shorthand is used.",
    explanation=(
        "The game reads none of `prerequisite:`, `knowledge:`, `understands` and `response_branches`, nor"
        " shorthand such as `knows:`, `friend:` and `met:`. The finding shows the form that it does read."
        " Nothing else is reported on that line until it is converted."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)

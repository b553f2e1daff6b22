"""A workshop form or planning shorthand is used.

The game reads none of `prerequisite:`, `knowledge:`, `understands` and `response_branches`, nor shorthand such as
`knows:`, `friend:` and `met:`. The finding shows the form that it does read. Nothing else is reported on that line
until it is converted.
"""

import re

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import GATE_SHUT, HELLO, needing, prerequisite
from settled_reach_cli.lint.rule import Problems, Rule, from_loading
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

BAD = GATE_SHUT + HELLO + prerequisite("knows: world.gate_shut")
GOOD = GATE_SHUT + HELLO + needing("knows_of")


def check(analysis: Analysis) -> Problems:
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


RULE = Rule("legacy-syntax", Severity.ERROR, __doc__, BAD, GOOD, check)

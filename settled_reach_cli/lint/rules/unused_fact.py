"""Nothing needs a catalogued fact.

No gate, promise, secret, triangle, lie or contradiction names it, so learning it changes nothing.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.encounters import facts_in_grounds
from settled_reach_cli.lint.examples import GATE_SHUT, HELLO, needing
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import is_reserved
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural

BAD = GATE_SHUT + HELLO
GOOD = BAD + needing("suspects")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    if "facts" in project.inferred or project.has_unopened_file:
        return
    unused = project.facts.keys() - {need.fact for need in project.needs}
    unused -= facts_in_grounds(project) | project.unread_words() | project.promises_on.keys()
    unused -= {fact for triangle in project.triangles.values() for fact in triangle.facts}
    if unused:
        unused -= {
            grant.fact for item in project.givers if isinstance(item, Line) and item.lie for grant in item.grants
        }
        gates = (gate for group in (project.gated, project.npcs.values()) for x in group for gate in x.gates)
        unused -= {fact for gate in gates for fact in gate.facts}
    for fact in project.facts.values():
        if fact.id in unused and not is_reserved(fact.id):
            cure = "Gate a line on it, or delete it."
            yield RULE.problem(fact.origin.at("id"), f"Nothing needs {fact.id}.", cure, subject=fact.id)


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    names = listing((each.subject for each in problems), most=6)
    return (
        f"Nothing needs {plural(len(problems), 'fact')}: {names}.",
        "Gate lines on them, or delete them. `--select unused-fact` lists them all.",
    )


RULE = Rule("unused-fact", Severity.INFO, __doc__, BAD, GOOD, check, fold=fold)

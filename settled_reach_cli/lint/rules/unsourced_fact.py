"""In a project that uses grants, nothing grants a fact.

No playthrough can then learn it, so nothing that needs it can play. If game code grants it, mark it `external: true`.
Starting knowledge, and an NPC who would share it, count as sources. A fact that nothing needs is only an info.
"""

from settled_reach_cli.analysis.static import Analysis, misspelt_facts, unread_facts, unsourced_facts
from settled_reach_cli.lint.examples import GATE_SHUT, HELLO, granting
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.lint.rules import unused_fact
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural

_FOG = "  - id: world.fog_due\n    description: Fog is due.\n"
BAD = GATE_SHUT + _FOG + HELLO + granting("knows_of")
GOOD = BAD.replace(_FOG, _FOG + "    external: true\n")
_HELP = "Grant it from a line or event, or mark it `external: true` if game code does."


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    doubted = unread_facts(project).union(project.unread_words(), misspelt_facts(project))
    found = [project.facts[fact] for fact in project.cached(unsourced_facts) if fact not in doubted]
    unneeded = {problem.subject for problem in unused_fact.check(analysis)} if found else set()
    for fact in sorted(found, key=lambda each: each.id in unneeded):  # a summary takes the level of its first
        severity = Severity.INFO if fact.id in unneeded else None
        message = f"Nothing grants {fact.id}."
        yield RULE.problem(fact.origin.at("id"), message, _HELP, severity=severity, subject=fact.id)


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    worst = [each.subject for each in problems if each.severity == problems[0].severity]
    rest = len(problems) - len(worst)
    others = f" The same goes for {rest:,} more that nothing needs, which is no error." if rest else ""
    return (
        f"Nothing grants {plural(len(worst), 'fact')}: {listing(worst, most=6)}.{others}",
        f"{_HELP.replace(' it ', ' each ')} `--select unsourced-fact` lists them all.",
    )


RULE = Rule("unsourced-fact", Severity.ERROR, __doc__, BAD, GOOD, check, fold=fold, keeps_levels=True)

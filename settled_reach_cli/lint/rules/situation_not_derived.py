"""A line plays only in a situation that the world must add.

The engine derives routine, the time of day and investigation by itself. The others, such as alone or emergency, come
only if game code adds them.
"""

from collections import Counter

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import CONFRONTATION, Severity
from settled_reach_cli.model.wording import listing, plural

BAD = HELLO.replace("[routine]", "[alone]")
GOOD = BAD.replace("[alone]", "[alone, night_shift]")
_CERTAIN = frozenset({*DERIVED, CONFRONTATION})
_HELP = "Check that the game raises it, or add a situation that the engine derives, such as routine or social."


def check(analysis: Analysis) -> Problems:
    for line in analysis.lines:
        situations = line.when.situations
        if situations and _CERTAIN.isdisjoint(situations):
            names = " or ".join(situations)
            message = f"It plays only when the world adds {names}."
            yield RULE.problem(line.origin.at("situation"), message, _HELP, line.id, Severity.INFO, subject=names)


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    counts = Counter(each.subject for each in problems)
    names = listing((f"{name} ({count})" for name, count in counts.most_common()), most=8)
    message = (
        f"{plural(len(problems), 'line plays', 'lines play')} only in a situation that the world must add: {names}."
    )
    return message, "Check that the game raises them. `--select situation-not-derived` lists the lines."


RULE = Rule("situation-not-derived", Severity.INFO, __doc__, BAD, GOOD, check, fold=fold)

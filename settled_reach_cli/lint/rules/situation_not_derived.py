from collections import Counter
from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import DERIVED
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import CONFRONTATION, Severity
from settled_reach_cli.model.wording import listing, plural

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [alone]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [alone, night_shift]
"""


_CERTAIN = frozenset({*DERIVED, CONFRONTATION})
_HELP = "Check that the game raises it, or add a situation that the engine derives, such as routine or social."


def check(analysis: Analysis) -> Iterator[Problem]:
    for line in analysis.lines:
        situations = line.when.situations
        if situations and _CERTAIN.isdisjoint(situations):
            names = " or ".join(situations)
            message = f"It plays only when the world adds {names}."
            yield Problem(
                "situation-not-derived",
                line.origin.at("situation"),
                message,
                _HELP,
                line.id,
                Severity.INFO,
                subject=names,
            )


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    counts = Counter(each.subject for each in problems)
    names = listing((f"{name} ({count})" for name, count in counts.most_common()), most=8)
    message = (
        f"{plural(len(problems), 'line plays', 'lines play')} only in a situation that the world must add: {names}."
    )
    return message, "Check that the game raises them. `--select situation-not-derived` lists the lines."


RULE = Rule(
    name="situation-not-derived",
    severity=Severity.INFO,
    summary="A line plays only in a situation that the world must add.",
    explanation=(
        "The engine derives routine, the time of day and investigation by itself. The others, such as "
        "alone or emergency, come only if game code adds them."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    fold=fold,
)

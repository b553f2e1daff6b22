from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, from_loading
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural

BAD = """\
music: harbour.ogg
volume: 7
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    paths = sorted({each.place.path for each in problems})
    return (
        f"Skipped what is not in sr's format in {plural(len(paths), 'file')}: {listing(paths, most=4)}.",
        "`--select unrecognised-file` lists them all. Those that are not for sr can go under `exclude` in sr.yaml.",
    )


RULE = Rule(
    name="unrecognised-file",
    severity=Severity.WARNING,
    summary="A YAML file holds nothing in sr's format.",
    explanation=(
        "It is skipped and never changed, as is a link that leads out of the project. If it belongs to "
        "another tool, list it under `exclude` in sr.yaml. If it was meant to hold lines, each needs `text` "
        "with `access`, `situation` or `trigger`."
    ),
    bad=BAD,
    good=GOOD,
    check=from_loading("unrecognised-file"),
    fold=fold,
)

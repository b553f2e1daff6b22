from collections import Counter
from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import FEATURES, Feature, unread_features
from settled_reach_cli.model.gate_places import placed
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural

NAME = "not-in-game"
BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "I have never told anyone this."
    access: [public]
    situation: [routine]
    once: true
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "I keep telling people this."
    access: [public]
    situation: [routine]
"""


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project.as_written
    severity, doubt = (Severity.ERROR, "does not") if project.config.game.is_sure else (Severity.INFO, "may not")
    lines = [line for line in project.lines if line.origin.path == survey.focus] if survey.focus else project.lines
    gated = [line for line in lines if line.when.gates]
    for feature in unread_features(project):
        message, cure = f"The game {doubt} read the feature `{feature.name}`.", feature.cure
        for line in feature.users(project, gated if feature.at[0] == "prerequisites" else lines):
            yield Problem(NAME, _place(line, feature), message, cure, line.id, severity, subject=feature.name)


def _place(line: Line, feature: Feature) -> Origin:
    """Return the key that uses the feature. That of a gate may stand in a nested block."""
    if len(feature.at) == 1:
        return line.origin.key(*feature.at)
    outer, key = feature.at
    least = 1 if feature.name == "relationship_list" else 0
    holders = (each.holder for each in placed(line.gates) if each.gate.key == key and each.number >= least)
    return line.origin.key(outer, *min(holders, key=len, default=()), key)


def elaborate(survey: Survey, problem: Problem) -> Problem:
    project, feature = survey.project.as_written, FEATURES[problem.subject]
    assert isinstance(problem.place, Origin)
    path, pointer, _ = problem.place
    line = project.lines_by_origin[Origin(path, pointer[: pointer.index(feature.at[0])])]
    return problem._replace(message=f"{problem.message} {feature.effect(project, line)}")


def fold(survey: Survey, problems: list[Problem]) -> tuple[str, str] | None:
    if survey.project.config.game.declared and problems[0].severity == Severity.ERROR:
        return None
    uses = listing(f"{name} ({count:,})" for name, count in Counter(each.subject for each in problems).most_common())
    lines = plural(len({each.line_id for each in problems}), "line uses", "lines use")
    first = problems[0]
    example = elaborate(survey, first).message.removeprefix(first.message)
    return (
        f"{lines} features that the game may not read: {uses}. "
        f"Take {first.line_id}, without `{first.subject}`:{example}",
        "Have the game's engineer list what it reads under `game:` in sr.yaml. `sr diff --engine current..shipped` "
        f"shows what players would get, and `--select {NAME}` lists each use.",
    )


RULE = Rule(
    name=NAME,
    severity=Severity.ERROR,
    summary="A line uses a feature that the game does not read.",
    explanation=(
        "`sr` plays keys that the game may pass over, so a gate that holds here can be a spoiler there. `game: reads` "
        "in sr.yaml lists the features that the game has. With no `game:`, this is only an info."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    settings="game: {reads: [npc], loads: build}\n",
    fold=fold,
    marks_infos=False,
    elaborate=elaborate,
)

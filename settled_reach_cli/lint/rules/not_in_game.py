"""A line, an event or an NPC uses a feature that the game does not read.

`sr` plays keys that the game may pass over, so a gate that holds here can be a spoiler there. `game: reads` in sr.yaml
lists the features that the game has. With no `game:`, it has none. Lint's other rules judge the content as it is
written.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import ONCE, PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.blocks import placed_under
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import FEATURES, FRESH_FIRST, Feature, unread_features
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import plural

BAD = PILOT + says("pilot_hello", "I have never told anyone this.") + ONCE
GOOD = PILOT + says("pilot_hello", "I keep telling people this.")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    if not project.config.game.is_sure:
        return  # the mistake in `game:` is the one error
    gated = [line for line in analysis.lines if line.when.gates]
    for feature in unread_features(project):
        message, cure = f"The game does not read the feature `{feature.name}`.", feature.cure
        for user in feature.all_users(project, gated if feature.at[0] == "prerequisites" else analysis.lines):
            if isinstance(user, Line):
                yield RULE.problem(_place(user, feature), message, cure, user.id, subject=feature.name)
            elif user.origin and analysis.focus in (None, user.origin.path):
                whole = f"{message} {feature.effect(project, user)}"
                yield RULE.problem(user.origin.key(*feature.at), whole, cure, subject=feature.name)
        if feature.name == FRESH_FIRST and project.config.engine.fresh_first:
            place = Origin(CONFIG_FILE, (0,)).key(*feature.at)
            yield RULE.problem(place, f"{message} It {feature.without}.", cure, subject=feature.name)


def _place(line: Line, feature: Feature) -> Origin:
    """Return the key that uses the feature. That of a gate may stand in a nested block."""
    if len(feature.at) == 1:
        return line.origin.key(*feature.at)
    outer, key = feature.at
    least = 1 if feature.name == "relationship_list" else 0
    holders = (each.holder for each in placed_under(line.gates, str(key)) if each.number >= least)
    return line.origin.key(outer, *min(holders, key=len, default=()), key)


def elaborate(analysis: Analysis, problem: Problem) -> Problem:
    if problem.line_id is None:
        return problem
    project, feature = analysis.project, FEATURES[problem.subject]
    assert isinstance(problem.place, Origin)
    path, pointer, _ = problem.place
    line = project.lines_by_origin[Origin(path, pointer[: pointer.index(feature.at[0])])]
    return problem._replace(message=f"{problem.message} {feature.effect(project, line)}")


def fold_subject(analysis: Analysis, problems: list[Problem]) -> str:
    first, feature = problems[0], FEATURES[problems[0].subject]
    effect = elaborate(analysis, first).message.removeprefix(first.message)
    example = f"Take {first.line_id}:{effect}" if first.line_id else f"It {feature.without}."
    users = plural(len(problems), feature.noun)
    return f"The game does not read the feature `{feature.name}`, which {users} use. {example}"


def reads_needed(analysis: Analysis) -> list[str]:
    """Return the features that sr.yaml lists already, and those that the project uses."""
    names = analysis.project.config.game.reads | {problem.subject for problem in check(analysis)}
    return [name for name in FEATURES if name in names]


RULE = Rule(
    "not-in-game",
    Severity.ERROR,
    __doc__,
    BAD,
    GOOD,
    check,
    settings="game: {reads: [npc], loads: build}\n",
    fold_subject=fold_subject,
    elaborate=elaborate,
)

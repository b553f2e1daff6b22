from collections import Counter
from collections.abc import Iterator

from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.greeting_fallback import heard_instead
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import GREETING, Severity
from settled_reach_cli.model.wording import listing, plural

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [greeting, routine]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""


_MESSAGE = "The game skips lines tagged greeting, so this one does not play yet."
_HELP = "Nothing needs changing. To hear it as it will play, use `--engine intended`."


def check(analysis: Analysis) -> Iterator[Problem]:
    for line, _ in analysis.stopped.get(Reason.GREETING_SKIPPED, ()):
        assert isinstance(line, Line)
        message, cure = _MESSAGE, _HELP
        if len(line.when.situations) > 1:
            others = listing(each for each in line.when.situations if each != GREETING)
            message = f"The game skips a line tagged greeting whole, so this one is skipped as {others} too."
            cure = f"To have it play as {others} now, remove greeting from its situations."
        yield Problem("dormant-greeting", line.origin.at("situation"), message, cure, line.id, Severity.WARNING)


def elaborate(analysis: Analysis, problem: Problem) -> Problem:
    instead = heard_instead(analysis, analysis.project.lines_by_id[problem.line_id or ""])
    return problem._replace(message=f"{problem.message} {instead}".strip())


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    project = analysis.project
    lines = [project.lines_by_id[problem.line_id or ""] for problem in problems]
    owners = Counter(project.owners.get(line.id) or line.when.npc or line.when.role or "" for line in lines)
    names = listing((f"{_names(project, owner)} ({count})" for owner, count in owners.items()), most=30)
    message = (
        f"{plural(len(lines), 'greeting does', 'greetings do')} not play yet, since the game skips lines "
        f"tagged greeting: {names}. "
        f"They open with their everyday lines instead. {heard_instead(analysis, lines[0])}"
    )
    mixed = [line.id for line in lines if len(line.when.situations) > 1]
    if mixed:
        message += f" Skipped in their other situations too: {listing(mixed, most=5)}."
    return (
        message,
        "Remove greeting from those, to have them play now. The rest need no change."
        if mixed
        else _HELP.replace(" it as it ", " them as they "),
    )


def _names(project: Project, owner: str) -> str:
    if owner in project.npcs:
        return project.npcs[owner].name if owner != project.npcs[owner].role else owner
    return "/".join(npc.name for npc in project.roles.get(owner, ())) or f"role {owner}"


RULE = Rule(
    name="dormant-greeting",
    severity=Severity.WARNING,
    summary="The game skips lines tagged greeting.",
    explanation=(
        "The game has no greeting situation yet, and drops such a line whole, even if it lists "
        "other situations. The NPC opens with an everyday line instead. Keep writing greetings: `--engine"
        " intended` shows how they will play, and silences this rule."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    fold=fold,
    elaborate=elaborate,
)
